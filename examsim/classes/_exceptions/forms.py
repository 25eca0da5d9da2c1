from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone

from examsim.classes._exceptions import pasting
from examsim.classes._fields import check_year, moment_input
from examsim.classes._windows import Window
from examsim.classes.models import Allowance, Assignment, Classroom, Member, Section, SectionWindow
from examsim.classes.tasks import Task
from questions._forms.guards import NoticesChanges
from questions._forms.meanwhile import Meanwhile
from questions.models import MAX_MINUTES

_MOST_FAULTS = 20


def _moment(label: str, **options: Any) -> forms.DateTimeField:
    widget = moment_input()
    return forms.DateTimeField(
        label=label, required=False, widget=widget, validators=[check_year], **options
    )


def _reason() -> forms.CharField:
    return forms.CharField(
        max_length=1000,
        required=False,
        widget=forms.Textarea,
        help_text="It is logged, and shown to the student.",
    )


def _spelt(moment: datetime | None) -> str:
    return f"{timezone.localtime(moment):%d %b, %H:%M}" if moment else "never"


def _check_window(form: forms.BaseForm, name: str, window: Window) -> None:
    if window.is_empty:
        opens, closes = map(_spelt, window)
        form.add_error(name, f"It would close ({closes}) before it opens ({opens}).")


class SectionWindows:
    """Adds two fields for each section to an assignment's form."""

    def __init__(self, form: forms.BaseForm, assignment: Assignment) -> None:
        self._form, self._assignment = form, assignment
        self._sections = [] if assignment.makes_up_id else list(assignment.classroom.sections.all())
        stored = assignment.section_windows.all() if assignment.has_exceptions else ()
        windows = {window.section_id: window for window in stored}
        for section in self._sections:
            window = windows.get(section.pk, SectionWindow())
            opens, closes = self._names(section)
            form.fields[opens] = _moment(f"{section} opens", initial=window.opens_at)
            form.fields[closes] = _moment(f"{section} closes", initial=window.closes_at)

    @staticmethod
    def _names(section: Section) -> tuple[str, str]:
        return f"section_{section.pk}_opens", f"section_{section.pk}_closes"

    @property
    def names(self) -> list[str]:
        return [name for section in self._sections for name in self._names(section)]

    @property
    def rows(self) -> list[list[forms.BoundField]]:
        return [[self._form[name] for name in self._names(section)] for section in self._sections]

    def cleaned(self) -> list[SectionWindow]:
        """Unsaved, for the sections that differ from the assignment."""
        data = self._form.cleaned_data
        ends = {section: [data.get(n) for n in self._names(section)] for section in self._sections}
        return [
            SectionWindow(section=section, opens_at=opens, closes_at=closes)
            for section, (opens, closes) in ends.items()
            if opens or closes
        ]

    def check(self, usual: Window) -> None:
        for own in self.cleaned():
            _check_window(self._form, self._names(own.section)[1], usual.moved_by(own))


class AllowanceForm(NoticesChanges):
    opens_at = _moment("Opens")
    closes_at = _moment("Closes")
    reason = _reason()

    class Meta:
        model = Allowance
        fields = ("opens_at", "closes_at", "extra_attempts", "excused")
        labels = {"excused": "Excused: no grade is expected, and none counts"}

    def __init__(self, data: Any, task: Task) -> None:
        stored = Allowance.objects.filter(assignment=task.assignment, member=task.member).first()
        instance = stored or Allowance(assignment=task.assignment, member=task.member)
        super().__init__(data, instance=instance)
        self.task, usual = task, task.terms.usual_window(task.assignment)
        for name, moment in usual._asdict().items():
            self.fields[name].help_text = f"Blank for the usual: {_spelt(moment)}."
        allowed = task.assignment.attempts_allowed
        self.fields["extra_attempts"].help_text = f"On top of the {allowed} that everyone has."
        if task.assignment.makes_up_id:
            del self.fields["excused"]

    @cached_property
    def meanwhile(self) -> Meanwhile:
        """Even before there is a row, since a colleague may make it."""
        return Meanwhile(self, data=self.data)

    @property
    def changed_task(self) -> Task:
        is_excused = self.instance.excused if "excused" in self.fields else self.task.is_excused
        return replace(
            self.task, terms=replace(self.task.terms, own=self.instance, is_excused=is_excused)
        )

    def clean(self) -> None:
        data, task = self.cleaned_data, self.task
        if self.errors or data.get("excused"):
            return
        own = Allowance(opens_at=data["opens_at"], closes_at=data["closes_at"])
        window = task.terms.usual_window(task.assignment).moved_by(own)
        _check_window(self, "closes_at", window)
        if window.has_closed(task.now) and data["extra_attempts"] > self.instance.extra_attempts:
            self.add_error(
                "closes_at", "It has closed, so another attempt needs a later time here."
            )


