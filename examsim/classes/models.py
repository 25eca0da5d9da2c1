import math
import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any, ClassVar

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from examsim.accounts._closing import is_closed
from examsim.accounts._lent_passwords import ALPHABET
from examsim.attempts.models import GRACE, Attempt, Ruling
from examsim.classes import _names
from questions.models import MAX_FORM_LENGTH, MAX_MINUTES, Exam, Question, Revision, between


def readable_secret(length: int) -> str:
    """Easy to copy from a projector: no letter that looks like another."""
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def new_join_code() -> str:
    return readable_secret(10)


class _Undeleted(models.Manager[Any]):
    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().filter(deleted=False)


class Classroom(models.Model):
    name = models.CharField(max_length=120)
    instructors = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="taught_classes")
    # Existing accounts join only by their own consent: an instructor sees their readiness.
    invited = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="invitations")
    join_code = models.CharField(max_length=20, unique=True, default=new_join_code)
    # Read-only since then: see `_archiving`.
    archived_at = models.DateTimeField(null=True, editable=False)
    # Gone for everyone, while its rows are erased in batches: see `_deleting`.
    deleted = models.BooleanField(default=False, editable=False)

    objects: ClassVar["models.Manager[Classroom]"] = _Undeleted()
    ever: ClassVar["models.Manager[Classroom]"] = models.Manager()

    class Meta:
        ordering = ("name",)
        verbose_name = "class"
        verbose_name_plural = "classes"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("classroom", args=[self.pk])

    def get_join_url(self) -> str:
        return reverse("join", args=[self.join_code])


class Assistant(models.Model):
    """Helps to run one class, from the moment that they accept."""

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="assistants")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="assisting")
    accepted = models.BooleanField(default=False)

    class Meta:
        ordering = ("user__username",)
        constraints = (
            models.UniqueConstraint(fields=("classroom", "user"), name="one_role_in_a_class"),
        )

    def __str__(self) -> str:
        return self.user.display_name


class Section(models.Model):
    """Some of a class's students, who sit its assignments at their own times."""

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="sections")
    name = models.CharField(max_length=60)

    class Meta:
        ordering = (Lower("name"),)
        constraints = (
            models.UniqueConstraint(fields=("classroom", "name"), name="one_section_of_a_name"),
        )

    def __str__(self) -> str:
        return self.name


class _Current(models.Manager["Member"]):
    def get_queryset(self) -> models.QuerySet["Member"]:
        return super().get_queryset().filter(left_at=None)


class _Recorded(models.Manager["Member"]):
    def get_queryset(self) -> models.QuerySet["Member"]:
        return super().get_queryset().filter(in_gradebook=True)


class _Listed(models.Model):
    """What the school's list or its LMS says of a student. Their account is theirs, and apart."""

    first_name = models.CharField(max_length=150, blank=True, editable=False)
    last_name = models.CharField(max_length=150, blank=True, editable=False)
    school_id = models.CharField("student id", max_length=64, blank=True, editable=False)
    # With the id, these find the student when grades are imported into the LMS.
    email = models.EmailField(blank=True, editable=False)
    login = models.CharField(max_length=150, blank=True, editable=False)
    canvas_id = models.CharField(max_length=64, blank=True, editable=False)

    class Meta:
        abstract = True


class Invitee(_Listed):
    """Kept for an invited account, until its owner joins and it passes to their `Member`."""

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="invitees")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    section = models.ForeignKey(Section, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("classroom", "student"), name="one_invitation"),
        )

    def __str__(self) -> str:
        return self.student.username


