"""An assignment as it stands for one student."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import groupby
from operator import attrgetter

from django.db.models import Q, QuerySet
from django.utils import timezone

from examsim.accounts.models import User
from examsim.attempts import lifecycle
from examsim.attempts.models import Attempt
from examsim.classes._regrades import remarking
from examsim.classes._windows import Book, Terms, Window
from examsim.classes.models import Assignment, Classroom, Member

_FOR_GRADES = (
    *("student", "assignment", "ended_at", "overridden"),
    *("right", "out_of", "pass_mark", "earned", "possible", "awaiting"),
)


@dataclass(frozen=True, slots=True)
class Task:
    assignment: Assignment
    member: Member
    # Oldest first.
    attempts: Sequence[Attempt]
    now: datetime
    terms: Terms = field(default_factory=Terms)
    # Those that the student is named for, oldest first.
    make_ups: Sequence["Task"] = ()

    @property
    def window(self) -> Window:
        return self.terms.window(self.assignment)

    def deadline_for(self, started_at: datetime) -> datetime:
        return self.window.deadline_for(started_at, self.assignment.minutes)

    @property
    def attempts_allowed(self) -> int:
        own = self.terms.own
        return self.assignment.attempts_allowed + (own.extra_attempts if own else 0)

    @property
    def is_theirs(self) -> bool:
        """A make-up is only for those who are named."""
        return not self.assignment.makes_up_id or self.terms.own is not None

    @property
    def is_excused(self) -> bool:
        return self.terms.is_excused

    @property
    def has_exception(self) -> bool:
        own, was_reopened = self.terms.own, any(each.paused is not None for each in self.attempts)
        differs = own and (own.opens_at or own.closes_at or own.extra_attempts or own.excused)
        return bool(differs or was_reopened or self.make_ups or self.assignment.makes_up_id)

    @property
    def in_gradebook(self) -> "Task":
        """Of it and its make-ups, the last that was sat, or else one that is still to sit."""
        newest = [*reversed(self.make_ups), self]
        sat = next((task for task in newest if task.attempts), None)
        return sat or next((task for task in newest if not task.has_closed), newest[0])

    @property
    def absence(self) -> str:
        """Why it has no grade, if it has none."""
        if self.is_excused:
            return "Excused"
        if self.counted:
            return ""
        if left_at := self.member.left_at:
            return "Missed" if self.window.has_closed(left_at) else ""
        if self.open_attempt:
            return "Working"
        if self.has_closed:
            return "Missed"
        return "Not sat" if self.assignment.classroom.archived_at else "Not yet due"

    @property
    def open_attempt(self) -> Attempt | None:
        return next((attempt for attempt in self.attempts if attempt.is_open), None)

    @property
    def counted(self) -> Attempt | None:
        return None if self.is_excused else self.assignment.counted(self.attempts)

    @property
    def to_mark(self) -> int:
        return sum(attempt.awaiting for attempt in self.attempts if not attempt.is_open)

    @property
    def saw_keys_at(self) -> datetime | None:
        """When the student first opened the review of one of these attempts."""
        return min((each.reviewed_at for each in self.attempts if each.reviewed_at), default=None)

    @property
    def resat_with_keys(self) -> bool:
        """Whether the attempt that counts was begun, or reopened, after that."""
        seen, counted = self.saw_keys_at, self.counted
        if not (seen and counted and counted.ended_at):
            return False
        return seen < (counted.started_at if counted.paused is None else counted.ended_at)

    @property
    def is_upcoming(self) -> bool:
        return self.now < self.window.opens_at

    @property
    def has_closed(self) -> bool:
        return self.window.has_closed(self.now)

    @property
    def obstacle(self) -> str:
        """Why a new attempt cannot be started, if it cannot."""
        if self.assignment.classroom.archived_at:
            return "This class has been archived."
        if not self.is_theirs:
            return "This make-up is for other students."
        if self.is_excused:
            return "You are excused from this assignment."
        if self.is_upcoming:
            return "This assignment has not opened yet."
        if self.has_closed:
            return "This assignment has closed."
        if len(self.attempts) >= self.attempts_allowed:
            return "You have used every attempt."
        return ""

    @property
    def extra_minutes(self) -> int:
        return self.member.extra_time(self.assignment.minutes)

    @property
    def granted_minutes(self) -> int:
        """What the open attempt has been given beyond that."""
        attempt = self.open_attempt
        return max(0, attempt.extra_minutes - self.extra_minutes) if attempt else 0

    @property
    def minutes_available(self) -> int:
        """What starting now, or at the opening, would really give."""
        start = max(self.now, self.window.opens_at)
        ordinary = self.deadline_for(start) - start
        return ordinary // timedelta(minutes=1) + self.extra_minutes

    @property
    def is_cut_short(self) -> bool:
        full = self.assignment.minutes + self.extra_minutes
        return not self.has_closed and self.minutes_available < full


def tasks_of_student(student: User, attempts: Sequence[Attempt], *, now: datetime) -> list[Task]:
    """`attempts` are the student's, settled and oldest first. What can be done now comes first."""
    members = {member.classroom_id: member for member in student.memberships.all()}
    assignments = Assignment.objects.filter(classroom__in=members, classroom__archived_at=None)
    assignments = assignments.filter(is_draft=False).select_related("classroom")
    book, tasks = Book(list(assignments), members.values()), []
    for each in assignments:
        member, own = (
            members[each.classroom_id],
            [a for a in attempts if a.assignment_id == each.pk],
        )
        tasks.append(Task(each, member, own, now, book.terms(each, member)))
    tasks = [_with_make_ups(task, tasks) for task in tasks if task.is_theirs]
    return sorted(tasks, key=lambda task: (bool(task.obstacle), not task.is_upcoming))


