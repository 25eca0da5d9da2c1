"""What the exam room shows of an attempt's questions. No key or feedback is read."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection

from examsim import _raw_sql
from examsim.attempts.models import Attempt, AttemptItem
from questions._bank.display import Rendered
from questions.models import Revision

_ITEMS = f"""
    SELECT revision_id, weight, "order", LENGTH("key"), seen FROM {AttemptItem._meta.db_table}
    WHERE attempt_id = %s ORDER BY position
"""
_PROMPTS = f"SELECT id, kind, prompt_html FROM {Revision._meta.db_table}"


class Form(NamedTuple):
    # Each item's revision, order of options and number to choose.
    prompts: list[tuple[Rendered, str, int]]
    is_touched: bool
    may_have_maths: bool


@dataclass(slots=True)
class _Slot:
    """Empty at first, so that all that a form lacks can be read in one query."""

    kind: str = ""
    may_have_maths: bool = False
    prompt: Any = None


@lru_cache(maxsize=2048)
def _slot(bank_version: UUID, revision_id: int) -> _Slot:
    """A revision never changes, but after a restore its id may be another's. The version tells."""
    return _Slot()


def form_of(attempt: Attempt) -> Form:
    items = _raw_sql.fetch(_ITEMS, [Attempt._meta.pk.get_db_prep_value(attempt.pk, connection)])
    slots = {pk: _slot(attempt.exam.bank_version, pk) for pk, *_ in items}
    if missing := [pk for pk, slot in slots.items() if slot.prompt is None]:
        statement = f"{_PROMPTS} WHERE {_raw_sql.is_among('id')}"
        for pk, kind, prompt in _raw_sql.fetch(statement, [_raw_sql.listed(missing)]):
            slots[pk].kind, slots[pk].may_have_maths = kind, "maths" in prompt
            # Last, since it tells other threads that the slot is full.
            slots[pk].prompt = json.loads(prompt)
    prompts = [
        (Rendered(slots[pk].kind, slots[pk].prompt, None, weight), order, pick)
        for pk, weight, order, pick, _ in items
    ]
    is_touched = any(seen for *_, seen in items)
    return Form(prompts, is_touched, any(slot.may_have_maths for slot in slots.values()))
