from datetime import datetime
from functools import cached_property
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator
from django.utils import timezone

from examsim._papers.freezing import narrow_pool
from examsim.accounts.models import User
from examsim.attempts.models import Ruling
from examsim.classes import _fields, _papers
from examsim.classes._building import secrecy
from examsim.classes._composition.parts import Part, as_stored, with_scenarios
from examsim.classes._exceptions import forms as exception_forms
from examsim.classes._fields import SHUFFLED, check_year, moment_input
from examsim.classes._regrades import key_fields
from examsim.classes._windows import Window
from examsim.classes.models import Assignment, Classroom, Member
from questions._forms.guards import NoticesChanges
from questions.models import Exam, Revision

MAX_NAMES = 200
YEARS = _fields.YEARS


class NewClassForm(forms.ModelForm):
    class Meta:
        model = Classroom
        fields = ("name",)
        labels = {"name": "Name of the class"}


class ClassForm(NoticesChanges, NewClassForm):
    instructors = forms.ModelMultipleChoiceField(
        User.objects.filter(is_staff=True, is_active=True).order_by("username"),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "A class needs at least one instructor."},
    )

    class Meta(NewClassForm.Meta):
        fields = ("name", "instructors")  # type: ignore[assignment]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            field: Any = self.fields["instructors"]
            own = self.instance.instructors.filter(teaches_from_lms=True)
            field.queryset |= User.objects.filter(pk__in=own)


class JoinForm(forms.ModelForm):
    """So that the gradebook has names."""

    class Meta:
        model = User
        fields = ("first_name", "last_name")


class AddStudentsForm(forms.Form):
    usernames = forms.CharField(
        max_length=MAX_NAMES * 151,
        widget=forms.Textarea,
        help_text="One on each line. Those who have an account get an invitation to accept.",
    )
    create = forms.BooleanField(label="Create accounts for names that have none", required=False)

    def __init__(self, data: Any, *, may_create: bool) -> None:
        super().__init__(data)
        self.students: list[User] = []
        if not may_create:
            del self.fields["create"]

    def clean(self) -> None:
        lines = self.cleaned_data.get("usernames", "").replace(",", "\n").splitlines()
        names = {
            name.casefold(): name
            for line in lines
            if (name := User.normalize_username(line.strip()))
        }
        if len(names) > MAX_NAMES:
            raise ValidationError(f"Add at most {MAX_NAMES} students at a time.")
        for name in names.values():
            try:
                self.students.append(self._student(name))
            except ValidationError as error:
                self.add_error("usernames", f"“{name[:150]}”: {error.messages[0]}")

    def _student(self, name: str) -> User:
        try:
            return User.objects.get_by_natural_key(name)
        except User.DoesNotExist:
            if not self.cleaned_data.get("create"):
                raise ValidationError("Nobody has that username.") from None
        student = User(username=name)
        student.clean_fields(exclude=["password"])
        return student


class ExtraTimeForm(NoticesChanges):
    class Meta:
        model = Member
        fields = ("extra_minutes", "time_multiple")
        labels = {"time_multiple": "Multiple of the time limit"}
        help_texts = {"time_multiple": "1.5 gives time and a half. Extra minutes come on top."}


class GrantTimeForm(forms.Form):
    member = forms.ModelChoiceField(Member.objects.none(), required=False)
    minutes = forms.IntegerField(min_value=1, max_value=600, initial=10)
    # Like `member`, it is sent empty for everyone.
    take_back = forms.ModelChoiceField(Member.objects.none(), required=False)

    def __init__(self, data: Any, classroom: Classroom) -> None:
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        for name in ("member", "take_back"):
            fields[name].queryset = classroom.members.select_related("student")


