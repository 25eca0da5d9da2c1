"""Fetch and check in one step. What is not yours does not exist: every refusal is a 404.

`taught_*` admit a class's instructors, and `_staffed_*` its assistants too.
"""

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from examsim.accounts.models import User
from examsim.attempts.access import _assisted_class_ids
from examsim.classes.models import Assignment, Classroom, Member


def taught_classes(user: User) -> QuerySet[Classroom]:
    if user.is_superuser:
        return Classroom.objects.all()
    return user.taught_classes.all() if user.runs_classes else Classroom.objects.none()


def taught_class(user: User, pk: int) -> Classroom:
    return get_object_or_404(taught_classes(user), pk=pk)


def taught_member(user: User, pk: int) -> Member:
    """One who is in the gradebook, though they may have left."""
    members = Member.recorded.filter(classroom__in=taught_classes(user))
    return get_object_or_404(members.select_related("classroom", "student"), pk=pk)


def taught_assignment(user: User, pk: int) -> Assignment:
    assignments = Assignment.objects.filter(classroom__in=taught_classes(user))
    return get_object_or_404(assignments.select_related("classroom", "exam"), pk=pk)


def _staffed_classes(user: User) -> QuerySet[Classroom]:
    assisted = _assisted_class_ids(user)
    return Classroom.objects.filter(Q(pk__in=taught_classes(user)) | Q(pk__in=assisted))


def _staffed_class(user: User, pk: int) -> Classroom:
    return get_object_or_404(_staffed_classes(user), pk=pk)


def _staffed_member(user: User, pk: int) -> Member:
    members = Member.recorded.filter(classroom__in=_staffed_classes(user))
    return get_object_or_404(members.select_related("classroom", "student"), pk=pk)


def _staffed_assignment(user: User, pk: int) -> Assignment:
    assignments = Assignment.objects.filter(classroom__in=_staffed_classes(user))
    return get_object_or_404(assignments.select_related("classroom", "exam"), pk=pk)


def _teaches(user: User, classroom: Classroom) -> bool:
    return taught_classes(user).filter(pk=classroom.pk).exists()
