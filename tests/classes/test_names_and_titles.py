"""Staff can tell one student, assignment or option from another."""

import csv
import io

import pytest
from bs4 import BeautifulSoup

from examsim.accounts.models import User
from examsim.classes import roster
from tests import factories
from tests.classes.crawling import crawl
from tests.classes.posting import form_of, send, submit
from tests.factories import make_assignment, start_assignment, words


def soup(response):
    return BeautifulSoup(response.text, "html.parser")


def _prose(response):
    """A datalist shows each name beside its value, which is the username."""
    page = soup(response)
    for each in page.select("datalist"):
        each.decompose()
    return " ".join(page.get_text(" ").split())


@pytest.fixture
def sat(student, classroom, exam):
    """By two students named Ana Ruiz. Each has appealed, and has been given another attempt."""
    roster.join(classroom, factories.make_user("other"))
    User.objects.filter(is_staff=False).update(first_name="Ana", last_name="Ruiz")
    assignment = make_assignment(classroom, exam)
    for member in classroom.members.all():
        attempt = factories.complete(start_assignment(member.student, assignment))
        factories.appeal(attempt.items.first())
    return assignment


def test_the_log_of_exceptions_tells_namesakes_apart(sat, teacher):
    for member in sat.classroom.members.all():
        address = f"/assignments/{sat.pk}/exceptions/{member.pk}/"
        submit(teacher, address, extra_attempts=1, reason="Ill")
        assert f"Saved. Ana Ruiz ({member.username}) sees it" in words(teacher.get(address))
    log = soup(teacher.get(f"/assignments/{sat.pk}/exceptions/")).select("#exceptions b")
    assert sorted(each.text for each in log) == ["Ana Ruiz (other)", "Ana Ruiz (student)"]


def test_no_page_of_a_class_names_a_namesake_without_a_username(sat, teacher):
    found = crawl(teacher, sat.classroom.get_absolute_url())
    pages = {
        address: _prose(response)
        for (method, address, _), (response, _) in found.items()
        if method == "GET" and response["Content-Type"].startswith("text/html")
    }
    pages["admin"] = words(teacher.get("/admin/attempts/attempt/"))
    naming = {address: text for address, text in pages.items() if "Ana Ruiz" in text}
    assert len(naming) > 10
    labels = ("Ana Ruiz (", "Ana Ruiz Signs in as", "Ana Ruiz student", "Ana Ruiz other")
    bare = [a for a, t in naming.items() if t.count("Ana Ruiz") > sum(map(t.count, labels))]
    assert bare == []


def test_enter_in_a_box_never_presses_a_button_that_destroys(sat, teacher):
    boxes = "input:not([type=hidden], [type=checkbox], [type=radio], [type=file])"
    found = crawl(teacher, sat.classroom.get_absolute_url())
    pressed = [
        (address, form.select_one("button[type=submit]"))
        for (method, address, _), (response, _) in found.items()
        if method == "GET" and response["Content-Type"].startswith("text/html")
        for form in soup(response).select(f"form:has({boxes}):has(button[type=submit])")
    ]
    assert len(pressed) > 5
    assert [(address, b.text) for address, b in pressed if b.has_attr("data-confirm")] == []


@pytest.mark.parametrize(("title", "after"), [("Exam sample", "Exam new"), ("Midterm", "Midterm")])
def test_a_title_that_was_the_exams_follows_the_exam(classroom, exam, teacher, title, after):
    assignment = make_assignment(classroom, exam, title=title)
    send(teacher, f"/assignments/{assignment.pk}/edit/", exam=factories.make_exam("new").pk)
    assignment.refresh_from_db()
    assert (assignment.exam.slug, assignment.title) == ("new", after)


def test_columns_of_one_title_are_numbered_on_the_page_and_in_the_file(classroom, exam, teacher):
    first, _ = (make_assignment(classroom, exam, title="Quiz") for _ in range(2))
    headings = soup(teacher.get(classroom.get_absolute_url())).select("#grades thead th")[1:]
    day = f"{first.opens_at.day} {first.opens_at:%b}"
    assert [list(each.stripped_strings) for each in headings] == [["Quiz", day], ["Quiz #2", day]]
    file = teacher.get(f"/classes/{classroom.pk}/grades.csv").getvalue().decode("utf-8-sig")
    row = next(csv.reader(io.StringIO(file)))
    assert [each for each in row if "score" in each] == ["Quiz: score (%)", "Quiz #2: score (%)"]


def test_a_refused_name_is_not_shown_as_the_classs(classroom, teacher):
    refused = send(teacher, f"/classes/{classroom.pk}/edit/", name="Unsaved", instructors=False)
    assert "A class needs at least one instructor." in words(refused)
    assert "Unsaved" not in words(refused)


@pytest.mark.parametrize(
    ("reason", "is_queried"),
    [("Option B was right too.", True), ("The key is C.", True), ("A misprint spoilt it.", False)],
)
def test_a_letter_in_a_regrades_reason_is_queried_and_going_back_keeps_it(
    sat, teacher, reason, is_queried
):
    address = f"/assignments/{sat.pk}/regrade/{sat.attempts.first().items.first().revision_id}/"
    preview = teacher.post(address, {"ruling": "credited", "reason": reason})
    assert ("each student had the options in another order" in words(preview)) == is_queried
    back = teacher.post(address, form_of(preview, change=""))
    assert soup(back).select_one("textarea[name=reason]").text.strip() == reason
    assert not sat.regrades.exists()