class Member(_Listed):
    """A student's place in a class. It outlasts their leaving, with their grades and extra time."""

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="members")
    student = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships"
    )
    section = models.ForeignKey(
        Section, models.SET_NULL, null=True, editable=False, related_name="members"
    )
    extra_minutes = models.PositiveSmallIntegerField(default=0, validators=between(0, 600))
    time_multiple = models.DecimalField(
        max_digits=3,
        decimal_places=2,
        default=Decimal(1),
        validators=[MinValueValidator(Decimal(1)), MaxValueValidator(Decimal(5))],
    )
    # The account was made by adding its name to this class.
    made_account = models.BooleanField(default=False, editable=False)
    left_at = models.DateTimeField(null=True, editable=False)
    # Only an instructor takes out a student who has a grade.
    in_gradebook = models.BooleanField(default=True, editable=False)
    # As they were on leaving.
    known_name = models.CharField(max_length=301, blank=True, editable=False)
    known_username = models.CharField(max_length=150, blank=True, editable=False)

    objects: ClassVar["models.Manager[Member]"] = _Current()
    recorded: ClassVar["models.Manager[Member]"] = _Recorded()
    ever: ClassVar["models.Manager[Member]"] = models.Manager()

    class Meta:
        ordering = ("student__last_name", "student__first_name", "student__username")
        constraints = (
            models.UniqueConstraint(fields=("classroom", "student"), name="one_place_in_a_class"),
        )

    def __str__(self) -> str:
        return self.known_name or " ".join(self.names).strip() or self.student.username

    def get_absolute_url(self) -> str:
        return reverse("member", args=[self.pk])

    @staticmethod
    def in_order(members: Iterable["Member"]) -> list["Member"]:
        """By name, as every list shows them. Those who share one then have distinct labels."""
        found = sorted(members, key=lambda each: each.sort_key)
        keys = [(each.classroom_id, _names.plain(str(each))) for each in found]
        counts = Counter(keys)
        for member, key in zip(found, keys, strict=True):
            member.has_namesake = counts[key] > 1
        return found

    @classmethod
    def by_student(cls, classroom_id: int) -> dict[int, "Member"]:
        """Everyone in a class's gradebook, in order, by the id of their account."""
        recorded = cls.recorded.filter(classroom=classroom_id).select_related("student", "section")
        return {member.student_id: member for member in cls.in_order(recorded)}

    @property
    def names(self) -> tuple[str, str]:
        """First and last: the list's, or else the account's."""
        source = self if self.first_name or self.last_name else self.student
        return source.first_name, source.last_name

    @property
    def sort_key(self) -> tuple[str, ...]:
        return _names.sort_key(*self.names, self.username)

    @cached_property
    def has_namesake(self) -> bool:
        """It reads the whole class, so a list has `in_order` set it."""
        others = Member.recorded.filter(classroom=self.classroom_id).exclude(pk=self.pk)
        own = _names.plain(str(self))
        return any(_names.plain(str(each)) == own for each in others.select_related("student"))

    @property
    def label(self) -> str:
        return f"{self} ({self.username})" if self.has_namesake else str(self)

    @property
    def username(self) -> str:
        return self.known_username or self.student.username

    @property
    def departure(self) -> str:
        """Empty for a student who is still in the class."""
        if not self.left_at:
            return ""
        return "Account deleted" if is_closed(self.student) else "Left"

    def extra_time(self, minutes: int) -> int:
        """The extra minutes for an assignment of this length."""
        return self.extra_minutes + math.ceil(minutes * (self.time_multiple - 1))


