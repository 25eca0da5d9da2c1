"""Fetch and check in one step, so that no view can do only the first."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.http import Http404
from django.shortcuts import get_object_or_404

from examsim._papers.freezing import paper_of
from examsim._papers.models import Paper
from examsim.accounts.models import User
from examsim.attempts import exposure, lifecycle, sql
from examsim.attempts._sight import Sight
from examsim.attempts.models import Attempt, AttemptItem, AttemptQuerySet
from questions.models import Exam, Question, Revision


def public_exam(slug: str) -> Exam:
    return get_object_or_404(Exam.objects.public(), slug=slug)


def own_attempt(student: User, attempt_id: UUID, *, now: datetime) -> Attempt:
    if not (attempt := sql._own_attempt(student, attempt_id)):
        raise Http404
    return lifecycle.settle(attempt, now=now)


def supervised_attempts(user: User) -> AttemptQuerySet:
    """Administrators see every attempt. A class's staff see those at its assignments."""
    attempts = Attempt.objects.kept()
    if user.is_superuser:
        return attempts
    return attempts.filter(_in_staffed_class(user))


def may_see_image(user: User, digest: str, *, now: datetime) -> bool:
    """Anyone sees an image when they may see the text that holds it."""
    if user.is_staff and not _is_kept_from(user, digest):
        return True
    items = AttemptItem.objects.filter(attempt__student=user)
    if items.filter(revision__prompt_html__icontains=digest).exists():
        return True
    holding = items.filter(revision__feedback_html__icontains=digest)
    sight = Sight(exposure.withheld(user, now=now), now)
    if any(sight.takes_in(i.attempt, i) for i in holding.select_related("attempt__assignment")):
        return True
    return _is_on_a_staffed_paper(user, digest)


def _assisted_class_ids(user: User) -> Any:
    """A subquery. An invitation to assist gives no right until it is accepted."""
    return user.assisting.filter(accepted=True).values("classroom")


def _in_staffed_class(user: User) -> Q:
    taught, assisted = user.taught_classes.values("pk"), _assisted_class_ids(user)
    return Q(assignment__classroom__in=taught) | Q(assignment__classroom__in=assisted)


def _is_on_a_staffed_paper(user: User, digest: str) -> bool:
    papers = Paper.objects.filter(_in_staffed_class(user), assignment__deleted=False)
    assignment_ids = list(papers.values_list("assignment", flat=True))
    if not assignment_ids:
        return False
    holding = Revision.objects.filter(content__icontains=digest)
    # Until a paper is fixed, it follows the bank.
    if holding.filter(question__exam__in=papers.filter(fixed_at=None).values("assignment__exam")):
        return True
    ids = set(holding.values_list("pk", flat=True))
    held = filter(None, map(paper_of, assignment_ids))
    if any(entry.revision_id in ids for paper in held for entry in paper.pool.entries.values()):
        return True
    # An attempt may be older than its assignment's paper.
    sat = AttemptItem.objects.filter(attempt__in=supervised_attempts(user), revision__in=ids)
    return sat.exists()


def _is_kept_from(staff: User, digest: str) -> bool:
    """Whether it is only in others' private exams and kept questions.

    One that is in no question is an upload."""
    usable = Question.objects.all().readable_by(staff)
    holding = Revision.objects.filter(content__icontains=digest)
    if staff.is_superuser or not holding.exclude(question__in=usable).exists():
        return False
    supervised = AttemptItem.objects.filter(attempt__in=supervised_attempts(staff))
    return not (
        holding.filter(question__in=usable).exists()
        or supervised.filter(revision__in=holding).exists()
    )
