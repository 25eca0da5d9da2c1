"""An attempt and its items. Both freeze what they need, so no later edit changes a result."""

import uuid
from collections.abc import Iterable
from datetime import datetime, timedelta
from fractions import Fraction
from operator import attrgetter
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from examsim import _raw_sql
from examsim._links import link
from examsim.attempts._audience import may_study
from examsim.attempts._marks import COLUMNS, Mark, mark_of
from examsim.attempts.scores import Score
from questions._content import kinds
from questions._content.kinds.base import Kind, letters_written
from questions._content.points import ONE_POINT, spell, spell_weight
from questions.models import Exam, ProblemReport, Question, Revision

# An answer given at the last moment still has to travel.
GRACE = timedelta(seconds=5)
MAX_NOTE_LENGTH = 2000
MAX_COMMENT_LENGTH = 2000
_marking_of = attrgetter(*COLUMNS)


class Mode(models.TextChoices):
    MOCK = "mock", "Mock exam"
    ASSIGNMENT = "assignment", "Assignment"
    PRACTICE = "practice", "Practice"
    SPACED = "spaced", "Spaced review"
    TRIAL = "trial", "Trial"
    TIMED_SET = "timed", "Timed set"


TIMED_MODES = (Mode.MOCK, Mode.ASSIGNMENT, Mode.TIMED_SET, Mode.TRIAL)
# Those that stand for a whole exam, and those that a student starts and may discard.
_EXAM_MODES = (Mode.MOCK, Mode.ASSIGNMENT, Mode.TRIAL)
_OWN_TIMED_MODES = (Mode.MOCK, Mode.TIMED_SET)


class Ending(models.TextChoices):
    STUDENT = "student", "Ended by the student"
    TIME = "time", "Time ran out"
    DISCARDED = "discarded", "Discarded"


_SCORED_ENDINGS = (Ending.STUDENT, Ending.TIME)


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def open(self) -> Self:
        return self.filter(ended_at=None)

    def kept(self) -> Self:
        return self.exclude(Q(ending=Ending.DISCARDED) | Q(mode=Mode.TRIAL))

    def finished(self) -> Self:
        return self.filter(ending__in=_SCORED_ENDINGS).exclude(mode=Mode.TRIAL)

    def expired(self, now: datetime) -> Self:
        return self.open().filter(deadline__lt=now - GRACE)


