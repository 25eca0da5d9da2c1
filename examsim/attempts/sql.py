"""The statements that start and end an attempt, save an answer and open a review, written out.

These run for every student at once, and the ORM takes longer to compose them than the database
takes to run them.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import connection

from examsim import _raw_sql
from examsim._raw_sql import all_but, columns, select
from examsim.accounts.models import User
from examsim.attempts._marks import COLUMNS
from examsim.attempts._rendered import asking
from examsim.attempts.models import Attempt, AttemptItem, HeldAnswer, Mode, with_assignments
from questions._bank.display import Rendered
from questions.models import Exam

# Its app is above this one, so it is reached through the relation.
_Assignment: Any = Attempt._meta.get_field("assignment").related_model
_ATTEMPTS, _ITEMS = Attempt._meta.db_table, AttemptItem._meta.db_table
# The rest take their defaults from the database.
_DRAWN = 'attempt_id, position, question_id, revision_id, domain, "order", "key"'
_SAVED = [
    field
    for field in AttemptItem._meta.concrete_fields
    if field.name
    in (
        "response",
        "awarded",
        "flagged",
        "struck",
        "note",
        "confidence",
        "highlights",
        "stamps",
        "answers",
        "late_response",
        "seen",
        "seconds",
    )
]


def _placeholders(count: int) -> str:
    return ", ".join(["%s"] * count)


def stored(attempt_id: UUID) -> Any:
    return _raw_sql.identifier(attempt_id)


_SELECT_ATTEMPT = f"{select(Attempt)} WHERE id = %s AND student_id = %s"
# All that a heartbeat or a save reads of an attempt, unless it ends.
_ASKED = (
    *("id", "mode", "assignment", "started_at", "deadline", "ended_at"),
    *("announcements", "browsers", "saves"),
)
_SELECT_ASKED = f"{select(Attempt, _ASKED)} WHERE id = %s AND student_id = %s"
_COUNT_SAVE = {
    only: f"""
        UPDATE {_ATTEMPTS} SET saves = saves + 1 WHERE id = %s AND student_id = %s
        RETURNING {columns(Attempt, _ATTEMPTS, only)}
    """
    for only in ((), _ASKED)
}
_SELECT_WITH_EXAM = f"""
    SELECT {columns(Attempt, "attempt")}, {columns(Exam, "exam")}, {columns(_Assignment, "task")}
    FROM {_ATTEMPTS} attempt JOIN {Exam._meta.db_table} exam ON exam.id = attempt.exam_id
    LEFT JOIN {_Assignment._meta.db_table} task ON task.id = attempt.assignment_id
    WHERE attempt.id = %s AND attempt.student_id = %s
"""
_OVERVIEWED = all_but(Attempt, "domain_scores", "announcements", "browsers")
_SELECT_OWN = f"{select(Attempt, _OVERVIEWED)} WHERE student_id = %s ORDER BY started_at"
_SELECT_OPEN_MOCK = f"""
    {select(Attempt)} WHERE student_id = %s AND exam_id = %s AND mode = '{Mode.MOCK}'
        AND assignment_id IS NULL AND ended_at IS NULL
"""
_SELECT_ASSIGNED = f"{select(Attempt)} WHERE student_id = %s AND assignment_id IS NOT NULL"
_SEEN_ON_EACH = f"""
    SELECT started_at, (
        SELECT CAST({{as_json}}(question_id) AS text) FROM {_ITEMS}
        WHERE attempt_id = attempt.id AND question_id IS NOT NULL
            AND (seen OR attempt.reviewed_at IS NOT NULL)
    )
    FROM {_ATTEMPTS} attempt
    WHERE student_id = %s AND exam_id = %s AND mode <> '{Mode.TRIAL}' ORDER BY started_at
"""
_MARKING = f"""
    SELECT domain, "{'", "'.join(COLUMNS)}" FROM {_ITEMS}
    WHERE attempt_id = %s AND (%s OR answered_at IS NOT NULL)
