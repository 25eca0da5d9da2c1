"""Setting an assignment, starting it, and everything that moves its clocks."""

import random
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from decimal import Decimal

from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError, transaction
from django.db.models import Max, QuerySet

from examsim._papers.freezing import StoredPaper, paper_of
from examsim.attempts import lifecycle
from examsim.attempts._room import browsers
from examsim.attempts.models import GRACE, Attempt, Mode
from examsim.classes import _papers, _sql, _windows, regrading
from examsim.classes._regrades import rulings
from examsim.classes.models import Assignment, Member, Section, SectionWindow
from examsim.classes.tasks import Task

_FIXED_WITH_THE_PAPER = (
    *("exam_id", "question_count", "same_questions", "form"),
    *("pass_mark", "partial_credit", "parts", "left_out", "is_draft"),
)


@transaction.atomic
def save_assignment(
    assignment: Assignment, *, now: datetime, windows: Sequence[SectionWindow] | None = None
) -> None:
    """New or changed. Attempts under way follow a new time limit or closing time.

    `windows` are unsaved, and replace those of its sections.
    """
    before = _locked().get(pk=assignment.pk) if assignment.pk else assignment
    # The first student may have started since it was loaded.
    is_fixed = _papers.is_fixed(before)
    for name in _FIXED_WITH_THE_PAPER if is_fixed else ():
        setattr(assignment, name, getattr(before, name))
    if assignment.partial_credit is None and not is_fixed:
        assignment.partial_credit = assignment.exam.partial_credit
    assignment.announcements = before.announcements
    assignment.has_exceptions, assignment.extended_to = before.has_exceptions, before.extended_to
    assignment.save()
    if not is_fixed:
        _papers.lend(
            assignment, afresh=before is assignment or before.exam_id != assignment.exam_id
        )
    if windows or (windows is not None and assignment.has_exceptions):
        assignment.section_windows.all().delete()
        assignment.section_windows.add(*windows, bulk=False)
        _note_exceptions(assignment)
    _retime(assignment, None, minutes_before=before.minutes, now=now)
    schedule_release(assignment)


def _retime(
    assignment: Assignment, member: Member | None, *, minutes_before: int, now: datetime
) -> None:
    """Fit open attempts to their students' windows. A reopened one keeps the time it was given."""
    working = [each for each in _lock_working(assignment, member, now) if each.paused is None]
    members = Member.ever.filter(classroom=assignment.classroom_id)
    by_student, book = {each.student_id: each for each in members}, _windows.Book([assignment])
    for attempt in working:
        owner = by_student[attempt.student_id]
        more = owner.extra_time(assignment.minutes) - owner.extra_time(minutes_before)
        window = book.terms(assignment, owner).window(assignment)
        ordinary = window.deadline_for(attempt.started_at, assignment.minutes)
        attempt.move_deadline(more, ordinary, now=now)
    _save_clocks(working)


def _note_exceptions(assignment: Assignment) -> None:
    """After any change to its sections' windows or its allowances, with its lock held."""
    assignment.has_exceptions = True
    assignment.extended_to = _windows.latest_own_close(assignment)
    assignment.save(update_fields=["has_exceptions", "extended_to"])


def schedule_release(assignment: Assignment) -> None:
    """Answers due at the close wait, at the longest, until the most extra time would end."""
    if assignment.release != Assignment.Release.AT_CLOSE or assignment.last_closes_at is None:
        return
    members = assignment.classroom.members.all()
    longest = max((member.extra_time(assignment.minutes) for member in members), default=0)
    granted = assignment.attempts.filter(ended_at=None).aggregate(latest=Max("deadline"))["latest"]
    last = assignment.last_closes_at + timedelta(minutes=longest)
    assignment.answers_at = max(last, granted or last) + GRACE
    assignment.save(update_fields=["answers_at"])


def release_answers(assignment: Assignment, *, now: datetime) -> None:
    assignment.release, assignment.answers_at = Assignment.Release.BY_HAND, now
    assignment.save(update_fields=["release", "answers_at"])


@transaction.atomic
def set_extra_time(member: Member, *, minutes: int, multiple: Decimal, now: datetime) -> None:
    """For every assignment of the class, including one that is under way."""
    before = Member.objects.select_for_update().get(pk=member.pk)
    member.extra_minutes, member.time_multiple = minutes, multiple
    member.save(update_fields=["extra_minutes", "time_multiple"])
    for assignment in member.classroom.assignments.order_by("pk"):
        more = member.extra_time(assignment.minutes) - before.extra_time(assignment.minutes)
        grant_time(assignment, more, member=member, now=now)