def tasks_of_class(
    classroom: Classroom,
    assignments: Sequence[Assignment],
    *,
    members: Sequence[Member] | None = None,
    now: datetime,
) -> dict[Member, list[Task]]:
    """For each student in the gradebook, or each one given, a task for each assignment."""
    remarking.finish_pending(now=now)
    ledger = _Ledger(classroom, assignments, members, now)
    attempts = ledger.attempts
    if members is None:
        members = list(Member.by_student(classroom.pk).values())
    else:
        attempts = attempts.filter(student__in=[member.student_id for member in members])
    lifecycle.settle_all(attempts, now=now)
    return ledger.tasks_by_member(members, attempts)


def _stream_tasks_of_class(
    classroom: Classroom,
    assignments: Sequence[Assignment],
    members: Iterable[Member],
    *,
    now: datetime,
) -> Iterator[tuple[Member, list[Task]]]:
    """As `tasks_of_class` in any order, and with only what grades need of each attempt.

    The attempts are read as they are needed, since a large class has tens of thousands.
    """
    remarking.finish_pending(now=now)
    ledger, left = _Ledger(classroom, assignments, None, now), {m.student_id: m for m in members}
    lifecycle.settle_all(ledger.attempts, now=now)
    attempts = ledger.attempts.only(*_FOR_GRADES).order_by("student_id", "started_at")
    for student_id, own in groupby(attempts.iterator(), attrgetter("student_id")):
        if member := left.pop(student_id, None):
            yield member, ledger.tasks(member, own)
    for member in left.values():
        yield member, ledger.tasks(member, ())


class _Ledger:
    """Some of a class's assignments, with their make-ups and their terms."""

    def __init__(
        self,
        classroom: Classroom,
        assignments: Sequence[Assignment],
        members: Sequence[Member] | None,
        now: datetime,
    ) -> None:
        varied = [each for each in assignments if each.has_exceptions]
        self._assignments, self._now = assignments, now
        self._make_ups = list(classroom.assignments.filter(makes_up__in=varied, is_draft=False))
        self._book = Book([*assignments, *self._make_ups], members)
        self.attempts = Attempt.objects.filter(assignment__in=[*assignments, *self._make_ups])

    def tasks_by_member(
        self, members: Iterable[Member], attempts: QuerySet[Attempt]
    ) -> dict[Member, list[Task]]:
        own = defaultdict(list)
        for attempt in attempts.order_by("started_at"):
            own[attempt.student_id].append(attempt)
        return {member: self.tasks(member, own[member.student_id]) for member in members}

    def tasks(self, member: Member, attempts: Iterable[Attempt]) -> list[Task]:
        """`attempts` are the member's, oldest first."""
        own = defaultdict(list)
        for attempt in attempts:
            own[attempt.assignment_id].append(attempt)

        def task(each: Assignment) -> Task:
            return Task(each, member, own[each.pk], self._now, self._book.terms(each, member))

        later = [task(each) for each in self._make_ups]
        return [_with_make_ups(task(each), later) for each in self._assignments]


def _is_made_up(attempt: Attempt, *, now: datetime) -> bool:
    """Whether the gradebook has a make-up in place of this attempt's assignment."""
    assignment = attempt.assignment
    if not (assignment and (assignment.has_exceptions or assignment.makes_up_id)):
        return False
    if not attempt.student.attempts.filter(assignment__makes_up=assignment.column_id).exists():
        return False
    members = Member.ever.filter(classroom=assignment.classroom_id, student=attempt.student_id)
    column = [assignment.makes_up or assignment]
    found = tasks_of_class(assignment.classroom, column, members=list(members), now=now)
    return any(task.in_gradebook.assignment != assignment for (task,) in found.values())


def _set_aside(assignment: Assignment) -> set[int]:
    """Of those who sat it, the ids of students whose excuse or make-up stands in its place.

    It writes nothing, so it is safe under any lock.
    """
    if not assignment.has_exceptions:
        return set()
    column = assignment.makes_up or assignment
    # Either takes an allowance, so few students are read.
    allowed = Q(allowances__assignment=column) | Q(allowances__assignment__makes_up=column)
    members = list(Member.ever.filter(allowed).distinct())
    ledger = _Ledger(assignment.classroom, [column], members, timezone.now())
    attempts = ledger.attempts.filter(student__in=[each.student_id for each in members])
    return {
        member.student_id
        for member, (task,) in ledger.tasks_by_member(members, attempts.only(*_FOR_GRADES)).items()
        if task.is_excused or task.in_gradebook.assignment != assignment
    }


def _with_make_ups(task: Task, others: Sequence[Task]) -> Task:
    if not task.assignment.has_exceptions:
        return task
    own = [t for t in others if t.assignment.makes_up_id == task.assignment.pk and t.is_theirs]
    return replace(task, make_ups=sorted(own, key=lambda each: each.assignment.pk))


def tasks_of_assignment(assignment: Assignment, *, now: datetime) -> list[Task]:
    by_member = tasks_of_class(assignment.classroom, [assignment], now=now)
    theirs = (task for (task,) in by_member.values() if task.is_theirs)
    return [task for task in theirs if task.attempts or not task.member.left_at]
