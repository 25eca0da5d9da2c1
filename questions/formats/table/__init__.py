"""One question to a row, in CSV, TSV or an Excel workbook.

A row with options and a key that picks among them is a choice question, whatever its type says. A
hidden row, a picture on the row, struck-out text or an error value makes a draft.
"""

from questions.formats.table.reader import read_text, read_workbook, recognises_text
from questions.formats.table.writer import write

__all__ = ["read_text", "read_workbook", "recognises_text", "write"]
