"""A script as an attempt with its items, scored and not yet saved."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from examsim._printing.scripts import Script
from examsim._printing.versions import Edition
from examsim.attempts import saving, scoring
from examsim.attempts.models import Attempt, AttemptItem, Ending, Mode
from examsim.classes._regrades.rulings import Marking
from examsim.classes.models import Member
from questions._content import kinds

# The ORM is slow to write a value that is left to the database.
_UNUSED = {"flagged": False, "struck": "", "note": "", "highlights": "", "confidence": ""}


def new_attempt(edition: Edition, member: Member, script: Script, at: datetime) -> Attempt:
    assignment = edition.assignment
    return Attempt(
        student_id=member.student_id,
        exam_id=assignment.exam_id,
        mode=Mode.ASSIGNMENT,
        assignment=assignment,
        paper_version=script.version,
        pass_mark=assignment.pass_mark,
        partial_credit=bool(assignment.partial_credit),
        question_count=edition.length,
        ending=Ending.STUDENT,
        **dict.fromkeys(("started_at", "deadline", "ended_at", "closed_at", "updated_at"), at),
    )


def build_items(
    edition: Edition, attempt: Attempt, script: Script, markings: Mapping[int, Marking]
) -> list[AttemptItem]:
    # No response that a browser sends can then pass for a later one that was given in time.
    stamp = saving.milliseconds(attempt.started_at)
    return [
        AttemptItem(
            attempt=attempt,
            position=place.number,
            revision=place.revision,
            domain=edition.pool.domain_name(place.entry.domain_id),
            order=place.order,
            kind="" if place.entry.kind in kinds.UNNAMED else place.entry.kind,
            weight=place.weight,
            overridden=script.overrides.get(place.number),
            seen=True,
            seconds=0,
            answers=[],
            stamps={"response": stamp},
            **markings[place.revision.pk]._asdict(),
            **given._asdict(),
            **_UNUSED,
        )
        for place, given in zip(edition.versions[script.version], script.answers, strict=True)
    ]


def score_items(attempt: Attempt, items: Sequence[AttemptItem], now: datetime) -> None:
    attempt.domain_scores, attempt.awaiting = [], 0
    scoring._add_marks(attempt, ((item.domain, item.marked, 1) for item in items), now)
