"""Revisions with their reasons, kept apart from the exam room's, which have none."""

import json

from examsim.attempts._rendered.cache import RevisionCache
from questions._bank.display import Rendered


def _read_revision(kind: str, prompt_html: str, feedback_html: str) -> Rendered:
    return Rendered(kind, json.loads(prompt_html), json.loads(feedback_html))


explanations = RevisionCache("kind, prompt_html, feedback_html", _read_revision).get