class AssignmentForm(NoticesChanges):
    """Only the exam is required: the rest defaults to its own format, opening now."""

    # The page folds these away.
    folded = (
        *("instructions", "pass_mark", "partial_credit", "holds_scores", "access_code"),
        *("attempts_allowed", "counts", "same_questions", "leave_out"),
    )

    pass_mark = forms.IntegerField(
        label="Pass mark (%)",
        help_text="Blank for the exam’s. With 0 there is none, and nobody passes or fails.",
        min_value=0,
        max_value=100,
        required=False,
    )
    partial_credit = forms.NullBooleanField(
        label="A partly right answer earns",
        widget=forms.Select(
            choices=[
                ("", "What it earns in the exam’s mocks"),
                (False, "Nothing"),
                (True, "Part of its points"),
            ]
        ),
        help_text="For questions with several parts, such as Select 2, matching or blanks.",
        required=False,
    )
    leave_out = forms.BooleanField(label="Leave these out of the paper", required=False)

    class Meta:
        model = Assignment
        fields = (
            *("exam", "title", "question_count", "minutes", "opens_at", "closes_at"),
            *("attempts_allowed", "counts", "release", "same_questions", "partial_credit"),
            *("access_code", "pass_mark", "holds_scores", "instructions"),
        )
        labels = {"same_questions": "Give everyone the same questions"}
        help_texts = {
            "question_count": "Blank for a full mock.",
            "minutes": "Blank for the exam’s own pace.",
            "opens_at": "Blank to open it at once.",
            "access_code": "Students give it to start, and again in another browser.",
            "same_questions": "Otherwise each student gets their own random draw.",
            "holds_scores": "Students see no score until they may see the answers.",
            "instructions": "Students read them before they start.",
        }
        widgets = {name: moment_input() for name in ("opens_at", "closes_at")}

    def __init__(self, data: Any, *, instance: Assignment, user: User, now: datetime) -> None:
        super().__init__(data, instance=instance)
        self.now, self.user = now, user
        fields: dict[str, Any] = self.fields
        own = Exam.objects.filter(pk=instance.exam_id or 0)
        fields["exam"].queryset = Exam.objects.usable_by(user) | own
        fields["exam"].empty_label = "Choose an exam"
        for name in ("title", "question_count", "minutes", "opens_at"):
            fields[name].required = False
        for name in ("question_count", "minutes"):
            # Checked here, since `clean` would take a 0 for a blank.
            fields[name].validators.append(MinValueValidator(1))
        for name in ("opens_at", "closes_at"):
            fields[name].validators.append(check_year)
        if instance.pk:
            del fields["leave_out"]
        elif data is None and len(edited := Exam.objects.filter(editors=user)[:2]) == 1:
            self.initial["exam"] = edited[0].pk
        self.sections = exception_forms.SectionWindows(self, instance)
        self.started = _papers.is_fixed(instance)
        fields["instructions"].widget.attrs["rows"] = 4
        for name in ("exam", "question_count") if instance.parts is not None else ():
            fields[name].disabled = True
            fields[name].help_text = "Set by the parts of its paper."
        fixed = ("exam", "question_count", "same_questions", "partial_credit", "pass_mark")
        for name in fixed if self.started else ():
            fields[name].disabled = True
            fields[name].help_text = "Locked, now that the paper has been started or printed."

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        exam = data["exam"]
        self._note_setter(exam)
        self._settle_title(exam)
        data["opens_at"] = data["opens_at"] or self.now.replace(second=0, microsecond=0)
        if "build" in self.data and not self.instance.pk:
            self.instance.is_draft = True
            self.instance.parts = None if data["question_count"] else []
        if not self.started:
            self._settle_length(exam)
            self._settle_pass_mark(exam)
        if data.get("leave_out"):
            self._leave_out_exposed(exam)
        if "minutes" in self.changed_data or not self.instance.pk:
            self.instance.keeps_pace = not data["minutes"]
        data["minutes"] = data["minutes"] or _papers.minutes_for(exam, data["question_count"])
        if data["holds_scores"] and data["release"] == Assignment.Release.AT_ONCE:
            self.add_error("holds_scores", "Under “Show answers”, choose a later time first.")
        if "release" in self.changed_data:
            self.instance.answers_at = None
        self._check_closing(data["opens_at"], data["closes_at"], data["release"])
        if not self.errors:
            self.sections.check(Window(data["opens_at"], data["closes_at"]))
        return data

    @cached_property
    def _exposed(self) -> dict[str, secrecy.Named]:
        """Of a new assignment's exam, once that has been chosen."""
        fields: dict[str, Any] = self.fields
        try:
            exam = fields["exam"].clean(self["exam"].value())
        except ValidationError:
            return {}
        new = Assignment(classroom=self.instance.classroom, exam=exam, set_by=self.user)
        return secrecy.exposed_in_bank(new, self.user, now=self.now)

    def _leave_out_exposed(self, exam: Exam) -> None:
        instance, count = self.instance, self.cleaned_data["question_count"]
        pool = _papers.bank_for(instance, exam)
        exposed = [pk for named in self._exposed.values() for pk in named.ids]
        instance.left_out = sorted(with_scenarios(pool, exposed))
        if instance.left_out and instance.parts is None:
            part = Part(count)
            if count > (
                left := narrow_pool(pool, part.matches(pool, instance.left_out)).longest_form
            ):
                said = f"Without the questions that you leave out, a paper can have {left}."
                raise ValidationError({"question_count": said})
            instance.parts = as_stored([part])

    def _note_setter(self, exam: Exam) -> None:
        """A colleague's edit must not take an editor's kept questions off the paper."""
        instance = self.instance
        is_same = instance.set_by and instance.exam_id == exam.pk
        if _papers.may_use(self.user, exam) and not (
            is_same and _papers.is_set_by_editor(instance, exam)
        ):
            instance.set_by = self.user

    def _settle_title(self, exam: Exam) -> None:
        """One that was the old exam's follows a change of exam."""
        given, instance = self.cleaned_data["title"], self.instance
        was_exams = instance.pk and given == instance.title == instance.exam.title
        if not given or was_exams:
            self.cleaned_data["title"] = exam.title

    def _settle_length(self, exam: Exam) -> None:
        data, instance = self.cleaned_data, self.instance
        instance.form = []
        if instance.parts is not None:
            data["question_count"] = data["question_count"] or 1
            return
        may_use = _papers.may_use(self.user, exam)
        pool = _papers.bank_for(instance, exam) if may_use else _papers.available(instance)
        available = pool.longest_form
        data["question_count"] = data["question_count"] or min(exam.question_count, available) or 1
        if data["question_count"] > available:
            twins = f", in {available} families, and a paper holds one of each"
            said = f"The exam has {len(pool)} published questions"
            raise ValidationError(
                {"question_count": f"{said}{twins if available < len(pool) else ''}."}
            )

    def _settle_pass_mark(self, exam: Exam) -> None:
        """One that was the old exam's follows a change of exam."""
        given, instance = self.cleaned_data["pass_mark"], self.instance
        was_exams = instance.pk and given == instance.pass_mark == instance.exam.pass_mark
        if given is None or was_exams:
            self.cleaned_data["pass_mark"] = exam.pass_mark

    def _check_closing(self, opens_at: datetime, closes_at: datetime | None, release: str) -> None:
        if closes_at and closes_at <= opens_at:
            opening = timezone.localtime(opens_at)
            self.add_error("closes_at", f"It must close after it opens ({opening:%d %b, %H:%M}).")
        elif not closes_at and release == Assignment.Release.AT_CLOSE:
            self.add_error("closes_at", "Give a closing time, or show the answers another way.")