"""
_LATE_POSITIONS = f"""
    SELECT position FROM {_ITEMS}
    WHERE attempt_id = %s AND late_response IS NOT NULL ORDER BY position
"""
_SELECT_HELD = f"{select(HeldAnswer)} WHERE attempt_id = %s ORDER BY position"
_MARK_REVIEWED = f"UPDATE {_ATTEMPTS} SET reviewed_at = %s, updated_at = %s WHERE id = %s"
_SELECT_ITEMS = f"{select(AttemptItem)} WHERE attempt_id = %s"
_UPDATE_ITEM = f"UPDATE {_ITEMS} SET {', '.join(f'{f.column} = %s' for f in _SAVED)} WHERE id = %s"
# Were the ids a parameter, Postgres would plan it again for every save.
_UPDATE_ITEMS = f"""
    WITH sent AS (SELECT * FROM jsonb_populate_recordset(NULL::{_ITEMS}, %s::jsonb))
    UPDATE {_ITEMS} item SET {", ".join(f"{f.column} = sent.{f.column}" for f in _SAVED)}
    FROM sent WHERE item.id = ANY(ARRAY(SELECT id FROM sent)) AND item.id = sent.id
"""


def insert_items(attempt: Attempt, rows: Sequence[Sequence[int | str | None]]) -> None:
    """Each row is a position, a question's id, a revision's id, a domain, an order and a key.

    They may all go on with a kind and a weight.
    """
    width, attempt_id = len(rows[0]) if rows else 6, stored(attempt.pk)
    insert = f"INSERT INTO {_ITEMS} ({_DRAWN}{', kind, weight' if width > 6 else ''})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # As one parameter: psycopg is slow to convert hundreds of values.
            types = ("int", "bigint", "bigint", "text", "text", "text", "text", "int")[:width]
            cells = ", ".join(f"(item ->> {at})::{name}" for at, name in enumerate(types))
            statement = f"{insert} SELECT %s, {cells} FROM jsonb_array_elements(%s::jsonb) item"
            cursor.execute(statement, [attempt_id, json.dumps(rows)])
        else:
            statement = f"{insert} VALUES ({_placeholders(width + 1)})"
            cursor.executemany(statement, [(attempt_id, *row) for row in rows])


def last_seen(student_id: int, exam_id: int) -> dict[int, int]:
    as_json = "json_agg" if connection.vendor == "postgresql" else "json_group_array"
    rows = _raw_sql.fetch(_SEEN_ON_EACH.format(as_json=as_json), [student_id, exam_id])
    seen_at: dict[int, datetime] = {}
    for started_at, question_ids in rows:
        seen_at |= dict.fromkeys(json.loads(question_ids or "[]"), started_at)
    ranks = {moment: rank for rank, moment in enumerate(sorted(set(seen_at.values())), 1)}
    return {pk: ranks[moment] for pk, moment in seen_at.items()}


def prompts(attempt: Attempt) -> list[tuple[Rendered, str, int]]:
    """Each item's revision, order of options and number to choose. No key or feedback is read."""
    return asking.form_of(attempt).prompts


def locked_attempt(attempt_id: UUID, student_id: int) -> Attempt | None:
    statement = _raw_sql.locking(_SELECT_ATTEMPT, "FOR NO KEY UPDATE")
    return _raw_sql.load_first(Attempt, statement, [stored(attempt_id), student_id])


def _unlocked_attempt(attempt_id: UUID, student_id: int) -> Attempt | None:
    return _raw_sql.load_first(Attempt, _SELECT_ASKED, [stored(attempt_id), student_id], _ASKED)


def _attempt_being_saved(attempt_id: UUID, student_id: int, *, whole: bool) -> Attempt | None:
    """Counts one more save, which locks the row."""
    only = () if whole else _ASKED
    return _raw_sql.load_first(Attempt, _COUNT_SAVE[only], [stored(attempt_id), student_id], only)


