"""Spaced review: when a missed or guessed question comes back."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

from django.utils import timezone
from fsrs import Card, Rating, Scheduler, State

from examsim.attempts.models import Confidence
from examsim.progress.log import Encounter

# Whole days only, and the same schedule every time the log is replayed.
_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
_ANY_DAY = datetime(2000, 1, 1, tzinfo=UTC)
_GUESSING, _UNSURE = Confidence.GUESSING.value, Confidence.UNSURE.value


class _Memory(NamedTuple):
    stability: float | None
    difficulty: float | None
    days_until_due: int


def was_missed(encounter: Encounter) -> bool:
    return not encounter.correct or encounter.confidence == _GUESSING


def _rating(encounter: Encounter) -> Rating:
    if was_missed(encounter):
        return Rating.Again
    return Rating.Hard if encounter.confidence == _UNSURE else Rating.Good


def schedule(encounters: Iterable[Encounter]) -> dict[int, tuple[datetime, int]]:
    """For each question ever missed or guessed: when it was last answered, and days until due."""
    by_question = defaultdict(list)
    for encounter in encounters:
        by_question[encounter.question_id].append(encounter)
    zone = timezone.get_current_timezone()
    return {pk: found for pk, own in by_question.items() if (found := _schedule_as_one(own, zone))}


def _schedule_as_one(encounters: Iterable[Encounter], zone: tzinfo) -> tuple[datetime, int] | None:
    tried = (encounter for encounter in encounters if encounter.correct is not None)
    since_miss = list(dropwhile(lambda encounter: not was_missed(encounter), tried))
    if not since_miss:
        return None
    # fsrs counts spans of 24 hours, so it is told the student's day and not the hour.
    memory = _memory_after_review(None, Rating.Again, timedelta())
    before = since_miss[0].at.astimezone(zone).date()
    for encounter in since_miss[1:]:
        day = encounter.at.astimezone(zone).date()
        memory, before = _memory_after_review(memory, _rating(encounter), day - before), day
    return since_miss[-1].at.astimezone(UTC), memory.days_until_due


@lru_cache(maxsize=8192)
def _memory_after_review(memory: _Memory | None, rating: Rating, gap: timedelta) -> _Memory:
    """The date plays no part, so most steps are the same for many questions and students."""
    card = Card(card_id=0, due=_ANY_DAY)
    if memory:
        card.state, card.step, card.last_review = State.Review, None, _ANY_DAY - gap
        card.stability, card.difficulty = memory.stability, memory.difficulty
    card, _ = _SCHEDULER.review_card(card, rating, _ANY_DAY)
    return _Memory(card.stability, card.difficulty, (card.due - _ANY_DAY).days)


def due_day(answered: date, days: int, *, exam_date: date | None, today: date) -> date | None:
    """A review that would fall after the exam moves to its eve. From then on, it is dropped."""
    due = answered + timedelta(days)
    if exam_date is None or exam_date < today or due <= exam_date:
        return due
    eve = exam_date - timedelta(days=1)
    return eve if answered < eve else None
