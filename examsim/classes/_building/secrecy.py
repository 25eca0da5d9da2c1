"""Where else a paper's questions are, and who has been shown them.

A paper is running from when it is set until it has closed and nobody is working.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils.text import get_text_list

from examsim import _raw_sql
from examsim.accounts.models import User
from examsim.attempts.models import GRACE, Attempt, AttemptItem, Mode
from examsim.classes import _papers, access
from examsim.classes._composition.parts import parts_of
from examsim.classes.models import Assignment
from questions._bank.pool import Entry
from questions._forms.guards import locking
from questions.models import Question, Revision

_MOST_NAMED = 30
_PAST_PAPERS = 40
# The ORM cannot count over a distinct subquery, and counting distinct values takes far longer.
_SHOWN = f"""
    SELECT question_id, COUNT(*) FROM (
        SELECT DISTINCT attempt.student_id, item.question_id
        FROM {Attempt._meta.db_table} attempt
        JOIN {AttemptItem._meta.db_table} item ON item.attempt_id = attempt.id
        WHERE {{in_class}} AND COALESCE(attempt.assignment_id, -1) <> %s AND attempt.mode <> %s
            AND {{is_wanted}} AND (item.seen OR attempt.reviewed_at IS NOT NULL)
    ) met GROUP BY question_id
"""


def _questions_in(assignments: Sequence[Assignment], exam_id: int) -> dict[int, set[int]]:
    """By assignment id. Of a draw for each student from a whole bank, only what was dealt."""
    found: dict[int, set[int]] = {each.pk: set() for each in assignments}
    varied = [each for each in assignments if not each.same_questions]
    dealt = AttemptItem.objects.filter(attempt__assignment__in=varied, question__isnull=False)
    for pk, question in dealt.order_by().values_list("attempt__assignment", "question").distinct():
        found[pk].add(question)
    for each, plan in zip(assignments, _papers.plans_of(assignments, exam_id), strict=True):
        parts = parts_of(each)
        for index, block in enumerate(plan.blocks):
            if not block.candidates:
                found[each.pk].update(block.form)
            elif parts and parts[index].is_narrowed:
                found[each.pk].update(block.candidates)
    return found


def running_elsewhere(assignment: Assignment, user: User, *, now: datetime) -> dict[int, str]:
    """By question id, the other papers that someone can still sit."""
    others = _others(assignment).filter(is_draft=False, classroom__archived_at=None)
    # Not through `others`, by which the database would read every attempt ever made at them.
    working = Attempt.objects.open().filter(deadline__gte=now - GRACE)
    busy = set(working.values_list("assignment", flat=True))
    return _uses([each for each in others if each.pk in busy or not each.has_closed(now)], user)


def used_before(assignment: Assignment, user: User) -> dict[int, str]:
    """By question id, the latest papers of this instructor's classes that hold it."""
    own = _others(assignment).filter(classroom__in=access.taught_classes(user))
    return _uses(list(own[:_PAST_PAPERS]), user)


def _others(assignment: Assignment) -> QuerySet[Assignment]:
    others = Assignment.objects.filter(exam=assignment.exam_id).exclude(pk=assignment.pk)
    return others.select_related("classroom")


def _uses(assignments: Sequence[Assignment], user: User) -> dict[int, str]:
    if not assignments:
        return {}
    questions = _questions_in(assignments, assignments[0].exam_id)
    own = set(access.taught_classes(user).values_list("pk", flat=True))
    names: defaultdict[int, dict[str, None]] = defaultdict(dict)
    for each in assignments:
        is_own = each.classroom_id in own
        name = f"“{each}” ({each.classroom})" if is_own else "another instructor’s paper"
        for pk in questions[each.pk]:
            names[pk][name] = None
    return {pk: get_text_list(list(found), "and") for pk, found in names.items()}


def shown_to_class(assignment: Assignment, among: Collection[int] | None = None) -> dict[int, int]:
    """By question id, how many of the class have met it elsewhere. Who they are stays private.

    `among` narrows it from all of the exam's questions, which is quicker.
    """
    members = assignment.classroom.members.order_by()
    if assignment.makes_up_id:
        members = members.filter(allowances__assignment=assignment)
    if among is None:
        among = list(Question.objects.filter(exam=assignment.exam_id).values_list("pk", flat=True))
    students = list(members.values_list("student", flat=True))
    # With "+ 0", the database reads this class's answers, and not the whole site's to a question.
    statement = _SHOWN.format(
        in_class=_raw_sql.is_among("attempt.student_id"),
        is_wanted=_raw_sql.is_among("item.question_id + 0"),
    )
    values = [
        _raw_sql.listed(students),
        assignment.pk or 0,
        Mode.TRIAL.value,
        _raw_sql.listed(among),
    ]
    return dict(_raw_sql.fetch(statement, values))


class Named(NamedTuple):
    """The first of some questions, each with what was found of it."""

    rows: list[tuple[Revision, object]]
    ids: Collection[int]

    @property
    def more(self) -> int:
        return len(self.ids) - len(self.rows)


def name(entries: Iterable[Entry], findings: Mapping[int, object]) -> Named:
    found = [entry for entry in entries if entry.question_id in findings]
    first = found[:_MOST_NAMED]
    revisions = Revision.objects.only("prompt_html").in_bulk([e.revision_id for e in first])
    rows = [(revisions[entry.revision_id], findings[entry.question_id]) for entry in first]
    return Named(rows, [entry.question_id for entry in found])


def exposed_in_bank(assignment: Assignment, user: User, *, now: datetime) -> dict[str, Named]:
    """Of all that a new assignment could draw, what is "running" and what was "shown"."""
    entries = _papers.bank_for(assignment, assignment.exam).entries.values()
    return {
        "running": name(entries, running_elsewhere(assignment, user, now=now)),
        "shown": name(entries, shown_to_class(assignment)),
    }


def given_away_by_release(
    assignment: Assignment, user: User, *, now: datetime, but: Collection[int] = ()
) -> Named:
    running = running_elsewhere(assignment, user, now=now)
    if not running:
        return Named([], [])
    own = _questions_in([assignment], assignment.exam_id)[assignment.pk].difference(but)
    entries = _papers.plan_of(assignment).entries
    return name((entry for entry in entries if entry.question_id in own), running)


@transaction.atomic
def leave_out_of_release(assignment: Assignment, ids: Collection[int], *, now: datetime) -> None:
    """In place of those left out before."""
    assignment.refresh_from_db(from_queryset=locking(Assignment))
    if assignment.unreleased != sorted(ids):
        assignment.unreleased = sorted(ids)
        assignment.save(update_fields=["unreleased"])
        # So that each student's progress is worked out again.
        assignment.attempts.update(updated_at=now)
