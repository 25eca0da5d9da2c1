"""Changing which attempt counts: the grades that it moves, and its log."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from examsim.accounts.models import User
from examsim.classes.models import Assignment, Member, Recount
from examsim.classes.tasks import Task


class Move(NamedTuple):
    member: Member
    was: str
    becomes: str

    def __str__(self) -> str:
        return f"{self.member.label} from {self.was} to {self.becomes}"


def moves_under(changed: Assignment, tasks: Iterable[Task]) -> list[Move]:
    """`tasks` are those of the assignment as it was."""
    return [
        Move(task.member, was, becomes)
        for task in tasks
        if (was := _grade(task)) != (becomes := _grade(replace(task, assignment=changed)))
    ]


def _grade(task: Task) -> str:
    if not (counted := task.in_gradebook.counted):
        return ""
    return "awaiting marks" if counted.awaiting else f"{counted.score.precise_percent:g}%"


def log_change(
    changed: Assignment, tasks: Sequence[Task], *, before: str, by: User, now: datetime
) -> None:
    if before != changed.counts and any(task.counted for task in tasks):
        moves = [[each.member.pk, each.was, each.becomes] for each in moves_under(changed, tasks)]
        changed.recounts.create(before=before, after=changed.counts, moves=moves, by=by, at=now)


def log_of(assignment: Assignment) -> list[tuple[Recount, list[Move]]]:
    """Those who have been removed from the gradebook are not named."""
    entries = list(assignment.recounts.select_related("by"))
    listed = Member.by_student(assignment.classroom_id).values() if entries else ()
    members = {member.pk: member for member in listed}
    return [
        (entry, [Move(members[pk], *grades) for pk, *grades in entry.moves if pk in members])
        for entry in entries
    ]
