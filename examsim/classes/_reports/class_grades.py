"""A whole class's grades, without keeping the attempts that they come from."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, Self

from examsim.attempts.scores import Score
from examsim.classes import tasks
from examsim.classes.models import Assignment, Classroom, Member


class Entry(NamedTuple):
    """One student's, in one column."""

    score: Score | None
    # Why there is no score: see `Task.absence`.
    absence: str = ""

    @classmethod
    def of(cls, task: tasks.Task) -> Self:
        standing = task.in_gradebook
        counted = standing.counted
        return cls(counted.score) if counted else cls(None, standing.absence)


Entries = dict[Member, list[Entry]]


def columns_of(classroom: Classroom) -> list[Assignment]:
    """A make-up has no column of its own."""
    return list(
        classroom.assignments.filter(makes_up=None, is_draft=False).order_by("opens_at", "pk")
    )


def read(
    classroom: Classroom,
    assignments: Sequence[Assignment],
    members: Sequence[Member],
    *,
    now: datetime,
) -> Entries:
    """In the order of `members`."""
    found: Entries = {member: [] for member in members}
    for member, own in tasks._stream_tasks_of_class(classroom, assignments, members, now=now):
        found[member] += map(Entry.of, own)
    return found


def distinct_headings(headings: Sequence[str]) -> list[str]:
    """Not numbered in brackets, which Canvas takes for an assignment's id."""
    found: list[str] = []
    for heading in headings:
        candidate, number = heading, 1
        while candidate in found:
            number += 1
            candidate = f"{heading} #{number}"
        found.append(candidate)
    return found
