"""What a student who uses the whole time does, and each request that the exam page then sends.

tests/browser/test_pace.py makes the same clicks on the real page, and compares the requests.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from benchmarks.room import AFTER_STARTING_SECONDS, QUIET_HEARTBEAT_SECONDS

SITTING_SECONDS = 130 * 60
_AT_THE_REVIEW_SECONDS = 60
_BETWEEN_CLICKS_SECONDS = 2


class Click(StrEnum):
    OPTION = "option"
    NEXT = "next"
    END = "end"


class Reason(StrEnum):
    CATCH_UP = "catch up"
    SAVE = "save"
    HEARTBEAT = "heartbeat"
    HAND_IN = "hand in"


@dataclass(frozen=True, slots=True)
class Request:
    # Seconds since the page opened.
    at: int
    reason: Reason
    position: int
    # The time on each question, where it has changed since it was last sent.
    seconds: dict[int, int]


def clicks(picks: Sequence[int]) -> dict[int, Click]:
    """By the second. Each question has a click for each option that it asks for, and Next."""
    rng = random.Random(0)
    # Most take between one minute and three.
    efforts = [rng.lognormvariate(0, 0.45) for _ in picks]
    pace = (SITTING_SECONDS - _AT_THE_REVIEW_SECONDS) / sum(efforts)
    made = {}
    for position, pick in enumerate(picks, 1):
        leaves_at = round(pace * sum(efforts[:position]))
        for left in range(pick, 0, -1):
            made[leaves_at - left * _BETWEEN_CLICKS_SECONDS] = Click.OPTION
        made[leaves_at] = Click.NEXT
    return made | {SITTING_SECONDS - _BETWEEN_CLICKS_SECONDS: Click.END}


def requests(picks: Sequence[int], *, heartbeat_seconds: int) -> Iterator[Request]:
    made, position = clicks(picks), 1
    spent, unsent = Counter[int](), set[int]()
    sent_at = times_sent_at = 0
    for now in range(1, max(made) + 1):
        if position <= len(picks):
            spent[position] += 1
            unsent.add(position)
        reasons = [Reason.HEARTBEAT] if now - sent_at >= heartbeat_seconds else []
        reasons += [Reason.CATCH_UP] if now == AFTER_STARTING_SECONDS else []
        match made.get(now):
            case Click.OPTION:
                reasons.append(Reason.SAVE)
            case Click.NEXT:
                position += 1
                reasons += [Reason.CATCH_UP] if position > len(picks) else []
            case Click.END:
                reasons.append(Reason.HAND_IN)
        for reason in reasons:
            sent_at, seconds = now, {}
            if reason != Reason.HEARTBEAT or now - times_sent_at >= QUIET_HEARTBEAT_SECONDS:
                times_sent_at, seconds = now, {at: spent[at] for at in sorted(unsent)}
                unsent.clear()
            yield Request(now, reason, position, seconds)
