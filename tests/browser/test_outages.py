"""No answer is lost to the network, the server or the browser's storage."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.network import FAILED_REQUEST, page_from_a_proxy
from tests.servers import wait_until

FILL_STORAGE = """
for (let size = 2 ** 22, n = 0; size >= 1; n++) {
  try { localStorage.setItem(n, "x".repeat(size)); } catch { size /= 2; }
}"""
BLOCK_STORAGE = """
Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("Access is denied", "SecurityError"); },
});"""


def carries_changes(request):
    return request.is_save and request.changes


def test_answers_given_while_the_network_is_down_go_when_it_returns(room):
    room.answer(1, "A")
    room.expect_saved()
    room.network.drop()
    room.answer(2, "BD")
    room.expect_status("1 answer waiting")
    room.answer(3, "A")
    room.answer(3, "C")
    room.expect_status("2 answers waiting")
    expect(room.alert("No connection")).to_be_visible()
    assert room.stored() == {1: "A"}

    room.network.mend()
    room.expect_saved()
    expect(room.alert("No connection")).to_be_hidden()
    assert room.item(3).complete_answers == ["A", "C"]
    room.end()


def test_answers_restored_after_a_tab_closed_offline_are_sent_and_not_just_shown(room):
    room.network.drop()
    room.answer(1, "B")
    room.answer(2, "BD")
    room.button("Flag for review").click()
    room = room.close_tab()

    room.network.hold(lambda request: request.is_save)
    room.enter()
    room.expect_question(2)
    room.expect_status("2 answers waiting")
    expect(room.cell(2)).to_have_accessible_name("Question 2, answered, flagged")
    room.network.mend()
    for request in room.network.wait_for_held(1):
        request.released.set()
    room.expect_saved()
    assert room.item(2).flagged
    room.end()


def test_answers_left_by_a_closed_tab_go_from_any_other_page(room):
    room.network.drop()
    room.answer(1, "A")
    room.answer(5, "AE")
    room = room.close_tab()
    # Still a poor network: the page loads, and its first save does not get through.
    room.network.treat(lambda request: None if request.is_save else request.forward())
    with room.page.expect_event("requestfailed"):
        room.page.goto("/history/")
    assert room.stored() == {}
    room.network.mend()
    room.page.clock.fast_forward(3000)
    room.page.wait_for_function("() => localStorage.length === 0")
    assert room.stored() == room.clicked


def test_a_note_typed_just_before_the_tab_closes_is_sent_as_it_closes(room):
    room.button("Note").click()
    # Only a beacon gets through, since it is the one request that is not form-encoded.
    room.network.treat(lambda request: None if request.changes else request.forward())
    room.page.get_by_label("Private note").fill("Last words")
    room.close_tab()
    wait_until(lambda: room.item(1).note == "Last words", "the note", seconds=30)


def test_a_connection_lost_as_the_exam_opens_leaves_it_to_be_resumed(room_for, attempt):
    room = room_for(attempt, enter=False)
    room.network.treat(lambda request: None if ".js" in request.path else request.forward())
    room.page.goto(room.address)
    expect(room.page.get_by_text("If nothing appears")).to_be_visible()
    room.network.mend()
    room.enter().answer(1, "A")
    room.end()


def test_the_server_is_killed_and_restarted(room, server, complaints):
    complaints.allow(FAILED_REQUEST)
    room.answer(1, "A")
    room.expect_status("Saved")
    server.kill()
    assert room.stored() == {1: "A"}
    room.answer(2, "BD")
    room.answer(4, "C")
    room.expect_status("2 answers waiting")
    server.start()
    room.expect_saved()
    room.end()


def test_a_delayed_request_that_arrives_after_a_newer_one_undoes_nothing(room):
    room.network.hold(carries_changes)
    room.answer(1, "B")
    room.network.wait_for_held(1)
    room.answer(1, "A")
    room.let_pass(seconds=2)
    older, newer = room.network.wait_for_held(2)
    room.expect_status("1 answer waiting")

    room.network.mend()
    newer.released.set()
    room.expect_saved()
    with room.page.expect_response("**/sync/"):
        older.released.set()
    wait_until(lambda: older.reply, "the older request")
    expect(room.option("A")).to_be_checked()
    assert room.item(1).complete_answers == ["B", "A"]
    room.end()


def test_a_delayed_reply_does_not_put_an_old_answer_back_on_the_screen(room):
    room.network.hold(carries_changes, after_arrival=True)
    room.answer(1, "B")
    (older,) = room.network.wait_for_held(1)
    room.network.mend()
    room.answer(1, "A")
    room.let_pass(seconds=2)
    room.expect_saved()
    room.network.drop()
    with room.page.expect_request_finished(lambda request: request.url.endswith("/sync/")):
        older.released.set()
    room.button("Flag for review").click()
    expect(room.option("A")).to_be_checked()


def test_requests_that_are_repeated_or_lose_their_replies_count_once(room):
    def twice_and_unanswered(request):
        request.forward()
        request.forward()

    room.network.treat(twice_and_unanswered)
    room.answer(1, "B")
    room.answer(1, "A")
    room.answer(2, "BD")
    wait_until(lambda: room.stored() == room.clicked, "the answers", seconds=30)
    room.expect_status("2 answers waiting")
    room.network.mend()
    room.expect_saved()
    for request in reversed(list(filter(carries_changes, room.network.requests))):
        request.forward()
    assert [answer for _, answer in room.item(1).answers] == ["B", "A"]
    room.end()


@pytest.mark.parametrize("status", [502, 200], ids=["bad gateway", "wifi sign-in page"])
def test_a_proxy_answering_for_the_server_is_not_taken_for_a_receipt(room, status):
    room.network.treat(lambda request: page_from_a_proxy(status))
    room.answer(1, "A")
    expect(room.alert("No connection")).to_be_visible()
    room.expect_status("1 answer waiting")
    expect(room.page.get_by_text("This is not examsim")).to_have_count(0)
    room.network.mend()
    room.expect_saved()
    room.end()


def test_a_lost_connection_is_reported_even_while_newer_requests_hang(room):
    def hang_then_fail(request):
        room.network.held.append(request)
        request.released.wait()

    room.answer(1, "A")
    room.expect_saved()
    room.network.treat(hang_then_fail)
    room.answer(3, "C")
    room.network.wait_for_held(1)
    room.answer(4, "B")
    room.let_pass(seconds=2)
    older, _ = room.network.wait_for_held(2)
    older.released.set()
    expect(room.alert("No connection")).to_be_visible(timeout=10_000)


def test_the_exam_cannot_end_while_answers_wait(room):
    room.network.drop()
    room.answer(1, "A")
    room.ask_to_end().click()
    expect(room.alert("cannot end yet")).to_contain_text("with 1 answer waiting")
    room.attempt.refresh_from_db()
    assert room.attempt.is_open
    room.network.mend()
    room.expect_graded()


def test_an_end_that_was_called_off_does_not_happen_when_the_network_returns(room):
    room.network.drop()
    room.ask_to_end().click()
    expect(room.alert("cannot end yet")).to_be_visible()
    room.button("Keep working").click()
    room.answer(1, "A")
    room.network.mend()
    room.expect_saved()
    room.attempt.refresh_from_db()
    assert room.attempt.is_open


def test_a_backlog_too_large_for_one_request_is_all_saved_before_the_end(room):
    room.network.drop()
    for position in range(1, 7):
        room.cell(position).click()
        room.button("Note").click()
        # Each quotation mark takes two characters in a request.
        room.page.get_by_label("Private note").fill('"' * 2000)
    room.answer(6, "D")
    room.ask_to_end().click()
    room.network.mend()
    room.expect_graded()
    assert [len(item.note) for item in room.attempt.items.all()] == [2000] * 6


@pytest.mark.parametrize("script", [FILL_STORAGE, BLOCK_STORAGE], ids=["full", "blocked"])
def test_without_storage_answers_wait_in_the_tab_which_asks_to_stay_open(room_for, attempt, script):
    room = room_for(attempt, enter=False)
    room.page.add_init_script(script)
    room.enter().answer(1, "A")
    room.expect_saved()
    room.network.drop()
    room.answer(2, "BD")
    expect(room.alert("keep this tab open")).to_be_visible()
    room.expect_status("1 answer waiting")
    with room.page.expect_event("dialog") as warning:
        room.page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()
    room.network.mend()
    room.expect_saved()
    room.end()


def test_rubbish_in_storage_does_not_hold_up_real_answers(room):
    prefix = f"examsim:{room.attempt.student_id}:{room.attempt.pk}:"
    room.page.evaluate(
        """prefix => {
          localStorage.setItem(`${prefix}1:response:5`, '{"position": 1, "fie');
          localStorage.setItem(`${prefix}2:response:6`, "null");
        }""",
        prefix,
    )
    room.page.reload()
    room.answer(1, "A")
    room.expect_saved()


def test_discarding_without_a_connection_says_so_and_stays_in_the_room(room):
    room.network.drop()
    room.button("Discard mock").click()
    room.button("Discard").click()
    expect(room.alert("could not be discarded")).to_be_visible()
    room.network.mend()
    room.button("Discard").click()
    expect(room.page).to_have_url(re.compile("/exams/known/$"))
    assert list(room.attempt.items.values_list("position", "seen")) == [(1, True)]


def test_the_room_says_that_its_mock_or_its_account_has_gone(room, student, complaints):
    complaints.allow("status of 40[14]")
    room.attempt.delete()
    room.option("A").check()
    expect(room.alert("This exam has been deleted")).to_be_visible()
    student.delete()
    room.option("B").check()
    room.let_pass(minutes=1)
    expect(room.alert("Your account has been deleted")).to_be_visible()
    expect(room.page.get_by_role("link", name="Sign in again")).to_be_hidden()
