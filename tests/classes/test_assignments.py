from datetime import UTC, datetime, timedelta

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from examsim.attempts import lifecycle
from examsim.attempts.models import GRACE
from examsim.classes import _papers, assigning, roster
from examsim.classes.models import Assignment
from tests import factories
from tests.factories import first_right, make_assignment, question_ids, start_assignment, words

MINUTE = timedelta(minutes=1)
FORM = {"attempts_allowed": 1, "counts": "best", "release": "at_once", "same_questions": "on"}


def length(attempt):
    attempt.refresh_from_db()
    return (attempt.deadline - attempt.started_at) / MINUTE


@pytest.mark.parametrize("size", [2, 40])
def test_the_queries_of_a_start_do_not_grow_with_the_paper(instructor, student, signed_in, size):
    first, client = factories.make_user("first"), signed_in(student)
    exam = factories.make_exam(size=size, length=size)
    assignment = make_assignment(factories.make_class(instructor, first, student), exam)
    signed_in(first).post(assignment.get_absolute_url(), follow=True)

    with CaptureQueriesContext(connection) as captured:
        page = client.post(assignment.get_absolute_url(), follow=True)
        count = sum("SAVEPOINT" not in query["sql"] for query in captured)
    assert f"Question {size} of {size}" in page.text
    # With the room.
    assert count == 15


def test_an_address_past_any_id_names_no_assignment(student_client):
    assert student_client.get(f"/assignments/{2**70}/").status_code == 404


def test_the_form_starts_on_an_instructors_only_exam(teacher, instructor, classroom, exam):
    def chosen():
        page = BeautifulSoup(teacher.get(f"/classes/{classroom.pk}/assign/").text, "html.parser")
        return page.select_one("#id_exam [selected]")["value"]

    own = factories.make_exam("own")
    exam.editors.clear()
    own.editors.add(instructor)
    assert chosen() == str(own.pk)
    exam.editors.add(instructor)
    assert chosen() == ""


@pytest.mark.parametrize("same_questions", [True, False])
def test_one_question_without_a_domain_is_not_on_every_quiz(classroom, student, same_questions):
    records = [factories.record(str(n), domain=["Alpha", "Beta"][n % 2]) for n in range(60)]
    exam = factories.make_exam(records=[*records, factories.record("lone")], length=5)
    quiz = make_assignment(classroom, exam, same_questions=same_questions)
    asked = question_ids(start_assignment(student, quiz))
    assert len(asked) == 5
    assert exam.questions.get(domain=None).pk not in asked


def test_an_exam_is_all_that_an_assignment_needs(teacher, classroom, exam, student_client):
    teacher.post(f"/classes/{classroom.pk}/assign/", {**FORM, "exam": exam.pk})
    assignment = Assignment.objects.get()
    assert (assignment.title, assignment.question_count, assignment.minutes) == (exam.title, 6, 12)
    assert assignment.get_absolute_url() in student_client.get("/").text
    assert "Question 1 of 6" in student_client.post(assignment.get_absolute_url(), follow=True).text


def test_times_are_entered_and_shown_in_each_viewers_zone(teacher, classroom, exam, student_client):
    teacher.cookies["time_zone"], student_client.cookies["time_zone"] = "Europe/Paris", "Asia/Tokyo"
    teacher.post(
        f"/classes/{classroom.pk}/assign/",
        {**FORM, "exam": exam.pk, "opens_at": "2099-01-05T09:00"},
    )
    assert Assignment.objects.get().opens_at == datetime(2099, 1, 5, 8, tzinfo=UTC)
    assert "Opens 5 Jan, 17:00 JST" in words(student_client.get("/"))


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"question_count": 13}, "The exam has 12 published questions."),
        ({"closes_at": "2001-01-01T00:00"}, "It must close after it opens"),
        ({"release": "at_close"}, "Give a closing time"),
        ({"minutes": 0}, "greater than or equal to 1"),
    ],
)
def test_a_bad_assignment_is_refused_with_its_reason(teacher, classroom, exam, fields, error):
    response = teacher.post(f"/classes/{classroom.pk}/assign/", {**FORM, "exam": exam.pk, **fields})
    assert error in response.text
    assert not Assignment.objects.exists()


def test_only_an_editor_can_assign_an_exam_kept_for_assignments(teacher, classroom, instructor):
    kept = factories.make_exam("kept", assignments_only=True)
    url, form = f"/classes/{classroom.pk}/assign/", {**FORM, "exam": kept.pk}
    assert kept.title not in teacher.post(url, form).text
    assert not Assignment.objects.exists()
    kept.editors.add(instructor)
    teacher.post(url, form)
    assert Assignment.objects.get().exam == kept


