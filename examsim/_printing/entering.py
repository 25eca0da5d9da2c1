"""Putting scripts in the gradebook, and taking one out."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from django.db import transaction

from examsim._papers.freezing import paper_of, unlink_deleted
from examsim._printing.attempts import build_items, new_attempt, score_items
from examsim._printing.models import Transcription
from examsim._printing.scripts import Script, state_of, stored_scripts
from examsim._printing.summaries import summarise_change
from examsim._printing.versions import Edition, Refused
from examsim.accounts.models import User
from examsim.attempts import scoring
from examsim.attempts.models import Attempt, AttemptItem
from examsim.classes._regrades.rulings import Marking
from examsim.classes.models import Assignment, Member
from questions._bank.turns import in_turns
from questions._forms.guards import locking

_ANSWERS_IN_A_BATCH = 400


def enter(
    edition: Edition,
    scripts: Mapping[Member, Script],
    *,
    shown: Mapping[Member, str],
    by: User,
    now: datetime,
) -> list[Member]:
    """Each script is saved whole, and saving it again changes nothing.

    `shown` is from `state_of`. Returns those who were left alone, since theirs is no longer that.
    """
    left_alone = []
    for batch in in_turns([*scripts], max(_ANSWERS_IN_A_BATCH // edition.length, 1)):
        with transaction.atomic():
            present, stored = _lock(edition, batch)
            markings = edition.markings()
            for member in batch:
                old = stored.get(member.student_id)
                script = scripts[member].over(old)
                if script == old:
                    continue
                if member not in present or shown[member] != state_of(old):
                    left_alone.append(member)
                else:
                    _store(edition, member, script, old, markings, by, now)
    return left_alone


@transaction.atomic
def remove(edition: Edition, member: Member, *, shown: str, by: User, now: datetime) -> None:
    """For a script that was entered under the wrong name. Safe to repeat."""
    if old := _lock(edition, [member])[1].get(member.student_id):
        if shown != state_of(old):
            raise Refused("These answers were changed while you had them open. Check them first.")
        attempt = Attempt.objects.get(pk=str(old.attempt_id))
        _log(
            edition, member, f"Removed version {old.version}: {_describe_result(attempt)}.", by, now
        )
        attempt.delete()


def _lock(edition: Edition, members: Sequence[Member]) -> tuple[set[Member], dict[int, Script]]:
    """Those who are still in the gradebook, and what is stored for them."""
    assignment, students = edition.assignment, [member.student_id for member in members]
    # A closed account's grades go to a stand-in, which is not the student that was read.
    rows = Member.recorded.filter(classroom=assignment.classroom_id, student__in=students)
    present = set(rows.order_by("pk").select_for_update())
    locked = locking(Assignment).filter(pk=assignment.pk, deleted=False).first()
    paper = paper_of(assignment.pk)
    if not (locked and paper and paper.id == edition.paper_id):
        raise Refused("The paper has changed since this page was opened, so nothing was saved.")
    if locked.classroom.archived_at:
        raise Refused("The class has been archived, so nothing was saved.")
    attempts = locking(Attempt).filter(assignment=assignment, student__in=students)
    list(attempts.exclude(paper_version="").order_by("pk").values_list("pk"))
    return present, stored_scripts(assignment, students)


def _store(
    edition: Edition,
    member: Member,
    script: Script,
    old: Script | None,
    markings: Mapping[int, Marking],
    by: User,
    now: datetime,
) -> None:
    earlier = Attempt.objects.get(pk=str(old.attempt_id)) if old else None
    before = f" It was {_describe_result(earlier)}." if earlier else ""
    if earlier and earlier.paper_version == script.version:
        attempt, changed = earlier, _correct(earlier, script, now)
    else:
        attempt = new_attempt(edition, member, script, earlier.started_at if earlier else now)
        if earlier:
            # Whatever was said of a position was said of another question.
            attempt.reviewed_at = earlier.reviewed_at
            earlier.delete()
        changed = _create(edition, attempt, script, markings, now)
    for item in changed:
        if item.awarded is not None:
            _log_marks(attempt, item.position, item.awarded, by, now)
    summary = (
        f"{summarise_change(edition, script, old)} Score: {_describe_result(attempt)}.{before}"
    )
    _log(edition, member, summary, by, now)


def _log_marks(attempt: Attempt, position: int, awarded: int, by: User, now: datetime) -> None:
    """A comment that was given in Marking stays."""
    last = attempt.awards.filter(position=position).order_by("pk").last()
    comment = last.comment if last else ""
    attempt.awards.create(position=position, awarded=awarded, comment=comment, by=by, at=now)


def _create(
    edition: Edition,
    attempt: Attempt,
    script: Script,
    markings: Mapping[int, Marking],
    now: datetime,
) -> list[AttemptItem]:
    items = build_items(edition, attempt, script, markings)
    entries = unlink_deleted([place.entry for place in edition.versions[script.version]])
    for item, entry in zip(items, entries, strict=True):
        item.question_id = entry.question_id or None
    score_items(attempt, items, now)
    attempt.save(force_insert=True)
    return AttemptItem.objects.bulk_create(items)


def _correct(attempt: Attempt, script: Script, now: datetime) -> list[AttemptItem]:
    changed = []
    for item, given in zip(attempt.items.all(), script.answers, strict=True):
        if (item.response, item.awarded) != given:
            item.respond(given.response)
            item.awarded = given.awarded
            item.save()
            changed.append(item)
    scoring.rescore(attempt, now=now)
    attempt.save(update_fields=scoring.SCORE_FIELDS)
    return changed


def _describe_result(attempt: Attempt) -> str:
    return "awaiting marks" if attempt.awaiting else attempt.score.summary


def _log(edition: Edition, member: Member, summary: str, by: User, now: datetime) -> None:
    Transcription.objects.create(
        assignment=edition.assignment, member=member, summary=summary, by=by, at=now
    )
