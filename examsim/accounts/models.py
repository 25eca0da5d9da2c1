from datetime import datetime
from typing import ClassVar, Self

from django.conf import settings
from django.contrib.auth import models as auth
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Lower

from examsim.accounts._usernames import FoldedUsername, fold
from questions.models import between

INSTRUCTORS = "Instructors"


class UserManager(auth.UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        """In any case, since phones capitalise the first letter."""
        alike = list(self.filter(folded_username=fold(username or "")).order_by("pk"))
        if not alike:
            raise User.DoesNotExist
        # 1.0.0 let in some that differ only in case.
        return next((user for user in alike if user.username == username), alike[0])


class User(auth.AbstractUser):
    time_zone = models.CharField(
        max_length=64, blank=True, help_text="Decides when a day ends and how times are shown."
    )
    extra_minutes = models.PositiveSmallIntegerField(
        "extra time (minutes)",
        default=0,
        validators=between(0, 600),
        help_text="Added to your own mocks. AWS, for one, grants non-native speakers 30 minutes.",
    )
    folded_username = FoldedUsername(db_index=True, editable=False, default="")
    # While the password is one that an instructor handed out: see `_lent_passwords`.
    lent_seed = models.CharField(max_length=100, blank=True, editable=False)
    must_choose_password = models.BooleanField(default=False, editable=False)
    # The hash of the password from before an instructor's reset, while private study is sealed.
    sealed_by = models.CharField(max_length=128, blank=True, editable=False)
    # They run the classes that an LMS has given them, which opens nothing in the admin.
    teaches_from_lms = models.BooleanField(default=False, db_default=False, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                Lower("username"),
                name="one_username_in_any_case",
                violation_error_message="That username is taken.",
            ),
        )

    def clean(self) -> None:
        super().clean()
        folded = fold(self.username or "")
        if (
            folded not in ("", self.folded_username)
            and User.objects.filter(folded_username=folded).exists()
        ):
            raise ValidationError({"username": "That username is taken."})

    def set_password(self, raw_password: str | None) -> None:
        """From an emailed link, an administrator or the command line, it gives everything back."""
        super().set_password(raw_password)
        self.lent_seed, self.must_choose_password, self.sealed_by = "", False, ""

    @property
    def display_name(self) -> str:
        return self.get_full_name() or self.username

    @property
    def name_and_username(self) -> str:
        """For staff, where no class list says whether someone else has the name."""
        name = self.get_full_name()
        # A deleted account's username is only a placeholder.
        if not (name and self.is_active):
            return self.display_name
        return f"{name} ({self.username})"

    @property
    def _may_use_password(self) -> bool:
        return self.is_superuser or settings.PASSWORD_SIGNIN == "everyone"

    @property
    def is_instructor(self) -> bool:
        return self.is_staff and self.has_perm("classes.add_classroom")

    @property
    def runs_classes(self) -> bool:
        return self.teaches_from_lms or self.is_instructor


class SignInTry(models.Model):
    """A recent try at signing in that has not succeeded. See `throttle`."""

    bucket = models.CharField(max_length=64, db_index=True)
    # Whose buckets these are.
    account = models.CharField(max_length=64, db_index=True, default="")
    at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.bucket} at {self.at}"


class AccountEvent(models.Model):
    """Something that a member of staff did to someone's account. Its owner is shown each one."""

    class Action(models.TextChoices):
        MADE = "made", "made this account"
        RESET = "reset", "set a new password"
        UNLOCKED = "unlocked", "lifted a lock on signing in"

    user = models.ForeignKey(User, models.CASCADE, related_name="events")
    action = models.CharField(max_length=10, choices=Action)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    by_name = models.CharField(max_length=460)
    at = models.DateTimeField()

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return f"{self.by_name} {self.get_action_display()}"

    @classmethod
    def of(cls, user: User, action: Action, *, by: User | None, now: datetime) -> Self:
        name = by.name_and_username if by else "An instructor"
        return cls(user=user, action=action, by=by, by_name=name, at=now)
