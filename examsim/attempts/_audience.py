"""Who may study an exam by themselves."""

from collections.abc import Iterable

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q
from django.http import Http404

from examsim import _raw_sql
from examsim._raw_sql import select
from examsim.accounts.models import User
from questions.models import Exam

_SELECT_EXAM = f"{select(Exam)} WHERE slug = %s AND NOT hidden"


def open_among(exams: Iterable[Exam], user: User | AnonymousUser) -> list[Exam]:
    """It asks the database only if one of them is for its editors' classes."""
    found = [exam for exam in exams if not exam.assignments_only]
    closed = {exam.pk for exam in found if exam.classes_only}
    if closed and isinstance(user, User):
        classes = user.memberships.values("classroom")
        own = Exam.objects.editable_by(user).values("pk")
        theirs = Exam.objects.filter(Q(pk__in=own) | Q(editors__taught_classes__in=classes))
        closed.difference_update(theirs.values_list("pk", flat=True))
    return [exam for exam in found if exam.pk not in closed]


def may_study(user: User | AnonymousUser, exam: Exam) -> bool:
    return bool(open_among([exam], user))


def open_exam(user: User | AnonymousUser, slug: str) -> Exam:
    if not (found := open_among(_raw_sql.load(Exam, _SELECT_EXAM, [slug]), user)):
        raise Http404
    return found[0]
