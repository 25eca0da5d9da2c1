"""What an instructor asks of each part of a paper."""

import secrets
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from examsim.classes.models import Assignment
from questions._bank.pool import Pool


def new_id() -> str:
    return secrets.token_hex(4)


@dataclass(slots=True)
class Part:
    # How many are drawn at random. At 0, the part holds chosen questions.
    count: int = 0
    # The ids of those chosen, or of those last drawn.
    questions: list[int] = field(default_factory=list)
    domain: int | None = None
    tag: str = ""
    kind: str = ""
    # For each question, in place of its own.
    weight: int | None = None
    shuffled: bool = True
    id: str = field(default_factory=new_id)

    @property
    def is_narrowed(self) -> bool:
        return bool(self.domain or self.tag or self.kind)

    def fitting(self, pool: Pool) -> set[int]:
        found = set(pool.by_domain.get(self.domain, []) if self.domain else pool.entries)
        if self.tag:
            found.intersection_update(pool.by_tag.get(self.tag, ()))
        if self.kind:
            found = {pk for pk in found if pool.entries[pk].kind == self.kind}
        return found

    def matches(self, pool: Pool, without: Collection[int] = ()) -> list[int]:
        """A scenario is among them only if all of its questions are."""
        found = self.fitting(pool).difference(without)
        for group in pool.scenarios.values():
            if not found.issuperset(group):
                found.difference_update(group)
        return sorted(found)


def parts_of(assignment: Assignment) -> list[Part]:
    return [Part(**stored) for stored in assignment.parts or ()]


def as_stored(parts: Iterable[Part]) -> list[dict[str, Any]]:
    return list(map(asdict, parts))


def with_scenarios(pool: Pool, question_ids: Iterable[int]) -> list[int]:
    """Those that the pool has, each with the rest of its scenario."""
    entries = (pool.entries[pk] for pk in question_ids if pk in pool.entries)
    groups = (pool.scenarios.get(entry.scenario) or [entry.question_id] for entry in entries)
    return list(dict.fromkeys(pk for group in groups for pk in group))
