"""What the exam room shows of an attempt's questions. No key or feedback is read."""

import json
from typing import Any, NamedTuple

from examsim import _raw_sql
from examsim.attempts._rendered.cache import RevisionCache
from examsim.attempts.models import Attempt, AttemptItem
from questions._bank.display import Rendered

_ITEMS = f"""
    SELECT revision_id, weight, "order", LENGTH("key"), seen FROM {AttemptItem._meta.db_table}
    WHERE attempt_id = %s ORDER BY position
"""


class Form(NamedTuple):
    # Each item's revision, order of options and number to choose.
    prompts: list[tuple[Rendered, str, int]]
    is_touched: bool
    may_have_maths: bool


class _Prompt(NamedTuple):
    kind: str
    html: Any
    may_have_maths: bool


def _read_prompt(kind: str, prompt_html: str) -> _Prompt:
    return _Prompt(kind, json.loads(prompt_html), "maths" in prompt_html)


_prompts = RevisionCache("kind, prompt_html", _read_prompt)


def form_of(attempt: Attempt) -> Form:
    items = _raw_sql.fetch(_ITEMS, [_raw_sql.identifier(attempt.pk)])
    kept = _prompts.get(attempt.exam, [pk for pk, *_ in items])
    prompts = [
        (Rendered(kept[pk].kind, kept[pk].html, None, weight), order, pick)
        for pk, weight, order, pick, _ in items
    ]
    is_touched = any(seen for *_, seen in items)
    return Form(prompts, is_touched, any(prompt.may_have_maths for prompt in kept.values()))
