"""Tables as downloads. Whatever a cell says, a spreadsheet shows it as text and never runs it."""

import csv
import io
from collections.abc import Iterable, Sequence

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from questions.formats import sheets

Rows = Iterable[Sequence[str | float | None]]


def csv_download(name: str, rows: Rows) -> HttpResponse:
    return _download(sheets.write(rows), name, "csv", "text/csv; charset=utf-8")


class _Mark(str):
    """A sign that the importing program expects just so, such as "-". Never a user's text."""


def _csv_for_a_program(name: str, rows: Rows) -> HttpResponse:
    """Without the byte order mark, which a strict reader will not have before a quotation mark."""
    output = io.StringIO()
    csv.writer(output, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [sheets.guard(c) if isinstance(c, str) and not isinstance(c, _Mark) else c for c in row]
        for row in rows
    )
    return _download(output.getvalue().encode(), name, "csv", "text/csv; charset=utf-8")


def xlsx_download(name: str, rows: Rows) -> HttpResponse:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell, WriteOnlyCell

    def text(value: str) -> Cell:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value))
        # openpyxl takes a leading "=" for a formula.
        cell.data_type = "s"
        return cell

    # It then keeps no row in memory.
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Sheet")
    sheet.freeze_panes = "B2"
    sheet.column_dimensions["A"].width = 28
    for row in rows:
        sheet.append([text(value) if isinstance(value, str) else value for value in row])
    workbook.save(content := io.BytesIO())
    media_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    return _download(content.getvalue(), name, "xlsx", media_type)


def _download(content: bytes, name: str, extension: str, media_type: str) -> HttpResponse:
    disposition = content_disposition_header(
        True, f"{slugify(name, allow_unicode=True)}.{extension}"
    )
    return HttpResponse(content, media_type, headers={"Content-Disposition": disposition})
