"""Every kind of question in the room and in practice."""

from fractions import Fraction

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from examsim.attempts import untimed
from examsim.attempts.models import Mode
from tests import kinds_of_question as sample
from tests.browser.checks import PHONE, overflow, scroll_to_the_foot, violations
from tests.browser.room import known_exam, start_known_mock


@pytest.fixture
def attempt(student, server_clock):
    return start_known_mock(student, now=server_clock.now(), records=sample.every_kind())


def choose(room, slot, text):
    field = room.page.get_by_label(slot).filter(visible=True)
    field.select_option(field.get_by_text(text).get_attribute("value"))


@pytest.mark.both_databases
def test_every_kind_is_answered_offline_survives_a_reload_and_is_marked(room):
    page, essay = room.page, "Blue light <b>scatters</b>.\n\n" + '"' * 9000
    room.network.treat(lambda request: None if request.is_save else request.forward())
    answers = {1: ["Oak"], 2: ["Mars", "Venus"], 3: ["Two", "Three", "Five"]}
    for position, texts in answers.items():
        room.cell(position).click()
        expect(page.get_by_text("is planning a quiz")).to_be_visible(visible=position < 3)
        for text in texts:
            page.get_by_label(text).check()
    room.cell(4).click()
    for place, text in [(1, "Train"), (2, "Split"), (1, "Split")]:
        choose(room, f"Place {place}", text)
    expect(page.get_by_role("status")).to_contain_text("Place 2 now has")
    expect(room.cell(4)).to_have_accessible_name("Question 4, incomplete")
    choose(room, "Place 3", "Evaluate")
    room.cell(5).click()
    for animal, group in sample.matching().answers:
        choose(room, animal, group)
    room.cell(6).click()
    page.get_by_label("Type a number").fill("pi")
    expect(page.get_by_role("status")).to_have_text("Not a number.")
    page.get_by_label("Type a number").fill("3,14")
    expect(page.get_by_role("status")).to_have_text("Read as 3.14.")
    room.cell(7).click()
    # Letters that are shortcuts elsewhere.
    page.get_by_label("Type your answer").press_sequentially(" tungsten")
    page.keyboard.press("Escape")
    page.keyboard.press("x")
    page.keyboard.press("n")
    page.get_by_label("Blank 1").fill("paris")
    page.get_by_label("Blank 2").fill("1789")
    choose(room, "Blank 3", "Seine")
    room.cell(9).click()
    page.get_by_label("Write your answer").fill(essay)
    page.reload()
    expect(page.get_by_label("Write your answer")).to_have_value(essay)
    room.expect_status("9 answers waiting")
    room.network.mend()
    room.ask_to_end().click()
    expect(page.get_by_text("11.5 of 11.5 points")).to_be_visible()
    assert room.item(9).response == essay
    assert [room.item(at).complete_answers for at in (6, 7)] == [["3,14"], [" tungsten"]]


def test_a_list_names_a_formula_in_words(student, room_for, server_clock):
    record = sample.matching(answers=[["Root", "$\\sqrt{x}$"]])
    record.options = sample.options("$\\sqrt{x}$", "$x$")
    room = room_for(start_known_mock(student, now=server_clock.now(), records=[record]))
    expect(room.page.get_by_label("Root", exact=True)).to_contain_text("square root of x")


def test_keys_in_a_list_pass_over_items_without_moving_them(room):
    room.cell(4).click()
    for key in ("Tab", "ArrowDown", "Tab", "ArrowDown", "ArrowDown", "ArrowDown", "Escape", "n"):
        room.page.keyboard.press(key)
    room.expect_question(5)
    room.expect_status("Saved")
    assert room.item(4).as_shown(room.item(4).response) == "AC-"


def test_a_key_that_is_not_meant_for_a_list_leaves_its_answer(room_for, attempt):
    room = room_for(attempt, viewport={"width": 1280, "height": 400})
    keyboard = room.page.keyboard
    room.cell(5).click()
    choose(room, "Whale", "Mammal")
    field = room.page.get_by_label("Whale").filter(visible=True)
    chosen = field.input_value()
    for key in ("b", "End", "Home", "ArrowUp", "PageUp", "PageDown", "ArrowDown"):
        field.click()
        keyboard.press("Escape")
        top = room.page.evaluate("scrollY")
        keyboard.press(key)
        assert field.input_value() == chosen, key
    assert room.page.evaluate("scrollY") > top
    keyboard.press("Tab")
    expect(field).to_be_focused()
    for key in ("PageDown", "PageUp"):
        keyboard.press(key)
        assert field.input_value() == chosen, key
    field.click()
    for key in ("Home", "ArrowDown", "Enter"):
        keyboard.press(key)
    expect(field).to_have_value("A")


def test_the_page_reads_a_number_as_the_server_does(room):
    room.cell(6).click()
    field, reading = room.page.get_by_label("Type a number"), room.page.get_by_role("status")
    for typed, number in sample.NUMBERS.items():
        field.fill(typed)
        assert Fraction(reading.inner_text().removeprefix("Read as ")[:-1]) == Fraction(number)
    for typed in sample.NOT_NUMBERS:
        field.fill(typed)
        assert reading.inner_text() == "Not a number.", typed


def test_every_kind_fits_a_phone_and_passes_axe(room_for, attempt):
    room = room_for(attempt, viewport=PHONE)
    for position in range(1, 10):
        room.expect_question(position)
        assert overflow(room.page) == []
        if position not in (2, 3, 7):
            scroll_to_the_foot(room.page)
            assert violations(room.page) == []
        room.page.keyboard.press("n")
    room.button("End exam").click()
    room.page.get_by_role("dialog").get_by_role("button", name="End exam").click()
    room.page.get_by_role("link", name="Review answers").click()
    expect(room.page.get_by_text("Model answer")).to_be_visible()
    assert (overflow(room.page), violations(room.page)) == ([], [])


def test_practice_loads_each_kinds_script_as_it_comes(student_page, student):
    page, exam = student_page, known_exam([sample.text(), sample.numeric(), sample.written()])
    ids = list(exam.questions.order_by("pk").values_list("pk", flat=True))
    attempt = untimed.start(student, exam, ids, mode=Mode.PRACTICE, now=timezone.now())
    page.goto(attempt.get_absolute_url())
    page.get_by_label("Type your answer").fill("Wolfram")
    page.reload()
    expect(page.get_by_text("It is not saved yet.")).to_be_visible()
    page.get_by_label("Type your answer").press("Enter")
    expect(page.get_by_role("heading", name="Right")).to_be_focused()
    expect(page.get_by_text("It is not saved yet.")).to_be_hidden()
    page.keyboard.press("Enter")
    page.get_by_label("Type a number").fill("3,140")
    expect(page.get_by_text("Read as 3140.")).to_be_visible()
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Next question").click()
    page.get_by_label("Write your answer").fill("Two words")
    expect(page.get_by_text("2 words")).to_be_visible()
    page.get_by_role("button", name="Show the model answer").click()
    expect(page.get_by_text("Air scatters blue light")).to_be_visible()
    expect(page.get_by_text("1 of 2 right")).to_be_visible()
