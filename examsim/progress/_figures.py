"""The figures that say where a student stands on an exam."""

from dataclasses import asdict, dataclass, field, fields
from datetime import date, datetime
from typing import Any, Self

from django.utils import timezone

from examsim.progress import spacing

# Time is named as a cause once it costs this many points of chance, or this share of a form.
_COSTLY_POINTS, _COSTLY_SHARE = 10, 0.1
# Knowledge is named as one below this chance, given time for every question.
_SAFE_CHANCE = 80


@dataclass(frozen=True, slots=True)
class Outlook:
    """For a fresh mock, in percent."""

    pass_chance: int
    low: int
    expected: int
    high: int
    # The chance, were there time for every question.
    untimed_chance: int = 0
    # How many questions they can expect to get through. None before any timed sitting.
    reached: int | None = None


@dataclass(frozen=True, slots=True)
class DomainStanding:
    id: int
    name: str
    # Of the first answers to its questions.
    right: int
    answers: int
    # The score to expect on it.
    percent: int | None
    # The points of a mock's 100 by which that falls short of the pass mark.
    shortfall: float = 0


@dataclass(frozen=True, slots=True)
class Standing:
    seen: int
    bank_size: int
    evidence: int
    evidence_needed: int
    outlook: Outlook | None
    # Weakest first, then those not yet measured.
    domains: list[DomainStanding]
    # Question ids whose latest answer was wrong or a guess, unless twins have since proved them.
    missed: list[int]
    # For each point: the question to ask, when it was last answered, and the days until it is due.
    cards: list[tuple[int, str, int]]
    # How many unseen questions one form could hold, with one of each family.
    fresh: int = 0
    # A mock's questions, and how many more mocks can be drawn with no repeat.
    length: int = 0
    fresh_mocks: int = 0
    # The days of the mocks to come, and the unseen questions that neither they nor reviews need.
    mock_days: list[str] = field(default_factory=list)
    spare: int = 0
    # Question ids that are not scheduled, and were seen long enough ago to be forgotten.
    rested: list[int] = field(default_factory=list)
    done_today: int = 0
    # The chance allows for what a break has made them forget.
    is_rusty: bool = False

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        outlook = stored["outlook"] and Outlook(**stored["outlook"])
        domains = [DomainStanding(**domain) for domain in stored["domains"]]
        return cls(**{**stored, "outlook": outlook, "domains": domains})

    def _to_json(self) -> dict[str, Any]:
        """As `asdict`, which would copy each of its hundreds of ids and cards."""
        plain = {each.name: getattr(self, each.name) for each in fields(self)}
        outlook = self.outlook and asdict(self.outlook)
        return plain | {"outlook": outlook, "domains": list(map(asdict, self.domains))}

    @property
    def unseen(self) -> int:
        return self.bank_size - self.seen

    @property
    def first_tries(self) -> int:
        return sum(domain.answers for domain in self.domains)

    @property
    def short_of_time(self) -> bool:
        outlook = self.outlook
        if not outlook or outlook.reached is None or outlook.reached == self.length:
            return False
        return (
            outlook.untimed_chance - outlook.pass_chance >= _COSTLY_POINTS
            or outlook.reached <= (1 - _COSTLY_SHARE) * self.length
        )

    @property
    def short_of_knowledge(self) -> bool:
        return self.outlook is not None and self.outlook.untimed_chance < _SAFE_CHANCE

    @property
    def costliest(self) -> list[DomainStanding]:
        """The two domains that fall furthest short of the pass mark, by their weight in a mock."""
        return sorted((d for d in self.domains if d.shortfall), key=lambda d: -d.shortfall)[:2]

    @property
    def weakest_are_costliest(self) -> bool:
        return self.costliest == self.domains[: len(self.costliest)]

    def due_days(self, exam_date: date | None, *, now: datetime) -> dict[int, date]:
        """By question id, in the viewer's time zone."""
        today, zone = timezone.localdate(now), timezone.get_current_timezone()
        # A whole mock is answered at one moment, so many cards share their day.
        found: dict[tuple[str, int], date | None] = {}
        days = {}
        for pk, answered_at, interval in self.cards:
            if (card := (answered_at, interval)) not in found:
                answered = datetime.fromisoformat(answered_at).astimezone(zone).date()
                found[card] = spacing.due_day(answered, interval, exam_date=exam_date, today=today)
            if day := found[card]:
                days[pk] = day
        return days
