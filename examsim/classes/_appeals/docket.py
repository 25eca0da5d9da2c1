"""The appeals that a class's staff have before them, and their answers."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery

from examsim.accounts.models import User
from examsim.attempts import lifecycle
from examsim.attempts.access import _assisted_class_ids
from examsim.attempts.models import Appeal, AttemptItem
from examsim.classes import regrading
from examsim.classes._appeals import overriding
from examsim.classes._marking.piles import digest
from examsim.classes.models import Assignment, Classroom, Member
from questions.models import ProblemReport


class NotAsShown(Exception):
    """Nothing was saved. The message says what changed while the page lay open."""


@dataclass(frozen=True, slots=True)
class Answer:
    reply: str
    # What it does besides replying: it changes one mark, or regrades for everybody.
    act: overriding.Change | regrading.Proposal | None = None
    # The ids of other appeals on the same question that get the same reply.
    others: Collection[int] = ()

    @property
    def outcome(self) -> Appeal.Outcome:
        if isinstance(self.act, overriding.Change):
            return Appeal.Outcome.OVERRIDDEN
        return Appeal.Outcome.REGRADED if self.act else Appeal.Outcome.STANDS


def _on_record() -> QuerySet[Appeal]:
    """Without those of students who were taken out of the gradebook."""
    in_gradebook = Member.recorded.filter(
        classroom=OuterRef("attempt__assignment__classroom"), student=OuterRef("attempt__student")
    )
    return Appeal.objects.filter(Exists(in_gradebook), attempt__assignment__deleted=False)


def appeals_on(assignment: Assignment) -> QuerySet[Appeal]:
    """Those that wait come first, and the longest waiting first of all."""
    appeals = _on_record().filter(attempt__assignment=assignment)
    order = F("report__resolved_at").desc(nulls_first=True), "pk"
    return appeals.select_related("report__revision", "report__student").order_by(*order)


def waiting_like(appeal: Appeal, assignment: Assignment) -> list[tuple[Appeal, str]]:
    """The others on the same version of the question, each with its student's response."""
    item = AttemptItem.objects.filter(attempt=OuterRef("attempt"), position=OuterRef("position"))
    alike = appeals_on(assignment).filter(outcome="", report__revision=appeal.report.revision_id)
    others = alike.exclude(pk=appeal.pk).annotate(response=Subquery(item.values("response")))
    return [(other, other.response) for other in others]


def count_on(assignment: Assignment) -> dict[str, int]:
    return appeals_on(assignment).aggregate(
        total=Count("pk"), waiting=Count("pk", filter=Q(outcome=""))
    )


def waiting_count() -> Subquery:
    """To annotate assignments with. Null where none waits."""
    waiting = _on_record().filter(outcome="", attempt__assignment=OuterRef("pk"))
    return Subquery(waiting.values("attempt__assignment").annotate(n=Count("pk")).values("n"))


def waiting_in(classroom: Classroom) -> dict[int, int]:
    """How many wait, by the assignment's id."""
    return _count(_on_record().filter(attempt__assignment__classroom=classroom))


def waiting_for(user: User) -> list[tuple[Assignment, int]]:
    assisted = _assisted_class_ids(user)
    staffed = Q(pk__in=user.taught_classes.values("pk")) | Q(pk__in=assisted)
    own = Classroom.objects.filter(staffed, archived_at=None)
    counts = _count(_on_record().filter(attempt__assignment__classroom__in=own))
    assignments = Assignment.objects.filter(pk__in=counts).select_related("classroom")
    return [(assignment, counts[assignment.pk]) for assignment in assignments]


def _count(appeals: QuerySet[Appeal]) -> dict[int, int]:
    waiting = appeals.filter(outcome="").order_by()
    return dict(waiting.values_list("attempt__assignment").annotate(Count("pk")))


def state_of(appeal: Appeal, item: AttemptItem) -> str:
    """What a page showed: the reply, and how the answer was marked."""
    return (
        f"{digest(appeal.outcome, appeal.report.reply)}.{overriding.state_of(item.attempt, item)}"
    )


def check(appeal: Appeal, item: AttemptItem, shown: str) -> None:
    now_shows = state_of(appeal, item)
    if shown.partition(".")[0] != now_shows.partition(".")[0]:
        raise NotAsShown("This appeal was answered while you had it open. Go on to replace that.")
    if shown != now_shows:
        raise NotAsShown("This answer’s mark changed while you had it open. Look at it again.")


def give_answer(appeal: Appeal, answer: Answer, *, shown: str, by: User, now: datetime) -> None:
    """`shown` is from `state_of`. Safe to repeat."""
    if isinstance(answer.act, regrading.Proposal):
        if _is_given(appeal, answer, shown):
            return
        # It takes its own locks, in short turns. Should it be cut short, the appeal still waits.
        regrading.apply(answer.act, by=by, now=now)
        with transaction.atomic():
            _record(appeal, answer, by, now)
        return
    with transaction.atomic():
        # The attempt's lock puts two answers to one appeal in order.
        lifecycle.lock(appeal.attempt)
        if _is_given(appeal, answer, shown):
            return
        if answer.act:
            overriding.apply(answer.act, shown=shown.partition(".")[2], by=by, now=now)
        _record(appeal, answer, by, now)


def _is_given(appeal: Appeal, answer: Answer, shown: str) -> bool:
    """Whether this is the second half of a double click. Raises if someone else got in first."""
    stored = Appeal.objects.select_related("report").get(pk=appeal.pk)
    item = stored.attempt.items.get(position=stored.position)
    try:
        check(stored, item, shown)
    except NotAsShown:
        act = answer.act
        is_same = stored.report.reply == answer.reply and (
            not act or stored.outcome == answer.outcome
        )
        if is_same and not (isinstance(act, overriding.Change) and act.value != item.overridden):
            return True
        raise
    return False


def _record(appeal: Appeal, answer: Answer, by: User, now: datetime) -> None:
    alike = Appeal.objects.filter(
        pk__in=answer.others,
        outcome="",
        attempt__assignment=appeal.attempt.assignment_id,
        report__revision=appeal.report.revision_id,
    )
    ids = [
        appeal.pk,
        *alike.order_by("pk").select_for_update(of=["self"]).values_list("pk", flat=True),
    ]
    answered = Appeal.objects.filter(pk__in=ids)
    answered.update(answered_by=by)
    # A reply that is only being corrected takes back nothing that was done.
    (answered if answer.act else answered.filter(outcome="")).update(outcome=answer.outcome)
    ProblemReport.objects.filter(appeal__in=ids).update(reply=answer.reply, resolved_at=now)
