"""The one thing that a student should do next."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.template.defaultfilters import pluralize
from django.utils import timezone

from examsim._links import link
from examsim.attempts import _timed_sets
from examsim.attempts.models import Mode
from examsim.progress._plan.today import minutes_for

if TYPE_CHECKING:
    from examsim.progress.overview import Overview


@dataclass(frozen=True, slots=True)
class Step:
    label: str
    reason: str
    url: str
    # The fields to post. None for a plain link.
    form: dict[str, int] | None = None
    starts_clock: bool = False
    # The day's work is done.
    is_optional: bool = False


def next_step(overview: "Overview") -> Step:
    steps = _resuming_or_reviewing, _exam_day, _after_the_exam, _measuring, _set
    return next(filter(None, (step(overview) for step in steps)), None) or _rest(overview)


def _resuming_or_reviewing(overview: "Overview") -> Step | None:
    if current := overview.under_way:
        name = {Mode.MOCK.value: "mock", Mode.SPACED.value: "review"}.get(current.mode, "set")
        reason = f"Your {name} is {'on the clock' if current.is_timed else 'unfinished'}."
        return Step(f"Resume your {name}", reason, current.get_absolute_url())
    last = overview._last_timed
    if last and not last.reviewed_at and last.shows_answers(overview.now):
        name = "assignment" if last.assignment_id else "mock" if last.is_exam else "set"
        reason = "Most of the learning is in the explanations."
        return Step(f"Review your last {name}", reason, link("review", last.pk))
    return None


def _exam_day(overview: "Overview") -> Step | None:
    if overview.days_left != 0 or not overview.standing.missed:
        return None
    return _revising(overview, "It is exam day. Read over what you missed, and good luck.")


def _after_the_exam(overview: "Overview") -> Step | None:
    """The plan asks for nothing more, until the student takes it up again."""
    day, attempts = overview.study.exam_date, overview.attempts
    if not (day and attempts) or day >= overview.today:
        return None
    if timezone.localdate(attempts[-1].started_at) > day:
        return None
    reason = "Your exam date has passed, so nothing is planned."
    url = f"{link('exam', overview.exam.slug)}#plan"
    return Step("Set a new date", reason, url, is_optional=True)


def _revising(overview: "Overview", reason: str) -> Step:
    url = link("revision_sheet", overview.exam.slug)
    return Step("Read your revision sheet", reason, url, is_optional=True)


def _measuring(overview: "Overview") -> Step | None:
    state, mock_page = overview.standing, link("exam", overview.exam.slug)
    if overview.needs_diagnostic:
        count = state.evidence_needed
        minutes = _timed_sets.minutes_for(overview.study.student, overview.exam, count)
        reason = f"{count} questions at the exam’s pace show where you stand: {minutes} min."
        return _starting(overview, "Start the diagnostic", reason, timed=True)
    if overview.today in overview.mock_days:
        is_last = len(overview.mock_days) == 1
        reason = "Your last mock before the exam." if is_last else "Your plan has a mock today."
        return Step("Sit a fresh mock", reason, mock_page)
    if overview.days_left is not None or not state.fresh_mocks:
        return None
    if state.outlook is None and not overview._last_timed:
        return Step("Sit a mock exam", "One full mock shows where you stand.", mock_page)
    if state.fresh_mocks > 1 and _practised_since_last_sitting(overview) >= state.length:
        return Step("Sit a fresh mock", "A mock shows what your practice has changed.", mock_page)
    return None


def _set(overview: "Overview") -> Step | None:
    if overview.against_the_clock:
        reason = "Time is costing you points, so today’s questions are at the exam’s pace."
        return _starting(overview, "Start today’s timed set", reason, timed=True)
    work = overview.work
    if not work.total:
        return None
    parts = {
        f"{work.due} review{pluralize(work.due)} of what you missed": work.due,
        f"{work.new} new question{pluralize(work.new)}": work.new,
        f"{work.rested} that you have not seen for weeks": work.rested,
    }
    minutes = math.ceil(minutes_for(overview.exam, work.total))
    reason = f"{', then '.join(filter(parts.get, parts))}: about {minutes} min."
    if any(a.is_open and a.mode == Mode.PRACTICE for a in overview.attempts):
        reason += " This ends your unfinished set, and keeps its answers."
    return _starting(
        overview, f"Start today’s {work.total} question{pluralize(work.total)}", reason
    )


def _starting(overview: "Overview", label: str, reason: str, *, timed: bool = False) -> Step:
    reason += " The clock starts at once." if timed else ""
    return Step(label, reason, link("today", overview.exam.slug), {}, starts_clock=timed)


def _rest(overview: "Overview") -> Step:
    state = overview.standing
    if overview.days_left is None and state.fresh_mocks and not (state.spare or state.done_today):
        reason = "One fresh mock is left. Set your exam date to keep it for the last days."
        return Step("Sit your last fresh mock", reason, link("exam", overview.exam.slug))
    reason = "You are done for today." if state.done_today else "Nothing is due today."
    if overview.days_left == 1 and state.missed:
        return _revising(overview, f"{reason} Your exam is tomorrow: read over what you missed.")
    if overview.due:
        reason += " The other reviews can wait."
    if not state.unseen:
        reason += " You have seen every question, so only reviews are left."
    elif not state.spare:
        reason += " The questions that you have not seen are kept for mocks and reviews."
    url = link("choose_practice", overview.exam.slug)
    return Step("Practise more", reason, url, is_optional=True)


def _practised_since_last_sitting(overview: "Overview") -> int:
    since = overview.attempts.index(overview.sittings[-1]) if overview.sittings else 0
    return sum(attempt.out_of for attempt in overview.attempts[since:] if not attempt.is_exam)
