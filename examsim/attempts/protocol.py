"""The JSON that the exam page and the server exchange. The other side is static/attempts/."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from typing import Any

from examsim.attempts._room import late_answers
from examsim.attempts.models import Attempt, AttemptItem
from examsim.attempts.saving import Change, End, Field, milliseconds
from questions.models import MAX_FORM_LENGTH

# In one request. The page sends about 250 at most.
_MOST_CHANGES = 1000


@dataclass(frozen=True, slots=True)
class Message:
    changes: list[Change]
    seconds: dict[int, int]
    end: End
    wants_every_item: bool
    # `Attempt.saves` as the page last heard it. An earlier release's page does not say.
    known: int | None = None


class BadMessage(ValueError):
    status = HTTPStatus.BAD_REQUEST


class _TooLong(BadMessage):
    status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE


def parse(form: Mapping[str, Any]) -> Message:
    try:
        sent = json.loads(form.get("changes", "[]"))
        if len(sent) > _MOST_CHANGES:
            raise _TooLong(f"A request can hold at most {_MOST_CHANGES:,} changes.")
        seconds = json.loads(form.get("seconds", "{}"))
        return Message(
            changes=[_change(each) for each in sent],
            seconds={_position(int(at)): _whole(spent) for at, spent in seconds.items()},
            end=End(form.get("end", "")),
            wants_every_item=form.get("all") == "1",
            known=_whole(int(form["known"])) if form.get("known") else None,
        )
    except _TooLong:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise BadMessage(f"This is not a message from an exam page: {error!r:.200}") from error


def _change(sent: dict[str, Any]) -> Change:
    position, field = _position(sent["position"]), Field(sent["field"])
    return Change(position, field, sent["value"], _whole(sent["stamp"]), bool(sent.get("passing")))


def _whole(number: object) -> int:
    if type(number) is not int or not 0 <= number < 2**53:
        raise ValueError(f"{number!r} is not a whole number")
    return number


def _position(number: object) -> int:
    if not 1 <= (position := _whole(number)) <= MAX_FORM_LENGTH:
        raise ValueError(f"{position} is not a question's position")
    return position


def state(attempt: Attempt, items: Iterable[AttemptItem], *, now: datetime) -> dict[str, Any]:
    """What the server holds. Nothing in it depends on a key."""
    waiting = late_answers.waiting_positions(attempt)
    return {
        "attempt": str(attempt.pk),
        "now": milliseconds(now),
        "deadline": milliseconds(attempt.deadline or now),
        "saves": attempt.saves,
        "ended": not attempt.is_open,
        # What becomes of a response that was given in time but arrives after the end.
        "late": "waits" if attempt.assignment_id else "counts",
        **({"messages": attempt.announcements} if attempt.announcements else {}),
        "items": {
            item.position: {
                "response": item.as_shown(item.response),
                "flagged": item.flagged,
                "struck": item.struck and item.as_shown(item.struck),
                "note": item.note,
                "confidence": item.confidence,
                "highlights": item.highlights,
                "stamps": item.stamps,
                "seconds": item.seconds,
                **({"waiting": True} if item.position in waiting else {}),
            }
            # An untouched item is left out: the page starts every item blank.
            for item in items
            if item.seen or item.position in waiting
        },
    }
