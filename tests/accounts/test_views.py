import re
import socket
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from examsim.accounts import roles, throttle
from examsim.accounts.models import User
from examsim.attempts.models import Attempt
from examsim.classes import roster
from tests import factories
from tests.factories import PASSWORD
from tests.servers import wait_until

pytestmark = pytest.mark.django_db
NEW = "another long phrase"


def sign_up(client, username="newcomer", query=""):
    form = {"username": username, "password1": PASSWORD, "password2": PASSWORD}
    return client.post(f"/accounts/signup/{query}", form)


def sign_in(client, username="student", password=PASSWORD):
    return client.post("/accounts/login/", {"username": username, "password": password})


def is_signed_in(client):
    return client.get("/history/").status_code == 200


def test_signing_up_needs_no_email_and_signs_in(client):
    assert sign_up(client, query="?next=/history/").url == "/history/"
    assert is_signed_in(client)
    assert not User.objects.get().is_staff


@pytest.mark.parametrize("elsewhere", ["https://example.org/", "//example.org/", "logout"])
def test_signing_up_never_leads_off_the_site(client, elsewhere):
    assert sign_up(client, query=f"?next={elsewhere}").url == "/"


def test_a_username_is_the_same_in_any_case(client, student):
    assert sign_up(client, "STUDENT").status_code == 200
    assert User.objects.count() == 1
    sign_in(client, "Student")
    assert is_signed_in(client)


@pytest.mark.parametrize(
    ("made", "typed"), [("émile", "Émile"), ("ИРИНА", "ирина"), ("é", "E\u0301")]
)
def test_so_is_one_in_any_alphabet(client, made, typed):
    User.objects.create_user(made, password=NEW)
    assert "That username is taken" in sign_up(client, typed).text
    assert sign_in(client, typed, NEW).status_code == 302


def test_two_that_1_0_0_let_differ_only_in_case_both_still_sign_in():
    first, second = factories.make_user("straße"), factories.make_user("strasse")
    assert [User.objects.get_by_natural_key(u.username) for u in (first, second)] == [first, second]


def test_pressing_sign_up_twice_signs_in_but_is_no_way_into_an_older_account(time_machine):
    sign_up(Client())
    second_press, later = Client(), Client()
    sign_up(second_press)
    time_machine.move_to(timezone.now() + timedelta(hours=1))
    sign_up(later)
    assert (is_signed_in(second_press), is_signed_in(later), User.objects.count()) == (
        True,
        False,
        1,
    )


@pytest.mark.parametrize(
    ("stranger", "locked"),
    [
        ({"REMOTE_ADDR": "203.0.113.9"}, False),
        ({"REMOTE_ADDR": "127.0.0.1", "HTTP_X_FORWARDED_FOR": "192.0.2.1, 203.0.113.9"}, False),
        ({"REMOTE_ADDR": "192.0.2.1", "HTTP_X_FORWARDED_FOR": "203.0.113.9"}, True),
    ],
)
def test_only_guesses_from_the_same_place_lock_a_lab_machine(student, stranger, locked):
    for _ in range(throttle.TRIES):
        sign_in(Client(**stranger), password="a guess")
    assert "Too many wrong" in sign_in(Client(**stranger)).text
    assert ("Too many wrong" in sign_in(Client(REMOTE_ADDR="192.0.2.1")).text) is locked


def test_a_silent_mail_server_holds_up_no_request(client, settings):
    factories.make_user("student", email="student@example.org")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.EMAIL_HOST, settings.EMAIL_PORT = silent.getsockname()
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_ENABLED, settings.EMAIL_TIMEOUT = True, 60
        page = client.post("/accounts/reset/", {"email": "student@example.org"}, follow=True)
        silent.settimeout(60)
        with silent.accept()[0] as sender:
            # The page has come, and the sender is still waiting to be greeted.
            sender.sendall(b"220 at last\r\n")
            assert sender.recv(4).lower() == b"ehlo"
    assert "If none comes" in page.text


def test_closed_sign_up(client, settings, instructor):
    settings.SIGNUP = "closed"
    client.get(factories.make_class(instructor).get_join_url())
    assert sign_up(client).status_code == 403


def test_sign_up_by_class_link_needs_a_link_that_still_works(client, settings, instructor):
    settings.SIGNUP = "class-link"
    classroom = factories.make_class(instructor)
    assert sign_up(client).status_code == 403
    client.get(classroom.get_join_url())
    roster.replace_join_link(classroom)
    assert sign_up(client).status_code == 403
    client.get(classroom.get_join_url())
    assert sign_up(client).status_code == 302


def test_a_whole_class_behind_one_address_signs_up_and_in_with_typing_mistakes():
    for number in range(40):
        assert sign_up(Client(), f"s{number}").status_code == 302
        assert sign_in(Client(), f"s{number}", "mistyped").status_code == 200
        assert sign_in(Client(), f"s{number}").status_code == 302


