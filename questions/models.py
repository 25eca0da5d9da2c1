"""The bank. Questions and options are editable; the revisions that attempts use are not."""

import secrets
import uuid
from typing import Any, Self, cast

from django.conf import settings
from django.contrib.auth.models import PermissionsMixin
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.text import Truncator

from questions._content.glossary import MAX_LENGTH as _MAX_GLOSSARY_LENGTH
from questions._content.plain_text import opening_words, stem_in_words
from questions._content.points import ONE_POINT
from questions._content.records import Kind, OptionRecord, QuestionRecord, Status
from questions.formats import limits

MAX_FORM_LENGTH = limits._MAX_FORM_LENGTH
MAX_MINUTES = limits._MAX_MINUTES


def between(lowest: int, highest: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(lowest), MaxValueValidator(highest)]


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


class ExamQuerySet(models.QuerySet["Exam"]):
    def public(self) -> Self:
        return self.filter(assignments_only=False, classes_only=False)

    def editable_by(self, user: PermissionsMixin) -> Self:
        return self if user.is_superuser else self.filter(editors=user.pk)

    def usable_by(self, user: PermissionsMixin) -> Self:
        """What an instructor may read and assign: public exams, and their own."""
        own = Exam.objects.editable_by(user).values("pk")
        return self.filter(
            models.Q(assignments_only=False, classes_only=False) | models.Q(pk__in=own)
        )


class _ExamManager(models.Manager["Exam"]):
    def get_queryset(self) -> models.QuerySet["Exam"]:
        return super().get_queryset().filter(hidden=False)


class Exam(models.Model):
    title = models.CharField(max_length=200)
    slug = models.SlugField(unique=True, help_text="Its name in addresses and commands.")
    code = models.CharField(max_length=20, blank=True, help_text="A short label, such as MLS-C01.")
    description = models.TextField(max_length=2000, blank=True)
    question_count = models.PositiveSmallIntegerField(
        "questions in a mock", default=60, validators=between(1, MAX_FORM_LENGTH)
    )
    minutes = models.PositiveSmallIntegerField(default=120, validators=between(1, MAX_MINUTES))
    pass_mark = models.PositiveSmallIntegerField(
        "pass mark (%)", default=70, validators=between(1, 100)
    )
    partial_credit = models.BooleanField(
        default=False,
        db_default=False,
        help_text="A partly right answer earns part of its points. The vendors give none.",
    )
    calculator = models.BooleanField(
        default=False,
        db_default=False,
        help_text="Students get an on-screen calculator, in assignments too.",
    )
    assignments_only = models.BooleanField(
        "for assignments only",
        default=False,
        help_text="Students meet its questions only when one of its editors assigns it.",
    )
    classes_only = models.BooleanField(
        "for its editors’ classes only",
        default=False,
        db_default=False,
        help_text="Only students in a class that one of its editors teaches can see and study it.",
    )
    kept_tags = models.TextField(
        "tags kept for assignments",
        max_length=2000,
        blank=True,
        db_default="",
        help_text="One on each line. Their questions stay out of mocks and practice.",
    )
    editors = models.ManyToManyField(
        settings.AUTH_USER_MODEL,
        blank=True,
        related_name="edited_exams",
        limit_choices_to={"is_staff": True},
        help_text="The instructors who may change this exam and its questions.",
    )
    aliases = models.TextField(
        max_length=2000,
        blank=True,
        help_text="Other names that imported files give this exam, one on each line.",
    )
    format_note = models.TextField(
        max_length=2000, blank=True, help_text="How a mock differs from the real exam."
    )
    provenance = models.TextField(
        max_length=2000, blank=True, help_text="Tells students who wrote the questions."
    )
    glossary = models.TextField(
        max_length=_MAX_GLOSSARY_LENGTH,
        blank=True,
        default="",
        db_default="",
        help_text="For students. One on each line, such as “Old name: Now called New name.”",
    )
    provisional = models.BooleanField("the format is provisional", default=False)
    retired_on = models.DateField(null=True, blank=True)
    successor = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    # Replaced whenever a question or domain changes, so that what derives from them can tell.
    bank_version = models.UUIDField(default=uuid.uuid4, editable=False)
    # It is not a real exam, but a `Holding`.
    hidden = models.BooleanField(db_default=False, default=False, editable=False)

    objects = _ExamManager.from_queryset(ExamQuerySet)()

    class Meta:
        ordering = (models.F("retired_on").desc(nulls_first=True), "title")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("exam", args=[self.slug])

    @property
    def names(self) -> list[str]:
        return [name for name in (self.slug, self.code, self.title, *_lines(self.aliases)) if name]

    @property
    def is_public(self) -> bool:
        return not (self.assignments_only or self.classes_only)


