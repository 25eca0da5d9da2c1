"""The chance of passing: when it appears, what it counts, and what is said to hold it down."""

from datetime import timedelta
from itertools import chain, repeat

import pytest
from django.utils import timezone

from examsim.attempts import lifecycle
from examsim.attempts._timed_sets import start_timed_set
from examsim.progress.overview import overview_of
from tests import factories
from tests.factories import first_right, right_answer, words, wrong_answer


@pytest.fixture
def exam(db):
    return factories.make_exam(size=240, length=60)


def standing(student, exam):
    return overview_of(student, exam, now=timezone.now()).standing


def work_through(attempt, *, right, reached, minutes, seconds=170):
    """Past the deadline, it is left to run out."""
    end = min(attempt.started_at + timedelta(minutes=minutes), attempt.deadline)
    choose = first_right(right)
    factories.answer(
        attempt, lambda i: choose(i) if i.position <= reached else None, now=end, seconds=seconds
    )
    return lifecycle.finish(attempt, now=end)


def sit(student, exam, days_ago, **work):
    start = timezone.now() - timedelta(days=days_ago)
    return work_through(lifecycle.start_mock(student, exam, now=start), **work)


@pytest.mark.parametrize(("minutes", "seconds"), [(120, 170), (120, 0), (118, 160)])
def test_two_mocks_that_timed_out_give_a_low_chance_and_say_why(
    student, student_client, exam, minutes, seconds
):
    for days_ago in (2, 1):
        sit(student, exam, days_ago, right=38, reached=42, minutes=minutes, seconds=seconds)
    outlook = standing(student, exam).outlook
    assert outlook.pass_chance < 40
    assert outlook.low < 63 < outlook.high
    page = words(student_client.get("/"))
    assert f"{outlook.pass_chance}% chance of passing" in page
    assert f"Time. At your pace, the clock stops after about {outlook.reached} of the 60" in page
    assert 41 <= outlook.reached <= 45
    assert "With time for them all, the chance would be 99%" in page
    assert "Knowledge." not in page


@pytest.mark.parametrize("minutes", [70, 120])
def test_two_scores_of_ninety_give_a_high_chance_even_at_the_last_second(
    student, student_client, exam, minutes
):
    for days_ago in (2, 1):
        sit(student, exam, days_ago, right=54, reached=60, minutes=minutes)
    assert standing(student, exam).outlook.pass_chance > 90
    assert "What holds it down" not in words(student_client.get("/"))


def test_the_chance_recovers_with_extra_time_or_a_better_pace(student, exam):
    for days_ago in (4, 3):
        sit(student, exam, days_ago, right=38, reached=42, minutes=120)
    student.extra_minutes = 60
    assert standing(student, exam).outlook.pass_chance > 90
    student.extra_minutes = 0
    for days_ago in (2, 1):
        sit(student, exam, days_ago, right=54, reached=60, minutes=110)
    assert standing(student, exam).outlook.pass_chance > 90


def test_a_mock_that_was_walked_away_from_is_not_slowness(student, exam):
    sit(student, exam, 2, right=54, reached=60, minutes=100)
    sit(student, exam, 1, right=5, reached=5, minutes=120, seconds=60)
    assert standing(student, exam).outlook.pass_chance > 90


def test_a_sitting_on_paper_says_nothing_of_pace(student, exam):
    sit(student, exam, 2, right=38, reached=42, minutes=120)
    reached = standing(student, exam).outlook.reached
    entered = sit(student, exam, 1, right=54, reached=60, minutes=0)
    student.attempts.filter(pk=entered.pk).update(paper_version="A")
    assert standing(student, exam).outlook.reached == reached < 50


def test_a_diagnostic_gives_a_wide_range_that_narrows(student, student_client, exam):
    diagnostic = start_timed_set(student, exam, 20, now=timezone.now() - timedelta(days=3))
    work_through(diagnostic, right=14, reached=20, minutes=30)
    first = standing(student, exam).outlook
    assert "It rests on only 20 answers" in words(student_client.get("/"))
    for days_ago in (2, 1):
        sit(student, exam, days_ago, right=42, reached=60, minutes=90)
    later = standing(student, exam).outlook
    assert first.high - first.low >= later.high - later.low + 6


def test_a_diagnostic_that_timed_out_still_gives_a_chance(student, exam):
    diagnostic = start_timed_set(student, exam, 20, now=timezone.now() - timedelta(days=1))
    work_through(diagnostic, right=11, reached=12, minutes=40)
    assert standing(student, exam).short_of_time


@pytest.mark.parametrize(("mocks", "reached"), [(1, 59), (2, 20), (2, 3)])
def test_mocks_that_were_left_early_give_a_chance(student, mocks, reached):
    exam = factories.make_exam("small", size=120, length=60)
    for days_ago in range(mocks, 0, -1):
        mock = sit(student, exam, days_ago, right=reached - 2, reached=reached, minutes=reached)
        lifecycle.mark_reviewed(mock, now=mock.ended_at)
    found = standing(student, exam)
    assert (found.outlook.reached, found.evidence) == (60, mocks * reached)


