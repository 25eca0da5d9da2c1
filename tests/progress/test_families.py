"""Twins in spaced review and in readiness."""

from datetime import UTC, datetime, timedelta

import pytest

from examsim.attempts import lifecycle, untimed
from examsim.attempts.models import Attempt
from examsim.progress.overview import overview_of
from questions._bank import editing
from tests import factories
from tests.factories import family, make_exam, practise, right_answer, words, wrong_answer

NOON = datetime(2026, 5, 4, 12, tzinfo=UTC)


def day(number):
    return NOON + timedelta(days=number)


def ids(exam, **filters):
    return list(exam.questions.filter(**filters).order_by("pk").values_list("pk", flat=True))


@pytest.fixture
def exam(db):
    return make_exam(records=family("f"), length=1)


def test_a_miss_brings_unseen_twins_and_then_the_one_seen_longest_ago(student, exam):
    asked = ids(exam)[:1]
    for number in range(7):
        practise(student, exam, asked[-1:], wrong_answer, now=day(number))
        asked += overview_of(student, exam, now=day(number + 1)).due
    assert sorted(asked[:4]) == ids(exam)
    assert asked[4:] == asked[:4]


def test_a_point_is_learnt_only_by_two_different_twins(student, exam):
    missed, second, third, _ = ids(exam)

    def after(number, pk, choose=right_answer):
        practise(student, exam, [pk], choose, now=day(number))
        overview = overview_of(student, exam, now=day(number))
        return (overview.next_due - NOON.date()).days, overview.standing.missed

    assert after(0, missed, wrong_answer) == (1, [missed])
    assert after(1, second) == (3, [missed])
    assert after(3, second) == (3, [missed])
    due, still_missed = after(4, third)
    assert (due > 8, still_missed) == (True, [])


def test_the_missed_question_again_proves_nothing_while_it_has_twins(student, exam):
    first, *twins = ids(exam)
    for number, choose in enumerate([wrong_answer, right_answer, right_answer]):
        practise(student, exam, [first], choose, now=day(number))
    [due] = overview_of(student, exam, now=day(2)).due
    assert due in twins
    editing.set_status(twins, "draft")
    exam.refresh_from_db()
    assert overview_of(student, exam, now=day(2)).due == []
    assert overview_of(student, exam, now=day(30)).due == [first]


def test_a_point_waits_while_its_only_other_twin_is_in_an_open_mock(student):
    exam = make_exam(records=family("f", "AB"), length=1)
    first, second = ids(exam)
    practise(student, exam, [first], wrong_answer, now=NOON)
    mock = lifecycle.start_mock(student, exam, now=day(1))
    assert overview_of(student, exam, now=day(1)).due == []
    lifecycle.discard(mock, now=day(1) + timedelta(seconds=1))
    assert overview_of(student, exam, now=day(1)).due == [second]


def test_the_counts_and_buttons_agree_with_what_is_asked(student, student_client):
    exam = make_exam(records=[q for n in range(22) for q in family(f"f{n}", "ABC")])
    missed = ids(exam, uid__regex="[AB]$")
    practise(student, exam, missed, wrong_answer, now=NOON)
    page = words(student_client.get("/exams/sample/"))
    assert all(t in page for t in ("Reviews due 22", "Do 20 of 22 due reviews"))
    student_client.post("/exams/sample/due/start/")
    asked = factories.question_ids(Attempt.objects.get(mode="spaced"))
    assert (len(asked), asked & set(missed)) == (20, set())
    page = words(student_client.get("/exams/sample/"))
    assert "Resume review" in page
    assert "due review" not in page


def test_twins_move_readiness_less_than_fresh_questions_and_the_last_not_at_all(db):
    def expected_scores(slug, **fields):
        records = [q for n in range(30) for q in family(f"f{n}", **fields)]
        exam, student = make_exam(slug, records=records, length=30), factories.make_user(slug)
        scores = []
        for turn, key in enumerate("ABCD"):
            choose = factories.first_right(15 if key == "A" else 30)
            practise(student, exam, ids(exam, uid__endswith=key), choose, now=day(turn))
            scores.append(overview_of(student, exam, now=day(turn)).standing.outlook.expected)
        return scores

    twins, fresh = expected_scores("twins"), expected_scores("fresh", family="")
    assert twins[0] == fresh[0] < twins[1] < fresh[1]
    assert twins[1] < twins[2] < fresh[2] < fresh[3]
    assert twins[3] == pytest.approx(twins[2], abs=1)


def test_a_student_who_only_eliminates_gains_nothing(student):
    exam = make_exam(records=[q for n in range(24) for q in family(f"f{n}")], length=24)
    scores = []
    for turn, key in enumerate("ABCD"):
        left = "ABCD"[turn:]
        attempt = untimed.start(
            student, exam, ids(exam, uid__endswith=key), mode="practice", now=NOON
        )
        for item in attempt.items.all():
            guess = item.as_shown(left[item.position % len(left)])
            untimed.answer(item, guess, confidence="", seconds=5, now=day(turn))
        scores.append(overview_of(student, exam, now=day(turn)).standing.outlook.expected)
    assert Attempt.objects.latest("ended_at").right == 24
    assert max(scores) <= scores[0]
