"""An instructor marks written answers, through the pages."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from examsim.accounts import _closing
from examsim.attempts import saving
from examsim.attempts.models import Attempt, AttemptItem, Award, Ruling
from examsim.classes import assigning, regrading, roster
from examsim.classes._housekeeping import deleting, leaving
from examsim.classes._late_answers import late_cases
from examsim.classes._marking import comments
from tests import factories
from tests import kinds_of_question as sample
from tests.attempts.test_kinds import by_id, exam_of
from tests.classes.test_points import gradebook
from tests.factories import give_marks, start_assignment, words


@pytest.fixture
def assignment(classroom):
    exam = exam_of([sample.single(), sample.written(points=4)])
    return factories.make_assignment(classroom, exam, now=timezone.now() - timedelta(hours=1))


@pytest.fixture
def essay(assignment, student):
    return hand_in(assignment, student, "Scattering.")


def hand_in(assignment, student, text):
    """It ends as its time runs out. Returns the written item."""
    roster.join(assignment.classroom, student)
    attempt = start_assignment(student, assignment, now=assignment.opens_at)
    factories.answer(attempt, by_id({"single": "A", "written": text}), now=assignment.opens_at)
    saving.save(student, attempt.pk, [], now=timezone.now())
    return AttemptItem.objects.get(attempt=attempt, kind="written")


def accept_late(item, text, instructor):
    attempt, now = item.attempt, timezone.now()
    stamp = saving.milliseconds(attempt.deadline) - 1000
    change = saving.Change(item.position, saving.Field.RESPONSE, text, stamp)
    saving.save(attempt.student, attempt.pk, [change], now=now)
    tokens = [case.token for case in late_cases.waiting(attempt.assignment)]
    late_cases.decide(attempt.assignment, tokens, accept=True, reason="", by=instructor, now=now)


def score(item):
    return Attempt.objects.get(pk=item.attempt_id).score


class Page:
    def __init__(self, client, response):
        self.client, self.url, self.text = client, response.request["PATH_INFO"], words(response)
        self.html = BeautifulSoup(response.text, "html.parser")

    def value(self, name):
        control = self.html.select_one(f"[name={name}]")
        return control.get("value") or control.text.strip()

    def save(self, marks, comment=""):
        form = {"marks": marks, "comment": comment, "opened": self.value("opened")}
        return Page(self.client, self.client.post(self.url, form, follow=True))


def overview(client, assignment):
    return Page(client, client.get(f"/assignments/{assignment.pk}/marking/"))


def first_answer(client, assignment):
    link = overview(client, assignment).html.select_one("a[aria-describedby]")
    return Page(client, client.get(link["href"]))


def test_a_pile_is_marked_without_names_and_not_in_the_rosters_order(teacher, assignment):
    for n in range(12):
        hand_in(assignment, factories.make_user(f"pupil{n:02}"), f"{n:02}")
    hand_in(assignment, factories.make_user("pupil-blank"), " ")
    start_assignment(
        assignment.classroom.members.get(student__username="student").student, assignment
    )
    for url in ("/", f"/assignments/{assignment.pk}/live/"):
        assert "12 written answers" in words(teacher.get(url))
    assert "Mark 12 answers" in words(teacher.get(assignment.classroom.get_absolute_url()))
    assert "Marking 12 waiting" in overview(teacher, assignment).text
    page, read = first_answer(teacher, assignment), []
    secrets = ["pupil", *map(str, Attempt.objects.values_list("pk", flat=True))]
    while answer := page.html.select_one(".as-typed"):
        assert "Model answer Air scatters" in page.text
        assert not [each for each in secrets if each in str(page.html)]
        read.append(answer.text)
        page = page.save(int(answer.text) / 4)
    assert read != sorted(read) == [f"{n:02}" for n in range(12)]
    assert "Everything that was handed in is marked" in page.text
    assert "for marks" not in words(teacher.get("/"))
    rows = gradebook(teacher, assignment.classroom)
    assert [float(row[1]) for row in rows[1:] if row[1] not in ("", "1")] == [
        1 + n / 4 for n in range(1, 12)
    ]


@pytest.mark.parametrize(
    ("typed", "awarded"),
    [
        *{"0": 0, "4": 400, " 2,5 ": 250, ".29": 29, "３．５": 350}.items(),
        *((each, None) for each in ("", "4.01", "-1", "1.005", "3/4", "NaN", "1e9999", "1,000")),
    ],
)
def test_marks_are_read_exactly_or_refused(teacher, assignment, essay, typed, awarded):
    page = first_answer(teacher, assignment).save(typed, "Kept")
    assert AttemptItem.objects.get(pk=essay.pk).awarded == awarded
    if awarded is None:
        assert ("Give a number from 0 to 4" in page.text, page.value("comment")) == (True, "Kept")


def test_the_student_sees_the_last_marks_and_comment_once_released(
    teacher, student_client, assignment, essay
):
    assignment.release = "by_hand"
    assignment.save()
    first_answer(teacher, assignment).save("1", "First thoughts")
    again = first_answer(teacher, assignment)
    assert (again.value("marks"), "Marked by instructor" in again.text) == ("1", True)
    again.save("2.5", "Name <b>Rayleigh</b>")
    assert "Earlier marks 1 point from instructor" in first_answer(teacher, assignment).text
    own = f"/attempts/{essay.attempt_id}/"
    assert "Pass You scored 70%" in words(student_client.get(f"{own}result/"))
    assert "Rayleigh" not in student_client.get(f"{own}review/", follow=True).text
    assigning.release_answers(assignment, now=timezone.now())
    review = words(student_client.get(f"{own}review/"))
    assert "2.5 of 4 points" in review
    assert "Instructor’s comment Name <b>Rayleigh</b>" in review
    assert "First thoughts" not in review


def test_a_colleagues_marks_are_shown_before_they_are_replaced(
    teacher, signed_in, assignment, essay
):
    assignment.classroom.instructors.add(colleague := factories.make_instructor("colleague"))
    mine, theirs = first_answer(teacher, assignment), first_answer(signed_in(colleague), assignment)
    for _ in range(2):
        assert "Gave answer 1 3 points" in theirs.save("3", "Good").text
    stopped = mine.save("too many").save("1", "Thin")
    assert "Nothing was saved" in stopped.text
    assert "3 points from colleague" in stopped.text
    assert (stopped.value("comment"), score(essay).earned, Award.objects.count()) == ("Thin", 4, 1)
    stopped.save("1", "Thin")
    assert score(essay).earned == 2


def test_a_late_answer_needs_marking_again_by_someone_who_has_read_it(
    teacher, instructor, student_client, assignment, essay
):
    first_answer(teacher, assignment).save("1", "Too short")
    stale = first_answer(teacher, assignment)
    accept_late(essay, "Scattering, at length.", instructor)
    assert "Too short" not in student_client.get(f"/attempts/{essay.attempt_id}/review/").text
    stopped = stale.save("1", "Too short")
    assert "replaced the text that you read" in stopped.text
    assert ("Scattering, at length." in stopped.text, score(essay).awaiting) == (True, 1)
    stopped.save("4")
    assert (score(essay).percent, score(essay).awaiting) == (100, 0)


def test_an_answer_that_was_cleared_late_takes_no_marks(teacher, instructor, assignment, essay):
    stale = first_answer(teacher, assignment)
    accept_late(essay, "", instructor)
    assert "blank now" in stale.save("4").text
    assert (score(essay).summary, score(essay).awaiting) == ("1 of 5 points", 0)


@pytest.mark.parametrize("ruling", [Ruling.CREDITED, Ruling.DROPPED])
def test_a_credited_or_dropped_question_needs_none(teacher, instructor, assignment, essay, ruling):
    stale = first_answer(teacher, assignment)
    proposal = regrading.Proposal(essay.revision, assignment, ruling, reason="Unfair")
    regrading.apply(proposal, by=instructor, now=timezone.now())
    assert "Nothing to mark" in overview(teacher, assignment).text
    assert "for marks" not in words(teacher.get("/"))
    stale.save("1")
    assert (score(essay).percent, score(essay).verdict) == (100, "Pass")


def test_the_commonest_lines_get_keys_in_the_order_of_first_use(instructor, assignment, essay):
    give_marks(essay, 0, "Withdrawn", by=instructor)
    give_marks(essay, 0, "\n".join(f"Line {n}" for n in range(11)), by=instructor)
    other = hand_in(assignment, factories.make_user("other"), "Dust.")
    give_marks(other, 0, "Line 10\n\n", by=instructor)
    keyed, others = comments.reusable(assignment, essay.revision_id)
    assert (keyed[0], keyed[-1]) == (("A", "Line 0"), ("I", "Line 10"))
    assert others == ["Line 8", "Line 9"]


def test_an_attempt_whose_time_ran_out_unseen_is_counted(teacher, assignment, student):
    attempt = start_assignment(student, assignment, now=assignment.opens_at)
    factories.answer(attempt, factories.right_answer, now=assignment.opens_at)
    assert "1 written answer in “Midterm” (Class) waits for marks" in words(teacher.get("/"))


def test_marks_last_as_long_as_the_grade(teacher, assignment, student, essay):
    now, classroom = timezone.now(), assignment.classroom
    classroom.instructors.add(colleague := factories.make_instructor("colleague"))
    give_marks(essay, 300, "Good", by=colleague)
    essay.question.delete()
    for user in (colleague, student):
        _closing.close_account(user, now=now)
    page = first_answer(teacher, assignment)
    assert "Marked by a deleted account" in page.text
    page.save("2", "Fair")
    assert gradebook(teacher, classroom)[1] == ["60.0", "3", "5", "Fail", "Account deleted"]
    deleting.delete_class(classroom, now=now)
    assert not Award.objects.exists()


def test_a_removed_students_answer_waits_only_if_they_return(teacher, assignment, student, essay):
    leaving.remove(student.memberships.get(), now=timezone.now())
    assert "Nothing to mark" in overview(teacher, assignment).text
    assert "for marks" not in words(teacher.get("/"))
    roster.join(assignment.classroom, student)
    assert "Mark 1 answer" in overview(teacher, assignment).text
