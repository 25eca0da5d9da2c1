"""The LMS's gradebook follows the class's, however a grade changes."""

from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from examsim._lti import courier
from examsim._lti.models import Platform
from examsim.attempts.models import Ruling
from examsim.classes import assigning, regrading
from examsim.classes._late_answers import late_cases
from examsim.classes.models import Assignment
from tests import factories, kinds_of_question
from tests.attempts.test_late_answers import deliver
from tests.classes.posting import send, submit
from tests.factories import words
from tests.lti.lms import ASSISTANT
from tests.printing.desk import Desk

both = pytest.mark.parametrize("lms", ["moodle", "canvas"], indirect=True)


@pytest.fixture
def exam(db):
    return factories.make_exam(size=24)


@pytest.fixture
def grade(school, lms):
    """Ada's, in the LMS, a little later."""

    def look(**duration):
        school.wait(**duration)
        return lms.grades().get("ada")

    return look


def status(teacher, assignment):
    return words(teacher.get(f"/classes/{assignment.classroom_id}/lms/"))


def change(assignment, **fields):
    Assignment.objects.filter(pk=assignment.pk).update(**fields)
    assignment.refresh_from_db()


@both
def test_it_goes_once_and_again_after_a_regrade_or_an_override(school, lms, assignment, grade):
    attempt, by = school.sit("ada", assignment), school.user("teacher")
    assert (lms.grades(), grade(seconds=11), grade(), grade()) == ({}, *[(4, 6)] * 3)
    assert lms.count("/scores") == 1
    dropping = regrading.Proposal(attempt.items.first().revision, assignment, Ruling.DROPPED, "x")
    regrading.apply(dropping, by=by, now=timezone.now())
    assert grade() == (3, 5)
    factories.override(attempt, 6, 50, by=by)
    assert grade() == (3.5, 5)
    factories.override(attempt, None, 900, by=by)
    assert grade() == (4.5, 5)
    sent = lms.activities["a1"].scores["ada"]["submission"]["submittedAt"]
    assert sent == attempt.ended_at.isoformat(timespec="milliseconds")


def test_it_is_the_attempt_that_counts(school, assignment, grade):
    change(assignment, attempts_allowed=3)
    school.sit("ada", assignment, 5)
    school.sit("ada", assignment, 1)
    factories.start_assignment(school.user("ada"), assignment)
    assert grade() == (5, 6)
    change(assignment, counts="last")
    assert grade() == (1, 6)


def test_the_clock_ends_an_attempt_and_late_answers_follow(school, assignment, grade):
    attempt = factories.start_assignment(school.user("ada"), assignment)
    assert (grade(), grade(minutes=15)) == (None, (0, 6))
    deliver(attempt)
    assert grade() == (0, 6)
    tokens = [case.token for case in late_cases.waiting(assignment)]
    by, now = school.user("teacher"), timezone.now()
    late_cases.decide(assignment, tokens, accept=True, reason="", by=by, now=now)
    assert grade() == (4, 6)


@pytest.mark.parametrize("release", ["by_hand", "at_close"])
def test_held_scores_wait_for_the_answers(school, assignment, grade, teacher, release):
    closes_at = timezone.now() + timedelta(hours=1)
    change(assignment, holds_scores=True, release=release, closes_at=closes_at)
    assigning.schedule_release(assignment)
    school.sit("ada", assignment)
    assert grade() is None
    assert "1 held until the answers" in status(teacher, assignment)
    if release == "by_hand":
        assert grade(hours=2) is None
        assigning.release_answers(assignment, now=timezone.now())
    assert grade(hours=1) == (4, 6)


def test_every_kind_goes_in_points_once_it_is_marked(school, grade, signed_in):
    exam = factories.make_exam("kinds", records=kinds_of_question.every_kind(), length=9)
    assignment, by = school.add(exam), school.user("teacher")
    school.click("ada")
    essay = school.sit("ada", assignment, 9).items.get(kind="written")
    assert grade() is None
    assert "1 awaiting marks" in status(signed_in(by), assignment)
    for hundredths, total in ((400, 15.5), (125, 12.75)):
        essay.refresh_from_db()
        factories.give_marks(essay, hundredths, by=by)
        assert grade() == (total, 15.5)


def test_a_make_up_is_reached_by_the_same_link_and_fills_the_same_column(
    school, assignment, grade, teacher
):
    school.sit("ada", assignment, 1)
    assert grade() == (1, 6)
    member = school.user("ada").memberships.get()
    submit(teacher, f"/assignments/{assignment.pk}/make-up/", students=[member.pk])
    make_up = school.click("ada").context["assignment"]
    assert make_up.makes_up == assignment
    attempt = factories.start_assignment(member.student, make_up)
    assert grade() == (1, 6)
    factories.complete(attempt)
    assert grade() == (6, 6)


