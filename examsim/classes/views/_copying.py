"""Copying an assignment, or a class for the next term."""

from datetime import date, datetime, timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from examsim.accounts.middleware import SignedInRequest
from examsim.accounts.models import User
from examsim.classes import _papers, access
from examsim.classes._fields import check_year, moment_input
from examsim.classes._housekeeping import copying
from examsim.classes.models import Assignment, Classroom

_WEEK = timedelta(weeks=1)


def _next_such_time(moment: datetime, now: datetime) -> datetime:
    """The same weekday and time, after both that moment and now."""
    return copying.shift_local_time(moment, _WEEK * max(1, (now - moment) // _WEEK + 1))


def _on_the_clock(moment: datetime) -> datetime:
    return timezone.make_naive(moment).replace(second=0, microsecond=0)


class ClassCopyForm(forms.Form):
    name = forms.CharField(label="Name of the new class", max_length=120)
    first_day = forms.DateField(
        label="The first assignment opens on",
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        validators=[check_year],
        help_text="Every other date moves by as many days, and keeps its time of day.",
    )

    def __init__(self, data: Any, first: Assignment | None, now: datetime) -> None:
        super().__init__(data)
        self.first = first
        if first:
            self.initial["first_day"] = _next_such_time(first.opens_at, now).date()
        else:
            del self.fields["first_day"]

    @property
    def shift(self) -> timedelta:
        day: date | None = self.cleaned_data.get("first_day")
        return day - timezone.localdate(self.first.opens_at) if day and self.first else timedelta()


class AssignmentCopyForm(forms.Form):
    title = forms.CharField(max_length=200)
    classroom = forms.ModelChoiceField(Classroom.objects.none(), label="Class", empty_label=None)
    opens_at = forms.DateTimeField(
        label="Opens",
        widget=moment_input(),
        validators=[check_year],
        help_text="The closing time and any sections’ windows move with it.",
    )

    def __init__(self, data: Any, source: Assignment, user: User, now: datetime) -> None:
        initial = {"title": source.title, "classroom": source.classroom_id}
        super().__init__(
            data, initial=initial | {"opens_at": _next_such_time(source.opens_at, now)}
        )
        self.source, self.now = source, now
        fields: dict[str, Any] = self.fields
        fields["classroom"].queryset = access.taught_classes(user).filter(archived_at=None)

    @property
    def shift(self) -> timedelta:
        return _on_the_clock(self.cleaned_data["opens_at"]) - _on_the_clock(self.source.opens_at)

    def clean(self) -> None:
        if not self.errors and self.source.closes_at:
            closes_at = copying.shift_local_time(self.source.closes_at, self.shift)
            if closes_at <= self.now:
                said = f"The copy would close on {closes_at:%d %b %Y, %H:%M}, which is past."
                self.add_error("opens_at", said)


def copy_class(request: SignedInRequest, pk: int) -> HttpResponse:
    now, source = timezone.now(), access.taught_class(request.user, pk)
    assignments = list(copying.copyable(source, request.user))
    form = ClassCopyForm(request.POST or None, next(iter(assignments), None), now)
    if form.is_valid():
        copier = copying.Copier(request.user, form.shift)
        classroom = copier.copy_class(source, form.cleaned_data["name"])
        _report(request, "Copied. Check the dates, then share the new join link.", copier)
        return redirect(classroom)
    context = {
        "form": form,
        "classroom": source,
        "assignments": assignments,
        "left_behind": copying.originals(source).exclude(pk__in=[a.pk for a in assignments]),
    }
    return render(request, "classes/housekeeping/copy_class.html", context)


def copy_assignment(request: SignedInRequest, pk: int) -> HttpResponse:
    now, source = timezone.now(), access.taught_assignment(request.user, pk)
    if source.makes_up_id:
        raise Http404
    form = AssignmentCopyForm(request.POST or None, source, request.user, now)
    may_use = _papers.may_use(request.user, source.exam)
    if may_use and form.is_valid():
        copier, data = copying.Copier(request.user, form.shift), form.cleaned_data
        copy = copier.copy_assignment(source, data["classroom"], data["title"])
        _report(request, "Copied.", copier)
        # That page names the questions that these students have already seen.
        return redirect("paper", copy.pk)
    context = {
        "form": form,
        "assignment": source,
        "may_use": may_use,
        "has_class": access.taught_classes(request.user).filter(archived_at=None).exists(),
    }
    return render(request, "classes/housekeeping/copy_assignment.html", context)


def _report(request: SignedInRequest, done: str, copier: copying.Copier) -> None:
    messages.success(request, done)
    for note in copier.notes:
        messages.warning(request, note)
