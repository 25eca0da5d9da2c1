"""A class and its assignment, as an instructor would set them. Call through `Database.run`."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from benchmarks import seeding
from benchmarks.room import QUESTIONS
from examsim.accounts.models import User
from examsim.classes import assigning, roster
from examsim.classes.models import Assignment, Member


@dataclass(frozen=True, slots=True)
class Setting:
    assignment: Assignment
    instructor: str
    students: list[str]

    @property
    def path(self) -> str:
        return self.assignment.get_absolute_url()


def set_for_new_class(name: str, size: int) -> Setting:
    seeding.add_students(name, size)
    return _set(name, User.objects.filter(username__startswith=f"{name}-"))


def set_for(name: str, usernames: list[str]) -> Setting:
    return _set(name, User.objects.filter(username__in=usernames))


def _set(name: str, students: QuerySet[User]) -> Setting:
    exam, now = seeding.the_exam(), timezone.now()
    instructor = User.objects.create_superuser(f"head-of-{name}", password=seeding.PASSWORD)
    classroom = roster.create_class(name, instructor)
    Member.objects.bulk_create(Member(classroom=classroom, student=each) for each in students)
    assignment = Assignment(
        classroom=classroom,
        exam=exam,
        title="Final",
        question_count=QUESTIONS,
        minutes=exam.minutes,
        pass_mark=exam.pass_mark,
        opens_at=now - timedelta(days=1),
    )
    assigning.save_assignment(assignment, now=now)
    return Setting(assignment, instructor.username, [student.username for student in students])


def close_in(assignment: Assignment, seconds: float) -> None:
    """Everyone's time then runs out at the same instant."""
    now = timezone.now()
    assignment.refresh_from_db()
    assignment.closes_at = now + timedelta(seconds=seconds)
    assigning.save_assignment(assignment, now=now)


def open_in(assignment: Assignment, seconds: float) -> float:
    """Returns when it opens."""
    now = timezone.now()
    assignment.refresh_from_db()
    assignment.opens_at = now + timedelta(seconds=seconds)
    assigning.save_assignment(assignment, now=now)
    return assignment.opens_at.timestamp()
