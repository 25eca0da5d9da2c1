"""Carry an import out: all of it or none."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from questions._bank import editing, holdings, staging
from questions._bank.locks import lock_exams, lock_questions
from questions._bank.staging import Change
from questions._content.records import Bank
from questions._transfer import differences
from questions._transfer.filing import NoExam, exam_named, file_under_exams
from questions._transfer.planning import plan
from questions._transfer.steps import NO_WISHES, Action, Step, Wishes, grouped_by_exam
from questions.models import Exam, Holding

__all__ = [
    "Action",
    "ExamGone",
    "NoExam",
    "Step",
    "carry_out",
    "exam_named",
    "file_under_exams",
    "grouped_by_exam",
    "plan",
]


class ExamGone(Exception):
    """The message is for whoever was importing."""


def carry_out(
    steps: Sequence[Step],
    banks: Iterable[Bank],
    *,
    wishes: Wishes = NO_WISHES,
    job: str = "",
    along_with: Callable[[], object] = lambda: None,
    now: datetime | None = None,
) -> None:
    """Write in turns and out of sight, then show it all at once. Call outside a transaction.

    `along_with` runs in that last transaction, and must save any exam that is new. If the same
    `job` is begun again meanwhile, this run raises `Superseded`, having changed nothing.
    """
    now = now or timezone.now()
    holding = holdings.open_holding(outgoing=False, job=job, now=now)
    images = [image for bank in banks for image in bank.images.values()]
    staged: dict[int, Change] = {}
    try:
        while True:
            versions = _versions_of({step.exam.pk for step in steps} - {None})
            plan(steps, wishes=wishes)
            changes = _stage(holding, steps, staged)
            editing.store_images(images)
            with staging.without_pauses(), transaction.atomic():
                holdings.keep_hold(holding)
                lock_questions([change.existing.pk for change in changes if change.existing])
                # Otherwise someone has changed one of the exams, so the plan is made again.
                if lock_exams(versions) == versions:
                    along_with()
                    staging.bring_in(changes)
                    break
    finally:
        holdings.clear_away(holding, now=now)
    for index, step in enumerate(steps):
        if step.action != Action.SKIP:
            step.existing = staged[index].question


def _count_skipped(banks: Iterable[Bank]) -> int:
    """How many of their questions the readers skipped."""
    problems = (problem for bank in banks for problem in bank.problems if problem.question is None)
    return sum("Skipped: " in problem.message for problem in problems)


def _versions_of(exam_ids: set[int]) -> dict[int, UUID]:
    versions = dict(Exam.objects.filter(pk__in=exam_ids).values_list("pk", "bank_version"))
    if versions.keys() != exam_ids:
        raise ExamGone("The exam was deleted while the import ran, so nothing was imported.")
    return versions


def _stage(holding: Holding, steps: Sequence[Step], staged: dict[int, Change]) -> list[Change]:
    """What was staged for an earlier plan is used again, unless its question has changed."""
    wanted = {index: step for index, step in enumerate(steps) if step.action != Action.SKIP}
    fresh = {
        index: Change(step.result or step.record, step.exam, step.existing, _as_imported(step))
        for index, step in wanted.items()
        if index not in staged
        or not staged[index].still_fits(step.existing)
        or staged[index].record != (step.result or step.record)
    }
    staging.stage(holding, list(fresh.values()))
    staged |= fresh
    return [staged[index] for index in wanted]


def _as_imported(step: Step) -> dict[str, Any]:
    """For `Question.imported`."""
    earlier = step.existing.imported if step.existing else {}
    return {
        "origin": earlier.get("origin") or step.origin,
        "id": step.record.file_id or earlier.get("id", ""),
        "said": differences.digests_of(step.record),
    }
