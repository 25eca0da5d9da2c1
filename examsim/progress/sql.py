"""What a review, the history and the dashboard read, written out."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from examsim import _raw_sql
from examsim._raw_sql import all_but, columns, select
from examsim.attempts import sql
from examsim.attempts._rendered.explaining import explanations
from examsim.attempts.models import Attempt, AttemptItem, Ending, Mode
from examsim.progress.models import Bookmark, Study, Tally
from questions._bank.display import Rendered
from questions.models import Exam, ProblemReport, Question

_OTHER_ATTEMPTS = f"SELECT id FROM {Attempt._meta.db_table} WHERE student_id = %s AND id <> %s"
_REVIEWED = all_but(AttemptItem, "stamps")
# Subqueries and not joins, for which Postgres would read every question and tally of a small site.
_FAMILY = f"""(
    SELECT family FROM {Question._meta.db_table} WHERE id = item.question_id AND exam_id = %s
)"""
_TALLY = f"""(
    SELECT '[' || students || ',' || CAST(choices AS TEXT) || ']' FROM {Tally._meta.db_table}
    WHERE revision_id = item.revision_id
)"""
# A question that has been deleted is known by its revision, negated. Twins share their notes.
_ROWS = f"""
    SELECT {columns(AttemptItem, "item", _REVIEWED)}, {_TALLY}, {_FAMILY},
        item.question_id IN (
            SELECT question_id FROM {Bookmark._meta.db_table} WHERE student_id = %s
        ) AS bookmarked,
        COALESCE(item.question_id, -item.revision_id) IN (
            SELECT COALESCE(question_id, -revision_id) FROM {ProblemReport._meta.db_table}
            WHERE student_id = %s
        ) AS reported,
        COALESCE(NULLIF({_FAMILY}, ''), CAST(item.question_id AS TEXT)) IN (
            SELECT COALESCE(NULLIF(noted.family, ''), CAST(other.question_id AS TEXT))
            FROM {AttemptItem._meta.db_table} other
            LEFT JOIN {Question._meta.db_table} noted
                ON noted.id = other.question_id AND noted.exam_id = %s
            WHERE {{is_elsewhere}} AND other.note <> ''
        ) AS noted_elsewhere,
        item.question_id IN (
            SELECT other.question_id FROM {Attempt._meta.db_table} attempt
            JOIN {AttemptItem._meta.db_table} other ON other.attempt_id = attempt.id
            WHERE attempt.student_id = %s AND attempt.ended_at IS NULL
                AND attempt.deadline IS NOT NULL
        ) AS is_being_asked
    FROM {AttemptItem._meta.db_table} item
    WHERE item.attempt_id = %s AND item.position BETWEEN %s AND %s
    ORDER BY item.position
"""
# Only a replay needs what was tallied.
_OVERVIEWED = all_but(Study, "tallied")
_STUDIES = f"{select(Study, _OVERVIEWED)} WHERE student_id = %s"
_STORE_STANDING = f"UPDATE {Study._meta.db_table} SET standing = %s, signature = %s WHERE id = %s"
_LISTED = (
    *("id", "student", "exam", "assignment", "mode", "started_at", "deadline", "ended_at"),
    *("ending", "right", "out_of", "earned", "possible", "awaiting", "pass_mark"),
    *("paper_version", "paused"),
)
_LATEST = f"""
    SELECT {columns(Attempt, "attempt", _LISTED)}, exam.id, exam.title
    FROM {Attempt._meta.db_table} attempt
    JOIN {Exam._meta.db_table} exam ON exam.id = attempt.exam_id
    WHERE attempt.student_id = %s AND {{is_of_mode}}
        AND attempt.ending <> '{Ending.DISCARDED}' AND attempt.mode <> '{Mode.TRIAL}'
    ORDER BY attempt.started_at DESC LIMIT %s
"""
_TALLIED = f"SELECT tallied FROM {Study._meta.db_table} WHERE student_id = %s AND exam_id = %s"


@dataclass(slots=True)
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
    student, exam, pk = attempt.student_id, attempt.exam_id, sql.stored(attempt.pk)
    values = [exam, student, student, exam, exam, student, pk, student, pk, first, last]
    statement = _ROWS.format(is_elsewhere=_raw_sql.is_found_by("other.attempt_id", _OTHER_ATTEMPTS))
    rows, width = _raw_sql.fetch(statement, values), len(_REVIEWED)
    items = _raw_sql.instances(AttemptItem, rows, _REVIEWED)
    revisions = explanations(attempt.exam, {item.revision_id for item in items})
    tallies = _raw_sql.parsed([row[width] for row in rows])
    return [
        _row(item, revisions[item.revision_id], tally, row[width + 1 :])
        for item, tally, row in zip(items, tallies, rows, strict=True)
    ]


def _row(item: AttemptItem, revision: Rendered, tally: Any, rest: Sequence[Any]) -> Row:
    (students, choices), (family, bookmarked, reported, noted, asked) = tally or (0, {}), rest
    return Row(
        item=item,
        revision=revision,
        students=students,
        choices=choices,
        bookmarked=bool(bookmarked),
        reported=bool(reported),
        noted_elsewhere=bool(noted),
        is_being_asked=bool(asked),
        family=family or "" if item.rules.controls == "choice" else "",
    )


def _studies(student_id: int) -> list[Study]:
    return _raw_sql.load(Study, _STUDIES, [student_id], _OVERVIEWED)


def _store_standing(study: Study) -> None:
    _raw_sql.execute(_STORE_STANDING, [json.dumps(study.standing), study.signature, study.pk])


def own_tallied(attempt: Attempt) -> dict[int, str]:
    """The response that the attempt's student added to each tally, by revision id."""
    return dict(_tallied(attempt.student_id, attempt.exam_id).values())


def _tallied(student_id: int, exam_id: int) -> dict[str, Any]:
    rows = _raw_sql.fetch(_TALLIED, [student_id, exam_id])
    tallied: dict[str, Any] = json.loads(rows[0][0]) if rows else {}
    return tallied


def _latest_attempts(student_id: int, modes: Collection[str], count: int) -> list[Attempt]:
    """Newest first, with what a history lists of them."""
    statement = _LATEST.format(is_of_mode=_raw_sql.is_among("attempt.mode"))
    rows = _raw_sql.fetch(statement, [student_id, _raw_sql.listed(modes), count])
    titled = _raw_sql.instances(Exam, list({row[-2:] for row in rows}), ("id", "title"))
    exams, attempts = {exam.pk: exam for exam in titled}, _raw_sql.instances(Attempt, rows, _LISTED)
    for attempt in attempts:
        attempt.exam = exams[attempt.exam_id]
    return attempts
