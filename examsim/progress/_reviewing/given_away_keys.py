"""Keys that a review shows while their questions wait in the student's own mock or timed set."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.db import transaction

from examsim.attempts.models import _OWN_TIMED_MODES, Attempt
from examsim.progress.models import Study


class Overlap(NamedTuple):
    running: Attempt
    question_ids: set[int]
    # The student has yet to agree to see some of them.
    is_new: bool


def overlaps(
    reviewed: Attempt, question_ids: Collection[int | None], *, now: datetime
) -> list[Overlap]:
    if not question_ids:
        return []
    running = Attempt.objects.open().filter(
        student=reviewed.student_id, mode__in=_OWN_TIMED_MODES, deadline__gt=now
    )
    study = Study.objects.filter(student=reviewed.student_id, exam=reviewed.exam_id).first()
    known, found = study.given_away if study else {}, []
    for attempt in running:
        shared = attempt.items.filter(question__in=question_ids).values_list("question", flat=True)
        if told := set(shared):
            found.append(Overlap(attempt, told, not told.issubset(known.get(str(attempt.pk), ()))))
    return found


@transaction.atomic
def give_away(attempt: Attempt, question_ids: set[int]) -> None:
    """Keep those answers out of the chance."""
    studies = Study.objects.select_for_update()
    study, _ = studies.get_or_create(student_id=attempt.student_id, exam_id=attempt.exam_id)
    known = set(study.given_away.get(str(attempt.pk), ()))
    if question_ids - known:
        study.given_away[str(attempt.pk)] = sorted(known | question_ids)
        study.save(update_fields=["given_away"])
