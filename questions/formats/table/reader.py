import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from questions._content.records import Bank, Problem
from questions.formats import limits, sheets
from questions.formats.entries import add_entries
from questions.formats.entries.names import Role, understand
from questions.formats.sheets import Row
from questions.formats.source import Source
from questions.formats.table import _d2l, blackboard
from questions.formats.table._columns import correct_layout, describe_columns
from questions.formats.table.layout import (
    MAX_TITLE_ROWS,
    Layout,
    _unnamed,
    cell,
    find_header,
    infer,
    lacks_stem_column,
)
from questions.formats.table.looks import mark_by_look
from questions.formats.table.rows import RowReader

_LETTERED = re.compile(r"[-*( ]*+([A-Ba-b])[.)] ")
_MAX_TITLE_LENGTH = 100
_MAX_CELLS_LISTED = 100
_NO_HEADER = (
    "No header was found. A table needs columns with names such as Question, Option 1, Option 2 "
    "and Correct answer."
)
_NO_STEM = "The header has no column for the text of the questions. Name one Question."
_INFERRED = (
    "No known header was found, so each row was read as a question, its options and its key."
)
# An export that has the newer columns also has the newer types.
_STATED_BY = {
    "points": Role.POINTS,
    "scenario": Role.PASSAGE,
    "exact_case": Role.EXACT_CASE,
    "select_all": Role.ANSWER_LINES,
}


def recognises_text(source: Source) -> bool:
    return _separator(source) is not None


def read_text(source: Source) -> Bank:
    return _read_rows(list(sheets.split(source.text, _separator(source) or ",")), "", source.roles)


def read_workbook(source: Source) -> Bank:
    from questions.formats import workbook

    found, hidden = workbook._read_sheets(
        source.data, source.archive or limits.open_zip(source.data)
    )
    for sheet in found:
        _widen_top(sheet.rows)
    # When some sheets have a header, the others are notes, whatever shape they happen to have.
    known = [s.name for s in found if _is_from_an_lms(s.rows) or find_header(s.rows)]
    bank = Bank(unit="row")
    for sheet in found:
        layout = _unnamed(sheet.rows)
        is_corrected = correct_layout(layout, source.roles, sheet.name) != layout
        if known and sheet.name not in known and not is_corrected:
            bank.skip(None, f"the sheet “{sheet.name}” has no header that names a question.")
            columns = describe_columns(layout, sheet.rows[layout.start :], sheet.name)
            bank.columns += columns if len(columns) > 2 else []
            continue
        part = _read_rows(sheet.rows, sheet.name, source.roles)
        for question in part.questions:
            question.sheet = sheet.name
        part.problems = [replace(problem, sheet=sheet.name) for problem in part.problems]
        part.unused = [replace(unused, sheet=sheet.name) for unused in part.unused]
        bank.extend(part)
        limits.check_question_count(len(bank.questions))
    for name in hidden:
        bank.leave_unused(None, f"The hidden sheet “{name}”")
    if any(re.match(r"xl/(?:comments|threadedComments)", name) for name in source.entries):
        bank.leave_unused(None, "The notes and comments attached to cells")
    if any(name.startswith("xl/media/") for name in source.entries):
        bank.problems.append(Problem(None, "Pictures placed on a sheet are not imported."))
    return bank


def _widen_top(rows: list[Row]) -> None:
    """A workbook omits the empty cells that end a header, but its cells cannot have shifted."""
    width = max(len(row.cells) for row in rows)
    for row in rows[:MAX_TITLE_ROWS]:
        row.cells.extend([""] * (width - len(row.cells)))


