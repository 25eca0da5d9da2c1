"""The statements that start an assignment, written out."""

from datetime import UTC

from examsim import _raw_sql
from examsim._papers.freezing import StoredPaper
from examsim._papers.models import Paper
from examsim._raw_sql import columns, select
from examsim.accounts.models import User
from examsim.attempts.models import Attempt
from examsim.classes.models import Assignment, Classroom, Member, Regrade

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


def assignment_and_member(pk: int, user: User) -> tuple[Assignment | None, Member | None]:
    """With its class. There is no member unless the user is a student of that class."""
    if pk.bit_length() > 63 or not (rows := _raw_sql.fetch(_WITH_MEMBER, [user.pk, pk])):
        return None, None
    assignment, classroom, member = _raw_sql.joined((Assignment, Classroom, Member), rows[0])
    assignment.classroom = classroom
    if member:
        member.classroom, member.student = classroom, user
    return assignment, member


def locked_member(pk: int) -> Member:
    if not (member := _raw_sql.load_first(Member, _raw_sql.locking(_MEMBER, "FOR UPDATE"), [pk])):
        raise Member.DoesNotExist
    return member


def share_if_fixed(assignment: Assignment) -> StoredPaper | None:
    """Refresh it under a shared lock, so that a class's starts do not queue behind each other.

    It takes no lock unless the paper is fixed and the class is running.
    """
    rows = _raw_sql.fetch(_raw_sql.locking(_WITH_FIXED_PAPER, "FOR SHARE OF task"), [assignment.pk])
    if not rows:
        return None
    [stored], (*_, paper_id, fixed_at) = _raw_sql.instances(Assignment, rows), rows[0]
    for field in Assignment._meta.concrete_fields:
        setattr(assignment, field.attname, getattr(stored, field.attname))
    return StoredPaper(Paper._meta.pk.to_python(paper_id), fixed_at.replace(tzinfo=UTC))


def attempts_at(assignment: Assignment, student: User) -> list[Attempt]:
    """Oldest first."""
    return _raw_sql.load(Attempt, _ATTEMPTS, [student.pk, assignment.pk])


def has_rulings(assignment: Assignment) -> bool:
    return bool(_raw_sql.fetch(_RULINGS, [assignment.pk]))
