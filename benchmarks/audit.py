"""Compare what the server acknowledged with what it kept. Call through `Database.run`."""

from collections import Counter
from collections.abc import Mapping, Sequence

from benchmarks.room import Answer
from examsim.attempts.models import Attempt, AttemptItem


def lost_answers(acknowledged: Mapping[str, Sequence[Answer]]) -> Counter[str]:
    """How many were lost in each way. The answers are by attempt, oldest first."""
    lost = Counter[str]()
    for attempt_id, answers in acknowledged.items():
        latest = {answer.position: answer for answer in answers}
        answered = AttemptItem.objects.filter(attempt__pk=attempt_id, position__in=latest)
        items = {item.position: item for item in answered}
        lost.update(
            loss
            for answer in answers
            if (loss := _loss(answer, items.get(answer.position), latest[answer.position]))
        )
    return lost


def starting_times(attempt_ids: Sequence[str]) -> dict[str, float]:
    found = Attempt.objects.filter(pk__in=attempt_ids).values_list("pk", "started_at")
    return {str(pk): started_at.timestamp() for pk, started_at in found}


def _loss(answer: Answer, item: AttemptItem | None, latest: Answer) -> str | None:
    if item is None:
        return "missing"
    written = item.as_written(answer.value)
    if [answer.stamp, written] not in item.answers:
        return "ruled late" if item.stamps.get("late", 0) >= answer.stamp else "missing"
    return "overwritten" if answer is latest and item.response != written else None
