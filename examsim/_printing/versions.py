"""The four orders in which a paper is printed, and the moment from which they cannot change."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils.crypto import salted_hmac

from examsim._papers.freezing import paper_of
from examsim._printing.models import Printing
from examsim.attempts import drawing
from examsim.attempts._draw_rules.scenarios import together
from examsim.classes import _papers, regrading
from examsim.classes._composition import composing
from examsim.classes._regrades import rulings
from examsim.classes.models import Assignment
from questions._bank import display
from questions._bank.pool import Entry, Pool
from questions._content import kinds
from questions._content.kinds.base import Kind
from questions._forms.guards import locking
from questions.models import Revision

LETTERS = ("A", "B", "C", "D")
_Layouts = Mapping[str, Sequence[Sequence[Any]]]


class Refused(Exception):
    """Nothing was changed. The message says why."""


@dataclass(frozen=True, slots=True)
class Place:
    """A question where one version has it."""

    number: int
    entry: Entry
    revision: Revision
    weight: int
    order: str

    @property
    def kind(self) -> Kind:
        return kinds.named(self.entry.kind)

    @property
    def question(self) -> display.ShownQuestion:
        revision = self.revision
        rendered = display.Rendered(revision.kind, revision.prompt_html, None, self.weight)
        return display.asked(rendered, self.order, len(self.entry.key))


@dataclass(frozen=True, slots=True)
class Edition:
    assignment: Assignment
    pool: Pool
    versions: Mapping[str, Sequence[Place]]
    # None for a proof, which still follows the bank.
    paper_id: UUID | None

    @property
    def length(self) -> int:
        return len(self.versions["A"])

    @property
    def code(self) -> str:
        """Printed on every copy, so that one of an earlier paper can be told. It hides the keys."""
        content = [
            (place.revision.pk, place.weight, place.order)
            for letter in LETTERS
            for place in self.versions[letter]
        ]
        return salted_hmac("examsim.edition", str(content)).hexdigest()[:6].upper()

    def markings(self) -> dict[int, rulings.Marking]:
        """By revision id, after the regrades that stand now."""
        standing = rulings.not_undone(regrading.log_of(self.assignment))
        return {
            place.revision.pk: rulings.in_force(standing, place.revision.pk, place.entry.key)
            for place in self.versions["A"]
        }


def edition_of(assignment: Assignment) -> Edition:
    paper = paper_of(assignment.pk)
    if not (paper and paper.fixed_at):
        plan = _papers.plan_of(assignment)
        return _edition(assignment, plan.pool, _shuffle(assignment, plan), None)
    printing = Printing.objects.filter(paper=paper.id).first()
    if printing is None:
        # A student may have fixed the paper since the assignment was read.
        assignment.refresh_from_db()
        layouts = _shuffle(assignment, _papers.plan_of(assignment))
        printing, _ = Printing.objects.get_or_create(
            paper_id=paper.id, defaults={"versions": layouts}
        )
    return _edition(assignment, paper.pool, printing.versions, paper.id)


def _shuffle(assignment: Assignment, plan: _papers.Plan) -> _Layouts:
    """Version A keeps the paper's order of questions, as every version does in a fixed part."""
    rng = random.Random(salted_hmac("examsim.versions", str(assignment.pk)).digest())
    layouts: dict[str, list[Sequence[Any]]] = {letter: [] for letter in LETTERS}
    for letter, layout in layouts.items():
        for block in plan.blocks:
            entries = composing.entries_of(block, plan.pool, block.form)
            if block.shuffled and letter != "A":
                rng.shuffle(entries)
            layout += [
                (entry.question_id, entry.weight, drawing.option_order(entry, rng))
                for entry in together(entries)
            ]
    return layouts


def _edition(
    assignment: Assignment, pool: Pool, layouts: _Layouts, paper_id: UUID | None
) -> Edition:
    entries = {pk: pool.entries[pk] for pk, *_ in layouts["A"]}
    revisions = Revision.objects.in_bulk([entry.revision_id for entry in entries.values()])
    versions = {
        letter: [
            Place(number, entries[pk], revisions[entries[pk].revision_id], weight, order)
            for number, (pk, weight, order) in enumerate(layouts[letter], 1)
        ]
        for letter in LETTERS
    }
    return Edition(assignment, pool, versions, paper_id)


@transaction.atomic
def fix(assignment: Assignment, *, shown: str, now: datetime) -> None:
    """As the first student's start would. `shown` is the proof's code. Safe to repeat."""
    assignment.refresh_from_db(from_queryset=locking(Assignment))
    if assignment.is_draft:
        raise Refused("The assignment is a draft. Its instructor must set it first.")
    if not _papers.is_fixed(assignment):
        _papers.fix(assignment, now=now)
    edition = edition_of(assignment)
    if not edition.length:
        raise Refused("The paper has no questions.")
    if edition.code != shown:
        raise Refused("The paper changed while you had it open. Read it again, then lock it.")


@transaction.atomic
def unfix(assignment: Assignment, *, shown: str) -> None:
    """For a fault that is found before anyone has sat it. Safe to repeat."""
    assignment.refresh_from_db(from_queryset=locking(Assignment))
    if not _papers.is_fixed(assignment):
        return
    if not may_unfix(assignment):
        raise Refused("The paper has been sat or regraded, so only a regrade can change it now.")
    if edition_of(assignment).code != shown:
        raise Refused("Another paper was locked while you had this one open. It is shown below.")
    _papers.thaw(assignment)


def may_unfix(assignment: Assignment) -> bool:
    return not (assignment.attempts.exists() or regrading.log_of(assignment).exists())
