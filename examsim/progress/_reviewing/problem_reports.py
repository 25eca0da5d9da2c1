"""The problems that a student reports."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.urls import reverse

from examsim.accounts.models import User
from examsim.attempts import lifecycle
from examsim.attempts._notices.replies import Told, sight_of, tell
from examsim.attempts._sight import Sight
from examsim.attempts.models import Appeal, Attempt, AttemptItem
from questions.models import ProblemReport


def takes_appeals(attempt: Attempt) -> bool:
    """Whether a class's staff are there to answer. If not, a report goes to the editors."""
    if not attempt.assignment:
        return False
    classroom = attempt.assignment.classroom
    return not classroom.archived_at and classroom.members.filter(student=attempt.student).exists()


@transaction.atomic
def send_report(item: AttemptItem, message: str, *, now: datetime) -> None:
    """Sent twice, it waits once. Sent again after a reply, it is a new report."""
    attempt = item.attempt
    lifecycle.lock(attempt)
    same = {"student_id": attempt.student_id, "message": message}
    about = {"question_id": item.question_id, "revision_id": item.revision_id}
    appealed = attempt if takes_appeals(attempt) else None
    waiting = ProblemReport.objects.filter(**same, **about, resolved_at=None)
    if waiting.filter(appeal__attempt=appealed).exists():
        return
    report = ProblemReport.objects.create(**same, **about, exam_id=attempt.exam_id, created_at=now)
    if appealed:
        appealed.appeals.create(report=report, position=item.position)


def with_links(
    student: User, reports: Sequence[ProblemReport], *, now: datetime
) -> list[tuple[Told, str]]:
    """Each with the address of its question as the student met it, unless that has been reset."""
    items = AttemptItem.objects.filter(
        attempt__student=student, revision__in=[report.revision_id for report in reports]
    )
    # The question's own page says so if it is withheld for now.
    sight = Sight((), now)
    links: dict[int | None, str] = {
        item.revision_id: reverse("met_question", args=[item.attempt_id, item.position])
        for item in items.select_related("attempt__assignment").order_by("-attempt__started_at")
        if sight.takes_in(item.attempt, item) and (item.seen or item.attempt.reviewed_at)
    }
    return [
        (told, _link_to(told.appeal, sight) or links.get(told.report.revision_id, ""))
        for told in tell(reports, sight_of(student, now))
    ]


def _link_to(appeal: Appeal | None, sight: Sight) -> str:
    if not (appeal and sight.takes_in_question(appeal.attempt, None, None)):
        return ""
    return reverse("met_question", args=[appeal.attempt_id, appeal.position])