class Holding(models.Model):
    """Where questions wait unseen, on their way into the bank or out: see `_bank.holdings`."""

    exam = models.OneToOneField(Exam, models.CASCADE, primary_key=True)
    outgoing = models.BooleanField()
    job = models.CharField(max_length=40, blank=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.job


class Domain(models.Model):
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="domains")
    name = models.CharField(max_length=limits.MAX_DOMAIN_LENGTH)
    weight = models.PositiveSmallIntegerField(
        default=0,
        validators=between(0, 1000),
        help_text="Its share of a mock. At 0, it takes its share of the bank.",
    )
    objectives = models.TextField(
        max_length=5000,
        blank=True,
        help_text="Tags that its questions should cover, one on each line.",
    )

    class Meta:
        ordering = ("pk",)
        constraints = (models.UniqueConstraint(fields=("exam", "name"), name="one_domain_name"),)

    def __str__(self) -> str:
        return self.name

    @property
    def objective_list(self) -> list[str]:
        return _lines(self.objectives)


class Tag(models.Model):
    name = models.CharField(max_length=limits.MAX_TAG_LENGTH, unique=True)

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


def new_uid() -> str:
    return secrets.token_hex(6)


class QuestionQuerySet(models.QuerySet["Question"]):
    def whole(self) -> Self:
        """With everything that `Question.as_record` reads."""
        return self.select_related("domain").prefetch_related("options", "tags")

    def readable_by(self, user: PermissionsMixin) -> Self:
        """Those kept for assignments are for their exam's editors alone."""
        usable = self.filter(exam__in=Exam.objects.usable_by(user))
        others = Exam.objects.exclude(pk__in=Exam.objects.editable_by(user))
        kept = models.Q(kept=True, exam__in=others)
        for pk, names in others.exclude(kept_tags="").values_list("pk", "kept_tags"):
            tagged = Question.tags.through.objects.filter(tag__name__in=_lines(names))
            kept |= models.Q(exam=pk, pk__in=tagged.values("question"))
        return usable.exclude(kept)


class _QuestionManager(models.Manager["Question"]):
    def get_queryset(self) -> models.QuerySet["Question"]:
        return super().get_queryset().exclude(exam__in=Holding.objects.values("exam"))


