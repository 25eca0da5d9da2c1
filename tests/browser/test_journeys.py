"""The main things that students come to do, from start to finish."""

import re

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from examsim.attempts.models import Attempt
from tests import factories
from tests.browser.network import FAILED_REQUEST


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def sign_up(page, username):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(factories.PASSWORD)
    page.get_by_label("Password again").fill(factories.PASSWORD)
    button(page, "Sign up").click()


def choose(page, letters):
    for letter in letters:
        page.get_by_label(re.compile(rf"^\s*{letter}\s*Text")).filter(visible=True).check()


def sit(page, answer_for):
    expect(page.get_by_role("heading", name="Question 1 of 6")).to_be_visible()
    for item in Attempt.objects.open().get().items.all():
        choose(page, answer_for(item))
        button(page, "Next" if item.position < 6 else "Review").click()
    button(page, "End exam").click()
    button(page.get_by_role("dialog"), "End exam").click()
    expect(page).to_have_url(re.compile("/result/$"))


def next_item():
    return Attempt.objects.open().get().items.filter(answered_at=None).first()


@pytest.mark.both_databases
def test_sign_up_sit_a_mock_review_it_and_find_it_in_the_history(page, exam):
    page.goto("/")
    page.get_by_role("link", name="View exam").click()
    page.get_by_role("link", name="Start mock exam").click()
    sign_up(page, "newcomer")
    button(page, "Start mock exam").click()
    sit(page, lambda item: factories.first_right(4)(item) if item.position < 6 else "")
    expect(page.get_by_text("You scored 66%")).to_be_visible()

    page.get_by_role("link", name="Review answers").click()
    cards = page.get_by_role("article").get_by_role("heading")
    expect(cards).to_have_count(6)
    page.get_by_label("Unanswered 1").check()
    expect(cards).to_have_text([re.compile(r"Question 6\s+Unanswered")])
    page.get_by_label("Wrong 2").check()
    expect(cards).to_have_text([re.compile("Question 5"), re.compile("Question 6")])
    expect(page.get_by_label("Wrong 2")).to_be_focused()

    card = page.get_by_role("article").first
    button(card, "Bookmark").click()
    expect(button(card, "Bookmark")).to_have_attribute("aria-pressed", "true")
    button(card, "Add a note").click()
    card.get_by_label("Your private note").fill("Read <all> of the stem")
    button(card, "Save note").click()
    expect(button(card, "Edit note")).to_be_focused()
    button(card, "Report a problem").click()
    card.get_by_label("What is wrong").fill("Two options are right.")
    button(card, "Send report").click()
    expect(card).to_contain_text("Waiting for a reply")
    page.reload()
    expect(cards).to_have_count(2)
    expect(card).to_contain_text("Your note: Read <all> of the stem")
    expect(card).to_contain_text("You reported: Two options are right.")
    expect(button(card, "Bookmark")).to_have_attribute("aria-pressed", "true")

    page.get_by_role("link", name="History").click()
    row = page.get_by_role("row").filter(has_text="4 of 6 · 66%")
    row.get_by_role("link", name="Review").click()
    expect(cards).to_have_count(6)


def test_practice_by_mouse_with_live_counts(student_page, exam):
    page = student_page
    page.goto(reverse("choose_practice", args=[exam.slug]))
    page.get_by_label("Include questions saved").check()
    expect(page.get_by_label("Unseen 12")).to_be_visible()
    page.get_by_label("Alpha").check()
    expect(page.get_by_label("Unseen 6")).to_be_visible()
    page.get_by_label("How many").fill("2")
    button(page, "Practise 2 questions").click()

    for number, answer_for in enumerate((factories.right_answer, factories.wrong_answer), 1):
        expect(page.get_by_role("heading", name=f"Question {number} of 2")).to_be_visible()
        choose(page, answer_for(next_item()))
        page.get_by_label("Sure", exact=True).check()
        button(page, "Check answer").click()
        expect(page.get_by_role("heading", name=["Right", "Wrong"][number - 1])).to_be_focused()
        expect(page.get_by_text(f"1 of {number} right")).to_be_visible()
        page.get_by_role("link", name=re.compile("Next question|See how you did")).click()
    expect(page.get_by_role("heading", name="Practice done: 50% right")).to_be_visible()
    stored = Attempt.objects.get().items.values_list("domain", "confidence")
    assert list(stored) == [("Alpha", "sure")] * 2


