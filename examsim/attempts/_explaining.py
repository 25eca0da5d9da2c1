"""Revisions with their reasons, kept in memory apart from the exam room's, which have none."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

from examsim import _raw_sql
from questions._bank.display import Rendered
from questions.models import Exam, Revision

_HTML = f"SELECT id, kind, prompt_html, feedback_html FROM {Revision._meta.db_table}"


@dataclass(slots=True)
class _Slot:
    """Empty at first, so that all that a page lacks can be read in one query."""

    revision: Rendered | None = None


@lru_cache(maxsize=2048)
def _slot(bank_version: UUID, revision_id: int) -> _Slot:
    """A revision never changes, but after a restore its id may be another's. The version tells."""
    return _Slot()


def explanations(exam: Exam, revision_ids: Collection[int]) -> dict[int, Rendered]:
    """By id, for revisions that were asked in the exam."""
    slots = {pk: _slot(exam.bank_version, pk) for pk in revision_ids}
    if missing := [pk for pk, slot in slots.items() if not slot.revision]:
        statement = f"{_HTML} WHERE {_raw_sql.is_among('id')}"
        for pk, kind, prompt, feedback in _raw_sql.fetch(statement, [_raw_sql.listed(missing)]):
            slots[pk].revision = Rendered(kind, json.loads(prompt), json.loads(feedback))
    return {pk: slot.revision for pk, slot in slots.items() if slot.revision}
