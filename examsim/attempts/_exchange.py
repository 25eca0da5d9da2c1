"""Answer one message from an exam page. A heartbeat takes no lock and writes nothing."""

from datetime import datetime
from typing import Any
from uuid import UUID

from examsim.accounts.models import User
from examsim.attempts import protocol, saving, sql
from examsim.attempts._room import browsers
from examsim.attempts.models import Attempt


def reply_to(
    message: protocol.Message, student: User, attempt_id: UUID, *, browser: str, now: datetime
) -> dict[str, Any]:
    """It holds the items that were sent, or all of them if the page has missed a save."""
    only_asks = not (message.changes or message.seconds or message.end)
    if only_asks and (attempt := _read_without_lock(student, attempt_id, browser, now)):
        receipt, earlier_saves = saving.Receipt(attempt, []), attempt.saves
    else:
        receipt = saving.save(
            student,
            attempt_id,
            message.changes,
            seconds=message.seconds,
            end=message.end,
            browser=browser,
            now=now,
        )
        earlier_saves = receipt.attempt.saves - 1
    items = receipt.items
    # Read after the count, so that they are at least as new as it says.
    if message.wants_every_item or message.known not in (None, earlier_saves):
        items = [*items, *sql.seen_items(receipt.attempt)]
    return protocol.state(receipt.attempt, items, now=now) | {"refused": receipt.refused}


def _read_without_lock(
    student: User, attempt_id: UUID, browser: str, now: datetime
) -> Attempt | None:
    """None if being asked changes it: its time has run out, or another browser had it last."""
    attempt = sql._unlocked_attempt(attempt_id, student.pk)
    if attempt is None or not attempt.is_timed:
        raise Attempt.DoesNotExist
    return None if attempt.has_expired(now) or browsers.is_news(attempt, browser) else attempt
