"""Setting one mark or one grade by hand. It stands, whatever is regraded, until it is withdrawn."""

from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from django.db import transaction
from django.db.models import QuerySet

from examsim.accounts.models import User
from examsim.attempts import lifecycle, scoring
from examsim.attempts._notices.corrections import add_correction
from examsim.attempts.models import Attempt, AttemptItem, Override, Ruling
from examsim.attempts.scores import Score
from examsim.classes._grade_changes import Effect, effects_on_grades
from examsim.classes._marking.piles import digest
from examsim.classes._regrades import remarking
from examsim.classes.models import Assignment, Member
from questions._content.points import spell, spell_weight

CHANGED_MEANWHILE = "This changed while you had it open. Look at it again before you go on."


class CannotOverride(Exception):
    """Nothing was saved. The message says why."""


@dataclass(frozen=True, slots=True)
class Change:
    attempt: Attempt
    # None for the grade.
    position: int | None
    # Hundredths of a point, or for the grade tenths of a percent. None withdraws the override.
    value: int | None
    reason: str


@dataclass(frozen=True, slots=True)
class Outcome:
    entry: Override
    # The attempt's score, which need not be the one that the gradebook has.
    before: Score
    after: Score
    grade: Effect | None


def state_of(attempt: Attempt, item: AttemptItem | None) -> str:
    """What a page showed of the mark, or else of the grade."""
    if item is None:
        return digest(attempt.score, attempt.overridden)
    return digest(item.response, item.key, item.also, item.ruling, item.awarded, item.overridden)


def in_words(attempt: Attempt, item: AttemptItem | None) -> str:
    if item is None:
        return "unmarked" if attempt.awaiting else f"{attempt.score.precise_percent:g}%"
    if (mark := item.marked).credit is None:
        return "unmarked" if mark.awaits else "not scored"
    earned = mark.share(partial=attempt.partial_credit) * Fraction(item.weight, 100)
    return f"{spell(earned)} of {spell_weight(item.weight)}"


def obstacle(attempt: Attempt, item: AttemptItem | None) -> str:
    """Why no override can be made, if none can."""
    if attempt.is_open:
        return "The student is still working on this attempt."
    if item:
        is_scored = item.weight and item.ruling != Ruling.DROPPED
        return (
            "" if is_scored else "This question is not in the score, so it has no mark to change."
        )
    if attempt.awaiting:
        return "Mark this attempt’s written answers first."
    own = Attempt.objects.filter(student=attempt.student_id, assignment=attempt.assignment_id)
    if own.exclude(pk=attempt.pk).exclude(overridden=None).exists():
        return "Another attempt of this student’s has an overridden grade. Withdraw that first."
    return ""


def log_of(assignment: Assignment) -> list[tuple[Override, Member]]:
    entries = list(_in_order(Override.objects.filter(attempt__assignment=assignment)))
    members = Member.by_student(assignment.classroom_id) if entries else {}
    return [(e, members[e.attempt.student_id]) for e in entries if e.attempt.student_id in members]


def log_on(attempt: Attempt, position: int | None) -> QuerySet[Override]:
    return _in_order(attempt.overrides.filter(position=position))


def _in_order(entries: QuerySet[Override]) -> QuerySet[Override]:
    return entries.select_related("by", "attempt").order_by("pk")


def preview(change: Change, *, now: datetime) -> Outcome:
    """Raises `CannotOverride` if it could not be applied."""
    remarking.finish_pending(now=now)
    attempt = Attempt.objects.get(pk=change.attempt.pk)
    before, entry = attempt.score, _make(change, attempt, _item_of(attempt, change.position), now)
    return Outcome(entry, before, attempt.score, next(iter(effects_on_grades([attempt])), None))


@transaction.atomic
def apply(change: Change, *, shown: str, by: User, now: datetime) -> None:
    """`shown` is from `state_of`. Safe to repeat."""
    attempt = change.attempt
    lifecycle.lock(attempt)
    item, last = _item_of(attempt, change.position), log_on(attempt, change.position).last()
    is_in_force = (item or attempt).overridden == change.value
    if is_in_force and (change.value is None or (last and last.reason == change.reason)):
        return
    if shown != state_of(attempt, item):
        raise CannotOverride(CHANGED_MEANWHILE)
    entry = _make(change, attempt, item, now)
    entry.by = by
    entry.save()
    if item:
        item.save(update_fields=["overridden"])
    attempt.save(update_fields=[*scoring.SCORE_FIELDS, "overridden", "corrections"])


def _item_of(attempt: Attempt, position: int | None) -> AttemptItem | None:
    return attempt.items.get(position=position) if position else None


def _make(change: Change, attempt: Attempt, item: AttemptItem | None, now: datetime) -> Override:
    """In memory."""
    if change.value is not None:
        if reason := obstacle(attempt, item):
            raise CannotOverride(reason)
        if not 0 <= change.value <= (most := item.weight if item else 1000):
            raise ValueError(f"An override must be from 0 to {most}, not {change.value}.")
    elif attempt.is_open:
        raise CannotOverride(obstacle(attempt, item))
    score, before = attempt.score, in_words(attempt, item)
    if item:
        old_mark, item.overridden = item.marked, change.value
        scoring.change_mark(attempt, item.domain, old_mark, item.marked, now=now)
    else:
        attempt.overridden = change.value
        scoring.rescore(attempt, now=now)
    entry = Override(
        attempt=attempt,
        position=change.position,
        value=change.value,
        before=before,
        after=in_words(attempt, item),
        reason=change.reason,
        at=now,
    )
    correction = add_correction(
        attempt,
        score if item else None,
        at=now,
        position=change.position or 0,
        ruling=str(entry),
        reason=change.reason,
    )
    correction["by_hand"] = True
    return entry
