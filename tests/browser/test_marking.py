"""Marking written answers by keyboard alone."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from examsim.attempts.models import Award
from tests import factories
from tests import kinds_of_question as sample
from tests.browser import checks
from tests.browser.test_forms import sign_in


@pytest.fixture
def page(page_for, instructor):
    """On the first of three answers."""
    students = [factories.make_user(name) for name in "abc"]
    exam = factories.make_exam(records=[sample.written(points=4)], length=1)
    assignment = factories.make_assignment(factories.make_class(instructor, *students), exam)
    for student in students:
        factories.complete(factories.start_assignment(student, assignment))
    page = page_for(instructor)
    page.goto(f"/assignments/{assignment.pk}/marking/")
    expect(page.get_by_role("link", name="Mark 3 answers")).to_be_focused()
    page.keyboard.press("Enter")
    arrive_at(page, 1)
    return page


def arrive_at(page, number):
    expect(page.get_by_role("heading", name=f"Answer {number} of 3")).to_be_visible()
    expect(page.get_by_label("Marks, out of 4")).to_be_focused()


def fill_in(page, marks, comment):
    page.keyboard.type(marks)
    page.keyboard.press("Tab")
    page.keyboard.type(comment)


def given():
    return list(Award.objects.order_by("pk").values_list("awarded", "comment"))


@pytest.mark.both_databases
def test_a_pile_is_marked_by_keyboard_with_a_comment_used_again(page):
    fill_in(page, "2.5", "Name the effect.")
    page.keyboard.press("Control+Enter")
    arrive_at(page, 2)
    assert checks.violations(page) == []
    page.keyboard.type("3aa\n")
    arrive_at(page, 3)
    page.keyboard.type("<")
    arrive_at(page, 2)
    page.keyboard.type("1\n")
    arrive_at(page, 3)
    page.set_viewport_size(checks.PHONE)
    assert checks.overflow(page) == []
    fill_in(page, "4", "Good.")
    page.get_by_role("button", name="Name the effect.").click()
    page.get_by_role("button", name="Save and next").click()
    expect(page.get_by_text("Everything that was handed in is marked")).to_be_visible()
    assert checks.violations(page) == []
    assert given() == [
        *((hundredths, "Name the effect.") for hundredths in (250, 300, 100)),
        (400, "Good.\nName the effect."),
    ]


def test_what_is_typed_outlives_back_and_an_ended_session(page, instructor):
    comment = page.get_by_role("textbox", name="Comment")
    page.keyboard.type("2\n")
    arrive_at(page, 2)
    fill_in(page, "3", "Say why.")
    page.go_back()
    expect(page.get_by_text("Marked by instructor")).to_be_visible()
    expect(comment).to_have_value("")
    page.go_forward()
    expect(comment).to_have_value("Say why.")
    Session.objects.all().delete()
    comment.press("Control+Enter")
    sign_in(page, instructor)
    expect(comment).to_have_value("Say why.")
    comment.press("Control+Enter")
    arrive_at(page, 3)
    assert given() == [(200, ""), (300, "Say why.")]
