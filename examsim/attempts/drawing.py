"""Choose the questions of a form: to the domain weights, and unseen ones first.

Domains share the form by largest remainder. Questions with no domain, or in one of weight 0, take
their share of the bank. After the unseen questions come those that were seen longest ago.
"""

import math
import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from examsim.attempts._draw_rules.scenarios import make_whole
from examsim.attempts._draw_rules.stock import Stock
from examsim.attempts.scores import needed_to_pass
from questions._bank.pool import Entry, Pool
from questions._content import kinds
from questions.models import Exam


@dataclass(frozen=True, slots=True)
class MockFormat:
    question_count: int
    minutes: int
    needed: int
    shortened: bool


def mock_format(exam: Exam, available: int) -> MockFormat:
    """`available` is the pool's longest form. A shorter mock has time in proportion."""
    count = min(exam.question_count, available)
    minutes = -(-exam.minutes * count // exam.question_count)
    return MockFormat(
        count, minutes, needed_to_pass(count, exam.pass_mark), count < exam.question_count
    )


def quotas(
    pool: Pool, length: int, *, seen: Collection[int] = (), without: Collection[int] = ()
) -> dict[int | None, int]:
    """How many questions each domain gives. One that runs short is made up by the others."""
    return _quotas(pool, length, Stock(pool, without), Stock(pool, {*seen, *without}))


def _quotas(
    pool: Pool, length: int, allowed: Stock, unseen: Stock, for_class: bool = False
) -> dict[int | None, int]:
    shares = pool.shares()
    room = {pk: allowed.usable(pk) for pk in shares}
    counts = {pk: min(room[pk], math.floor(share * length + 1e-9)) for pk, share in shares.items()}

    def claim(pk: int | None) -> tuple[bool, float]:
        shortfall = shares[pk] * length - counts[pk]
        # Rounding must not keep a few unseen questions outside the blueprint off every form.
        # To a class's paper all are unseen, so one with no domain would be on every quiz.
        outside = not for_class if pk is None else not pool.domains[pk].weight
        return outside and not counts[pk] and unseen.usable(pk) > 0, shortfall

    for _ in range(min(length, sum(room.values())) - sum(counts.values())):
        counts[max((pk for pk in counts if counts[pk] < room[pk]), key=claim)] += 1
    return counts


def draw(
    pool: Pool,
    length: int,
    *,
    last_seen: Mapping[int, int],
    without: Collection[int] = (),
    rng: random.Random,
    for_class: bool = False,
) -> list[Entry]:
    """Up to `length` questions in random order, and at most one of a family."""
    drawn = _draw(pool, length, last_seen, without, rng, for_class)
    if not pool.scenarios:
        return drawn
    no_scenarios = {*without, *chain(*pool.scenarios.values())}
    loose = _draw(pool, length, last_seen, no_scenarios, rng, for_class)
    return make_whole(pool, drawn, loose, last_seen=last_seen, without=set(without), rng=rng)


def _draw(
    pool: Pool,
    length: int,
    last_seen: Mapping[int, int],
    without: Collection[int],
    rng: random.Random,
    for_class: bool,
) -> list[Entry]:
    allowed, unseen = Stock(pool, without), Stock(pool, {*last_seen, *without})
    counts = _quotas(pool, length, allowed, unseen, for_class)
    form = _Form(pool, unseen, last_seen, set(without), rng)
    offers = {pk: form.offers(pk, quota) for pk, quota in counts.items()}
    chosen: list[Entry] = []
    # Domains may share families, so the one with least to spare chooses first.
    for pk in sorted(counts, key=lambda pk: allowed.usable(pk) - counts[pk]):
        chosen += islice(offers[pk], counts[pk])
    chosen += islice(chain(*offers.values()), length - len(chosen))
    rng.shuffle(chosen)
    return chosen


@dataclass(slots=True)
class _Form:
    """A form that is being drawn."""

    pool: Pool
    unseen: Stock
    last_seen: Mapping[int, int]
    without: set[int]
    rng: random.Random
    families: set[str] = field(default_factory=set)

    def offers(self, domain_id: int | None, quota: int) -> Iterator[Entry]:
        """The domain's questions, best first. Taking one rules out its twins."""
        for entry in self._best_first(domain_id, quota):
            if entry.family not in self.families:
                if entry.family:
                    self.families.add(entry.family)
                yield entry

    def _best_first(self, domain_id: int | None, quota: int) -> Iterator[Entry]:
        """Any unseen question is as likely as another, unless it would cost a later fresh form.

        A family with more unseen twins than there are later forms has one to spare. From the
        rest, only as many are taken as those forms can do without. Last come the repeats.
        """
        later = max(self.unseen.forms(domain_id, quota) - 1, 0)
        spare = self.unseen.usable(domain_id, later) - later * quota
        ids, last_seen, put_off = self.pool.by_domain[domain_id], self.last_seen, []
        # Where many may be repeats, sifting them out costs less than shuffling past them.
        sifted = [pk for pk in ids if pk not in last_seen] if len(last_seen) > len(ids) else ids
        for pk in _shuffled(sifted, self.rng):
            entry = self.pool.entries[pk]
            if pk in last_seen or pk in self.without or entry.family in self.families:
                continue
            if self.unseen.left_of(entry) > later:
                yield entry
            elif spare:
                spare -= 1
                yield entry
            else:
                put_off.append(pk)
        repeats = [pk for pk in ids if pk in last_seen and pk not in self.without]
        repeats.sort(key=lambda pk: (last_seen[pk], self.rng.random()))
        yield from (self.pool.entries[pk] for pk in chain(put_off, repeats))


def _shuffled(ids: Sequence[int], rng: random.Random) -> Iterator[int]:
    """Fisher and Yates's shuffle, done only as far as it is read and without a copy."""
    moved: dict[int, int] = {}
    for last in reversed(range(len(ids))):
        index = rng.randrange(last + 1)
        yield ids[moved.get(index, index)]
        moved[index] = moved.get(last, last)


def unseen_first(question_ids: list[int], last_seen: Mapping[int, int]) -> list[int]:
    seen = sorted((pk for pk in question_ids if pk in last_seen), key=last_seen.__getitem__)
    return [pk for pk in question_ids if pk not in last_seen] + seen


def option_order(entry: Entry, rng: random.Random) -> str:
    kind = kinds.named(entry.kind)
    return kind.arrange(entry.option_count, entry.key, shuffle=entry.shuffle, rng=rng)
