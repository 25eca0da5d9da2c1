import subprocess
import sys
from datetime import timedelta

import jwt
import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from examsim._lti.models import Identity, Platform
from examsim.accounts.models import User
from examsim.classes._housekeeping import archiving, deleting
from examsim.classes.models import Classroom
from tests import factories
from tests.classes.crawling import crawl, refusals
from tests.classes.posting import send
from tests.factories import words
from tests.lti.lms import ASSISTANT, CLAIM, INSTRUCTOR, LEARNER, MEMBERSHIP, key_pair
from tests.lti.school import School, is_signed_in, soup

ELSEWHERE = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#"


def assert_refused(response, reason):
    assert (response.status_code, is_signed_in(response.client)) == (403, False)
    assert reason in words(response)
    assert "frame-ancestors *" in response["Content-Security-Policy"]
    assert not response.has_header("X-Frame-Options")


@pytest.mark.parametrize("lms", ["moodle", "canvas"], indirect=True)
def test_a_student_arrives_signed_in_at_the_assignment(school, lms, assignment):
    lms.enrol("ben", [*LEARNER, f"{ELSEWHERE}Instructor", f"{ELSEWHERE}Administrator"])
    for _ in range(2):
        page = school.click("ben")
        assert page.redirect_chain == [(assignment.get_absolute_url(), 302)]
    assert ("Midterm" in words(page), "Ben Example" in words(page)) == (True, True)
    assert "frame-ancestors 'none'" in page["Content-Security-Policy"]
    ben = school.user("ben")
    assert (ben.memberships.get().classroom.name, ben.has_usable_password()) == ("Course c1", False)


def test_in_a_frame_it_offers_a_tab_of_its_own(school, lms, assignment, client):
    page = client.get(lms.login_url("ada", "a1"), headers={"Sec-Fetch-Dest": "iframe"})
    link = soup(page).select_one("a[target=_blank]")["href"]
    assert client.get(link)["Location"].startswith(f"{lms.url}/auth?")
    picking = client.get(lms.login_url("teacher", "c1"), headers={"Sec-Fetch-Dest": "iframe"})
    assert picking.status_code == 302


def test_a_launch_with_any_wrong_claim_gets_a_page_and_no_session(school, assignment):
    now = timezone.now().timestamp()
    for claims, reason in [
        ({"iss": "https://other.example"}, "names another issuer"),
        ({"aud": "other"}, "addressed to another tool"),
        ({"azp": "other"}, "addressed to another tool"),
        ({"aud": ["client-1", "other"], "azp": None}, "addressed to another tool"),
        ({"nonce": "other"}, "belongs to another sign-in"),
        ({"exp": now - 90}, "has expired"),
        ({"exp": None}, "when it expires"),
        ({"iat": now + 600}, "dated in the future"),
        ({"sub": None}, "who you are"),
        ({"sub": "a\0b"}, "who you are"),
        ({f"{CLAIM}version": "1.1"}, "not LTI 1.3"),
        ({f"{CLAIM}deployment_id": None}, "not listed here"),
        ({f"{CLAIM}message_type": "LtiSubmissionReviewRequest"}, "does not take"),
        ({f"{CLAIM}context": "c1"}, "from a course"),
        ({f"{CLAIM}context": {"id": "unknown"}}, "yet to set this up"),
        ({f"{CLAIM}resource_link": None}, "names no link"),
        ({f"{CLAIM}roles": [f"{MEMBERSHIP}#Mentor", f"{ELSEWHERE}Instructor"]}, "Only a course’s"),
        (
            {
                f"{CLAIM}roles": [
                    *LEARNER,
                    "http://purl.imsglobal.org/vocab/lti/system/person#TestUser",
                ]
            },
            "The test student is kept out",
        ),
    ]:
        assert_refused(school.click("ada", claims=claims), reason)
    slightly_off = {"iat": now + 30, "aud": ["other", "client-1"]}
    assert is_signed_in(school.click("ada", claims=slightly_off).client)