def test_it_can_be_started_only_while_open_and_as_often_as_allowed(classroom, exam, student):
    now = timezone.now()
    assignment = make_assignment(
        classroom, exam, now=now, closes_at=now + 60 * MINUTE, attempts_allowed=2
    )
    for moment, reason in ((now - MINUTE, "not opened"), (assignment.closes_at, "has closed")):
        with pytest.raises(lifecycle.CannotStart, match=reason):
            start_assignment(student, assignment, now=moment)
    first = start_assignment(student, assignment, now=now)
    assert start_assignment(student, assignment, now=now) == first
    factories.complete(start_assignment(student, assignment, now=now + 20 * MINUTE))
    with pytest.raises(lifecycle.CannotStart, match="used every attempt"):
        start_assignment(student, assignment, now=now + 40 * MINUTE)


def test_an_assignment_cannot_be_discarded(assignment, student, student_client):
    attempt = start_assignment(student, assignment)
    student_client.post(f"/attempts/{attempt.pk}/discard/")
    assert student.attempts.get().is_open


@pytest.mark.parametrize(("counts", "grade"), [("first", "50%"), ("best", "100%"), ("last", "33%")])
def test_which_attempt_counts(classroom, exam, student, teacher, counts, grade):
    assignment = make_assignment(classroom, exam, attempts_allowed=4, counts=counts)
    for right in (3, 6, 2):
        factories.complete(start_assignment(student, assignment), first_right(right))
    start_assignment(student, assignment)
    assert f"student {grade}" in words(teacher.get(classroom.get_absolute_url()))


@pytest.mark.parametrize(("same", "forms"), [(True, 1), (False, 4)])
def test_the_same_or_different_questions(classroom, same, forms):
    assignment = make_assignment(
        classroom, factories.make_exam(size=60, length=20), same_questions=same
    )
    students = [roster.join(classroom, factories.make_user(f"s{n}")).student for n in range(4)]
    assert (
        len({frozenset(question_ids(start_assignment(s, assignment))) for s in students}) == forms
    )


def test_a_late_starter_is_told_the_time_they_really_have(
    classroom, exam, student, student_client, time_machine
):
    time_machine.move_to(now := timezone.now(), tick=False)
    assignment = make_assignment(classroom, exam, closes_at=now + 5 * MINUTE)
    classroom.members.update(extra_minutes=2)
    assert "you have 7 minutes , not the full time" in words(
        student_client.get(assignment.get_absolute_url())
    )
    assert length(start_assignment(student, assignment)) == 7


def test_standing_extra_time_reaches_an_attempt_under_way(
    teacher, assignment, student, student_client
):
    attempt, url = (
        start_assignment(student, assignment),
        student.memberships.get().get_absolute_url(),
    )
    teacher.post(url, {"extra_minutes": 1, "time_multiple": "1.5"})
    assert length(attempt) == 12 + 6 + 1
    receipt = student_client.post(f"/attempts/{attempt.pk}/sync/").json()
    assert receipt["deadline"] == int(attempt.deadline.timestamp() * 1000)
    teacher.post(url, {"extra_minutes": 0, "time_multiple": "1.25"})
    assert length(attempt) == 12 + 3


def test_time_given_once_goes_to_one_student_or_to_all(teacher, assignment, classroom, student):
    other = roster.join(classroom, factories.make_user("other"))
    attempts = [start_assignment(user, assignment) for user in (student, other.student)]
    teacher.post(f"/assignments/{assignment.pk}/live/", {"minutes": 5, "member": other.pk})
    teacher.post(f"/assignments/{assignment.pk}/live/", {"minutes": 2})
    assert list(map(length, attempts)) == [14, 19]


def test_a_new_time_limit_reaches_attempts_under_way_but_the_questions_stay(
    teacher, assignment, student
):
    attempt = start_assignment(student, assignment)
    teacher.post(
        f"/assignments/{assignment.pk}/edit/", {**FORM, "minutes": 30, "question_count": 2}
    )
    assignment.refresh_from_db()
    assert (length(attempt), assignment.question_count) == (30, 6)
    assert set(assignment.form) == question_ids(attempt)


def test_answers_due_at_the_close_wait_for_the_longest_extra_time(classroom, exam, student):
    now = timezone.now()
    assignment = make_assignment(classroom, exam, closes_at=now + 12 * MINUTE, release="at_close")
    member = student.memberships.get()
    assigning.set_extra_time(member, minutes=10, multiple=1, now=now)
    assert Assignment.objects.get().answers_at == now + 22 * MINUTE + GRACE
    start_assignment(student, assignment)
    assigning.grant_time(assignment, 5, member=member, now=now)
    assert Assignment.objects.get().answers_at == now + 27 * MINUTE + GRACE


def test_the_live_page_shows_who_has_started_how_far_and_who_is_done(
    teacher, assignment, classroom, student
):
    working, _ = (
        roster.join(classroom, factories.make_user(n)).student for n in ("working", "absent")
    )
    factories.complete(start_assignment(student, assignment), first_right(3))
    factories.answer(
        start_assignment(working, assignment),
        lambda item: factories.wrong_answer(item) if item.position < 3 else "",
    )
    text = words(teacher.get(f"/assignments/{assignment.pk}/live/", headers={"HX-Request": "true"}))
    assert text.startswith("Not started 1 Working 1 Done 1")
    assert "absent Not started – student Done 50% Fail working 2 of 6 answered" in text


