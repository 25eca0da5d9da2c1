"""An archived class is read-only: it takes no students or attempts, and its grades stand.

`views._archiving.KeepArchives` turns away the staff's forms.
"""

from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.template.defaultfilters import pluralize

from examsim.attempts import lifecycle
from examsim.attempts.models import Attempt, AttemptQuerySet
from examsim.classes._appeals import docket
from examsim.classes._late_answers import late_cases
from examsim.classes._marking import piles
from examsim.classes._regrades import remarking
from examsim.classes.models import Assignment, Classroom


class StillWorking(Exception):
    pass


@dataclass(frozen=True, slots=True)
class LooseEnd:
    assignment: Assignment
    text: str
    # The name of the assignment's page that ties it up.
    route: str


def loose_ends(classroom: Classroom, *, now: datetime) -> list[LooseEnd]:
    """What archiving would leave unfinished."""
    attempts = _settled_attempts(classroom, now)
    to_mark = piles.waiting_by_assignment(attempts)
    sat = set(attempts.order_by().values_list("assignment", flat=True).distinct())
    late = set(late_cases.assignments_waiting(classroom))
    appeals, found = docket.waiting_in(classroom), []
    for each in classroom.assignments.order_by("opens_at", "pk"):
        if count := to_mark.get(each.pk):
            text = f"{count} written answer{pluralize(count)} to mark"
            found.append(LooseEnd(each, text, "marking"))
        if count := appeals.get(each.pk):
            found.append(LooseEnd(each, f"{count} appeal{pluralize(count)} to answer", "appeals"))
        if each.pk in late:
            found.append(LooseEnd(each, "late answers to rule on", "late_answers"))
        if each.pk in sat and each.release == each.Release.BY_HAND and not each.answers_at:
            found.append(LooseEnd(each, "its answers have not been released", "live"))
    return found


def archive(classroom: Classroom, *, now: datetime) -> None:
    attempts = _settled_attempts(classroom, now)
    with transaction.atomic():
        # A start holds its member, so it is either counted here or finds the class archived.
        list(classroom.members.order_by("pk").select_for_update().values_list("pk"))
        if working := attempts.open().values("student").distinct().count():
            are = pluralize(working, " is,s are")
            raise StillWorking(f"{working} student{are} still working. Wait until they finish.")
        Classroom.objects.filter(pk=classroom.pk, archived_at=None).update(archived_at=now)


def restore(classroom: Classroom) -> None:
    Classroom.objects.filter(pk=classroom.pk).update(archived_at=None)


def _settled_attempts(classroom: Classroom, now: datetime) -> AttemptQuerySet:
    attempts = Attempt.objects.filter(assignment__classroom=classroom, assignment__deleted=False)
    remarking.finish_pending(now=now)
    lifecycle.settle_all(attempts, now=now)
    return attempts