def test_a_replayed_stale_or_borrowed_launch_is_refused(school, assignment, clock):
    client, form = school.begin("ada", "a1")
    cookies = {name: morsel.value for name, morsel in client.cookies.items()}
    assert client.post("/lti/launch/", form).status_code == 302
    (again := Client()).cookies.load(cookies)
    assert_refused(again.post("/lti/launch/", form), "used already")

    _, form = school.begin("ada", "a1")
    assert_refused(Client().post("/lti/launch/", form), "did not begin this launch")

    client, form = school.begin("ada", "a1")
    clock.shift(timedelta(minutes=11))
    assert_refused(client.post("/lti/launch/", form), "too old")


def test_only_the_platforms_own_signature_counts(school, lms, assignment):
    for forge in (
        lambda claims: jwt.encode(claims, None, "none"),
        lambda claims: jwt.encode(claims, "a shared secret of thirty-two bytes", "HS256"),
        lambda claims: jwt.encode(claims, key_pair("another")[0], "RS256"),
        lambda claims: "not.a.token",
        lambda claims: "é",
    ):
        client, form = school.begin("ada", "a1")
        claims = jwt.decode(form["id_token"], options={"verify_signature": False})
        refused = client.post("/lti/launch/", form | {"id_token": forge(claims)})
        assert_refused(refused, "not signed with a key")


def test_keys_are_kept_and_a_new_one_is_fetched(school, lms, assignment, clock, impatient):
    before = lms.count("/keys")
    lms.faults["/keys"] = "silence"
    assert is_signed_in(school.click("ada").client)
    lms.use_key("another")
    assert_refused(school.click("ada"), "did not answer")
    assert_refused(school.click("ada"), "Try again in a minute")
    assert lms.count("/keys") == before + 1
    lms.faults.clear()
    clock.shift(timedelta(seconds=11))
    assert is_signed_in(school.click("ada").client)


def test_only_listed_deployments_of_active_registrations_launch(school, lms, assignment, client):
    Platform.objects.update(deployments="7, 8")
    assert_refused(school.click("ada"), "not listed here (1)")
    Platform.objects.update(deployments="7, 1", is_active=False)
    assert_refused(client.get(lms.login_url("ada", "a1")), "is not registered here")
    assert_refused(client.get("/lti/login/"), "This address is for an LMS")


def test_nobody_is_matched_by_email_or_across_registrations(lms_of, clock, exam):
    local = factories.make_user("ada", email="ada@example.org")
    schools = [School(lms_of("canvas", client_id=each), clock) for each in ("client-1", "another")]
    for right, school in enumerate(schools):
        assignment = school.add(exam)
        school.click("ada")
        school.sit("ada", assignment, right)
    schools[0].wait()
    assert len({local, *(school.user("ada") for school in schools)}) == 3
    assert [school.lms.grades() for school in schools] == [{"ada": (0, 6)}, {"ada": (1, 6)}]


def test_a_launch_replaces_whoever_was_signed_in(school, assignment, signed_in):
    other = factories.make_user("other", lent_seed="seed", must_choose_password=True)
    page = school.click("ada", client=signed_in(other))
    assert page.context["user"] == school.user("ada")


def test_an_instructor_runs_the_class_and_never_the_admin(school, assignment):
    school.sit("ada", assignment)
    page = school.click("teacher")
    assert page.redirect_chain == [(f"/assignments/{assignment.pk}/live/", 302)]
    teacher = Client()
    teacher.force_login(school.user("teacher"))
    assert teacher.get("/admin/").status_code == 302
    assert teacher.post("/classes/", {"name": "Mine"}).status_code == 403
    stranger = factories.make_class(factories.make_instructor("stranger"))
    assert teacher.get(stranger.get_absolute_url()).status_code == 404
    found = crawl(teacher, "/classes/")
    assert refusals(found) == []
    assert not [each for each in found if "/admin/" in each[1]]
    send(teacher, f"/classes/{assignment.classroom_id}/edit/", name="Renamed")
    assert school.user("teacher").taught_classes.get().name == "Renamed"


