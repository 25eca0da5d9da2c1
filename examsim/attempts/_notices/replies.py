"""What a student may read of the replies to their reports."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from examsim.accounts.models import User
from examsim.attempts import exposure
from examsim.attempts._sight import Sight
from examsim.attempts.models import Appeal, AttemptItem
from questions.models import ProblemReport


@dataclass(frozen=True, slots=True)
class Told:
    """A report, as its student reads it."""

    report: ProblemReport
    appeal: Appeal | None
    # A reply often gives the key away, so it waits for as long as the key does.
    is_held: bool

    @property
    def message(self) -> str:
        return self.report.message

    @property
    def resolved_at(self) -> datetime | None:
        return self.report.resolved_at

    @property
    def reply(self) -> str:
        return "" if self.is_held else self.report.reply

    @property
    def outcome(self) -> str:
        return self.appeal.get_outcome_display() if self.appeal and not self.is_held else ""

    def is_about(self, item: AttemptItem) -> bool:
        if item.question_id:
            return self.report.question_id == item.question_id
        return self.report.revision_id == item.revision_id


def reports_of(student: User) -> QuerySet[ProblemReport]:
    return student.reports.select_related("appeal__attempt__assignment")


def sight_of(student: User, now: datetime) -> Sight:
    return Sight(exposure.withheld(student, now=now), now)


def tell(reports: Iterable[ProblemReport], sight: Sight) -> list[Told]:
    """`reports` are from `reports_of`."""
    found = []
    for report in reports:
        appeal, question_id = getattr(report, "appeal", None), report.question_id
        if appeal:
            is_held = not sight.takes_in_question(appeal.attempt, question_id, None)
        else:
            is_held = question_id in sight.withheld
        found.append(Told(report, appeal, is_held))
    return found
