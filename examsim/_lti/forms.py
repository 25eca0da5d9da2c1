"""The picker's forms."""

from datetime import datetime
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils import timezone

from examsim._lti import tickets
from examsim.accounts.models import User
from examsim.classes import access
from examsim.classes._fields import check_year, moment_input
from examsim.classes._housekeeping import copying
from examsim.classes.models import Assignment, Classroom
from questions.models import Exam


def copyable_into(classroom: Classroom, user: User) -> QuerySet[Assignment]:
    """Only from classes that they teach: whoever edits a link can make it name any assignment."""
    found = Assignment.objects.filter(
        classroom__in=access.taught_classes(user).exclude(pk=classroom.pk),
        exam__in=Exam.objects.usable_by(user),
        makes_up=None,
    )
    return found.select_related("classroom", "exam").order_by("classroom__name", "opens_at")


class _AssignmentElsewhere(forms.ModelChoiceField):
    def label_from_instance(self, assignment: Any) -> str:
        return f"{assignment.classroom}: {assignment}"


class CopyForm(forms.Form):
    prefix = "copy"
    source = _AssignmentElsewhere(
        Assignment.objects.none(), label="Assignment", empty_label="Choose an assignment"
    )
    opens_at = forms.DateTimeField(
        label="Opens",
        required=False,
        widget=moment_input(),
        validators=[check_year],
        help_text="Blank to open it at once. The closing time moves with it.",
    )

    def __init__(self, data: Any, sources: QuerySet[Assignment], named: int | None) -> None:
        super().__init__(data, initial={"source": named})
        fields: dict[str, Any] = self.fields
        fields["source"].queryset = sources

    def copy(
        self, classroom: Classroom, *, by: User, now: datetime
    ) -> tuple[Assignment, list[str]]:
        """The copy, and what its instructor should look at."""
        source, opens_at = self.cleaned_data["source"], self.cleaned_data["opens_at"] or now
        shift = timezone.make_naive(opens_at) - timezone.make_naive(source.opens_at)
        copier = copying.Copier(by, shift)
        return copier.copy_assignment(source, classroom, source.title), copier.notes


class OwnAccountForm(forms.Form):
    code = forms.CharField(max_length=100, widget=forms.TextInput({"autocomplete": "off"}))

    def clean_code(self) -> User:
        ticket = tickets.OWN_ACCOUNT.use_up(self.cleaned_data["code"], now=timezone.now())
        instructors = User.objects.filter(is_active=True, is_staff=True, is_superuser=False)
        if user := ticket and instructors.filter(pk=ticket.details["user"]).first():
            return user
        raise forms.ValidationError("That code is wrong, used or too old. Get a new one.")
