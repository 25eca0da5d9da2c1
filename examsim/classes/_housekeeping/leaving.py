"""Every way of going out of a class. None of a student's own takes a grade with it."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from examsim.accounts import _closing
from examsim.accounts.models import User
from examsim.attempts import lifecycle
from examsim.attempts.models import Attempt, AttemptItem, AttemptQuerySet
from examsim.classes import roster
from examsim.classes.models import Classroom, Member


def attempts_in_class(member: Member) -> AttemptQuerySet:
    return Attempt.objects.filter(
        student=member.student_id, assignment__classroom=member.classroom_id
    )


@transaction.atomic
def leave(member: Member, *, now: datetime) -> None:
    """An attempt under way is handed in as it stands."""
    member.refresh_from_db(from_queryset=Member.ever.select_for_update())
    if member.left_at:
        return
    attempts = attempts_in_class(member)
    for attempt in attempts.open().order_by("pk"):
        lifecycle.finish(attempt, now=now)
    member.known_name, member.known_username = str(member), member.username
    member.left_at, member.in_gradebook = now, attempts.exists()
    member.save()


def remove(member: Member, *, now: datetime) -> None:
    """By an instructor. The grades return if the student does, which a deleted account cannot."""
    with transaction.atomic():
        leave(member, now=now)
        member.in_gradebook = False
        member.save(update_fields=["in_gradebook"])
        if _closing.is_closed(member.student):
            Member.ever.filter(pk=member.pk).delete()
    _closing.erase_closed_accounts()


def keeping_results_of(user: User) -> list[Classroom]:
    members = Member.recorded.filter(student=user).select_related("classroom")
    return [member.classroom for member in members if attempts_in_class(member).exists()]


def taught_only_by(user: User) -> QuerySet[Classroom]:
    taught = Classroom.objects.filter(pk__in=user.taught_classes.values("pk"))
    others = Count("instructors", filter=~Q(instructors=user) & Q(instructors__is_active=True))
    return taught.alias(others=others).filter(others=0)


def on_account_closing(user: User, now: datetime, **kwargs: Any) -> None:
    """Each class gets a stand-in of its own, so nothing links one's records to another's."""
    for member in Member.ever.filter(student=user).order_by("pk"):
        leave(member, now=now)
        if member.in_gradebook:
            stand_in = _closing.stand_in_for(user)
            items = AttemptItem.objects.filter(attempt__in=attempts_in_class(member))
            items.exclude(note="").update(note="")
            attempts_in_class(member).update(student=stand_in)
            Member.ever.filter(pk=member.pk).update(student=stand_in)
        else:
            member.delete()


def on_account_deleted(instance: User, **kwargs: Any) -> None:
    """A class that is left without an instructor takes no more students."""
    for classroom in taught_only_by(instance):
        roster.replace_join_link(classroom)
