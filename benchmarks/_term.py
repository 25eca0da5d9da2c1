"""A large class at the end of a term. Call through `Database.run`.

A few students sit everything through the site's own functions. The rest get copies of their rows.
"""

import random
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from benchmarks import seeding
from benchmarks.growing import _copy, _execute
from benchmarks.room import QUESTIONS
from examsim.accounts.models import User
from examsim.attempts import lifecycle, saving
from examsim.attempts.models import Attempt, AttemptItem
from examsim.classes import assigning, roster
from examsim.classes.models import Assignment, Classroom, Member
from questions._bank import editing
from questions.formats import OptionRecord, QuestionRecord
from questions.models import Exam

MOCKS = 10
ASSIGNMENTS = 10
_ORIGINALS = 8
_WRITTEN = 3


@dataclass(frozen=True, slots=True)
class Term:
    instructor: str
    classroom: Classroom
    # The last that everyone sat, one that awaits marks, and one at which everyone is working.
    ended: Assignment
    written: Assignment
    running: Assignment


def seed(name: str, size: int, *, with_answers: bool = True) -> Term:
    """Nobody has opened a dashboard, so all readiness is yet to be worked out.

    Without answers there are only the assignments' scores, which is all that a gradebook reads.
    """
    exam, now, rng = seeding.the_exam(), timezone.now(), random.Random(name)
    instructor = User.objects.create_superuser(f"head-of-{name}", password=seeding.PASSWORD)
    classroom, students = roster.create_class(name, instructor), seeding.add_students(name, size)
    members = Member.objects.bulk_create(Member(classroom=classroom, student=s) for s in students)
    originals = members[:_ORIGINALS]
    for week, source in enumerate([_with_written_questions(name), *[exam] * (ASSIGNMENTS - 1)]):
        then = now - timedelta(weeks=ASSIGNMENTS - week)
        assignment = _set(classroom, source, f"Week {week + 1}", then)
        for member in originals:
            _sit(assigning.start(member, assignment, now=then, rng=rng), rng, then)
    for days in range(MOCKS if with_answers else 0, 0, -1):
        then = now - timedelta(days=days)
        for member in originals:
            _sit(lifecycle.start_mock(member.student, exam, now=then, rng=rng), rng, then)
    written, *_, ended = classroom.assignments.order_by("opens_at")
    running = _set(classroom, exam, "Final", now)
    for member in originals:
        attempt = assigning.start(member, running, now=now, rng=rng)
        _answer(attempt, rng.randrange(1, QUESTIONS - 10), rng, now)
    _copy_work(students, with_answers)
    return Term(instructor.username, classroom, ended, written, running)


def answer_one_more(assignment: Assignment, students: int) -> None:
    """That many of those at work each answer their next question."""
    rng, now = random.Random(0), timezone.now()
    for attempt in Attempt.objects.filter(assignment=assignment).open().order_by("pk")[:students]:
        _answer(attempt, 1, rng, now)


def _set(classroom: Classroom, exam: Exam, title: str, now: datetime) -> Assignment:
    assignment = Assignment(
        classroom=classroom,
        exam=exam,
        title=title,
        question_count=QUESTIONS,
        minutes=exam.minutes,
        pass_mark=exam.pass_mark,
        opens_at=now,
    )
    assigning.save_assignment(assignment, now=now)
    return assignment


def _with_written_questions(slug: str) -> Exam:
    exam = Exam.objects.create(slug=slug, title=slug, question_count=QUESTIONS, minutes=130)
    options = [OptionRecord(text, text == "One") for text in ("One", "Two", "Three", "Four")]
    choices = [QuestionRecord(f"Question {n}?", options) for n in range(QUESTIONS - _WRITTEN)]
    essays = [QuestionRecord(f"Explain case {n}.", kind="written") for n in range(_WRITTEN)]
    editing.add_questions(exam, choices + essays)
    exam.refresh_from_db()
    return exam


def _sit(attempt: Attempt, rng: random.Random, now: datetime) -> None:
    now += timedelta(hours=1)
    _answer(attempt, QUESTIONS, rng, now)
    lifecycle.finish(attempt, now=now)


def _answer(attempt: Attempt, count: int, rng: random.Random, now: datetime) -> None:
    stamp = saving.milliseconds(now)
    changes = [
        saving.Change(item.position, saving.Field.RESPONSE, _response(item, rng), stamp)
        for item in attempt.items.filter(response="")[:count]
    ]
    seconds = {change.position: rng.randint(10, 50) for change in changes}
    saving.save(attempt.student, attempt.pk, changes, seconds=seconds, now=now)


def _response(item: AttemptItem, rng: random.Random) -> str:
    if item.rules.is_marked_by_hand:
        return "It depends on the data. " * rng.randint(10, 40)
    return seeding._choice(item, rng)


@transaction.atomic
def _copy_work(students: list[User], with_answers: bool) -> None:
    first, last = students[0].pk, students[-1].pk
    # Foreign keys hold by construction, and checking them would take most of the time.
    _execute("SET LOCAL session_replication_role = replica")
    _execute(
        "CREATE TEMP TABLE sittings ON COMMIT DROP AS "
        "SELECT gen_random_uuid() AS copy, a.id AS original, u.id AS student "
        f"FROM {User._meta.db_table} u JOIN {Attempt._meta.db_table} a "
        f"ON a.student_id = {first} + mod(u.id - {first}, {_ORIGINALS}) "
        f"WHERE u.id BETWEEN {first + _ORIGINALS} AND {last}"
    )
    _copy(Attempt, "sittings ON t.id = original", id="copy", student_id="student")
    if with_answers:
        _copy(AttemptItem, "sittings ON t.attempt_id = original ORDER BY copy", attempt_id="copy")
