"""What the pages that every student opens ask of the database, and what they keep in memory."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from questions._bank.pool import mark_changed
from questions.models import Revision
from tests import factories


def queries(client, path):
    """Without those that find out who is asking."""
    with CaptureQueriesContext(connection) as captured:
        assert client.get(path).status_code == 200
    others = ("SAVEPOINT", "django_session", "accounts_user")
    return sum(not any(word in query["sql"] for word in others) for query in captured)


@pytest.mark.parametrize("mocks", [1, 4])
def test_the_queries_do_not_grow_with_a_history(student, student_client, mocks):
    records = [twin for name in range(6) for twin in factories.family(f"f{name}")]
    exam = factories.make_exam(records=records, length=4)
    for _ in range(mocks):
        factories.sit_mock(student, exam, factories.wrong_answer)
    student_client.get("/")
    attempt = factories.sit_mock(student, exam, factories.wrong_answer)
    review = f"/attempts/{attempt.pk}/review/"

    assert queries(student_client, "/") == 12
    assert queries(student_client, "/") == 4
    assert queries(student_client, "/history/") == 1
    # Unless they are in memory, it also reads its revisions, and those of their twins.
    assert queries(student_client, review) <= 8
    assert queries(student_client, review) == 5


def test_a_review_shows_what_a_restore_put_under_the_same_id(student, student_client, exam):
    review = f"/attempts/{factories.sit_mock(student, exam).pk}/review/"
    assert "Restored" not in student_client.get(review).text
    for revision in Revision.objects.all():
        revision.feedback_html["explanation"] = "Restored"
        revision.save()
    mark_changed([exam.pk])
    assert "Restored" in student_client.get(review).text


def test_a_question_cannot_pass_for_the_place_where_the_questions_go(student, student_client):
    mark = "<!-- questions -->"
    records = [factories.record(stem=f"What is `{mark}`?", domain=mark)]
    exam = factories.make_exam(records=records, length=1, title=mark)
    page = student_client.get(f"/attempts/{factories.sit_mock(student, exam).pk}/review/")
    assert f"What is {mark}" in factories.words(page)
