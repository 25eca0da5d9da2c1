"""Live's rows, and which of them an open page lacks.

Each row is named by its member and a digest of what it shows. The page sends back those names,
so the server remembers nothing, and one reply puts right a page of any age.
"""

from collections.abc import Sequence
from hashlib import blake2s
from typing import NamedTuple

from django.utils import timezone

from examsim.attempts._room import browsers
from examsim.classes._exceptions.narrowing import Narrowing
from examsim.classes._live import answer_counts
from examsim.classes.tasks import Task


class Row(NamedTuple):
    task: Task
    # In the open attempt.
    answered: int
    # Such as "17.9f86d081".
    version: str


class Changes(NamedTuple):
    rows: list[Row]
    # Every member's id in order, if someone has joined, left or moved.
    order: list[int] | None


def rows_of(tasks: Sequence[Task], narrowing: Narrowing) -> list[Row]:
    if not tasks:
        return []
    answered, rows = answer_counts.by_student(tasks[0].assignment), []
    common = timezone.get_current_timezone_name(), bool(narrowing.chosen)
    for task in tasks:
        count = answered[task.member.student_id]
        digest = blake2s(repr((common, count, _shown(task))).encode(), digest_size=4)
        rows.append(Row(task, count, f"{task.member.pk}.{digest.hexdigest()}"))
    return rows


def changes(rows: Sequence[Row], held: Sequence[str]) -> Changes:
    """`held` are the versions of a page's rows, in its order."""
    known, order = set(held), [row.task.member.pk for row in rows]
    is_in_order = [version.partition(".")[0] for version in held] == list(map(str, order))
    return Changes(
        [row for row in rows if row.version not in known], None if is_in_order else order
    )


def _shown(task: Task) -> list[object]:
    """All that classes/live/row.html reads of a task. It changes only when the row may have."""
    member, heard_since = task.member, task.now - browsers.SILENCE
    found: list[object] = [member.label, member.departure, task.is_excused]
    for each in task.attempts:
        if not (clash := each.two_browsers_at):
            found.append(len(each.browsers) > 1)
        else:
            found.append("now" if each.is_open and clash > heard_since else clash)
    if attempt := task.open_attempt:
        clock = attempt.deadline, attempt.extra_minutes, task.granted_minutes
        return [*found, attempt.question_count, clock]
    if not task.attempts and (task.terms.of_section or task.terms.own):
        own = task.terms.own
        reasons = bool(task.terms.of_section), bool(own and (own.opens_at or own.closes_at))
        found += [reasons, task.window, task.is_upcoming, task.has_closed]
    standing = task.in_gradebook
    if counted := standing.counted:
        found += [counted.score, counted.overridden, standing.resat_with_keys]
    return [*found, standing.assignment.pk, bool(task.make_ups), standing.absence]
