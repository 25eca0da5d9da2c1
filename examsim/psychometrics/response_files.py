"""Responses and their key, as spreadsheets save them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache

from examsim.psychometrics.items import OPTION_RUN
from questions._content.records import UnreadableFile
from questions.formats import limits, sheets
from questions.formats.sheets import Row, Sheet
from questions.formats.source import Source

QUESTION_HEADINGS = ("question", "item", "questionid", "questionnumber", "q", "number", "no", "id")
KEY_HEADINGS = ("key", "answerkey", "correctanswer", "correct", "answer", "answers")
STUDENT_HEADINGS = ("student", "studentid", "studentname", "candidate", "name", "id", "email")

_NUMBERED = re.compile(r"(?:q|question|item)?[ ._#-]*0*(\d+)(?:\.0*)?")
_BETWEEN_LETTERS = re.compile(r"\bAND\b|[\s,;|/+&.()\[\]'\"]")
_NEVER_SHOWN = frozenset("-‐–—−")
_TRUTHS = {"TRUE": "T", "FALSE": "F"}
_PIECE_LENGTH = 1_000_000


@dataclass(frozen=True, slots=True)
class Results:
    students: list[str]
    # In the key's order.
    responses: list[list[str | None]]
    # What was left out or assumed, for the reader to check.
    notes: list[str]


def read_key(data: bytes, *, encoding: str | None = None) -> dict[str, str]:
    """Each question's letters, by its name."""
    book = sheets.read(data, encoding=encoding)
    sheet, position, question_column, key_column = _key_table(book)
    with _name_sheet_in_errors(sheet, book):
        rows = _below(sheet.rows, position)
        for row in rows:
            _check_width(row, sheet.rows[position])
        return _key_in(rows, question_column, key_column)


def _key_in(rows: list[Row], question_column: int, key_column: int) -> dict[str, str]:
    key: dict[str, str] = {}
    first_rows: dict[str, int] = {}
    for row in rows:
        question = _cell(row, question_column)
        if not question:
            raise _fault(row, question_column, "The question has no name.")
        if (first := first_rows.setdefault(_identity(question), row.number)) != row.number:
            raise _fault(row, question_column, f"“{question}” is also in row {first}.")
        key[question] = _read_key_cell(row, key_column, question)
    if not key:
        raise UnreadableFile("There are no questions below the headings.")
    return key


def read_responses(
    data: bytes, questions: Collection[str], *, encoding: str | None = None
) -> Results:
    """A row for each student, under headings that name the questions in any order."""
    book = _read_large(data, encoding)
    sheet, position = _response_table(book, questions)
    with _name_sheet_in_errors(sheet, book):
        return _results_in(sheet.rows[position], _below(sheet.rows, position), questions)


@contextmanager
def _name_sheet_in_errors(sheet: Sheet, book: list[Sheet]) -> Iterator[None]:
    """In a workbook of several sheets, a row's number alone is no place."""
    try:
        yield
    except UnreadableFile as error:
        if len(book) == 1:
            raise
        raise UnreadableFile(f"Sheet “{sheet.name}”: {error}") from error


def _results_in(header: Row, rows: list[Row], questions: Collection[str]) -> Results:
    columns = _question_columns(header, questions)
    others = [c for c in range(len(header.cells)) if c not in columns]
    others = [c for c in others if any(_cell(row, c) for row in rows)]
    named = _find(header, STUDENT_HEADINGS)
    unnumbered = (c for c in others if not _identity(header.cells[c]).isdigit())
    student_column = named if named in others else next(unnumbered, None)

    notes = []
    if ignored := [_cell(header, c) or str(c + 1) for c in others if c != student_column]:
        notes.append(f"Columns left out, since the key does not have them: {_some(ignored)}.")
    names = [_cell(row, student_column) for row in rows]
    if keys := [str(r.number) for r, n in zip(rows, names, strict=True) if _is_key(n)]:
        notes.append(f"Rows left out, since they hold a key: {_some(keys)}.")
        rows = [row for row in rows if not _is_key(_cell(row, student_column))]
    if not rows:
        raise UnreadableFile(f"There are no students below the headings in row {header.number}.")

    responses = [_answers(row, header, columns) for row in rows]
    if blank := [str(r.number) for r, cells in zip(rows, responses, strict=True) if not any(cells)]:
        notes.append(f"Rows with no answers, whose empty cells count as wrong: {_some(blank)}.")
    return Results(_distinct_names(rows, student_column, notes), responses, notes)


def _read_large(data: bytes, encoding: str | None) -> list[Sheet]:
    """A cohort has more cells than a question file may, so text is split a piece at a time."""
    limits.check_size(data)
    source = Source(data, encoding=encoding)
    if source.archive:
        return sheets.read(data)
    separator = sheets.guess_separator(source.text)
    rows = [
        Row(lines_before + row.number, row.cells)
        for lines_before, piece in _pieces(source.text)
        for row in sheets.split(piece, separator)
    ]
    return [Sheet("", rows)]


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE_LENGTH) + 1 or len(text)
        if text.count('"', start, end) % 2 and (closing := text.find('"', end)) >= 0:
            end = text.find("\n", closing) + 1 or len(text)
        yield text.count("\n", 0, start), text[start:end]
        start = end


