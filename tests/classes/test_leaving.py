from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from examsim.accounts.models import User
from examsim.attempts import saving
from examsim.attempts.models import Attempt, AttemptItem
from examsim.classes import assigning, roster
from examsim.classes._housekeeping import leaving
from examsim.classes.models import Member
from tests import factories
from tests.factories import first_right, start_assignment, words


@pytest.fixture
def failed(assignment, student):
    User.objects.filter(pk=student.pk).update(first_name="Ada", last_name="Berg")
    return factories.complete(start_assignment(student, assignment), first_right(3))


def gradebook(teacher, classroom):
    return teacher.get(f"/classes/{classroom.pk}/grades.csv").text.replace('"', "").splitlines()[1:]


def test_the_class_keeps_the_grade_of_one_who_leaves(failed, classroom, teacher, student_client):
    student_client.post(f"/classes/{classroom.pk}/leave/")
    User.objects.filter(username="student").update(first_name="Someone", last_name="Else")
    assert gradebook(teacher, classroom) == ["Ada Berg,student,50.0,3,6,Fail,Left"]
    assert "Mean 50%" in words(teacher.get(f"/assignments/{failed.assignment_id}/report/"))
    assert student_client.get(failed.assignment.get_absolute_url()).status_code == 404
    page = words(teacher.get(Member.ever.get().get_absolute_url()))
    assert not [said for said in ("Readiness", "Reset password") if said in page]


def test_leaving_keeps_what_was_missed_and_adds_nothing_later(failed, classroom, exam, teacher):
    now, day = timezone.now(), timedelta(days=1)
    for opens in (now - 5 * day, now - 2 * day):
        factories.make_assignment(classroom, exam, now=opens, closes_at=opens + day)
    leaving.leave(Member.objects.get(), now=now - 3 * day)
    assert gradebook(teacher, classroom) == ["Ada Berg,student,,,,Missed,,,,,50.0,3,6,Fail,Left"]


def test_one_who_leaves_without_a_grade_leaves_no_row(classroom, teacher, student_client):
    student_client.post(f"/classes/{classroom.pk}/leave/")
    assert gradebook(teacher, classroom) == []


def test_it_keeps_that_of_a_deleted_account_and_nothing_else(
    failed, classroom, teacher, student, student_client, exam
):
    saving.set_note(failed.items.first(), "Private", now=timezone.now())
    factories.sit_mock(student, exam)
    assert "Your class results stay. “Class” keeps" in words(
        student_client.get("/accounts/delete/")
    )
    student_client.post("/accounts/delete/", {"password": factories.PASSWORD})
    again = roster.join(classroom, factories.make_user("student")).student
    assert list(Attempt.objects.all()) == [failed]
    factories.complete(start_assignment(again, failed.assignment))
    assert sorted(gradebook(teacher, classroom)) == [
        "Ada Berg,student,50.0,3,6,Fail,Account deleted",
        "student,student,100.0,6,6,Pass,",
    ]
    assert not AttemptItem.objects.exclude(note="").exists()
    assert not User.objects.filter(pk=student.pk).exists()
    teacher.post(f"/members/{Member.ever.get(known_name='Ada Berg').pk}/remove/")
    assert {user.username for user in User.objects.all()} == {"instructor", "student"}


def test_removal_ends_a_sitting_and_a_return_brings_back_grade_and_extra_time(
    assignment, classroom, student, teacher
):
    member = classroom.members.get()
    assigning.set_extra_time(member, minutes=5, multiple=Decimal(2), now=timezone.now())
    factories.answer(start_assignment(student, assignment), first_right(3))
    teacher.post(f"/members/{member.pk}/remove/")
    assert (Attempt.objects.get().is_open, gradebook(teacher, classroom)) == (False, [])
    assert roster.join(classroom, student).extra_time(10) == 15
    assert gradebook(teacher, classroom) == ["student,student,50.0,3,6,Fail"]


def test_a_classs_only_instructor_is_warned_and_the_class_is_closed(classroom, teacher, client):
    assert "You are the only instructor of “Class”." in words(teacher.get("/accounts/delete/"))
    teacher.post("/accounts/delete/", {"password": factories.PASSWORD})
    assert client.get(classroom.get_join_url()).status_code == 404


def test_one_with_another_instructor_stays_open(classroom, teacher, client):
    classroom.instructors.add(factories.make_instructor("colleague"))
    assert "only instructor" not in teacher.get("/accounts/delete/").text
    teacher.post("/accounts/delete/", {"password": factories.PASSWORD})
    assert client.get(classroom.get_join_url()).status_code == 200
