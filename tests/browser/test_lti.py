"""From registration to a grade, inside a simulated LMS on another site."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests import factories
from tests.browser.checks import violations
from tests.browser.conftest import BROWSER_FLAGS, PATIENCE_MS, find_chromium
from tests.browser.room import known_exam
from tests.lti.lms import INSTRUCTOR, LMS, registration_query
from tests.servers import wait_until

# To a browser, localhost and 127.0.0.1 are different sites.
FLAGS = [
    *(f"{flag}, EXCLUDE localhost" if "EXCLUDE" in flag else flag for flag in BROWSER_FLAGS),
    "--test-third-party-cookie-phaseout",
]


@pytest.fixture
def lms(server):
    lms = LMS("moodle", server.url.rstrip("/"), host="localhost")
    lms.enrol("teacher", INSTRUCTOR)
    lms.enrol("ada")
    yield lms
    lms.close()


@pytest.fixture
def in_lms(browser, lms, complaints):
    """Opens an address in the LMS's frame, on a new device that blocks third-party cookies."""
    strict = browser.browser_type.launch(executable_path=find_chromium(), args=FLAGS)

    def open_frame(address):
        context = strict.new_context()
        context.set_default_timeout(PATIENCE_MS)
        complaints.listen_to(context)
        page = context.new_page()
        page.goto(f"{lms.url}/frame?{urlencode({'src': address})}")
        return page, page.frame_locator("iframe")

    yield open_frame
    strict.close()


@pytest.mark.both_databases
def test_register_pick_sit_and_get_the_grade(lms, in_lms, page_for):
    exam, admin = known_exam(), page_for(factories.make_administrator())
    admin.goto("/admin/lti/platform/connect/")
    admin.get_by_role("button", name="Make a link").click()
    link = admin.get_by_label("Registration link").input_value()

    page, frame = in_lms(f"{link}?{registration_query(lms)}")
    frame.get_by_role("button", name="Register").dblclick()
    frame.get_by_role("button", name="Back to Moodle").click()
    expect(page.get_by_text("org.imsglobal.lti.close")).to_be_visible()

    page, frame = in_lms(lms.login_url("teacher", "c1"))
    frame.get_by_label("Exam", exact=True).select_option(str(exam.pk))
    frame.get_by_label("Title").fill("Midterm")
    blocked = "() => (document.cookie = 'a=1; SameSite=None; Secure', !document.cookie)"
    assert page.frames[1].evaluate(blocked)
    assert violations(page.frames[1]) == []
    frame.get_by_role("button", name="Set assignment").click()
    expect(frame.get_by_text("Added Midterm")).to_be_visible()

    page, frame = in_lms(lms.login_url("ada", "a1"))
    with page.context.expect_page() as opened:
        frame.get_by_role("link", name="Open examsim").click()
    tab = opened.value
    expect(tab.get_by_role("link", name="Ada Example")).to_be_visible()
    tab.get_by_role("button", name="Start").click()
    tab.wait_for_url("**/attempts/**")
    attempt = factories.complete(exam.attempts.get(), factories.first_right(2))
    wait_until(lms.grades, "the server's own round to send the grade")
    assert lms.grades() == {"ada": (2, attempt.out_of)}
