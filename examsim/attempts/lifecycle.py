"""Starting, extending and ending attempts. Whatever changes an attempt first locks its row."""

import random
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import IntegrityError, transaction

from examsim import _raw_sql
from examsim.accounts.models import User
from examsim.attempts import drawing, exposure, scoring, sql
from examsim.attempts._draw_rules.scenarios import together
from examsim.attempts.models import _OWN_TIMED_MODES, Attempt, AttemptQuerySet, Ending, Mode
from questions._bank.pool import Entry, Pool, pool_of
from questions._bank.turns import in_turns
from questions._content import kinds
from questions._content.points import ONE_POINT
from questions.models import Exam

_SETTLED_IN_A_TURN = 40


class CannotStart(Exception):
    """The message tells the student why."""


def start_mock(
    student: User, exam: Exam, *, now: datetime, rng: random.Random | None = None
) -> Attempt:
    """A new mock, or the one that is already open."""
    if (current := sql._open_mock(student, exam)) and settle(current, now=now).is_open:
        return current
    rng, pool = rng or random.Random(), pool_of(exam)
    entries = drawing.draw(
        pool,
        exam.question_count,
        last_seen=exposure.last_seen(student, exam),
        without=exposure.withheld(student, now=now),
        rng=rng,
    )
    if not entries and pool:
        raise CannotStart("Every question is in an assignment whose answers are not out yet.")
    minutes = drawing.mock_format(exam, len(entries)).minutes + student.extra_minutes
    attempt = Attempt(
        student=student,
        exam=exam,
        mode=Mode.MOCK,
        pass_mark=exam.pass_mark,
        partial_credit=exam.partial_credit,
        deadline=now + timedelta(minutes=minutes),
        extra_minutes=student.extra_minutes,
    )
    return begin(attempt, pool, entries, now=now, rng=rng)


def begin(
    attempt: Attempt, pool: Pool, entries: Sequence[Entry], *, now: datetime, rng: random.Random
) -> Attempt:
    """Store a new attempt with its items. If its twin got there first, return that instead."""
    rows = _lay_out(attempt, pool, entries, now=now, rng=rng)
    try:
        with transaction.atomic():
            _store(attempt, rows)
    except IntegrityError:
        twins = attempt.student.attempts.open().filter(
            exam=attempt.exam, mode=attempt.mode, assignment=attempt.assignment
        )
        if twin := twins.first():
            return twin
        raise CannotStart("The exam changed just as you started. Please start again.") from None
    return attempt


def _store(attempt: Attempt, rows: Sequence[Sequence[int | str | None]]) -> None:
    """Call inside a transaction."""
    _raw_sql.insert(attempt)
    sql.insert_items(attempt, rows)


def _lay_out(
    attempt: Attempt, pool: Pool, entries: Sequence[Entry], *, now: datetime, rng: random.Random
) -> list[Sequence[int | str | None]]:
    """Complete a new attempt, without saving. Returns the rows of its items."""
    if not entries:
        raise CannotStart("This exam has no published questions yet.")
    attempt.started_at = attempt.updated_at = now
    attempt.question_count = len(entries)
    entries = together(entries) if pool.scenarios else entries
    are_plain = all(e.kind in kinds.UNNAMED and e.weight == ONE_POINT for e in entries)
    rows: list[Sequence[int | str | None]] = []
    for position, entry in enumerate(entries, 1):
        domain, order = pool.domain_name(entry.domain_id), drawing.option_order(entry, rng)
        row = (position, entry.question_id or None, entry.revision_id, domain, order, entry.key)
        rows.append(row if are_plain else (*row, *_kind_and_weight(attempt, entry)))
    return rows


def _kind_and_weight(attempt: Attempt, entry: Entry) -> tuple[str, int]:
    has_no_marker = kinds.named(entry.kind).is_marked_by_hand and not (
        attempt.assignment_id or attempt.is_trial
    )
    return "" if entry.kind in kinds.UNNAMED else entry.kind, 0 if has_no_marker else entry.weight


def still_open(attempts: AttemptQuerySet, *, now: datetime) -> Attempt | None:
    """The open attempt among these, unless its time has run out."""
    current = attempts.open().first()
    return current if current and settle(current, now=now).is_open else None


def lock(attempt: Attempt) -> None:
    """Wait for other changes to the attempt, and take them in. Call inside a transaction."""
    attempt.refresh_from_db(from_queryset=Attempt.objects.select_for_update(no_key=True))


def settle(attempt: Attempt, *, now: datetime) -> Attempt:
    """End it if its time has run out. Every reader calls this, so nothing needs a worker."""
    if attempt.has_expired(now):
        with transaction.atomic():
            lock(attempt)
            # Extra time may have been granted meanwhile.
            if attempt.has_expired(now):
                close(attempt, now=now)
    return attempt


def settle_all(attempts: AttemptQuerySet, *, now: datetime) -> None:
    for batch in in_turns(list(attempts.expired(now)), _SETTLED_IN_A_TURN):
        for attempt in batch:
            settle(attempt, now=now)


@transaction.atomic
def finish(attempt: Attempt, *, now: datetime) -> Attempt:
    """Safe to repeat."""
    lock(attempt)
    if attempt.is_open:
        close(attempt, now=now)
    return attempt


def close(attempt: Attempt, *, now: datetime) -> None:
    """Score an open attempt whose lock is held."""
    attempt.ended_at, attempt.closed_at, attempt.ending = now, now, Ending.STUDENT
    if attempt.deadline and now >= attempt.deadline:
        attempt.ended_at, attempt.ending = attempt.deadline, Ending.TIME
    if not attempt.is_timed:
        attempt.items.filter(answered_at=None).delete()
        kept = set(attempt.items.values_list("position", flat=True))
        attempt.question_count = len(kept)
        attempt.corrections = [each for each in attempt.corrections if each["position"] in kept]
        attempt.ending = attempt.ending if attempt.question_count else Ending.DISCARDED
    scoring.rescore(attempt, now=now)
    fields = ["ended_at", "closed_at", "ending", "question_count", "corrections"]
    _raw_sql.update(attempt, [*fields, *scoring.SCORE_FIELDS])


def mark_reviewed(attempt: Attempt, *, now: datetime) -> None:
    if attempt.reviewed_at is None:
        sql.mark_reviewed(attempt, now)


@transaction.atomic
def discard(attempt: Attempt, *, now: datetime) -> bool:
    """Drop an open mock or timed set. Only which questions were shown is remembered."""
    lock(attempt)
    if attempt.mode not in _OWN_TIMED_MODES or not settle(attempt, now=now).is_open:
        return False
    attempt.items.filter(seen=False).delete()
    attempt.ended_at = attempt.updated_at = now
    attempt.ending = Ending.DISCARDED
    attempt.save(update_fields=["ended_at", "ending", "updated_at"])
    return True


@transaction.atomic
def retime(
    attempt: Attempt,
    *,
    more_minutes: int = 0,
    ordinary_deadline: datetime | None = None,
    now: datetime,
) -> bool:
    """Change an open attempt's extra time, or the deadline that it is added to."""
    lock(attempt)
    if attempt.deadline is None or not settle(attempt, now=now).is_open:
        return False
    attempt.move_deadline(more_minutes, ordinary_deadline, now=now)
    attempt.save(update_fields=["extra_minutes", "deadline"])
    return True