class RegradeForm(forms.Form):
    ruling = forms.ChoiceField(
        choices=[
            (Ruling.REKEYED, "Correct the key"),
            (Ruling.ACCEPTED, "Accept a second answer"),
            (Ruling.CREDITED, "Give everyone credit"),
            (Ruling.DROPPED, "Drop the question"),
        ],
        initial=Ruling.REKEYED,
    )
    reason = forms.CharField(
        max_length=1000, widget=forms.Textarea, help_text="The students will read this."
    )
    mend_bank = forms.BooleanField(
        label="Change the question for future exams too",
        help_text="A corrected key goes into the bank. Any other choice makes it a draft.",
        required=False,
        initial=True,
    )

    def __init__(
        self, data: Any, revision: Revision, *, may_edit: bool, key: str = "", **kwargs: Any
    ) -> None:
        """`key` is the one in force, if a regrade has changed it."""
        super().__init__(data, **kwargs)
        self.revision = revision
        self.key_fields = key_fields.for_revision(self, revision, key or revision.key)
        self._key: list[Any] = []
        ruling: Any = self.fields["ruling"]
        if revision.option_count and revision.shuffle:
            self.fields["reason"].help_text += f" {SHUFFLED}"
        if not revision.option_count:
            # A key of typed answers is a list of them already.
            ruling.choices = [each for each in ruling.choices if each[0] != Ruling.ACCEPTED]
        if not self.key_fields.template:
            ruling.choices, ruling.initial = ruling.choices[1:], Ruling.CREDITED
        if not may_edit:
            del self.fields["mend_bank"]

    def clean(self) -> None:
        is_readable = self.errors.keys() <= {"reason"}
        ruling = self.cleaned_data["ruling"] if is_readable else None
        if ruling in (Ruling.REKEYED, Ruling.ACCEPTED):
            self._key = self.key_fields.read(self.cleaned_data)
        if ruling == Ruling.ACCEPTED and self.key_fields.is_in_force(self._key):
            self.add_error(None, "That is the key already. Give the answer to accept beside it.")

    @property
    def key_ids(self) -> list[Any]:
        """For `Proposal.key`."""
        return self._key
