"""One exam on a student's dashboard."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property

from django.utils import timezone

from examsim.accounts.models import User
from examsim.attempts import lifecycle
from examsim.attempts._audience import open_among
from examsim.attempts.models import _SCORED_ENDINGS, Attempt, Ending, Mode, with_assignments
from examsim.attempts.sql import _attempts_on, _own_attempts
from examsim.progress import _ledger, charts, standing
from examsim.progress._plan.steps import Step, next_step
from examsim.progress._plan.today import Work, daily_questions, work_left
from examsim.progress.models import Study
from examsim.progress.sql import _studies
from examsim.progress.standing import Standing
from questions.models import Exam

__all__ = [
    "REVIEW_SIZE",
    "Overview",
    "Step",
    "all_attempts",
    "overview_of",
    "overviews",
    "overviews_of",
]

# A spaced review of more than this is split, so that each takes about twenty minutes.
REVIEW_SIZE = 20
_READ_TOGETHER = 10
_BETWEEN_TIMED_SETS = timedelta(days=2, hours=12)
_SHORTEST_TIMED_SET = 5
# A first timed set that ran out with fewer answers than this was walked away from.
_BARELY_BEGUN = 5


@dataclass
class Overview:
    exam: Exam
    study: Study
    standing: Standing
    # Oldest first.
    attempts: Sequence[Attempt]
    now: datetime

    @cached_property
    def sittings(self) -> list[Attempt]:
        return [a for a in self.attempts if a.is_exam and a.ending in _SCORED_ENDINGS]

    @cached_property
    def open_mock(self) -> Attempt | None:
        return next((a for a in self.attempts if a.is_open and a.mode == Mode.MOCK), None)

    @cached_property
    def open_review(self) -> Attempt | None:
        return next((a for a in self.attempts if a.is_open and a.mode == Mode.SPACED), None)

    @property
    def to_review(self) -> list[int]:
        """What a review that starts now will ask."""
        return self.due[:REVIEW_SIZE]

    @cached_property
    def trend(self) -> charts.ScoreChart | None:
        scored = [
            attempt for attempt in self.sittings if not (attempt.awaiting or attempt.hides_score)
        ]
        return charts.score_chart(scored[-12:]) if len(scored) > 1 else None

    @cached_property
    def _due_days(self) -> dict[int, date]:
        return self.standing.due_days(self.study.exam_date, now=self.now)

    @cached_property
    def due(self) -> list[int]:
        """The ids of the questions to ask, longest overdue first."""
        due = (pk for pk, day in self._due_days.items() if day <= self.today)
        return sorted(due, key=self._due_days.__getitem__)

    @property
    def next_due(self) -> date | None:
        return min(self._due_days.values(), default=None)

    @cached_property
    def today(self) -> date:
        return timezone.localdate(self.now)

    @property
    def days_left(self) -> int | None:
        day = self.study.exam_date
        return (day - self.today).days if day and day >= self.today else None

    @cached_property
    def mock_days(self) -> list[date]:
        return [date.fromisoformat(day) for day in self.standing.mock_days]

    @property
    def daily_questions(self) -> int:
        return daily_questions(self.exam, self.study.daily_minutes)

    @cached_property
    def work(self) -> Work:
        return work_left(self.standing, due=len(self.due), daily=self.daily_questions)

    @cached_property
    def under_way(self) -> Attempt | None:
        """Whatever has a clock running, or else a set that was begun today."""
        own = [a for a in reversed(self.attempts) if a.is_open and not a.assignment_id]
        begun = (a for a in own if a.is_timed or timezone.localdate(a.started_at) == self.today)
        return max(begun, key=lambda attempt: attempt.is_timed, default=None)

    @cached_property
    def _last_timed(self) -> Attempt | None:
        """Not a diagnostic that was interrupted, which is worth another try and no review."""
        timed = [a for a in self.attempts if a.is_timed and a.ending in _SCORED_ENDINGS]
        is_one_lapsed_set = [(a.mode, a.ending) for a in timed] == [(Mode.TIMED_SET, Ending.TIME)]
        told_nothing = self.standing.outlook is None and self.standing.evidence < _BARELY_BEGUN
        return timed[-1] if timed and not (is_one_lapsed_set and told_nothing) else None

    @property
    def needs_diagnostic(self) -> bool:
        """Not if a mock is no longer, or if it would spoil the only fresh one."""
        state = self.standing
        needed = state.evidence_needed
        return (
            state.outlook is None
            and self._last_timed is None
            and 0 < needed < state.length
            and state.unseen >= state.length + needed
        )

    @property
    def against_the_clock(self) -> int:
        """The length of today's timed set, for a student who is short of time. Usually 0."""
        state, last = self.standing, self._last_timed
        if not (state.short_of_time and last) or self.now - last.started_at < _BETWEEN_TIMED_SETS:
            return 0
        count = min(self.daily_questions - state.done_today, state.spare, state.length)
        return count if count >= _SHORTEST_TIMED_SET else 0

    @cached_property
    def step(self) -> Step:
        return next_step(self)


