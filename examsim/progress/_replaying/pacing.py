"""What a student's timed sittings show of their pace."""

from datetime import datetime

from examsim.attempts.untimed import MAX_SECONDS
from examsim.progress._past import Past
from examsim.psychometrics._pace import Sitting

LATEST = 12
# Handing in with less than a tenth of the time left, and questions unseen, is running out of it.
NEARLY_ALL = 0.9


def sittings_of(past: Past, *, now: datetime) -> list[Sitting]:
    """Oldest first, without those that the student walked away from or sat on paper."""
    on_screen = ((a, items) for a, items in past.items if a.is_timed and not a.paper_version)
    timed = [(a, items) for a, items in on_screen if a.shows_answers(now)][-LATEST:]
    sittings = []
    for attempt, items in timed:
        times = [min(item.seconds, MAX_SECONDS) for item in items if item.seen]
        reached, spent = len(times), sum(times)
        seconds = attempt.duration.total_seconds()
        walked_away = 2 * reached < attempt.question_count and 2 * spent < seconds
        if reached and attempt.deadline and not walked_away:
            is_late = attempt.duration >= NEARLY_ALL * (attempt.deadline - attempt.started_at)
            sittings.append(Sitting(reached, seconds, is_late and reached < attempt.question_count))
    return sittings