def test_the_weak_domain_is_named_and_its_count_is_told_from_its_forecast(
    student, student_client, exam
):
    factories.sit_mock(
        student, exam, lambda i: right_answer(i) if i.domain == "Alpha" else wrong_answer(i)
    )
    beta = standing(student, exam).domains[0]
    page = words(student_client.get("/"))
    assert "Knowledge. There is most to gain in “Beta”." in page
    assert f"Beta {beta.percent}%" in page
    assert "right at the first try: Beta: 0 of 30" in page
    assert "Time." not in page


def test_a_break_lowers_the_chance_until_the_student_is_back(student, student_client, exam):
    mock = sit(student, exam, 40, right=48, reached=60, minutes=90)
    before = overview_of(student, exam, now=mock.ended_at + timedelta(days=6)).standing
    assert standing(student, exam).outlook.expected <= before.outlook.expected - 4
    ids = list(factories.question_ids(mock))
    factories.practise(student, exam, ids[:1])
    assert "A break." in words(student_client.get("/"))
    factories.practise(student, exam, ids[1:20])
    assert "A break." not in words(student_client.get("/"))


@pytest.mark.parametrize("looks", [True, False])
def test_keys_read_while_a_mock_is_open_are_warned_of_and_not_counted(
    student, student_client, looks
):
    exam = factories.make_exam("small", size=40, length=30)
    review = f"/attempts/{sit(student, exam, 30, right=15, reached=30, minutes=50).pk}/review/"
    mock = lifecycle.start_mock(student, exam, now=timezone.now())
    warning = words(student_client.get(review))
    assert ("the keys to 20 of the 30" in warning, "Rationale" in warning) == (True, False)
    assert student_client.get(review, headers={"HX-Request": "true"})["HX-Redirect"] == review
    for _ in range(2 * looks):
        page = words(student_client.post(review, {"show_keys": 1}, follow=True))
        assert "Rationale" in page
        assert "the keys to 20 of the 30 questions in your open mock exam" in page
    factories.complete(mock)
    assert "in your open mock" not in words(student_client.get(review))
    # Unaided, repeats after a month add a twentieth to the 40 first answers.
    assert standing(student, exam).evidence == (40 if looks else 42)


def test_an_open_mocks_card_keeps_the_time_that_it_began_with(student, student_client, exam):
    lifecycle.start_mock(student, exam, now=timezone.now())
    student.extra_minutes = 30
    student.save()
    assert "Time 120 min Pass mark" in words(student_client.get("/exams/sample/"))


def test_the_reset_page_names_the_exam_date_and_a_running_mock(student, student_client, exam):
    student_client.post("/exams/sample/date/", {"exam_date": "2099-03-04"})
    lifecycle.start_mock(student, exam, now=timezone.now())
    page = words(student_client.get("/exams/sample/reset/"))
    assert "your exam date of 4 March 2099" in page
    assert "Your mock exam is still running, and is deleted too" in page


def test_misses_from_an_assignment_do_not_outlive_a_reset(
    student, student_client, instructor, exam
):
    def due():
        return overview_of(student, exam, now=timezone.now() + timedelta(days=2)).due

    assignment = factories.make_assignment(factories.make_class(instructor, student), exam)
    factories.complete(factories.start_assignment(student, assignment), first_right(55))
    missed = due()
    student_client.post("/exams/sample/reset/")
    assert (len(missed), due(), standing(student, exam).missed) == (5, [], [])
    factories.practise(student, exam, missed[:1], wrong_answer)
    assert due() == missed[:1]


@pytest.mark.parametrize(
    ("right", "said"),
    [
        ({"Small": 2, "Large": 26}, "“Large” and “Small”, given how much of the exam"),
        ({"Small": 7, "Large": 38}, "safely above the pass mark. The weakest domain is “{}”."),
    ],
)
def test_the_named_domains_agree_with_the_list(student, student_client, right, said):
    records = [
        factories.record(f"{name}{n}", domain=name)
        for name, count in (("Small", 10), ("Large", 50))
        for n in range(count)
    ]
    exam = factories.make_exam(
        records=records, length=60, domains={"Small": 17, "Large": 83}, pass_mark=70
    )
    answers = {name: chain([right_answer] * n, repeat(wrong_answer)) for name, n in right.items()}
    factories.sit_mock(student, exam, lambda item: next(answers[item.domain])(item))
    assert said.format(standing(student, exam).domains[0].name) in words(student_client.get("/"))


def test_evidence_that_is_less_than_the_answers_given_says_why(student, student_client):
    records = [q for n in range(60) for q in factories.family(f"f{n}", domain="Alpha")]
    exam = factories.make_exam(records=records, length=60, domains={"Alpha": 100})
    ids = list(exam.questions.order_by("family", "pk").values_list("pk", flat=True))
    factories.practise(student, exam, ids[:80:4])
    assert "counts for less" not in words(student_client.get("/"))
    factories.practise(student, exam, ids[1:40:4])
    assert "counts for less, so 30 answers count as" in words(student_client.get("/"))
