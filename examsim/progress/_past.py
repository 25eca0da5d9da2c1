"""The items of a student's attempts, read once for all that a replay asks of them."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from examsim import _raw_sql
from examsim.attempts import sql
from examsim.attempts.models import _OWN_TIMED_MODES, Attempt, AttemptItem
from questions._bank.pool import whole_pool_of
from questions.models import Exam, Question


class PastItem(NamedTuple):
    # As text, which is quicker to read and to look up than a UUID.
    attempt: str
    position: int
    question_id: int | None
    revision_id: int
    seen: bool
    seconds: int
    # Without a zone on SQLite, where it is in UTC.
    answered_at: datetime | None
    confidence: str
    # From here on, `_marks.COLUMNS`.
    response: str
    key: str
    ruling: str
    kind: str
    weight: int
    awarded: int | None
    also: str
    overridden: int | None


_COLUMNS = ", ".join(f'"{name}"' for name in PastItem._fields[1:])
_ITEMS = f"SELECT CAST(attempt_id AS TEXT), {_COLUMNS} FROM {AttemptItem._meta.db_table}"


class Past:
    def __init__(self, attempts: Sequence[Attempt]) -> None:
        self.attempts = attempts
        ids = [sql.stored(attempt.pk) for attempt in attempts]
        own: dict[str, list[PastItem]] = {str(pk): [] for pk in ids}
        statement = f"{_ITEMS} WHERE {_raw_sql.is_among('attempt_id')}"
        for row in _raw_sql.fetch(statement, [_raw_sql.listed(ids)]) if ids else ():
            own[row[0]].append(tuple.__new__(PastItem, row))
        # In the order of `attempts`, and each one's by position.
        self.items = [(a, sorted(own[str(pk)])) for a, pk in zip(attempts, ids, strict=True)]

    def families(self, exam: Exam | None = None) -> dict[int, str]:
        """By question id. Only those that `exam` no longer publishes cost a query."""
        ids = {item.question_id for _, items in self.items for item in items if item.question_id}
        entries = whole_pool_of(exam).entries if exam else {}
        found = {pk: entries[pk].family for pk in ids if pk in entries}
        if rest := ids - found.keys():
            found.update(Question._base_manager.filter(pk__in=rest).values_list("pk", "family"))
        return found

    def last_seen(self) -> dict[int, int]:
        """In the order that `exposure.last_seen` gives."""
        starts = sorted({attempt.started_at for attempt in self.attempts})
        ranks = {started: rank for rank, started in enumerate(starts, 1)}
        found: dict[int, int] = {}
        for attempt, items in sorted(self.items, key=lambda each: each[0].started_at):
            rank, all_shown = ranks[attempt.started_at], attempt.reviewed_at is not None
            found |= {i.question_id: rank for i in items if i.question_id and (i.seen or all_shown)}
        return found

    def being_asked(self) -> set[int]:
        """The questions of an open mock or timed set."""
        running = (items for a, items in self.items if a.is_open and a.mode in _OWN_TIMED_MODES)
        return {item.question_id for items in running for item in items if item.question_id}
