"""Bring attempts into line with a regrade.

Logging a regrade decides it. The attempts then follow in short batches, so that nobody's save
waits. Whoever next reads a class's grades finishes any that is pending, and never sees half.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet

from examsim.attempts import scoring
from examsim.attempts._notices.corrections import add_correction
from examsim.attempts.models import Attempt, AttemptItem, Ending, Mode
from examsim.attempts.scores import Score
from examsim.classes._regrades import rulings
from examsim.classes._regrades.rulings import Marking
from examsim.classes.models import Regrade
from questions._bank.revisions import batches
from questions._bank.turns import in_turns
from questions.models import Revision

_ATTEMPTS_IN_A_BATCH = 150


@dataclass(frozen=True, slots=True)
class Remarked:
    """An item and its attempt, changed in memory."""

    item: AttemptItem
    before: Score


class Marker:
    """Works out what one regrade, logged or only proposed, makes of each item."""

    def __init__(self, regrade: Regrade) -> None:
        self._regrade = regrade
        revisions = Revision.objects.filter(pk__in=list(regrade.keys))
        self.written_keys = dict(revisions.values_list("pk", "key"))
        # An undoing leaves each item as the other rulings that reached it would have.
        self._others: list[tuple[Regrade, set[int]]] = []
        if regrade.undoes_id:
            log = Regrade.objects.filter(keys__has_any_keys=list(regrade.keys))
            log = log.filter(pk__lt=regrade.pk) if regrade.pk else log
            self._others = [
                (other, {assignment.pk for assignment in other.reached.all()})
                for other in rulings.not_undone(log.prefetch_related("reached"))
                if other.pk != regrade.undoes_id
            ]

    def marking(
        self, old: Marking, revision_id: int, assignment_id: int | None, started_at: datetime
    ) -> Marking:
        written_key = self.written_keys[revision_id]
        if not self._regrade.undoes_id:
            return rulings.apply_ruling(old, self._regrade, revision_id, written_key)
        reaching = (
            other
            for other, reached in self._others
            if assignment_id in reached
            or not (assignment_id or other.assignment_id or other.at < started_at)
        )
        return rulings.in_force(reaching, revision_id, written_key)

    def remark(self, items: Iterable[AttemptItem], *, now: datetime) -> list[Remarked]:
        """Those that it changes. Each item comes with its attempt."""
        changed = []
        for item in items:
            attempt, old = item.attempt, Marking(item.key, item.ruling, item.also)
            new = self.marking(old, item.revision_id, attempt.assignment_id, attempt.started_at)
            if new != old:
                changed.append(Remarked(item, attempt.score))
                self._change(item, new, now)
        return changed

    def _change(self, item: AttemptItem, marking: Marking, now: datetime) -> None:
        attempt, old_mark, before = item.attempt, item.marked, item.attempt.score
        item.key, item.ruling, item.also = marking
        scored = not attempt.is_open if attempt.is_timed else item.answered_at is not None
        if scored:
            scoring.change_mark(attempt, item.domain, old_mark, item.marked, now=now)
        add_correction(
            attempt,
            before if scored else None,
            at=self._regrade.at,
            position=item.position,
            ruling=self._regrade.heading,
            reason=self._regrade.reason,
        )


def items_of(regrade: Regrade, assignment_ids: Iterable[int]) -> QuerySet[AttemptItem]:
    """Those that it reaches, each with its attempt."""
    scope = Q(attempt__assignment__in=list(assignment_ids))
    scope |= Q() if regrade.assignment_id else Q(attempt__assignment=None)
    items = AttemptItem.objects.filter(scope, revision__in=list(regrade.keys))
    items = items.exclude(attempt__mode=Mode.TRIAL)
    items = items.exclude(attempt__ending=Ending.DISCARDED).order_by()
    return items.select_related("attempt").defer("stamps", "answers", "note")


def finish_pending(*, now: datetime) -> None:
    for regrade in Regrade.objects.filter(pending=True).order_by("pk"):
        _finish(regrade, now)


def _finish(regrade: Regrade, now: datetime) -> None:
    marker, pending = Marker(regrade), Regrade.objects.filter(pk=regrade.pk, pending=True)
    items = items_of(regrade, regrade.reached.values_list("pk", flat=True))
    # Items are indexed by their question, and not by their revision.
    listed = items.filter(question=regrade.question_id) if regrade.question_id else items
    rows = list(listed.order_by("attempt").values_list("pk", "attempt"))
    for batch in in_turns(rows, _ATTEMPTS_IN_A_BATCH):
        with transaction.atomic():
            # Someone else may have finished it, and a later ruling may have followed.
            if not pending.select_for_update(no_key=True).exists():
                return
            attempts = Attempt.objects.filter(pk__in=[attempt for _, attempt in batch])
            list(attempts.order_by("pk").select_for_update(no_key=True).values_list("pk"))
            changed = marker.remark(items.filter(pk__in=[pk for pk, _ in batch]), now=now)
            save_markings(each.item for each in changed)
            for each in changed:
                each.item.attempt.save(update_fields=[*scoring.SCORE_FIELDS, "corrections"])
    pending.update(pending=False)


def save_markings(items: Iterable[AttemptItem]) -> None:
    groups = defaultdict(list)
    for item in items:
        groups[item.key, item.ruling, item.also].append(item.pk)
    for (key, ruling, also), ids in groups.items():
        for batch in batches(ids):
            AttemptItem.objects.filter(pk__in=batch).update(key=key, ruling=ruling, also=also)
