import re
from datetime import timedelta

import pytest
from django.utils import timezone

from examsim.attempts import lifecycle, saving
from examsim.attempts.models import Attempt
from examsim.attempts.saving import Change, Field
from examsim.progress import tallies
from examsim.progress.overview import overview_of
from tests import factories
from tests.factories import right_answer, words, wrong_answer


@pytest.fixture
def attempt(student, exam):
    """1 right; 2 wrong; 3 blank; 4 right and flagged; 5 right, then wrong; 6 wrong, then right."""
    start = timezone.now() - timedelta(minutes=10)
    attempt = lifecycle.start_mock(student, exam, now=start)
    right, wrong = right_answer, wrong_answer
    given = [[right], [wrong], [], [right], [right, wrong], [wrong, right]]
    changes = [Change(4, Field.FLAGGED, True, 1), Change(2, Field.NOTE, "Look this up", 1)]
    for item, choices in zip(attempt.items.all(), given, strict=True):
        changes += [
            Change(item.position, Field.RESPONSE, c(item), n) for n, c in enumerate(choices, 1)
        ]
    seconds = {position: 25 * position for position in range(1, 7)}
    saving.save(
        student, attempt.pk, changes, seconds=seconds, end=saving.End.NOW, now=timezone.now()
    )
    return attempt


def positions(response):
    return [int(n) for n in re.findall(r"Question (\d+) (?:✓|✕|Unanswered)", words(response))]


@pytest.mark.parametrize(
    ("show", "expected"),
    [
        ("all", [1, 2, 3, 4, 5, 6]),
        ("wrong", [2, 3, 5]),
        ("unanswered", [3]),
        ("flagged", [4]),
        ("changed", [5, 6]),
        ("nonsense", [1, 2, 3, 4, 5, 6]),
    ],
)
def test_filters(student_client, attempt, show, expected):
    assert positions(student_client.get(f"/attempts/{attempt.pk}/review/?show={show}")) == expected


def test_filtering_by_domain(student_client, attempt):
    in_beta = list(attempt.items.filter(domain="Beta").values_list("position", flat=True))
    assert positions(student_client.get(f"/attempts/{attempt.pk}/review/?domain=Beta")) == in_beta


def test_it_shows_every_reason_the_note_the_pacing_and_changes_of_mind(student_client, attempt):
    text = words(student_client.get(f"/attempts/{attempt.pk}/review/"))
    assert text.count("Rationale") == sum(len(item.order) for item in attempt.items.all())
    assert text.count("Explanation of") == 6
    assert "Your note: Look this up" in text
    assert "2 questions took longer than the exam’s pace of 2 min." in text
    assert "The slowest was question 6, at 2 min 30 s." in text
    assert "1 from wrong to right, 1 from right to wrong" in text


def test_each_rationale_stays_with_its_option_after_shuffling(student_client, attempt):
    text = words(student_client.get(f"/attempts/{attempt.pk}/review/"))
    pairs = re.findall(r"Text (\w\w) .*?Rationale (\w\w)", text)
    expected = [(letter.lower() * 2,) * 2 for item in attempt.items.all() for letter in item.order]
    assert pairs == expected


def test_practise_these_takes_what_the_filter_shows(student_client, attempt):
    student_client.post(f"/attempts/{attempt.pk}/review/?show=wrong")
    wrong = {item.question_id for item in attempt.items.all() if not item.correct}
    assert factories.question_ids(Attempt.objects.get(mode="practice")) == wrong


def test_bookmarking_is_safe_to_repeat(student, student_client, attempt):
    for on, expected in (("1", 1), ("1", 1), ("0", 0)):
        student_client.post(f"/attempts/{attempt.pk}/2/bookmark/?on={on}")
        assert student.bookmarks.count() == expected


def test_a_note_that_is_too_long_comes_back_with_the_reason(student_client, attempt):
    response = student_client.post(f"/attempts/{attempt.pk}/2/note/", {"note": "x" * 2001})
    assert "x" * 2001 in response.text
    assert "at most 2000 characters" in response.text
    assert attempt.items.get(position=2).note == "Look this up"


def test_a_student_sees_the_outcome_of_a_report(student, student_client, attempt):
    for _ in range(2):
        student_client.post(f"/attempts/{attempt.pk}/2/report/", {"message": "Two are right"})
    assert student.reports.update(reply="Mended, thank you", resolved_at=timezone.now()) == 1
    assert "1 problem that you reported was resolved" in words(student_client.get("/"))
    for page in ("/reports/", f"/attempts/{attempt.pk}/review/"):
        assert "Mended, thank you" in student_client.get(page).text


def test_others_choices_show_once_there_are_enough_others(student, student_client):
    exam = factories.make_exam(records=[factories.record(keep_order=True)])

    def sit(user, letter):
        attempt = factories.sit_mock(user, exam, lambda item: letter)
        overview_of(user, exam, now=timezone.now())
        return attempt

    url = f"/attempts/{sit(student, 'D').pk}/review/"
    for number in range(tallies.MIN_OTHERS):
        assert "of other students" not in student_client.get(url).text
        other = factories.make_user(f"other{number}")
        sit(other, "A" if number < 7 else "B")
        sit(other, "C")
    assert re.findall(r"(\d+)% of other", student_client.get(url).text) == ["70", "30", "0", "0"]
