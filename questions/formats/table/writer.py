"""CSV with one question to a row, which the table reader takes back."""

import json
import re
from string import ascii_uppercase
from typing import Any

from questions._content.records import OPTIONAL_MEMBERS, Bank, Export, OptionRecord, QuestionRecord
from questions.formats import _answer_lines, images, losses, sheets
from questions.formats.entries.entry import split_tags

_MAX_CELL_LENGTH = 32_000  # Excel's limit, with room for the guard.
_TYPES = {"single": "multiple-choice", "multiple": "multi-select"}
_IMAGE = re.compile(r"!(\[[^\n]{0,500}?\])\(image:[0-9a-f]{64}\)")


def write(bank: Bank, exam: str) -> Export:
    width = max([2, *(len(question.options) for question in bank.questions)])
    is_extended = any(map(_needs_more_columns, bank.questions))
    header = list(_row(bank, QuestionRecord(""), width, is_extended))
    rows = (list(_row(bank, q, width, is_extended).values()) for q in bank.questions)
    lost: losses.Losses = {
        "Images too large for a cell were replaced by their descriptions": lambda q: any(
            len(images.embed(bank, text)) > _MAX_CELL_LENGTH
            for text in (*q.texts(), _answer_lines.write(q))
        ),
        "Families and deciding facts were left out": lambda q: q.family or q.deciding_fact,
        "Empty options cannot be told from unused cells": lambda q: any(
            not option.text.strip() for option in q.options
        ),
    }
    return Export(sheets.write([header, *rows]), losses.describe(bank, lost))


def _row(bank: Bank, question: QuestionRecord, width: int, is_extended: bool) -> dict[str, Any]:
    """Each cell, under its column's name."""
    kind = "select all that apply" if question.select_all else question.kind
    row: dict[str, Any] = {"Question": _cell(bank, question.stem)}
    row["Question type"] = _TYPES.get(kind, kind)
    options = dict(zip(ascii_uppercase, question.options, strict=False))
    for letter in ascii_uppercase[:width]:
        option = options.get(letter, OptionRecord(""))
        row[f"Option {letter}"] = _cell(bank, option.text)
        row[f"Rationale {letter}"] = _cell(bank, option.rationale)
    row |= {
        "Correct letters": ", ".join(letter for letter, o in options.items() if o.correct),
        "Explanation": _cell(bank, question.explanation),
        "Domain": question.domain,
        "Tags": _tags(question.tags),
        "Source": question.source,
        "Id": question.id,
        "Number": question.number,
        "Status": question.status,
        "Option order": "fixed" if question.keep_order else "shuffled",
        "Text format": "markdown",
    }
    if is_extended:
        # A cell that starts with a hyphen would need a guard.
        row["Answer lines"] = _cell(bank, _answer_lines.write(question, bullet=""))
        row["Exact case"] = "yes" if question.exact_case else ""
        row["Points"] = question.points if question.points % 1 else int(question.points)
        row["Scenario"] = _cell(bank, question.scenario)
    return row


def _needs_more_columns(question: QuestionRecord) -> bool:
    return not question.is_choice or not question.additions().keys().isdisjoint(OPTIONAL_MEMBERS)


def _cell(bank: Bank, text: str) -> str:
    embedded = images.embed(bank, text)
    return embedded if len(embedded) <= _MAX_CELL_LENGTH else _IMAGE.sub(r"\1", text)


def _tags(tags: list[str]) -> str:
    joined = ", ".join(tags)
    return joined if split_tags(joined) == tags else json.dumps(tags, ensure_ascii=False)