def test_a_role_follows_each_launch(school, lms, assignment):
    classroom = assignment.classroom
    school.sit("ada", assignment)

    def places():
        ada = school.user("ada")
        assists = classroom.assistants.filter(user=ada, accepted=True)
        return [each.exists() for each in (ada.memberships, assists, ada.taught_classes)]

    for roles, expected, may_edit in [
        (ASSISTANT, [False, True, False], 404),
        (INSTRUCTOR, [False, False, True], 200),
        (LEARNER, [True, False, False], 404),
    ]:
        lms.enrol("ada", roles)
        page = school.click("ada")
        assert (page.status_code, places()) == (200, expected)
        assert page.client.get(f"/assignments/{assignment.pk}/edit/").status_code == may_edit
    assert "66%" in words(page)


def test_an_instructor_cannot_reset_a_linked_accounts_password(school, assignment, teacher):
    ada = school.user("ada")
    ada.memberships.update(made_account=True)
    member = ada.memberships.get()
    assert "They sign in from your LMS" in words(teacher.get(member.get_absolute_url()))
    assert teacher.post(f"/members/{member.pk}/password/").status_code == 403
    assert not school.user("ada").has_usable_password()


def test_an_administrator_or_a_closed_account_is_never_signed_in(school, assignment):
    ada = User.objects.filter(pk=school.user("ada").pk)
    ada.update(is_superuser=True)
    assert_refused(school.click("ada"), "cannot sign in this site’s administrators")
    ada.update(is_superuser=False, is_active=False)
    assert_refused(school.click("ada"), "turned off")


def test_one_who_deletes_their_account_can_come_back_as_new(school, assignment):
    school.sit("ada", assignment)
    client = Client()
    school.click("ada", client=client)
    assert "No password to change" in words(client.get("/accounts/password/"))
    client.post("/accounts/delete/", {"username": school.user("ada").username})
    assert not Identity.objects.filter(subject="ada").exists()
    assert is_signed_in(school.click("ada").client)


def test_an_archived_class_takes_nobody_and_a_deleted_one_starts_again(school, lms, assignment):
    archiving.archive(assignment.classroom, now=timezone.now())
    lms.enrol("ben")
    assert_refused(school.click("ben"), "has been archived")
    assert "This class has been archived" in words(school.click("ada"))
    assert_refused(school.click("teacher", "c1"), "Restore it")
    deleting.delete_class(assignment.classroom, now=timezone.now())
    assert_refused(school.click("ada"), "yet to set this up")
    assert "assignment was deleted" in words(school.click("teacher"))
    assert Classroom.objects.get().pk != assignment.classroom_id


def test_the_keys_are_public_and_stay_the_same(db, client):
    (key,) = client.get("/lti/keys/").json()["keys"]
    assert set(key) == {"kty", "alg", "use", "kid", "n", "e"}
    assert client.get("/lti/keys/").json() == {"keys": [key]}


def test_a_site_without_an_lms_shows_none_and_loads_no_library_for_one(db, signed_in):
    administrator = factories.make_administrator()
    classroom, client = factories.make_class(administrator), signed_in(administrator)
    for url in ("/", "/admin/", classroom.get_absolute_url()):
        assert not soup(client.get(url)).select(f"[href*=lti], [href$='/{classroom.pk}/lms/']")
    assert client.get(f"/classes/{classroom.pk}/lms/").status_code == 404
    script = (
        "import sys, examsim.wsgi, examsim._lti.courier;"
        "print([m for m in ('requests', 'joserfc', 'cryptography') if m in sys.modules])"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout.strip() == "[]", run.stderr


def test_the_password_page_sends_them_to_their_course(school, assignment):
    page = words(school.click("ada").client.get(reverse("password_change")))
    assert f"a link in your course in {Platform.objects.get()}" in page
    assert "your school" not in page
