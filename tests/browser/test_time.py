"""The server owns the deadline, and the countdown agrees with it."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from examsim.attempts import lifecycle
from tests import factories
from tests.browser.room import in_written_order, known_exam, start_known_mock
from tests.servers import wait_until


def extend(room, minutes):
    assert lifecycle.retime(room.attempt, more_minutes=minutes, now=room.server_clock.now())


def test_the_countdown_is_right_after_sleep_or_a_frozen_background_tab_even_offline(room):
    room.answer(1, "A")
    room.expect_saved()
    room.network.drop()
    room.sleep(minutes=3)
    room.expect_minutes_left(9)
    room.let_pass(minutes=2)
    room.expect_minutes_left(7)
    room.answer(2, "BD")
    room.network.mend()
    room.expect_saved()
    room.expect_minutes_left(7)
    room.end()
    assert room.item(1).seconds < 60


def test_a_reply_from_before_the_sleep_does_not_turn_the_countdown_back(room):
    room.network.hold(lambda request: request.changes, after_arrival=True)
    room.answer(1, "A")
    (save,) = room.network.wait_for_held(1)
    room.network.drop()
    room.sleep(minutes=3)
    room.expect_minutes_left(9)
    save.released.set()
    room.expect_saved()
    room.expect_minutes_left(9)


@pytest.mark.parametrize("days", [-400, 400])
def test_a_device_whose_clock_is_wrong_counts_down_by_the_servers(room_for, attempt, days):
    room = room_for(attempt, enter=False)
    room.move_device_clock(days=days)
    room.network.treat(lambda request: None if request.is_save else request.forward())
    room.enter().expect_minutes_left(12)
    room.answer(1, "A")
    room.network.mend()
    room.end()


def test_time_taken_to_load_the_scripts_is_not_added_to_the_countdown(student_page, attempt):
    page, scripts = student_page, []
    page.route("**/sync/", lambda route: None)
    page.route("**/attempts/room.*.js", lambda route: scripts.append(route))
    page.goto(attempt.get_absolute_url(), wait_until="commit")
    waited = "performance.now() - performance.getEntriesByType('navigation')[0].responseStart"
    wait_until(lambda: page.evaluate(waited) > 2000, "a slow script", seconds=30)
    expect(page.get_by_text("If nothing appears")).to_be_visible()
    scripts[0].continue_()
    expect(page.get_by_role("timer")).to_have_text(re.compile(":"))
    assert page.get_by_role("timer").inner_text() < "11:59"


def test_changing_the_devices_clock_neither_ends_the_exam_nor_raises_a_false_alarm(room):
    room.network.hold(lambda request: request.is_save)
    room.move_device_clock(minutes=10)
    room.expect_minutes_left(2)
    assert room.alert("remain").count() == 0
    room.network.wait_for_held(1)
    room.network.mend()
    for request in room.network.held:
        request.released.set()
    room.move_device_clock(hours=5)
    room.answer(1, "B")
    room.expect_saved()
    room.expect_minutes_left(12)
    room.move_device_clock(hours=-9)
    room.answer(1, "A")
    room.expect_saved()
    room.expect_minutes_left(12)
    room.end()
    assert room.attempt.ending == "student"


def test_answers_given_offline_under_a_clock_set_forward_keep_their_order(room):
    room.network.drop()
    room.move_device_clock(hours=5)
    room.answer(1, "B")
    room.answer(1, "A")
    room.network.mend()
    room.expect_saved()
    room.expect_minutes_left(12)
    assert room.item(1).complete_answers == ["B", "A"]
    room.end()


def test_an_extension_over_the_start_of_daylight_saving_is_not_an_hour_short(
    student, room_for, server_clock
):
    # London's clocks went from 01:00 to 02:00 four minutes later.
    start = datetime(2026, 3, 29, 0, 56, tzinfo=UTC)
    server_clock.move(start - server_clock.now())
    attempt = start_known_mock(student, now=start)
    room = room_for(attempt, enter=False, timezone_id="Europe/London")
    room.page.clock.set_system_time(start)
    room.enter().answer(1, "A")
    extend(room, 10)
    room.let_pass(minutes=5)
    assert room.page.evaluate("new Date().getHours()") == 2
    room.expect_minutes_left(17)
    room.let_pass(minutes=17)
    room.expect_graded()
    assert room.attempt.ended_at == start + timedelta(minutes=22)


def test_extra_time_reaches_an_open_page(student, instructor, room_for, server_clock):
    now, classroom = server_clock.now(), factories.make_class(instructor, student)
    assignment = factories.make_assignment(classroom, known_exam(), now=now)
    room = room_for(in_written_order(factories.start_assignment(student, assignment, now=now)))
    # Or the page's opening request may bring the news, and the notice be gone within the minute.
    room.answer(1, "A")
    room.expect_saved()
    extend(room, 15)
    room.let_pass(seconds=56)
    expect(room.alert("You have been given 15 more minutes.")).to_be_visible()
    room.let_pass(seconds=4)
    room.expect_minutes_left(26)


def test_an_old_tabs_time_is_up_does_not_end_an_exam_that_was_extended(room):
    room.network.drop()
    extend(room, 10)
    room.let_pass(minutes=13)
    expect(room.alert("Time looks to be up")).to_be_visible()
    room.answer(1, "A")
    room.network.mend()
    room.expect_minutes_left(9)
    assert any(b"end=time" in request.body and request.reply for request in room.network.requests)
    room.answer(3, "C")
    room.end()
    assert room.attempt.ending == "student"


def test_the_last_answer_counts_when_its_request_is_stuck_as_time_runs_out(room_for, attempt):
    attempt.deadline = attempt.started_at + timedelta(seconds=25)
    attempt.save()
    room = room_for(attempt)
    room.network.hold(lambda request: request.changes)
    room.answer(1, "A")
    room.network.wait_for_held(1)
    room.network.mend()
    # Too short a time for a heartbeat to come to the rescue.
    room.let_pass(seconds=(attempt.deadline - room.server_clock.now()).total_seconds())
    room.expect_graded()
    assert attempt.ending == "time"


def test_a_slow_result_page_is_asked_for_once(room):
    room.network.hold(lambda request: request.path.endswith("/result/"))
    room.let_pass(minutes=13)
    (result,) = room.network.wait_for_held(1)
    # Long enough for the room's timers to come round several times.
    with pytest.raises(TimeoutError):
        wait_until(lambda: len(room.network.held) > 1, "a second request", seconds=1)
    result.released.set()
    room.expect_graded()
