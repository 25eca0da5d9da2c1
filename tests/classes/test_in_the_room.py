"""The access code, messages, and an attempt in two browsers."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from examsim.accounts import throttle
from examsim.attempts import saving
from examsim.attempts._room import browsers
from examsim.classes import roster
from examsim.classes._live import announcing
from tests import factories
from tests.factories import words

CODE = "Plum 47"


@pytest.fixture
def coded(classroom, exam):
    return factories.make_assignment(classroom, exam, access_code=CODE)


def start(client, assignment, code=""):
    return client.post(assignment.get_absolute_url(), {"access_code": code}, follow=True)


def sync(client, attempt):
    return client.post(f"/attempts/{attempt.pk}/sync/")


def queries_of_a_save(client, attempt):
    with CaptureQueriesContext(connection) as queries:
        assert sync(client, attempt).status_code == 200
    return len(queries)


def test_the_code_is_set_in_the_form_asked_at_the_start_and_never_shown(
    teacher, classroom, exam, student_client
):
    teacher.post(
        f"/classes/{classroom.pk}/assign/",
        {"exam": exam.pk, "attempts_allowed": 1, "counts": "best", "release": "at_once"}
        | {"access_code": CODE},
    )
    assignment = classroom.assignments.get()
    pages = [student_client.get("/"), student_client.get(assignment.get_absolute_url())]
    pages += [start(student_client, assignment, code) for code in ("", "pear")]
    assert "Enter the access code" in words(pages[2])
    assert "That is not the access code" in words(pages[3])
    assert not assignment.attempts.exists()

    pages.append(start(student_client, assignment, " pLUM４７ "))
    assert "Stem of" in pages[-1].text
    pages.append(sync(student_client, assignment.attempts.get()))
    assert [page for page in pages if "plum" in page.text.lower()] == []
    assert CODE in words(teacher.get(f"/assignments/{assignment.pk}/live/"))


def test_a_new_browser_can_neither_read_nor_save_without_the_code(
    coded, student, student_client, signed_in
):
    start(student_client, coded, CODE)
    attempt, other = coded.attempts.get(), signed_in(student)
    assert sync(other, attempt).status_code == 423
    for page in (other.get(attempt.get_absolute_url(), follow=True), start(other, coded)):
        assert "Stem of" not in page.text
    assert sync(other, attempt).status_code == 423

    room = other.post(f"/attempts/{attempt.pk}/code/", {"access_code": CODE}, follow=True)
    assert "Stem of" in room.text
    student_client.force_login(student)
    assert [sync(each, attempt).status_code for each in (other, student_client)] == [200, 200]


def test_a_code_that_is_set_meanwhile_stops_nobody_who_is_working(assignment, student_client):
    start(student_client, assignment)
    assignment.classroom.assignments.update(access_code=CODE)
    attempt = assignment.attempts.get()
    assert "Stem of" in student_client.get(attempt.get_absolute_url()).text
    assert sync(student_client, attempt).status_code == 200


def test_guesses_are_limited_for_each_student_in_any_browser(coded, student, signed_in):
    for _ in range(throttle.TRIES):
        start(signed_in(student), coded, "guess")
    assert "Too many wrong codes" in words(start(signed_in(student), coded, CODE))
    assert throttle._find_locked_out([student], now=timezone.now()) == []
    classmate = roster.join(coded.classroom, factories.make_user("classmate")).student
    assert "Stem of" in start(signed_in(classmate), coded, CODE).text
    browsers.check_code(coded, student, CODE, now=timezone.now() + throttle.WINDOW)


def test_a_message_comes_with_the_next_receipt_at_no_cost(teacher, assignment, student_client):
    start(student_client, assignment)
    attempt, text = assignment.attempts.get(), "Read “<b>” as bold.\nSorry."
    before = queries_of_a_save(student_client, attempt)
    assert "messages" not in sync(student_client, attempt).json()
    for _ in range(2):
        form = {"text": text.replace("\n", "\r\n"), "page_id": "a" * 32}
        live = teacher.post(f"/assignments/{assignment.pk}/message/", form, follow=True)

    assert [each["text"] for each in sync(student_client, attempt).json()["messages"]] == [text]
    assert queries_of_a_save(student_client, attempt) == before
    assert "Read “<b>” as bold. Sorry. instructor" in words(live)


def test_a_late_starter_gets_only_the_messages_that_stay(
    teacher, assignment, student, student_client
):
    send = f"/assignments/{assignment.pk}/message/"
    refused = words(teacher.post(send, {"text": "To nobody"}))
    assert "Nobody is working" in refused
    assert "To nobody" in refused
    early = roster.join(assignment.classroom, factories.make_user("early")).student
    factories.start_assignment(early, assignment)
    teacher.post(send, {"text": "Ten minutes left"})
    for text in ("A typo", "A mistake"):
        teacher.post(send, {"text": text, "stays": "on"})
    assignment.refresh_from_db()
    teacher.post(f"{send}take-down/", {"message": assignment.announcements[-1]["message"]["id"]})

    late = factories.start_assignment(student, assignment)
    assert [each["text"] for each in sync(student_client, late).json()["messages"]] == ["A typo"]
    assert len(early.attempts.get().announcements) == 3


def test_messages_have_limits(teacher, assignment, instructor):
    send = f"/assignments/{assignment.pk}/message/"
    assert "at most 500 characters" in words(teacher.post(send, {"text": "x" * 501}))
    for _ in range(announcing.MOST_MESSAGES):
        announcing.announce(assignment, "x", stays=True, by=instructor, now=timezone.now())
    assert "at most 30 messages" in words(teacher.post(send, {"text": "x", "stays": "on"}))


def test_live_tells_two_browsers_from_tabs_reloads_and_a_move(
    teacher, assignment, student, student_client, signed_in
):
    def live():
        return words(teacher.get(f"/assignments/{assignment.pk}/live/"))

    start(student_client, assignment)
    attempt, other = assignment.attempts.get(), signed_in(student)
    for _ in range(2):
        student_client.get(attempt.get_absolute_url())
        sync(student_client, attempt)
        student_client.force_login(student)
    assert "browser" not in live()
    other.get(attempt.get_absolute_url())
    sync(other, attempt)
    assert "Changed browser" in live()
    sync(student_client, attempt)
    assert "Open in two browsers" in live()
    factories.complete(attempt)
    assert "Two browsers at" in live()


def test_going_back_to_the_first_browser_later_is_a_move(assignment, student):
    attempt, now = factories.start_assignment(student, assignment), timezone.now()
    for minutes, browser in ((0, "a"), (1, "b"), (2, "b"), (5, "a"), (6, "a")):
        saving.save(student, attempt.pk, browser=browser, now=now + timedelta(minutes=minutes))
    attempt.refresh_from_db()
    assert (len(attempt.browsers), attempt.two_browsers_at) == (2, None)
