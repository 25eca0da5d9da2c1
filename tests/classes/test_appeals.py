import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from examsim.attempts.models import Appeal, Attempt, Override
from examsim.classes import roster
from examsim.classes._housekeeping import archiving, deleting, leaving
from examsim.classes._people import assistant_roles
from examsim.classes.models import Assignment, Regrade
from questions._bank import editing
from questions.models import ProblemReport, Question
from tests import factories
from tests import kinds_of_question as samples
from tests.classes.pressing import press
from tests.factories import words


@pytest.fixture
def appeal_on(classroom, student, signed_in):
    """On an exam that the class's instructor cannot edit."""

    def send(record=None, *, by=student, choose=lambda item: item.as_shown("C"), **fields):
        if not (assignment := Assignment.objects.first()):
            exam = factories.make_exam(records=[record or samples.single()], length=1)
            assignment = factories.make_assignment(classroom, exam, **fields)
        roster.join(classroom, by)
        attempt = factories.complete(factories.start_assignment(by, assignment), choose)
        signed_in(by).post(f"/attempts/{attempt.pk}/1/report/", {"message": f"Plea of {by}"})
        return attempt.appeals.get()

    return send


@pytest.fixture
def assistant(classroom, signed_in):
    user = factories.make_user("helper")
    assistant_roles.accept(assistant_roles.invite(classroom, user))
    return signed_in(user)


def address(appeal):
    return f"/assignments/{appeal.attempt.assignment_id}/appeals/{appeal.pk}/"


def rulings(page):
    return [e["value"] for e in BeautifulSoup(page.text, "html.parser").select("[name=ruling]")]


def percents():
    return [attempt.score.percent for attempt in Attempt.objects.order_by("started_at")]


def test_staff_are_told_read_it_as_it_was_sat_and_reply(
    appeal_on, teacher, assistant, classroom, student_client
):
    appeal = appeal_on()
    appeal.attempt.items.update(order="CAB")
    editing.update_question(Question.objects.get(), factories.record("rewritten"))
    for client in (teacher, assistant):
        assert "1 appeal on “Midterm” (Class) waits" in words(client.get("/"))
        assert "Answer 1 appeal" in words(client.get(classroom.get_absolute_url()))
        assert "Appeals 1 waiting" in words(client.get(address(appeal).rsplit("/", 2)[0] + "/"))
        page = client.get(address(appeal))
        assert "Plea of student" in words(page)
        assert "Which is a tree? A Moss ✕ Student’s choice B Oak ✓ Correct C Fern" in words(page)

    for _ in range(2):
        assert press(assistant, page, "Send", reply="Moss has no trunk.").status_code == 302
    assert "appeal" not in words(teacher.get("/"))
    assert "was resolved this week" in words(student_client.get("/"))
    for path in ("/reports/", f"/attempts/{appeal.attempt_id}/review/"):
        assert "The mark stands. Moss has no trunk." in words(student_client.get(path))
    assert "Midterm" in words(student_client.get("/reports/"))
    assert percents() == [0]


def test_an_assistant_is_offered_and_allowed_only_a_reply(appeal_on, teacher, assistant):
    appeal = appeal_on()
    offered = rulings(teacher.get(address(appeal)))
    assert offered == ["leave", "mark", "accepted", "rekeyed", "credited", "dropped"]
    page = assistant.get(address(appeal))
    assert rulings(page) == ["leave"]
    for ruling in offered[1:]:
        typed = {"ruling": ruling, "reply": "Yes", "reason": "Yes", "marks": "1", "apply": ""}
        assert "That ruling is not open" in words(press(assistant, page, "Send", **typed))
    override = f"/assignments/{appeal.attempt.assignment_id}/override/{appeal.attempt_id}/"
    assert assistant.get(override).status_code == 404
    assert (percents(), Appeal.objects.get().outcome) == ([0], "")


def test_one_students_mark_is_changed_after_a_preview(appeal_on, teacher, student_client):
    appeal, _ = appeal_on(), appeal_on(by=factories.make_user("other"))
    page = teacher.get(address(appeal))
    assert "Give a number" in words(press(teacher, page, "Preview", ruling="mark", reply="Half"))
    preview = press(teacher, page, "Preview", ruling="mark", marks="0.5", reply="Half right")
    assert "Question 1 0 of 1 point 0.5 of 1 point" in words(preview)
    assert percents() == [0, 0]
    for _ in range(2):
        assert press(teacher, preview, "Apply").status_code == 302
    assert (percents(), Override.objects.get().reason) == ([50, 0], "Half right")

    press(teacher, teacher.get(address(appeal)), "Replace", reply="Half right, I meant")
    assert "The mark was changed. Half right, I meant" in words(student_client.get("/reports/"))


@pytest.mark.parametrize("record", samples.every_kind()[:-1], ids=lambda record: record.id)
def test_the_students_answer_is_accepted_for_everybody(appeal_on, teacher, signed_in, record):
    def choose(item):
        # The list of the last blank holds only its own choices.
        return (
            '["Lyon", "1789", "Loire"]' if record.id == "blanks" else factories.wrong_answer(item)
        )

    appeal = appeal_on(record, choose=choose)
    others = [appeal_on(by=factories.make_user(name), choose=choose) for name in ("ann", "bo")]
    page = teacher.get(address(appeal))
    typed = {"reply": "For you", "reason": "For all", "others": [others[0].pk]}
    preview = press(teacher, page, "Preview", ruling=rulings(page)[2], **typed)
    assert "Scores that change 3" in words(preview)
    for _ in range(2):
        assert press(teacher, preview, "Apply").status_code == 302
    appeal_on(by=factories.make_user("late"), choose=factories.right_answer)
    assert percents() == [100] * 4
    assert Regrade.objects.get().reason == "For all"
    assert [a.outcome for a in Appeal.objects.order_by("pk")] == ["regraded", "regraded", "", ""]
    assert "For you" not in words(signed_in(others[1].attempt.student).get("/reports/"))


