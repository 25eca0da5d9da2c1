"""What the exam page weighs, asks for and gives away, and how it fits a phone."""

import random
import re
import shutil
from itertools import filterfalse

from django.conf import settings
from playwright.sync_api import expect

from examsim.accounts.context import TEXT_SIZES
from examsim.attempts import lifecycle
from questions._bank import shipping
from questions.models import Exam
from tests.browser.checks import PHONE, overflow, rich_records
from tests.browser.room import start_known_mock

# A third of it is the questions and their figures.
BUDGET = 100_000


def bytes_on_the_wire(reply):
    return len(reply.body) + sum(len(f"{name}: {value}\r\n") for name, value in reply.headers)


def is_for_the_offline_copy(request):
    """That is made once the room is open, and may or may not have been begun."""
    wanted_as = request.headers["Sec-Fetch-Dest"]
    return request.method == "GET" and wanted_as in ("empty", "serviceworker")


def test_a_cold_page_of_65_shipped_questions_is_light_and_asks_no_third_party(
    student, room_for, server_clock, tmp_path
):
    shutil.copytree(settings.EXAM_FIXTURES_DIR / "aws-mla-c02", tmp_path / "aws-mla-c02")
    shipping.sync(tmp_path)
    exam = Exam.objects.get()
    attempt = lifecycle.start_mock(student, exam, now=server_clock.now(), rng=random.Random(1))
    room, asked = room_for(attempt, enter=False), []
    room.page.context.on("request", lambda request: asked.append(request.url))
    room.enter().expect_question(1)
    room.page.wait_for_load_state("networkidle")

    assert attempt.question_count == 65
    assert [url for url in asked if not url.startswith(f"{room.network.url}/")] == []
    for_the_page = filterfalse(is_for_the_offline_copy, room.network.requests)
    weight = sum(bytes_on_the_wire(request.reply) for request in for_the_page)
    assert weight <= BUDGET
    policy = dict(room.network.requests[0].reply.headers)["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_no_key_is_in_the_page_or_in_the_replies_to_saves(room):
    def page_source():
        source = room.page.request.get(room.address).text()
        return re.sub(r'"csrfmiddlewaretoken" value="\w+"|<script id="state".*', "", source)

    room.answer(1, "A")
    room.answer(3, "A")
    room.expect_saved()
    source = page_source()
    assert "Text aa of 1" in source
    assert not re.search("Rationale|Explanation", source)
    for item in room.attempt.items.all():
        room.attempt.items.filter(pk=item.pk).update(key="E" if len(item.key) == 1 else "AC")
    assert page_source() == source
    with room.page.expect_response("**/sync/") as reply:
        room.answer(4, "B")
    fields = {name for item in reply.value.json()["items"].values() for name in item}
    assert fields == {
        "response",
        "flagged",
        "struck",
        "note",
        "confidence",
        "highlights",
        "stamps",
        "seconds",
    }


def test_on_a_phone_the_stem_starts_near_the_top_and_nothing_scrolls_sideways(
    student, room_for, server_clock
):
    student.extra_minutes = 120
    attempt = start_known_mock(student, now=server_clock.now(), records=rich_records())
    room = room_for(attempt, viewport=PHONE, has_touch=True, is_mobile=True)
    room.network.drop()
    room.option("A").tap()
    expect(room.alert("No connection")).to_be_visible()
    for size in TEXT_SIZES.values():
        room.button("Display settings").tap()
        room.page.get_by_label(size, exact=True).tap()
        assert overflow(room.page) == [], size
        room.button("Done").tap()
        room.button("Navigator").tap()
        assert overflow(room.page) == [], size
        room.cell(1).tap()
        for position in (1, 2):
            room.expect_question(position)
            stem = room.page.get_by_text("Stem of").filter(visible=True)
            assert stem.bounding_box()["y"] < PHONE["height"] / 5, size
            assert overflow(room.page) == [], size
            room.button("Next" if position == 1 else "Review").tap()
        room.button("End exam").tap()
        assert overflow(room.page) == [], size
        room.button("Keep working").tap()
