"""Questions as the draft and the picker list them."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count

from examsim.attempts._marks import COLUMNS, mark_of
from examsim.attempts.models import _SCORED_ENDINGS, AttemptItem, Mode, Ruling
from questions._bank import display
from questions._bank.pool import Entry, Pool
from questions._content import kinds
from questions._content.points import spell_weight
from questions.models import Revision

# Fewer answers than this say little, and could tell one student's.
_MIN_ANSWERS = 5


class Difficulty(NamedTuple):
    percent_right: int
    answers: int


def difficulties(question_ids: Collection[int]) -> dict[int, Difficulty]:
    """From every timed sitting on the site."""
    items = AttemptItem.objects.filter(
        question__in=question_ids,
        seen=True,
        attempt__ending__in=_SCORED_ENDINGS,
        attempt__deadline__isnull=False,
    ).exclude(attempt__mode=Mode.TRIAL)
    rows = items.exclude(ruling=Ruling.CREDITED).order_by().values_list("question", *COLUMNS)
    right: Counter[int] = Counter()
    answers: Counter[int] = Counter()
    for pk, *marking, count in rows.annotate(Count("pk")):
        if (correct := mark_of(*marking).correct) is not None:
            right[pk] += count * correct
            answers[pk] += count
    return {
        pk: Difficulty(round(100 * right[pk] / count), count)
        for pk, count in answers.items()
        if count >= _MIN_ANSWERS
    }


@dataclass(frozen=True, slots=True)
class Row:
    entry: Entry
    revision: Revision
    domain: str
    difficulty: Difficulty | None
    used_in: str
    shown_to: int
    # Another of its family is on the paper.
    is_twin: bool
    is_kept: bool

    @property
    def question(self) -> display.ShownQuestion:
        return display.as_written(self.revision)

    @property
    def kind(self) -> str:
        return kinds.named(self.revision.kind).label

    @property
    def points(self) -> str:
        return spell_weight(self.entry.weight)


def rows_of(
    entries: Sequence[Entry],
    pool: Pool,
    *,
    on_paper: Sequence[Entry],
    used: Mapping[int, str],
    shown: Mapping[int, int],
    kept: Collection[int],
) -> list[Row]:
    revisions = Revision.objects.in_bulk([entry.revision_id for entry in entries])
    measured = difficulties([entry.question_id for entry in entries])
    ids = {entry.question_id for entry in on_paper}
    families = Counter(entry.family for entry in on_paper if entry.family)
    return [
        Row(
            entry=entry,
            revision=revisions[entry.revision_id],
            domain=pool.domain_name(entry.domain_id),
            difficulty=measured.get(entry.question_id),
            used_in=used.get(entry.question_id, ""),
            shown_to=shown.get(entry.question_id, 0),
            is_twin=families[entry.family] > (entry.question_id in ids),
            is_kept=entry.question_id in kept,
        )
        for entry in entries
    ]
