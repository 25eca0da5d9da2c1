"""Which questions a practice set can hold."""

import random
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from itertools import zip_longest

from django.db import models

from examsim.accounts.models import User
from examsim.attempts import drawing, exposure
from examsim.attempts._draw_rules.stock import longest_fresh_form
from examsim.progress.standing import Standing
from questions._bank.pool import Pool, pool_of
from questions.models import Exam

DEFAULT_COUNT = 10


class Source(models.TextChoices):
    MIX = "mix", "A mix"
    UNSEEN = "unseen", "Unseen"
    MISSED = "missed", "Missed or guessed"
    BOOKMARKED = "bookmarked", "Bookmarked"


@dataclass(frozen=True, slots=True)
class Choice:
    source: Source = Source.MIX
    domains: Collection[int] = ()
    tags: Collection[str] = ()
    count: int = DEFAULT_COUNT
    # Whether to use up the unseen questions that one more fresh mock needs.
    spend_reserve: bool = False
    timed: bool = False


@dataclass(slots=True)
class Matches:
    """Question ids for each source, best first."""

    by_source: dict[Source, list[int]] = field(default_factory=dict)
    # How many more would match, were they not kept for a fresh mock.
    reserved: int = 0
    # How many more would match, were they not in an exam that is open or awaits release.
    off_limits: int = 0


def matches(
    student: User, exam: Exam, standing: Standing, choice: Choice, *, now: datetime
) -> Matches:
    pool = pool_of(exam)
    last_seen = exposure.last_seen(student, exam)
    barred = exposure.off_limits(student, now=now)
    wanted = set(pool.entries)
    if choice.domains:
        wanted &= {pk for domain in choice.domains for pk in pool.by_domain.get(domain, ())}
    if choice.tags:
        wanted &= {pk for tag in choice.tags for pk in pool.by_tag.get(tag, ())}
    allowed = list(wanted - barred)
    random.shuffle(allowed)
    allowed = drawing.unseen_first(allowed, last_seen)

    unseen = [pk for pk in allowed if pk not in last_seen]
    spendable = (
        unseen if choice.spend_reserve else _beyond_reserve(exam, unseen, {*last_seen, *barred})
    )
    wrong = set(standing.missed)
    marked = set(student.bookmarks.values_list("question", flat=True))
    missed = [pk for pk in allowed if pk in wrong]
    alternating = [pk for pair in zip_longest(spendable, missed) for pk in pair if pk]
    by_source = {
        Source.MIX: alternating + [pk for pk in allowed if pk in last_seen and pk not in wrong],
        Source.UNSEEN: spendable,
        Source.MISSED: missed,
        Source.BOOKMARKED: [pk for pk in allowed if pk in marked],
    }
    return Matches(
        by_source={source: _twins_last(pool, ids) for source, ids in by_source.items()},
        reserved=len(unseen) - len(spendable),
        off_limits=len(wanted & barred),
    )


def _twins_last(pool: Pool, question_ids: list[int]) -> list[int]:
    """A second of any family comes only after a first of each."""
    met: Counter[str] = Counter()
    earlier_twins = {}
    for pk in question_ids:
        family = pool.entries[pk].family
        earlier_twins[pk] = met[family]
        met[family] += bool(family)
    return sorted(question_ids, key=earlier_twins.__getitem__)


def _beyond_reserve(exam: Exam, unseen: list[int], used: set[int]) -> list[int]:
    """Those that can be spent while every domain keeps enough families for one fresh mock."""
    pool = pool_of(exam)
    length = drawing.mock_format(exam, pool.longest_form).question_count
    # There is nothing to protect once no fresh mock is left, or if one takes the whole bank.
    if longest_fresh_form(pool, used) < length or len(pool) == length:
        return unseen
    # One mock's questions are set aside, from those that practice would come to last.
    wanted = set(unseen)
    others = (pk for pk in pool.entries if pk not in used and pk not in wanted)
    short = Counter(drawing.quotas(pool, length, seen=used))
    kept: dict[str | int, int] = {}
    for pk in (*others, *reversed(_twins_last(pool, unseen))):
        entry = pool.entries[pk]
        if short[entry.domain_id] and kept.setdefault(entry.family or pk, pk) == pk:
            short[entry.domain_id] -= 1
    reserve = set(kept.values())
    return [pk for pk in unseen if pk not in reserve]
