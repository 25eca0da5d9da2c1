from playwright.sync_api import expect

from examsim.classes._live import announcing
from tests import factories


def test_a_message_arrives_outlasts_a_reload_and_stays_dismissed(
    student, instructor, exam, room_for, server_clock
):
    now = server_clock.now()
    assignment = factories.make_assignment(factories.make_class(instructor, student), exam, now=now)
    room = room_for(factories.start_assignment(student, assignment, now=now))
    log = room.page.get_by_role("log", name="Messages")
    for text in ("First <b>one</b>", "Second one"):
        announcing.announce(assignment, text, stays=False, by=instructor, now=server_clock.now())
    room.let_pass(seconds=56)
    expect(log).to_contain_text("First <b>one</b>")

    room.page.reload()
    log.locator(".notice", has_text="First").get_by_role("button", name="Dismiss").click()
    expect(room.heading).to_be_focused()
    room.page.reload()
    expect(log).to_contain_text("Second one")
    expect(log).not_to_contain_text("First")
    room.attempt.refresh_from_db()
    assert len(room.attempt.browsers) == 1
