"""Hidden exams, which let a long change be written in turns and still happen all at once.

An import is written into one, and moves into its exam at the end. Deleted questions move into one
first, and are then taken apart. No manager shows a holding, or what is in it.
"""

import logging
import time
import uuid
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.db import Error, models, transaction
from django.db.models import QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete

from questions._bank.turns import in_turns
from questions.models import Exam, Holding, Question, Revision

logger = logging.getLogger(__name__)

# Far longer than any job. One that is still here then was left by a crash.
LIFETIME = timedelta(hours=6)
# The tables that an import writes to, and how a row of each names its holding.
STAGED_ROWS = {
    "questions.exam": "pk",
    "questions.holding": "pk",
    "questions.question": "exam",
    "questions.option": "question__exam",
    "questions.question_tags": "question__exam",
    "questions.revision": "question__exam",
}
_QUESTIONS_IN_A_TURN = 100
_REVISIONS_IN_A_TURN = 500
_REFERENCES_IN_A_TURN = 4000
_SECONDS_BEFORE_LOOKING_AGAIN = 0.05


class Superseded(Exception):
    """The same job was begun again, and goes on there."""


@transaction.atomic
def open_holding(*, outgoing: bool, job: str = "", now: datetime) -> Holding:
    """An earlier run of a named job is told to stop, so a retry never waits for a dead one."""
    if job:
        Holding.objects.filter(job=job).update(expires_at=now)
    exam = Exam.objects.create(slug=uuid.uuid4().hex, hidden=True, assignments_only=True)
    return Holding.objects.create(exam=exam, job=job, outgoing=outgoing, expires_at=now + LIFETIME)


def keep_hold(holding: Holding) -> None:
    """Begin each transaction that fills or empties a holding with this."""
    own = Holding.objects.filter(pk=holding.pk, expires_at=holding.expires_at)
    if not own.select_for_update().values_list("pk"):
        raise Superseded


def clear_away(holding: Holding, *, now: datetime) -> None:
    """Once its job is over, and those that crashes left with it. The job's outcome stands."""
    try:
        _remove(holding)
        for expired in Holding.objects.filter(expires_at__lte=now):
            _remove(expired)
    except Error as error:
        logger.warning("Hidden questions are left to be cleared away later: %s", error)


def sweep(*, now: datetime) -> None:
    """At a start. Any deletion can be finished, but a recent import may be running elsewhere."""
    for holding in Holding.objects.filter(models.Q(outgoing=True) | models.Q(expires_at__lte=now)):
        _remove(holding)


def _remove(holding: Holding) -> None:
    """Safe to interrupt, to repeat, and to run twice at once."""
    questions = Question._base_manager.filter(exam=holding.pk)
    if holding.outgoing:
        for field in _references_that_outlive():
            rows = field.model._base_manager.filter(**{f"{field.name}__exam": holding.pk})
            size = _REVISIONS_IN_A_TURN if field.model is Revision else _REFERENCES_IN_A_TURN
            for turn in _turns_at(rows, size):
                with transaction.atomic():
                    _skip_locked_rows(turn).update(**{field.name: None})
    for turn in _turns_at(questions, _QUESTIONS_IN_A_TURN):
        with transaction.atomic():
            free = _skip_locked_rows(turn)
            if not holding.outgoing:
                Revision.objects.filter(question__in=free).only("pk").delete()
            free.delete()
    Exam._base_manager.filter(pk=holding.pk).delete()


def _references_that_outlive() -> list[Any]:
    """Such as attempts' items, of which one question may have tens of thousands."""
    relations: Any = get_candidate_relations_to_delete(Question._meta)
    return [relation.field for relation in relations if relation.on_delete is models.SET_NULL]


def _turns_at(rows: QuerySet[Any], size: int) -> Iterator[QuerySet[Any]]:
    """Until none is left."""
    while ids := list(rows.order_by("pk").values_list("pk", flat=True)):
        for batch in in_turns(ids, size):
            yield rows.model._base_manager.filter(pk__in=batch)
        time.sleep(_SECONDS_BEFORE_LOOKING_AGAIN)


def _skip_locked_rows(rows: QuerySet[Any]) -> QuerySet[Any]:
    """A row that a start or a save holds is left for later: waiting for it could deadlock."""
    free = rows.select_for_update(skip_locked=True).order_by().values_list("pk", flat=True)
    unlocked: QuerySet[Any] = rows.model._base_manager.filter(pk__in=list(free))
    return unlocked
