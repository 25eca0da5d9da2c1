"""People and their past, made through the site's own functions. Call through `Database.run`."""

import random
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.contrib.auth.hashers import make_password
from django.db import connection
from django.db.models import F
from django.utils import timezone

from benchmarks.room import QUESTIONS
from examsim.accounts.models import User
from examsim.attempts import lifecycle, saving
from examsim.attempts.models import Attempt, AttemptItem
from examsim.progress import overview, tallies
from questions._bank.pool import pool_of
from questions.models import Exam

EXAM = "aws-mla-c02"
PASSWORD = "a phrase for the benchmark"
SHARE_RIGHT = 0.7


def the_exam() -> Exam:
    return Exam.objects.get(slug=EXAM)


def add_students(prefix: str, count: int) -> list[User]:
    # One real hash for all: making it is slow, and checking it costs each of them the same.
    password = make_password(PASSWORD)
    return User.objects.bulk_create(
        User(username=f"{prefix}-{number}", password=password) for number in range(count)
    )


def add_students_with_mocks(prefix: str, count: int, *, mocks: int) -> list[str]:
    """Each sat a mock a day until yesterday, and has seen their dashboard since."""
    exam, now, rng = the_exam(), timezone.now(), random.Random(prefix)
    students = add_students(prefix, count)
    for student in students:
        for days in range(mocks, 0, -1):
            then = now - timedelta(days=days)
            complete(lifecycle.start_mock(student, exam, now=then, rng=rng), rng, now=then)
        overview.overview_of(student, exam, now=now)
    return [student.username for student in students]


def add_cohort() -> list[str]:
    """Enough others to have met every question, so that a review shows what they chose."""
    mocks = len(pool_of(the_exam())) // QUESTIONS + 1
    return add_students_with_mocks("cohort", tallies.MIN_OTHERS + 4, mocks=mocks)


def complete(attempt: Attempt, rng: random.Random, *, now: datetime) -> None:
    now += timedelta(hours=1)
    stamp = saving.milliseconds(now)
    changes = [
        saving.Change(item.position, saving.Field.RESPONSE, _choice(item, rng), stamp)
        for item in attempt.items.all()
    ]
    seconds = {change.position: rng.randint(10, 50) for change in changes}
    saving.save(attempt.student, attempt.pk, changes, seconds=seconds, end=saving.End.NOW, now=now)


def _choice(item: AttemptItem, rng: random.Random) -> str:
    others = [letter for letter in item.order if letter not in item.key]
    wrong = rng.choice(others) + item.key[1:]
    return item.as_shown(item.key if rng.random() < SHARE_RIGHT else wrong)


def plan_answers(attempt_id: str) -> tuple[dict[int, str], int]:
    """What a student is to answer at each position, and how many of those are right."""
    rng, items = random.Random(attempt_id), AttemptItem.objects.filter(attempt__pk=attempt_id)
    plan = {item.position: _choice(item, rng) for item in items}
    return plan, sum(plan[item.position] == item.as_shown(item.key) for item in items)


def backdate(attempt_ids: Sequence[str], *, seconds: int = 3600) -> None:
    """The server ignores time on a question that exceeds the attempt's age, which saves it work."""
    earlier = F("started_at") - timedelta(seconds=seconds)
    Attempt.objects.filter(pk__in=attempt_ids).update(started_at=earlier)


def forget(attempt_ids: Sequence[str]) -> None:
    Attempt.objects.filter(pk__in=attempt_ids).delete()


def settle() -> None:
    """Leave the tables as autovacuum would in time, so that it does not run while we measure."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")
