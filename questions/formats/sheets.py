"""Spreadsheets as rows of text: any separator, any encoding, or an Excel workbook."""

import csv
import io
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from questions.formats import decoding, limits
from questions.formats._grid import Look, Row, Sheet
from questions.formats.source import Source

__all__ = [
    "SEPARATORS",
    "Look",
    "Row",
    "Sheet",
    "guard",
    "guess_separator",
    "read",
    "sample",
    "split",
    "unguard",
    "write",
]

SEPARATORS = "\t;,|"
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_FORMULA = re.compile(r"'*+(?:[\t\r]|\s*+[=+\-@＝＋－＠])")
# clevercsv's time grows with the square of a cell's length, so it sees a sample with short cells.
_QUOTED_CELL = re.compile(r'(?<![^\n\t;,|])"(?>[^"]++|"")*+"(?![^\n\t;,|])')
_SAMPLE_LENGTH = 8_000
# It also keeps a limit in a global.
_DETECTING = threading.Lock()


def read(data: bytes, *, encoding: str | None = None) -> list[Sheet]:
    """Each visible sheet, without its empty rows. A text file is one sheet with no name."""
    limits.check_size(data)
    source = Source(data, encoding=encoding)
    if source.archive:
        from questions.formats import workbook

        return workbook.read(source.data, source.archive)
    return [Sheet("", list(split(source.text, guess_separator(source.text))))]


def guess_separator(text: str) -> str:
    from clevercsv import Detector

    if hint := _SEPARATOR_HINT.match(text):
        return hint[1]
    top = _QUOTED_CELL.sub("x", decoding.clean(text[:200_000]))[:_SAMPLE_LENGTH]
    with _DETECTING:
        dialect = Detector().detect(top, list(SEPARATORS))
    return (dialect and dialect.delimiter) or ","


def sample(text: str, separator: str) -> list[Row]:
    """The first rows, enough to tell a table's layout."""
    return list(islice(split(text[:200_000], separator), 50))


def split(text: str, separator: str) -> Iterator[Row]:
    """The rows of separated text.

    The `csv` module drops the quotes of `"Hello" she said`, and lets one stray quote swallow
    the rest of a file. Here a cell is quoted only when the closing quote ends it.
    """
    padding, stop = "[ ]*+", re.escape(separator) + r"\n"
    cell = re.compile(rf'(?:{padding}"((?>[^"]++|"")*+)"{padding}|([^{stop}]*+))(\n++|[{stop}]|\Z)')
    hint = _SEPARATOR_HINT.match(text)
    line, position = (2, hint.end()) if hint else (1, 0)
    cells: list[str] = []
    start = position
    for count, match in enumerate(cell.finditer(text, position)):
        limits.check_part_count(count)
        cells.append(match[2] if match[1] is None else match[1].replace('""', '"'))
        if match[3] != separator:
            if any(map(str.strip, cells)):
                yield Row(line, cells)
            line += text.count("\n", start, match.end())
            start, cells = match.end(), []


def guard(cell: str) -> str:
    """Stop a spreadsheet from running the cell as a formula. `unguard` undoes it exactly."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """CSV that Excel opens as UTF-8. Text is guarded; numbers stay numbers."""
    output = io.StringIO()
    csv.writer(output, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [guard(decoding.clean(cell)) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )
    return output.getvalue().encode("utf-8-sig")
