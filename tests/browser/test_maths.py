from playwright.sync_api import expect

from questions._content.records import OptionRecord
from tests import factories
from tests.browser import checks
from tests.browser.room import start_known_mock

LONG = " + ".join(f"w_{n} x_{n}" for n in range(12))
NAMES = {
    r"$\sqrt{7}$": "square root of 7",
    r"$\overline{A + B}$": "overline A plus B end overline",
    r"3$\times$4": "3 times 4",
    "> 0": "> 0",
    "__init__": "__init__",
}
FONTS_LOADED = "[...document.fonts].filter((font) => font.status === 'loaded').length"


def test_formulas_are_drawn_named_and_fitted_to_a_phone(room_for, student, server_clock):
    question = factories.record("2", stem=f"Stem of 2, where ${LONG}$ and \\[{LONG}\\]")
    question.options = [OptionRecord(text, text == "> 0") for text in NAMES]
    records = [factories.record("1"), question]
    attempt = start_known_mock(student, now=server_clock.now(), records=records)
    room = room_for(attempt, viewport=checks.PHONE)
    page = room.page

    # The font comes before any formula shows, while the network is still there.
    page.evaluate("document.fonts.ready")
    assert page.evaluate(FONTS_LOADED) == 1

    page.get_by_role("button", name="Next").click()
    expect(room.heading).to_have_text("Question 2 of 2")
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    names = [node["name"]["value"] for node in tree if node["role"]["value"] == "radio"]
    assert {" ".join(name.split()[1:]) for name in names} == set(NAMES.values())

    assert checks.overflow(page) == []
    scrolls = "(boxes) => boxes.map((box) => box.scrollWidth > box.clientWidth)"
    assert page.locator(".stem .maths").evaluate_all(scrolls) == [True, True]
    page.locator(".stem .maths").first.press("ArrowLeft")
    expect(page.locator(".stem .maths").first).to_be_focused()
    expect(page.locator(".overline")).to_have_css("border-top-style", "solid")
    checks.scroll_to_the_foot(page)
    assert checks.violations(page) == []


def test_an_exam_without_maths_fetches_no_font(room):
    room.page.evaluate("document.fonts.ready")
    assert "loaded" not in room.page.evaluate("[...document.fonts].map((font) => font.status)")
    assert not [each.path for each in room.network.requests if "/fonts/" in each.path]
