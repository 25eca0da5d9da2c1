"""Work an attempt's score out from its items."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from operator import attrgetter
from typing import NotRequired, TypedDict

from examsim.attempts import sql
from examsim.attempts._marks import Mark, mark_of
from examsim.attempts.models import Attempt
from questions._content.points import ONE_POINT

SCORE_FIELDS = ("right", "out_of", "earned", "possible", "awaiting", "domain_scores", "updated_at")
_figures = attrgetter("right", "out_of", "earned", "possible")


class Correction(TypedDict):
    """One regrade or override of one attempt, as its student is told of it."""

    at: str
    position: int
    ruling: str
    reason: str
    # [right, out of]. None if the item had not been scored yet, or marks were awaited.
    before: list[int] | None
    after: list[int] | None
    # The same two in points, such as "6.5 of 12", where those differ from the counts.
    points: NotRequired[list[str]]
    # An override of one mark, or at position 0 of the grade. `ruling` then says it all.
    by_hand: NotRequired[bool]


def rescore(attempt: Attempt, *, now: datetime) -> None:
    """Fill in `SCORE_FIELDS`, without saving. In untimed modes only what was answered counts."""
    rows = sql._marking_rows(attempt)
    attempt.domain_scores, attempt.awaiting = [], 0
    marks = Counter((domain, mark_of(*marking)) for domain, *marking in rows)
    _add_marks(attempt, ((domain, mark, times) for (domain, mark), times in marks.items()), now)


def _unscore(attempt: Attempt, *, now: datetime) -> None:
    """As it was before it ended, without saving."""
    attempt.domain_scores, attempt.awaiting = [], 0
    _add_marks(attempt, (), now)


def change_mark(
    attempt: Attempt,
    domain: str,
    old: Mark | bool | None,
    new: Mark | bool | None,
    *,
    now: datetime,
) -> None:
    """As `rescore`, for a change to one item's `marked`, without reading the others."""
    old, new = (each if isinstance(each, Mark) else Mark(each) for each in (old, new))
    _add_marks(attempt, [(domain, old, -1), (domain, new, 1)], now)


@dataclass(slots=True)
class _Total:
    right: int = 0
    out_of: int = 0
    # In hundredths of a point.
    earned: Fraction | int = 0
    possible: Fraction | int = 0

    def add(self, mark: Mark, times: int, *, partial: bool) -> None:
        self.right += times * (mark.credit == 1)
        self.out_of += times
        self.earned += times * mark.weight * mark.share(partial=partial)
        self.possible += times * mark.weight

    def points(self) -> list[str]:
        """Nothing where the counts say it all."""
        if (self.earned, self.possible) == (self.right * ONE_POINT, self.out_of * ONE_POINT):
            return []
        return [str(Fraction(each, ONE_POINT)) for each in (self.earned, self.possible)]


def _add_marks(attempt: Attempt, marks: Iterable[tuple[str, Mark, int]], now: datetime) -> None:
    domains: defaultdict[str, _Total] = defaultdict(_Total)
    for name, old in attempt.domains:
        domains[name] = _Total(
            old.right, old.out_of, old.earned * ONE_POINT, old.possible * ONE_POINT
        )
    for domain, mark, times in marks:
        attempt.awaiting += times * mark.awaits
        if mark.credit is not None:
            domains[domain].add(mark, times, partial=attempt.partial_credit)
    whole = _Total(*map(sum, zip(*map(_figures, domains.values()), strict=True)))
    attempt.right, attempt.out_of = whole.right, whole.out_of
    attempt.earned, attempt.possible = whole.points() or ("", "")
    if attempt.overridden is not None:
        # A grade that was set by hand stands even when every question has been dropped.
        possible = Fraction(whole.possible or ONE_POINT, ONE_POINT)
        attempt.earned, attempt.possible = str(possible * attempt.overridden / 1000), str(possible)
    attempt.domain_scores = [
        [name, total.right, total.out_of, *total.points()]
        for name, total in sorted(domains.items())
        if total.out_of
    ]
    # Always onwards, since progress tells by it that it is stale, and requests overtake each other.
    attempt.updated_at = max(now, attempt.updated_at + timedelta.resolution)
