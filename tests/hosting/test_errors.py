"""Error pages, the log, and input that no page expects."""

import logging
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection, transaction
from django.test import Client
from django.utils import timezone

from examsim.accounts.models import User
from examsim.hosting import logs
from tests import factories
from tests.releases import sample

ABSURD = ["a\0b", "9" * 30, "-1", "1e999", "9" * 5000]


@pytest.fixture
def log(caplog):
    """With the site's own filter and format."""
    caplog.handler.addFilter(routine := logs.Routine())
    yield lambda: [logs.Redacting("%(levelname)s %(message)s").format(r) for r in caplog.records]
    caplog.handler.removeFilter(routine)


def failing_at(statement, error):
    def execute(run, sql, *arguments):
        if sql.startswith(statement):
            raise error
        return run(sql, *arguments)

    return connection.execute_wrapper(execute)


@pytest.mark.parametrize(
    ("path", "status", "heading"),
    [
        ("/nowhere/<b>mine", 404, "There is nothing here"),
        ("/exams/a%00b/", 400, "That request was not understood"),
        ("/history/?page=%00", 400, "That request was not understood"),
        ("/accounts/logout/", 405, "That address cannot be used this way"),
    ],
)
def test_an_error_has_a_styled_page_and_one_line(student_client, log, path, status, heading):
    response = student_client.get(path)
    assert response.status_code == status
    assert f"<h1>{heading}</h1>" in response.text
    assert "site/site.css" in response.text
    assert "mine" not in response.text
    assert "Content-Security-Policy" in response
    assert [line.count("\n") for line in log()] == [0]


def test_a_fault_is_told_to_the_log_alone(student_client, log):
    student_client.raise_request_exception = False
    with failing_at("SELECT", RuntimeError("private detail")):
        response = student_client.get("/history/")
    assert (response.status_code, "private detail" in response.text) == (500, False)
    assert "<h1>Something went wrong</h1>" in response.text
    (entry,) = log()
    assert "Traceback" in entry
    assert entry.endswith("RuntimeError: private detail")


def test_a_session_that_cannot_be_saved_is_an_outage(client, student, log):
    fields = {"username": "student", "password": factories.PASSWORD}
    full = OperationalError("database or disk is full")
    client.force_login(student)
    with failing_at('UPDATE "django_session"', full):
        assert client.post("/accounts/login/", fields).status_code == 503
    assert log() == ["ERROR The database is unavailable: database or disk is full"]
    with failing_at('INSERT INTO "django_session"', full):
        newcomer = Client(raise_request_exception=False)
        assert newcomer.post("/accounts/login/", fields).status_code == 503


def test_a_long_outage_is_logged_again():
    routine, error = logs.Routine(), OperationalError("down")
    records = [
        logging.makeLogRecord({"created": at, "exc_info": (type(error), error, None)})
        for at in (0, 1, 29, 31, 32)
    ]
    assert [record.created for record in records if routine.filter(record)] == [0, 31]


@pytest.mark.parametrize("link", ["/setup/", "/join/", "/accounts/reset/"])
def test_a_secret_link_stays_out_of_the_log(client, db, log, link):
    client.get(f"{link}hunter2/and/more/")
    assert log() == [f"WARNING Not Found: {link}..."]


def test_a_nul_in_a_cookie_never_reaches_the_database(client):
    assert client.get("/", headers={"Cookie": r'sessionid="12345678\000"'}).status_code == 400


def test_signing_in_clears_expired_sessions(signed_in, student):
    for key, days in {"expired": -1, "current": 1}.items():
        Session.objects.create(pk=key, expire_date=timezone.now() + timedelta(days))
    own = signed_in(student).cookies[settings.SESSION_COOKIE_NAME].value
    assert set(Session.objects.values_list("pk", flat=True)) == {"current", own}


def pages_of(user):
    attempt, classroom = user.attempts.get(mode="mock"), user.taught_classes.get()
    assignment, item = classroom.assignments.get(), attempt.items.first()
    return [
        "/accounts/login/",
        "/accounts/profile/",
        "/admin/questions/question/",
        "/classes/",
        "/exams/sample/",
        "/exams/sample/practice/",
        "/history/",
        f"/assignments/{assignment.pk}/edit/",
        f"/assignments/{assignment.pk}/live/",
        f"/attempts/{attempt.pk}/1/note/",
        f"/attempts/{attempt.pk}/1/report/",
        f"/classes/{classroom.pk}/add/",
        f"/members/{classroom.members.first().pk}/",
        f"/regrade/{item.revision_id}/",
    ]


def test_no_nul_or_absurd_number_in_a_form_or_an_address_is_a_fault(db, tmp_path):
    sample.populate(tmp_path)
    User.objects.filter(username="ada").update(is_staff=True, is_superuser=True)
    ada = User.objects.get(username="ada")
    ada.taught_classes.add(ada.memberships.get().classroom)
    client, requests = Client(), []
    client.force_login(ada)
    for path in pages_of(ada):
        page = client.get(path)
        assert page.status_code == 200, path
        for form in BeautifulSoup(page.text, "html.parser").select("form"):
            names = {field["name"] for field in form.select("[name]")} - {"csrfmiddlewaretoken"}
            target = form.get("action") or form.get("hx-post") or path
            posts = form.get("method") == "post" or form.has_attr("hx-post")
            if names and (posts or form.get("method") != "dialog"):
                send = client.post if posts else client.get
                requests += [(send, target, dict.fromkeys(names, value)) for value in ABSURD]
    for number in ABSURD[1:]:
        requests += [
            (client.get, path, {})
            for path in (
                f"/classes/{number}/",
                f"/regrade/{number}/",
                f"/history/?page={number}",
                f"/admin/questions/question/{number}/change/",
                f"/admin/questions/question/?id__in={number}&p={number}",
            )
        ]
    assert len(requests) > 80
    for send, target, fields in requests:
        with transaction.atomic():
            assert send(target, fields or None).status_code < 500, (target, fields)
            transaction.set_rollback(True)
