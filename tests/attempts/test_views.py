import json
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from examsim import arrival
from examsim.attempts import lifecycle, saving
from examsim.attempts.models import Attempt
from questions._bank import editing
from questions._bank.pool import mark_changed
from questions.formats import ImageRecord
from questions.models import Revision
from tests import factories
from tests.factories import make_exam, record, right_answer


@pytest.fixture
def attempt(student, exam):
    return lifecycle.start_mock(student, exam, now=timezone.now())


def sync(client, attempt, *changes, **form):
    stamp = saving.milliseconds(timezone.now())
    listed = [{"position": p, "field": f, "value": v, "stamp": stamp} for p, f, v in changes]
    return client.post(f"/attempts/{attempt.pk}/sync/", {"changes": json.dumps(listed), **form})


def test_a_whole_sitting(student_client, exam):
    room = student_client.post("/exams/sample/start/", follow=True)
    attempt = Attempt.objects.get()
    assert "Question 6 of 6" in room.text
    answers = [(item.position, "response", right_answer(item)) for item in attempt.items.all()]
    assert sync(student_client, attempt, *answers[:5], end="now").json()["ended"] is True
    result = student_client.get(f"/attempts/{attempt.pk}/", follow=True)
    assert result.request["PATH_INFO"] == f"/attempts/{attempt.pk}/result/"
    assert "5 of 6" in result.text
    assert f"/attempts/{attempt.pk}/review/" in student_client.get("/history/").text


@pytest.mark.parametrize("length", [2, 40])
def test_the_queries_of_a_sitting_do_not_grow_with_it(student, student_client, length):
    exam = make_exam(size=2 * length, length=length)
    factories.sit_mock(student, exam)

    def queries(request):
        with CaptureQueriesContext(connection) as captured:
            request()
        return sum("SAVEPOINT" not in query["sql"] for query in captured)

    assert queries(lambda: student_client.post("/exams/sample/start/")) == 8
    attempt = Attempt.objects.open().get()
    room = attempt.get_absolute_url()
    # Only the first drawing reads the prompts.
    assert [queries(lambda: student_client.get(room)) for _ in range(2)] == [5, 4]
    assert queries(lambda: sync(student_client, attempt, (1, "response", "A"))) == 5
    assert queries(lambda: sync(student_client, attempt, end="now")) == 5
    assert queries(lambda: student_client.get(f"{room}result/")) == 4


def test_the_room_shows_a_revision_whose_id_was_anothers_before_a_restore(student_client, attempt):
    assert "Stem of" in student_client.get(attempt.get_absolute_url()).text
    for revision in Revision.objects.all():
        revision.prompt_html["stem"] = "Written since"
        revision.save()
    mark_changed([attempt.exam_id])
    assert student_client.get(attempt.get_absolute_url()).text.count("Written since") == 6


@pytest.mark.parametrize(("stem", "needed"), [("What is two?", False), (r"Is \(x^2\) odd?", True)])
def test_only_a_room_with_a_formula_loads_their_styles(student_client, stem, needed):
    make_exam(records=[record(stem=stem)])
    page = student_client.post("/exams/sample/start/", follow=True).text
    assert ("<math" in page, "maths.css" in page) == (needed, needed)


def test_starting_again_resumes(student_client, attempt):
    assert student_client.post("/exams/sample/start/").url == f"/attempts/{attempt.pk}/"


def test_another_device_resumes_with_what_was_saved(student_client, signed_in, student, attempt):
    sync(student_client, attempt, (2, "response", "C"), (2, "struck", "AB"), (4, "flagged", True))
    held = sync(signed_in(student), attempt, all="1").json()["items"]
    assert {at: (i["response"], i["struck"], i["flagged"]) for at, i in held.items()} == {
        "2": ("C", "AB", False),
        "4": ("", "", True),
    }


def test_nothing_that_reaches_the_browser_depends_on_the_key(student_client, attempt):
    def everything():
        page = student_client.get(f"/attempts/{attempt.pk}/").text
        receipt = sync(student_client, attempt, all="1").text
        return re.sub(r'"now": ?\d+|value="\w{64}"', "", page + receipt)

    sync(student_client, attempt, (1, "response", "A"))
    before = everything()
    for item in attempt.items.all():
        item.key = item.as_written(factories.wrong_answer(item))
        item.save()
    assert everything() == before
    assert not re.search("Rationale|Explanation", before)


def test_options_are_lettered_as_shown_and_not_as_written(student_client, attempt):
    attempt.items.filter(position=1).update(order="DCBA")
    page = student_client.get(f"/attempts/{attempt.pk}/").text
    pairs = re.findall(r'name="q1" value="(\w)".*?Text (\w\w)', page)
    assert pairs == [("A", "dd"), ("B", "cc"), ("C", "bb"), ("D", "aa")]


