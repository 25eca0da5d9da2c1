"""What a change to some attempts would do to the gradebook."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from examsim.attempts.models import Attempt
from examsim.attempts.scores import Score
from examsim.classes.models import Assignment, Member
from examsim.classes.tasks import _set_aside


@dataclass(frozen=True, slots=True)
class Effect:
    # At an assignment, the one that counts afterwards.
    attempt: Attempt
    before: Score
    after: Score
    member: Member | None = None

    @property
    def is_a_change(self) -> bool:
        if self.attempt.overridden is None:
            return self.before != self.after
        return (self.before.share, self.before.verdict) != (self.after.share, self.after.verdict)

    @property
    def changes_verdict(self) -> bool:
        return self.attempt.has_verdict and self.before.verdict != self.after.verdict

    @property
    def falls(self) -> bool:
        is_known = not (self.before.awaiting or self.after.awaiting)
        return is_known and self.after.percent < self.before.percent


def effects_on_grades(changed: Iterable[Attempt]) -> list[Effect]:
    """One for each grade that the attempts bear on. Their new scores are not yet saved."""
    unsaved = {attempt.pk: attempt for attempt in changed if attempt.assignment_id}
    assignments = Assignment.objects.in_bulk({each.assignment_id for each in unsaved.values()})
    on_record = Member.recorded.filter(classroom__in={a.classroom_id for a in assignments.values()})
    in_order = Member.in_order(on_record.select_related("student"))
    members = {(member.classroom_id, member.student_id): member for member in in_order}
    stored = Attempt.objects.filter(assignment__in=assignments).finished().order_by("started_at")
    own = defaultdict(list)
    for attempt in stored.defer("domain_scores", "corrections"):
        own[attempt.assignment_id, attempt.student_id].append(attempt)
    effects, set_aside = [], {pk: _set_aside(each) for pk, each in assignments.items()}
    for (assignment_id, student_id), attempts in own.items():
        assignment = assignments[assignment_id]
        member = members.get((assignment.classroom_id, student_id))
        if student_id in set_aside[assignment_id]:
            continue
        before = assignment.counted(attempts)
        after = assignment.counted([unsaved.get(each.pk, each) for each in attempts])
        if member and before and after and any(each.pk in unsaved for each in attempts):
            effects.append(Effect(after, before.score, after.score, member))
    return effects
