"""What the cells of a Blackboard row hold, for each of its types."""

import re
from itertools import groupby, zip_longest

from questions._content.kinds.blanks import marker
from questions._content.records import Bank, Kind, OptionRecord, QuestionRecord, true_or_false
from questions.formats import markup
from questions.formats._ranges import read_loosely
from questions.formats.entries.entry import _Convert, truth

KINDS: dict[str, Kind] = {
    "MC": "single",
    "TF": "single",
    "MA": "multiple",
    "ESS": "written",
    "SR": "written",
    "MAT": "matching",
    "ORD": "ordering",
    "NUM": "numeric",
    "FIB": "text",
    "FIB_PLUS": "blanks",
    "JUMBLED_SENTENCE": "blanks",
}
_VARIABLE = re.compile(r"\[([^\[\]\n]{1,100})\]")


def add(bank: Bank, line: int, cells: list[str]) -> None:
    code, stem, rest = cells[0].upper(), "".join(cells[1:2]), cells[2:]
    convert = markup.converter_for(stem)
    question = QuestionRecord(convert(stem), kind=KINDS[code], line=line)
    question.excerpt = " | ".join(cells)[:4000]
    filled, doubts, notes = list(filter(None, rest)), [], list[str]()
    match question.kind:
        case "single" if code == "TF":
            question.options = true_or_false(truth(rest[0]) if rest else None)
            question.keep_order = True
            bank.leave_unused(line, " | ".join(rest[1:]))
        case "single" | "multiple":
            doubts = _fill_options(question, rest, convert)
        case "written":
            question.explanation = "\n\n".join(map(convert, filled))
        case "text":
            question.answers = filled
        case "ordering":
            question.answers = list(map(convert, filled))
            question.options = list(map(OptionRecord, question.answers))
        case "matching":
            doubts = _fill_pairs(question, list(map(convert, rest)))
        case "numeric" if rest:
            found, remark = read_loosely(*rest[:2])
            question.answers = [found] if found else []
            (notes if found else doubts).extend(filter(None, [remark]))
            if rest[2:]:
                doubts.append("NUM takes an answer and a tolerance, but the row has more cells.")
        case "blanks" if code == "FIB_PLUS":
            groups = (list(cells) for is_filled, cells in groupby(rest, bool) if is_filled)
            answers = {name.strip("[]"): accepted for name, *accepted in groups}
            doubts = _fill_blanks(question, stem, answers, convert)
        case "blanks":
            answers, choices = _jumbled(stem, rest)
            doubts = _fill_blanks(question, stem, answers, convert)
            question.choices = [list(choices) for _ in question.answers]
    bank.add(question, *doubts, notes=notes)


def _in_twos(cells: list[str]) -> list[tuple[str, str]]:
    return [pair for pair in zip_longest(cells[::2], cells[1::2], fillvalue="") if any(pair)]


def _fill_options(question: QuestionRecord, cells: list[str], convert: _Convert) -> list[str]:
    pairs = _in_twos(cells)
    question.options = [OptionRecord(convert(text), bool(truth(mark))) for text, mark in pairs]
    if unmarked := [text for text, mark in pairs if truth(mark) is None]:
        return [f"“{unmarked[0][:40]}” is not followed by “correct” or “incorrect”."]
    if question.kind == "single" and sum(option.correct for option in question.options) > 1:
        return ["The type MC takes one answer, but several options are correct."]
    return []


def _fill_pairs(question: QuestionRecord, cells: list[str]) -> list[str]:
    pairs = _in_twos(cells)
    question.answers = [[prompt, answer] for prompt, answer in pairs if prompt and answer]
    question.options = [OptionRecord(text) for text in dict.fromkeys(cells[1::2]) if text]
    return [f"“{prompt[:40]}” has no match." for prompt, answer in pairs if prompt and not answer]


def _jumbled(stem: str, cells: list[str]) -> tuple[dict[str, list[str]], list[str]]:
    """Each choice is followed by the variables that it answers, and often by an empty cell."""
    variables = set(_VARIABLE.findall(stem))
    answers: dict[str, list[str]] = {}
    choices: list[str] = []
    for before, cell in zip(["", *cells], cells, strict=False):
        if before and cell in variables:
            answers.setdefault(cell, []).append(choices[-1])
        elif cell:
            choices.append(cell)
    return answers, list(dict.fromkeys(choices))


def _fill_blanks(
    question: QuestionRecord, stem: str, answers: dict[str, list[str]], convert: _Convert
) -> list[str]:
    def place(variable: re.Match[str]) -> str:
        if variable[1] not in answers:
            return variable[0]
        question.answers.append(answers[variable[1]])
        return marker(len(question.answers))

    question.stem = convert(_VARIABLE.sub(place, stem))
    cells = {cell for accepted in answers.values() for cell in accepted}
    return [
        *(f"The question has no “[{name[:40]}]”." for name in answers if f"[{name}]" not in stem),
        *(
            f"“{name[:40]}” is among another blank's answers. Put an empty cell before it."
            for name in _VARIABLE.findall(stem)
            if name in cells and name not in answers
        ),
    ]