def _own_attempt(student: User, attempt_id: UUID) -> Attempt | None:
    """With its exam and its assignment."""
    rows = _raw_sql.fetch(_SELECT_WITH_EXAM, [stored(attempt_id), student.pk])
    if not rows:
        return None
    attempt: Attempt
    attempt, attempt.exam, attempt.assignment = _raw_sql.joined(
        (Attempt, Exam, _Assignment), rows[0]
    )
    attempt.student = student
    return attempt


def _open_mock(student: User, exam: Exam) -> Attempt | None:
    return _raw_sql.load_first(Attempt, _SELECT_OPEN_MOCK, [student.pk, exam.pk])


def _marking_rows(attempt: Attempt) -> list[Any]:
    """The domain and `_marks.COLUMNS` of each item that counts."""
    return _raw_sql.fetch(_MARKING, [stored(attempt.pk), attempt.is_timed])


def _held_answers(attempt: Attempt) -> list[HeldAnswer]:
    return _raw_sql.load(HeldAnswer, _SELECT_HELD, [stored(attempt.pk)])


def _late_positions(attempt: Attempt) -> list[int]:
    return [position for (position,) in _raw_sql.fetch(_LATE_POSITIONS, [stored(attempt.pk)])]


def _own_attempts(student: User, known: Iterable[Exam] = ()) -> list[Attempt]:
    """Oldest first, with their exams, which cost a query unless they are `known`."""
    attempts = _raw_sql.load(Attempt, _SELECT_OWN, [student.pk], _OVERVIEWED)
    exams = {exam.pk: exam for exam in known}
    if ids := {attempt.exam_id for attempt in attempts} - exams.keys():
        exams |= _raw_sql.in_bulk(Exam, ids)
    for attempt in attempts:
        attempt.student, attempt.exam = student, exams[attempt.exam_id]
    return attempts


def _attempts_on(exam: Exam, students: Collection[User]) -> list[Attempt]:
    """Oldest first."""
    statement = f"""
        {select(Attempt)} WHERE exam_id = %s AND {_raw_sql.is_among("student_id")}
        ORDER BY started_at
    """
    return _raw_sql.load(Attempt, statement, [exam.pk, _raw_sql.listed([s.pk for s in students])])


def _questions_of(attempts: Collection[Attempt]) -> set[int]:
    if not attempts:
        return set()
    statement = f"""
        SELECT question_id FROM {_ITEMS}
        WHERE {_raw_sql.is_among("attempt_id")} AND question_id IS NOT NULL
    """
    ids = _raw_sql.listed([stored(attempt.pk) for attempt in attempts])
    return {pk for (pk,) in _raw_sql.fetch(statement, [ids])}


def assignment_attempts(student_id: int) -> list[Attempt]:
    return with_assignments(_raw_sql.load(Attempt, _SELECT_ASSIGNED, [student_id]))


def mark_reviewed(attempt: Attempt, now: datetime) -> None:
    moment = _raw_sql.moment(now)
    _raw_sql.execute(_MARK_REVIEWED, [moment, moment, stored(attempt.pk)])


def items_at(attempt: Attempt, positions: Collection[int]) -> list[AttemptItem]:
    if not positions:
        return []
    statement = f"{_SELECT_ITEMS} AND position IN ({_placeholders(len(positions))})"
    return _raw_sql.load(AttemptItem, statement, [stored(attempt.pk), *positions])


def seen_items(attempt: Attempt) -> list[AttemptItem]:
    return _raw_sql.load(AttemptItem, f"{_SELECT_ITEMS} AND seen", [stored(attempt.pk)])


def update_items(items: Iterable[AttemptItem]) -> None:
    """Store what a student can change. The attempt's lock must be held."""
    sent = {i.pk: {"id": i.pk} | {f.column: getattr(i, f.name) for f in _SAVED} for i in items}
    if sent and connection.vendor == "postgresql":
        # In one statement, since a save usually brings the time on the question before.
        _raw_sql.execute(_UPDATE_ITEMS, [json.dumps(list(sent.values()))])
        return
    for pk, row in sent.items():
        values = [f.get_db_prep_save(row[f.column], connection) for f in _SAVED]
        _raw_sql.execute(_UPDATE_ITEM, [*values, pk])
