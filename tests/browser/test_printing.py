"""A paper through Chromium's printer, and its answers typed in."""

import io
import re

from playwright.sync_api import expect
from pypdf import PdfReader

from questions._bank import editing
from questions._content.records import ImageRecord
from tests import factories, kinds_of_question
from tests.browser import checks


def awkward_records():
    """Each is too wide or too tall for a page as it stands."""
    figure = b"""<svg xmlns="http://www.w3.org/2000/svg" width="900" height="2400"
        viewBox="0 0 900 2400"><rect width="900" height="2400" fill="#ccd"/></svg>"""
    editing.store_images([image := ImageRecord(figure, "image/svg+xml")])
    stems = {
        "table": "\n".join("|" + cell * 14 for cell in ("Heading|", "--:|", "1,000,000|")),
        "formula": f"$$y = {' + '.join(f'w_{{{n}}} x_{{{n}}}' for n in range(22))}$$",
        "inline": f"Is ${' + '.join(f'a_{{{n}}}' for n in range(30))}$ even?",
        "line": f"```python\ntotal = {' + '.join(f'value_{n}' for n in range(40))}\n```",
        "listing": "```\n" + "step()\n" * 58 + "```",
        "picture": f"![Tall](image:{image.digest})",
    }
    return [factories.record(name, stem=f"Start of {name}\n\n{s}") for name, s in stems.items()]


def assign(instructor, records, *students):
    exam = factories.make_exam(records=records, length=len(records))
    return factories.make_assignment(factories.make_class(instructor, *students), exam)


def fix(page, assignment):
    page.goto(f"/assignments/{assignment.pk}/print/")
    page.get_by_role("button", name="Lock the paper").click()
    expect(page.get_by_role("button", name="Print version A")).to_be_visible()


_STICKING_OUT = """() => {
  const edge = document.querySelector(".paper").getBoundingClientRect().right + 1;
  const all = [...document.querySelectorAll(".paper *")];
  return all.filter((each) => each.getBoundingClientRect().right > edge).map((e) => e.localName);
}"""


def test_nothing_is_cut_off_or_split_on_either_size_of_paper(page_for, instructor):
    records = [*awkward_records(), *(factories.record(f"n{n}") for n in range(10))]
    page = page_for(instructor, color_scheme="dark")
    fix(page, assign(instructor, records))
    assert checks.violations(page) == []
    page.emulate_media(media="print")
    for size in ("A4", "Letter"):
        pages = [each.extract_text() for each in PdfReader(io.BytesIO(page.pdf(format=size))).pages]
        assert page.evaluate(_STICKING_OUT) == []
        for text in map(" ".join, map(str.split, pages)):
            assert "Version A" in text
            assert re.findall(r"(?:Start|Stem) of (\w+)", text) == re.findall(r"dd of (\w+)", text)
        assert " ".join(pages).count("Choose one answer") == 16
        assert "Sign out" not in pages[0]


def test_a_script_is_typed_in_by_keyboard_alone(page_for, instructor, student):
    records = [*(factories.record(str(n)) for n in range(3)), kinds_of_question.select_two()]
    assignment = assign(instructor, records, student)
    fix(page := page_for(instructor), assignment)
    page.goto(f"/assignments/{assignment.pk}/print/key/?version=C")
    key = [each.replace(", ", "").lower() for each in page.locator(".keys b").all_inner_texts()]
    page.get_by_role("link", name="Enter answers").click()
    expect(page.get_by_label("Student")).to_be_focused()
    assert checks.violations(page) == []
    page.keyboard.type("stu")
    page.keyboard.press("Tab")
    page.keyboard.type("c\n")
    expect(page.locator("[name=q1]")).to_be_focused()
    assert checks.violations(page) == []
    # An Enter from habit skips nothing, and Backspace goes back to a slip.
    page.keyboard.type(f"{key[0]}\n-")
    page.keyboard.press("Backspace")
    page.keyboard.type(f"{''.join(key[1:])}\n")
    expect(page.get_by_text("Saved for student: 4 of 4.")).to_be_visible()
    expect(page.get_by_label("Student")).to_be_focused()
