"""A note is written on one attempt, and follows its question and its twins to the others."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import F, Q
from django.utils import timezone

from examsim.attempts import exposure
from examsim.attempts.cards import Card
from examsim.attempts.models import _SCORED_ENDINGS, Attempt, AttemptItem, Mode


def add_other_notes(attempt: Attempt, cards: Sequence[Card]) -> None:
    """Only to explained questions, since a note from a review may well tell the key."""
    if not cards:
        return
    families = {card.family for card in cards} - {""}
    noted = AttemptItem.objects.filter(
        Q(answered_at__isnull=False) | Q(attempt__ending__in=_SCORED_ENDINGS),
        Q(question__in=[card.item.question_id for card in cards])
        | Q(question__exam=attempt.exam_id, question__family__in=families),
        attempt__student=attempt.student_id,
    )
    noted = noted.exclude(note="").exclude(attempt__mode=Mode.TRIAL)
    others = (
        noted.exclude(attempt=attempt).select_related("attempt").order_by("attempt__started_at")
    )
    by_subject: defaultdict[str | int | None, list[AttemptItem]] = defaultdict(list)
    for item in others.annotate(family=F("question__family")):
        by_subject[item.family if item.family in families else item.question_id].append(item)
    secret = _still_to_answer(attempt) if families & by_subject.keys() else set()
    for card in cards:
        own = card.item
        by_text = {
            item.note: item
            for item in by_subject[card.family or own.question_id]
            if item.question_id == own.question_id or item.question_id not in secret
        }
        card.other_notes = [item for note, item in by_text.items() if note != own.note]


def _still_to_answer(attempt: Attempt) -> set[int]:
    """A note on one of these stays off its twins."""
    waiting = AttemptItem.objects.filter(
        attempt__in=attempt.student.attempts.open(), answered_at=None, question__isnull=False
    )
    off_limits = exposure.off_limits(attempt.student, now=timezone.now())
    return off_limits | set(waiting.values_list("question", flat=True))
