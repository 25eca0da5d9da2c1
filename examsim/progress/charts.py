"""Chart geometry, in percentages, so that a chart fills any width and its text stays sharp."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise

from django.utils import timezone

from examsim.attempts.models import Attempt, AttemptItem

# More would overlap on a phone.
MAX_LABELS = 5


def percent(fraction: float) -> str:
    return f"{100 * fraction:.2f}%"


@dataclass(frozen=True, slots=True)
class Point:
    x: str
    y: str
    percent: int
    passed: bool
    # Empty for a point that goes unlabelled.
    day: str


@dataclass(frozen=True, slots=True)
class ScoreChart:
    points: list[Point]
    segments: list[tuple[Point, Point]]
    pass_mark: int
    pass_y: str


def _day(attempt: Attempt) -> str:
    started = timezone.localtime(attempt.started_at)
    return f"{started.day} {started:%b}"


def score_chart(attempts: Sequence[Attempt]) -> ScoreChart:
    """Scores from the oldest attempt to the newest, against the newest's pass mark."""
    count = len(attempts)
    spacing = -(-count // MAX_LABELS)
    points = [
        Point(
            x=percent((index + 0.5) / count),
            y=percent(1 - score.percent / 100),
            percent=score.percent,
            passed=score.passed,
            day="" if (count - 1 - index) % spacing else _day(attempts[index]),
        )
        for index, score in enumerate(attempt.score for attempt in attempts)
    ]
    pass_mark = next((each.pass_mark for each in reversed(attempts) if each.pass_mark), 0)
    return ScoreChart(points, list(pairwise(points)), pass_mark, percent(1 - pass_mark / 100))


# Not frozen, for speed: a review makes one for each question.
@dataclass(slots=True, unsafe_hash=True)
class Bar:
    x: str
    y: str
    height: str
    wrong: bool


@dataclass(frozen=True, slots=True)
class PacingChart:
    bars: list[Bar]
    width: str
    # The seconds that the time limit allows each question.
    allowance: int
    allowance_y: str
    slowest: AttemptItem
    over_allowance: int


def pacing_chart(attempt: Attempt, items: Sequence[AttemptItem]) -> PacingChart | None:
    if attempt.deadline is None or not any(item.seconds for item in items):
        return None
    limit = attempt.deadline - attempt.started_at - (attempt.paused or timedelta())
    allowance = int(limit.total_seconds()) // attempt.question_count
    slowest = max(items, key=lambda item: item.seconds)
    top = max(slowest.seconds, allowance)
    bars = [
        Bar(
            x=percent((index + 0.12) / len(items)),
            y=percent(1 - item.seconds / top),
            height=percent(item.seconds / top),
            wrong=item.correct is False,
        )
        for index, item in enumerate(items)
        if item.seconds
    ]
    return PacingChart(
        bars=bars,
        width=percent(0.76 / len(items)),
        allowance=allowance,
        allowance_y=percent(1 - allowance / top),
        slowest=slowest,
        over_allowance=sum(item.seconds > allowance for item in items),
    )
