"""What putting scripts in the gradebook would change."""

import math
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from datetime import datetime

from examsim._printing import cells
from examsim._printing.attempts import build_items, new_attempt, score_items
from examsim._printing.scripts import Script, state_of, stored_scripts
from examsim._printing.summaries import summarise_change
from examsim._printing.versions import Edition
from examsim.attempts.models import Attempt
from examsim.classes import tasks
from examsim.classes.models import Member


@dataclass(frozen=True, slots=True)
class Change:
    """One student's script, beside what is stored. The attempts are never the ones saved."""

    task: tasks.Task
    script: Script
    stored: Script | None
    attempt: Attempt
    summary: str
    # A version whose key fits the answers far better.
    likelier_version: str

    @property
    def is_same(self) -> bool:
        return self.script == self.stored

    @property
    def online(self) -> list[Attempt]:
        return [attempt for attempt in self.task.attempts if not attempt.paper_version]

    @property
    def counted(self) -> Attempt | None:
        """The attempt that would give the grade."""
        attempts = [self.attempt if a.paper_version else a for a in self.task.attempts]
        return self.task.assignment.counted(attempts if self.stored else [*attempts, self.attempt])

    @property
    def keeps_overrides(self) -> bool:
        return bool(self.script.overrides) or self.attempt.overridden is not None

    @property
    def is_set_aside(self) -> bool:
        """The gradebook would have an excuse, or a make-up's grade, in its place."""
        return self.task.is_excused or any(each.attempts for each in self.task.make_ups)

    @property
    def needs_a_look(self) -> bool:
        is_unusual = self.task.attempts or self.likelier_version or self.is_set_aside
        return bool(is_unusual) and not self.is_same

    @property
    def state(self) -> str:
        return state_of(self.stored)


def preview(edition: Edition, scripts: Mapping[Member, Script], *, now: datetime) -> list[Change]:
    assignment = edition.assignment
    found = tasks.tasks_of_class(assignment.classroom, [assignment], members=[*scripts], now=now)
    stored = stored_scripts(assignment, [member.student_id for member in scripts])
    markings, changes = edition.markings(), []
    for member, (task,) in found.items():
        old = stored.get(member.student_id)
        script = scripts[member].over(old)
        earlier = next((each for each in task.attempts if each.paper_version), None)
        is_kept = earlier and earlier.paper_version == script.version
        attempt = (
            copy(earlier) if earlier and is_kept else new_attempt(edition, member, script, now)
        )
        score_items(attempt, build_items(edition, attempt, script, markings), now)
        summary, likelier = (
            summarise_change(edition, script, old),
            _likelier_version(edition, script),
        )
        changes.append(Change(task, script, old, attempt, summary, likelier))
    return changes


def _likelier_version(edition: Edition, script: Script) -> str:
    typed, rights = script.as_cells(edition), dict.fromkeys(edition.versions, 0)
    for letter, places in edition.versions.items():
        for cell, place in zip(typed, places, strict=True):
            if place.kind.has_options:
                with suppress(cells.BadCell):
                    rights[letter] += cells.read(cell, place).response == place.entry.key
    best = max(rights, key=rights.__getitem__)
    # About two and a half standard deviations of the gap between two guessers.
    margin = max(1.5 * math.sqrt(edition.length), 4)
    return best if rights[best] - rights[script.version] >= margin else ""
