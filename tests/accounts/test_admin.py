import pytest
from django.urls import reverse

from examsim.accounts.models import User
from tests import factories
from tests.questions.admin.pages import submit, texts


def url(name, *args):
    return reverse(f"admin:accounts_user_{name}", args=args)


def powers(user):
    user = User.objects.get(pk=user.pk)
    return user.is_staff, user.is_instructor, user.is_superuser


@pytest.fixture
def administrator(db):
    return factories.make_administrator()


@pytest.fixture
def client(signed_in, administrator):
    return signed_in(administrator)


def test_a_role_is_one_choice(client, student):
    for role, expected in [
        ("instructor", (True, True, False)),
        ("administrator", (True, True, True)),
        ("student", (False, False, False)),
    ]:
        submit(client, url("change", student.pk), {"role": role})
        assert powers(student) == expected
    assert not student.groups.exists()


def test_the_list_makes_and_dismisses_instructors(client, student):
    client.post(url("changelist"), {"action": "make_instructor", "_selected_action": student.pk})
    assert texts(client.get(url("changelist"), {"role": "instructor"}), "tbody th") == ["student"]
    client.post(url("changelist"), {"action": "dismiss_instructor", "_selected_action": student.pk})
    assert powers(student) == (False, False, False)


def test_a_new_instructor_and_a_new_password(client):
    passwords = dict.fromkeys(("password1", "password2"), factories.PASSWORD)
    submit(client, url("add"), {"username": "tutor", "role": "instructor", **passwords})
    tutor = User.objects.get(username="tutor")
    assert powers(tutor) == (True, True, False)
    address = reverse("admin:auth_user_password_change", args=[tutor.pk])
    assert texts(client.get(address), "h1") == ["Set a password for tutor"]
    client.post(address, dict.fromkeys(passwords, "another long phrase"))
    tutor.refresh_from_db()
    assert tutor.check_password("another long phrase")


def test_a_taken_username_is_refused_in_any_case(client, student, instructor):
    refusal = submit(client, url("change", instructor.pk), {"username": "STUDENT"})
    assert "That username is taken." in refusal.text


def test_administrators_cannot_lock_themselves_out(client, administrator):
    submit(client, url("change", administrator.pk), {"role": "student", "is_active": None})
    client.post(url("delete", administrator.pk), {"post": "yes"})
    assert powers(administrator) == (True, True, True)
    assert client.get(url("changelist")).status_code == 200


def test_deleting_accounts_leaves_others_results(client, instructor, student, exam):
    leaver = factories.make_user("leaver")
    exam.editors.add(instructor)
    assignment = factories.make_assignment(factories.make_class(instructor, student, leaver), exam)
    factories.complete(factories.start_assignment(leaver, assignment))
    kept = factories.complete(factories.start_assignment(student, assignment))
    ticked = {"action": "delete_selected", "_selected_action": [leaver.pk, instructor.pk]}
    client.post(url("changelist"), ticked | {"post": "yes"})
    assert sorted(map(str, User.objects.all())) == ["administrator", "student"]
    assert exam.attempts.get() == kept
    assert (exam.attempts.get().score.percent, kept.items.count()) == (100, 6)


def test_instructors_cannot_manage_users(signed_in, instructor):
    client = signed_in(instructor)
    assert client.get(url("changelist")).status_code == 403
    assert client.post(url("change", instructor.pk), {"role": "administrator"}).status_code == 403


def test_dismissing_says_who_was_left_as_they_were(client, administrator, instructor, student):
    chosen = [administrator.pk, instructor.pk, student.pk]
    data = {"action": "dismiss_instructor", "_selected_action": chosen}
    assert texts(client.post(url("changelist"), data, follow=True), "main > .notice") == [
        "Now a student: instructor.",
        "Already a student: student.",
        "Still an administrator: administrator. Change that role on the account’s own page.",
    ]
    assert (powers(administrator), powers(instructor)) == ((True,) * 3, (False,) * 3)
