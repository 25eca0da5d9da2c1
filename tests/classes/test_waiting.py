import re
from datetime import timedelta
from http import HTTPStatus

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from examsim.classes import assigning
from examsim.classes._exceptions import allowing
from examsim.classes._housekeeping import archiving
from examsim.classes.models import Allowance
from tests import factories

pytestmark = pytest.mark.django_db

HOUR = timedelta(hours=1)


@pytest.fixture
def upcoming(classroom, exam):
    opens_at = timezone.now() + HOUR
    return factories.make_assignment(classroom, exam, opens_at=opens_at, access_code="otter")


@pytest.fixture
def waiter(signed_in, student):
    return signed_in(student)


def page_of(response):
    return BeautifulSoup(response.text, "html.parser")


def checker(client, assignment):
    """Opens the page, and gives what it then does now and then."""
    address = assignment.get_absolute_url()
    edition = page_of(client.get(address)).select_one("#terms")["data-edition"]
    return lambda: client.get(address, {"edition": edition}, headers={"HX-Request": "true"})


def edit(assignment, **fields):
    for name, value in fields.items():
        setattr(assignment, name, value)
    assigning.save_assignment(assignment, now=timezone.now())


def allow(assignment, **fields):
    member, by = assignment.classroom.members.get(), assignment.classroom.instructors.get()
    allowance = Allowance(assignment=assignment, member=member, **fields)
    allowing.save_allowance(allowance, reason="", by=by, now=timezone.now())


def test_an_unchanged_page_is_told_only_the_time_even_once_it_has_opened(
    waiter, upcoming, django_assert_max_num_queries, time_machine
):
    check = checker(waiter, upcoming)
    with django_assert_max_num_queries(4):
        assert check().status_code == HTTPStatus.NO_CONTENT
    time_machine.move_to(upcoming.opens_at, tick=False)
    reply = check()
    assert reply.status_code == HTTPStatus.NO_CONTENT
    assert int(reply["X-Server-Time"]) == pytest.approx(upcoming.opens_at.timestamp() * 1000, abs=1)


@pytest.mark.parametrize(
    ("change", "button"),
    [
        (lambda it: edit(it, opens_at=timezone.now()), "ready"),
        (lambda it: edit(it, opens_at=it.opens_at + HOUR), "waiting"),
        (lambda it: edit(it, access_code=""), "waiting"),
        (lambda it: edit(it, instructions="Bring a pencil."), "waiting"),
        (lambda it: allow(it, opens_at=timezone.now()), "ready"),
        (lambda it: allow(it, excused=True), "none"),
        (lambda it: archiving.archive(it.classroom, now=timezone.now()), "none"),
    ],
)
def test_a_waiting_page_hears_of_a_change(waiter, upcoming, change, button):
    check = checker(waiter, upcoming)
    change(upcoming)
    reply = check()
    assert reply.status_code == HTTPStatus.OK
    start = page_of(reply).select_one("#start")
    assert button == ("none" if not start else "waiting" if start.has_attr("disabled") else "ready")


def test_an_early_start_is_refused_and_keeps_the_typed_code(waiter, upcoming):
    assert "otter" not in waiter.get(upcoming.get_absolute_url()).text
    page = page_of(waiter.post(upcoming.get_absolute_url(), {"access_code": "Otter"}))
    assert "has not opened yet" in page.get_text()
    assert page.select_one("#access-code")["value"] == "Otter"
    assert not upcoming.attempts.exists()


def test_the_files_to_fetch_ahead_follow_imports_and_exist(waiter, upcoming):
    page = page_of(waiter.get(upcoming.get_absolute_url()))
    files = page.select_one("#watcher")["data-files"].split()
    assert {"/static/attempts/outbox.js", "/static/questions/maths.css"} <= set(files)
    assert not [file for file in files if re.search("calculator|written", file)]
    assert {waiter.head(file).status_code for file in files} == {HTTPStatus.OK}


def test_the_clock_starts_after_the_wait_for_locks_and_never_outruns_the_close(classroom, exam):
    asked = timezone.now()
    served, closes_at = asked + timedelta(seconds=9), asked + timedelta(minutes=30)
    for minutes, deadline in ((10, served + timedelta(minutes=10)), (30, closes_at)):
        assignment = factories.make_assignment(
            classroom, exam, now=asked, minutes=minutes, closes_at=closes_at
        )
        member = classroom.members.get()
        attempt = assigning.start(member, assignment, now=asked, clock=lambda: served)
        assert (attempt.started_at, attempt.deadline) == (served, deadline)
        again = assigning.start(member, assignment, now=served, clock=lambda: closes_at)
        assert (again.started_at, again.deadline) == (served, deadline)
