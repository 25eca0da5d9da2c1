from datetime import timedelta

import pytest
from django.utils import timezone

from examsim.attempts import lifecycle
from examsim.attempts.models import Ruling
from examsim.classes import assigning, regrading, roster
from examsim.classes._housekeeping import archiving
from examsim.classes.models import Assignment, Classroom, Regrade
from questions.formats import QuestionRecord
from tests import factories
from tests.factories import words

pytestmark = pytest.mark.django_db


def test_an_archived_class_keeps_its_grades_and_takes_nothing_until_restored(
    teacher, classroom, exam, student, student_client, signed_in
):
    assignment = factories.make_assignment(classroom, exam, title="Midterm", attempts_allowed=2)
    attempt = factories.complete(factories.start_assignment(student, assignment))
    page, newcomer = f"/classes/{classroom.pk}/", signed_in(factories.make_user("newcomer"))
    grades = teacher.get(f"{page}grades.csv").getvalue()
    for _ in range(2):
        assert "Archived on" in words(teacher.post(f"{page}archive/", follow=True))

    assert teacher.get(f"{page}grades.csv").getvalue() == grades
    assert "Archived classes 1" in words(teacher.get("/classes/"))
    assert "This class has ended" in words(newcomer.post(classroom.get_join_url()))
    assert assignment.get_absolute_url() not in student_client.get("/").text
    assert "Midterm" in words(student_client.get("/history/"))
    assert "Stem of" in student_client.get(f"/attempts/{attempt.pk}/review/").text
    refused = student_client.post(assignment.get_absolute_url(), follow=True)
    assert "This class has been archived" in words(refused)
    assert (classroom.members.count(), assignment.attempts.count()) == (1, 1)

    teacher.post(f"{page}archive/", {"restore": ""})
    student_client.post(assignment.get_absolute_url())
    assert assignment.attempts.count() == 2


def test_it_waits_for_those_who_are_working(teacher, classroom, assignment, student):
    attempt = factories.start_assignment(student, assignment)
    assert "1 student is still working" in words(teacher.post(f"/classes/{classroom.pk}/archive/"))
    assert Classroom.objects.get().archived_at is None
    archiving.archive(classroom, now=attempt.deadline + timedelta(minutes=5))
    assert not assignment.attempts.get().is_open


@pytest.mark.parametrize("is_first", [True, False])
def test_a_start_that_was_overtaken_by_archiving_is_refused(classroom, assignment, is_first):
    if not is_first:
        early = roster.join(classroom, factories.make_user("early")).student
        factories.complete(factories.start_assignment(early, assignment))
    loaded = Assignment.objects.select_related("classroom").get()
    member = classroom.members.get(student__username="student")
    archiving.archive(classroom, now=timezone.now())
    with pytest.raises(lifecycle.CannotStart):
        assigning.start(member, loaded, now=timezone.now())


def test_it_names_what_would_stay_unfinished(teacher, classroom, student):
    exam = factories.make_exam("essay", records=[QuestionRecord("Why?", kind="written")], length=1)
    assignment = factories.make_assignment(classroom, exam, title="Essay", release="by_hand")
    factories.complete(factories.start_assignment(student, assignment), lambda _: "Because")
    page = words(teacher.get(f"/classes/{classroom.pk}/archive/"))
    assert "1 written answer to mark" in page
    assert "its answers have not been released" in page
    assert "for marks" in words(teacher.get("/"))
    teacher.post(f"/classes/{classroom.pk}/archive/")
    assert "for marks" not in words(teacher.get("/"))


def test_a_regrade_of_the_whole_site_and_its_undoing_leave_it_alone(
    classroom, assignment, student, instructor
):
    attempt = factories.start_assignment(student, assignment)
    factories.complete(attempt, factories.wrong_answer)
    first, second = (item.revision for item in attempt.items.all()[:2])

    def right_after(revision, **undoing):
        proposal = regrading.Proposal(revision, None, Ruling.CREDITED, reason="Unclear", **undoing)
        regrading.apply(proposal, by=instructor, now=timezone.now())
        return assignment.attempts.get().score.right

    assert right_after(first) == 1
    archiving.archive(classroom, now=timezone.now())
    assert right_after(first, undoes=Regrade.objects.get()) == 1
    assert right_after(second) == 1
