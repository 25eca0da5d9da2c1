"""Live takes in changes around whatever its instructor is doing."""

from django.utils import timezone
from playwright.sync_api import expect

from examsim.classes import roster
from examsim.classes._housekeeping import leaving
from tests import factories


def test_rows_change_join_and_go_without_disturbing_the_page(page_for, instructor, student, exam):
    leaver = factories.make_user("zoe")
    classroom = factories.make_class(instructor, student, leaver)
    assignment = factories.make_assignment(classroom, exam)
    attempt = factories.start_assignment(student, assignment)
    page = page_for(instructor)
    page.goto(f"/assignments/{assignment.pk}/live/")
    page.get_by_label("Minutes").fill("25")
    page.get_by_text("Message everyone working").click()
    button = page.get_by_role("button", name=f"Add time for {student.username}").element_handle()
    button.focus()

    factories.answer(attempt, factories.right_answer)
    roster.join(classroom, factories.make_user("abe"))
    leaving.remove(classroom.members.get(student=leaver), now=timezone.now())
    expect(page.locator("tbody th")).to_have_text(["abe", student.username], timeout=20_000)
    expect(page.get_by_text("6 of 6 answered")).to_be_visible()
    assert button.evaluate("button => button === document.activeElement")
    expect(page.get_by_role("button", name="Send")).to_be_visible()

    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Take back 25 min")).to_be_visible()
    expect(page.get_by_label("Minutes")).to_have_value("25")
