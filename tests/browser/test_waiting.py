from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from examsim.classes import assigning
from tests import factories


@pytest.fixture
def assignment(student, instructor, exam, server_clock):
    classroom, now = factories.make_class(instructor, student), server_clock.now()
    opens_at = now + timedelta(minutes=10)
    return factories.make_assignment(classroom, exam, opens_at=opens_at, access_code="otter")


@pytest.fixture
def requested(student_page):
    addresses = []
    student_page.on("request", lambda request: addresses.append(request.url))
    return addresses


@pytest.fixture
def page(student_page, assignment, server_clock, requested):
    """Waiting with the code typed, on a device whose clock is a day fast."""
    student_page.clock.install(time=server_clock.now() + timedelta(days=1))
    student_page.goto(assignment.get_absolute_url())
    expect(student_page.get_by_role("timer")).to_contain_text("9:")
    student_page.get_by_label("Access code").fill("otter")
    return student_page


def start_button(page):
    return page.get_by_role("button", name="Start assignment")


def let_pass(page, server_clock, *, seconds):
    server_clock.move(timedelta(seconds=seconds))
    page.clock.fast_forward(seconds * 1000)


def test_it_opens_without_the_server_and_has_fetched_the_rooms_files(
    page, server_clock, complaints, requested
):
    complaints.allow("ERR_INTERNET_DISCONNECTED|htmx:")
    expect(start_button(page)).to_be_disabled()
    page.wait_for_load_state("networkidle")
    fetched = set(requested)
    requested.clear()
    page.context.set_offline(True)
    let_pass(page, server_clock, seconds=60)
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    let_pass(page, server_clock, seconds=540)
    expect(page.get_by_role("status")).to_have_text("The assignment is open. You can start now.")
    page.context.set_offline(False)
    expect(page.get_by_text("cannot be reached")).to_be_hidden()

    start_button(page).click()
    expect(page.get_by_role("button", name="Next")).to_be_visible()
    of_the_room = {address for address in requested if "/static/" in address}
    assert len(of_the_room) > 10
    assert of_the_room - fetched == set()


def test_it_follows_the_instructor_and_not_the_devices_clock(
    page, assignment, server_clock, complaints
):
    with page.expect_response(lambda response: response.status == 204):
        page.clock.set_system_time(server_clock.now() + timedelta(days=2))
    expect(page.get_by_role("timer")).to_contain_text("9:")
    expect(start_button(page)).to_be_disabled()

    assignment.opens_at, assignment.instructions = server_clock.now(), "Bring a pencil."
    assigning.save_assignment(assignment, now=server_clock.now())
    let_pass(page, server_clock, seconds=60)
    expect(start_button(page)).to_be_enabled()
    expect(page.get_by_text("Bring a pencil.")).to_be_visible()
    expect(page.get_by_label("Access code")).to_have_value("otter")
    expect(page.get_by_label("Access code")).to_be_focused()

    complaints.allow("401")
    Session.objects.all().delete()
    let_pass(page, server_clock, seconds=60)
    expect(page.get_by_role("link", name="Sign in again")).to_be_visible()
