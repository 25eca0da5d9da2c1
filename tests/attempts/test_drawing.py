import random
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from examsim.attempts import drawing, exposure, lifecycle
from questions._bank import editing
from questions._bank.pool import pool_of
from tests.factories import answer, make_exam, question_ids, record, sit_mock

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("weights", "length", "expected"),
    [
        ([13, 16, 21, 20, 18, 13], 60, [8, 9, 12, 12, 11, 8]),
        ([20, 24, 36, 20], 65, [13, 16, 23, 13]),
        ([28, 24, 24, 24], 65, [18, 16, 16, 15]),
    ],
)
def test_a_form_follows_the_weights(student, weights, length, expected):
    domains = dict(zip("abcdef", weights, strict=False))
    exam = make_exam(domains=domains, size=25 * len(weights), length=length)
    attempt = lifecycle.start_mock(student, exam, now=timezone.now())
    counts = Counter(attempt.items.values_list("domain", flat=True))
    assert [counts[name] for name in domains] == expected


def test_a_domain_that_runs_short_is_made_up_by_the_others():
    records = [record("a", domain="Alpha"), *(record(n, domain="Beta") for n in range(9))]
    assert list(drawing.quotas(pool_of(make_exam(records=records)), 6).values()) == [1, 5]


def test_a_new_question_without_a_domain_is_met_in_the_next_mock(student):
    exam = make_exam(size=60)
    (new,) = editing.add_questions(exam, [record("new")])
    exam.refresh_from_db()
    assert new.pk in question_ids(sit_mock(student, exam))
    assert new.pk not in question_ids(sit_mock(student, exam))


def test_unseen_questions_come_first_and_then_those_seen_longest_ago(student, exam):
    now = timezone.now()
    first, second, third = (
        question_ids(sit_mock(student, exam, now=now + timedelta(days=day))) for day in range(3)
    )
    assert not first & second
    assert third == first


@pytest.mark.parametrize("elsewhere", [0, 50])
def test_repeats_of_the_same_age_are_equally_likely(elsewhere):
    pool, rng = pool_of(make_exam(domains={}, size=6)), random.Random(1)
    unseen, newest, *oldest = pool.entries
    last_seen = {newest: 2, **dict.fromkeys([*oldest, *range(-elsewhere, 0)], 1)}
    forms = (drawing.draw(pool, 2, last_seen=last_seen, rng=rng) for _ in range(800))
    counts = Counter(entry.question_id for form in forms for entry in form)
    assert (counts[unseen], counts[newest]) == (800, 0)
    assert [counts[pk] for pk in oldest] == pytest.approx([200] * 4, abs=40)


def test_a_small_bank_gives_a_shorter_mock_with_time_in_proportion(student, student_client):
    exam = make_exam(size=4, length=65, minutes=180)
    assert "the mock is shorter" in student_client.get("/exams/sample/").text
    attempt = lifecycle.start_mock(student, exam, now=timezone.now())
    assert attempt.question_count == 4
    assert attempt.deadline - attempt.started_at == timedelta(minutes=12)


def test_drafts_and_retired_questions_are_not_drawn(student):
    records = [record(status, status=status) for status in ("ready", "draft", "retired")]
    attempt = sit_mock(student, make_exam(records=records))
    assert [item.question.stem for item in attempt.items.all()] == ["Stem of ready?"]


def test_a_question_is_seen_only_once_shown_even_in_a_discarded_mock(student, exam):
    now = timezone.now()
    attempt = lifecycle.start_mock(student, exam, now=now)
    shown = {item.question_id for item in attempt.items.filter(position__lte=2)}
    answer(attempt, lambda item: "" if item.position <= 2 else None)
    assert lifecycle.discard(attempt, now=now)
    assert exposure.last_seen(student, exam).keys() == shown


def test_opening_the_review_shows_every_question(student, student_client, exam):
    attempt = sit_mock(student, exam, lambda item: None)
    assert exposure.last_seen(student, exam) == {}
    student_client.get(f"/attempts/{attempt.pk}/review/")
    assert exposure.last_seen(student, exam).keys() == question_ids(attempt)


@pytest.mark.parametrize(
    ("question", "orders"),
    [
        (record(), 24),
        (record(explanation="This makes Option 4 the best."), 1),
        (record(explanation="B is wrong."), 1),
        (record(keep_order=True), 1),
    ],
)
def test_options_are_shuffled_unless_that_would_make_text_wrong(question, orders):
    (entry,) = pool_of(make_exam(records=[question])).entries.values()
    rng = random.Random(1)
    drawn = {drawing.option_order(entry, rng) for _ in range(300)}
    assert len(drawn) == orders
    assert "ABCD" in drawn
