"""What an instructor may do to a student's account. Each use is logged for the student to see."""

from datetime import datetime, timedelta

from examsim.accounts._lent_passwords import lent_password
from examsim.accounts._oidc.identities import identity_of
from examsim.accounts.models import AccountEvent, User
from examsim.attempts.models import AttemptItem
from examsim.classes import access
from examsim.classes.models import Classroom, Member

LISTED_FOR = timedelta(days=14)


def why_not_resettable(member: Member, by: User | None) -> str:
    """Empty if the password may be reset. With nobody named, only this one class vouches."""
    student = member.student
    if student.is_staff or student.is_superuser:
        return "The password of a member of staff cannot be reset from a class."
    if member.left_at:
        return "They are no longer in the class."
    if identity_of(student) or not student._may_use_password:
        return "They sign in with their school account, so only the school can reset it."
    if by and by.is_superuser:
        return ""
    if student.lms_identities.exists():
        return "They sign in from your LMS, so there is no password here to reset."
    if student.assisting.filter(accepted=True).exists():
        return "They assist in a class, so only an administrator can reset it."
    places = Member.ever.filter(student=student)
    own = access.taught_classes(by) if by else [member.classroom]
    instead = "They can ask for a link by email, or ask the site’s administrator."
    if not places.filter(made_account=True, classroom__in=own).exists():
        return f"Their account was not made by your roster, so you cannot reset it. {instead}"
    if places.exclude(classroom__in=own).exclude(in_gradebook=False).exists():
        return f"They are in another instructor’s class too, so you cannot reset it. {instead}"
    return ""


def has_private_study(student: User) -> bool:
    notes = AttemptItem.objects.filter(attempt__student=student).exclude(note="")
    reports = student.reports.filter(appeal=None)
    own = (student.attempts.filter(assignment=None), student.bookmarks, reports, notes)
    return any(rows.exists() for rows in own)


def lent_passwords(classroom: Classroom, by: User, *, now: datetime) -> list[tuple[User, str]]:
    """Those that this instructor set lately, and that their students have yet to replace."""
    members = classroom.members.exclude(student__lent_seed="").select_related("student")
    setting = AccountEvent.objects.filter(
        user__in=members.values("student"),
        action__in=(AccountEvent.Action.MADE, AccountEvent.Action.RESET),
    )
    last = {event.user_id: event for event in setting.order_by("pk")}
    return [
        (member.student, password)
        for member in Member.in_order(members)
        if (event := last.get(member.student_id)) and event.by_id == by.pk
        if event.at > now - LISTED_FOR and (password := lent_password(member.student))
    ]
