"""The answers of the kinds that have no ticks, as a list in examsim's own Markdown and CSV.

ordering  1. Split            numeric  - 3.14 ± 0.01       blanks  1. Paris | Lutetia
matching  - Oak -> Acorn      text     - colour                    2. [x] Seine | [ ] Loire
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from questions._content.records import OptionRecord, QuestionRecord
from questions.formats import _quoting, own_json
from questions.formats._ranges import read_range, spell_range

_ITEM = re.compile(r"(?:[-*]|([0-9]{1,3})[.)])(?: +|$)")
_INDENT = re.compile(r"^(?: {1,3}|\t)")
_ARROW = re.compile(r"(?:^| )(?:->|→)(?: |$)")
_BAR = re.compile(r"\s\|\s")
_BOX = re.compile(r"\[([ xX])\] ")


class _Slip(Exception):
    pass


def read(question: QuestionRecord, text: str) -> list[str]:
    """Give the question its answers, and any options that only they name. Returns doubts."""
    try:
        if not text.startswith(_quoting.QUOTED):
            _read_items(question, _items(text))
        elif (quoted := _quoting.quoted_value(text)) is None:
            return ["The answers after “json:” are not valid JSON."]
        else:
            members = own_json._answer_members(quoted, question.kind)
            question.answers, question.choices = members["answers"], members["choices"]
    except (_Slip, own_json._WrongValue) as slip:
        return [str(slip)]
    return []


def write(question: QuestionRecord, *, bullet: str = "-") -> str:
    """What a list cannot say, such as a draft's answer that is no option, is written as JSON."""
    if not (question.answers or question.choices):
        return ""
    is_numbered = question.kind in ("ordering", "blanks") or not bullet
    text = "\n".join(
        f"{f'{number}.' if is_numbered else bullet} {item}"
        for number, item in enumerate(_spelt(question), 1)
    )
    back = replace(question, answers=[], choices=[])
    if not read(back, text) and back == question:
        return text
    return _quoting.quote({"answers": question.answers, "choices": question.choices})


def options_to_list(question: QuestionRecord) -> list[OptionRecord]:
    """Only the distractors, if `read` would put the others back as they are."""
    named = _named_options(question)
    rest = question.options[len(named) :]
    is_implied = question.options[: len(named)] == list(map(OptionRecord, named))
    if is_implied and not any(option.text in named for option in rest):
        return question.options if write(question).startswith(_quoting.QUOTED) else rest
    return question.options


def _named_options(question: QuestionRecord) -> list[str]:
    if question.kind == "matching":
        return list(dict.fromkeys(answer for _, answer in question.answers))
    return list(dict.fromkeys(question.answers)) if question.kind == "ordering" else []


def _items(text: str) -> list[str]:
    items: list[list[str]] = []
    numbers = []
    for line in text.split("\n"):
        if start := _ITEM.match(line):
            items.append([line[start.end() :]])
            numbers += [int(start[1])] if start[1] else []
        elif items and not line[:1].strip():
            items[-1].append(_INDENT.sub("", line))
        elif line.strip():
            raise _Slip(f"“{line[:40]}” is among the answers, but does not start with “-” or “1.”.")
    # Markdown lets every item be "1.". Any other numbering could be meant as the order.
    if len(set(numbers)) > 1 and numbers != list(range(1, len(numbers) + 1)):
        raise _Slip("The answers must be numbered 1, 2, 3 and so on, in that order.")
    return ["\n".join(lines).strip() for lines in items]


def _read_items(question: QuestionRecord, items: list[str]) -> None:
    match question.kind:
        case "matching":
            question.answers = list(map(_pair, items))
        case "numeric":
            question.answers = list(map(_range, items))
        case "blanks":
            blanks = list(map(_blank, items))
            question.answers = [accepted for accepted, _ in blanks]
            choices = [listed for _, listed in blanks]
            question.choices = choices if any(choices) else []
        case _:
            question.answers = list(map(_quoting.unquote, items))
    listed = {option.text for option in question.options}
    unlisted = (OptionRecord(text) for text in _named_options(question) if text not in listed)
    question.options = [*unlisted, *question.options]


def _pair(item: str) -> list[str]:
    sides = _ARROW.split(item)
    if len(sides) != 2:
        raise _Slip(f"“{item[:40]}” needs one “->” between the prompt and its answer.")
    return [_quoting.unquote(side.strip()) for side in sides]


def _range(item: str) -> list[float]:
    if not (found := read_range(item)):
        raise _Slip(f"“{item[:40]}” is not a number, or a range such as “3.14 ± 0.01” or “3 to 5”.")
    return found


def _blank(item: str) -> tuple[list[Any], list[str]]:
    parts = [part.strip() for part in _BAR.split(item)] if item else []
    boxes = [box for part in parts if (box := _BOX.match(part))]
    if not boxes:
        # "555-1234" is more often a text than a range.
        is_text = re.compile(r"[0-9] ?[-–]").search
        return [(not is_text(p) and read_range(p)) or _quoting.unquote(p) for p in parts], []
    if len(boxes) < len(parts):
        raise _Slip(f"In “{item[:40]}”, each choice needs “[ ]” or “[x]” before it.")
    choices = [_quoting.unquote(box.string[box.end() :].strip()) for box in boxes]
    return [text for text, box in zip(choices, boxes, strict=True) if box[1] != " "], choices


def _spelt(question: QuestionRecord) -> Iterator[str]:
    for answer, choices in zip_longest(question.answers, question.choices[: len(question.answers)]):
        match question.kind:
            case "matching":
                yield " -> ".join(map(_plain, answer))
            case "numeric":
                yield spell_range(*answer)
            case "blanks" if choices:
                yield " | ".join(f"[{'x' if c in answer else ' '}] {_plain(c)}" for c in choices)
            case "blanks":
                yield " | ".join(map(_accepted, answer))
            case _:
                yield _plain(answer)


def _accepted(answer: str | list[float]) -> str:
    if not isinstance(answer, str):
        return spell_range(*answer)
    return _quoted(answer) if read_range(answer) else _plain(answer)


def _plain(text: str) -> str:
    clashes = _ARROW.search(text) or "|" in text or _BOX.match(f"{text} ") or "](data:" in text
    return _quoted(text) if clashes or not text or not _quoting.is_label(text) else text


def _quoted(text: str) -> str:
    return re.sub("[>→|]", lambda mark: f"\\u{ord(mark[0]):04x}", _quoting.quote(text))
