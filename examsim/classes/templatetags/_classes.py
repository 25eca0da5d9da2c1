from datetime import datetime
from typing import Any

from django import template
from django.utils import timezone

from examsim.accounts.models import User
from examsim.attempts.models import Attempt
from examsim.classes import _papers, access
from examsim.classes._appeals import docket
from examsim.classes._housekeeping import leaving
from examsim.classes._marking import piles
from examsim.classes.models import Assignment, Classroom, Member
from examsim.classes.tasks import Task, _is_made_up, tasks_of_student

register = template.Library()


@register.inclusion_tag("classes/housekeeping/before_deleting_account.html")
def classes_after_deleting(user: User) -> dict[str, Any]:
    return {"keeping": leaving.keeping_results_of(user), "alone": leaving.taught_only_by(user)}


@register.filter
def teaches(user: User, classroom: Classroom) -> bool:
    """False for an assistant. A page asks the database once, however many buttons it has."""
    known: dict[int, bool] = vars(classroom).setdefault("_taught_by", {})
    if user.pk not in known:
        known[user.pk] = access._teaches(user, classroom)
    return known[user.pk]


@register.inclusion_tag("classes/marking/tab.html")
def marking_tab(assignment: Assignment, here: str) -> dict[str, Any]:
    if not _papers.demands_of(assignment).has_written:
        return {}
    counts = piles.waiting_by_assignment(Attempt.objects.filter(assignment=assignment))
    return {
        "assignment": assignment,
        "count": counts.get(assignment.pk),
        "is_here": here == "marking",
    }


@register.inclusion_tag("classes/appeals/tab.html")
def appeals_tab(assignment: Assignment, here: str) -> dict[str, Any]:
    return {"assignment": assignment, "is_here": here == "appeals", **docket.count_on(assignment)}


@register.filter
def as_listed(user: User, members: dict[int, Member]) -> str:
    """The name that the class knows them by."""
    return members[user.pk].label if user.pk in members else user.display_name


@register.filter
def may_change(user: User, classroom: Classroom) -> bool:
    return not classroom.archived_at and teaches(user, classroom)


@register.filter
def is_made_up(attempt: Attempt) -> bool:
    return _is_made_up(attempt, now=timezone.now())


@register.filter
def assigned(student: User, now: datetime) -> list[Task]:
    """For a page that lists them without their attempts."""
    return tasks_of_student(student, [], now=now)
