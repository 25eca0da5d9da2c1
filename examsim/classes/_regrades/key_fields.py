"""The part of the regrade form that says what is right, for each way of answering."""

import json
from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.text import Truncator

from examsim.classes._fields import Tokens
from examsim.classes._regrades import accepting
from questions._bank import display
from questions._content import kinds
from questions._content.kinds.base import as_typed
from questions._content.kinds.choice import SelectN
from questions._content.kinds.slots import Slots
from questions._content.kinds.typed import MAX_LENGTH, Part, Typed, parts_of
from questions.admin._ranges import read_line
from questions.models import Revision

MOST_ADDED = 50


class KeyFields:
    """Adds its fields to the form. This one is for a question that has no key."""

    template = ""

    def __init__(self, form: forms.Form, revision: Revision, key: str) -> None:
        self.form, self.revision, self.key = form, revision, key
        self.question = display.as_written(revision, key)
        self.option_ids = dict(
            zip(display.written_order(revision.option_count), revision.option_texts, strict=True)
        )
        form.fields |= dict(self.fields())

    def fields(self) -> Iterator[tuple[str, forms.Field]]:
        return iter(())

    def read(self, data: dict[str, Any]) -> list[Any]:
        """For `Proposal.key`. What is wrong goes in the form's errors."""
        return []

    def is_in_force(self, option_ids: list[Any]) -> bool:
        return option_ids == [self.option_ids[letter] for letter in self.key]


class ChoiceFields(KeyFields):
    template = "classes/regrades/keys/choice.html"

    def fields(self) -> Iterator[tuple[str, forms.Field]]:
        choices = [(letter, letter) for letter in self.option_ids]
        yield "key", forms.MultipleChoiceField(choices=choices, required=False)

    def read(self, data: dict[str, Any]) -> list[Any]:
        letters, needed = sorted(set(data["key"])), self.question.pick
        if needed and len(letters) != needed:
            self.form.add_error(
                "key",
                f"Students were asked for {needed}, so the key needs {needed}. "
                "If another number is right, give everyone credit or drop the question.",
            )
        elif not letters:
            self.form.add_error("key", "Tick every option that is right.")
        return [self.option_ids[letter] for letter in letters]


class SlotFields(KeyFields):
    template = "classes/regrades/keys/slots.html"

    def fields(self) -> Iterator[tuple[str, forms.Field]]:
        choices = [
            (option.letter, f"{option.letter}. {Truncator(option.words).chars(70)}")
            for option in self.question.options
        ]
        suggested = "".join(self.form.initial.get("key", ""))
        shown = suggested if len(suggested) == len(self.key) else self.key
        for number, letter in enumerate(shown, 1):
            field = forms.ChoiceField(choices=choices, initial=letter, required=False)
            yield f"slot{number}", field

    @property
    def rows(self) -> list[tuple[str, forms.BoundField]]:
        prompts = self.question.prompt["slots"]
        return [(prompt, self.form[f"slot{number}"]) for number, prompt in enumerate(prompts, 1)]

    def read(self, data: dict[str, Any]) -> list[Any]:
        letters = [data[field.name] for _, field in self.rows]
        written = display.written_order(self.revision.option_count)
        if not all(letters):
            self.form.add_error(f"slot{letters.index('') + 1}", "Choose what is right here.")
        elif self.question.kind.accept("".join(letters), written, self.key) is None:
            at = next(at for at, letter in enumerate(letters) if letter in letters[:at])
            self.form.add_error(f"slot{at + 1}", f"{letters[at]} already has an earlier place.")
        return [self.option_ids.get(letter) for letter in letters]


class TypedFields(KeyFields):
    """`accept` takes answers just as students gave them, and `add` as an author writes them."""

    template = "classes/regrades/keys/typed.html"

    def fields(self) -> Iterator[tuple[str, forms.Field]]:
        for number, part in enumerate(parts_of(self.key), 1):
            now = [(_token(each), Part([each]).describe()) for each in part.accepted]
            yield f"remove{number}", Tokens(choices=now, required=False)
            given = [*self._posted(f"accept{number}"), *self._listed(number)]
            offered = [(text, text) for text in dict.fromkeys(given) if not part.takes(text)]
            yield f"accept{number}", Tokens(choices=offered, required=False)
            if not self._listed(number):
                example = ", such as “3”, “3 ± 0.5” or “2 to 4”" if part.is_numeric else ""
                field = forms.CharField(
                    label="Also accept",
                    help_text=f"One on each line{example}.",
                    required=False,
                    widget=forms.Textarea({"rows": 2}),
                )
                yield f"add{number}", field

    def _posted(self, name: str) -> list[str]:
        posted = forms.SelectMultiple().value_from_datadict(self.form.data, {}, name)  # type: ignore[arg-type]
        return list(posted or ())

    def _listed(self, number: int) -> list[str]:
        """The choices of a blank that has a list."""
        blanks = self.question.prompt.get("blanks")
        return list(blanks[number - 1]["choices"]) if blanks else []

    @property
    def rows(self) -> list[list[forms.BoundField | None]]:
        names = ("remove", "accept", "add")
        return [
            [
                self.form[f"{n}{number}"] if f"{n}{number}" in self.form.fields else None
                for n in names
            ]
            for number in range(1, len(parts_of(self.key)) + 1)
        ]

    def read(self, data: dict[str, Any]) -> list[Any]:
        changes = []
        for number, part in enumerate(parts_of(self.key), 1):
            removed = [a for a in part.accepted if _token(a) in data[f"remove{number}"]]
            try:
                added = list(self._added(number, data))
                if not accepting.after(part, added, removed).accepted:
                    raise forms.ValidationError("Some answer must be right. Add one, or keep one.")
            except forms.ValidationError as error:
                self.form.add_error(f"remove{number}", error)
            else:
                changes.append([added, removed])
        return changes

    def _added(self, number: int, data: dict[str, Any]) -> Iterator[Any]:
        # It asks for a number or not as it was written, whatever has been accepted since.
        part = parts_of(self.revision.key)[number - 1]
        given, written = (
            [text.strip() for text in map(as_typed, texts) if part.as_text(text)]
            for texts in (data[f"accept{number}"], data.get(f"add{number}", "").splitlines())
        )
        if len(given + written) > MOST_ADDED:
            raise forms.ValidationError(f"Accept at most {MOST_ADDED} more answers at a time.")
        if any(len(text) > MAX_LENGTH for text in given + written):
            raise forms.ValidationError(f"An answer has at most {MAX_LENGTH} characters.")
        yield from (accepting.as_given(part, text) for text in given)
        yield from map(read_line, written) if part.is_numeric else written


def _token(answer: Any) -> str:
    """The same whether a bound was stored as 2 or as 2.0."""
    return json.dumps(answer if isinstance(answer, str) else list(map(float, answer)))


def for_revision(form: forms.Form, revision: Revision, key: str) -> KeyFields:
    kind = kinds.named(revision.kind)
    ways = ((SelectN, ChoiceFields), (Slots, SlotFields), (Typed, TypedFields))
    return next((fields for way, fields in ways if isinstance(kind, way)), KeyFields)(
        form, revision, key
    )