class Attempt(models.Model):
    # Random, so that an answer left waiting in a browser can never reach some other attempt.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="attempts")
    exam = models.ForeignKey(Exam, models.PROTECT, related_name="attempts")
    mode = models.CharField(max_length=10, choices=Mode)
    assignment = models.ForeignKey(
        "classes.Assignment", models.CASCADE, null=True, related_name="attempts"
    )
    pass_mark = models.PositiveSmallIntegerField()
    started_at = models.DateTimeField("started", db_index=True)
    # Includes the extra minutes.
    deadline = models.DateTimeField(null=True)
    extra_minutes = models.PositiveIntegerField(default=0)
    ended_at = models.DateTimeField("ended", null=True)
    # When the server recorded the end. For time that ran out, that can be long after it.
    closed_at = models.DateTimeField(null=True)
    # How long it stood ended before an instructor reopened it. Null if none has.
    paused = models.DurationField(null=True)
    ending = models.CharField(max_length=10, choices=Ending, blank=True)
    question_count = models.PositiveSmallIntegerField()
    right = models.PositiveSmallIntegerField(default=0)
    out_of = models.PositiveSmallIntegerField(default=0)
    partial_credit = models.BooleanField(default=False, db_default=False)
    # Points, as exact fractions. Empty where they are the same as `right` and `out_of`.
    earned = models.TextField(blank=True, db_default="")
    possible = models.TextField(blank=True, db_default="")
    # A grade that an instructor set, in tenths of a percent. `earned` follows it.
    overridden = models.PositiveSmallIntegerField(null=True)
    # How many written answers are not yet marked, and so not yet in the score.
    awaiting = models.PositiveSmallIntegerField(default=0, db_default=0)
    # [domain, right, out of] for each domain, and then its points if they differ.
    domain_scores = models.JSONField(default=list)
    # What each regrade changed: see `scoring.Correction`.
    corrections = models.JSONField(default=list)
    # The instructor's messages: an id, a text and a time for each.
    announcements = models.JSONField(default=list, db_default=[])
    # [name, since when] for each that has had it open, the latest last: see `_room.browsers`.
    browsers = models.JSONField(default=list, db_default=[])
    two_browsers_at = models.DateTimeField(null=True)
    # How many saves it has had. A page that knows of as many has missed nothing.
    saves = models.PositiveIntegerField(default=0, db_default=0)
    # The letter of the printed version, if it was sat on paper. Its times are when it was entered.
    paper_version = models.CharField(max_length=1, blank=True, db_default="")
    # The review shows every question, even those never reached.
    reviewed_at = models.DateTimeField(null=True)
    # When anything that progress is worked out from last changed.
    updated_at = models.DateTimeField()

    objects = AttemptQuerySet.as_manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("student", "exam", "mode"),
                condition=Q(ended_at=None, assignment=None),
                name="one_open_attempt_of_a_mode",
            ),
            models.UniqueConstraint(
                fields=("student", "assignment"),
                condition=Q(ended_at=None),
                name="one_open_attempt_at_an_assignment",
            ),
        )

    def __str__(self) -> str:
        return f"{self.get_mode_display()} by {self.student}"

    def get_absolute_url(self) -> str:
        if self.ending == Ending.DISCARDED:
            return self.exam.get_absolute_url() if self.exam_is_open else reverse("home")
        if not self.is_open:
            return link("result", self.pk)
        return link("room" if self.is_timed else "practice", self.pk)

    @property
    def title(self) -> str:
        if self.is_trial:
            return self.trial.assignment.title
        return self.assignment.title if self.assignment else self.exam.title

    @property
    def is_trial(self) -> bool:
        """An instructor's try at a paper, which counts towards nothing."""
        return self.mode == Mode.TRIAL

    @property
    def exam_is_open(self) -> bool:
        return self.exam.is_public or may_study(self.student, self.exam)

    @property
    def is_open(self) -> bool:
        return self.ended_at is None

    @property
    def is_timed(self) -> bool:
        return self.mode in TIMED_MODES

    @property
    def has_verdict(self) -> bool:
        return self.mode in _EXAM_MODES and bool(self.pass_mark)

    @property
    def is_exam(self) -> bool:
        return self.mode in _EXAM_MODES

    @property
    def score(self) -> Score:
        points = (Fraction(self.earned), Fraction(self.possible)) if self.possible else None
        return Score(self.right, self.out_of, self.pass_mark, points, self.awaiting)

    @property
    def domains(self) -> list[tuple[str, Score]]:
        return [
            (
                name,
                Score(right, of, self.pass_mark, (Fraction(p[0]), Fraction(p[1])) if p else None),
            )
            for name, right, of, *p in self.domain_scores
        ]

    @property
    def duration(self) -> timedelta:
        elapsed = (self.ended_at or self.started_at) - self.started_at
        # The server's clock may have been put back meanwhile.
        return max(elapsed - (self.paused or timedelta()), timedelta())

    def has_expired(self, now: datetime) -> bool:
        return self.is_open and self.deadline is not None and now > self.deadline + GRACE

    def move_deadline(self, more_minutes: int, ordinary: datetime | None, *, now: datetime) -> None:
        """Without saving. `ordinary` is a new deadline before extra time."""
        deadline = self.deadline or now
        ordinary = ordinary or deadline - timedelta(minutes=self.extra_minutes)
        self.extra_minutes = max(0, self.extra_minutes + more_minutes)
        # Never into the past, where it would rule out answers that are on their way.
        self.deadline = max(ordinary + timedelta(minutes=self.extra_minutes), min(now, deadline))

    def takes_answers(self, arrived_at: datetime) -> bool:
        """An answer that arrived in time counts, even if the end overtook it in the queue."""
        if self.deadline is None or arrived_at > self.deadline + GRACE:
            return False
        # Once the end is recorded, the key may have been seen.
        return self.is_open or (self.closed_at is not None and arrived_at < self.closed_at)

    @property
    def hides_score(self) -> bool:
        """From its student, at this moment."""
        is_held = self.assignment is not None and self.assignment.holds_scores
        return is_held and not self.shows_answers(timezone.now())

    def shows_answers(self, now: datetime) -> bool:
        """Whether its student may see keys and results by question or domain."""
        if self.is_timed and self.ending not in _SCORED_ENDINGS:
            return False
        return self.assignment is None or self.assignment.is_released(now)


