"""A mock's answers that an outage kept from the server until after the deadline."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from examsim.attempts import lifecycle, saving
from examsim.attempts._room import uptime
from examsim.attempts.models import Attempt
from examsim.attempts.saving import Change, Field
from examsim.progress.overview import overview_of
from tests import factories
from tests.factories import right_answer, words

SECOND = timedelta(seconds=1)


@pytest.fixture
def mock(student, exam):
    return lifecycle.start_mock(student, exam, now=timezone.now() - timedelta(hours=1))


def deliver(attempt, *, given=-SECOND, arrives=60 * SECOND):
    """Four right answers. Both times are from the deadline."""
    stamp = saving.milliseconds(attempt.deadline + given)
    items = attempt.items.all()[:4]
    changes = [Change(i.position, Field.RESPONSE, right_answer(i), stamp) for i in items]
    saving.save(attempt.student, attempt.pk, changes, now=attempt.deadline + arrives)
    return Attempt.objects.get(pk=attempt.pk)


def test_they_count_and_history_and_readiness_follow(mock, student, exam, student_client):
    assert "0 of 6" in student_client.get(f"/attempts/{mock.pk}/result/").text
    assert overview_of(student, exam, now=timezone.now()).standing.evidence == 0
    assert deliver(mock).right == 4
    result = words(student_client.get(f"/attempts/{mock.pk}/result/"))
    assert ("4 of 6" in result, "reached the server after" in result) == (True, False)
    assert "66%" in student_client.get("/history/").text
    assert overview_of(student, exam, now=timezone.now()).standing.evidence == 4


def test_one_given_after_the_deadline_does_not(mock, student_client):
    assert deliver(mock, given=SECOND).right == 0
    assert "do not count" in student_client.get(f"/attempts/{mock.pk}/result/").text


def test_none_does_once_the_review_has_been_opened(mock, student_client):
    student_client.get(f"/attempts/{mock.pk}/review/")
    assert deliver(mock).right == 0


def test_nor_does_one_whose_key_practice_has_shown_since(mock, student, exam):
    lifecycle.settle(mock, now=timezone.now())
    factories.practise(student, exam, [mock.items.first().question_id])
    assert deliver(mock).right == 3
    assert [item.position for item in mock.items.exclude(late_response=None)] == [1]


def test_a_discarded_mock_stays_unscored(mock):
    factories.answer(mock, lambda item: "", now=mock.started_at)
    lifecycle.discard(mock, now=mock.deadline)
    assert deliver(mock).out_of == 0


def test_a_clock_put_back_gives_no_negative_time(mock):
    lifecycle.finish(mock, now=mock.started_at - timedelta(hours=1))
    assert mock.duration == timedelta()


@pytest.mark.parametrize(("count", "status"), [(1000, 200), (1001, 413)])
def test_a_request_holds_a_limited_number_of_changes(mock, student_client, count, status):
    changes = [{"position": 1, "field": "flagged", "value": True, "stamp": n} for n in range(count)]
    response = student_client.post(f"/attempts/{mock.pk}/sync/", {"changes": json.dumps(changes)})
    assert response.status_code == status


def test_an_outage_is_a_time_when_no_process_was_up(db):
    start = timezone.now()

    def run(*seconds):
        stretch = None
        for second in seconds:
            stretch = uptime.record(stretch, now=start + second * SECOND)

    run(0, 5, 10)
    run(2, 7, 12, 17, 80, 85)
    run(100, 105)
    found = [[(at - start).seconds for at in gap] for gap in uptime.outages(start)]
    assert found == [[17, 80], [85, 100]]