class Question(models.Model):
    """The working copy. A change reaches students through `questions._bank.revisions.revise`."""

    class Kind(models.TextChoices):
        SINGLE = "single", "Single answer"
        MULTIPLE = "multiple", "Select N"
        ORDERING = "ordering", "Ordering"
        MATCHING = "matching", "Matching"
        NUMERIC = "numeric", "Number"
        TEXT = "text", "Short text"
        BLANKS = "blanks", "Blanks"
        WRITTEN = "written", "Written"

    class Status(models.TextChoices):
        PUBLISHED = "published"
        DRAFT = "draft"
        RETIRED = "retired"

    exam = models.ForeignKey(Exam, models.CASCADE, related_name="questions")
    domain = models.ForeignKey(
        Domain, models.SET_NULL, null=True, blank=True, related_name="questions"
    )
    uid = models.CharField(
        "id in files", max_length=limits.MAX_ID_LENGTH, default=new_uid, editable=False
    )
    number = models.PositiveIntegerField(
        null=True, blank=True, help_text="Its number in the source, so it is imported only once."
    )
    stem = models.TextField("question", max_length=limits.MAX_TEXT_LENGTH)
    explanation = models.TextField(max_length=limits.MAX_TEXT_LENGTH, blank=True)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.SINGLE)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    keep_order = models.BooleanField(
        "never shuffle the options",
        default=False,
        help_text="A question that says “option B” or “all of the above” keeps its order anyway.",
    )
    kept = models.BooleanField(
        "keep for assignments",
        default=False,
        db_default=False,
        help_text="It stays out of mocks and practice, and only the exam’s editors can assign it.",
    )
    tags = models.ManyToManyField(Tag, blank=True, related_name="questions")
    source = models.CharField(max_length=limits.MAX_SOURCE_LENGTH, blank=True)
    family = models.CharField(
        max_length=limits.MAX_FAMILY_LENGTH,
        blank=True,
        help_text="Twins share this name and their options, and have different keys.",
    )
    deciding_fact = models.CharField(
        max_length=limits.MAX_DECIDING_FACT_LENGTH,
        blank=True,
        help_text="What makes this twin’s key right. It completes “Choose this when…”.",
    )
    # These four are as `QuestionRecord` describes them.
    select_all = models.BooleanField(default=False)
    answers = models.JSONField(default=list, blank=True)
    choices = models.JSONField(default=list, blank=True)
    exact_case = models.BooleanField("capitals matter", default=False)
    points = models.FloatField(default=1, validators=between(0, limits._MAX_POINTS))
    scenario = models.TextField(
        max_length=limits.MAX_TEXT_LENGTH,
        blank=True,
        help_text="A passage or case study. Questions that have the same one stay together.",
    )
    # What a file last said of it, so that it is known when the file comes back: see `_transfer`.
    imported = models.JSONField(default=dict, editable=False)
    revision = models.ForeignKey(
        "Revision", models.SET_NULL, null=True, editable=False, related_name="+"
    )

    objects = _QuestionManager.from_queryset(QuestionQuerySet)()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("exam", "uid"), name="one_question_id"),)

    def __str__(self) -> str:
        return Truncator(opening_words(self.stem)).chars(90)

    def as_record(self) -> QuestionRecord:
        return QuestionRecord(
            stem=self.stem,
            options=[OptionRecord(o.text, o.correct, o.rationale) for o in self.options.all()],
            explanation=self.explanation,
            kind=cast(Kind, str(self.kind)),
            status=FILE_STATUS[self.status],
            id=self.uid,
            number=self.number,
            domain=self.domain.name if self.domain else "",
            tags=sorted(tag.name for tag in self.tags.all()),
            source=self.source,
            keep_order=self.keep_order,
            family=self.family,
            deciding_fact=self.deciding_fact,
            select_all=self.select_all,
            answers=_as_saved(self.answers),
            choices=self.choices,
            exact_case=self.exact_case,
            points=self.points,
            scenario=self.scenario,
        )


def _as_saved(value: Any) -> Any:
    """Postgres gives 6.02e23 back from JSON as a whole number, which equals no float."""
    if isinstance(value, list):
        return [_as_saved(each) for each in value]
    return float(value) if isinstance(value, int) and abs(value) >= 1e16 else value


FILE_STATUS: dict[str, Status] = {"published": "ready", "draft": "draft", "retired": "retired"}


class Option(models.Model):
    question = models.ForeignKey(Question, models.CASCADE, related_name="options")
    position = models.PositiveSmallIntegerField(default=0, editable=False)
    text = models.TextField(max_length=limits.MAX_TEXT_LENGTH)
    correct = models.BooleanField(default=False)
    rationale = models.TextField(max_length=limits.MAX_TEXT_LENGTH, blank=True)

    class Meta:
        ordering = ("position", "pk")

    def __str__(self) -> str:
        return Truncator(opening_words(self.text)).chars(60)


