"""An Excel workbook as rows of text, each cell as Excel shows it. Slow to import."""

import io
import re
import warnings
import zipfile
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.packaging.relationship import get_dependents
from openpyxl.utils.datetime import to_excel
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.xml.constants import REL_NS

from questions._content.records import UnreadableFile
from questions.formats import decoding, limits, xml_tree
from questions.formats._cell_formats import show_number
from questions.formats._grid import Look, Row, Sheet
from questions.formats.markup import maths

_ESCAPED_CHARACTER = re.compile(r"_x(00[01][0-9A-F]|005F)_")
_SCRIPTS = {"superscript": maths.superscript, "subscript": maths.subscript}
_MAX_STYLE_ELEMENTS = 200_000


def read(data: bytes, archive: zipfile.ZipFile) -> list[Sheet]:
    return _read_sheets(data, archive)[0]


def _read_sheets(data: bytes, archive: zipfile.ZipFile) -> tuple[list[Sheet], list[str]]:
    """The visible sheets that have any text, and the names of the hidden ones."""
    _check_parts(archive)
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, rich_text=True)
            with closing(book):
                reader = _Reader(archive)
                hidden = [s.title for s in book.worksheets if s.sheet_state != "visible"]
                found = [reader.read(s) for s in book.worksheets if s.sheet_state == "visible"]
    except UnreadableFile:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file.
        raise UnreadableFile(
            "The file is not an Excel workbook, or is damaged. Save it again as .xlsx or CSV."
        ) from error
    return [sheet for sheet in found if sheet.rows], hidden


def _check_parts(archive: zipfile.ZipFile) -> None:
    elements = 0
    for name in archive.namelist():
        if name.endswith((".xml", ".rels")):
            count = xml_tree.count_elements(archive.read(name))
            if name.endswith("styles.xml") and count > _MAX_STYLE_ELEMENTS:
                raise UnreadableFile("The workbook has too many cell styles. Save it as CSV.")
            elements += count
            limits.check_part_count(elements)


class _Parser(WorkSheetParser):
    """Not public, but openpyxl's streaming sheets hide hidden rows, merged cells and rich text,
    and its ordinary sheets build every cell of a merged range, however small the file."""

    def parse_cell(self, element: Any) -> Any:
        cell: Any = super().parse_cell(element)
        # A formula that was never calculated has no value: its text is what the author typed.
        formula = element.findtext(FORMULA_TAG)
        if cell["value"] is None and formula and element.get("t") != "str":
            cell["value"] = f"={formula}"
        return cell


class _Reader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive, self.parts, self.cell_count = archive, set(archive.namelist()), 0

    def read(self, sheet: Any) -> Sheet:
        @cache
        def style_of(number: int) -> tuple[Any, bool, str]:
            cell = ReadOnlyCell(sheet, 1, 1, None, style_id=number)
            return cell.font, _is_coloured(cell.fill), cell.number_format

        rows = []
        with sheet._get_source() as source:
            parser: Any = _Parser(source, sheet._shared_strings, data_only=True, rich_text=True)
            for number, cells in parser.parse():
                row = self._row(number, cells, style_of, sheet.parent.epoch)
                if parser.row_dimensions.pop(str(number), {}).get("hidden") in ("1", "true"):
                    row.doubts[None] = "The row is hidden in the workbook."
                rows += [row] if any(map(str.strip, row.cells)) else []
        for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
            self._fill_down(rows, merged)
        for number in self._rows_with_pictures(sheet._worksheet_path):
            if index := bisect_right(rows, number, key=lambda row: row.number):
                rows[index - 1].doubts[None] = "A picture or drawing on this row was not imported."
        return Sheet(sheet.title, rows)

    def _row(
        self, number: int, cells: list[Any], style_of: Callable[[int], Any], epoch: Any
    ) -> Row:
        row = Row(number, [])
        for cell in (cell for cell in cells if cell["value"] is not None):
            column, value = cell["column"] - 1, cell["value"]
            font, is_filled, number_format = style_of(cell["style_id"])
            runs = value if isinstance(value, CellRichText) else [value]
            fonts = [getattr(run, "font", font) for run in runs if str(run).strip()]
            if isinstance(value, str | bool | CellRichText):
                text = "".join(map(_run_text, runs))
            else:
                if not isinstance(value, int | float):
                    value = to_excel(value, epoch)  # type: ignore[no-untyped-call]
                if (shown := show_number(value, number_format, epoch)) is None:
                    row.doubts[column] = (
                        f"has the format “{number_format[:40]}”, which is not known"
                    )
                text = f"{value:.15g}" if shown is None else shown
            if any(each.strike for each in fonts):
                row.doubts[column] = "is struck out, wholly or in part"
            elif any(map(_is_symbols, fonts)):
                row.doubts[column] = "is in a font of symbols, and was read as letters"
            is_bold = bool(fonts) and all(each.b for each in fonts)
            if looks := (Look.BOLD,) * is_bold + (Look.FILLED,) * is_filled:
                row.looks[column] = looks
            self._put(row, column, text)
        return row

    def _put(self, row: Row, column: int, text: str) -> None:
        missing = max(column + 1 - len(row.cells), 0)
        self.cell_count += missing or 1
        limits.check_part_count(self.cell_count)
        row.cells.extend([""] * missing)
        row.cells[column] = text

    def _fill_down(self, rows: list[Row], merged: Any) -> None:
        """A cell merged over several rows belongs to each of them."""
        start, end = (
            bisect_right(rows, number, key=lambda row: row.number)
            for number in (merged.min_row, merged.max_row)
        )
        column = merged.min_col - 1
        if start and rows[start - 1].number == merged.min_row:
            for row in rows[start:end]:
                self._put(row, column, "".join(rows[start - 1].cells[column : column + 1]))

    def _rows_with_pictures(self, path: str) -> Iterator[int]:
        folder, _, name = path.rpartition("/")
        if (links := f"{folder}/_rels/{name}.rels") in self.parts:
            found = get_dependents(self.archive, links).find(f"{REL_NS}/drawing")
            for target in {link.target for link in found} & self.parts:
                drawing = xml_tree.parse(decoding.decode(self.archive.read(target)))
                yield from (int(row.text or 0) + 1 for row in drawing.iterfind(".//from/row"))


def _run_text(run: Any) -> str:
    text = decoding.clean(_ESCAPED_CHARACTER.sub(lambda m: chr(int(m[1], 16)), str(run)))
    script = _SCRIPTS.get(run.font.vertAlign) if hasattr(run, "font") else None
    if not script:
        return text
    # Beside other text, only this way of writing a formula is beyond doubt.
    return re.sub(r"\A\$(.*)\$\Z", r"\\(\1\\)", maths.place(script(text)))


def _is_symbols(font: Any) -> bool:
    name = (font.rFont if hasattr(font, "rFont") else font.name) or ""
    return name == "Symbol" or name.startswith(("Wingdings", "Webdings"))


def _is_coloured(fill: Any) -> bool:
    if getattr(fill, "patternType", None) != "solid":
        return False
    colour = fill.fgColor
    # The first colour of a theme is its background.
    is_white = colour.theme == 0 if colour.type == "theme" else str(colour.value).endswith("FFFFFF")
    return not is_white
