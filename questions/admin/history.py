"""Entries in the admin's history that its own forms do not write."""

from collections.abc import Iterable, Mapping, Sequence

from django.contrib.admin.models import ADDITION, CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.http import HttpRequest

from questions._bank.turns import in_turns
from questions.models import Question

ENTRIES_IN_A_TURN = 1000
_IMPORTED = "Imported from "


def note_change(request: HttpRequest, questions: Iterable[Question], message: str) -> None:
    _write(request, CHANGE, dict.fromkeys(questions, message))


def note_doubts(
    request: HttpRequest, doubts: Iterable[tuple[Question, str, Sequence[str]]]
) -> None:
    """Keep what a reader said of each question, and where, for whoever mends it later."""
    notes = {q: "\n".join([f"{_IMPORTED}{place}.", *said]) for q, place, said in doubts}
    _write(request, ADDITION, notes)


def _note_updates(request: HttpRequest, places: Mapping[Question, str]) -> None:
    _write(request, CHANGE, {q: f"Updated from {place}." for q, place in places.items()})


def doubts_about(question: Question) -> list[str]:
    """Where it was imported from, then each problem that was found there."""
    entries = LogEntry.objects.filter(
        content_type=ContentType.objects.get_for_model(Question),
        object_id=str(question.pk),
        change_message__startswith=_IMPORTED,
    )
    entry = entries.order_by("pk").last()
    return entry.change_message.splitlines() if entry else []


def _write(request: HttpRequest, flag: int, messages: Mapping[Question, str]) -> None:
    content_type = ContentType.objects.get_for_model(Question)
    entries = (
        LogEntry(
            user_id=request.user.pk or 0,
            content_type=content_type,
            object_id=str(question.pk),
            # No page shows it, and `str` would render each of thousands.
            object_repr=question.stem[:200],
            action_flag=flag,
            change_message=message,
        )
        for question, message in messages.items()
    )
    for turn in in_turns(list(entries), ENTRIES_IN_A_TURN):
        LogEntry.objects.bulk_create(turn)
