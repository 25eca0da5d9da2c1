"""Take in what an exam page sends.

A change sets one field of one item and carries a stamp. The highest stamp wins, so changes may
arrive late, twice or out of order, and a stale tab can overwrite only what it really changed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from uuid import UUID

from django.db import transaction

from examsim.accounts.models import User
from examsim.attempts import lifecycle, scoring, sql
from examsim.attempts._room import browsers, highlights, late_answers
from examsim.attempts.models import MAX_NOTE_LENGTH, Attempt, AttemptItem, Confidence, Ending
from questions.formats.decoding import clean

# How far a stamp may run ahead of the server's clock, in milliseconds.
STAMP_TOLERANCE = 10_000
MAX_ANSWERS_KEPT = 40


class Field(StrEnum):
    RESPONSE = "response"
    FLAGGED = "flagged"
    STRUCK = "struck"
    NOTE = "note"
    CONFIDENCE = "confidence"
    HIGHLIGHTS = "highlights"


class End(StrEnum):
    NO = ""
    NOW = "now"
    # The page's clock has reached zero. The server's decides.
    IF_TIME_IS_UP = "time"


class Refusal(StrEnum):
    INVALID = "invalid"
    FUTURE = "future"


@dataclass(frozen=True, slots=True)
class Change:
    position: int
    field: Field
    # Options are named by the letters on the student's screen.
    value: str | bool
    # Milliseconds since 1970 on the server's clock, as the page knows it.
    stamp: int
    # A response that was only passed over on the way to another. It is no change of mind.
    passing: bool = False


@dataclass(slots=True)
class Receipt:
    attempt: Attempt
    items: list[AttemptItem]
    # By index in the changes that were sent.
    refused: dict[int, Refusal] = field(default_factory=dict)


def milliseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)


@transaction.atomic
def save(
    student: User,
    attempt_id: UUID,
    changes: Sequence[Change] = (),
    *,
    seconds: Mapping[int, int] | None = None,
    end: End = End.NO,
    browser: str | None = None,
    now: datetime,
) -> Receipt:
    """Apply the changes, then end the attempt if asked: both happen or neither does.

    `seconds` is the total time on each question shown. `now` is when the request arrived.
    """
    attempt = sql._attempt_being_saved(attempt_id, student.pk, whole=bool(end))
    if attempt and not end and (not attempt.is_open or attempt.has_expired(now)):
        # Scoring needs the rest of the row.
        attempt = sql.locked_attempt(attempt_id, student.pk)
    if attempt is None or not attempt.is_timed:
        raise Attempt.DoesNotExist
    if attempt.has_expired(now):
        lifecycle.close(attempt, now=now)
    if browser is not None:
        browsers.hear(attempt, browser, now=now)
    seconds = seconds or {}
    receipt = Receipt(
        attempt, sql.items_at(attempt, {c.position for c in changes} | seconds.keys())
    )
    items = {item.position: item for item in receipt.items}
    accepted = []
    for index, change in enumerate(changes):
        item = items.get(change.position)
        if item is None or (value := _stored_value(item, change)) is None:
            receipt.refused[index] = Refusal.INVALID
        elif _is_from_the_future(item, change, now):
            receipt.refused[index] = Refusal.FUTURE
        else:
            accepted.append((item, replace(change, value=value)))
    longest = int(((attempt.ended_at or now) - attempt.started_at).total_seconds())
    for position in seconds.keys() & items.keys():
        item = items[position]
        item.seen, item.seconds = True, max(item.seconds, min(seconds[position], longest))
    if attempt.is_open:
        for item, change in accepted:
            _apply(item, change)
        sql.update_items(receipt.items)
    else:
        _take_after_the_end(receipt, accepted, now)
    time_is_up = attempt.deadline is not None and now >= attempt.deadline
    asked_to_end = end == End.NOW or (end == End.IF_TIME_IS_UP and time_is_up)
    # A change from the future is about to be sent again, so it is still waiting.
    if attempt.is_open and asked_to_end and Refusal.FUTURE not in receipt.refused.values():
        lifecycle.close(attempt, now=now)
    return receipt


def _take_after_the_end(
    receipt: Receipt, changes: Sequence[tuple[AttemptItem, Change]], now: datetime
) -> None:
    attempt, items = receipt.attempt, receipt.items
    in_time, is_scored = attempt.takes_answers(now), attempt.ending != Ending.DISCARDED
    last_stamp = milliseconds(attempt.ended_at or now) if is_scored else 0
    believed = set() if in_time else late_answers.believed_positions(attempt, items)
    before = [(item.response, item.seen, item.confidence) for item in items]
    held = []
    for item, change in changes:
        was_given_in_time = change.stamp <= last_stamp
        counts = in_time or (was_given_in_time and item.position in believed)
        if counts or change.field != Field.RESPONSE:
            _apply(item, change)
            late_answers.forget_if_overtaken(item)
            continue
        late_answers.note(item, str(change.value), change.stamp)
        if was_given_in_time:
            held.append((item.position, str(change.value), change.stamp))
    if attempt.assignment_id:
        late_answers.hold(attempt, items, held, now=now)
    sql.update_items(items)
    if is_scored and before != [(item.response, item.seen, item.confidence) for item in items]:
        scoring.rescore(attempt, now=now)
        attempt.save(update_fields=scoring.SCORE_FIELDS)


def _is_from_the_future(item: AttemptItem, change: Change, now: datetime) -> bool:
    # Measured from the held stamp too, in case the server's own clock has been put back.
    latest = max(milliseconds(now), item.stamps.get(change.field, 0))
    return bool(change.stamp > latest + STAMP_TOLERANCE)


def _apply(item: AttemptItem, change: Change) -> None:
    """The change's value is as it is stored."""
    if change.field == Field.RESPONSE and not (change.passing or item.rules.is_marked_by_hand):
        _log_answer(item, str(change.value), change.stamp)
    if change.stamp > item.stamps.get(change.field, 0):
        if change.field == Field.RESPONSE:
            item.respond(str(change.value))
        else:
            setattr(item, change.field, change.value)
        item.stamps[change.field], item.seen = change.stamp, True


def _stored_value(item: AttemptItem, change: Change) -> str | bool | None:
    """None for a value that the field cannot take."""
    match change.field, change.value:
        case Field.FLAGGED, bool(flagged):
            return flagged
        case Field.NOTE, str(note) if len(note) <= MAX_NOTE_LENGTH:
            return clean(note)
        case Field.CONFIDENCE, str(level) if level in ("", *Confidence.values):
            return level
        case Field.HIGHLIGHTS, str(ranges) if highlights.is_valid(ranges):
            return ranges
        case Field.STRUCK, str(letters) if item.rules.controls == "choice":
            return item.as_written(letters)
        case Field.RESPONSE, str(shown):
            return item.rules.accept(shown, item.order, item.key)
    return None


def _log_answer(item: AttemptItem, response: str, stamp: int) -> None:
    """Even an overtaken answer is logged: it may be the first that the student gave."""
    if all(stamp != logged for logged, _ in item.answers):
        item.answers = sorted([*item.answers, [stamp, response]])
    if len(item.answers) > MAX_ANSWERS_KEPT:
        del item.answers[MAX_ANSWERS_KEPT // 2]


@transaction.atomic
def set_note(item: AttemptItem, note: str, *, now: datetime) -> None:
    """From the review. Stamped, so that an older note still waiting somewhere cannot undo it."""
    lifecycle.lock(item.attempt)
    item.refresh_from_db(fields=["stamps"])
    item.note, item.stamps[Field.NOTE] = note, milliseconds(now)
    item.save(update_fields=["note", "stamps"])
