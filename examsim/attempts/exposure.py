"""Which questions a student has met, and which must keep their answers from them for now."""

from datetime import datetime

from examsim.accounts.models import User
from examsim.attempts import sql
from examsim.attempts._sight import Sight
from examsim.attempts.models import _OWN_TIMED_MODES, Attempt
from questions.models import Exam

_ALL_OFF_LIMITS = (
    "Those questions are in an exam that you have open, or whose answers are not out yet."
)


def last_seen(student: User, exam: Exam) -> dict[int, int]:
    """By question id, a rank that is 1 for those seen longest ago.

    A question is seen once it was on the screen, not when it was drawn.
    """
    return sql.last_seen(student.pk, exam.pk)


def withheld(student: User, *, now: datetime) -> set[int]:
    """The questions of the student's assignments that are open or not yet released."""
    return _unreleased_questions(student, now)


def off_limits(student: User, *, now: datetime) -> set[int]:
    """Not to be practised: what is withheld, and the questions of an open mock or timed set."""
    mocks = student.attempts.open().filter(mode__in=_OWN_TIMED_MODES)
    return _unreleased_questions(student, now, *mocks)


def explained_positions(attempt: Attempt, *, now: datetime) -> set[int]:
    """Where a regrade's details may be shown. Its reason often gives the key away."""
    if not attempt.corrections:
        return set()
    sight = Sight(withheld(attempt.student, now=now), now)
    return {item.position for item in attempt.items.all() if sight.takes_in(attempt, item)}


def _unreleased_questions(student: User, now: datetime, *others: Attempt) -> set[int]:
    attempts = sql.assignment_attempts(student.pk)
    left_out = {pk for each in attempts if each.assignment for pk in each.assignment.unreleased}
    unreleased = [attempt for attempt in attempts if not attempt.shows_answers(now)]
    return left_out | sql._questions_of([*unreleased, *others])
