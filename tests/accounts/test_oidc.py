"""Single sign-on, against a provider that others wrote."""

import base64
import hashlib
import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import BytesIO
from threading import Barrier
from urllib.parse import parse_qsl, urlsplit

import pytest
import time_machine
from bs4 import BeautifulSoup
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import PermissionDenied
from django.db import connections
from django.test import Client
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from joserfc import jws, jwt
from joserfc.jwk import RSAKey

from examsim._outbound import bounded
from examsim.accounts._mail import ResetLinkForm
from examsim.accounts._oidc import failures, identities, issuers, people
from examsim.accounts._oidc import provider as exchange
from examsim.accounts._oidc.models import Identity
from examsim.accounts.models import User
from examsim.classes import roster
from examsim.hosting import gateway
from tests import factories
from tests.factories import PASSWORD
from tests.oidc_provider import DISCOVERY, KEYS, TOKEN, Provider, running_mock
from tests.servers import free_port, wait_until

pytestmark = pytest.mark.django_db

ADA = {
    "email": "ada@example.edu",
    "email_verified": True,
    "name": "Ada King",
    "given_name": "Ada",
    "family_name": "King",
}
TENANT = "11111111-2222-3333-4444-555555555555"


@pytest.fixture(scope="module")
def mock_url():
    with running_mock() as url:
        yield url


@pytest.fixture
def school(mock_url, settings, monkeypatch):
    exchange._client.cache_clear()
    # Generous, for a loaded machine.
    monkeypatch.setattr(bounded, "SECONDS", 60)
    with Provider(mock_url) as provider:
        settings.OIDC_ISSUER = provider.url
        settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = "examsim", "hunter2"
        provider.enrol("ada", **ADA)
        yield provider


@pytest.fixture
def passwords_off(school, settings):
    settings.PASSWORD_SIGNIN = "administrators"


def go_through(school, client, subject="ada", start="/accounts/sso/"):
    begun = client.get(start)
    return client.get(school.answer(begun.url, sub=subject)) if begun.status_code == 302 else begun


def who(client):
    return User.objects.filter(pk=client.session.get("_auth_user_id")).first()


def asked_for(response):
    return dict(parse_qsl(urlsplit(response.url).query))


def link_named(response, text):
    return BeautifulSoup(response.text, "html.parser").find("a", string=text)["href"]


def link(school, client, subject="ada", password=PASSWORD):
    offered = go_through(school, client, subject, "/accounts/sso/?to=link")
    return client.post(offered.url, {"password": password}, follow=True)


def assert_failed(response, failure):
    assert response.status_code == failure.status
    assert f"<h1>{failure.title}</h1>" in response.text
    assert who(response.client) is None


def reissue(school, **changes):
    """The mock's ID token with other claims, signed by a key that the provider then lists."""
    key = RSAKey.generate_key(2048, auto_kid=True)

    def changed(reply):
        claims = jws.extract_compact(reply["id_token"].encode()).payload
        claims = json.loads(claims) | changes
        claims = {name: value for name, value in claims.items() if value is not None}
        return reply | {"id_token": jwt.encode({"alg": "RS256", "kid": key.kid}, claims, key)}

    school.spoil[TOKEN] = changed
    school.spoil[KEYS] = lambda reply: {"keys": [key.as_dict(private=False)]}


def test_the_first_sign_in_makes_the_account_and_keeps_the_place(school, client, settings):
    settings.SIGNUP = "closed"
    page = client.get("/accounts/login/?next=/history/%3Fpage%3D2")
    start = link_named(page, "Sign in with your school account")
    assert go_through(school, client, start=start).url == "/history/?page=2"
    user = who(client)
    assert (user.username, user.display_name) == ("ada@example.edu", "Ada King")
    assert user.email == "ada@example.edu"
    assert not user.has_usable_password()
    assert not user.is_staff


def test_a_join_link_leads_through_the_school_and_back(school, client, instructor):
    classroom = roster.create_class("Logic", instructor)
    start = link_named(client.get(classroom.get_join_url()), "Sign in with your school account")
    back = go_through(school, client, start=start).url
    client.post(back, {"first_name": "Ada", "last_name": "King"})
    assert classroom.members.get().student == who(client)


