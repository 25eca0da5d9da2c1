"""A page that turns someone away says why."""

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from examsim.accounts._closing import close_account
from examsim.accounts.models import User
from examsim.attempts import lifecycle
from tests.factories import words

GONE = "has been deleted or made inactive"
ENDINGS = {
    "by its owner": lambda user: close_account(user, now=timezone.now()),
    "by an administrator": lambda user: user.delete(),
    "made inactive": lambda user: User.objects.update(is_active=False),
}


def test_a_student_is_told_why_the_admin_asks_them_to_sign_in(student_client, client):
    said = "which your account, student, cannot open"
    assert said in words(student_client.get("/admin/questions/exam/", follow=True))
    assert said not in words(student_client.get("/accounts/login/"))
    assert "cannot open" not in words(client.get("/admin/", follow=True))


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_browser_whose_account_is_gone_is_told_so(student, student_client, exam, ending):
    attempt = lifecycle.start_mock(student, exam, now=timezone.now())
    ENDINGS[ending](student)
    save = student_client.post(f"/attempts/{attempt.pk}/sync/", headers={"HX-Request": "true"})
    assert (save.status_code, save["X-Account-Gone"]) == (401, "1")
    page = words(student_client.post("/exams/sample/start/", {"page_id": ""}, follow=True))
    assert (GONE in page, "Sign in, and then try" in page) == (True, False)


def test_one_that_was_only_signed_out_is_not(student, student_client):
    student.set_password("changed on another device")
    student.save()
    refusal = student_client.get("/history/", headers={"HX-Request": "true"})
    assert (refusal.status_code, refusal.has_header("X-Account-Gone")) == (401, False)
    assert GONE not in words(student_client.get("/history/", follow=True))


def test_a_deleted_mocks_address_says_that_it_may_have_been(student, student_client, exam):
    address = lifecycle.start_mock(student, exam, now=timezone.now()).get_absolute_url()
    student_client.post("/exams/sample/reset/")
    assert "It may have been deleted" in words(student_client.get(address))


def test_a_refused_profile_leaves_the_name_in_the_header(student_client):
    refused = student_client.post("/accounts/profile/", {"first_name": "Unsaved", "email": "@"})
    page = BeautifulSoup(refused.text, "html.parser")
    assert page.select_one(".account-name").text == "student"
    assert page.select_one("[name=first_name]")["value"] == "Unsaved"
