"""A note is written on one attempt, and follows its question to the others."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Q

from examsim.attempts.cards import Card
from examsim.attempts.models import _SCORED_ENDINGS, Attempt, AttemptItem, Mode


def add_other_notes(attempt: Attempt, cards: Sequence[Card]) -> None:
    """Only to explained questions, since a note from a review may well tell the key."""
    if not cards:
        return
    noted = AttemptItem.objects.filter(
        Q(answered_at__isnull=False) | Q(attempt__ending__in=_SCORED_ENDINGS),
        attempt__student=attempt.student_id,
        question__in=[card.item.question_id for card in cards],
    )
    noted = noted.exclude(note="").exclude(attempt__mode=Mode.TRIAL)
    others = noted.exclude(attempt=attempt).select_related("attempt")
    by_question: defaultdict[int | None, dict[str, AttemptItem]] = defaultdict(dict)
    for item in others.order_by("attempt__started_at"):
        by_question[item.question_id][item.note] = item
    for card in cards:
        notes = by_question[card.item.question_id]
        card.other_notes = [item for note, item in notes.items() if note != card.item.note]
