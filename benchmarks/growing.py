"""Make a small site large, by copying its rows in SQL. Call through `Database.run`."""

import math
from typing import Any

from django.db import connection, models, transaction
from django.db.models import Max

from benchmarks import seeding
from examsim.attempts.models import Attempt, AttemptItem
from examsim.progress.models import Tally
from questions._bank.pool import mark_changed
from questions.models import Option, Question, Revision

ATTEMPTS_PER_STUDENT = 10


@transaction.atomic
def grow(*, questions: int, attempts: int) -> None:
    """Copy the exam's questions, then the attempts so far, spread over those copies."""
    exam = seeding.the_exam()
    copies = math.ceil(questions / exam.questions.count())
    # Copy n of a question or revision has the original's id, plus n strides.
    stride = max(model.objects.aggregate(top=Max("pk"))["top"] for model in (Question, Revision))
    # Foreign keys hold by construction, and checking millions would take most of the time.
    _execute("SET LOCAL session_replication_role = replica")
    _copy_bank(exam.pk, copies, stride)
    _copy_attempts(attempts, copies, stride)
    mark_changed([exam.pk])


def _copy_bank(exam_id: int, copies: int, stride: int) -> None:
    _execute(
        "CREATE TEMP TABLE copies ON COMMIT DROP AS "
        f"SELECT id AS question, revision_id AS revision, n * {stride} AS shift "
        f"FROM {Question._meta.db_table}, generate_series(1, {copies - 1}) n "
        f"WHERE exam_id = {exam_id}"
    )
    question, revision = "question + shift", "revision + shift"
    uid = "t.uid || '-' || shift"
    # Twins must differ in their keys, so a copy of a family is another family.
    family = "CASE WHEN t.family = '' THEN '' ELSE t.family || '-' || shift END"
    names = {"uid": uid, "family": family}
    _copy(Question, "copies ON t.id = question", id=question, revision_id=revision, **names)
    _copy(Revision, "copies ON t.id = revision", id=revision, question_id=question)
    _copy(Tally, "copies ON t.revision_id = revision", revision_id=revision)
    for model in (Option, Question.tags.through):
        _copy(model, "copies ON t.question_id = question", question_id=question)
    for table in (Question._meta.db_table, Revision._meta.db_table):
        _execute(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}")


def _copy_attempts(count: int, copies: int, stride: int) -> None:
    students = seeding.add_students("past", math.ceil(count / ATTEMPTS_PER_STUDENT))
    _execute(
        "CREATE TEMP TABLE sittings ON COMMIT DROP AS "
        "SELECT n, gen_random_uuid() AS copy, ids[1 + mod(n, cardinality(ids))] AS original, "
        f"{students[0].pk} + mod(n, {len(students)}) AS student, "
        f"interval '1 year' * ({count} - n) / {count} AS age "
        f"FROM generate_series(0, {count - 1}) n, "
        f"(SELECT array_agg(id) AS ids FROM {Attempt._meta.db_table}) originals"
    )
    dates = {name: f"t.{name} - age" for name in ("started_at", "deadline", "ended_at")}
    _copy(Attempt, "sittings ON t.id = original", id="copy", student_id="student", **dates)
    shift = f"{stride} * mod(n / 7 + t.position * 31, {copies})"
    _copy(
        AttemptItem,
        # An attempt's items lie together on disk, as real ones do.
        "sittings ON t.attempt_id = original ORDER BY n",
        attempt_id="copy",
        question_id=f"t.question_id + {shift}",
        revision_id=f"t.revision_id + {shift}",
    )


def _copy(model: type[models.Model], join: str, *parameters: Any, **changed: str) -> None:
    """Insert a copy of each row `t` that the join finds. Columns come from the model."""
    values = {
        field.column: f't."{field.column}"'
        for field in model._meta.concrete_fields
        if not (field.primary_key or field.generated)
    } | changed
    table, columns = model._meta.db_table, ", ".join(f'"{column}"' for column in values)
    _execute(
        f"INSERT INTO {table} ({columns}) "
        f"SELECT {', '.join(values.values())} FROM {table} t JOIN {join}",
        *parameters,
    )


def _execute(statement: str, *parameters: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters or None)


def size() -> dict[str, int]:
    return {
        "questions": seeding.the_exam().questions.count(),
        "attempts": Attempt.objects.count(),
        "items": AttemptItem.objects.count(),
    }
