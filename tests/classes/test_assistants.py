import pytest
from django.utils import timezone

from examsim.classes import roster
from examsim.classes._people import assistant_roles
from examsim.classes.models import Assistant
from questions._bank import editing
from questions.formats import ImageRecord
from tests import factories
from tests.factories import words

pytestmark = pytest.mark.django_db


@pytest.fixture
def helper():
    return factories.make_user("helper")


def appoint(classroom, user):
    assistant_roles.accept(assistant_roles.invite(classroom, user))


def test_an_assistant_is_asked_accepts_gives_time_and_is_removed(
    teacher, classroom, assignment, student, helper, signed_in
):
    client, live = signed_in(helper), f"/assignments/{assignment.pk}/live/"
    attempt = factories.start_assignment(student, assignment)
    for _ in range(2):
        teacher.post(f"/classes/{classroom.pk}/assistants/", {"username": " Helper "})
    assert "You are asked to assist in “Class”" in words(client.get("/"))
    assert client.get(live).status_code == 404

    client.post(f"/classes/{classroom.pk}/assist/", {"accept": ""})
    assert f'href="/classes/{classroom.pk}/"' in client.get("/").text
    client.post(live, {"minutes": 7})
    attempt.refresh_from_db()
    helper.refresh_from_db()
    assert (attempt.extra_minutes, helper.is_staff) == (7, False)
    assert [each.username for each in classroom.instructors.all()] == ["instructor"]

    teacher.post(f"/classes/{classroom.pk}/assistants/{helper.pk}/remove/")
    assert client.get(live).status_code == 404
    assert "Assisting" not in words(client.get("/"))


def test_declining_or_stepping_down_ends_the_role(classroom, helper, signed_in):
    for begin in (assistant_roles.invite, appoint):
        begin(classroom, helper)
        signed_in(helper).post(f"/classes/{classroom.pk}/assist/")
        assert not Assistant.objects.exists()


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("student", "student is in this class’s gradebook"),
        ("instructor", "already an instructor"),
        ("nobody", "Nobody has the username “nobody”"),
    ],
)
def test_who_cannot_be_asked(teacher, classroom, name, why):
    assert why in words(teacher.post(f"/classes/{classroom.pk}/assistants/", {"username": name}))
    assert not Assistant.objects.exists()


def test_nobody_is_both_student_and_assistant(classroom, helper, signed_in):
    appoint(classroom, helper)
    reply = signed_in(helper).post(classroom.get_join_url(), follow=True)
    assert "you cannot join it as a student" in words(reply)
    assert roster.add_students(classroom, [helper]).invited == []
    assert not helper.memberships.exists()

    other = factories.make_user("other")
    role = assistant_roles.invite(classroom, other)
    roster.join(classroom, other)
    with pytest.raises(assistant_roles.RoleConflict):
        assistant_roles.accept(role)


def test_another_class_cannot_take_over_an_assistants_account(classroom, helper):
    stranger = factories.make_instructor("stranger")
    member = factories.make_class(stranger, helper).members.get()
    member.made_account = True
    member.save()
    roster.reset_password(member, by=stranger, now=timezone.now())
    with pytest.raises(assistant_roles.RoleConflict, match="knows your password"):
        appoint(classroom, member.student)
    classroom.assistants.update(accepted=True)
    assert not roster.may_reset_password(member, stranger)


def test_an_assistant_sees_the_images_of_the_paper_and_no_others(
    classroom, student, helper, signed_in
):
    images = [ImageRecord(f"<svg>{n}</svg>".encode(), "image/svg+xml") for n in range(2)]
    editing.store_images(images)
    exams = [
        factories.make_exam(
            f"e{n}", records=[factories.record(stem=f"![a](image:{image.digest})")], length=1
        )
        for n, image in enumerate(images)
    ]
    assignment, client = factories.make_assignment(classroom, exams[0]), signed_in(helper)

    def seen():
        return [client.get(f"/images/{image.digest}/").status_code for image in images]

    role = assistant_roles.invite(classroom, helper)
    assert seen() == [404, 404]
    assistant_roles.accept(role)
    assert seen() == [200, 404]
    factories.start_assignment(student, assignment)
    assert seen() == [200, 404]
