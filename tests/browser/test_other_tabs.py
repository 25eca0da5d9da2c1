"""Two tabs, two devices, double clicks, Back, and sign-ins that change under an open exam."""

import re

from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests import factories
from tests.browser.network import FAILED_REQUEST


def sign_in(page, username="student"):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(factories.PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page).not_to_have_url(re.compile("/login/"))


def test_two_tabs_follow_each_other_and_neither_blanks_an_answer(room):
    other = room.new_tab().enter()
    room.answer(1, "B")
    expect(other.option("B")).to_be_checked()
    other.answer(1, "A")
    expect(room.option("A")).to_be_checked()
    room.expect_saved()
    other.expect_saved()

    room.network.drop()
    room.answer(2, "BD")
    other.answer(3, "C")
    room.expect_status("2 answers waiting")
    other.expect_status("2 answers waiting")
    room.page.close()
    room.network.mend()
    other.expect_saved()
    other.end()


def test_a_stale_devices_flag_does_not_blank_the_answer_given_on_another(room, room_for):
    room.network.drop()
    phone = room_for(room.attempt)
    phone.answer(1, "A")
    phone.expect_saved()

    room.button("Flag for review").click()
    room.expect_status("1 change waiting")
    room.network.mend()
    expect(room.option("A")).to_be_checked()
    room.expect_status("Saved")
    assert (room.item(1).response, room.item(1).flagged) == ("A", True)


def test_a_stale_device_that_wakes_up_keeps_only_what_was_not_answered_since(room, room_for):
    room.network.drop()
    room.answer(3, "C")
    room.answer(1, "B")
    room.sleep(minutes=2)
    phone = room_for(room.attempt)
    phone.answer(1, "A")
    phone.answer(4, "B")
    phone.expect_saved()

    room.network.mend()
    room.clicked |= phone.clicked
    room.expect_saved()
    expect(room.option("A")).to_be_checked()
    expect(room.cell(4)).to_have_accessible_name("Question 4, answered")
    room.end()


def test_the_final_review_knows_what_was_answered_on_another_device(room, room_for):
    phone = room_for(room.attempt)
    room.answer(1, "B")
    room.expect_saved()
    phone.answer(4, "B")
    phone.expect_status("Saved")
    room.button("Review and finish").click()
    expect(room.cell(4)).to_have_accessible_name("Question 4, answered", timeout=10_000)


def test_a_heartbeat_brings_another_devices_answer_and_takes_the_time_spent(room, room_for):
    phone = room_for(room.attempt)
    room.answer(1, "B")
    room.expect_saved()
    phone.answer(4, "B")
    phone.expect_status("Saved")
    room.cell(3).click()
    room.let_pass(minutes=5)
    expect(room.cell(4)).to_have_accessible_name("Question 4, answered")
    assert room.item(3).seen


def test_a_second_device_cannot_keep_editing_after_the_hand_in(room, room_for):
    room.answer(1, "B")
    room.expect_saved()
    room.network.drop()
    phone = room_for(room.attempt)
    phone.clicked |= room.clicked
    phone.end()

    room.answer(1, "A")
    room.network.mend()
    room.expect_graded({1: "B"})
    expect(room.alert("does not count")).to_contain_text("question 1.")


def test_double_clicks_start_and_end_one_attempt_and_back_does_not_reopen_it(student_page, exam):
    page = student_page
    page.goto(exam.get_absolute_url())
    page.get_by_role("button", name="Start mock exam").dblclick(delay=20)
    page.get_by_label("Text aa of").filter(visible=True).check()
    room_address = page.url
    page.get_by_role("button", name="Review and finish").click()
    page.get_by_role("button", name="End exam").click()
    page.get_by_role("dialog").get_by_role("button", name="End exam").dblclick()
    expect(page).to_have_url(re.compile("/result/"))

    page.go_back()
    expect(page.get_by_role("button", name="Start mock exam")).to_be_visible()
    page.goto(room_address)
    expect(page.get_by_role("link", name="Review answers")).to_be_visible()
    attempt = exam.attempts.get()
    assert (attempt.ending, attempt.items.first().response) == ("student", "A")


def test_a_double_click_that_falls_on_the_confirmation_does_not_end_the_exam(room):
    box = room.ask_to_end().bounding_box()
    room.page.mouse.move(box["x"] + 5, box["y"] + 5)
    room.page.mouse.down(click_count=2)
    room.page.mouse.up(click_count=2)
    room.button("Keep working").click()
    room.answer(1, "A")
    room.expect_saved()


def test_back_into_a_room_whose_exam_has_since_ended_shows_the_result(room):
    room.answer(1, "A")
    room.page.get_by_role("link", name="Leave for now").click()
    expect(room.page.get_by_text("The clock is running")).to_be_visible()
    room.new_tab().enter().end()
    room.page.go_back()
    room.expect_graded()


def test_an_expired_sign_in_is_renewed_and_the_waiting_answers_go_through(room, complaints):
    complaints.allow("status of 401")
    room.answer(1, "A")
    room.expect_saved()
    Session.objects.all().delete()
    room.answer(2, "BD")
    expect(room.alert("signed out")).to_be_visible()
    room.expect_status("1 answer waiting")
    expect(room.page.get_by_label("Password")).to_have_count(0)
    room.ask_to_end().click()
    expect(room.alert("cannot end yet")).to_contain_text("you must sign in again")
    room.button("Keep working").click()

    room.page.get_by_role("link", name="Sign in again").click()
    sign_in(room.page)
    room.expect_saved()
    room.end()


def test_signing_in_again_in_another_tab_changes_the_csrf_token_harmlessly(room, complaints):
    complaints.allow("status of 40[13]")
    token = room.page.evaluate("document.cookie.match(/csrftoken=(\\w+)/)[1]")
    room.page.context.clear_cookies()
    room.answer(1, "A")
    expect(room.alert("signed out")).to_be_visible()
    other = room.new_tab().page
    other.goto("/accounts/login/")
    sign_in(other)
    assert token not in room.page.evaluate("document.cookie")
    room.answer(3, "C")
    room.expect_saved()
    room.end()


def test_a_lost_csrf_cookie_is_replaced_without_troubling_the_student(room, complaints):
    complaints.allow("status of 403")
    room.page.context.clear_cookies(name="csrftoken")
    room.answer(1, "A")
    room.expect_saved()


def test_answers_wait_for_their_own_student_while_another_uses_the_browser(room, complaints):
    complaints.allow(FAILED_REQUEST)
    factories.make_user("sibling")
    other = room.new_tab().page
    room.page.context.clear_cookies(name="sessionid")
    other.goto("/accounts/login/")
    sign_in(other, "sibling")
    room.answer(1, "A")
    expect(room.alert("another account")).to_be_visible()
    room = room.close_tab()
    assert room.stored() == {}

    other.get_by_role("button", name="Sign out").click()
    other.get_by_role("link", name="Sign in").click()
    sign_in(other)
    other.wait_for_function("() => localStorage.length === 0")
    assert room.stored() == {1: "A"}
