"""Slips that would cost students their time, or let them resit with the keys."""

import itertools
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from examsim.attempts.models import Attempt
from examsim.classes import roster
from examsim.classes.models import Assignment
from tests import factories
from tests.classes.test_assignments import FORM, length
from tests.factories import first_right, make_assignment, start_assignment, words

HOUR = timedelta(hours=1)


def typed(moment):
    return f"{moment:%Y-%m-%dT%H:%M:%S}"


def edit(teacher, assignment, **fields):
    form = {**FORM, "opens_at": typed(assignment.opens_at), "minutes": assignment.minutes}
    return teacher.post(f"/assignments/{assignment.pk}/edit/", form | fields)


def tick(response):
    return BeautifulSoup(response.text, "html.parser").select_one("[name=confirmed]")["value"]


@pytest.fixture
def opened(classroom, exam):
    return make_assignment(classroom, exam, opens_at=timezone.now() - 3 * HOUR)


def test_a_close_set_back_names_who_is_working_before_it_stops_them(opened, student, teacher):
    attempt, past = start_assignment(student, opened), typed(timezone.now() - HOUR)
    warned = edit(teacher, opened, closes_at=past)
    assert "student is still working, and would be stopped at once" in words(warned)
    other = edit(teacher, opened, closes_at=past, minutes=5, confirmed=tick(warned))
    assert (other.status_code, length(attempt)) == (200, 12)
    edit(teacher, opened, closes_at=past, confirmed=tick(warned))
    assert length(attempt) < 1


def test_one_dated_last_year_is_queried(classroom, exam, teacher):
    dates = {"opens_at": "2020-01-01T09:00", "closes_at": "2020-01-01T11:00"}
    response = teacher.post(f"/classes/{classroom.pk}/assign/", {**FORM, "exam": exam.pk, **dates})
    assert "It closes on 1 Jan 2020, 11:00, which is past" in words(response)
    assert not Assignment.objects.exists()


def test_another_attempt_names_who_has_seen_the_keys(opened, student, student_client, teacher):
    attempt = factories.complete(start_assignment(student, opened), first_right(2))
    student_client.get(f"/attempts/{attempt.pk}/review/")
    warned = edit(teacher, opened, attempts_allowed=2)
    assert "student has seen the answers, and can sit it again" in words(warned)
    edit(teacher, opened, attempts_allowed=2, confirmed=tick(warned))
    assert "student has seen the answers" in words(teacher.get(f"/assignments/{opened.pk}/live/"))
    factories.complete(start_assignment(student, opened))
    assert "100% Pass Resat after the answers" in words(
        teacher.get(opened.classroom.get_absolute_url())
    )


def test_so_does_extending_one_that_has_closed(
    classroom, exam, student, student_client, teacher, time_machine
):
    held = {"attempts_allowed": 2, "release": "at_close"}
    assignment = make_assignment(classroom, exam, closes_at=timezone.now() + HOUR, **held)
    attempt = factories.complete(start_assignment(student, assignment))
    time_machine.move_to(timezone.now() + 2 * HOUR)
    student_client.get(f"/attempts/{attempt.pk}/review/")
    warned = edit(teacher, assignment, closes_at=typed(timezone.now() + HOUR), **held)
    assert "student has seen the answers" in words(warned)


def test_a_release_with_attempts_left_asks_first(classroom, exam, student, teacher):
    assignment = make_assignment(classroom, exam, attempts_allowed=2, release="by_hand")
    factories.complete(start_assignment(student, assignment))
    url = f"/assignments/{assignment.pk}/release/"
    assert "student can sit “Midterm” again" in words(teacher.post(url))
    assert not Assignment.objects.get().is_released(timezone.now())
    teacher.post(url, {"confirmed": ""})
    assert Assignment.objects.get().is_released(timezone.now())


def test_answers_wait_for_extra_time_only_while_it_is_in_use(
    classroom, exam, student, time_machine
):
    classroom.members.update(extra_minutes=300)
    closes = timezone.now() + HOUR
    assignment = make_assignment(classroom, exam, release="at_close", closes_at=closes)
    attempt = start_assignment(student, assignment)
    time_machine.move_to(closes + HOUR)
    assert not assignment.is_released(timezone.now())
    assert factories.complete(attempt).shows_answers(timezone.now())


def test_a_grant_can_be_taken_back_but_not_a_students_own_extra_time(assignment, student, teacher):
    assignment.classroom.members.update(extra_minutes=3)
    other = roster.join(assignment.classroom, factories.make_user("other"))
    for user in (student, other.student):
        start_assignment(user, assignment)
    url, attempts = f"/assignments/{assignment.pk}/live/", Attempt.objects.order_by("student")
    teacher.post(url, {"minutes": 600})
    assert teacher.get(url).text.count("Take back 600 min") == 2
    teacher.post(url, {"minutes": 10, "take_back": other.pk})
    assert [length(each) for each in attempts] == [615, 12]
    teacher.post(url, {"minutes": 10, "take_back": ""})
    assert [length(each) for each in attempts] == [15, 12]


def test_an_edit_as_the_minute_turns_warns_of_nothing(teacher, assignment, student, monkeypatch):
    factories.complete(factories.start_assignment(student, assignment))
    minutes = (assignment.opens_at + timedelta(minutes=n) for n in itertools.count(1))
    monkeypatch.setattr(timezone, "now", minutes.__next__)
    form = {"title": "Renamed", "attempts_allowed": 1, "counts": "best", "release": "at_once"}
    teacher.post(f"/assignments/{assignment.pk}/edit/", form)
    assignment.refresh_from_db()
    assert assignment.title == "Renamed"


def test_counting_another_attempt_shows_the_grades_that_change(classroom, exam, student, teacher):
    twice = {"attempts_allowed": 2, "release": "by_hand"}
    assignment, steady = make_assignment(classroom, exam, **twice), factories.make_user("steady")
    roster.join(classroom, steady)
    for who, right in [(student, 6), (student, 3), (steady, 1), (steady, 4)]:
        factories.complete(start_assignment(who, assignment), first_right(right))
    warned = edit(teacher, assignment, counts="last", **twice)
    assert "This changes 1 grade: student from 100% to 50%." in words(warned)
    assert Assignment.objects.get().counts == "best"
    edit(teacher, assignment, counts="last", confirmed=tick(warned), **twice)
    assert Assignment.objects.get().counts == "last"
    edit(teacher, assignment, counts="last", title="Renamed", **twice)
    report = words(teacher.get(f"/assignments/{assignment.pk}/report/"))
    assert report.count("attempt counts, in place of") == 1
    said = "in place of the best. 1 grade changed: student from 100% to 50%. instructor,"
    assert f"The last attempt counts, {said}" in report


def test_counting_another_attempt_is_not_logged_before_any_is_handed_in(opened, teacher):
    edit(teacher, opened, counts="last", exam=opened.exam_id)
    assert (Assignment.objects.get().counts, opened.recounts.count()) == ("last", 0)
