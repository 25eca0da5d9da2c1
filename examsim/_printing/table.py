"""Scripts as a table: a row for each student, and a column for each number on their paper."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from examsim._printing import cells
from examsim._printing.names import Names, Unknown
from examsim._printing.scripts import Script
from examsim._printing.versions import LETTERS, Edition
from examsim.classes.models import Member
from examsim.spreadsheets import Rows
from questions._content.records import UnreadableFile
from questions.formats import sheets

MAX_ROWS = 2000
_USERNAME, _NAME, _VERSION = "Username", "Name", "Version"
_HEADINGS = {
    **dict.fromkeys(("username", "user", "login", "id", "studentid", "studentnumber"), _USERNAME),
    **dict.fromkeys(("name", "fullname", "studentname", "student"), _NAME),
    **dict.fromkeys(("version", "form", "paperversion"), _VERSION),
}
_QUESTION = re.compile(r"(?:q|question)?0*([1-9][0-9]{0,3})")
_TITLE_ROWS = 20


class Fault(NamedTuple):
    # Such as "Row 7", and "Q12".
    row: str
    column: str
    message: str


@dataclass(slots=True)
class Reading:
    """A row with a fault gives no script."""

    scripts: dict[Member, Script] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    # Those whose rows have no answer, and so did not sit it.
    absent: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)


class _Line(NamedTuple):
    where: str
    # By the column's name in the template.
    cells: Mapping[str, str]
    # Whatever stands beyond the last heading.
    overflow: str


def template(edition: Edition, members: Sequence[Member], stored: Mapping[int, Script]) -> Rows:
    """With what has been entered so far, so that it can be corrected and uploaded again."""
    yield [_USERNAME, _NAME, _VERSION, *_questions(edition)]
    for member in members:
        script = stored.get(member.student_id)
        answers = script.as_cells(edition) if script else [""] * edition.length
        yield [member.username, str(member), script.version if script else "", *answers]


def read(data: bytes, edition: Edition, members: Sequence[Member], *, version: str = "") -> Reading:
    """`version` is for rows that name none. Raises `UnreadableFile`."""
    reading, names = Reading(), Names(members)
    lines = list(_lines(sheets.read(data), edition, reading))
    rows_of = defaultdict(list)
    for line in lines:
        username, name = line.cells.get(_USERNAME, ""), line.cells.get(_NAME, "")
        if not (line.overflow or any(line.cells[each] for each in _questions(edition))):
            reading.absent += [name or username] if name or username else []
            continue
        script = _script(line, edition, version, reading.faults)
        try:
            if not (username or name):
                raise Unknown("The row has answers, but names no student.")
            member = names.find(username, name)
        except Unknown as error:
            reading.faults.append(Fault(line.where, _USERNAME, str(error)))
            continue
        rows_of[member].append(line.where)
        if rows_of[member][1:]:
            twice = f"{member} has answers here too: {rows_of[member][0]}. Keep one of the rows."
            reading.faults.append(Fault(line.where, _USERNAME, twice))
            reading.scripts.pop(member, None)
        elif script:
            reading.scripts[member] = script
    return reading


def _questions(edition: Edition) -> list[str]:
    return [f"Q{number}" for number in range(1, edition.length + 1)]


def _script(line: _Line, edition: Edition, version: str, faults: list[Fault]) -> Script | None:
    given = line.cells.get(_VERSION) or version
    letter = given.upper().removeprefix("VERSION").strip()
    if line.overflow:
        advice = "Was a cell split at a comma, or one added?"
        faults.append(Fault(line.where, "", f"“{line.overflow[:40]}” is in no column. {advice}"))
        return None
    if letter not in LETTERS:
        said = f"“{given[:40]}” is not a version." if given else "The version is missing."
        faults.append(Fault(line.where, _VERSION, f"{said} Give A, B, C or D."))
        return None
    answers = []
    for column, place in zip(_questions(edition), edition.versions[letter], strict=True):
        try:
            answers.append(cells.read(line.cells[column], place))
        except cells.BadCell as error:
            faults.append(Fault(line.where, column, str(error)))
    return Script(letter, answers) if len(answers) == edition.length else None


def _lines(found: Sequence[sheets.Sheet], edition: Edition, reading: Reading) -> Iterator[_Line]:
    tables = [(sheet, at) for sheet in found if (at := _header_of(sheet)) is not None]
    if not tables:
        raise UnreadableFile(
            f"No row has the headings Username and Q1 to Q{edition.length}. "
            "Start from the template."
        )
    if sum(len(sheet.rows) - at - 1 for sheet, at in tables) > MAX_ROWS:
        raise UnreadableFile(f"The file has more than {MAX_ROWS:,} rows. Split it.")
    read_names = {sheet.name for sheet, _ in tables}
    reading.ignored += [f"sheet “{each.name}”" for each in found if each.name not in read_names]
    for sheet, at in tables:
        header = sheet.rows[at]
        prefix = f"“{sheet.name}”, row" if tables[1:] else "Row"
        columns = _columns(header, edition, f"{prefix} {header.number}")
        reading.ignored += [
            f"column “{c}”" for c in header.cells if c.strip() and not _normalise_heading(c)
        ]
        width = max(index for index, cell in enumerate(header.cells) if cell.strip()) + 1
        for row in sheet.rows[at + 1 :]:
            texts = [sheets.unguard(cell.strip()) for cell in row.cells] + [""] * width
            if any(_normalise_heading(texts[index]) != name for name, index in columns.items()):
                own = {name: texts[index] for name, index in columns.items()}
                yield _Line(f"{prefix} {row.number}", own, "".join(texts[width:]))


def _normalise_heading(heading: str) -> str:
    plain = re.sub(r"[\W_]", "", heading.casefold())
    number = _QUESTION.fullmatch(plain)
    return f"Q{number[1]}" if number else _HEADINGS.get(plain, "")


def _header_of(sheet: sheets.Sheet) -> int | None:
    for index, row in enumerate(sheet.rows[:_TITLE_ROWS]):
        names = set(map(_normalise_heading, row.cells))
        if names & {_USERNAME, _NAME} and any(name.startswith("Q") for name in names):
            return index
    return None


def _columns(header: sheets.Row, edition: Edition, where: str) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, name in enumerate(map(_normalise_heading, header.cells)):
        if name and (first := columns.setdefault(name, index)) != index:
            both = f"“{header.cells[first]}” and “{header.cells[index]}”"
            raise UnreadableFile(f"{where} has two columns for {name}: {both}. Remove one.")
    wanted = _questions(edition)
    extra = [name for name in columns if name.startswith("Q") and name not in wanted]
    missing = [name for name in wanted if name not in columns]
    if extra or missing:
        said = f"has no column {missing[0]}" if missing else f"has a column {extra[0]}"
        raise UnreadableFile(f"{where} {said}, and this paper has {edition.length} questions.")
    return columns
