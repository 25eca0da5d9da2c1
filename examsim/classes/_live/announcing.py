"""A message to everyone who is working.

It is copied onto each open attempt, the one row that every save reads anyway.
"""

import secrets
from datetime import UTC, datetime
from typing import Any

from django.db import transaction

from examsim.accounts.models import User
from examsim.attempts.models import Attempt
from examsim.attempts.saving import milliseconds
from examsim.classes import assigning
from examsim.classes.models import Assignment, Section

MAX_LENGTH = 500
# Every receipt carries them all.
MOST_MESSAGES = 30


class CannotAnnounce(Exception):
    pass


@transaction.atomic
def announce(
    assignment: Assignment,
    text: str,
    *,
    stays: bool,
    by: User,
    now: datetime,
    section: Section | None = None,
) -> int:
    """Returns how many it reached. One that `stays` also meets those who start later."""
    assignment.refresh_from_db(from_queryset=assigning._locked())
    if len(assignment.announcements) >= MOST_MESSAGES:
        raise CannotAnnounce(f"An assignment can have at most {MOST_MESSAGES} messages.")
    working = assigning._lock_working(assignment, None, now)
    if section:
        students = set(section.members.values_list("student", flat=True))
        working = [attempt for attempt in working if attempt.student_id in students]
    if not (working or stays):
        where = f" in {section}" if section else ""
        raise CannotAnnounce(f"Nobody is working{where}, so nobody would see it.")
    message = {"id": secrets.token_hex(4), "text": text, "at": milliseconds(now)}
    for attempt in working:
        attempt.announcements.append(message)
    Attempt.objects.bulk_update(working, ["announcements"], batch_size=200)
    entry = {"message": message, "stays": stays, "by": by.pk, "reached": len(working)}
    entry |= {"section": section.pk, "section_name": section.name} if section else {}
    assignment.announcements.append(entry)
    assignment.save(update_fields=["announcements"])
    return len(working)


@transaction.atomic
def take_down(assignment: Assignment, message_id: str) -> None:
    """Those who have it keep it."""
    assignment.refresh_from_db(from_queryset=assigning._locked())
    for entry in assignment.announcements:
        entry["stays"] &= entry["message"]["id"] != message_id
    assignment.save(update_fields=["announcements"])


def log_of(assignment: Assignment) -> list[dict[str, Any]]:
    """Newest first."""
    senders = User.objects.in_bulk({entry["by"] for entry in assignment.announcements})
    return [
        entry
        | {
            "by": senders.get(entry["by"]),
            "at": datetime.fromtimestamp(entry["message"]["at"] / 1000, UTC),
        }
        for entry in reversed(assignment.announcements)
    ]
