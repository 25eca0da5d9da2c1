from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models

from examsim._outbound.addresses import is_protected
from examsim.classes.models import Assignment, Classroom

ID_LENGTH = 255
URL_LENGTH = 1000


def check_protected(url: str) -> None:
    if not is_protected(url):
        raise ValidationError("Give a whole address that begins with https://.")


class SigningKey(models.Model):
    """The one key with which the site signs what it says to a platform."""

    private_pem = models.TextField()
    public_jwk = models.JSONField()

    def __str__(self) -> str:
        return str(self.public_jwk["kid"])


class Ticket(models.Model):
    """What a secret that was handed out stands for, for a while: see `tickets`."""

    digest = models.CharField(max_length=64, primary_key=True)
    details = models.JSONField()
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.digest


class Platform(models.Model):
    """One registration with an LMS. Every school that Instructure hosts has the same issuer."""

    name = models.CharField(max_length=100, help_text="What instructors call it, such as Moodle.")
    issuer = models.CharField(max_length=ID_LENGTH, help_text="Moodle calls it the platform ID.")
    client_id = models.CharField("client ID", max_length=ID_LENGTH)
    login_url = models.CharField(
        "authentication request URL", max_length=URL_LENGTH, validators=[check_protected]
    )
    token_url = models.CharField(
        "access token URL", max_length=URL_LENGTH, validators=[check_protected]
    )
    keys_url = models.CharField(
        "public keyset URL", max_length=URL_LENGTH, validators=[check_protected]
    )
    deployments = models.CharField(
        "deployment IDs",
        max_length=2000,
        blank=True,
        help_text="With spaces between them. Blank admits every deployment of this client.",
    )
    token_audience = models.CharField(
        max_length=URL_LENGTH, blank=True, help_text="Blank for the access token URL."
    )
    is_active = models.BooleanField(
        "active", default=True, help_text="While this is off, nobody arrives and no grade is sent."
    )
    # Its public keys, when they are next fetched as a matter of course, and when a launch last did.
    keys = models.JSONField(default=list, editable=False)
    keys_due_at = models.DateTimeField(null=True, editable=False)
    keys_asked_at = models.DateTimeField(null=True, editable=False)
    # Whoever moves it on has the next round: see `courier`.
    round_due_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ("name",)
        constraints = (
            models.UniqueConstraint(fields=("issuer", "client_id"), name="one_registration"),
        )

    def __str__(self) -> str:
        return self.name

    def admits(self, deployment: str) -> bool:
        listed = self.deployments.replace(",", " ").split()
        return deployment in listed or not listed


class Identity(models.Model):
    """Who someone is to a platform. An email address proves nothing, and is never matched."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="identities")
    subject = models.CharField(max_length=ID_LENGTH)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="lms_identities"
    )

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("platform", "subject"), name="one_lms_identity"),
        )

    def __str__(self) -> str:
        return self.subject


class Course(models.Model):
    """A course in the LMS, and the class that follows it. A copy of the course is another."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="courses")
    context_id = models.CharField(max_length=ID_LENGTH)
    classroom = models.OneToOneField(Classroom, models.CASCADE, related_name="lms_course")
    roster_url = models.CharField(max_length=URL_LENGTH, blank=True)
    columns_url = models.CharField(max_length=URL_LENGTH, blank=True)
    roster_due_at = models.DateTimeField()
    roster_read_at = models.DateTimeField(null=True)
    roster_error = models.TextField(blank=True)
    # Of all that its grades are worked out from, when they last were: see `outbox`.
    signature = models.CharField(max_length=64, blank=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("platform", "context_id"), name="one_class_a_course"),
        )

    def __str__(self) -> str:
        return str(self.classroom)

    def failures(self) -> int:
        return Grade.objects.filter(link__course=self).failing().count()


class Role(models.TextChoices):
    STUDENT = "student"
    ASSISTANT = "assistant"
    INSTRUCTOR = "instructor"


class Enrolment(models.Model):
    """A place in a class that the LMS gave, and so may take away."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="enrolments")
    identity = models.ForeignKey(Identity, models.CASCADE, related_name="enrolments")
    role = models.CharField(max_length=10, choices=Role)
    # A roster has had them. The LMS's own administrators launch without being on one.
    was_listed = models.BooleanField(default=False)
    launched_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("course", "identity"), name="one_enrolment"),
        )

    def __str__(self) -> str:
        return f"{self.identity} in {self.course}"


class Link(models.Model):
    """What a student clicks in the LMS, with its column in the gradebook there."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="links")
    resource_id = models.CharField(max_length=ID_LENGTH)
    title = models.CharField(max_length=200, blank=True)
    # Always one of the course's own class.
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="lms_links")
    column_url = models.CharField(max_length=URL_LENGTH, blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("course", "resource_id"), name="one_link"),)

    def __str__(self) -> str:
        return self.title or str(self.assignment)


class GradeQuerySet(models.QuerySet["Grade"]):
    def unsent(self) -> "GradeQuerySet":
        return self.filter(due_at__isnull=False, waits_for="", link__assignment__deleted=False)

    def failing(self) -> "GradeQuerySet":
        return self.unsent().exclude(error="")


class Grade(models.Model):
    """The outbox: what one cell of the LMS's gradebook should hold, and whether it does yet."""

    class Wait(models.TextChoices):
        MARKS = "marks"
        RELEASE = "release"
        ATTEMPT = "attempt"

    link = models.ForeignKey(Link, models.CASCADE, related_name="grades")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="grades")
    # Null where there is no grade, which empties the cell.
    earned = models.FloatField(null=True)
    possible = models.FloatField(null=True)
    submitted_at = models.DateTimeField(null=True)
    waits_for = models.CharField(max_length=10, choices=Wait, blank=True)
    # Null once the LMS has it.
    due_at = models.DateTimeField(null=True, db_index=True)
    tries = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    sent_at = models.DateTimeField(null=True)

    objects = GradeQuerySet.as_manager()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("link", "enrolment"), name="one_grade"),)

    def __str__(self) -> str:
        return "No grade" if self.earned is None else f"{self.earned:g} of {self.possible:g}"
