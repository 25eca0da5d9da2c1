"""The rounds in which grades are sent and rosters are read, apart from every request."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from django.db import Error, connection
from django.db.models import Q
from django.utils import timezone

from examsim._lti import keys, outbox, rosters
from examsim._lti.models import Platform
from examsim._lti.services import Services
from examsim._lti.vocabulary import Refusal

logger = logging.getLogger(__name__)

BETWEEN_ROUNDS = timedelta(seconds=10)
# Each look opens a connection, and most sites never have one.
_WITHOUT_AN_LMS = timedelta(seconds=20)
# If a process dies in a round, another takes over after this long.
_LONGEST_ROUND = timedelta(minutes=5)
_SECONDS_FOR_GRADES = 60
_SECONDS_FOR_ROSTERS = 20
# Scores that were held when a class was archived may still be released by the clock.
_ARCHIVES_FOLLOWED = timedelta(days=30)


def keep_making_rounds() -> None:
    """For a thread in each of the server's processes."""
    pause = BETWEEN_ROUNDS / 2
    while True:
        time.sleep(pause.total_seconds())
        with _carrying_on("The round"):
            has_lms = Platform.objects.filter(is_active=True).exists()
            pause = BETWEEN_ROUNDS / 2 if has_lms else _WITHOUT_AN_LMS
            if has_lms:
                make_rounds(now=timezone.now())
        connection.close()


def make_rounds(*, now: datetime, early: bool = False) -> None:
    """With each platform that is due, and that no other process is busy with."""
    horizon = now + BETWEEN_ROUNDS if early else now
    free = Platform.objects.filter(~Q(round_due_at__gt=horizon), is_active=True)
    for platform in free.all():
        if free.filter(pk=platform.pk).update(round_due_at=timezone.now() + _LONGEST_ROUND):
            try:
                _make_round(platform, now)
            finally:
                next_at = timezone.now() + BETWEEN_ROUNDS
                Platform.objects.filter(pk=platform.pk).update(round_due_at=next_at)


def _make_round(platform: Platform, now: datetime) -> None:
    services = Services(platform)
    courses = platform.courses.filter(classroom__deleted=False).select_related("classroom")
    if not platform.keys_due_at or platform.keys_due_at <= now:
        with suppress(Refusal):
            keys.fetch_keys(platform, now=now)
    deadline = time.monotonic() + _SECONDS_FOR_ROSTERS
    due = courses.filter(roster_due_at__lte=now, classroom__archived_at=None)
    for course in due.order_by("roster_due_at"):
        if time.monotonic() < deadline:
            with _carrying_on(f"The roster of class {course.classroom_id}"):
                rosters.follow(course, services, now=now)
    for course in courses.exclude(classroom__archived_at__lt=now - _ARCHIVES_FOLLOWED):
        with _carrying_on(f"The grades of class {course.classroom_id}"):
            outbox.fill(course, now=now)
    with _carrying_on(f"Sending grades to {platform}"):
        outbox.send(platform, services, now=now, seconds=_SECONDS_FOR_GRADES)


@contextmanager
def _carrying_on(job: str) -> Iterator[None]:
    """One class's trouble stops no other's grades. The next round tries it again."""
    try:
        yield
    except Refusal as reason:
        logger.warning("%s failed. %s", job, reason)
    except Error as error:
        # A row was deleted meanwhile, or the database is down, which requests report.
        logger.debug("%s was cut short: %s", job, error)
    except Exception:
        logger.exception("%s failed", job)
