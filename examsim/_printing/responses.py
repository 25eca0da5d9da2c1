"""Every attempt's responses as a table, in each question's own letters."""

from collections import defaultdict
from datetime import datetime
from uuid import UUID

from django.utils import timezone

from examsim.attempts.models import Attempt, AttemptItem
from examsim.classes import _papers, results, tasks
from examsim.classes.models import Assignment
from examsim.spreadsheets import Rows
from questions._content import kinds
from questions._content.kinds.typed import Typed
from questions.models import Revision

NOT_ASKED = "(not asked)"
_HEADINGS = (
    *("Name", "Username", "Attempt", "Counts", "Started", "Ended", "Paper version"),
    *("Score (%)", "Points", "Out of", "Result"),
)


def rows_of(assignment: Assignment, *, now: datetime) -> Rows:
    found = tasks.tasks_of_assignment(assignment, now=now)
    attempts = {attempt.pk for task in found for attempt in task.attempts}
    given: defaultdict[UUID, dict[int, str]] = defaultdict(dict)
    items = AttemptItem.objects.filter(attempt__assignment=assignment).order_by()
    for attempt_id, revision_id, kind, response, key in items.values_list(
        "attempt", "revision", "kind", "response", "key"
    ):
        if attempt_id in attempts:
            given[attempt_id][revision_id] = _cell(kind, response, key)
    columns = _columns(assignment, {pk for own in given.values() for pk in own})
    yield [*_HEADINGS, *(f"Q{number}: {each}" for number, each in enumerate(columns, 1))]
    set_aside = tasks._set_aside(assignment)
    for task in found:
        is_replaced = task.member.student_id in set_aside
        for number, attempt in enumerate(task.attempts, 1):
            own = given[attempt.pk]
            yield [
                *(str(task.member), task.member.username, number),
                "Yes" if attempt == task.counted and not is_replaced else "No",
                *(_moment(attempt.started_at), _moment(attempt.ended_at), attempt.paper_version),
                *_score(attempt),
                *(own.get(revision.pk, NOT_ASKED) for revision in columns),
            ]


def _columns(assignment: Assignment, asked: set[int]) -> list[Revision]:
    """In the paper's order, and then any others that were drawn."""
    form = [entry.revision_id for entry in _papers.form_of(assignment)]
    ids = [pk for pk in form if pk in asked] + sorted(asked.difference(form)) if asked else form
    revisions = Revision.objects.only("prompt_html").in_bulk(ids)
    return [revisions[pk] for pk in ids]


def _cell(kind_name: str, response: str, key: str) -> str:
    kind = kinds.named(kind_name)
    return (
        " | ".join(kind.split(response, key)) if response and isinstance(kind, Typed) else response
    )


def _score(attempt: Attempt) -> list[str | float | None]:
    return results._cells(None, "In progress") if attempt.is_open else results._cells(attempt.score)


def _moment(moment: datetime | None) -> str:
    return timezone.localtime(moment).isoformat(" ", "seconds") if moment else ""