@pytest.mark.parametrize("place", ["https://other.example/", "//other.example/", "/\\x.example"])
def test_the_place_is_on_this_site(school, client, place):
    assert go_through(school, client, start=f"/accounts/sso/?next={place}").url == "/"


def test_the_verifier_matches_the_challenge(school, client, settings):
    """The mock does not check it."""
    settings.SITE_URL = "http://testserver"
    begun = client.get("/accounts/sso/")
    client.get(school.answer(begun.url, sub="ada"))
    asked, [sent] = asked_for(begun), school.forms_sent_to(TOKEN)
    digest = hashlib.sha256(sent["code_verifier"].encode()).digest()
    assert asked["code_challenge"] == base64.urlsafe_b64encode(digest).decode().rstrip("=")
    assert asked["code_challenge_method"] == "S256"
    assert asked["redirect_uri"] == "http://testserver/accounts/sso/callback/"


def test_an_account_follows_the_subject_and_never_the_address(school, mock_url, settings):
    namesake = factories.make_user("ADA@example.edu", email="ada@example.edu")

    def account_of(provider, subject, **claims):
        provider.enrol(subject, **ADA | claims)
        go_through(provider, client := Client(), subject)
        return who(client)

    ada = account_of(school, "ada")
    assert ada.username == "ada@example.edu-2"
    assert account_of(school, "ada", email="lovelace@example.edu") == ada
    heir = account_of(school, "heir")
    with Provider(mock_url) as other:
        settings.OIDC_ISSUER = other.url
        assert len({namesake, ada, heir, account_of(other, "ada")} - {None}) == 4


@pytest.mark.parametrize(
    ("claims", "username", "name"),
    [
        ({}, "student", ""),
        ({"name": "King, Ada"}, "Ada.King", "Ada King"),
        ({"preferred_username": "deleted account 1", "name": "李"}, "deleted.account.1", "李"),
        ({"preferred_username": "x" * 900, "given_name": "A\0da"}, "x" * 140, "A da"),
        ({"email": ["a"], "name": 7}, "student", ""),
    ],
)
def test_any_claims_make_a_usable_account(school, client, claims, username, name):
    school.enrol("odd", **claims)
    go_through(school, client, "odd")
    assert (who(client).username, who(client).get_full_name()) == (username, name)
    who(client).full_clean()


def test_the_name_may_come_only_from_userinfo(school, client, settings):
    settings.OIDC_DOMAINS = ["example.edu"]
    reissue(school, **dict.fromkeys(ADA))
    go_through(school, client)
    assert (who(client).display_name, who(client).email) == ("Ada King", "ada@example.edu")


def test_the_secret_goes_in_the_form_where_a_provider_takes_it_no_other_way(school, client):
    only = {"token_endpoint_auth_methods_supported": ["client_secret_post"]}
    school.spoil[DISCOVERY] = lambda reply: reply | only
    go_through(school, client)
    assert school.forms_sent_to(TOKEN)[0]["client_secret"] == "hunter2"
    assert who(client)


def test_new_keys_are_fetched_though_tokens_name_none(school):
    go_through(school, Client())
    go_through(school, Client())
    assert len(school.forms_sent_to(KEYS)) == len(school.forms_sent_to(DISCOVERY)) == 1
    with running_mock() as school.mock_url:
        go_through(school, client := Client())
    assert who(client) == User.objects.get()


@pytest.mark.django_db(transaction=True)
def test_two_first_sign_ins_at_once_make_one_account(settings):
    settings.OIDC_ISSUER, together = "https://id.example.edu", Barrier(4)

    def sign_in(_):
        together.wait()
        try:
            return identities.find_or_make_account(people.admit(ADA | {"sub": "1"}), may_make=True)
        finally:
            connections.close_all()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(sign_in, range(4))) == {User.objects.get()}


def test_a_refusal_gets_a_page_that_keeps_the_place(school, client):
    begun = client.get("/accounts/sso/?next=/history/")
    # The mock leaves the state out of a refusal, though the standard asks for it.
    back = school.answer(begun.url, action="deny")
    assert_failed(client.get(back), failures.Refused)
    page = client.get(f"{back}&state={asked_for(begun)['state']}")
    assert_failed(page, failures.Refused)
    assert go_through(school, client, start=link_named(page, "Try again")).url == "/history/"


