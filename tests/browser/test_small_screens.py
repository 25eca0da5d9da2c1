"""A phone: a thumb must hit every button, and the largest text must fit."""

from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from examsim.progress.models import Study
from tests import factories
from tests.browser.checks import overflow

NARROWEST = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}

_TOO_SMALL = """() => [...document.querySelectorAll("button, .button")]
  .map((button) => [button.ariaLabel ?? button.innerText, button.getBoundingClientRect()])
  .filter(([, box]) => box.width && Math.min(box.width, box.height) < 43.99)
  .map(([name, box]) => `${name}: ${box.width} by ${box.height}`)"""


def enlarge(page):
    page.evaluate("document.documentElement.dataset.textSize = 'largest'")


def test_every_button_in_the_room_is_44_px_and_still_fits(room_for, attempt):
    room = room_for(attempt, **NARROWEST)
    room.option("A").check()
    expect(room.button("Clear answer")).to_be_visible()
    room.button("Navigator").click()
    expect(room.cell(1)).to_be_visible()
    assert (room.page.evaluate(_TOO_SMALL), overflow(room.page)) == ([], [])
    enlarge(room.page)
    assert overflow(room.page) == []


def test_the_exams_page_fits_with_the_largest_text(page_for, student):
    domains = {"Responsible and trustworthy foundations": 60, "Internationalisation": 40}
    exam, page = (
        factories.make_exam(size=60, length=30, domains=domains),
        page_for(student, **NARROWEST),
    )
    day = timezone.localdate() + timedelta(21)
    for _ in range(2):
        page.goto(exam.get_absolute_url())
        enlarge(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        factories.sit_mock(student, exam)
        Study.objects.update_or_create(student=student, exam=exam, defaults={"exam_date": day})
