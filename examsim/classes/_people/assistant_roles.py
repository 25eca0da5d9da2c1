"""A class's assistants. Nobody is one without agreeing, or while in the same class's gradebook."""

from django.db import transaction
from django.db.models import Q, QuerySet

from examsim import _raw_sql
from examsim._raw_sql import columns
from examsim.accounts.models import User
from examsim.classes.models import Assistant, Classroom, Member

_CLASSES_OF_NOTE = f"""
    SELECT {columns(Classroom, "class")}, tie.role
    FROM {Classroom._meta.db_table} class JOIN (
        SELECT classroom_id, 'invited' AS role
        FROM {Classroom.invited.through._meta.db_table} WHERE user_id = %s
        UNION ALL
        SELECT classroom_id, CASE WHEN accepted THEN 'assisting' ELSE 'asked' END
        FROM {Assistant._meta.db_table} WHERE user_id = %s
    ) tie ON tie.classroom_id = class.id
    WHERE NOT class.deleted AND class.archived_at IS NULL ORDER BY class.name
"""


class RoleConflict(Exception):
    pass


def no_ties() -> dict[str, list[Classroom]]:
    return {"invited": [], "asked": [], "assisting": []}


def for_dashboard(user: User) -> dict[str, list[Classroom]]:
    found = no_ties()
    rows = _raw_sql.fetch(_CLASSES_OF_NOTE, [user.pk, user.pk])
    for classroom, (*_, role) in zip(_raw_sql.instances(Classroom, rows), rows, strict=True):
        found[role].append(classroom)
    return found


def people_of(classroom: Classroom) -> QuerySet[User]:
    assistants = classroom.assistants.filter(accepted=True).values("user")
    return User.objects.filter(Q(pk__in=classroom.instructors.all()) | Q(pk__in=assistants))


def invite(classroom: Classroom, user: User) -> Assistant:
    if classroom.instructors.filter(pk=user.pk).exists():
        raise RoleConflict(f"{user.username} is already an instructor of this class.")
    if _is_student(classroom.pk, user.pk):
        raise RoleConflict(
            f"{user.username} is in this class’s gradebook. Remove them from the class first."
        )
    return Assistant.objects.get_or_create(classroom=classroom, user=user)[0]


@transaction.atomic
def accept(role: Assistant) -> None:
    # `roster.join` takes the same lock.
    if not Assistant.objects.select_for_update().filter(pk=role.pk):
        raise RoleConflict("That invitation has been withdrawn.")
    if _is_student(role.classroom_id, role.user_id):
        raise RoleConflict("You are in this class’s gradebook, so you cannot assist in it.")
    if role.user.lent_seed:
        raise RoleConflict("An instructor knows your password. Choose your own first.")
    Assistant.objects.filter(pk=role.pk).update(accepted=True)
    role.classroom.invited.remove(role.user)
    role.classroom.invitees.filter(student=role.user).delete()


def make_way_for_student(classroom: Classroom, user: User) -> None:
    """In the transaction that joins them. Joining declines an invitation to assist."""
    for role in classroom.assistants.filter(user=user).order_by().select_for_update():
        if role.accepted:
            raise RoleConflict("You assist in this class, so you cannot join it as a student.")
        role.delete()


def dismiss(classroom: Classroom, user_id: int) -> None:
    """Also declining, withdrawing and stepping down. What they marked and ruled stays."""
    classroom.assistants.filter(user=user_id).delete()


def _is_student(classroom_id: int, user_id: int) -> bool:
    return Member.recorded.filter(classroom=classroom_id, student=user_id).exists()