def test_practice_by_keyboard(student_page):
    page, records = student_page, [factories.record(name, key="BD", options=5) for name in "12"]
    exam = factories.make_exam(records=records, domains={})
    page.goto(reverse("choose_practice", args=[exam.slug]))
    button(page, "Practise 2 questions").press("Enter")
    expect(page.get_by_role("heading", name="Question 1 of 2")).to_be_visible()
    page.wait_for_load_state()
    first, second = factories.right_answer(next_item()).lower()
    page.keyboard.press(first)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Select 2 answers.")).to_be_focused()
    page.keyboard.press(second)
    page.keyboard.press(next(letter for letter in "abc" if letter not in (first, second)))
    expect(page.get_by_text("Only 2 can be selected")).to_be_visible()
    page.keyboard.down("Enter")
    expect(page.get_by_role("heading", name="Right")).to_be_focused()
    # Still held down, which must not skip the explanation.
    page.keyboard.down("Enter")
    assert page.locator(".htmx-request").count() == 0
    expect(page.get_by_text("Explanation of")).to_be_visible()
    page.keyboard.up("Enter")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Question 2 of 2")).to_be_focused()


def test_a_review_says_when_a_click_was_not_saved_and_never_shows_the_sign_in_page(
    student_page, student, exam, complaints
):
    complaints.allow(f"{FAILED_REQUEST}|Response Status Error Code 401")
    page = student_page
    page.goto(reverse("review", args=[factories.sit_mock(student, exam).pk]))
    page.context.set_offline(True)
    button(page, "Bookmark").first.click()
    expect(page.get_by_role("alert")).to_contain_text("did not reach the server")
    page.context.set_offline(False)
    Session.objects.all().delete()
    button(page, "Bookmark").first.click()
    expect(page.get_by_role("alert")).to_contain_text("signed out, so that was not saved")
    expect(page.get_by_label("Password")).to_have_count(0)
    assert not student.bookmarks.exists()


@pytest.mark.both_databases
def test_join_a_class_and_sit_its_assignment(page, instructor, exam):
    classroom = factories.make_class(instructor)
    assignment = factories.make_assignment(classroom, exam, release="by_hand")
    page.goto(classroom.get_join_url())
    page.get_by_role("link", name="Create an account to join").click()
    sign_up(page, "pupil")
    button(page, "Join as pupil").click()
    page.get_by_role("link", name="Open").click()
    button(page, "Start assignment").click()
    sit(page, factories.first_right(5))
    expect(page.get_by_text("You scored 83%")).to_be_visible()
    expect(page.get_by_text("once your instructor releases them")).to_be_visible()
    expect(page.get_by_role("link", name="Review answers")).to_have_count(0)
    assert assignment.attempts.get(student__username="pupil").right == 5


def test_a_double_click_makes_one_class(page_for, instructor):
    page = page_for(instructor)
    page.goto("/classes/")
    page.get_by_label("Name of the class").fill("Physics")
    page.get_by_role("button", name="Create class").dblclick(delay=5)
    expect(page.get_by_role("heading", name="Physics")).to_be_visible()
    assert instructor.taught_classes.count() == 1


def test_a_report_fills_in_each_students_own_readiness(page_for, instructor, student, exam):
    weak, absent = factories.make_user("weak"), factories.make_user("absent")
    classroom = factories.make_class(instructor, student, weak, absent)
    assignment = factories.make_assignment(classroom, exam, release="at_once")
    factories.complete(factories.start_assignment(student, assignment))
    factories.complete(factories.start_assignment(weak, assignment), factories.wrong_answer)
    page = page_for(instructor)
    page.goto(reverse("assignment_report", args=[assignment.pk]))
    chances = {"student": r"^[5-9]\d%$", "weak": r"^1?\d%$", "absent": "^Too early$"}
    for name, chance in chances.items():
        cell = page.get_by_role("row", name=re.compile(f"^{name} ")).get_by_role("cell").last
        expect(cell).to_have_text(re.compile(chance))
