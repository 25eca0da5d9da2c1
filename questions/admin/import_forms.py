"""The two things that an import asks: what to read, and where its questions go."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError

from questions import formats
from questions._content.records import Bank, UnknownColumns
from questions._transfer import blueprints, importing, matching, pending
from questions._transfer.steps import Choice, Wishes
from questions.admin.fields import TextField
from questions.formats import limits
from questions.models import Exam, ExamQuerySet

PASTED = "Pasted text"


def _check_size(banks: Iterable[formats.Bank]) -> None:
    if sum(len(bank.questions) for bank in banks) > limits.MAX_QUESTIONS:
        raise ValidationError(f"Import at most {limits.MAX_QUESTIONS:,} questions at a time.")


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = SeveralFiles

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(upload) for upload in data or ()]


class UploadForm(forms.Form):
    # The reader refuses an empty file by its name.
    uploads = FilesField(required=False, allow_empty_file=True)
    text = TextField(label="Or paste questions", required=False, widget=forms.Textarea)
    encoding = forms.CharField(
        required=False,
        max_length=40,
        help_text="Only if accents come out wrong. For example windows-1252 or shift_jis.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.banks: dict[str, Bank] = {}
        self.tables: dict[str, pending.Table] = {}
        self.most_files = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        self.fields["uploads"].widget.attrs |= {
            "data-most-files": self.most_files,
            "data-most-bytes": limits.MAX_FILE_BYTES,
        }

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        if not (data["uploads"] or data["text"]):
            raise ValidationError("Choose a file, or paste some questions.")
        for upload in data["uploads"]:
            self._read(upload.name, upload.read(), data["encoding"] or None)
        if data["text"]:
            self._read(PASTED, data["text"].encode(), "utf-8")
        _check_size(self.banks.values())

    def _read(self, name: str, content: bytes, encoding: str | None) -> None:
        try:
            bank = formats.read(content, name, encoding=encoding)
        except UnknownColumns as error:
            bank = Bank(columns=error.columns)
        except formats.UnreadableFile as error:
            self.add_error(None, f"{name}: {error}")
            return
        unique = f"{name} ({len(self.banks) + 1})" if name in self.banks else name
        self.banks[unique] = bank
        if bank.columns:
            self.tables[unique] = pending.Table(content, name, encoding)


class DestinationForm(forms.Form):
    exam = forms.ModelChoiceField(
        Exam.objects.none(), label="Import into", required=False, empty_label="A new exam"
    )
    title = forms.CharField(label="Title of the new exam", max_length=200, required=False)
    assignments_only = forms.BooleanField(
        label="Keep it for assignments only",
        required=False,
        help_text="Otherwise every student on this site can take mocks from it.",
    )
    ignore_titles = forms.BooleanField(
        label="Put every question there, whichever exam its title names", required=False
    )

    def __init__(self, data: Any, *, banks: Mapping[str, Bank], exams: ExamQuerySet) -> None:
        """Whatever `data` leaves unsaid is filled in from the files."""
        self.banks = banks
        self.named = _exams_named(banks, list(exams))
        suggested = {"exam": self.named[0].pk if self.named else "", "title": _title_from(banks)}
        if not (self.named or "exam" in data):
            records = [question for bank in banks.values() for question in bank.questions]
            suggested["exam"] = matching.exam_holding(records, exams) or ""
        super().__init__(suggested | data.dict())
        field: Any = self.fields["exam"]
        field.queryset = exams
        if len(self.named) < 2:
            del self.fields["ignore_titles"]

    def clean(self) -> None:
        if self.cleaned_data.get("exam", True) is None and self.cleaned_data.get("title") == "":
            self.add_error("title", "Give the new exam a title.")

    def steps(self) -> list[importing.Step]:
        """Each question under its exam. A new exam is not saved yet."""
        data = self.cleaned_data
        default = data.get("exam") or Exam(
            title=data.get("title", ""), assignments_only=data["assignments_only"]
        )
        named = [] if data.get("ignore_titles", True) else self.named
        return [
            step
            for name, bank in self.banks.items()
            for step in importing.file_under_exams(name, bank, named=named, default=default)
        ]

    def _wishes(self) -> Wishes:
        """A field such as `q12` holds the choice for the bank's question 12."""
        chosen = {name: Choice(v) for name, v in self.data.items() if v in list(Choice)}
        each = {
            int(name[1:]): v for name, v in chosen.items() if re.fullmatch("q[0-9]{1,18}", name)
        }
        return Wishes(chosen.get("all"), each)

    def blueprint_for(self, steps: list[importing.Step]) -> dict[str, Any]:
        """From the files that these steps come from."""
        records = {id(step.record) for step in steps}
        banks = (bank for bank in self.banks.values() if id(bank.questions[0]) in records)
        return blueprints.first_in(banks)


def _exams_named(banks: Mapping[str, Bank], exams: list[Exam]) -> list[Exam]:
    """The commonest first."""
    titles = Counter(question.exam for bank in banks.values() for question in bank.questions)
    found = (importing.exam_named(title, exams) for title, _ in titles.most_common())
    return list(dict.fromkeys(filter(None, found)))


def _title_from(banks: Mapping[str, Bank]) -> str:
    if stated := blueprints.first_in(banks.values()).get("title"):
        return str(stated)
    name, bank = next(iter(banks.items()))
    from_name = " ".join(PurePath(name).stem.replace("_", " ").replace("-", " ").split())
    title = bank.questions[0].exam or ("" if name == PASTED else from_name) or "My questions"
    return (title[0].upper() + title[1:])[:200]