@transaction.atomic
def grant_time(
    assignment: Assignment,
    minutes: int | None,
    *,
    member: Member | None,
    now: datetime,
    section: Section | None = None,
) -> int:
    """Once, to one student's open attempt, a section's or everyone's. Returns how many it reached.

    None takes back what was granted. Nothing cuts into the extra time that a student always has.
    """
    assignment.refresh_from_db(from_queryset=_locked())
    was_released = assignment.is_released(now)
    members = [member] if member else (section or assignment.classroom).members.all()
    always = {each.student_id: each.extra_time(assignment.minutes) for each in members}
    reached = []
    for attempt in _lock_working(assignment, member, now):
        if section and attempt.student_id not in always:
            continue
        granted = max(0, attempt.extra_minutes - always.get(attempt.student_id, 0))
        if more := -granted if minutes is None else max(minutes, -granted):
            attempt.move_deadline(more, None, now=now)
            reached.append(attempt)
    _save_clocks(reached)
    if not was_released:
        schedule_release(assignment)
    return len(reached)


def _locked() -> QuerySet[Assignment]:
    # Always after a member and before its attempts, so that no two changes can deadlock.
    return Assignment.objects.select_for_update(no_key=True)


def _lock_working(assignment: Assignment, member: Member | None, now: datetime) -> list[Attempt]:
    attempts = Attempt.objects.filter(assignment=assignment, deadline__gte=now - GRACE).open()
    attempts = attempts.filter(student=member.student_id) if member else attempts
    # In the order that regrading locks them.
    return list(attempts.order_by("pk").select_for_update(no_key=True))


def _save_clocks(attempts: list[Attempt]) -> None:
    Attempt.objects.bulk_update(attempts, ["extra_minutes", "deadline"], batch_size=200)


def start(
    member: Member,
    assignment: Assignment,
    *,
    now: datetime,
    rng: random.Random | None = None,
    browser: str = "",
    clock: Callable[[], datetime] | None = None,
) -> Attempt:
    """A new attempt, or the one that is already open.

    `clock` is read once the locks are held, so that waiting for them costs the student no time.
    """
    for earlier in _sql.attempts_at(assignment, member.student):
        if lifecycle.settle(earlier, now=now).is_open:
            return earlier
    try:
        return _start(member, assignment, clock or (lambda: now), rng or random.Random(), browser)
    except ObjectDoesNotExist:
        raise lifecycle.CannotStart("You no longer have this assignment.") from None
    except IntegrityError:
        # A question was deleted between the drawing and the commit.
        raise lifecycle.CannotStart("That did not work. Please start again.") from None


@transaction.atomic
def _start(
    member: Member,
    assignment: Assignment,
    clock: Callable[[], datetime],
    rng: random.Random,
    browser: str,
) -> Attempt:
    student = member.student
    # One start at a time for each student, so that the allowance cannot be overrun.
    member = _sql.locked_member(member.pk)
    paper = _hold(assignment)
    now = clock()
    if assignment.is_draft:
        raise Assignment.DoesNotExist
    terms = _windows.terms_of(assignment, member)
    task = Task(assignment, member, _sql.attempts_at(assignment, student), now, terms)
    if task.open_attempt:
        return task.open_attempt
    if task.obstacle:
        raise lifecycle.CannotStart(task.obstacle)
    paper = paper or _papers.fix(assignment, now=now, rng=rng)
    extra = member.extra_time(assignment.minutes)
    attempt = Attempt(
        student=student,
        exam_id=assignment.exam_id,
        mode=Mode.ASSIGNMENT,
        assignment=assignment,
        pass_mark=assignment.pass_mark,
        partial_credit=bool(assignment.partial_credit),
        deadline=task.deadline_for(now) + timedelta(minutes=extra),
        extra_minutes=extra,
        browsers=browsers.first(browser, now),
        announcements=[
            each["message"]
            for each in assignment.announcements
            if each["stays"] and each.get("section") in (None, member.section_id)
        ],
    )
    log = list(regrading.log_of(assignment)) if _sql.has_rulings(assignment) else []
    entries = _papers.deal(assignment, paper, student, rulings.dropped_revisions(log), rng)
    lifecycle._store(attempt, lifecycle._lay_out(attempt, paper.pool, entries, now=now, rng=rng))
    if log:
        regrading.apply_to_new_attempt(attempt, log)
    return attempt


def _hold(assignment: Assignment) -> StoredPaper | None:
    """Keep edits and regrades out until the start is done. Returns the paper, if it is fixed."""
    if shared := _sql.share_if_fixed(assignment):
        return shared
    # Of two who start at once, the first one fixes it.
    assignment.refresh_from_db(from_queryset=_locked())
    paper = paper_of(assignment.pk)
    return paper if paper and paper.fixed_at else None
