from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from examsim.classes._housekeeping import deleting
from examsim.classes.models import Assignment
from tests import factories
from tests.factories import words
from tests.lti.lms import ASSISTANT, INSTRUCTOR
from tests.lti.school import is_signed_in, soup

NEW = {"new": "", "attempts_allowed": 1, "counts": "best", "release": "at_once"}


def picked(lms, reply, course="c1"):
    return lms.picked(soup(reply).select_one("[name=JWT]")["value"], course)


def test_the_picker_needs_no_cookie_and_starts_no_session(school, lms, assignment):
    _, form = school.begin("teacher", "c1")
    picker = Client(enforce_csrf_checks=True).post("/lti/launch/", form, follow=True)
    reply = school.choose(picker, chosen=soup(picker).select_one("[name=chosen]")["value"])
    assert not is_signed_in(reply.client)
    assert f"form-action 'self' {lms.url}" in reply["Content-Security-Policy"]
    assert school.click("ada", picked(lms, reply)).context["assignment"] == assignment


def test_a_double_click_makes_one_and_an_error_keeps_what_was_typed(school, exam):
    picker = school.click("teacher", "c1")
    form = NEW | {"exam": exam.pk, "title": "Quiz"}
    page = school.choose(picker, **form, question_count=13)
    assert "The exam has 12 published questions" in words(page)
    assert soup(page).select_one("details[open] [name=title]")["value"] == "Quiz"
    past = {"opens_at": "2020-01-01T09:00", "closes_at": "2020-01-02T09:00"}
    assert "which is past" in words(school.choose(picker, **form, **past))
    for _ in range(2):
        assert soup(school.choose(picker, **form)).select("[name=JWT]")
    assert Assignment.objects.get().title == "Quiz"


def test_it_offers_only_what_is_theirs(school, lms, assignment, exam, instructor, clock):
    private = factories.make_exam("private", assignments_only=True)
    foreign = factories.make_assignment(factories.make_class(instructor), exam)
    picker = school.click("teacher", "c1")
    for form in (
        {"chosen": foreign.pk},
        {"chosen": "9" * 30},
        {"copy": "", "copy-source": foreign.pk},
        NEW | {"exam": private.pk},
    ):
        assert not soup(school.choose(picker, **form)).select("[name=JWT]")
    assert Assignment.objects.count() == 2
    lms.enrol("helper", ASSISTANT)
    for user in ("ada", "helper"):
        assert "Only an instructor can choose" in words(school.click(user, "c1"))
    clock.shift(timedelta(hours=3))
    assert "too old" in words(school.choose(picker, chosen=assignment.pk))


@pytest.fixture
def copied(lms, assignment):
    """A copy of the course, whose link still names the old assignment."""
    lms.enrol("teacher", INSTRUCTOR, "c2")
    lms.enrol("ada", course="c2")
    return lms.add_activity(lms.activities["a1"].item, "c2")


@pytest.mark.parametrize("lms", ["moodle", "canvas"], indirect=True)
def test_a_copied_course_never_writes_to_the_old_ones_grades(school, lms, assignment, copied):
    school.sit("ada", assignment, 2)
    assert "yet to set this up" in words(school.click("ada", copied))
    picker = school.click("teacher", copied)
    assert "copied from “Course c1”" in words(picker)
    school.wait()
    refused = school.click("ada", copied)
    assert (refused.status_code, is_signed_in(refused.client)) == (403, False)
    assert lms.grades(copied) == {}

    source = soup(picker).select_one("[name=copy-source] [selected]")["value"]
    school.choose(picker, copy="", **{"copy-source": source})
    copy = school.click("ada", copied).context["assignment"]
    assert (copy.title, copy.classroom.name) == ("Midterm", "Course c2")
    school.sit("ada", copy, 5)
    school.wait()
    assert (lms.grades("a1"), lms.grades(copied)) == ({"ada": (2, 6)}, {"ada": (5, 6)})


def test_a_link_that_names_anothers_assignment_gives_nothing_away(school, lms, copied):
    lms.enrol("stranger", INSTRUCTOR, "c2")
    picker = school.click("stranger", copied)
    assert "a class that you do not teach" in words(picker)
    assert "Course c1" not in words(picker)
    assert "signed out" in words(Client().get(picker.request["PATH_INFO"]))


def test_a_link_whose_assignment_is_gone_is_given_another(school, assignment, exam):
    deleting.delete_assignment(assignment, now=timezone.now())
    assert "yet to set this up" in words(school.click("ada"))
    school.choose(school.click("teacher"), **NEW, exam=exam.pk, title="Second")
    assert school.click("ada").context["assignment"].title == "Second"


def test_an_instructor_brings_their_own_account(school, assignment, instructor, signed_in):
    private = factories.make_exam("private", assignments_only=True, title="My own bank")
    private.editors.add(instructor)
    picker = school.click("teacher", "c1")
    assert "My own bank" not in words(picker)
    assert "That code is wrong" in words(school.choose(picker, account="", code="guess"))
    code = soup(signed_in(instructor).post("/lti/account/")).select_one("#code")["value"]
    assert "My own bank" in words(school.choose(picker, account="", code=code))
    assert list(assignment.classroom.instructors.all()) == [instructor]
    assert school.click("teacher").context["user"] == instructor
    assert not soup(signed_in(factories.make_administrator()).post("/lti/account/")).select("#code")
