"""Blackboard's upload format: no header, and a code for the type at the start of each row."""

import re

from questions._content.columns import letter_of
from questions._content.records import Bank, Problem, UnreadableFile
from questions.formats import limits
from questions.formats.entries.entry import truth
from questions.formats.sheets import Row
from questions.formats.source import Source
from questions.formats.table import _blackboard_kinds
from questions.formats.table.layout import find_header

_CHOICE_TYPES = {"MC", "MA", "TF"}
_OTHER_TYPES = {"FIL": "file response", "OP": "opinion scale", "QUIZ_BOWL": "quiz bowl"}
_TYPES = {*_blackboard_kinds.KINDS, *_OTHER_TYPES}
_TYPED_LINE = re.compile(rf"(?:{'|'.join(_TYPES)})[\t ,;]")
_VERDICTS = ("correct", "incorrect")
_ORDER = (
    "Each row needs its type, the question, then every option followed by “correct” or “incorrect”"
)


def recognises(rows: list[Row]) -> bool:
    """Tables with a header may start their rows with the same codes, but have no verdicts."""
    sample = [_cells(row) for row in rows[:50]]
    typed = [cells for cells in sample if cells[0].upper() in _TYPES]
    chosen = [cells for cells in typed if cells[0].upper() in _CHOICE_TYPES]
    judged = [cells for cells in chosen if _has_verdicts(cells)]
    return (
        len(judged) * 2 >= len(chosen)
        and len(typed) * 2 >= len(sample)
        and any(cells[1:] for cells in typed)
        and (bool(judged) or not _has_header(rows))
    )


def _has_header(rows: list[Row]) -> bool:
    layout = find_header(rows)
    return bool(layout and layout.header and layout.header.cells[0].strip().upper() not in _TYPES)


def _misplaced(rows: list[Row]) -> Problem | None:
    """What is in the wrong column, if the rows have types and verdicts in another order."""
    sample = {row.number: _cells(row) for row in rows[:50]}
    if any(map(_TYPES.isdisjoint, sample.values())) or recognises(rows) or find_header(rows):
        return None
    found = []
    for line, cells in sample.items():
        code = next(text for text in cells if text in _TYPES)
        words, due = (("true", "false"), 2) if code == "TF" else (_VERDICTS, 3)
        verdicts = [text for text in cells if text.lower() in words]
        if code not in _CHOICE_TYPES:
            continue
        # Other tables have these types too, with options and a key.
        if not verdicts or (code == "TF" and verdicts[1:]):
            return None
        for text, column in ((code, 0), (verdicts[0], due)):
            if (place := cells.index(text)) != column:
                cause = f"“{text}” is in column {letter_of(place)}, not {letter_of(column)}"
                found.append(Problem(line, f"{cause}. {_ORDER}."))
    return found[0] if found else None


def recognises_damaged(source: Source) -> bool:
    """Whether the lines start as Blackboard's do, although they could not be read as its rows."""
    lines = [line for line in source.text[:20_000].split("\n") if line.strip()]
    return 2 * sum(bool(_TYPED_LINE.match(line)) for line in lines) > len(lines)


def refuse_damaged(source: Source) -> Bank:
    raise UnreadableFile(
        f"The file looks like a Blackboard upload, but its rows cannot be read. {_ORDER}, "
        "with tabs between."
    )


def read(rows: list[Row]) -> Bank:
    limits.check_question_count(len(rows))
    bank = Bank(format_name="Blackboard")
    for row in rows:
        code = (cells := _cells(row))[0].upper()
        if code in _blackboard_kinds.KINDS:
            _blackboard_kinds.add(bank, row.number, cells)
        elif code in _OTHER_TYPES:
            bank.skip_unsupported(row.number, _OTHER_TYPES[code])
        else:
            bank.skip(row.number, "the row does not start with a type such as MC, MA or TF.")
    return bank


def _cells(row: Row) -> list[str]:
    cells = [text.strip() for text in row.cells]
    while not cells[-1]:
        cells.pop()
    return cells


def _has_verdicts(cells: list[str]) -> bool:
    if cells[0].upper() == "TF":
        return len(cells) == 3 and truth(cells[2]) is not None
    return any(text.lower() in _VERDICTS for text in cells[3::2])
