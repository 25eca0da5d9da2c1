"""Deleting a class or an assignment: gone for everyone at once, then erased in short batches."""

from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet

from examsim.accounts._closing import erase_closed_accounts
from examsim.attempts.models import Attempt, Ending
from examsim.classes.models import Assignment, Classroom, Member
from questions._bank.turns import in_turns

_ATTEMPTS_IN_A_BATCH = 100


def delete_assignment(assignment: Assignment, *, now: datetime) -> None:
    with transaction.atomic():
        _hide(Assignment.objects.filter(Q(pk=assignment.pk) | Q(makes_up=assignment)), now)
    finish_deleting()


def delete_class(classroom: Classroom, *, now: datetime) -> None:
    with transaction.atomic():
        Member.ever.filter(classroom=classroom).update(left_at=now, in_gradebook=False)
        Classroom.objects.filter(pk=classroom.pk).update(deleted=True)
        _hide(classroom.assignments.all(), now)
    finish_deleting()


def _hide(assignments: QuerySet[Assignment], now: datetime) -> None:
    ids = list(assignments.order_by("pk").select_for_update().values_list("pk", flat=True))
    Assignment.objects.filter(pk__in=ids).update(deleted=True)
    attempts = Attempt.objects.filter(assignment__in=ids)
    attempts.update(ending=Ending.DISCARDED, ended_at=now, updated_at=now, corrections=[])


def finish_deleting() -> None:
    """Safe to repeat, so the next start of the server finishes what a crash interrupted."""
    doomed = list(Attempt.objects.filter(assignment__deleted=True).values_list("pk", flat=True))
    for batch in in_turns(doomed, _ATTEMPTS_IN_A_BATCH):
        Attempt.objects.filter(pk__in=batch).delete()
    Attempt.objects.filter(trial__assignment__deleted=True).delete()
    Assignment.ever.filter(deleted=True).delete()
    Classroom.ever.filter(deleted=True).delete()
    erase_closed_accounts()