class Assignment(models.Model):
    class Counts(models.TextChoices):
        BEST = "best", "The best"
        LAST = "last", "The last"
        FIRST = "first", "The first"

    class Release(models.TextChoices):
        AT_ONCE = "at_once", "As each student finishes"
        AT_CLOSE = "at_close", "When the assignment closes"
        BY_HAND = "by_hand", "When I release them"

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="assignments")
    exam = models.ForeignKey(Exam, models.PROTECT, related_name="assignments")
    title = models.CharField(max_length=200)
    question_count = models.PositiveSmallIntegerField(
        "questions", validators=between(1, MAX_FORM_LENGTH)
    )
    minutes = models.PositiveSmallIntegerField(validators=between(1, MAX_MINUTES))
    # At 0 there is none, and no verdict.
    pass_mark = models.PositiveSmallIntegerField()
    # Left null, it takes its exam's when it is set.
    partial_credit = models.BooleanField(null=True, blank=True)
    opens_at = models.DateTimeField("opens")
    closes_at = models.DateTimeField("closes", null=True, blank=True)
    # The last closing time that a section or a student has of their own: see `_windows`.
    extended_to = models.DateTimeField(null=True, editable=False)
    # False until it has a section's window, an allowance or a make-up. It spares their queries.
    has_exceptions = models.BooleanField(default=False, db_default=False, editable=False)
    # A make-up is open to those who have an `Allowance` for it, and counts in this one's column.
    makes_up = models.ForeignKey(
        "self", models.CASCADE, null=True, editable=False, related_name="make_ups"
    )
    attempts_allowed = models.PositiveSmallIntegerField(default=1, validators=between(1, 100))
    counts = models.CharField(
        "which attempt counts", max_length=10, choices=Counts, default=Counts.BEST
    )
    same_questions = models.BooleanField(default=True)
    # The ids of the questions that everyone gets, drawn when the first student starts.
    # The paper holds the questions themselves.
    form = models.JSONField(default=list)
    # See `_building.parts.Part`. Null for a plain paper, drawn from the whole bank.
    parts = models.JSONField(null=True, editable=False)
    # The ids of questions that are never drawn for it.
    left_out = models.JSONField(default=list, editable=False)
    # Students know nothing of it while its paper is being built.
    is_draft = models.BooleanField(default=False, editable=False)
    # Its minutes were left blank, so they follow the length of the paper.
    keeps_pace = models.BooleanField(default=False, editable=False)
    instructions = models.TextField(max_length=5000, blank=True)
    holds_scores = models.BooleanField("hold back scores until the answers", default=False)
    # The ids of questions whose answers were left out of its release.
    unreleased = models.JSONField(default=list, editable=False)
    release = models.CharField(
        "show answers", max_length=10, choices=Release, default=Release.AT_ONCE
    )
    # Worked out from `release` by `assigning.schedule_release`. Null while it has no date.
    answers_at = models.DateTimeField(null=True)
    access_code = models.CharField(max_length=40, blank=True, default="", db_default="")
    # The log of messages to those who were working: see `_announcing`.
    announcements = models.JSONField(default=list, db_default=[], editable=False)
    # Whose right to the exam the paper is drawn on.
    set_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    deleted = models.BooleanField(default=False, editable=False)

    objects: ClassVar["models.Manager[Assignment]"] = _Undeleted()
    ever: ClassVar["models.Manager[Assignment]"] = models.Manager()

    class Meta:
        ordering = ("-opens_at", "-pk")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("assignment", args=[self.pk])

    def is_released(self, now: datetime) -> bool:
        if self.release == self.Release.AT_ONCE:
            return True
        if self.answers_at is None or now >= self.answers_at:
            return self.answers_at is not None
        # After the close, extra time holds the answers back only while someone is using it.
        is_due = self.release == self.Release.AT_CLOSE and self.has_closed(now - GRACE)
        return (
            is_due and not self.attempts.filter(ended_at=None, deadline__gte=now - GRACE).exists()
        )

    @property
    def column_id(self) -> int:
        """The id of the assignment under which the gradebook has it."""
        return self.makes_up_id or self.pk

    @property
    def last_closes_at(self) -> datetime | None:
        return self.closes_at and max(self.closes_at, self.extended_to or self.closes_at)

    def has_closed(self, now: datetime) -> bool:
        """For every section and every student."""
        return self.last_closes_at is not None and now >= self.last_closes_at

    def deadline_for(self, started_at: datetime) -> datetime:
        """In its own window, before extra time. A student's is `Task.deadline_for`."""
        full = started_at + timedelta(minutes=self.minutes)
        return min(full, self.closes_at) if self.closes_at else full

    def counted(self, attempts: Sequence[Attempt]) -> Attempt | None:
        """The one that gives the grade, of a student's attempts from oldest to newest."""
        ended = [attempt for attempt in attempts if not attempt.is_open]
        if by_hand := [attempt for attempt in ended if attempt.overridden is not None]:
            return by_hand[-1]
        if len(ended) > 1 and self.counts == self.Counts.BEST:
            # Which is the best is not known while one of them awaits marks.
            return max(ended, key=lambda attempt: (attempt.awaiting > 0, attempt.score.share))
        return ended[0 if self.counts == self.Counts.FIRST else -1] if ended else None