def test_a_reply_works_once_and_only_in_the_browser_that_asked(school, client):
    back = school.answer(client.get("/accounts/sso/").url, sub="ada")
    assert_failed(Client().get(back), failures.Stale)
    twin = Client()
    twin.cookies["sessionid"] = client.cookies["sessionid"].value
    assert client.get(back).url == "/"
    assert_failed(twin.get(back), failures.Stale)
    assert "You are still signed in as <b>ada@" in client.get(back).text
    assert len(school.forms_sent_to(TOKEN)) == 1


def test_a_used_code_does_not_work_under_a_new_state(school, client):
    first = Client()
    first.get(back := school.answer(first.get("/accounts/sso/").url, sub="ada"))
    state = asked_for(client.get("/accounts/sso/"))["state"]
    assert_failed(client.get(re.sub("state=[^&]+", f"state={state}", back)), failures.Stale)


def test_two_tabs_can_each_sign_in(school, client):
    tabs = [client.get(f"/accounts/sso/?next=/{tab}/").url for tab in "ab"]
    assert [client.get(school.answer(tab, sub="ada")).url for tab in tabs] == ["/a/", "/b/"]


def test_a_wrong_nonce_is_refused(school, client, caplog):
    url = client.get("/accounts/sso/").url.replace("nonce=", "nonce=x")
    assert_failed(client.get(school.answer(url, sub="ada")), failures.Untrusted)
    assert "nonce" in caplog.text
    assert not User.objects.exists()


@pytest.mark.parametrize(
    "change",
    [
        {"nonce": None},
        {"iss": "https://other.example"},
        {"aud": "another-site"},
        {"azp": "another-site"},
        {"exp": 1},
        {"exp": None},
        {"sub": ""},
    ],
    ids=str,
)
def test_a_token_that_is_not_for_this_sign_in_is_refused(school, client, change):
    reissue(school, **change)
    assert_failed(go_through(school, client), failures.Untrusted)


def test_a_token_signed_with_another_key_is_refused(school, client):
    reissue(school)
    del school.spoil[KEYS]
    assert_failed(go_through(school, client), failures.Untrusted)


@pytest.mark.parametrize(
    ("path", "spoil"),
    [
        (DISCOVERY, lambda reply: b"<html>Down for the night</html>"),
        (DISCOVERY, lambda reply: []),
        (DISCOVERY, lambda reply: reply | {"issuer": "https://other.example"}),
        (DISCOVERY, lambda reply: reply | {"authorization_endpoint": "javascript:void(0)"}),
        (DISCOVERY, lambda reply: reply | {"jwks_uri": None}),
        (TOKEN, lambda reply: {"error": "invalid_client"}),
        (TOKEN, lambda reply: {"access_token": "a", "token_type": "Bearer"}),
        (TOKEN, lambda reply: b"null"),
        (KEYS, lambda reply: {"keys": 3}),
    ],
)
def test_a_broken_provider_gets_a_page_until_it_is_mended(school, client, caplog, path, spoil):
    school.spoil[path] = spoil
    assert_failed(go_through(school, client), failures.Broken)
    assert "Single sign-on failed" in caplog.text
    assert "hunter2" not in caplog.text
    school.spoil.clear()
    assert go_through(school, client).url == "/"


@pytest.mark.parametrize("path", [DISCOVERY, TOKEN, KEYS])
def test_a_reply_that_is_too_long_is_given_up(school, client, caplog, path):
    school.spoil[path] = lambda reply: reply | {"padding": " " * bounded.MOST_BYTES}
    assert_failed(go_through(school, client), failures.Silent)
    assert "more than 1,024 KB" in caplog.text


