"""When the site could take answers. It is the evidence on answers that arrive late."""

import time
from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from django.db import Error, connection
from django.utils import timezone

from examsim.attempts.models import Uptime

BEAT = timedelta(seconds=5)
# A longer silence is an outage, and not a busy moment.
_LONGEST_SILENCE = 3 * BEAT
_KEPT = timedelta(days=400)


def keep_recording() -> None:
    """For a thread in each of the server's processes."""
    stretch = None
    while True:
        # A database that is down is just what the gap is there to show.
        with suppress(Error):
            stretch = record(stretch, now=timezone.now())
        connection.close()
        time.sleep(BEAT.total_seconds())


def record(stretch: UUID | None, *, now: datetime) -> UUID:
    """Lengthen the process's stretch, or begin another if it was broken."""
    unbroken = Uptime.objects.filter(until__range=(now - _LONGEST_SILENCE, now))
    if stretch and unbroken.filter(pk=stretch).update(until=now):
        return stretch
    Uptime.objects.filter(until__lt=now - _KEPT).delete()
    return Uptime.objects.create(since=now, until=now).pk


def outages(since: datetime) -> list[tuple[datetime, datetime]]:
    """Each time that no process was up, as the last sign of life and the next."""
    stretches = list(Uptime.objects.order_by("since").values_list("since", "until"))
    found = []
    up_until = stretches[0][1] if stretches else since
    for start, end in stretches:
        if start > up_until and start > since:
            found.append((up_until, start))
        up_until = max(up_until, end)
    return found
