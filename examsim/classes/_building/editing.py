"""Changes to a paper that is not yet fixed. Each happens whole, under the assignment's lock."""

import random
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from examsim._papers.freezing import narrow_pool
from examsim.classes import _papers, assigning
from examsim.classes._composition import composing
from examsim.classes._composition.parts import Part, as_stored, parts_of, with_scenarios
from examsim.classes.models import Assignment
from questions._bank.pool import Pool
from questions._bank.revisions import digest_of
from questions._forms.guards import locking
from questions.models import MAX_FORM_LENGTH

MAX_PARTS = 50


class Refused(Exception):
    """The message tells the instructor why."""


def settled_parts(assignment: Assignment, plan: _papers.Plan) -> list[Part]:
    """With the questions that each now holds. A plain paper is one part."""
    is_plain = assignment.parts is None
    parts = [Part(assignment.question_count, id="plain")] if is_plain else parts_of(assignment)
    for part, block in zip(parts, plan.blocks, strict=True):
        part.questions = list(block.form)
    return parts


def version_of(parts: Sequence[Part]) -> str:
    return digest_of(as_stored(parts))


@dataclass(slots=True)
class Editor:
    assignment: Assignment
    pool: Pool
    parts: list[Part]

    def part(self, part_id: str) -> Part:
        for part in self.parts:
            if part.id == part_id:
                return part
        raise Refused("That part has been removed from the paper.")

    def put(self, part: Part) -> None:
        """In place of the one with its id, or else last."""
        ids = [each.id for each in self.parts]
        place = ids.index(part.id) if part.id in ids else len(ids)
        self.parts[place : place + 1] = [part]
        if len(self.parts) > MAX_PARTS:
            raise Refused(f"A paper can have at most {MAX_PARTS} parts.")

    def move_part_up(self, part: Part) -> None:
        place = self.parts.index(part)
        self.parts.insert(max(place - 1, 0), self.parts.pop(place))

    def choose(self, part: Part, question_ids: Sequence[int], *, replacing: int | None) -> None:
        chosen = {pk for each in self.parts if not each.count for pk in each.questions}
        if new := [pk for pk in with_scenarios(self.pool, question_ids) if pk not in chosen]:
            self._replace(part, replacing, new)

    def remove(self, part: Part, question_id: int) -> None:
        self._replace(part, question_id, [])

    def move_up(self, part: Part, question_id: int) -> None:
        group = self._group(part, question_id)
        if place := part.questions.index(group[0]):
            above = self._group(part, part.questions[place - 1])
            part.questions[place - len(above) : place + len(group)] = [*group, *above]

    def swap(self, part: Part, question_id: int, *, avoid: Collection[int]) -> None:
        """For another that fits the part: of the same domain, and not in `avoid`, if possible."""
        old, entries = self._group(part, question_id), self.pool.entries
        others = [pk for each in self.parts for pk in each.questions if pk not in old]
        barred = {*old, *self.assignment.left_out, *composing.with_twins(self.pool, others)}
        for without in (barred.union(avoid), barred):
            free = part.matches(self.pool, without)
            domains = {entries[pk].domain_id for pk in old}
            near = [pk for pk in free if entries[pk].domain_id in domains]
            for ids in (near, free):
                whole = with_scenarios(self.pool, ids)
                stock = narrow_pool(self.pool, whole)
                new = composing.draw_whole(stock, len(old), {}, (), random.Random())
                if len(new) == len(old):
                    self._replace(part, question_id, new)
                    return self.leave_out(old)
        raise Refused("No other question fits this part. Widen it, or allow those left out.")

    def leave_out(self, question_ids: Collection[int]) -> None:
        """Parts that are drawn fill their places again."""
        gone = set(with_scenarios(self.pool, question_ids))
        self.assignment.left_out = sorted(gone.union(self.assignment.left_out))
        for part in self.parts:
            part.questions = [pk for pk in part.questions if pk not in gone]

    def allow_left_out(self) -> None:
        self.assignment.left_out = []

    def withdraw(self) -> None:
        if self.assignment.make_ups.exists():
            raise Refused("It has a make-up, which counts in its column. Delete that first.")
        self.assignment.is_draft = True

    def publish(self, *, now: datetime) -> None:
        if self.assignment.has_closed(now):
            raise Refused("Its closing time is past. Change that under Edit, then set it.")
        for number, part in enumerate(self.parts, 1):
            if len(part.questions) < part.count:
                raise Refused(f"Part {number} asks for more questions than it can draw.")
        self.assignment.is_draft = False

    def _group(self, part: Part, question_id: int) -> list[int]:
        if question_id not in part.questions:
            raise Refused("That question is no longer in this part.")
        return with_scenarios(self.pool, [question_id])

    def _replace(self, part: Part, question_id: int | None, new: Sequence[int]) -> None:
        old = [] if question_id is None else self._group(part, question_id)
        place = part.questions.index(old[0]) if old else len(part.questions)
        part.questions[place : place + len(old)] = new


@contextmanager
def changing(assignment: Assignment, *, version: str | None, now: datetime) -> Iterator[Editor]:
    """`version` is the one on the instructor's page, or None if the change suits any."""
    with transaction.atomic():
        assignment.refresh_from_db(from_queryset=locking(Assignment))
        if _papers.is_fixed(assignment):
            raise Refused("The paper has been started or printed, so it can no longer be changed.")
        plan = _papers.plan_of(assignment)
        editor = Editor(assignment, plan.pool, settled_parts(assignment, plan))
        if version not in (None, version_of(editor.parts)):
            raise Refused("The paper had changed since you opened that page. Check, and try again.")
        yield editor
        _store(editor, now)


def _store(editor: Editor, now: datetime) -> None:
    assignment = editor.assignment
    asked = sum(part.count or len(part.questions) for part in editor.parts)
    if asked > MAX_FORM_LENGTH:
        raise Refused(f"That makes {asked} questions, and a paper holds {MAX_FORM_LENGTH}.")
    assignment.parts, assignment.form = as_stored(editor.parts), []
    plan = _papers.draft_from(assignment, editor.pool)
    assignment.parts, count = as_stored(settled_parts(assignment, plan)), len(plan.form)
    if not (count or assignment.is_draft):
        raise Refused("A paper that is set needs at least one question. A draft can be empty.")
    if assignment.keeps_pace:
        assignment.minutes = _papers.minutes_for(assignment.exam, count or 1)
    assignment.question_count = count or 1
    assigning.save_assignment(assignment, now=now)