def test_a_silent_provider_is_given_up_once_for_all_who_were_waiting(school, client, monkeypatch):
    backs = [school.answer(client.get("/accounts/sso/").url, sub="ada") for _ in range(3)]
    arrived = {"examsim.arrived_at": timezone.now()}
    monkeypatch.setattr(bounded, "SECONDS", 0.2)
    school.fall_silent(TOKEN)
    for back in backs:
        assert_failed(client.get(back, **arrived), failures.Silent)
    assert len(wait_until(lambda: school.forms_sent_to(TOKEN), "the first request")) == 1
    monkeypatch.setattr(bounded, "SECONDS", 60)
    school.spoil.clear()
    assert go_through(school, client).url == "/"


def test_a_provider_that_is_down_gets_a_page(client, settings):
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"
    assert_failed(client.get("/accounts/sso/"), failures.Silent)


def test_sign_ins_that_wait_leave_the_threads_for_saves_free():
    waiting = Barrier(gateway.DJANGO_THREADS + 1)
    released = Barrier(gateway.DJANGO_THREADS + 1)

    def site(environ, start_response):
        if "sso" in environ["PATH_INFO"]:
            waiting.wait(60)
            released.wait(60)
        return [b"done"]

    server = gateway.Gateway(site)

    def post(path):
        return server({"PATH_INFO": path, "REQUEST_METHOD": "POST", "wsgi.input": BytesIO()}, None)

    with ThreadPoolExecutor(gateway.DJANGO_THREADS) as pool:
        sign_ins = [
            pool.submit(post, "/accounts/sso/callback/") for _ in range(gateway.DJANGO_THREADS)
        ]
        waiting.wait(60)
        assert post("/attempts/1/sync/") == [b"done"]
        released.wait(60)
        assert all(each.result() for each in sign_ins)


def test_an_account_that_is_turned_off_stays_shut(school, client):
    go_through(school, Client())
    User.objects.update(is_active=False)
    assert_failed(go_through(school, client), failures.Deactivated)


@pytest.mark.parametrize(
    ("claims", "is_let_in"),
    [
        ({"email": "ada@Example.EDU"}, True),
        ({"email": "ada@students.example.edu", "email_verified": "true"}, True),
        ({"email_verified": False}, False),
        ({"email_verified": "false", "hd": "example.edu"}, False),
        ({"email": "ada@notexample.edu"}, False),
        ({"email": "ada@example.edu.other.example"}, False),
        ({"email": "example.edu"}, False),
    ],
)
def test_the_limit_to_a_domain_needs_a_verified_address(
    school, client, settings, claims, is_let_in
):
    settings.OIDC_DOMAINS = ["example.edu", "students.example.edu"]
    school.enrol("ada", **ADA | claims)
    page = go_through(school, client)
    assert bool(who(client)) == User.objects.exists() == is_let_in
    if not is_let_in:
        assert_failed(page, failures.Outsider)
        assert asked_for(client.get(link_named(page, "Try again")))["prompt"] == "login"


def test_google_is_asked_for_hd_at_every_sign_in(school, client, settings, monkeypatch):
    monkeypatch.setattr(issuers, "GOOGLE", school.url)
    settings.OIDC_DOMAINS = ["example.edu"]
    school.enrol("ada", **ADA, hd="example.edu")
    assert go_through(school, Client()).url == "/"
    school.enrol("ada", **ADA)
    assert_failed(go_through(school, client), failures.Outsider)


def test_google_without_a_limit_does_not_open_sign_up(
    school, client, settings, monkeypatch, instructor
):
    monkeypatch.setattr(issuers, "GOOGLE", school.url)
    settings.SIGNUP = "class-link"
    assert_failed(go_through(school, client), failures.NoNewAccounts)
    client.get(roster.create_class("Logic", instructor).get_join_url())
    assert go_through(school, client).url == go_through(school, Client()).url == "/"


def test_entra_admits_the_tenants_members_and_no_guest(settings):
    settings.OIDC_ISSUER = f"https://login.microsoftonline.com/{TENANT}/v2.0"
    settings.OIDC_DOMAINS = ["example.edu"]
    member = {"sub": "1", "tid": TENANT, "email": "ada@example.edu"}
    assert people.admit(member).verified_email == ""
    assert people.admit(member | {"idp": f"https://sts.windows.net/{TENANT}/"})
    for other in ({"tid": TENANT[::-1]}, {"tid": None}, {"idp": "live.com"}):
        with pytest.raises(failures.Outsider):
            people.admit(member | other)