def test_the_preview_keeps_to_the_students_letters(appeal_on, teacher):
    appeal = appeal_on()
    appeal.attempt.items.update(order="CAB")
    typed = {"ruling": "accepted", "reply": "Yes", "reason": "Yes"}
    preview = press(teacher, teacher.get(address(appeal)), "Preview", **typed)
    assert "At present the key is B. Afterwards the key is B or A" in words(preview)


def test_a_written_answer_is_marked_again_even_by_an_assistant(appeal_on, assistant, instructor):
    appeal = appeal_on(samples.written(), choose=factories.wrong_answer)
    factories.give_marks(appeal.attempt.items.get(), 25, by=instructor)
    page = BeautifulSoup(assistant.get(address(appeal)).text, "html.parser")
    marking = assistant.get(page.find("a", string="Mark it again")["href"])
    assert "It reflects the sea." in words(marking)


def test_two_people_do_not_answer_over_each_other(appeal_on, teacher, assistant):
    appeal = appeal_on()
    preview = press(
        teacher,
        teacher.get(address(appeal)),
        "Preview",
        ruling="credited",
        reply="Yes",
        reason="Ok",
    )
    press(assistant, assistant.get(address(appeal)), "Send", reply="No, sorry")
    stopped = press(teacher, preview, "Apply")
    assert "was answered while you had it open" in words(stopped)
    assert "No, sorry" in words(stopped)
    assert percents() == [0]
    press(teacher, press(teacher, stopped, "Preview"), "Apply")
    assert (percents(), ProblemReport.objects.get().reply) == ([100], "Yes")


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_reply_waits_while_the_key_is_held_back(appeal_on, teacher, student_client, is_deleted):
    appeal = appeal_on()
    if is_deleted:
        Question.objects.get().delete()
    Assignment.objects.update(release="by_hand", answers_at=None, holds_scores=True)
    page = teacher.get(address(appeal))
    press(teacher, press(teacher, page, "Preview", ruling="mark", marks="1", reply="Oak"), "Apply")
    held = words(student_client.get("/reports/"))
    assert "There is a reply" in held
    assert "Oak" not in held
    assert "mark was changed" not in held
    Assignment.objects.update(answers_at=timezone.now())
    assert "The mark was changed. Oak" in words(student_client.get("/reports/"))


def test_a_reply_is_not_had_by_a_bookmark_during_a_resit(
    appeal_on, teacher, student, student_client
):
    appeal = appeal_on(attempts_allowed=2)
    press(teacher, teacher.get(address(appeal)), "Send", reply="It is the oak")
    bookmark = f"/attempts/{appeal.attempt_id}/1/bookmark/?on=1"
    assert "It is the oak" in words(student_client.post(bookmark))
    factories.start_assignment(student, Assignment.objects.get())
    assert "It is the oak" not in words(student_client.post(bookmark))


def test_a_deleted_question_can_be_appealed_and_again_after_a_reply(
    appeal_on, teacher, student_client
):
    first = appeal_on()
    Question.objects.get().delete()
    report = f"/attempts/{first.attempt_id}/1/report/"
    assert report in student_client.get(f"/attempts/{first.attempt_id}/review/").text
    student_client.post(report, {"message": first.report.message})
    assert Appeal.objects.count() == 1
    press(teacher, teacher.get(address(first)), "Send", reply="No")
    tools = student_client.post(report, {"message": first.report.message})
    assert "Waiting for a reply" in words(tools)
    assert "1 appeal on" in words(teacher.get("/"))


def test_an_editor_reads_an_appeal_but_cannot_close_it(appeal_on, signed_in):
    appeal, editor = appeal_on(), factories.make_instructor("editor")
    appeal.attempt.exam.editors.add(editor)
    client, admin = signed_in(editor), f"/admin/questions/problemreport/{appeal.report_id}"
    page = words(client.get(f"{admin}/change/"))
    assert "Plea of student" in page
    assert "the class’s staff answer it" in page
    client.post(f"{admin}/change/", {"reply": "Done"})
    client.post(f"{admin}/delete/", {"post": "yes"})
    assert ProblemReport.objects.get().resolved_at is None
    assert client.get(address(appeal)).status_code == 404


def test_an_administrator_can_delete_a_student_who_appealed(appeal_on, student, signed_in):
    appeal_on()
    client = signed_in(factories.make_administrator())
    client.post(f"/admin/accounts/user/{student.pk}/delete/", {"post": "yes"})
    assert not Appeal.objects.exists()


def test_appeals_follow_their_class(appeal_on, teacher, classroom, student, student_client):
    appeal, now = appeal_on(), timezone.now()
    assert [end.text for end in archiving.loose_ends(classroom, now=now)] == ["1 appeal to answer"]
    leaving.remove(student.memberships.get(), now=now)
    assert teacher.get(address(appeal)).status_code == 404
    student_client.post(f"/attempts/{appeal.attempt_id}/1/report/", {"message": "To the editors"})
    assert (Appeal.objects.count(), ProblemReport.objects.count()) == (1, 2)
    deleting.delete_class(classroom, now=now)
    assert not Appeal.objects.exists()
    assert "Plea of student" in words(student_client.get("/reports/"))
