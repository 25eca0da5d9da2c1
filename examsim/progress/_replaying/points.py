"""Spaced review follows points: a family of twins, or a question that has none."""

import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo

from examsim.attempts.drawing import _shuffled
from examsim.progress import spacing
from examsim.progress.log import Encounter
from questions._bank.pool import Pool

TWINS_TO_LEARN = 2
MOST_DAYS_UNTIL_LEARNT = 3
_RANDOM = random.Random()


@dataclass(slots=True)
class Point:
    # The published questions that ask it.
    question_ids: Sequence[int]
    # In time order.
    answers: list[Encounter] = field(default_factory=list)

    @property
    def has_twins(self) -> bool:
        return len(self.question_ids) > 1

    @property
    def is_learnt(self) -> bool:
        proved = set()
        for answer in reversed(self.answers):
            if spacing.was_missed(answer):
                break
            proved.add(answer.question_id)
        return len(proved) >= (TWINS_TO_LEARN if self.has_twins else 1)

    @property
    def missed(self) -> list[int]:
        """The questions whose latest answer was wrong or a guess, until it is learnt."""
        latest = {} if self.is_learnt else {each.question_id: each for each in self.answers}
        return [pk for pk, encounter in latest.items() if spacing.was_missed(encounter)]

    def schedule(self, zone: tzinfo) -> tuple[datetime, int] | None:
        """When an answer last moved it, and the days from then. None if it was never missed."""
        telling, last, is_alone = [], None, not self.has_twins
        for answer in self.answers:
            # The same twin again may be right from memory alone.
            if answer.question_id != last or is_alone or spacing.was_missed(answer):
                telling.append(answer)
            last = answer.question_id
        if not (scheduled := spacing._schedule_as_one(telling, zone)):
            return None
        at, days = scheduled
        unproved = self.has_twins and not self.is_learnt
        return at, min(days, MOST_DAYS_UNTIL_LEARNT) if unproved else days

    def question_to_ask(self, last_seen: Mapping[int, int], barred: Collection[int]) -> int | None:
        """An unseen twin, or else the one seen longest ago. None while all are off limits."""
        last = self.answers[-1].question_id if self.has_twins else None
        seen = []
        for pk in _shuffled(self.question_ids, _RANDOM):
            if pk != last and pk not in barred:
                if pk not in last_seen:
                    return pk
                seen.append(pk)
        return min(seen, key=last_seen.__getitem__, default=None)


def points_of(pool: Pool, answers: Sequence[Encounter]) -> list[Point]:
    """`answers` are fair tries at published questions, in time order."""
    points: dict[str | int, Point] = {}
    for answer in answers:
        pk = answer.question_id
        family = pool.entries[pk].family
        if (name := family or pk) not in points:
            points[name] = Point(pool.families.twins[family] if family else [pk])
        points[name].answers.append(answer)
    return list(points.values())