def with_assignments(attempts: Iterable[Attempt]) -> list[Attempt]:
    """As `prefetch_related`, without the cost of composing its query."""
    found = list(attempts)
    field: Any = Attempt._meta.get_field("assignment")
    if lacking := [each for each in found if each.assignment_id and not field.is_cached(each)]:
        assignments = _raw_sql.in_bulk(field.related_model, {a.assignment_id for a in lacking})
        for attempt in lacking:
            field.set_cached_value(attempt, assignments.get(attempt.assignment_id))
    return found


class Ruling(models.TextChoices):
    REKEYED = "rekeyed", "The key was corrected"
    ACCEPTED = "accepted", "A second answer was accepted"
    CREDITED = "credited", "Everyone was given credit"
    DROPPED = "dropped", "The question was dropped"


class Confidence(models.TextChoices):
    SURE = "sure"
    UNSURE = "unsure"
    GUESSING = "guessing"


def mark(response: str, key: str, ruling: str) -> bool | None:
    """Of a choice question, all or nothing. None for one that is not scored."""
    return mark_of(response, key, ruling, "", ONE_POINT, None).correct


class AttemptItem(models.Model):
    """One question on one attempt. Options are named by their letters in the revision."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="items", db_index=False)
    position = models.PositiveSmallIntegerField()
    question = models.ForeignKey(Question, models.SET_NULL, null=True, related_name="+")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+", db_index=False)
    domain = models.CharField(max_length=200, blank=True)
    # "CADB" shows the third option first.
    order = models.CharField(max_length=26)
    # Its kind alone can read the key and the response. See `kinds.named`.
    kind = models.CharField(max_length=10, default="", db_default="")
    key = models.TextField()
    # Whole answers that a regrade accepts beside the key, with spaces between them.
    also = models.TextField(default="", db_default="")
    weight = models.PositiveIntegerField(default=ONE_POINT, db_default=ONE_POINT)
    # How much of that weight an instructor gave a written answer.
    awarded = models.PositiveIntegerField(null=True)
    # How much of it an instructor ruled that it earns, whatever the key or those marks say.
    overridden = models.PositiveIntegerField(null=True)

    response = models.TextField(db_default="")
    flagged = models.BooleanField(db_default=False)
    struck = models.CharField(max_length=26, db_default="")
    note = models.TextField(db_default="")
    # Ranges of the stem's and the scenario's text: see `_room.highlights`.
    highlights = models.TextField(db_default="")
    # The stamp of the change that last set each of those fields, or the confidence.
    stamps = models.JSONField(db_default={})
    # [stamp, response] for each response given, oldest first.
    answers = models.JSONField(db_default=[])
    # One that arrived after the end. It does not count, and the student is told so.
    late_response = models.TextField(null=True)  # noqa: DJ001

    seen = models.BooleanField(db_default=False)
    seconds = models.PositiveIntegerField(db_default=0)
    # In untimed modes, where an answer is locked as it is given.
    answered_at = models.DateTimeField(null=True)
    confidence = models.CharField(max_length=10, choices=Confidence, db_default="")
    ruling = models.CharField(max_length=10, choices=Ruling, db_default="")

    class Meta:
        ordering = ("position",)
        constraints = (
            models.UniqueConstraint(fields=("attempt", "position"), name="one_item_in_a_position"),
        )

    def __str__(self) -> str:
        return f"Question {self.position}"

    @property
    def rules(self) -> Kind:
        return kinds.named(self.kind)

    @property
    def marked(self) -> Mark:
        return mark_of(*_marking_of(self))

    @property
    def correct(self) -> bool | None:
        return self.marked.correct

    @property
    def is_complete(self) -> bool:
        return self.rules.is_complete(self.response, self.key)

    def respond(self, response: str) -> None:
        """Without saving. Marks that were given to another text go."""
        if response != self.response:
            self.response, self.awarded = response, None

    @property
    def complete_answers(self) -> list[str]:
        """Each different full answer in turn. Ticking the first of two boxes is not one."""
        # The last is not logged if its page closed before the student had come to rest on it.
        given = [*(response for _, response in self.answers), self.response]
        rules, key = self.rules, self.key
        full = [response for response in given if rules.is_complete(response, key)]
        return [a for i, a in enumerate(full) if not (i and rules.is_same(a, full[i - 1], key))]

    @property
    def changed_from(self) -> str:
        """The first full answer, if what was handed in is not the same. Otherwise empty."""
        if not self.answers or (len(self.answers) == 1 and self.answers[0][1] == self.response):
            return ""
        first = next(iter(self.complete_answers), self.response)
        return "" if self.rules.is_same(first, self.response, self.key) else first

    def as_shown(self, written: str) -> str:
        """A stored response as its page has it: with the letters on the student's screen."""
        return self.rules.show("".join(written), self.order)

    def as_written(self, shown: str) -> str | None:
        """The reverse. None if a letter names no option."""
        if self.rules.controls != "choice":
            return self.rules.accept(shown, self.order, self.key)
        written = letters_written(shown, self.order)
        return None if written is None else "".join(sorted(set(written)))


