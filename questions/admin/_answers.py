"""The fields in which each kind's answer is typed, and the way between them and a record."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import ValidationError

from questions._content.kinds.blanks import MARKER, marker
from questions._content.records import OptionRecord, QuestionRecord
from questions._forms.rows import Column, Row, Rows, RowsField
from questions.admin._ranges import range_as_line, range_as_row, read_line, read_range
from questions.admin.fields import TextField
from questions.formats import limits

_RATIONALE = Column("rationale", "Rationale", "Rationale (optional)", rare=True)


class AnswerFields(forms.Form):
    steps = RowsField(
        "Items, in the right order",
        Rows(Column("text", "Item"), _RATIONALE, least=4),
        "Students get them shuffled. Blank rows are left out.",
    )
    distractors = RowsField(
        "Distractors",
        Rows(Column("text", "Distractor"), _RATIONALE),
        "Optional: items that belong nowhere in the order.",
    )
    pairs = RowsField(
        "Pairs",
        Rows(Column("prompt", "Prompt"), Column("text", "Answer"), _RATIONALE, least=4),
        "Several prompts may have the same answer. Blank rows are left out.",
    )
    extras = RowsField(
        "Extra answers",
        Rows(Column("text", "Extra answer"), _RATIONALE),
        "Optional: answers that fit no prompt.",
    )
    ranges = RowsField(
        "Right answer",
        Rows(
            Column("value", "Value", one_line=True),
            Column("tolerance", "± Tolerance", "0", one_line=True),
            Column("lowest", "Or from", one_line=True),
            Column("highest", "To", one_line=True),
        ),
        "A value, give or take a tolerance such as 0.01 or 2%, or else a range.",
    )
    accepted = TextField(
        label="Accepted answers",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="One on each line. Extra spaces are ignored, but spelling must match.",
    )
    blanks = RowsField(
        "Blanks",
        Rows(
            Column("accepted", "Accepted answers"),
            Column("numbers", "Or a number"),
            Column("choices", "Choices (optional)"),
            numbered=True,
        ),
        "One on each line. A number may be 12, 3.14 ± 0.01 or 1 to 2. With choices, "
        "which must include the right one, students pick from a list.",
    )


class Editor(NamedTuple):
    fields: tuple[str, ...]
    # The value of each field, for a record.
    show: Callable[[QuestionRecord], Sequence[Any]]
    # Sets a record's answer from the value of each field. An error belongs to the first.
    read: Callable[..., None]


def _show_ordering(record: QuestionRecord) -> Sequence[Any]:
    reasons = _reasons(record)
    steps = [[text, reasons.get(text.strip(), "")] for text in record.answers]
    return steps, _unused_options(record, record.answers)


def _read_ordering(record: QuestionRecord, steps: list[Row], distractors: list[Row]) -> None:
    record.answers = [text for text, _ in steps]
    record.options = [OptionRecord(text, False, why) for text, why in steps + distractors]


def _show_matching(record: QuestionRecord) -> Sequence[Any]:
    reasons = _reasons(record)
    pairs = [[prompt, text, reasons.pop(text.strip(), "")] for prompt, text in record.answers]
    return pairs, _unused_options(record, [text for _, text in record.answers])


def _read_matching(record: QuestionRecord, pairs: list[Row], extras: list[Row]) -> None:
    options: dict[str, OptionRecord] = {}
    for *_, text, why in pairs + extras:
        option = options.setdefault(text.strip(), OptionRecord(text))
        option.rationale = "\n\n".join(filter(None, dict.fromkeys([option.rationale, why])))
    record.answers = [[prompt, options[text.strip()].text] for prompt, text, _ in pairs]
    record.options = [option for option in options.values() if option.text or option.rationale]


def _reasons(record: QuestionRecord) -> dict[str, str]:
    return {option.text.strip(): option.rationale for option in record.options}


def _unused_options(record: QuestionRecord, used: Sequence[str]) -> list[Row]:
    texts = set(map(str.strip, used))
    return [[o.text, o.rationale] for o in record.options if o.text.strip() not in texts]


def _show_numeric(record: QuestionRecord) -> Sequence[Any]:
    return [list(map(range_as_row, record.answers))]


def _read_numeric(record: QuestionRecord, ranges: list[Row]) -> None:
    for number, row in enumerate(ranges, 1):
        with _errors_at(f"Answer {number}" if len(ranges) > 1 else ""):
            record.answers.append(read_range(*map(str.strip, row)))


def _show_text(record: QuestionRecord) -> Sequence[Any]:
    return [_as_lines(record.answers)]


def _read_text(record: QuestionRecord, accepted: str) -> None:
    record.answers = _lines(accepted)


def _show_blanks(record: QuestionRecord) -> Sequence[Any]:
    lists = [*record.choices, *[[]] * len(record.answers)]
    rows = [
        [
            _as_lines([each for each in accepted if isinstance(each, str)]),
            _as_lines([range_as_line(each) for each in accepted if not isinstance(each, str)]),
            _as_lines(choices),
        ]
        for accepted, choices in zip(record.answers, lists, strict=False)
    ]
    return [rows]


def _read_blanks(record: QuestionRecord, blanks: list[Row]) -> None:
    rows = dict(enumerate(blanks, 1))
    answers, lists = {}, {}
    for number, (accepted, numbers, choices) in rows.items():
        with _errors_at(f"Blank {number}"):
            answers[number] = [*_lines(accepted), *map(read_line, _lines(numbers))]
        lists[number] = _lines(choices)
    order = list(map(int, MARKER.findall(record.stem)))
    # Until each blank has its row, the faults must name them as the form does.
    if sorted(order) == [number for number, row in rows.items() if any(row)]:
        record.stem = MARKER.sub(lambda found: marker(order.index(int(found[1])) + 1), record.stem)
    else:
        order = list(rows)
    record.answers = [answers[number] for number in order]
    record.choices = [lists[number] for number in order] if any(lists.values()) else []


def _lines(text: str) -> list[str]:
    lines = list(dict.fromkeys(filter(None, map(str.strip, text.split("\n")))))
    if len(lines) > limits._MAX_PARTS_OF_AN_ANSWER:
        raise ValidationError(f"A box can have at most {limits._MAX_PARTS_OF_AN_ANSWER} lines.")
    return lines


def _as_lines(texts: Sequence[str]) -> str:
    return "\n".join(text.replace("\n", " ") for text in texts)


@contextmanager
def _errors_at(place: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise ValidationError(": ".join(filter(None, [place, *error.messages]))) from None


def check_size(rows: list[Row]) -> None:
    if len(rows) > limits._MAX_PARTS_OF_AN_ANSWER:
        raise ValidationError(f"There can be at most {limits._MAX_PARTS_OF_AN_ANSWER} rows.")
    box = TextField(required=False, max_length=limits.MAX_TEXT_LENGTH)
    for number, row in enumerate(rows, 1):
        with _errors_at(f"Row {number}" if len(rows) > 1 else ""):
            for text in row:
                box.clean(text)


# By the record's kind. A choice's answer is in the rows of options.
EDITORS = {
    "ordering": Editor(("steps", "distractors"), _show_ordering, _read_ordering),
    "matching": Editor(("pairs", "extras"), _show_matching, _read_matching),
    "numeric": Editor(("ranges",), _show_numeric, _read_numeric),
    "text": Editor(("accepted",), _show_text, _read_text),
    "blanks": Editor(("blanks",), _show_blanks, _read_blanks),
    "written": Editor((), lambda record: (), lambda record: None),
}