def test_guessing_is_throttled_but_cannot_throw_the_owner_out(student, time_machine):
    owner, guesser = Client(), Client()
    sign_in(owner)
    for attempt in range(throttle.TRIES):
        sign_in(Client(), "STUDENT" if attempt % 2 else "student", "a guess")
    assert "Too many wrong passwords" in sign_in(guesser).text
    assert is_signed_in(owner)
    del owner.cookies["sessionid"]
    assert sign_in(owner).status_code == 302
    time_machine.move_to(timezone.now() + throttle.WINDOW)
    assert sign_in(guesser).status_code == 302


def test_a_browser_known_to_one_account_has_no_allowance_for_another(student):
    guesser = Client()
    sign_up(guesser)
    for _ in range(throttle.TRIES):
        sign_in(Client(), password="a guess")
    assert "Too many wrong passwords" in sign_in(guesser).text


def test_the_admin_has_no_sign_in_that_escapes_the_throttle(client):
    factories.make_administrator()
    response = client.post(
        "/admin/login/?next=/admin/", {"username": "administrator", "password": PASSWORD}
    )
    assert response.url == "/accounts/login/?next=/admin/"
    assert not is_signed_in(client)


def test_changing_the_password(student_client):
    form = {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW}
    student_client.post("/accounts/password/", form)
    assert is_signed_in(student_client)
    assert sign_in(Client(), password=NEW).status_code == 302


@pytest.fixture
def inbox(settings):
    """What a real SMTP server receives."""
    received = []

    class Handler:
        async def handle_DATA(self, server, session, envelope):
            received.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as free:
        settings.EMAIL_HOST, settings.EMAIL_PORT = free.getsockname()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_ENABLED = True
    server = Controller(Handler(), "127.0.0.1", settings.EMAIL_PORT, ready_timeout=30)
    server.start()
    yield received
    server.stop()


def test_resetting_a_password_by_email(client, inbox, settings):
    settings.SITE_URL = "https://exams.example.org"
    factories.make_user("student", email="student@example.org")
    client.post("/accounts/reset/", {"email": "student@example.org"})
    (message,) = wait_until(lambda: inbox, "the message")
    path = re.search(r"https://exams\.example\.org(/\S+)", message.get_content())[1]
    client.post(client.get(path).url, {"new_password1": NEW, "new_password2": NEW})
    assert sign_in(client, password=NEW).status_code == 302
    assert "has been used or has expired" in Client().get(path, follow=True).text


def test_without_email_the_reset_page_says_whom_to_ask(client, mailoutbox):
    factories.make_user("student", email="student@example.org")
    assert (
        "sends no email" in client.post("/accounts/reset/", {"email": "student@example.org"}).text
    )
    assert mailoutbox == []


def test_times_are_in_the_profiles_zone_else_in_the_devices(student, student_client, exam):
    factories.sit_mock(student, exam, now=datetime(2026, 1, 5, 23, 30, tzinfo=UTC))
    student_client.cookies["time_zone"] = "Asia%2FTokyo"
    assert "6 Jan 2026, 08:30" in student_client.get("/history/").text
    student_client.post("/accounts/profile/", {"time_zone": "America/Lima", "extra_minutes": 0})
    assert "5 Jan 2026, 18:30" in student_client.get("/history/").text


def test_a_nonsense_time_zone_cookie_is_ignored(student_client):
    student_client.cookies["time_zone"] = "../../etc/passwd"
    assert is_signed_in(student_client)


def test_deleting_an_account_needs_its_password_and_takes_everything(student, student_client, exam):
    factories.sit_mock(student, exam, now=timezone.now() - timedelta(days=1))
    student_client.get("/")
    assert "not your password" in student_client.post("/accounts/delete/", {"password": "x"}).text
    student_client.post("/accounts/delete/", {"password": PASSWORD})
    assert (User.objects.count(), Attempt.objects.count()) == (0, 0)


def test_the_last_administrator_cannot_delete_their_account(signed_in):
    signed_in(factories.make_administrator()).post("/accounts/delete/", {"password": PASSWORD})
    assert User.objects.exists()


def test_joining_the_group_is_all_it_takes_to_be_an_instructor(student):
    student.groups.add(roles.instructors_group())
    assert User.objects.get().is_instructor
    roles.dismiss_instructors([student])
    assert not User.objects.get().is_staff


@pytest.mark.parametrize(("minutes_left", "status"), [(1, 200), (-1, 302)])
def test_a_sign_in_lasts_until_it_expires(student_client, minutes_left, status):
    Session.objects.update(expire_date=timezone.now() + timedelta(minutes=minutes_left))
    assert student_client.get("/history/").status_code == status


def test_a_deactivated_account_is_signed_out(student_client, student):
    assert student_client.get("/history/").status_code == 200
    User.objects.filter(pk=student.pk).update(is_active=False)
    assert student_client.get("/history/").status_code == 302


def test_signing_in_replaces_a_visitors_session_and_keeps_what_it_held(client, student):
    visit = client.session
    visit["invited"] = "abc"
    visit.save()
    client.post("/accounts/login/", {"username": student.username, "password": PASSWORD})
    assert Session.objects.get().pk == client.session.session_key != visit.session_key
    assert client.session["invited"] == "abc"
    assert client.get("/history/").status_code == 200
