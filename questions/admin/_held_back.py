"""Questions that are out of use for a reason, which "select all, Publish" must not undo."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.utils.text import Truncator

from questions._bank.revisions import batches
from questions.admin._answers import AnswerFields
from questions.admin.history import _IMPORTED
from questions.models import ProblemReport, Question

# In the history, as the list's action and the form word it.
_KEY_LABELS = "|".join(re.escape(str(field.label)) for field in AnswerFields.base_fields.values())
_SETTLES = re.compile(rf'^Published |"fields": \[[^]]*"(Correct|Status|Kind|{_KEY_LABELS})"')
_RULINGS = {
    "accepted": "A regrade accepted a second answer to it.",
    "credited": "A regrade gave everyone credit for it.",
    "dropped": "A regrade dropped it.",
}


def reasons_to_hold(questions: Sequence[Question]) -> dict[Question, str]:
    """Drafts whose key is disputed, and then retired questions."""
    held = {}
    for drafts in batches([q for q in questions if q.status == Question.Status.DRAFT]):
        ids = [draft.pk for draft in drafts]
        disputes: list[Mapping[Any, str]] = [
            _reasons_from_regrades(ids),
            _reasons_from_reports(ids),
            _reasons_from_imports(ids),
        ]
        for draft in drafts:
            if reasons := [found[draft.pk] for found in disputes if draft.pk in found]:
                held[draft] = " ".join(reasons)
    return held | {q: "It is retired." for q in questions if q.status == Question.Status.RETIRED}


def _reasons_from_regrades(ids: Sequence[int]) -> dict[int, str]:
    """The last ruling that still stands counts, since a corrected key settles an earlier one."""
    standing = Question.objects.filter(pk__in=ids, regrades__undoes=None, regrades__undoing=None)
    last = dict(standing.order_by("regrades__pk").values_list("pk", "regrades__ruling"))
    return {pk: _RULINGS[ruling] for pk, ruling in last.items() if ruling in _RULINGS}


def _reasons_from_reports(ids: Sequence[int]) -> dict[int | None, str]:
    waiting = ProblemReport.objects.filter(question__in=ids, resolved_at=None)
    return {report.question_id: f"A student reports: “{report}”" for report in waiting}


def _reasons_from_imports(ids: Sequence[int]) -> dict[int, str]:
    """An import's doubt stands until someone changes the key or the status."""
    entries = LogEntry.objects.filter(
        content_type=ContentType.objects.get_for_model(Question), object_id__in=map(str, ids)
    )
    doubts = {}
    for pk, message in entries.order_by("pk").values_list("object_id", "change_message"):
        if message.startswith(_IMPORTED):
            said = Truncator(" ".join(message.splitlines()[1:])).chars(150)
            doubts[int(pk or 0)] = f"Its import said: {said}"
        elif _SETTLES.search(message):
            doubts.pop(int(pk or 0), None)
    return doubts
