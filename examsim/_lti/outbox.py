"""Keeping the LMS's gradebook equal to the class's.

Nothing that changes a grade has to say so. `fill` compares the gradebook with what the outbox last
held, so a finish does no more work, and a new way of changing grades cannot be forgotten.

A grade goes in points, which the LMS scales. A make-up fills its original's column, and an excuse
empties the cell.
"""

import time
from datetime import datetime, timedelta
from operator import attrgetter

from django.db import transaction
from django.db.models import Count, Max, Q
from django.utils import timezone

from examsim._lti.asking import Outage
from examsim._lti.models import Course, Grade, Link, Platform, Role
from examsim._lti.services import Services
from examsim._lti.vocabulary import Refusal
from examsim.attempts.models import GRACE, Attempt
from examsim.classes import tasks
from examsim.classes.models import Allowance, Assignment, Member
from questions._bank.revisions import digest_of
from questions._bank.turns import in_turns

_FIRST_RETRY = timedelta(seconds=30)
_LONGEST_AFTER_AN_OUTAGE = timedelta(minutes=10)
_LONGEST_AFTER_A_REFUSAL = timedelta(hours=6)
# A change may be committed after one that is dated later, but not by this much.
_OVERTAKING = timedelta(minutes=1)
_ROWS_IN_A_TURN = 100
_STATE = ("earned", "possible", "submitted_at", "waits_for", "due_at", "tries", "error")
_state_of = attrgetter(*_STATE)


def fill(course: Course, *, now: datetime) -> None:
    """Only by whoever has the platform's round."""
    links = course.links.filter(assignment__deleted=False).exclude(column_url="")
    if not (found := list(links.select_related("assignment").order_by("pk"))):
        return
    if (signature := _signature(course, found, now)) == course.signature != "":
        return
    students = course.enrolments.filter(role=Role.STUDENT)
    enrolments = dict(students.values_list("identity__user", "pk"))
    kept = {(g.link_id, g.enrolment_id): g for g in Grade.objects.filter(link__course=course)}
    members, columns = Member.by_student(course.classroom_id), [link.assignment for link in found]
    hidden, changed = _hidden(course, now), []
    for member, own in tasks._stream_tasks_of_class(
        course.classroom, columns, members.values(), now=now
    ):
        if not (enrolment_id := enrolments.get(member.student_id)):
            continue
        for link, task in zip(found, own, strict=True):
            grade = kept.get((link.pk, enrolment_id)) or Grade(link=link, enrolment_id=enrolment_id)
            before = _state_of(grade)
            _update(grade, task.in_gradebook, task.is_excused, hidden, now)
            if _state_of(grade) != before:
                changed.append(grade)
    for batch in in_turns(changed, _ROWS_IN_A_TURN):
        with transaction.atomic():
            Grade.objects.bulk_update([grade for grade in batch if grade.pk], _STATE)
            Grade.objects.bulk_create(grade for grade in batch if not grade.pk)
    Course.objects.filter(pk=course.pk).update(signature=signature)


def _hidden(course: Course, now: datetime) -> list[int]:
    """The assignments whose scores their students may not see yet."""
    holding = Assignment.objects.filter(classroom=course.classroom_id, holds_scores=True)
    return [each.pk for each in holding.order_by("pk") if not each.is_released(now)]


def _update(
    grade: Grade, task: tasks.Task, is_excused: bool, hidden: list[int], now: datetime
) -> None:
    counted = None if is_excused else task.counted
    if counted and counted.awaiting:
        grade.waits_for = Grade.Wait.MARKS
    elif counted and counted.assignment_id in hidden:
        grade.waits_for = Grade.Wait.RELEASE
    elif not (counted or is_excused) and task.open_attempt and grade.pk:
        # Reopened, or a make-up. The LMS keeps what it has meanwhile.
        grade.waits_for = Grade.Wait.ATTEMPT
    else:
        grade.waits_for = ""
        points: tuple[float | None, float | None] = None, None
        if counted and counted.score.possible:
            points = float(counted.score.earned), float(counted.score.possible)
        if points != (grade.earned, grade.possible):
            grade.earned, grade.possible = points
            grade.submitted_at = counted.ended_at if counted else None
            grade.due_at, grade.tries, grade.error = now, 0, ""


def _signature(course: Course, links: list[Link], now: datetime) -> str:
    """It changes whenever a grade may have. Empty while it cannot be trusted to."""
    classroom = course.classroom_id
    attempts = Attempt.objects.filter(assignment__classroom=classroom).aggregate(
        all=Count("pk"),
        ended=Count("ended_at"),
        expired=Count("pk", filter=Q(ended_at=None, deadline__lt=now - GRACE)),
        changed=Max("updated_at"),
    )
    if attempts["changed"] and attempts["changed"] > now - _OVERTAKING:
        return ""
    lists = (
        Assignment.objects.filter(classroom=classroom).values_list("pk", "counts", "is_draft"),
        Allowance.objects.filter(member__classroom=classroom).values_list("pk", "excused"),
        Member.recorded.filter(classroom=classroom).values_list("pk"),
        course.enrolments.values_list("pk", "role"),
    )
    columns = [(link.pk, link.assignment_id) for link in links]
    rows = [list(each.order_by("pk")) for each in lists]
    return digest_of([str(attempts), _hidden(course, now), columns, rows])


def send(platform: Platform, services: Services, *, now: datetime, seconds: float) -> None:
    """One at a time, as Canvas asks. An outage postpones all the rest."""
    due = Grade.objects.unsent().filter(link__course__platform=platform, due_at__lte=now)
    deadline = time.monotonic() + seconds
    for grade in due.select_related("link", "enrolment__identity").order_by("tries", "pk"):
        if time.monotonic() > deadline:
            return
        stored = Grade.objects.filter(pk=grade.pk)
        try:
            services.send(grade)
        except Outage as reason:
            stored.update(tries=grade.tries + 1)
            due.update(due_at=now + _pause(grade, _LONGEST_AFTER_AN_OUTAGE), error=str(reason))
            raise
        except Refusal as reason:
            later = now + _pause(grade, _LONGEST_AFTER_A_REFUSAL)
            stored.update(due_at=later, tries=grade.tries + 1, error=str(reason))
        else:
            stored.update(due_at=None, tries=0, error="", sent_at=timezone.now())


def _pause(grade: Grade, longest: timedelta) -> timedelta:
    return min(_FIRST_RETRY * (1 << min(grade.tries, 16)), longest)


def hurry(course: Course, *, everything: bool, now: datetime) -> None:
    """For the next round: the roster, and the unsent grades or all of them."""
    grades = Grade.objects.filter(link__course=course)
    again = Q(due_at__isnull=False) | (Q(earned__isnull=False) if everything else Q())
    grades.filter(again).update(due_at=now, tries=0, error="")
    Course.objects.filter(pk=course.pk).update(roster_due_at=now, roster_error="", signature="")
