"""Let a student go on with an attempt that has ended."""

from datetime import datetime, timedelta

from django.db import transaction

from examsim.accounts.models import User
from examsim.attempts import lifecycle, scoring
from examsim.attempts.models import Attempt
from examsim.classes import assigning
from examsim.classes._exceptions import allowing
from examsim.classes._late_answers import late_cases
from examsim.classes.models import Concession
from examsim.classes.tasks import Task

_FEWEST_MINUTES_OFFERED = 10


def obstacle(task: Task) -> str:
    """Why the student's last attempt cannot be reopened, if it cannot."""
    if task.assignment.classroom.archived_at:
        return "The class has been archived."
    if not task.attempts:
        return f"{task.member.label} has no attempt to reopen."
    if task.open_attempt:
        return f"{task.member.label} is working now."
    if task.attempts[-1].paper_version:
        return f"{task.member.label} sat it on paper. Correct their answers under Print."
    if task.member.left_at:
        return f"{task.member.label} has left the class."
    if task.is_excused:
        return f"{task.member.label} is excused. Take that back first."
    return ""


def state_of(attempt: Attempt) -> str:
    """Names this ending of it, so that a form sent again cannot reopen the next."""
    return f"{attempt.pk}.{attempt.paused}"


def minutes_to_offer(attempt: Attempt) -> int:
    left = attempt.deadline - attempt.ended_at if attempt.deadline and attempt.ended_at else None
    return max((left or timedelta()) // timedelta(minutes=1), _FEWEST_MINUTES_OFFERED)


@transaction.atomic
def reopen(task: Task, minutes: int, *, reason: str, by: User, now: datetime) -> None:
    """Its last attempt, for `minutes` from now, whatever the window. Safe to repeat."""
    assignment, member, attempt = task.assignment, task.member, task.attempts[-1]
    allowing.lock(member, assignment)
    lifecycle.lock(attempt)
    if attempt.ended_at is None:
        return
    # The student could give them again, and a ruling on them later would replace newer ones.
    late_cases.accept_all(attempt, reason="The attempt was reopened.", by=by, now=now)
    attempt.items.exclude(late_response=None).update(late_response=None)
    attempt.paused = (attempt.paused or timedelta()) + max(now - attempt.ended_at, timedelta())
    attempt.ended_at, attempt.closed_at, attempt.ending = None, None, ""
    attempt.deadline = now + timedelta(minutes=minutes)
    # Time that was granted before has been used, and cannot be taken back out of this.
    attempt.extra_minutes = min(attempt.extra_minutes, task.extra_minutes)
    scoring._unscore(attempt, now=now)
    attempt.save()
    assignment.concessions.create(
        member=member, kind=Concession.Kind.REOPENED, number=minutes, reason=reason, by=by, at=now
    )
    assigning._note_exceptions(assignment)
    assigning.schedule_release(assignment)
