"""The plan in iCalendar (RFC 5545): an all-day event for each day up to the exam."""

import re
import uuid
from collections.abc import Iterator
from datetime import UTC, date, timedelta

from examsim.accounts.models import User
from examsim.attempts._timed_sets import minutes_for
from examsim.progress.overview import Overview

# Of a longer plan, only the mocks and the exam itself lie beyond this.
MOST_DAYS = 366
_LINE_OCTETS = 75
# Keeps SEQUENCE, which counts minutes, well within its 32 bits.
_FIRST_MINUTE = 26_000_000


def calendar_of(student: User, overview: Overview, *, url: str) -> bytes:
    """A day keeps its UID, so importing a later plan replaces that day's event."""
    exam, now = overview.exam, overview.now
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//examsim//Study plan//EN"]
    for day, (summary, description) in sorted(_events(student, overview).items()):
        name = f"{student.pk} {student.date_joined.timestamp()} {exam.pk} {day}"
        lines += [
            "BEGIN:VEVENT",
            f"UID:{uuid.uuid5(uuid.NAMESPACE_OID, name)}",
            f"DTSTAMP:{now.astimezone(UTC):%Y%m%dT%H%M%SZ}",
            f"SEQUENCE:{max(0, int(now.timestamp()) // 60 - _FIRST_MINUTE)}",
            f"DTSTART;VALUE=DATE:{day:%Y%m%d}",
            "DURATION:P1D",
            f"SUMMARY:{_text(f'{summary}: {exam.title}')}",
            f"DESCRIPTION:{_text(description)}",
            f"URL:{url}",
            "TRANSP:TRANSPARENT",
            "END:VEVENT",
        ]
    return b"".join(part for line in (*lines, "END:VCALENDAR") for part in _folded(line))


def _events(student: User, overview: Overview) -> dict[date, tuple[str, str]]:
    days_left = overview.days_left or 0
    study = (
        f"Study for {overview.study.daily_minutes} min",
        "Press Today for due reviews, then new questions. A missed day needs no making up.",
    )
    mock = (
        f"Mock exam, {minutes_for(student, overview.exam, overview.standing.length)} min",
        "Sit it in one go, and then read its review.",
    )
    return {
        **{overview.today + timedelta(n): study for n in range(min(days_left, MOST_DAYS))},
        **dict.fromkeys(overview.mock_days, mock),
        overview.today + timedelta(days_left): ("Exam day", "Good luck."),
    }


def _text(plain: str) -> str:
    one_line = re.sub(r"[\x00-\x1f\x7f]+", " ", plain)
    return re.sub(r"[\\;,]", r"\\\g<0>", one_line)


def _folded(line: str) -> Iterator[bytes]:
    """Never within a character."""
    part = b""
    for character in map(str.encode, line):
        if len(part) + len(character) > _LINE_OCTETS:
            yield part + b"\r\n"
            part = b" "
        part += character
    yield part + b"\r\n"