def all_attempts(student: User, *, now: datetime, exams: Iterable[Exam] = ()) -> list[Attempt]:
    """Oldest first, with any whose time has run out ended. `exams` are those at hand."""
    return _settle_attempts(_own_attempts(student, exams), now)


def overviews(student: User, attempts: Sequence[Attempt], *, now: datetime) -> list[Overview]:
    """For each exam that the student may study and has begun or planned.

    The nearest exam date comes first, and then the latest study.
    """
    by_exam = defaultdict(list)
    for attempt in attempts:
        by_exam[attempt.exam].append(attempt)
    studies = {study.exam_id: study for study in _studies(student.pk)}
    begun = {exam.pk for exam, own in by_exam.items() if any(map(_was_kept, own))}
    today = timezone.localdate(now)
    planned = {pk for pk, study in studies.items() if study.exam_date and study.exam_date >= today}
    if only_planned := planned - begun:
        for exam in Exam.objects.filter(pk__in=only_planned):
            by_exam.setdefault(exam, [])
    allowed = open_among(by_exam, student)
    with _ledger.opened() as ledger:
        found = [
            _overview(student, exam, own, studies.get(exam.pk), ledger, now)
            for exam, own in by_exam.items()
            if exam in allowed and exam.pk in begun | planned
        ]
    found.sort(key=lambda o: [a.started_at for a in o.attempts[-1:]], reverse=True)
    return sorted(found, key=lambda o: (o.days_left is None, o.days_left))


def _was_kept(attempt: Attempt) -> bool:
    return attempt.ending != Ending.DISCARDED


def overviews_of(students: Sequence[User], exam: Exam, *, now: datetime) -> list[Overview]:
    """One for each student, in their order."""
    return list(_each_overview(students, exam, now))


def _each_overview(
    students: Sequence[User], exam: Exam, now: datetime
) -> Generator[Overview, None, None]:
    """Read a few at a time. A caller who stops early closes it, which stores the tallies."""
    for first in range(0, len(students), _READ_TOGETHER):
        few, own = students[first : first + _READ_TOGETHER], defaultdict(list)
        for attempt in _settle_attempts(_attempts_on(exam, few), now):
            own[attempt.student_id].append(attempt)
        studies = _begun_studies(few, exam)
        with _ledger.opened() as ledger:
            for each in few:
                yield _overview(each, exam, own[each.pk], studies.get(each.pk), ledger, now)


def _begun_studies(students: Sequence[User], exam: Exam) -> dict[int, Study]:
    """By student id. Those that are lacking are begun."""
    studies = Study.objects.filter(exam=exam, student__in=students)
    found = {study.student_id: study for study in studies}
    if new := [Study(student=each, exam=exam) for each in students if each.pk not in found]:
        Study.objects.bulk_create(new, ignore_conflicts=True)
        found = {study.student_id: study for study in studies.all()}
    return found


def overview_of(student: User, exam: Exam, *, now: datetime) -> Overview:
    return overviews_of([student], exam, now=now)[0]


def _settle_attempts(attempts: Iterable[Attempt], now: datetime) -> list[Attempt]:
    ordered = with_assignments(a for a in attempts if not a.is_trial)
    return [lifecycle.settle(attempt, now=now) for attempt in ordered]


def _overview(
    student: User,
    exam: Exam,
    attempts: Sequence[Attempt],
    study: Study | None,
    ledger: _ledger.Ledger,
    now: datetime,
) -> Overview:
    study = study or Study.objects.get_or_create(student=student, exam=exam)[0]
    # Already at hand, which spares a query.
    study.student = student
    found = standing._refreshed(study, student, exam, attempts, ledger, now)
    return Overview(exam, study, found, attempts, now)
