"""What the Today button starts."""

import random
from datetime import datetime

from django.utils import timezone

from examsim.accounts.models import User
from examsim.attempts import exposure, untimed
from examsim.attempts._timed_sets import start_timed_set
from examsim.attempts.models import Attempt, Mode
from examsim.progress._plan import today
from examsim.progress._plan.mocks import mocks_kept
from examsim.progress.overview import Overview
from questions._bank.pool import pool_of


def start_today(student: User, overview: Overview, *, rng: random.Random) -> Attempt:
    """The diagnostic, or the day's set."""
    exam, standing, now = overview.exam, overview.standing, overview.now
    if overview.needs_diagnostic:
        return start_timed_set(student, exam, standing.evidence_needed, now=now, rng=rng)
    if count := overview.against_the_clock:
        among = _new(student, overview, count, now, rng)
        return start_timed_set(student, exam, count, among=among, now=now, rng=rng)
    work = overview.work
    new = _new(student, overview, work.new, now, rng)
    chosen = [*overview.due[: work.due], *new, *standing.rested[: work.rested]]
    return untimed.start(student, exam, chosen, mode=Mode.PRACTICE, now=now)


def _new(
    student: User, overview: Overview, count: int, now: datetime, rng: random.Random
) -> list[int]:
    exam, standing = overview.exam, overview.standing
    used = {
        *exposure.last_seen(student, exam),
        *exposure.off_limits(student, now=now),
        *(pk for pk, *_ in standing.cards),
    }
    mocks = mocks_kept(
        overview.study, standing.mock_days, standing.fresh_mocks, today=timezone.localdate(now)
    )
    return today.new_questions(pool_of(exam), standing, count, used=used, mocks=mocks, rng=rng)
