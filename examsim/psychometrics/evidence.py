"""How far each answer shows what a student can do now, and not what they remember."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

# The gap after which a question seen on one day may be forgotten. Each further day doubles it,
# which outpaces spaced review: that brings a question back while it is still remembered.
FORGETTING_GAP = timedelta(days=21)
SAME_SITTING = timedelta(hours=12)
# Memory can explain a right answer, but not a wrong one.
RIGHT_REPEAT = 0.2
WRONG_REPEAT = 0.5
# Perfect recall looks just like skill, so repeats together stay a small part of the evidence.
REPEATS_SHARE = 0.05

HALF_LIFE = timedelta(days=30)
# Time alone leaves this much, or a weak student's chance would grow while they stayed away.
LASTING_SHARE = 1 / 3
# About one mock. A bank holds only two or three, so the latest must be able to outweigh the first.
HALF_LIFE_IN_ANSWERS = 65


# Not frozen, for speed: each forecast makes hundreds.
@dataclass(slots=True, unsafe_hash=True)
class Exposure:
    question: int
    at: datetime
    # None: shown with its answer but not attempted, which starts memory and proves nothing.
    correct: bool | None
    # What it is worth as a first answer: less than 1 once a twin has been met.
    novelty: float = 1.0


def weights(exposures: Sequence[Exposure], *, now: datetime) -> list[float]:
    """From 0 to 1 for each exposure, given in time order."""
    worths = _worths(exposures)
    return _limit_repeats(exposures, worths, _recency(exposures, worths, now))


def evidence_count(exposures: Sequence[Exposure]) -> float:
    """How many first answers the exposures are worth, however old they are."""
    return sum(_limit_repeats(exposures, _worths(exposures), [1.0] * len(exposures)))


def _count_and_weights(exposures: Sequence[Exposure], now: datetime) -> tuple[float, list[float]]:
    worths = _worths(exposures)
    count = sum(_limit_repeats(exposures, worths, [1.0] * len(exposures)))
    return count, _limit_repeats(exposures, worths, _recency(exposures, worths, now))


def _worths(exposures: Sequence[Exposure]) -> list[float]:
    """1 for a first answer, less for a repeat."""
    memories: dict[int, tuple[datetime, float]] = {}
    worths = []
    for exposure in exposures:
        worth, strength = 1.0, 1.0
        if exposure.question in memories:
            last_seen, strength = memories[exposure.question]
            gap = exposure.at - last_seen
            worth = RIGHT_REPEAT if exposure.correct else WRONG_REPEAT
            if gap / FORGETTING_GAP < strength:
                worth = 0.0
            if gap >= SAME_SITTING:
                strength *= 2
        memories[exposure.question] = exposure.at, strength
        worths.append(0.0 if exposure.correct is None else worth)
    return worths


def _recency(exposures: Sequence[Exposure], worths: list[float], now: datetime) -> list[float]:
    """An answer fades with time, and as first answers are given after it."""
    answered = 0.0
    answered_by: dict[datetime, float] = {}
    for exposure, worth in zip(exposures, worths, strict=True):
        answered += exposure.novelty if worth == 1 else 0
        answered_by[exposure.at] = answered
    faded = {
        at: (LASTING_SHARE + (1 - LASTING_SHARE) * 0.5 ** max((now - at) / HALF_LIFE, 0))
        * 0.5 ** ((answered - by_then) / HALF_LIFE_IN_ANSWERS)
        for at, by_then in answered_by.items()
    }
    return [faded[exposure.at] for exposure in exposures]


def _limit_repeats(
    exposures: Sequence[Exposure], worths: list[float], recency: list[float]
) -> list[float]:
    pairs = [
        (worth, recent * exposure.novelty if worth == 1 else recent)
        for exposure, worth, recent in zip(exposures, worths, recency, strict=True)
    ]
    firsts = sum(recent for worth, recent in pairs if worth == 1)
    repeats = sum(worth * recent for worth, recent in pairs if worth < 1)
    allowed = max(REPEATS_SHARE * firsts, 1)
    scale = allowed / max(repeats, allowed)
    return [recent if worth == 1 else worth * recent * scale for worth, recent in pairs]
