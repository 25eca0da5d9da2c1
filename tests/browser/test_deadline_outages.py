"""An outage at the deadline costs no answer, and the room reopens during one."""

from datetime import timedelta

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from examsim.attempts import lifecycle
from tests import factories
from tests.browser.network import FAILED_REQUEST, page_from_a_proxy
from tests.browser.room import in_written_order, known_exam
from tests.servers import wait_until

WHAT_IS_KEPT = """async () => {
  const request = indexedDB.open("examsim");
  await new Promise((resolve) => (request.onsuccess = resolve));
  const journals = request.result.transaction("journals").objectStore("journals").getAll();
  await new Promise((resolve) => (journals.onsuccess = resolve));
  const texts = journals.result.map((journal) => JSON.stringify(journal));
  for (const name of await caches.keys()) {
    const copies = await (await caches.open(name)).matchAll();
    texts.push(...(await Promise.all(copies.map((copy) => copy.text()))));
  }
  const workers = await navigator.serviceWorker.getRegistrations();
  return [...texts, ...workers.filter(({ active }) => active).map(() => "a worker")];
}"""


def kept_by(page):
    return page.evaluate(WHAT_IS_KEPT)


def wait_until_kept(room):
    def is_kept():
        kept = kept_by(room.page)
        return "a worker" in kept and any("class Sitting" in text for text in kept)

    wait_until(is_kept, "the room to be kept", seconds=30)
    room.page.wait_for_load_state("networkidle")


def test_answers_to_a_mock_given_after_the_server_was_killed_count(room, server, complaints):
    complaints.allow(FAILED_REQUEST)
    room.answer(1, "A")
    room.answer(3, "B")
    room.expect_saved()
    server.kill()
    room.answer(3, "C")
    room.answer(4, "B")
    room.let_pass(minutes=13)
    expect(room.alert("What you answered in time will count")).to_be_visible()
    room.answer(6, "D")
    server.start()
    room.expect_graded({1: "A", 3: "C", 4: "B"})
    expect(room.alert("does not count")).to_contain_text("question 6.")


@pytest.mark.parametrize("reopened", ["room", "dashboard"])
def test_time_runs_out_with_the_tab_closed(room, reopened):
    room.answer(1, "A")
    room.expect_saved()
    room.network.drop()
    room.answer(4, "B")
    room = room.close_tab()
    room.server_clock.move(timedelta(minutes=13))
    room.network.mend()
    if reopened == "room":
        room.page.goto(room.address)
    else:
        room.page.goto("/")
        room.alert("and count").get_by_role("link", name="See your result").click()
    room.expect_graded()
    expect(room.page.get_by_text("Time ran out")).to_be_visible()
    wait_until(lambda: not kept_by(room.page), "the room to be forgotten")


def test_the_review_waits_for_answers_that_it_would_rule_out(room):
    room.network.drop()
    room.answer(1, "A")
    room = room.close_tab()
    room.server_clock.move(timedelta(minutes=13))
    room.network.hold(lambda request: request.is_save)
    room.page.goto(room.address)
    (save,) = room.network.wait_for_held(1)
    room.page.get_by_role("link", name="Review answers").click()
    expect(room.alert("still being sent")).to_be_visible()
    room.network.mend()
    save.released.set()
    room.expect_graded()


def test_an_assignments_late_answers_wait_until_the_instructor_accepts_them(
    student, instructor, room_for, page_for, server_clock
):
    classroom, now = factories.make_class(instructor, student), server_clock.now()
    assignment = factories.make_assignment(classroom, known_exam(), now=now)
    room = room_for(in_written_order(factories.start_assignment(student, assignment, now=now)))
    room.answer(1, "A")
    room.expect_saved()
    room.network.drop()
    room.answer(3, "C")
    expect(room.alert("they go to your instructor")).to_be_visible()
    room.let_pass(minutes=13)
    expect(room.alert("in time goes to your instructor")).to_be_visible()
    room.network.mend()
    room.expect_graded({1: "A"})
    expect(room.alert("waits for your instructor")).to_contain_text("question 3.")

    desk = page_for(instructor)
    desk.goto(reverse("assignment_report", args=[assignment.pk]))
    desk.get_by_role("link", name="Accept or decline them").click()
    desk.get_by_role("button", name="Accept for those ticked").click()
    expect(desk.get_by_text("No answers are waiting")).to_be_visible()
    room.page.reload()
    room.expect_graded()


@pytest.mark.parametrize("way_back", ["reload", "front page", "bad gateway"])
def test_the_room_reopens_during_an_outage_as_it_was_left(room, way_back):
    room.answer(1, "A")
    room.expect_saved()
    lifecycle.retime(room.attempt, more_minutes=10, now=room.server_clock.now())
    # As long as a mock's page may stay silent.
    room.let_pass(minutes=5)
    room.expect_minutes_left(17)
    wait_until_kept(room)
    room.network.treat(lambda _: page_from_a_proxy(502) if way_back == "bad gateway" else None)
    room.answer(5, "AE")
    if way_back == "front page":
        # A crash loses what localStorage had not yet written, and the browser's own cache may go.
        room.page.evaluate("localStorage.clear()")
        room.page.context.new_cdp_session(room.page).send("Network.clearBrowserCache")
        room = room.close_tab()
        room.page.goto("/")
    else:
        room.page.reload()
    room.expect_question(5)
    room.expect_minutes_left(17)
    room.expect_status("1 answer waiting")
    expect(room.option("E")).to_be_checked()
    expect(room.cell(1)).to_have_accessible_name("Question 1, answered")
    room.answer(6, "D")
    room.network.mend()
    room.end()
    wait_until(lambda: kept_by(room.page) == [], "what was kept to go", seconds=30)


def test_what_is_kept_holds_no_key_and_goes_at_sign_out(room, complaints):
    # Signing out may overtake the time that the room sends as it is left.
    complaints.allow("status of 401")
    room.answer(1, "A")
    wait_until_kept(room)
    kept = "".join(kept_by(room.page))
    assert "Text aa of 1" in kept
    assert "Rationale of" not in kept
    assert "Explanation of" not in kept
    room.page.get_by_role("link", name="Leave for now").click()
    room.page.get_by_role("button", name="Sign out").click()
    expect(room.page.get_by_role("link", name="Sign in")).to_be_visible()
    wait_until(lambda: not kept_by(room.page), "the room to be forgotten")


def test_the_times_of_a_tab_closed_during_an_outage_are_not_lost(room):
    room.server_clock.move(timedelta(minutes=2))
    room.enter()
    room.network.drop()
    room.page.clock.pause_at(room.page.evaluate("Date.now()") / 1000 + 9)
    room.cell(4).click()
    room.page.clock.run_for(5200)
    room.cell(5).click()
    room.page.clock.resume()
    room = room.close_tab()
    room.server_clock.move(timedelta(minutes=11))
    room.network.mend()
    room.page.goto("/history/")
    wait_until(lambda: room.item(4).seen, "the times", seconds=30)
    assert (room.item(4).seconds, room.item(5).seen, room.item(6).seen) == (5, True, False)
