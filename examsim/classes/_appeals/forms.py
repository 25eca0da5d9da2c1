from collections.abc import Iterator
from typing import Any

from django import forms

from examsim.attempts.models import MAX_COMMENT_LENGTH, AttemptItem, Ruling
from examsim.classes import regrading
from examsim.classes._appeals import docket, overriding
from examsim.classes._fields import SHUFFLED, Tokens
from examsim.classes._marking.forms import MarksForm, _Comment, _Marks
from examsim.classes._regrades import accepting
from questions._content.kinds.typed import Typed, parts_of
from questions._content.points import ONE_POINT

LEAVE, MARK = "leave", "mark"


def _marks_field(item: AttemptItem) -> forms.Field:
    field = MarksForm(None, weight=item.weight).fields["marks"]
    field.required = False
    return field


def _text_field(help_text: str, most: int = MAX_COMMENT_LENGTH, **kwargs: Any) -> forms.Field:
    return _Comment(max_length=most, widget=forms.Textarea, help_text=help_text, **kwargs)


class _Percent(_Marks):
    def to_python(self, value: Any) -> Any:
        return super().to_python((value or "").strip().removesuffix("%"))


class _Form(forms.Form):
    # What the page showed, so that a change made meanwhile is noticed.
    opened = forms.CharField(widget=forms.HiddenInput, required=False)

    def _require(self, name: str) -> None:
        if name not in self.errors and self.cleaned_data[name] in (None, ""):
            self.add_error(name, self.fields[name].error_messages["required"])


class OverrideForm(_Form):
    """Of an item's mark, or without one of the grade."""

    withdraw = forms.BooleanField(required=False, widget=forms.HiddenInput)
    reason = _text_field("It is logged, and the student reads it with the answers.")

    def __init__(self, data: Any, item: AttemptItem | None, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        self._scale = ONE_POINT if item else 10
        faults = ("required", "invalid", "min_value", "max_value", "max_decimal_places")
        self.fields["value"] = (
            _marks_field(item)
            if item
            else _Percent(
                label="Grade, in percent",
                required=False,
                min_value=0,
                max_value=100,
                decimal_places=1,
                widget=forms.TextInput({"inputmode": "decimal"}),
                error_messages=dict.fromkeys(
                    faults, "Give a number from 0 to 100, with at most one decimal place."
                ),
            )
        )

    def clean(self) -> None:
        if self.cleaned_data["withdraw"]:
            self.errors.pop("value", None)
        else:
            self._require("value")

    @property
    def new_value(self) -> int | None:
        data = self.cleaned_data
        return None if data["withdraw"] else int(data["value"] * self._scale)


class AnswerForm(_Form):
    """It has only the rulings that fit the student's answer, and that its reader may make."""

    ruling = forms.ChoiceField(
        initial=LEAVE, error_messages={"invalid_choice": "That ruling is not open. Choose another."}
    )
    reply = _text_field("The rest of the class does not see it.")
    reason = _text_field(
        f"Every student reads this. {SHUFFLED}",
        1000,
        label="Reason for the regrade",
        required=False,
    )
    mend_bank = forms.BooleanField(
        label="Change the question for future exams too",
        help_text="A corrected key goes into the bank. Any other choice makes it a draft.",
        required=False,
        initial=True,
    )
    others = Tokens(required=False)

    def __init__(
        self, data: Any, item: AttemptItem, *, may_rule: bool, may_edit: bool, **kwargs: Any
    ) -> None:
        super().__init__(data, **kwargs)
        self.item = item
        self.fields["marks"] = _marks_field(item)
        ruling: Any = self.fields["ruling"]
        ruling.choices = [(LEAVE, "Leave it as marked"), *(self._rulings() if may_rule else ())]
        if not may_edit:
            del self.fields["mend_bank"]

    def _rulings(self) -> Iterator[tuple[str, str]]:
        item = self.item
        if not overriding.obstacle(item.attempt, item):
            yield MARK, "Change this student’s mark"
        is_arguable = item.is_complete and not item.rules.is_marked_by_hand
        if is_arguable and item.rules.credit(item.response, item.key) < 1:
            if isinstance(item.rules, Typed):
                yield Ruling.REKEYED, "Accept this answer too, for everybody"
            else:
                if item.response not in item.also.split():
                    yield Ruling.ACCEPTED, "Accept this answer too, for everybody"
                yield Ruling.REKEYED, "Make this answer the key, for everybody"
        if item.ruling != Ruling.CREDITED:
            yield Ruling.CREDITED, "Give everyone credit"
        if item.ruling != Ruling.DROPPED:
            yield Ruling.DROPPED, "Drop the question"

    def clean(self) -> None:
        ruling = self.cleaned_data.get("ruling", LEAVE)
        if ruling == MARK:
            self._require("marks")
            return
        self.errors.pop("marks", None)
        if ruling != LEAVE:
            self._require("reason")

    def answer(self) -> docket.Answer:
        data, item = self.cleaned_data, self.item
        if data["ruling"] == MARK:
            marks = int(data["marks"] * ONE_POINT)
            change = overriding.Change(item.attempt, item.position, marks, data["reply"])
            return docket.Answer(data["reply"], change)
        others = [int(pk) for pk in data["others"] if pk.isdecimal() and len(pk) < 10]
        if data["ruling"] == LEAVE:
            return docket.Answer(data["reply"], None, others)
        ruling = Ruling(data["ruling"])
        proposal = regrading.Proposal(
            item.revision,
            item.attempt.assignment,
            ruling,
            _as_a_key(item) if ruling in (Ruling.REKEYED, Ruling.ACCEPTED) else (),
            data["reason"],
            data.get("mend_bank", False),
        )
        return docket.Answer(data["reply"], proposal, others)


def _as_a_key(item: AttemptItem) -> list[Any]:
    """The student's response, for `Proposal.key`."""
    if isinstance(item.rules, Typed):
        given = zip(parts_of(item.key), item.rules.split(item.response, item.key), strict=True)
        return [
            [[] if part.takes(text) else [accepting.as_given(part, text)], []]
            for part, text in given
        ]
    option_ids = list(item.revision.option_texts)
    return [option_ids[ord(letter) - ord("A")] for letter in item.response]