def test_the_review_is_closed_until_the_end(student_client, attempt):
    assert student_client.get(f"/attempts/{attempt.pk}/review/").url == f"/attempts/{attempt.pk}/"
    assert student_client.get(f"/attempts/{attempt.pk}/1/note/").status_code == 404
    response = student_client.post(f"/attempts/{attempt.pk}/1/answer/", {"choice": "A"})
    assert response.url == f"/attempts/{attempt.pk}/"


@pytest.mark.parametrize("page", ["/", "/history/", "/history.csv", "/exams/sample/"])
def test_the_deadline_ends_an_exam_whose_tab_was_closed(student, student_client, exam, page):
    long_ago = timezone.now() - timedelta(hours=1)
    attempt = lifecycle.start_mock(student, exam, now=long_ago)
    factories.answer(attempt, factories.first_right(4), now=long_ago)
    student_client.get(page)
    attempt.refresh_from_db()
    assert (attempt.ending, attempt.right, attempt.ended_at) == ("time", 4, attempt.deadline)


def test_time_in_the_servers_queue_is_not_held_against_an_answer(
    student_client, attempt, time_machine
):
    environ = {}
    arrival.record(environ)
    time_machine.move_to(attempt.deadline + timedelta(minutes=1))
    student_client.defaults |= environ
    sync(student_client, attempt, end="now")
    assert Attempt.objects.get().ending == "student"


def test_a_connection_lost_at_the_start_leaves_the_exam_open(student_client, attempt):
    assert "Resume" in student_client.get("/").text
    assert Attempt.objects.get().is_open


def test_extra_time_in_the_profile_is_added_and_marked_on_the_result(student, student_client, exam):
    student.extra_minutes = 30
    student.save()
    attempt = factories.sit_mock(student, exam)
    assert attempt.deadline - attempt.started_at == timedelta(minutes=42)
    assert "<dt>Extra time</dt><dd>30 min" in student_client.get(attempt.get_absolute_url()).text


def test_a_discarded_mock_is_listed_nowhere_and_shows_no_key(student_client, attempt):
    sync(student_client, attempt, (1, "response", "A"))
    assert student_client.post(f"/attempts/{attempt.pk}/discard/").url == "/exams/sample/"
    assert str(attempt.pk) not in student_client.get("/history/").text
    for page in ("", "result/", "review/"):
        assert student_client.get(f"/attempts/{attempt.pk}/{page}").url == "/exams/sample/"


def test_a_finished_mock_cannot_be_discarded(student, student_client, exam):
    attempt = factories.sit_mock(student, exam)
    student_client.post(f"/attempts/{attempt.pk}/discard/")
    assert Attempt.objects.get().ending == "student"


def test_an_exam_without_questions_says_so(student_client):
    make_exam(records=[])
    assert "no published questions" in student_client.post("/exams/sample/start/", follow=True).text
    assert not Attempt.objects.exists()


def test_a_lapsed_sign_in_gives_htmx_a_refusal_and_not_the_sign_in_page(attempt):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/history/"}
    response = Client().post(f"/attempts/{attempt.pk}/sync/", headers=headers)
    assert (response.status_code, response["X-Sign-In"]) == (401, "/accounts/login/?next=/history/")


@pytest.mark.parametrize(
    "form",
    [
        {"changes": "{"},
        {"changes": "[1]"},
        {"changes": "[" * 5000},
        {"changes": '[{"position": 1, "field": "key", "value": "A", "stamp": 1}]'},
        {"changes": '[{"position": 1e99, "field": "note", "value": "A", "stamp": 1}]'},
        {"seconds": '{"1": -1}'},
        {"seconds": "[]"},
        {"end": "soon"},
    ],
)
def test_a_malformed_message_is_refused(student_client, attempt, form):
    assert student_client.post(f"/attempts/{attempt.pk}/sync/", form).status_code == 400


def test_an_image_can_be_seen_only_with_the_text_that_holds_it(student, student_client, signed_in):
    in_stem, in_reason = (ImageRecord(b"<svg>%d</svg>" % n, "image/svg+xml") for n in (1, 2))
    editing.store_images([in_stem, in_reason])
    stem, reason = (f"![](image:{image.digest})" for image in (in_stem, in_reason))
    exam = make_exam(records=[record(stem=stem, explanation=reason)])

    def statuses(client=student_client):
        return [client.get(f"/images/{i.digest}/").status_code for i in (in_stem, in_reason)]

    assert statuses() == [404, 404]
    attempt = lifecycle.start_mock(student, exam, now=timezone.now())
    assert statuses() == [200, 404]
    factories.complete(attempt)
    assert statuses() == [200, 200]
    assert statuses(signed_in(factories.make_user("other"))) == [404, 404]
    assert "sandbox" in student_client.get(f"/images/{in_stem.digest}/")["Content-Security-Policy"]
