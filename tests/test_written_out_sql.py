"""Statements that are written out behave as the ORM's do, though their cursors are kept."""

from uuid import uuid4

import pytest
from django.db import DatabaseError, connection, transaction

from examsim import _kept_cursors, _raw_sql
from examsim.attempts.models import Attempt
from tests import factories

pytestmark = pytest.mark.django_db


def test_a_statement_that_runs_again_takes_its_new_values():
    values = [1, 2**40, None, "text", 1]
    assert [_raw_sql.fetch("SELECT %s", [each]) for each in values] == [[(v,)] for v in values]


@pytest.mark.django_db(transaction=True)
def test_a_statement_runs_again_on_a_new_connection():
    assert _raw_sql.fetch("SELECT 1", []) == [(1,)]
    connection.close()
    assert _raw_sql.fetch("SELECT 1", []) == [(1,)]
    connection.close()
    connection.ensure_connection()
    assert _raw_sql.fetch("SELECT 1", []) == [(1,)]


def test_a_statement_runs_again_after_it_has_failed(student):
    rename = "UPDATE accounts_user SET username = %s"
    _raw_sql.execute(rename, ["first"])
    with pytest.raises(DatabaseError), transaction.atomic():
        _raw_sql.execute(rename, [None])
    _raw_sql.execute(rename, ["second"])
    student.refresh_from_db()
    assert student.username == "second"


def test_a_statement_that_ran_before_is_still_counted(django_assert_num_queries):
    _raw_sql.fetch("SELECT 1", [])
    with django_assert_num_queries(1):
        _raw_sql.fetch("SELECT 1", [])


def test_neither_many_statements_nor_a_long_result_stay_in_memory():
    for number in range(2 * _kept_cursors._MOST_KEPT):
        _raw_sql.fetch(f"SELECT {number}", [])
    long = " UNION ALL ".join(["SELECT 1"] * (_kept_cursors._MOST_ROWS + 1))
    _raw_sql.fetch(long, [])
    assert len(connection.kept_cursors) == _kept_cursors._MOST_KEPT
    assert long not in connection.kept_cursors


def test_rows_are_read_as_the_orm_reads_them(student, exam):
    awkward = [{"text": 'a "quote", a ] and é'}, None]
    attempts = [factories.sit_mock(student, exam) for _ in range(2)]
    Attempt.objects.filter(pk=attempts[0].pk).update(announcements=awkward)
    found = _raw_sql.in_bulk(Attempt, [_raw_sql.identifier(a.pk) for a in attempts])
    names = [field.attname for field in Attempt._meta.concrete_fields]
    assert {pk: {name: getattr(a, name) for name in names} for pk, a in found.items()} == {
        row["id"]: row for row in Attempt.objects.values()
    }
    assert _raw_sql.in_bulk(Attempt, [_raw_sql.identifier(uuid4())]) == {}
    assert _raw_sql.in_bulk(Attempt, []) == {}
