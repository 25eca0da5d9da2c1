"""Where a student stands on an exam. It is stored, and worked out again when it goes stale."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.utils import timezone

from examsim.accounts.models import User
from examsim.attempts.models import Attempt
from examsim.progress import _ledger, sql
from examsim.progress._figures import DomainStanding, Outlook, Standing
from examsim.progress._replaying.chance import BANK_SAMPLE, FADED, MIN_DOMAIN_ANSWERS
from examsim.progress._replaying.replay import replay
from examsim.progress.models import Study
from questions._bank.revisions import digest_of
from questions._bank.turns import in_turns
from questions.models import Exam

__all__ = [
    "BANK_SAMPLE",
    "FADED",
    "MIN_DOMAIN_ANSWERS",
    "VERSION",
    "DomainStanding",
    "Outlook",
    "Standing",
    "refreshed",
    "reset",
]

# Raise this when `Standing` or its method changes.
VERSION = 5
_DELETED_IN_A_TURN = 50


def refreshed(
    study: Study, student: User, exam: Exam, attempts: Sequence[Attempt], *, now: datetime
) -> Standing:
    """`attempts` are all of the student's on the exam, already settled."""
    with _ledger.opened() as ledger:
        return _refreshed(study, student, exam, attempts, ledger, now)


def _refreshed(
    study: Study,
    student: User,
    exam: Exam,
    attempts: Sequence[Attempt],
    ledger: _ledger.Ledger,
    now: datetime,
) -> Standing:
    signature = digest_of(
        [
            VERSION,
            # Each day, old answers fade a little and the cohort's are taken in.
            str(timezone.localdate(now)),
            timezone.get_current_timezone_name(),
            [str(study.exam_date), study.daily_minutes, student.extra_minutes],
            str(exam.bank_version),
            sorted([str(a.pk), str(a.updated_at), a.shows_answers(now)] for a in attempts),
        ]
    )
    if study.signature != signature:
        study.standing = replay(study, student, exam, attempts, ledger, now)._to_json()
        study.signature = signature
        # No lock is needed: should an older replay finish last, its signature is found stale.
        sql._store_standing(study)
    return Standing.from_json(study.standing)


def reset(student: User, exam: Exam, *, now: datetime | None = None) -> None:
    """Forget the student's own study of an exam. Assignments stay."""
    own = student.attempts.filter(exam=exam, assignment=None)
    # Newest first, so that a reset which is cut short leaves a history that once was.
    newest_first = list(own.order_by("-started_at").values_list("pk", flat=True))
    for batch in in_turns(newest_first, _DELETED_IN_A_TURN):
        own.filter(pk__in=batch).delete()
    student.bookmarks.filter(question__exam=exam).delete()
    blank: dict[str, Any] = {"exam_date": None, "standing": {}, "signature": "", "given_away": {}}
    Study.objects.update_or_create(
        student=student, exam=exam, defaults={**blank, "reset_at": now or timezone.now()}
    )