def test_a_multiple_of_the_time_limit_follows_a_new_limit(teacher, assignment, classroom, student):
    classroom.members.update(time_multiple="1.5")
    attempt = start_assignment(student, assignment)
    teacher.post(f"/assignments/{assignment.pk}/live/", {"minutes": 2})
    teacher.post(f"/assignments/{assignment.pk}/edit/", {**FORM, "minutes": 31})
    assert (length(attempt), attempt.extra_minutes) == (31 + 16 + 2, 16 + 2)


def test_time_given_as_answers_are_released_does_not_take_them_back(classroom, exam):
    now = timezone.now()
    stale = make_assignment(classroom, exam, closes_at=now + 12 * MINUTE, release="at_close")
    assigning.release_answers(Assignment.objects.get(), now=now)
    assigning.grant_time(stale, 5, member=None, now=now)
    assert Assignment.objects.get().is_released(now)


def test_an_edit_made_as_the_first_student_starts_keeps_their_form(assignment, student):
    stale = Assignment.objects.get()
    attempt = start_assignment(student, assignment)
    assigning.save_assignment(stale, now=timezone.now())
    assert set(Assignment.objects.get().form) == question_ids(attempt)


@pytest.mark.parametrize(
    "times", [{"closes_at": "9999-12-31T23:59"}, {"opens_at": "0001-01-01T00:00"}]
)
@pytest.mark.parametrize("zone", ["America/New_York", "Asia/Tokyo"])
def test_a_time_at_the_end_of_the_calendar_is_refused(teacher, classroom, exam, times, zone):
    teacher.cookies["time_zone"] = zone
    form = {**FORM, "exam": exam.pk, **times}
    response = teacher.post(f"/classes/{classroom.pk}/assign/", form, follow=True)
    assert "Give a year from 2000 to 2999." in response.text


def test_a_shorter_limit_never_puts_a_deadline_in_the_past(assignment, student):
    attempt = start_assignment(student, assignment)
    assignment.minutes = 2
    assigning.save_assignment(assignment, now=attempt.started_at + 7 * MINUTE)
    assert length(attempt) == 7


def test_a_new_way_of_releasing_forgets_the_old_date(teacher, classroom, exam):
    closes = timezone.now() + 60 * MINUTE
    assignment = make_assignment(classroom, exam, closes_at=closes, release="at_close")
    form = {**FORM, "exam": exam.pk, "release": "by_hand"}
    teacher.post(f"/assignments/{assignment.pk}/edit/", form)
    assert not Assignment.objects.get().is_released(closes + 60 * MINUTE)


def test_only_an_editor_can_keep_a_public_exam_for_assignments(
    teacher, assignment, instructor, client
):
    url = f"/assignments/{assignment.pk}/keep-exam/"
    assert teacher.post(url).status_code == 404
    assert client.get("/exams/sample/").status_code == 200
    assignment.exam.editors.add(instructor)
    teacher.post(url)
    assert client.get("/exams/sample/").status_code == 404


def test_a_plain_mock_is_told_beforehand_what_is_not_secret(teacher, classroom, exam, student):
    url, asked = f"/classes/{classroom.pk}/assign/", {**FORM, "exam": exam.pk}

    def notice(chosen):
        return words(teacher.get(url, {"exam": chosen}, headers={"HX-Request": "true"}))

    assert [notice(each) for each in (exam.pk, "", "x")] == ["", "", ""]
    running = factories.make_assignment(classroom, exam, question_count=3, title="Quiz")
    in_quiz = {entry.question_id for entry in _papers.form_of(running)}
    practised = list(exam.questions.exclude(pk__in=in_quiz)[:4])
    factories.practise(student, exam, [each.pk for each in practised])
    told = notice(exam.pk)
    assert "already been shown 4 of" in told
    assert "3 of this exam’s questions are in another running paper" in told
    assert all(each.stem in told for each in practised)

    refusal = teacher.post(url, {**asked, "leave_out": "on"})
    assert "a paper can have 5" in words(refusal)
    assert told in words(refusal)
    teacher.post(url, {**asked, "leave_out": "on", "question_count": 5})
    dealt = factories.question_ids(
        factories.start_assignment(student, classroom.assignments.latest("pk"))
    )
    assert len(dealt) == 5
    assert dealt.isdisjoint({*in_quiz, *(each.pk for each in practised)})
    # Untouched, the notice is no extra step.
    assert teacher.post(url, asked).url.endswith("/live/")


def test_the_notice_names_nothing_of_an_exam_that_is_anothers(teacher, classroom, student):
    private = factories.make_exam("private")
    factories.practise(student, private, private.questions.values_list("pk", flat=True))
    _papers.keep_for_assignments(private)
    url = f"/classes/{classroom.pk}/assign/?exam={private.pk}"
    assert words(teacher.get(url, headers={"HX-Request": "true"})) == ""