def _separator(source: Source) -> str | None:
    """The separator under which the text is a table of questions, if there is one."""
    mark = sheets.guess_separator(source.text)
    rows = sheets.sample(source.text, mark)
    is_named_as_table = source.name.lower().endswith((".csv", ".tsv"))
    if _is_from_an_lms(rows) or (rows and source.roles):
        return mark
    if layout := find_header(rows):
        return mark if is_named_as_table or not _has_options(rows[: layout.start]) else None
    is_regular = len(rows) > 1 and len({len(row.cells) for row in rows[:-1]}) == 1
    is_table = (is_named_as_table or is_regular) and (infer(rows) or lacks_stem_column(rows))
    # With unknown names it is still a table, whose columns the instructor can name.
    full = sum(sum(bool(text.strip()) for text in row.cells) > 2 for row in rows)
    is_unknown = is_named_as_table and is_regular and full == len(rows)
    return mark if is_table or is_unknown else None


def _is_from_an_lms(rows: list[Row]) -> bool:
    return _d2l.recognises(rows) or blackboard.recognises(rows) or bool(blackboard._misplaced(rows))


def _has_options(rows: list[Row]) -> bool:
    """Above a header, lettered lines show that the table is only part of a text."""
    letters = (match[1] for row in rows if (match := _LETTERED.match(row.cells[0])))
    return "ab" in "".join(letters).lower()


def _read_rows(rows: list[Row], sheet: str, roles: Mapping[str, str]) -> Bank:
    if _d2l.recognises(rows):
        return _d2l.read(rows)
    if blackboard.recognises(rows):
        return blackboard.read(rows)
    if problem := blackboard._misplaced(rows):
        return Bank(problems=[problem], format_name="Blackboard")
    known = find_header(rows) or infer(rows)
    layout = correct_layout(known or _unnamed(rows), roles, sheet)
    bank = Bank(columns=describe_columns(layout, rows[layout.start :], sheet))
    if not (layout.columns(Role.STEM) and (known or layout != _unnamed(rows))):
        why = _NO_STEM if known or lacks_stem_column(rows) else _NO_HEADER
        return replace(bank, problems=[Problem(None, why)])
    bank.stated = [name for name, role in _STATED_BY.items() if layout.columns(role)]
    reader = RowReader(layout, rows)
    entries = list(reader.entries())
    line = (layout.header or rows[0]).number
    if by_look := mark_by_look(entries):
        bank.problems.append(Problem(line, by_look))
    add_entries(bank, entries, layout.key_habits())
    bank.problems += (Problem(line, remark) for remark in _remarks(layout, roles))
    _list_unused(bank, reader, rows[: layout.start], line)
    return bank


def _list_unused(bank: Bank, reader: RowReader, top: list[Row], line: int) -> None:
    layout = reader.layout
    for row in top:
        is_title = row is top[0] and " | " not in row._text and len(row._text) <= _MAX_TITLE_LENGTH
        # A header with no known name may be the first question.
        is_header = row is layout.header and any(
            understand(t).role is not Role.UNKNOWN for t in row.cells[:50]
        )
        if not (is_header or (is_title and row is not layout.header)):
            bank.leave_unused(row.number, row._text)
    for column, rows in sorted(reader._passed_over.items()):
        title = layout._title(column)
        if column in reader._used:
            for row in rows[:_MAX_CELLS_LISTED]:
                bank.leave_unused(row.number, f"{title}: {cell(row, column)}")
            if rest := rows[_MAX_CELLS_LISTED:]:
                bank.leave_unused(rest[0].number, f"{title}: {len(rest):,} more cells from here on")
        elif not _numbers_the_rows(layout, column, rows):
            bank.leave_unused(line, f"The column “{title.removeprefix('Column ')}”")


def _numbers_the_rows(layout: Layout, column: int, rows: list[Row]) -> bool:
    is_unnamed = not (layout.header and cell(layout.header, column).strip())
    return is_unnamed and all(cell(row, column).strip(" .").isdigit() for row in rows)


def _remarks(layout: Layout, roles: Mapping[str, str]) -> Iterator[str]:
    if layout.header is None:
        yield from [] if roles else [_INFERRED]
        return
    for column in layout.columns(Role.EXPLANATION):
        if layout.names[column].weak:
            name = layout._title(column)
            yield f"The column “{name}” was read as the explanation, which students see."