def test_after_signing_out_the_school_is_told_to_ask_who_is_there(school, client):
    assert "prompt" not in asked_for(client.get("/accounts/sso/"))
    go_through(school, client)
    client.post("/accounts/logout/")
    assert asked_for(client.get("/accounts/sso/"))["prompt"] == "login"
    go_through(school, client)
    assert client.cookies["signed_out"].value == ""


def test_signing_in_over_anothers_session_links_nothing(school, student_client, student):
    go_through(school, student_client)
    assert who(student_client).username == "ada@example.edu"
    assert not student.identities.exists()


def test_linking_takes_the_password_and_can_be_undone(school, student_client, student):
    assert "not your password" in link(school, student_client, password="a guess").text
    assert not Identity.objects.exists()
    assert "as ada@example.edu" in link(school, student_client).text
    assert student_client.post("/accounts/link/", {"password": PASSWORD}).url.endswith("profile/")
    go_through(school, elsewhere := Client())
    assert who(elsewhere) == student
    assert "not your password" in student_client.post("/accounts/unlink/", {"password": "?"}).text
    student_client.post("/accounts/unlink/", {"password": PASSWORD})
    assert not Identity.objects.exists()


def test_linking_needs_the_same_session_from_start_to_end(school, student_client, instructor):
    assert Client().get("/accounts/sso/?to=link").url == "/accounts/profile/"
    back = school.answer(student_client.get("/accounts/sso/?to=link").url, sub="ada")
    student_client.force_login(instructor)
    assert student_client.get(back).status_code == 400
    student_client.post("/accounts/link/", {"password": PASSWORD})
    assert not Identity.objects.exists()


def test_a_school_account_opens_only_one_account(school, student_client, student):
    go_through(school, student_client, start="/accounts/sso/?to=link")
    go_through(school, Client())
    meanwhile = student_client.post("/accounts/link/", {"password": PASSWORD})
    again = go_through(school, student_client, start="/accounts/sso/?to=link")
    assert meanwhile.status_code == again.status_code == 409
    assert who(student_client) == student
    assert not student.identities.exists()


def test_without_a_password_linking_needs_a_recent_sign_in(school, signed_in):
    user = User.objects.create_user("launched")
    client = signed_in(user)
    User.objects.update(last_login=timezone.now() - timedelta(hours=1))
    assert "Sign in again first" in link(school, client).text
    assert "Linked." in link(school, signed_in(user)).text


@pytest.fixture
def made_by_roster(instructor):
    classroom = roster.create_class("Logic", instructor)
    [(_, password)] = roster.add_students(classroom, [User(username="ada")]).created
    return classroom.members.get(), password


def test_a_password_that_an_instructor_knows_cannot_link(school, signed_in, made_by_roster):
    member, password = made_by_roster
    page = link(school, signed_in(member.student), password=password)
    assert "that your instructor does not know" in page.text
    assert not Identity.objects.exists()


def test_no_reset_from_a_class_opens_a_linked_account(
    school, signed_in, instructor, made_by_roster
):
    member, _ = made_by_roster
    member.student.set_password(PASSWORD)
    member.student.save()
    assert roster.may_reset_password(member, instructor)
    link(school, signed_in(member.student))
    teacher = signed_in(instructor)
    assert "only the school can reset it" in teacher.get(member.get_absolute_url()).text
    assert teacher.post(f"/members/{member.pk}/password/").status_code == 403
    with pytest.raises(PermissionDenied):
        roster.reset_password(member, by=factories.make_administrator())
    assert User.objects.get(username="ada").check_password(PASSWORD)


def test_the_school_takes_back_an_account_that_was_reset_while_it_was_off(
    school, client, instructor, made_by_roster
):
    member, _ = made_by_roster
    lent = roster.reset_password(member, by=instructor)
    identities.link(member.student, "ada", "")
    go_through(school, client)
    assert client.get("/history/").status_code == 200
    assert not who(client).check_password(lent)


