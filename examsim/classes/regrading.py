"""Put a bad question right in past results, and in the papers that hold it."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Max, Q, QuerySet

from examsim.accounts.models import User
from examsim.attempts import lifecycle
from examsim.attempts.models import Attempt, AttemptItem, Ending, Mode, Ruling
from examsim.classes import _papers
from examsim.classes._grade_changes import Effect, effects_on_grades
from examsim.classes._regrades import mending, remarking, rulings
from examsim.classes._regrades.mending import CannotRegrade, Mend
from examsim.classes._regrades.rulings import Marking
from examsim.classes.models import Assignment, Regrade
from questions._content.kinds.slots import Slots
from questions.models import Question, Revision

__all__ = [
    "CannotRegrade",
    "Effect",
    "Outcome",
    "Proposal",
    "apply",
    "apply_to_new_attempt",
    "items_in_scope",
    "log_of",
    "preview",
]


@dataclass(frozen=True, slots=True)
class Proposal:
    revision: Revision
    # None for every attempt at the question.
    assignment: Assignment | None
    ruling: Ruling
    # A key or a second answer: option ids, or a change to what is accepted. See `_regrades.keys`.
    key: Sequence[Any] = ()
    reason: str = ""
    # Correct the key in the bank too, or else make the question a draft there.
    mend_bank: bool = False
    # Take this earlier regrade back, and make no ruling.
    undoes: Regrade | None = None


@dataclass(slots=True)
class Outcome:
    """The changed rows are held in memory, and are never the ones that are saved."""

    items: list[AttemptItem] = field(default_factory=list)
    # Grades that change, as the gradebook has them, and scores of students' own attempts.
    effects: list[Effect] = field(default_factory=list)
    # Attempts at a version of the question that the new key does not fit.
    unfit: int = 0
    # How the proposal's revision is marked now, and would be.
    before: Marking | None = None
    after: Marking | None = None
    mend: Mend | None = None

    @property
    def verdicts_changed(self) -> int:
        return sum(effect.changes_verdict for effect in self.effects)

    @property
    def overrides_kept(self) -> int:
        """Attempts where it meets a mark or a grade that was set by hand."""
        return sum(
            item.attempt.overridden is not None
            or (item.overridden is not None and item.ruling != Ruling.DROPPED)
            for item in self.items
        )


def items_in_scope(revision: Revision, assignment: Assignment | None) -> QuerySet[AttemptItem]:
    """Every version of the question, unless it has been deleted."""
    items = AttemptItem.objects.exclude(attempt__ending=Ending.DISCARDED)
    items = items.exclude(attempt__mode=Mode.TRIAL)
    if assignment:
        items = items.filter(attempt__assignment=assignment)
    if revision.question_id:
        return items.filter(question=revision.question_id)
    return items.filter(revision=revision)


def log_of(assignment: Assignment) -> QuerySet[Regrade]:
    """Its own rulings, and those made for the whole exam since its first student started."""
    return assignment.rulings.all()


def preview(proposal: Proposal, *, now: datetime) -> Outcome:
    """Raises `CannotRegrade` if it could not be applied."""
    remarking.finish_pending(now=now)
    revision, in_scope = proposal.revision, items_in_scope(proposal.revision, proposal.assignment)
    lifecycle.settle_all(Attempt.objects.filter(pk__in=in_scope.values("attempt")), now=now)
    regrade = _entry(proposal, now)
    reached = _reach(proposal).values_list("pk", flat=True)
    items = remarking.items_of(regrade, reached).filter(pk__in=in_scope)
    changed = remarking.Marker(regrade).remark(items.order_by("attempt__started_at"), now=now)
    effects = effects_on_grades(each.item.attempt for each in changed) + [
        Effect(each.item.attempt, each.before, each.item.attempt.score)
        for each in changed
        if not each.item.attempt.assignment_id
    ]
    standing = rulings.not_undone(rulings.log_on(revision, proposal.assignment))
    if proposal.undoes and proposal.undoes not in rulings.undoable(standing):
        raise CannotRegrade("That regrade has already been undone, or replaced by a later one.")
    after = (
        [r for r in standing if r != proposal.undoes] if proposal.undoes else [*standing, regrade]
    )
    return Outcome(
        items=[each.item for each in changed],
        effects=[effect for effect in effects if effect.is_a_change],
        unfit=in_scope.exclude(revision__in=list(regrade.keys)).count(),
        before=rulings.in_force(standing, revision.pk, revision.key),
        after=rulings.in_force(after, revision.pk, revision.key),
        mend=_mend(proposal),
    )


def apply(proposal: Proposal, *, by: User, now: datetime) -> Outcome:
    """All or nothing. Applying the same ruling twice changes and logs nothing more."""
    while True:
        latest = _latest(proposal)
        outcome = preview(proposal, now=now)
        with transaction.atomic():
            _lock(proposal)
            # Otherwise another regrade of the question got in first, and the outcome is stale.
            if latest == _latest(proposal):
                _decide(proposal, outcome, by, now)
                break
    remarking.finish_pending(now=now)
    return outcome


def _entry(proposal: Proposal, now: datetime) -> Regrade:
    revision, undoes = proposal.revision, proposal.undoes
    return Regrade(
        assignment=proposal.assignment,
        question_id=revision.question_id,
        revision=revision,
        stem=str(revision),
        ruling=proposal.ruling,
        key=list(proposal.key),
        keys=undoes.keys if undoes else rulings.keys_for(revision, proposal.ruling, proposal.key),
        undoes=undoes,
        reason=proposal.reason,
        at=now,
    )


def _candidates(proposal: Proposal) -> QuerySet[Assignment]:
    if proposal.assignment:
        return Assignment.objects.filter(pk=proposal.assignment.pk)
    # The question may have been moved out of an assignment's exam.
    sat = items_in_scope(proposal.revision, None).values("attempt__assignment")
    exams = Question.objects.filter(pk=proposal.revision.question_id or 0).values("exam")
    return Assignment.objects.filter(Q(exam__in=exams) | Q(pk__in=sat))


def _reach(proposal: Proposal) -> QuerySet[Assignment]:
    """The assignments whose marking it is to change. One that nobody has started has none yet."""
    if proposal.undoes:
        return proposal.undoes.reached.filter(classroom__archived_at=None)
    return _candidates(proposal).filter(paper__fixed_at__isnull=False, classroom__archived_at=None)


def _latest(proposal: Proposal) -> object:
    same = Q(revision=proposal.revision) | Q(question=proposal.revision.question_id or 0)
    return Regrade.objects.filter(same).aggregate(Max("pk"))


def _lock(proposal: Proposal) -> None:
    """A start holds its assignment too, so it is either regraded here or finds the ruling."""
    question = Question.objects.filter(pk=proposal.revision.question_id or 0)
    for rows in (question, _candidates(proposal)):
        list(rows.order_by("pk").select_for_update(no_key=True).values_list("pk"))


def _decide(proposal: Proposal, outcome: Outcome, by: User, now: datetime) -> None:
    mend = _mend(proposal)
    if not (outcome.items or mend or proposal.undoes or _changes_a_paper(proposal, now)):
        return
    regrade = _entry(proposal, now)
    regrade.by, regrade.pending = by, True
    regrade.scores_changed = len(outcome.effects)
    regrade.verdicts_changed = outcome.verdicts_changed
    regrade.bank_change = mend.carry_out() if mend else {}
    regrade.save()
    regrade.reached.set(_reach(proposal))


def _changes_a_paper(proposal: Proposal, now: datetime) -> bool:
    """It can matter to a late starter although it changes nobody who has started."""
    regrade = _entry(proposal, now)
    written_keys = remarking.Marker(regrade).written_keys
    for assignment in _reach(proposal):
        standing = rulings.not_undone(log_of(assignment))
        for pk in _papers.revision_ids(assignment.pk) & written_keys.keys():
            marking = rulings.in_force(standing, pk, written_keys[pk])
            if rulings.apply_ruling(marking, regrade, pk, written_keys[pk]) != marking:
                return True
    return False


def _mend(proposal: Proposal) -> Mend | None:
    question = Question.objects.filter(pk=proposal.revision.question_id or 0).first()
    if not (proposal.mend_bank and question):
        return None
    if proposal.undoes:
        return mending.for_undoing(question, proposal.undoes)
    return mending.for_ruling(question, proposal.revision, proposal.ruling, proposal.key)


def apply_to_new_attempt(attempt: Attempt, regrades: Iterable[Regrade]) -> None:
    """A late starter is marked by the same rulings as the rest of the class."""
    standing = rulings.not_undone(regrades)
    items = list(attempt.items.filter(revision__in={pk for each in standing for pk in each.keys}))
    for item in items:
        item.key, item.ruling, item.also = rulings.in_force(standing, item.revision_id, item.key)
        if item.ruling in rulings.WITH_A_KEY and isinstance(item.rules, Slots):
            # Its options were arranged to hide the old key, and may spell out the new one.
            item.order = item.rules.arrange(
                len(item.order), item.key, shuffle=item.revision.shuffle, rng=random.Random()
            )
            item.save(update_fields=["order"])
    remarking.save_markings(items)
