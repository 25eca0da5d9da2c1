"""What the Paper page shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from examsim.accounts.models import User
from examsim.classes import _papers
from examsim.classes._building import editing, listing, secrecy
from examsim.classes._composition.parts import Part, parts_of
from examsim.classes.models import Assignment
from questions._bank.pool import Pool, kept_in
from questions._content import kinds
from questions._content.points import spell_weight


@dataclass(frozen=True, slots=True)
class ShownPart:
    part: Part
    rows: Sequence[listing.Row]
    # The number of its first question on the paper.
    start: int
    drawn_from: str
    # How many questions each student's are drawn from, if they have their own.
    candidates: int

    @property
    def is_short(self) -> bool:
        return len(self.rows) < self.part.count

    @property
    def points(self) -> str:
        return "" if self.part.weight is None else spell_weight(self.part.weight)


def describe(assignment: Assignment, user: User, *, now: datetime) -> dict[str, Any]:
    is_fixed, plan = _papers.is_fixed(assignment), _papers.plan_of(assignment)
    form, parts = plan.form, editing.settled_parts(assignment, plan)
    asked = form if is_fixed else [*form, *plan.entries]
    shown = secrecy.shown_to_class(assignment, {entry.question_id for entry in asked})
    used, kept = secrecy.used_before(assignment, user), kept_in(assignment.exam)
    rows = listing.rows_of(form, plan.pool, on_paper=form, used=used, shown=shown, kept=kept)
    rest, start, shown_parts = iter(rows), 1, []
    for part, block in zip(parts, plan.blocks, strict=True):
        own = list(islice(rest, len(block.form)))
        source = _source(part, plan.pool)
        shown_parts.append(ShownPart(part, own, start, source, len(block.candidates)))
        start += len(own)
    chosen = {pk for part in parts_of(assignment) if not part.count for pk in part.questions}
    weights = [b.weight for b in plan.blocks if b.candidates]
    varies = None in weights and len({entry.weight for entry in plan.entries}) > 1
    held = dict.fromkeys(assignment.unreleased, "")
    found = {
        "held": secrecy.name(plan.entries, held),
        "is_fixed": is_fixed,
        "parts": shown_parts,
        "version": editing.version_of(parts),
        "question_count": len(form),
        "points": "Vary" if varies else spell_weight(sum(e.weight for e in form)).split()[0],
        "twins": sum(row.is_twin for row in rows),
    }
    if is_fixed:
        running = secrecy.given_away_by_release(assignment, user, now=now, but=held)
        return found | {"running": running}
    return found | {
        "lost": len(chosen - plan.pool.entries.keys()),
        "running": secrecy.name(plan.entries, secrecy.running_elsewhere(assignment, user, now=now)),
        "shown": secrecy.name(plan.entries, shown),
    }


def _source(part: Part, pool: Pool) -> str:
    domain = pool.domains.get(part.domain or 0)
    limits = [
        part.domain and (f"in “{domain.name}”" if domain else "in a domain that was deleted"),
        part.tag and f"tagged “{part.tag}”",
        part.kind and f"of the kind “{kinds.named(part.kind).label}”",
    ]
    return ", ".join(map(str, filter(None, limits))) or "from the whole bank"


class Exposed(NamedTuple):
    """How many of a paper's questions are not secret, of those that can still be left out."""

    running: int
    shown: int


def count_exposed(assignment: Assignment, user: User, *, now: datetime) -> Exposed:
    if _papers.is_fixed(assignment):
        named = secrecy.given_away_by_release(assignment, user, now=now, but=assignment.unreleased)
        return Exposed(len(named.ids), 0)
    ids = {entry.question_id for entry in _papers.plan_of(assignment).entries}
    running = secrecy.running_elsewhere(assignment, user, now=now)
    return Exposed(len(ids & running.keys()), len(secrecy.shown_to_class(assignment, ids)))