def test_an_account_from_the_school_has_no_password_to_change_reset_or_fall_back_on(school, client):
    go_through(school, client)
    assert "Change password" not in client.get("/accounts/profile/").text
    assert "No password to change" in client.post("/accounts/password/").text
    assert not list(ResetLinkForm().get_users("ada@example.edu"))
    assert client.post("/accounts/unlink/").url == "/accounts/profile/"
    assert Identity.objects.exists()


def test_deleting_the_account_is_confirmed_at_the_school(school, client, instructor):
    go_through(school, client)
    ada, typed = who(client), {"username": "Ada@example.edu"}
    roster.join(roster.create_class("Logic", instructor), ada)
    start = link_named(client.post("/accounts/delete/", typed), "Confirm with your school account")
    assert asked_for(client.get(start))["prompt"] == "login"
    assert failures.SomeoneElse.title in go_through(school, client, "ben", start).text
    assert client.post("/accounts/delete/", typed).status_code == 200

    assert go_through(school, client, start=start).url == "/accounts/delete/"
    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        assert "Confirm with your school" in client.post("/accounts/delete/", typed).text
    assert "not your username" in client.post("/accounts/delete/", {"username": "ben"}).text
    assert client.post("/accounts/delete/", typed).url == "/"
    assert not Identity.objects.exists()
    go_through(school, client)
    assert who(client).pk != ada.pk


def test_an_old_sign_in_at_the_school_confirms_nothing(school, client):
    go_through(school, client)
    reissue(school, auth_time=int(timezone.now().timestamp()) - 3600)
    page = go_through(school, client, start="/accounts/sso/?to=confirm")
    assert failures.NotAsked.title in page.text
    assert "Delete my account" not in client.get("/accounts/delete/").text


def test_with_passwords_off_only_administrators_use_one(passwords_off, client, student, instructor):
    administrator = factories.make_administrator()
    for user in (student, instructor, administrator):
        page = client.post("/accounts/login/", {"username": user.username, "password": PASSWORD})
        assert who(client) == (user if user.is_superuser else None)
        assert user.is_superuser or "Everyone else signs in with their school" in page.text


def test_with_passwords_off_nobody_signs_up_and_only_administrators_reset(
    passwords_off, client, student
):
    chosen = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post("/accounts/signup/?next=/a/", chosen).url == "/accounts/login/?next=%2Fa%2F"
    assert "/accounts/signup/" not in client.get("/").text + client.get("/accounts/login/").text
    administrator = factories.make_administrator()
    User.objects.update(email="shared@example.edu")
    assert list(ResetLinkForm().get_users("shared@example.edu")) == [administrator]
    for user in User.objects.all():
        code, token = (
            urlsafe_base64_encode(b"%d" % user.pk),
            default_token_generator.make_token(user),
        )
        page = client.get(f"/accounts/reset/{code}/{token}/", follow=True)
        assert page.context["validlink"] == user.is_superuser


def test_with_passwords_off_a_class_makes_no_accounts(settings, signed_in, instructor):
    page = f"/classes/{roster.create_class('Logic', instructor).pk}/add/"
    for who_may, is_made in (("administrators", False), ("everyone", True)):
        settings.PASSWORD_SIGNIN = who_may
        signed_in(instructor).post(page, {"usernames": "ben", "create": "on"})
        assert User.objects.filter(username="ben").exists() == is_made


def test_with_passwords_off_an_open_session_can_still_link(passwords_off, school, student_client):
    assert "Unlink" not in link(school, student_client).text
    student_client.post("/accounts/unlink/", {"password": PASSWORD})
    assert Identity.objects.exists()
    assert "Confirm with your school" in student_client.get("/accounts/delete/").text


def test_nothing_shows_on_a_site_without_it(client, student_client, instructor):
    join = roster.create_class("Logic", instructor).get_join_url()
    pages = [client.get(f"/accounts/{name}/") for name in ("login", "signup", "reset")]
    pages += [student_client.get(f"/accounts/{name}/") for name in ("profile", "delete")]
    for page in (*pages, client.get(join)):
        assert page.status_code == 200
        assert "school" not in page.text
    assert "signed_out" not in student_client.post("/accounts/logout/").cookies
