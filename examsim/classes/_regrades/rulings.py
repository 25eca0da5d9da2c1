"""How a revision is marked: by its own key, and then by each ruling in the log that stands."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

from examsim.attempts.models import Ruling
from examsim.classes._regrades import accepting, keys
from examsim.classes.models import Assignment, Regrade
from questions._content import kinds
from questions.models import Revision

WITH_A_KEY = (Ruling.REKEYED, Ruling.ACCEPTED)


class Marking(NamedTuple):
    key: str
    ruling: str = ""
    # See `AttemptItem.also`.
    also: str = ""

    def describe(self, revision: Revision, order: str = "") -> str:
        """With an `order`, in the letters of the student who had it."""
        if self.ruling == Ruling.CREDITED:
            return "everyone gets credit"
        if self.ruling == Ruling.DROPPED:
            return "the question is left out of the score"
        if kinds.named(revision.kind).is_marked_by_hand:
            return "it is marked by hand"
        answers = [keys.in_words(revision, each, order) for each in (self.key, *self.also.split())]
        return f"the key is {(' or ' if len(self.key) == 1 else '; or ').join(answers)}"


def keys_for(revision: Revision, ruling: Ruling, key: Sequence[Any]) -> dict[str, str]:
    """For `Regrade.keys`. A version is left out if the key does not fit it."""
    question = revision.question
    versions = question.revisions.only("content", "kind", "key") if question else [revision]
    if ruling not in WITH_A_KEY:
        return {str(version.pk): "" for version in versions}
    found = ((version, keys.carry_key_over(key, revision, version)) for version in versions)
    return {str(version.pk): own for version, own in found if own is not None}


def apply_ruling(marking: Marking, regrade: Regrade, revision_id: int, written_key: str) -> Marking:
    key = regrade.keys.get(str(revision_id))
    if key is None:
        return marking
    if regrade.ruling not in WITH_A_KEY:
        return marking._replace(ruling=regrade.ruling)
    others = {*marking.also.split(), key} - {marking.key}
    if regrade.ruling == Ruling.ACCEPTED and others:
        return Marking(marking.key, regrade.ruling, " ".join(sorted(others)))
    key = key or accepting.amend_key(marking.key, regrade.key)
    return Marking(key, "" if key == written_key else Ruling.REKEYED)


def log_on(revision: Revision, assignment: Assignment | None) -> QuerySet[Regrade]:
    """What has been ruled on it for the assignment, or else for the whole site."""
    log = assignment.rulings.all() if assignment else Regrade.objects.filter(assignment=None)
    return log.filter(keys__has_key=str(revision.pk))


def not_undone(log: Iterable[Regrade]) -> list[Regrade]:
    """In the order that they were made, without undoings or what they undid."""
    entries = sorted(log, key=lambda regrade: regrade.pk)
    undone = {regrade.undoes_id for regrade in entries}
    return [each for each in entries if not each.undoes_id and each.pk not in undone]


def in_force(regrades: Iterable[Regrade], revision_id: int, written_key: str) -> Marking:
    """`regrades` are those that stand."""
    marking = Marking(written_key)
    for regrade in regrades:
        marking = apply_ruling(marking, regrade, revision_id, written_key)
    return marking


def dropped_revisions(log: Iterable[Regrade]) -> set[int]:
    """The ids of the revisions that are out of the score."""
    last = {int(pk): regrade.ruling for regrade in not_undone(log) for pk in regrade.keys}
    return {pk for pk, ruling in last.items() if ruling == Ruling.DROPPED}


def undoable(log: Iterable[Regrade]) -> list[Regrade]:
    """Those that stand, and that no later ruling on the same question has covered."""
    covered: set[str] = set()
    found = []
    for regrade in reversed(not_undone(log)):
        if regrade.keys and covered.isdisjoint(regrade.keys):
            found.append(regrade)
        covered.update(regrade.keys)
    return found