class Revision(models.Model):
    """A question as it once stood. It outlives the question, and only its HTML is ever rebuilt.

    Options are named by letter in their written order: a key of "AC" is the first and third.
    """

    question = models.ForeignKey(Question, models.SET_NULL, null=True, related_name="revisions")
    digest = models.CharField(max_length=64)
    # Equal for exact repeats, whatever their key or order of options.
    fingerprint = models.CharField(max_length=64)
    content = models.JSONField()
    # The name of one of `kinds.ALL`, which alone can read the key.
    kind = models.CharField(max_length=10)
    key = models.TextField()
    weight = models.PositiveIntegerField(default=ONE_POINT, db_default=ONE_POINT)
    # Equal for revisions that share a scenario.
    scenario = models.CharField(max_length=16, blank=True, db_default="")
    option_count = models.PositiveSmallIntegerField()
    shuffle = models.BooleanField()
    # Apart, so that the exam room never loads what gives the answer away.
    prompt_html = models.JSONField()
    feedback_html = models.JSONField()
    renderer = models.PositiveSmallIntegerField(db_index=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("question", "digest"), name="one_revision_digest"),
        )

    def __str__(self) -> str:
        return Truncator(stem_in_words(self.prompt_html["stem"]) or "A figure").chars(90)

    @property
    def option_texts(self) -> dict[int, str]:
        """By option id, in their written order."""
        pairs = zip(self.content["option_ids"], self.content["options"], strict=True)
        return {pk: option["text"] for pk, option in pairs}


class Image(models.Model):
    """In the database, so that one backup holds everything and replicas share no disk."""

    digest = models.CharField(max_length=64, primary_key=True)
    media_type = models.CharField(max_length=40)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.digest


class _ReportQuerySet(models.QuerySet["ProblemReport"]):
    def about(self, exams: models.QuerySet[Exam]) -> Self:
        """A report moves with its question."""
        return self.filter(
            models.Q(question__exam__in=exams) | models.Q(question=None, exam__in=exams)
        )


class ProblemReport(models.Model):
    """A student's note that a question seems wrong, and the reply. Both outlive the question."""

    question = models.ForeignKey(Question, models.SET_NULL, null=True, related_name="reports")
    # What the student saw. A later version may not be theirs to read.
    revision = models.ForeignKey(
        Revision, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    # Whose editors have the report once the question has been deleted.
    exam = models.ForeignKey(Exam, models.SET_NULL, null=True, editable=False, related_name="+")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="reports")
    message = models.TextField(max_length=2000)
    created_at = models.DateTimeField("reported")
    reply = models.TextField(
        max_length=2000,
        blank=True,
        help_text="The student sees this. Saving it resolves the report.",
    )
    resolved_at = models.DateTimeField("resolved", null=True, editable=False)

    objects = _ReportQuerySet.as_manager()

    class Meta:
        ordering = ("-created_at",)

    def __str__(self) -> str:
        return Truncator(self.message).chars(60)

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding and self.question:
            self.exam_id = self.exam_id or self.question.exam_id
            self.revision_id = self.revision_id or self.question.revision_id
        super().save(*args, **kwargs)


class PendingImport(models.Model):
    """A file that has been read and waits for its instructor to confirm."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=255)
    bank = models.JSONField()
    created_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class Submission(models.Model):
    """A form that has made something, so that sending it again makes no second one."""

    # Digests: of the account, the address and the page, and of what was filled in.
    form = models.CharField(max_length=64, primary_key=True)
    content = models.CharField(max_length=64)
    led_to = models.TextField()
    created_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.led_to


class Shipped(models.Model):
    """What a fixture last said of a row. It tells an instructor's change from the file's."""

    name = models.CharField(max_length=300, unique=True)
    # Not a foreign key: it must outlive the row, or a deleted question would come back.
    row_id = models.BigIntegerField(null=True)
    state = models.JSONField()

    def __str__(self) -> str:
        return self.name
