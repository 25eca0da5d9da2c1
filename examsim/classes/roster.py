"""Who is in a class."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from examsim.accounts import throttle
from examsim.accounts._lent_passwords import lend_password
from examsim.accounts._usernames import fold
from examsim.accounts.models import AccountEvent, User
from examsim.classes._people import assistant_roles, student_accounts
from examsim.classes.models import Classroom, Member, new_join_code

# The fields that a class list fills in.
_LISTED = ("first_name", "last_name", "school_id", "email", "login", "canvas_id")


@transaction.atomic
def create_class(name: str, instructor: User) -> Classroom:
    classroom = Classroom.objects.create(name=name)
    classroom.instructors.add(instructor)
    return classroom


@transaction.atomic
def join(classroom: Classroom, student: User) -> Member:
    assistant_roles.make_way_for_student(classroom, student)
    listed = classroom.invitees.filter(student=student).values(*_LISTED, "section_id").first()
    _withdraw_invitation(classroom, student.pk)
    # One who comes back has their grades and their extra time again.
    present = {"left_at": None, "in_gradebook": True, "known_name": "", "known_username": ""}
    details = {name: value for name, value in (listed or {}).items() if value} | present
    return Member.ever.update_or_create(classroom=classroom, student=student, defaults=details)[0]


@transaction.atomic
def replace_join_link(classroom: Classroom) -> None:
    """Invitations go with it, since each would show the new link."""
    classroom.join_code = new_join_code()
    classroom.save(update_fields=["join_code"])
    classroom.invited.clear()
    classroom.invitees.all().delete()


def _withdraw_invitation(classroom: Classroom, student_id: int) -> None:
    classroom.invited.remove(*classroom.invited.filter(pk=student_id))
    classroom.invitees.filter(student=student_id).delete()


@dataclass(slots=True)
class Additions:
    invited: list[User] = field(default_factory=list)
    # Each new account, with its password.
    created: list[tuple[User, str]] = field(default_factory=list)


def add_students(
    classroom: Classroom,
    students: Sequence[User],
    *,
    by: User | None = None,
    now: datetime | None = None,
) -> Additions:
    """Unsaved users get an account and a place. Those with an account get an invitation."""
    # Hashing takes seconds, so it is done before anything is locked.
    new = {fold(each.username): (each, lend_password(each)) for each in students if not each.pk}
    with transaction.atomic():
        Classroom.objects.select_for_update(no_key=True).get(pk=classroom.pk)
        # Made meanwhile, as by a second press of the button.
        taken = list(User.objects.filter(folded_username__in=new))
        for user in taken:
            new.pop(user.folded_username, None)
        made = User.objects.bulk_create(student for student, _ in new.values())
        Member.objects.bulk_create(
            Member(classroom=classroom, student=student, made_account=True) for student in made
        )
        AccountEvent.objects.bulk_create(
            AccountEvent.of(student, AccountEvent.Action.MADE, by=by, now=now or timezone.now())
            for student in made
        )
        members = set(classroom.members.values_list("student", flat=True))
        members.update(classroom.assistants.filter(accepted=True).values_list("user", flat=True))
        invited = [each for each in (*students, *taken) if each.pk and each.pk not in members]
        classroom.invited.add(*invited)
    return Additions(invited, list(new.values()))


def may_reset_password(member: Member, by: User | None = None) -> bool:
    return not student_accounts.why_not_resettable(member, by)


def reset_password(member: Member, *, by: User | None = None, now: datetime | None = None) -> str:
    """Returns the new one, which the student must then replace."""
    if reason := student_accounts.why_not_resettable(member, by):
        raise PermissionDenied(reason)
    student, is_administrator = member.student, bool(by and by.is_superuser)
    if is_administrator:
        student.sealed_by = ""
    seal = not (is_administrator or student.lent_seed) and student_accounts.has_private_study(
        student
    )
    password = lend_password(student, seal=seal)
    with transaction.atomic():
        student.save(update_fields=["password", "lent_seed", "must_choose_password", "sealed_by"])
        AccountEvent.of(student, AccountEvent.Action.RESET, by=by, now=now or timezone.now()).save()
        throttle.unlock(student.username)
    return password
