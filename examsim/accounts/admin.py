"""People and their roles, for administrators."""

from copy import deepcopy
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.models import Group
from django.db import models
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from examsim.accounts import roles, throttle
from examsim.accounts._closing import CLOSED_PREFIX
from examsim.accounts.models import AccountEvent, User
from questions.admin.base import SiteAdmin, badge, some_names
from questions.admin.filters import OfferedFilter

# The one group is made and kept by `roles`.
admin.site.unregister(Group)


class Role(models.TextChoices):
    STUDENT = "student"
    INSTRUCTOR = "instructor"
    ADMINISTRATOR = "administrator"


def role_of(user: User) -> Role:
    if user.is_superuser:
        return Role.ADMINISTRATOR
    return Role.INSTRUCTOR if user.is_staff else Role.STUDENT


def _role_field() -> forms.Field:
    return forms.ChoiceField(
        choices=Role.choices,
        initial=Role.STUDENT,
        widget=forms.RadioSelect,
        help_text="Instructors run classes and write exams. Administrators can do everything.",
    )


class NewUserForm(auth_forms.UserCreationForm):
    role = _role_field()


class UserForm(auth_forms.UserChangeForm):
    role = _role_field()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["role"] = role_of(self.instance)
        self.fields.pop("password")


class RoleFilter(OfferedFilter):
    title = parameter_name = "role"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return Role.choices

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        conditions: dict[str | None, Q] = {
            Role.STUDENT: Q(is_staff=False, is_superuser=False),
            Role.INSTRUCTOR: Q(is_staff=True, is_superuser=False),
            Role.ADMINISTRATOR: Q(is_superuser=True),
        }
        return queryset.filter(conditions.get(self.value(), Q()))


@admin.register(User)
class UserAdmin(SiteAdmin, auth_admin.UserAdmin):
    list_display = ("username", "name", "email", "role", "last_login")
    list_filter = (RoleFilter,)
    search_help_text = "Search names and email addresses"
    actions = ("make_instructor", "dismiss_instructor", "_lift_lock")
    filter_horizontal = ()
    form, add_form = UserForm, NewUserForm
    add_form_template = "admin/change_form.html"
    add_fieldsets = ((None, {"fields": ("username", "password1", "password2", "role")}),)
    fieldsets = (
        (None, {"fields": (("username", "email"), ("first_name", "last_name"), "extra_minutes")}),
        ("Access", {"fields": ("role", "is_active")}),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        # Those that stand in for deleted accounts belong to their classes.
        return User.objects.exclude(username__startswith=CLOSED_PREFIX).order_by("username")

    def log_change(self, request: Any, obj: Any, message: Any) -> Any:
        if "password1" in request.POST and obj != request.user:
            throttle.unlock(obj.username)
            AccountEvent.of(
                obj, AccountEvent.Action.RESET, by=request.user, now=timezone.now()
            ).save()
        return super().log_change(request, obj, message)

    def get_form(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:  # type: ignore[override]
        form: Any = super().get_form(request, obj, **kwargs)
        # So that the site always keeps an administrator.
        if obj == request.user:
            own = {name: form.base_fields[name] for name in ("role", "is_active")}
            form.base_fields = form.base_fields | {
                n: _disable_field(field) for n, field in own.items()
            }
        return form

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        role = form.cleaned_data["role"]
        obj.is_superuser, obj.is_staff = role == Role.ADMINISTRATOR, role != Role.STUDENT
        obj.save()
        if role == Role.INSTRUCTOR:
            roles.make_instructors([obj])
        elif role == Role.STUDENT:
            roles.dismiss_instructors([obj])

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """An account takes its attempts with it, though nobody may delete one by itself."""
        users = list(objs)
        own = ["You can delete your own account only from your profile."]
        return some_names(users), {}, set(), own if request.user in users else []

    @admin.display(ordering="last_name")
    def name(self, user: User) -> str:
        return user.get_full_name()

    @admin.display(ordering="is_staff")
    def role(self, user: User) -> str:
        if not user.is_active:
            return badge("Inactive", "warn")
        return badge(role_of(user).label, "brand-tone" if user.is_staff else "")

    @admin.action(description="Make instructor", permissions=["change"])
    def make_instructor(self, request: HttpRequest, users: QuerySet[User]) -> None:
        roles.make_instructors(users)
        self.message_user(
            request,
            "They can now run classes and create exams. "
            "To let them change an existing exam, add them to its editors.",
        )

    @admin.action(description="Make student again", permissions=["change"])
    def dismiss_instructor(self, request: HttpRequest, users: QuerySet[User]) -> None:
        chosen: dict[Role, list[User]] = {role: [] for role in Role}
        for user in users:
            chosen[role_of(user)].append(user)
        roles.dismiss_instructors(chosen[Role.INSTRUCTOR])
        self._say_of(request, chosen[Role.INSTRUCTOR], "Now a student: {}.", messages.SUCCESS)
        self._say_of(request, chosen[Role.STUDENT], "Already a student: {}.", messages.INFO)
        kept = "Still an administrator: {}. Change that role on the account’s own page."
        self._say_of(request, chosen[Role.ADMINISTRATOR], kept, messages.WARNING)

    def _say_of(self, request: HttpRequest, users: list[User], text: str, level: int) -> None:
        if users:
            self.message_user(request, text.format(", ".join(some_names(users))), level)

    @admin.action(description="Lift a lock on signing in", permissions=["change"])
    def _lift_lock(self, request: Any, users: QuerySet[User]) -> None:
        for user in users:
            throttle._lift(user, by=request.user, now=timezone.now())
        self.message_user(request, "They can try their passwords again now.")


def _disable_field(field: forms.Field) -> forms.Field:
    # A copy, since a declared field is shared by every form of its class.
    locked = deepcopy(field)
    locked.disabled, locked.help_text = True, "Only another administrator can change this."
    return locked
