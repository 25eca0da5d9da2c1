"""Responses that reach the server after their attempt has ended.

In a student's own mock, the page's stamp is believed. In an assignment a student's clock is no
proof, so the response is held for an instructor to rule on.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q

from examsim.attempts import scoring, sql
from examsim.attempts.models import Attempt, AttemptItem, HeldAnswer

# In `AttemptItem.stamps`, the stamp of `late_response`, and of the last that was given in time.
_STAMP, _HELD_STAMP = "late", "held"


def believed_positions(attempt: Attempt, items: Collection[AttemptItem]) -> set[int]:
    """Where a mock still takes a response that was given in time: its key is as yet unseen."""
    if attempt.assignment_id or attempt.reviewed_at or not items:
        return set()
    since = Q(answered_at__gt=attempt.ended_at) | Q(attempt__reviewed_at__gt=attempt.ended_at)
    questions = [item.question_id for item in items]
    elsewhere = AttemptItem.objects.filter(
        since, attempt__student=attempt.student_id, question__in=questions
    )
    shown = set(elsewhere.values_list("question", flat=True))
    return {item.position for item in items if item.question_id not in shown}


def note(item: AttemptItem, response: str, stamp: int) -> None:
    """So that the student is told of it. It changes no score."""
    if stamp > max(item.stamps.get("response", 0), item.stamps.get(_STAMP, 0)):
        item.late_response = None if response == item.response else response
        item.stamps[_STAMP] = stamp


def forget_if_overtaken(item: AttemptItem) -> None:
    """A retry can arrive late and still get ahead of the request that came in time."""
    is_older = item.stamps.get(_STAMP, 0) <= item.stamps.get("response", 0)
    if is_older or item.late_response == item.response:
        item.late_response = None


def hold(
    attempt: Attempt,
    items: Iterable[AttemptItem],
    given: Iterable[tuple[int, str, int]],
    *,
    now: datetime,
) -> None:
    """Keep, for each item, the last of `given` (position, response, stamp) if it would matter."""
    last = {position: (response, stamp) for position, response, stamp in sorted(given, key=_stamp)}
    waiting = attempt.held_answers.filter(state=HeldAnswer.State.WAITING)
    for item in items:
        counted = item.stamps.get("response", 0)
        response, stamp = last.get(item.position, ("", 0))
        is_new = stamp > max(counted, item.stamps.get(_HELD_STAMP, 0))
        if _HELD_STAMP in item.stamps:
            waiting.filter(position=item.position, stamp__lte=max(stamp - 1, counted)).delete()
        if is_new:
            item.stamps[_HELD_STAMP] = stamp
        if is_new and response != item.response:
            attempt.held_answers.create(
                position=item.position, response=response, stamp=stamp, arrived_at=now
            )


def _stamp(given: tuple[int, str, int]) -> int:
    return given[2]


def waiting_positions(attempt: Attempt) -> list[int]:
    if attempt.is_open or not attempt.assignment_id:
        return []
    held = sql._held_answers(attempt)
    return [each.position for each in held if each.state == HeldAnswer.State.WAITING]


@dataclass(frozen=True, slots=True)
class Account:
    """What a student is told of their late responses. Numbers are positions."""

    waiting: list[int]
    # An instructor's decisions, each with the positions that it covered.
    decided: list[tuple[HeldAnswer, list[int]]]
    uncounted: list[int]


def account_of(attempt: Attempt) -> Account:
    late = sql._late_positions(attempt)
    held = sql._held_answers(attempt) if attempt.assignment_id else []
    decisions: dict[object, tuple[HeldAnswer, list[int]]] = {}
    for each in held:
        if each.decided_at:
            decisions.setdefault((each.decided_at, each.state), (each, []))[1].append(each.position)
    told = {each.position for each in held if each.state != HeldAnswer.State.ACCEPTED}
    return Account(
        waiting=[each.position for each in held if each.state == HeldAnswer.State.WAITING],
        decided=list(decisions.values()),
        uncounted=[position for position in late if position not in told],
    )


def count_in(attempt: Attempt, held: Iterable[HeldAnswer], *, now: datetime) -> list[AttemptItem]:
    """Score an ended attempt as if these had come in time. Returns the items, and saves nothing."""
    by_position = {each.position: each for each in held}
    items = sql.items_at(attempt, by_position)
    for item in items:
        answer, old_mark = by_position[item.position], item.marked
        answer.replaced = item.response
        item.respond(answer.response)
        item.stamps["response"], item.seen = answer.stamp, True
        item.answers = sorted([*item.answers, [answer.stamp, answer.response]])
        forget_if_overtaken(item)
        scoring.change_mark(attempt, item.domain, old_mark, item.marked, now=now)
    return items