class ReopenForm(forms.Form):
    minutes = forms.IntegerField(
        min_value=1, max_value=MAX_MINUTES, help_text="The clock starts as you reopen it."
    )
    reason = _reason()


class MakeUpForm(forms.Form):
    students = forms.ModelMultipleChoiceField(
        Member.objects.none(),
        error_messages={
            "required": "Tick at least one student.",
            "invalid_choice": "One of those students is no longer in the class. Check the list.",
        },
    )
    opens_at = _moment("Opens", help_text="Blank to open it at once.")
    closes_at = _moment("Closes")
    reason = _reason()
    after = forms.IntegerField()

    def __init__(self, data: Any, original: Assignment, *, now: datetime) -> None:
        week_on = (now + timedelta(weeks=1)).replace(minute=0)
        super().__init__(data, initial={"closes_at": week_on})
        self.original, self.now = original, now
        students: Any = self.fields["students"]
        students.queryset = original.classroom.members.select_related("student")

    @property
    def window(self) -> Window:
        opens_at = self.cleaned_data["opens_at"] or self.now.replace(second=0, microsecond=0)
        return Window(opens_at, self.cleaned_data["closes_at"])

    def clean(self) -> None:
        if self.errors:
            return
        if self.window.has_closed(self.now):
            self.add_error("closes_at", "That is past, so nobody could start it.")
        elif not self.window.closes_at and self.original.release == Assignment.Release.AT_CLOSE:
            self.add_error("closes_at", "Give a closing time, since the answers show at the close.")
        else:
            _check_window(self, "closes_at", self.window)


class NewSectionsForm(forms.Form):
    names = forms.CharField(
        label="New sections", max_length=3000, help_text="With commas between: Monday, Tuesday"
    )

    def clean_names(self) -> list[str]:
        names = [" ".join(name.split()) for name in self.cleaned_data["names"].split(",")]
        if max(map(len, names)) > pasting.MAX_NAME_LENGTH:
            raise ValidationError(f"A name can have at most {pasting.MAX_NAME_LENGTH} characters.")
        if not any(names):
            raise ValidationError("Give at least one name.")
        return list(filter(None, names))


class PasteForm(forms.Form):
    rows = forms.CharField(
        label="Students and their sections",
        max_length=100_000,
        strip=False,
        widget=forms.Textarea({"placeholder": "ada, Monday\nben, Tuesday"}),
        help_text="On each line, a username, email or full name, and then the section. "
        "Columns copied from a spreadsheet will do. New sections are made.",
    )

    def __init__(self, data: Any, classroom: Classroom) -> None:
        super().__init__(data)
        self.classroom = classroom

    def clean_rows(self) -> dict[Member, str]:
        members = self.classroom.members.select_related("student")
        reading = pasting.read(self.cleaned_data["rows"], members)
        if faults := reading.faults:
            more = len(faults) - _MOST_FAULTS
            rest = [f"And {more} more."] * (more > 0)
            raise ValidationError(["Nobody was moved.", *faults[:_MOST_FAULTS], *rest])
        return reading.places


class SectionForm(NoticesChanges):
    class Meta:
        model = Section
        fields = ("name",)

    def clean_name(self) -> str:
        name: str = " ".join(self.cleaned_data["name"].split())
        others = self.instance.classroom.sections.exclude(pk=self.instance.pk)
        if name.casefold() in {other.name.casefold() for other in others}:
            raise ValidationError("The class has another section of that name.")
        return name
