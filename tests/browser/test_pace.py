"""The benchmark's sitting at a real pace is what the page really sends."""

import json
from datetime import timedelta
from urllib.parse import parse_qs

import pytest

from benchmarks import schedule
from benchmarks.room import (
    AFTER_STARTING_SECONDS,
    HEARTBEAT_SECONDS,
    QUESTIONS,
    QUIET_HEARTBEAT_SECONDS,
)
from benchmarks.schedule import Click, Reason
from examsim.attempts import lifecycle
from examsim.attempts.models import Attempt
from tests import factories

# Lets the test wait for the reply to the page's last request, if it has sent one.
WATCHING = """
    const send = XMLHttpRequest.prototype.send;
    XMLHttpRequest.prototype.send = function (body) {
        window.answered = new Promise((resolve) => this.addEventListener("loadend", resolve));
        return send.call(this, body);
    };
"""
CONTROLS = {
    Click.OPTION: "section.question:not([hidden]) .option input:not(:checked)",
    Click.NEXT: "#next",
    Click.END: "#confirm-end",
}


def described(request):
    form = {name: value for name, [value] in parse_qs(request.body.decode()).items()}
    changes = json.loads(form["changes"])
    reasons = {
        Reason.SAVE: len(changes) == 1,
        Reason.CATCH_UP: "all" in form,
        Reason.HAND_IN: form.get("end") == "now",
        Reason.HEARTBEAT: not (changes or "all" in form or "end" in form),
    }
    [reason] = [reason for reason, applies in reasons.items() if applies]
    assert form["known"].isdecimal()
    return reason, sorted(map(int, json.loads(form["seconds"])))


@pytest.mark.parametrize("is_assigned", [False, True], ids=["mock", "assignment"])
def test_the_page_sends_the_benchmarks_requests_and_no_others(
    is_assigned, student, instructor, room_for, server_clock
):
    records = [factories.record(str(n), key="A" if n % 6 else "BD") for n in range(QUESTIONS)]
    exam, began = (
        factories.make_exam(records=records, length=QUESTIONS, domains={}),
        server_clock.now(),
    )
    if is_assigned:
        assignment = factories.make_assignment(
            factories.make_class(instructor, student), exam, now=began
        )
        attempt = factories.start_assignment(student, assignment, now=began)
    else:
        attempt = lifecycle.start_mock(student, exam, now=began)
    assert attempt.deadline - began == timedelta(seconds=schedule.SITTING_SECONDS)
    # So that the real time which the test takes cannot end it.
    Attempt.objects.update(deadline=attempt.deadline + timedelta(hours=1))
    picks = [len(item.key) for item in attempt.items.all()]
    period = HEARTBEAT_SECONDS if is_assigned else QUIET_HEARTBEAT_SECONDS
    expected = list(schedule.requests(picks, heartbeat_seconds=period))
    clicks = schedule.clicks(picks)

    room = room_for(attempt, enter=False)
    page, sent, now = room.page, [], 0
    page.add_init_script(WATCHING)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    # From another page of the site, as after Start.
    page.goto(room.address, referer=room.network.url)
    room.expect_question(1)

    def note_requests():
        page.clock.run_for(0)
        page.evaluate("window.answered?.then(() => {})")
        saves = [request for request in room.network.requests if request.is_save]
        sent.extend((now, *described(request)) for request in saves[len(sent) :])

    note_requests()
    # The clock also stops a second before each heartbeat, to show that none goes early.
    beats = {each.at for each in expected if each.reason == Reason.HEARTBEAT}
    beats.add(AFTER_STARTING_SECONDS)
    for moment in sorted({*clicks, *beats, *(at - 1 for at in beats)}):
        server_clock.move(began + timedelta(seconds=moment) - server_clock.now())
        page.clock.fast_forward(1000 * (moment - now))
        now = moment
        note_requests()
        if moment in clicks:
            page.evaluate("(css) => document.querySelector(css).click()", CONTROLS[clicks[moment]])
            if clicks[moment] != Click.END:
                note_requests()
    page.clock.resume()
    page.wait_for_url("**/result/")
    note_requests()

    assert sent == [(each.at, each.reason, sorted(each.seconds)) for each in expected]
    others = [each.path for each in room.network.requests if not each.is_save]
    pages = [path for path in others if not path.startswith(("/static/", "/room-worker.js"))]
    assert pages == [room.address, f"{room.address}result/"]
    assert len(room.stored()) == QUESTIONS
