"""A request that only asks what is new, and the count that tells a page of a missed save."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from examsim.attempts import lifecycle
from examsim.attempts.models import Attempt
from examsim.classes._live import announcing
from tests import factories
from tests.attempts.test_views import sync


@pytest.fixture
def attempt(student_client, student, instructor, exam):
    assignment = factories.make_assignment(factories.make_class(instructor, student), exam)
    student_client.post(assignment.get_absolute_url(), follow=True)
    return Attempt.objects.get()


def test_a_heartbeat_only_reads_and_brings_extra_time_and_messages(
    student_client, attempt, instructor
):
    saved, now = sync(student_client, attempt, (1, "response", "A"), known=0).json(), timezone.now()
    lifecycle.retime(attempt, more_minutes=5, now=now)
    announcing.announce(attempt.assignment, "Skip 3", stays=False, by=instructor, now=now)
    with CaptureQueriesContext(connection) as queries:
        reply = sync(student_client, attempt, known=saved["saves"]).json()
    assert reply["deadline"] == saved["deadline"] + 5 * 60_000
    assert [message["text"] for message in reply["messages"]] == ["Skip 3"]
    assert (reply["items"], reply["saves"]) == ({}, saved["saves"])
    for statement in (query["sql"] for query in queries):
        assert statement.split()[0] == "SELECT"
        assert "UPDATE " not in statement
        assert "attemptitem" not in statement


@pytest.mark.parametrize("changes", [[], [(3, "flagged", True)]], ids=["heartbeat", "save"])
def test_a_page_that_has_missed_a_save_gets_every_item_once(student_client, attempt, changes):
    known = sync(student_client, attempt, (1, "response", "A"), known=0).json()["saves"]
    sync(student_client, attempt, (2, "response", "B"))
    reply = sync(student_client, attempt, *changes, known=known).json()
    assert [reply["items"][at]["response"] for at in "12"] == ["A", "B"]
    again = sync(student_client, attempt, *changes, known=reply["saves"]).json()
    assert len(again["items"]) == len(changes)


def test_a_page_from_before_a_restore_gets_every_item(student_client, attempt):
    sync(student_client, attempt, (1, "response", "A"))
    assert sync(student_client, attempt, known=40).json()["items"].keys() == {"1"}


def test_an_earlier_releases_heartbeat_still_saves_the_time_and_gets_every_item(
    student_client, attempt
):
    Attempt.objects.update(started_at=attempt.started_at - timedelta(minutes=1))
    sync(student_client, attempt, (1, "response", "A"))
    items = sync(student_client, attempt, seconds='{"2": 30}', all="1", end="").json()["items"]
    assert (items["1"]["response"], items["2"]["seconds"]) == ("A", 30)


def test_a_heartbeat_ends_an_attempt_whose_time_has_run_out(student_client, attempt):
    Attempt.objects.update(deadline=timezone.now() - timedelta(minutes=1))
    assert sync(student_client, attempt, known=0).json()["ended"] is True
    assert Attempt.objects.get().ending == "time"


def test_a_heartbeat_finds_neither_anothers_attempt_nor_a_deleted_one(
    student_client, signed_in, instructor, attempt
):
    assert sync(signed_in(instructor), attempt, known=0).status_code == 404
    Attempt.objects.all().delete()
    assert sync(student_client, attempt, known=0).status_code == 404


@pytest.mark.parametrize("known", ["-1", "two", "1.5"])
def test_a_count_that_is_no_whole_number_is_refused(student_client, attempt, known):
    assert sync(student_client, attempt, known=known).status_code == 400
