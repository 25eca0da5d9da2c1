"""A page names its user to have them read with the session. The name itself opens nothing."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from examsim.accounts.models import User
from tests import factories


def history(client, named):
    return client.get("/history/", headers={"HX-Request": "true", "X-Page-User": str(named)})


def test_naming_the_user_saves_a_query(student_client, student):
    def queries(named):
        with CaptureQueriesContext(connection) as captured:
            assert history(student_client, named).status_code == 200
        return len(captured)

    assert queries(student.pk) == queries("") - 1


@pytest.mark.parametrize(
    "end_it",
    [
        lambda: Session.objects.all().delete(),
        lambda: Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1)),
        lambda: User.objects.update(is_active=False),
        lambda: User.objects.update(password="changed"),
        lambda: User.objects.all().delete(),
    ],
    ids=["signed out", "expired", "deactivated", "new password", "deleted"],
)
def test_a_sign_in_that_has_ended_stays_ended(student_client, student, end_it):
    end_it()
    assert history(student_client, student.pk).status_code == 401


def test_the_name_of_another_account_opens_nothing(student_client, client, student):
    twin = factories.make_user("twin")
    User.objects.update(password=student.password)
    assert history(student_client, twin.pk).status_code == 409
    client.logout()
    assert history(client, student.pk).status_code == 401


@pytest.mark.parametrize("named", ["9" * 18, "9" * 40, "ada", "-1"])
def test_a_name_that_is_nobodys_is_refused(student_client, named):
    assert history(student_client, named).status_code == 409