def _key_table(book: list[Sheet]) -> tuple[Sheet, int, int, int]:
    for sheet in book:
        for position, header in enumerate(sheet.rows):
            question, key = _find(header, QUESTION_HEADINGS), _find(header, KEY_HEADINGS)
            if question is not None and key is not None:
                return sheet, position, question, key
    raise UnreadableFile("No row has the headings “question” and “key”. Add them above the key.")


def _response_table(book: list[Sheet], questions: Collection[str]) -> tuple[Sheet, int]:
    """The headings are the row that names the most questions, which passes over any titles."""
    wanted = set(map(_identity, questions))
    most, found = 0, None
    for sheet in book:
        for index, row in enumerate(sheet.rows[:100]):
            if (named := len(wanted.intersection(map(_identity, row.cells)))) > most:
                most, found = named, (sheet, index)
    if not found:
        raise UnreadableFile(f"No row has the key's questions as headings: {_some(questions)}.")
    return found


def _below(rows: list[Row], position: int) -> list[Row]:
    """Without the headings again, as pasting one class under another leaves them."""
    return [row for row in rows[position + 1 :] if row.cells != rows[position].cells]


def _question_columns(header: Row, questions: Collection[str]) -> list[int]:
    names = {_identity(question): question for question in questions}
    found: dict[str, int] = {}
    for column, heading in enumerate(header.cells):
        name = names.get(_identity(heading))
        if name and found.setdefault(name, column) != column:
            raise _fault(header, column, f"“{name}” is also column {found[name] + 1}.")
    if missing := [question for question in questions if question not in found]:
        raise UnreadableFile(
            f"Row {header.number}: The key has questions with no column here: {_some(missing)}."
        )
    return [found[question] for question in questions]


def _answers(row: Row, header: Row, columns: list[int]) -> list[str | None]:
    _check_width(row, header)
    return [_answer(row, column, header) for column in columns]


def _check_width(row: Row, header: Row) -> None:
    last = next(c for c in reversed(range(len(header.cells))) if _cell(header, c))
    for column in range(last + 1, len(row.cells)):
        if _cell(row, column):
            advice = "Give it one, or put quotes around a cell that holds the separator."
            raise _fault(row, column, f"{_quoted(row, column)} has no heading. {advice}")


def _answer(row: Row, column: int, header: Row) -> str | None:
    try:
        return _letters(row.cells[column]) if column < len(row.cells) else ""
    except ValueError:
        raise _fault(
            row,
            column,
            f"{_quoted(row, column)} is not an answer to {_quoted(header, column)}. Give letters "
            "such as B or AC, nothing if it was left blank, or - if it was never shown.",
        ) from None


def _read_key_cell(row: Row, column: int, question: str) -> str:
    with suppress(ValueError):
        if letters := _letters(_cell(row, column)):
            return letters
    found = f"{_quoted(row, column)} is not a key" if _cell(row, column) else "There is no key"
    raise _fault(row, column, f"{found} for “{question}”. Give letters such as B or AC.")


@lru_cache(maxsize=1024)
def _letters(cell: str) -> str | None:
    text = _plain(cell).upper()
    letters = _TRUTHS.get(text) or _BETWEEN_LETTERS.sub("", text)
    if letters and _NEVER_SHOWN.issuperset(letters):
        return None
    # A word such as "N/A" or "absent" must not pass for a choice of several options.
    several = len(set(letters) & set(OPTION_RUN)) == len(letters) > 1
    if text and not several and not re.fullmatch("[A-Z]", letters):
        raise ValueError(cell)
    return "".join(sorted(letters))


def _distinct_names(rows: list[Row], column: int | None, notes: list[str]) -> list[str]:
    names = [_cell(row, column) or f"row {row.number}" for row in rows]
    uses = Counter(names)
    if shared := [name for name, count in uses.items() if count > 1]:
        notes.append(f"Names on several rows, each counted as a student: {_some(shared)}.")
    return [
        name if uses[name] == 1 else f"{name} (row {row.number})"
        for name, row in zip(names, rows, strict=True)
    ]


def _plain(text: str) -> str:
    """Without full-width forms, invisible characters or spare spaces."""
    visible = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return " ".join("".join(visible).split())


def _identity(question: str) -> str:
    """The same for "Q7", "q07", "Question 7" and "7"."""
    name = _plain(question).casefold()
    return numbered[1] if (numbered := _NUMBERED.fullmatch(name)) else name


def _word(heading: str) -> str:
    return re.sub(r"[\W_]", "", _plain(heading).casefold())


def _is_key(student: str) -> bool:
    return _word(student) in KEY_HEADINGS


def _find(header: Row, headings: Sequence[str]) -> int | None:
    words = [_word(cell) for cell in header.cells]
    return next((words.index(heading) for heading in headings if heading in words), None)


def _cell(row: Row, column: int | None) -> str:
    if column is None or column >= len(row.cells):
        return ""
    return sheets.unguard(row.cells[column]).strip()


def _quoted(row: Row, column: int) -> str:
    return f"“{' '.join(_cell(row, column).split())[:40]}”"


def _some(names: Collection[str]) -> str:
    shown = ", ".join(list(names)[:8])
    return f"{shown} and {len(names) - 8:,} more" if len(names) > 8 else shown


def _fault(row: Row, column: int, message: str) -> UnreadableFile:
    return UnreadableFile(f"Row {row.number}, column {column + 1}: {message}")
