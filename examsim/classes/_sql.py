"""The statements that start an assignment, written out for the reason given in `attempts.sql`."""

from datetime import UTC

from django.db import connection

from examsim import _rows
from examsim._papers.freezing import Held
from examsim._papers.models import Paper
from examsim.accounts.models import User
from examsim.attempts.models import Attempt
from examsim.classes.models import Assignment, Classroom, Member, Regrade
from examsim.statements import columns, select

_ASSIGNMENTS, _CLASSES = Assignment._meta.db_table, Classroom._meta.db_table
_WITH_MEMBER = f"""
    SELECT {columns(Assignment, "task")}, {columns(Classroom, "class")}, {columns(Member, "member")}
    FROM {_ASSIGNMENTS} task JOIN {_CLASSES} class ON class.id = task.classroom_id
    LEFT JOIN {Member._meta.db_table} member
        ON member.classroom_id = class.id AND member.student_id = %s AND member.left_at IS NULL
    WHERE task.id = %s AND NOT task.deleted
"""
_WITH_FIXED_PAPER = f"""
    SELECT {columns(Assignment, "task")}, paper.id, paper.fixed_at
    FROM {_ASSIGNMENTS} task JOIN {_CLASSES} class ON class.id = task.classroom_id
    JOIN {Paper._meta.db_table} paper ON paper.assignment_id = task.id
    WHERE task.id = %s AND NOT task.deleted
        AND class.archived_at IS NULL AND paper.fixed_at IS NOT NULL
"""
_MEMBER = f"{select(Member)} WHERE id = %s AND left_at IS NULL"
_ATTEMPTS = f"{select(Attempt)} WHERE student_id = %s AND assignment_id = %s ORDER BY started_at"
_RULINGS = f"SELECT 1 FROM {Regrade.reached.through._meta.db_table} WHERE assignment_id = %s"


def _locking(statement: str, lock: str) -> str:
    # SQLite has no row locks, and needs none: its transactions run one at a time.
    return f"{statement} {lock}" if connection.features.has_select_for_update else statement


def assignment_and_member(pk: int, user: User) -> tuple[Assignment | None, Member | None]:
    """With its class. There is no member unless the user is a student of that class."""
    if pk.bit_length() > 63 or not (rows := _rows.fetch(_WITH_MEMBER, [user.pk, pk])):
        return None, None
    assignment, classroom, member = _rows.joined((Assignment, Classroom, Member), rows[0])
    assignment.classroom = classroom
    if member:
        member.classroom, member.student = classroom, user
    return assignment, member


def locked_member(pk: int) -> Member:
    if not (found := _rows.load(Member, _locking(_MEMBER, "FOR UPDATE"), [pk])):
        raise Member.DoesNotExist
    return found[0]


def share_if_fixed(assignment: Assignment) -> Held | None:
    """Refresh it under a shared lock, so that a class's starts do not queue behind each other.

    It takes no lock unless the paper is fixed and the class is running.
    """
    rows = _rows.fetch(_locking(_WITH_FIXED_PAPER, "FOR SHARE OF task"), [assignment.pk])
    if not rows:
        return None
    [stored], (*_, paper_id, fixed_at) = _rows.instances(Assignment, rows), rows[0]
    for field in Assignment._meta.concrete_fields:
        setattr(assignment, field.attname, getattr(stored, field.attname))
    return Held(Paper._meta.pk.to_python(paper_id), fixed_at.replace(tzinfo=UTC))


def attempts_at(assignment: Assignment, student: User) -> list[Attempt]:
    """Oldest first."""
    return _rows.load(Attempt, _ATTEMPTS, [student.pk, assignment.pk])


def has_rulings(assignment: Assignment) -> bool:
    return bool(_rows.fetch(_RULINGS, [assignment.pk]))