@both
def test_excusing_empties_the_cell(school, assignment, grade, teacher):
    school.sit("ada", assignment)
    assert grade() == (4, 6)
    member = school.user("ada").memberships.get()
    url = reverse("exception", args=[assignment.pk, member.pk])
    submit(teacher, url, excused="on")
    assert grade() is None
    submit(teacher, url, excused=False)
    assert grade() == (4, 6)


def test_answers_on_paper_go_though_nobody_clicked_the_link(school, assignment, grade, teacher):
    desk, username = Desk(teacher, assignment).fix(), school.user("ada").username
    desk.type_in(username, "B", desk.key("B"))
    assert grade() == (6, 6)
    desk.correct(username, "B", ["-", *desk.key("B")[1:]])
    assert grade() == (5, 6)


@pytest.mark.parametrize(
    ("path", "fault", "reason"),
    [
        ("/column/", "silence", "did not answer"),
        ("/column/", 429, "asked for fewer requests"),
        ("/token", 401, "No access was given"),
    ],
)
def test_an_outage_costs_one_request_and_loses_nothing(
    school, lms, assignment, teacher, impatient, path, fault, reason
):
    lms.enrol("ben")
    school.click("ben")
    lms.faults[path], lms.requests = fault, []
    for user in ("ada", "ben"):
        school.sit(user, assignment)
    assert lms.requests == []
    school.wait()
    school.wait(seconds=15)
    assert lms.count(path) == 1
    assert reason in status(teacher, assignment)
    class_page = teacher.get(assignment.classroom.get_absolute_url())
    assert "2 grades could not be sent to Moodle" in words(class_page)
    lms.faults.clear()
    school.wait(seconds=20)
    assert lms.grades() == {"ada": (4, 6), "ben": (4, 6)}
    assert "2 sent" in status(teacher, assignment)


def test_a_refused_grade_stops_no_other_and_staff_can_hurry_it(school, lms, assignment, teacher):
    lms.enrol("ben")
    school.click("ben")
    for user in ("ada", "ben"):
        school.sit(user, assignment)
    lms.enrol("ada", ASSISTANT)
    for _ in range(8):
        school.wait()
    assert (lms.grades(), lms.count("/scores") < 8) == ({"ben": (4, 6)}, True)
    assert "Ada Example Midterm 4 of 6" in status(teacher, assignment)
    assert "answered 400: Not a student of this course" in status(teacher, assignment)
    assert "1 grade could not be sent" in words(school.click("teacher"))
    lms.enrol("ada")
    lms.activities["a1"].scores.clear()
    url = f"/classes/{assignment.classroom_id}/lms/"
    for button, expected in (("now", ["ada"]), ("everything", ["ada", "ben"])):
        send(teacher, url, **{button: ""})
        school.wait(seconds=11)
        assert list(lms.grades()) == expected


def test_a_grade_that_changes_during_an_outage_is_sent_as_it_ends_up(
    school, lms, assignment, grade
):
    attempt, lms.faults["/column/"] = school.sit("ada", assignment), 503
    assert grade() is None
    lms.faults.clear()
    change(assignment, holds_scores=True, release="by_hand")
    factories.override(attempt, None, 500, by=school.user("teacher"))
    assert grade() is None
    assigning.release_answers(assignment, now=timezone.now())
    assert (grade(), lms.count("/scores")) == ((3, 6), 2)


def test_a_link_that_is_pointed_elsewhere_takes_the_new_grades(
    school, lms, assignment, exam, grade
):
    school.sit("ada", assignment)
    assert grade() == (4, 6)
    other = factories.make_assignment(assignment.classroom, exam)
    lms.activities["a1"].item["custom"] = {"examsim_assignment": str(other.pk)}
    school.click("teacher")
    assert grade() is None
    school.sit("ada", other, 2)
    assert grade() == (2, 6)


def test_one_process_has_a_round_at_a_time_until_it_dies(school, assignment, grade):
    school.sit("ada", assignment)
    Platform.objects.update(round_due_at=timezone.now() + timedelta(minutes=5))
    assert (grade(), grade(minutes=4)) == (None, (4, 6))


def test_a_quiet_round_reads_no_attempts(school, assignment, grade, clock):
    school.sit("ada", assignment)
    assert grade() == (4, 6)
    clock.shift(timedelta(seconds=11))
    with CaptureQueriesContext(connection) as queries:
        courier.make_rounds(now=timezone.now())
    assert [each for each in queries if "COUNT" in each["sql"]]
    assert not [each for each in queries if "domain_scores" in each["sql"]]


def test_the_command_tries_everything_now(school, lms, assignment, monkeypatch):
    monkeypatch.setattr("examsim.management.commands.sync_lms.prepare", lambda: None)
    school.sit("ada", assignment)
    lms.faults["/column/"] = 503
    with pytest.raises(CommandError, match=r"not yet sent: 1.*answered 503"):
        call_command("sync_lms")
    lms.faults.clear()
    call_command("sync_lms")
    assert lms.grades() == {"ada": (4, 6)}
