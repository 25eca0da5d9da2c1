"""What a review and the dashboard read, written out for the reason given in `attempts.sql`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import connection

from examsim import _rows
from examsim.attempts import sql
from examsim.attempts.models import Attempt, AttemptItem
from examsim.progress.models import Bookmark, Study, Tally
from examsim.statements import columns, select
from questions._bank.display import Rendered
from questions.models import ProblemReport, Question, Revision

_OTHER_ATTEMPTS = f"SELECT id FROM {Attempt._meta.db_table} WHERE student_id = %s AND id <> %s"
# A question that has been deleted is known by its revision, negated.
_ROWS = f"""
    SELECT {columns(AttemptItem, "item")},
        revision.kind AS revision_kind, revision.prompt_html, revision.feedback_html,
        question.family,
        tally.students, tally.choices, bookmark.id AS bookmark_id,
        COALESCE(item.question_id, -item.revision_id) IN (
            SELECT COALESCE(question_id, -revision_id) FROM {ProblemReport._meta.db_table}
            WHERE student_id = %s
        ) AS reported,
        item.question_id IN (
            SELECT other.question_id FROM {AttemptItem._meta.db_table} other
            WHERE {{is_elsewhere}} AND other.note <> ''
        ) AS noted_elsewhere,
        item.question_id IN (
            SELECT other.question_id FROM {Attempt._meta.db_table} attempt
            JOIN {AttemptItem._meta.db_table} other ON other.attempt_id = attempt.id
            WHERE attempt.student_id = %s AND attempt.ended_at IS NULL
                AND attempt.deadline IS NOT NULL
        ) AS is_being_asked
    FROM {AttemptItem._meta.db_table} item
    JOIN {Revision._meta.db_table} revision ON revision.id = item.revision_id
    LEFT JOIN {Question._meta.db_table} question
        ON question.id = item.question_id AND question.exam_id = %s
    LEFT JOIN {Tally._meta.db_table} tally ON tally.revision_id = item.revision_id
    LEFT JOIN {Bookmark._meta.db_table} bookmark
        ON bookmark.question_id = item.question_id AND bookmark.student_id = %s
    WHERE item.attempt_id = %s AND item.position BETWEEN %s AND %s
    ORDER BY item.position
"""
_STUDIES = f"{select(Study)} WHERE student_id = %s"
_STORE_STANDING = f"UPDATE {Study._meta.db_table} SET standing = %s, signature = %s WHERE id = %s"
_TALLIED = f"SELECT tallied FROM {Study._meta.db_table} WHERE student_id = %s AND exam_id = %s"


@dataclass(frozen=True, slots=True)
class Row:
    item: AttemptItem
    revision: Rendered
    # From the revision's tally.
    students: int
    choices: dict[str, int]
    bookmarked: bool
    reported: bool
    family: str = ""
    noted_elsewhere: bool = False
    is_being_asked: bool = False


def review_rows(attempt: Attempt, first: int, last: int) -> list[Row]:
    """The items from one position to another."""
    student_id, pk = attempt.student_id, sql.stored(attempt.pk)
    values = [student_id, student_id, pk, student_id, attempt.exam_id, student_id, pk, first, last]
    statement = _ROWS.format(is_elsewhere=_rows.is_found_by("other.attempt_id", _OTHER_ATTEMPTS))
    rows, width = _rows.fetch(statement, values), len(AttemptItem._meta.concrete_fields)
    items = _rows.instances(AttemptItem, rows)
    return [_row(item, row[width:]) for item, row in zip(items, rows, strict=True)]


def _row(item: AttemptItem, rest: Sequence[Any]) -> Row:
    kind, prompt, feedback, family, students, choices, bookmark_id, reported, noted, asked = rest
    return Row(
        item=item,
        revision=Rendered(kind, json.loads(prompt), json.loads(feedback)),
        students=students or 0,
        choices=json.loads(choices or "{}"),
        bookmarked=bookmark_id is not None,
        reported=bool(reported),
        noted_elsewhere=bool(noted),
        is_being_asked=bool(asked),
        family=family or "" if item.rules.controls == "choice" else "",
    )


def _studies(student_id: int) -> list[Study]:
    return _rows.load(Study, _STUDIES, [student_id])


def _store_standing(study: Study) -> None:
    with connection.cursor() as cursor:
        cursor.execute(_STORE_STANDING, [json.dumps(study.standing), study.signature, study.pk])


def own_tallied(attempt: Attempt) -> dict[int, str]:
    """The response that the attempt's student added to each tally, by revision id."""
    rows = _rows.fetch(_TALLIED, [attempt.student_id, attempt.exam_id])
    return dict(json.loads(rows[0][0]).values()) if rows else {}
