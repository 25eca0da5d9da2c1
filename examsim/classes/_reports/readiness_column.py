"""The report's column of readiness, which fills a few students at a time when it must.

A stale standing is worked out and stored just as its student's dashboard would. So both show
the same chance, and whoever looks next, on either side, pays nothing.
"""

import time
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime

from examsim.classes.models import Member
from examsim.progress.overview import _each_overview
from examsim.progress.standing import Outlook
from questions.models import Exam

_SECONDS_IN_A_PART = 0.6
# Or a busy server would spend most of its time on beginning each part.
_FEWEST_IN_A_PART = 4


def first_outlooks(
    members: Sequence[Member], exam: Exam, *, now: datetime
) -> dict[Member, Outlook | None]:
    """Of as many as there is time for."""
    stop_at = time.monotonic() + _SECONDS_IN_A_PART
    # The study of one who has left is no longer the class's business.
    found: dict[Member, Outlook | None] = {member: None for member in members if member.left_at}
    present = [member for member in members if not member.left_at]
    with closing(_each_overview([member.student for member in present], exam, now)) as overviews:
        for member, overview in zip(present, overviews, strict=True):
            found[member] = overview.standing.outlook
            if len(found) >= _FEWEST_IN_A_PART and time.monotonic() >= stop_at:
                break
    return found