class HeldAnswer(models.Model):
    """A response to an assignment, stamped in time by its page, that arrived after the end.

    It counts only once an instructor accepts it. The row then stays, as the log of that.
    """

    class State(models.TextChoices):
        WAITING = "waiting"
        ACCEPTED = "accepted"
        DECLINED = "declined"

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="held_answers")
    position = models.PositiveSmallIntegerField()
    response = models.TextField()
    stamp = models.BigIntegerField()
    arrived_at = models.DateTimeField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    # The response that had counted until this one was accepted.
    replaced = models.TextField(blank=True)
    decided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    decided_at = models.DateTimeField(null=True)
    reason = models.TextField(max_length=1000, blank=True)

    def __str__(self) -> str:
        return f"Question {self.position}, {self.state}"


class Award(models.Model):
    """The log of the marks given to a written answer.

    The last one stands for as long as its item has `awarded`, which a new response clears.
    """

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="awards")
    position = models.PositiveSmallIntegerField()
    awarded = models.PositiveIntegerField()
    comment = models.TextField(max_length=MAX_COMMENT_LENGTH, blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Question {self.position}, {self.points}"

    @property
    def marks(self) -> str:
        return spell(Fraction(self.awarded, ONE_POINT))

    @property
    def points(self) -> str:
        return spell_weight(self.awarded)


class Override(models.Model):
    """The log of the marks and grades that an instructor set by hand, and withdrew."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="overrides")
    # Null for the grade.
    position = models.PositiveSmallIntegerField(null=True)
    # What the item's or the attempt's `overridden` became. Null for a withdrawal.
    value = models.PositiveIntegerField(null=True)
    # The mark or the grade in words, such as "0.5 points" or "72.5%".
    before = models.CharField(max_length=40)
    after = models.CharField(max_length=40)
    reason = models.TextField(max_length=MAX_COMMENT_LENGTH)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField()

    def __str__(self) -> str:
        what = f"The mark for question {self.position}" if self.position else "The grade"
        if self.value is None:
            return f"{what} is no longer overridden, and is {self.after}"
        if self.before == self.after:
            return f"{what} was fixed at {self.after}"
        return f"{what} was changed from {self.before} to {self.after}"


class Appeal(models.Model):
    """A report on a question of an assignment. The class's staff answer it."""

    class Outcome(models.TextChoices):
        STANDS = "stands", "The mark stands"
        OVERRIDDEN = "overridden", "The mark was changed"
        REGRADED = "regraded", "The question was regraded for everybody"

    report = models.OneToOneField(ProblemReport, models.CASCADE, related_name="appeal")
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="appeals")
    position = models.PositiveSmallIntegerField()
    # Empty while it waits.
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)
    answered_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )

    def __str__(self) -> str:
        return f"Appeal on question {self.position}"


class Uptime(models.Model):
    """A stretch of time throughout which a server process could write to the database."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    since = models.DateTimeField()
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.since} to {self.until}"