class SectionWindow(models.Model):
    """When a section sits an assignment. A blank end is the assignment's."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="section_windows")
    section = models.ForeignKey(Section, models.CASCADE, related_name="windows")
    opens_at = models.DateTimeField(null=True)
    closes_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("assignment", "section"), name="one_window_a_section"),
        )

    def __str__(self) -> str:
        return f"{self.assignment} for {self.section}"


class Allowance(models.Model):
    """One student's exceptions at one assignment. A blank end is their section's."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="allowances")
    member = models.ForeignKey(Member, models.CASCADE, related_name="allowances")
    opens_at = models.DateTimeField("opens", null=True, blank=True)
    closes_at = models.DateTimeField("closes", null=True, blank=True)
    extra_attempts = models.PositiveSmallIntegerField(default=0, validators=between(0, 100))
    excused = models.BooleanField(default=False)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("assignment", "member"), name="one_allowance_each"),
        )

    def __str__(self) -> str:
        return f"{self.assignment} for {self.member}"


class Concession(models.Model):
    """The log of the exceptions made for a student, which that student reads too."""

    class Kind(models.TextChoices):
        WINDOW = "window", "Another window"
        USUAL = "usual", "Back to the usual window"
        ATTEMPTS = "attempts", "Attempts allowed"
        REOPENED = "reopened", "Attempt reopened"
        EXCUSED = "excused", "Excused"
        UNEXCUSED = "unexcused", "No longer excused"
        MAKE_UP = "make_up", "Given a make-up"
        WITHDRAWN = "withdrawn", "Make-up withdrawn"

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="concessions")
    member = models.ForeignKey(Member, models.CASCADE, related_name="concessions")
    kind = models.CharField(max_length=10, choices=Kind)
    opens_at = models.DateTimeField(null=True)
    closes_at = models.DateTimeField(null=True)
    # The attempts now allowed, or the minutes of a reopening.
    number = models.PositiveSmallIntegerField(null=True)
    reason = models.TextField(max_length=1000, blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField()

    class Meta:
        ordering = ("-at", "-pk")

    def __str__(self) -> str:
        return self.get_kind_display()


class Recount(models.Model):
    """The log of a change to which attempt counts, made once some had been handed in."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="recounts")
    before = models.CharField(max_length=10, choices=Assignment.Counts)
    after = models.CharField(max_length=10, choices=Assignment.Counts)
    # For each grade that moved: the member's id, what it was and what it became.
    moves = models.JSONField(default=list)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField()

    class Meta:
        ordering = ("at", "pk")

    def __str__(self) -> str:
        return f"{self.get_after_display()} attempt counts, in place of the {self.before}"


class Trial(models.Model):
    """An instructor's try at a paper. The attempt names no assignment, so no report finds it."""

    attempt = models.OneToOneField(Attempt, models.CASCADE, primary_key=True, related_name="trial")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Trial of {self.assignment}"


class Regrade(models.Model):
    """The log of a ruling on one question. Attempts that start later follow it too."""

    # Null for every attempt at the exam.
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="regrades")
    question = models.ForeignKey(Question, models.SET_NULL, null=True, related_name="regrades")
    # The version that the instructor had before them.
    revision = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+")
    # The assignments whose papers it rules on.
    reached = models.ManyToManyField(Assignment, related_name="rulings")
    stem = models.CharField(max_length=200)
    ruling = models.CharField(max_length=10, choices=Ruling)
    # A corrected key: see `_regrades.keys`.
    key = models.JSONField(default=list)
    # By the id of each revision that it rules on, the corrected key in that one's letters, if any.
    keys = models.JSONField(default=dict)
    # Set on an entry that makes no ruling, and takes that one back.
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undoing")
    # What it changed in the bank: see `mending.Mend`.
    bank_change = models.JSONField(default=dict)
    # Some attempts have yet to follow it: see `remarking`.
    pending = models.BooleanField(default=False, db_index=True)
    reason = models.TextField(max_length=1000)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField()
    scores_changed = models.PositiveIntegerField()
    verdicts_changed = models.PositiveIntegerField()

    class Meta:
        ordering = ("at", "pk")

    def __str__(self) -> str:
        return f"{self.heading}: {self.stem}"

    @property
    def heading(self) -> str:
        return "An earlier regrade was undone" if self.undoes_id else self.get_ruling_display()
