"""D2L Brightspace's CSV: a block of rows for each question, each named by its first cell."""

import re
from collections import defaultdict

from questions._content.records import Bank, Kind, OptionRecord, QuestionRecord
from questions.formats import limits, markup
from questions.formats._ranges import read_points
from questions.formats.entries.entry import _address, _excerpt, _paragraphs
from questions.formats.sheets import Row

_KINDS: dict[str, Kind] = {
    "MC": "single",
    "TF": "single",
    "MS": "multiple",
    "SA": "text",
    "M": "matching",
    "O": "ordering",
    "WR": "written",
    "LA": "written",
}
_KNOWN = {
    *("newquestion", "questiontext", "points", "image", "feedback", "answerkey"),
    *("option", "answer", "choice", "match", "item"),
    *("id", "title", "difficulty", "inputbox", "scoring"),
}
_HTML_FLAGS = ("html", "not html")
_LITERAL = re.compile(r"\^?((?:[^\\.^$*+?()\[\]{}|]|\\[^\w])+)\$?")
_WIDTH = 6


def recognises(rows: list[Row]) -> bool:
    return {"newquestion", "questiontext"} <= set(map(_name, rows[:200]))


def read(rows: list[Row]) -> Bank:
    bank = Bank(format_name="D2L Brightspace")
    blocks: list[list[Row]] = []
    for row in (row for row in rows if not _name(row).startswith("//")):
        if _name(row) == "newquestion":
            blocks.append([])
        if blocks:
            blocks[-1].append(row)
        else:
            bank.leave_unused(row.number, row._text)
    limits.check_question_count(len(blocks))
    for block in blocks:
        _Block(block).add_to(bank)
    for name in ("Title", "Difficulty"):
        if first := next((r for r in rows if _name(r) == name.lower() and any(r.cells[1:])), None):
            bank.leave_unused(first.number, f"Each question's “{name}” row")
    return bank


def _name(row: Row) -> str:
    return row.cells[0].replace(" ", "").lower()


class _Block:
    def __init__(self, rows: list[Row]) -> None:
        self.rows: defaultdict[str, list[list[str]]] = defaultdict(list)
        self.doubts: list[str] = []
        self.notes: list[str] = []
        for row in rows:
            self._file(row)
        self.code = self.rows["newquestion"][0][0].upper()
        self.convert = markup.converter_for(self._cell("questiontext"))
        excerpt = _excerpt((r.cells[0], " | ".join(filter(None, r.cells[1:]))) for r in rows)
        self.question = QuestionRecord("", line=rows[0].number, excerpt=excerpt)

    def _file(self, row: Row) -> None:
        name, written = _name(row), row.cells[0].strip()[:40]
        cells = [cell.strip() for cell in row.cells[1:]] + [""] * _WIDTH
        if name in ("true", "false"):
            self.rows["option"].append([cells[0], name.title(), "", *cells[1:]])
        elif name in _KNOWN:
            self.rows[name].append(cells)
        elif any(cells):
            self.notes.append(f"The row “{written}” was left out.")
        elif name not in ("hint", "initialtext"):
            self.doubts.append(f"“{written}” names no row. A text of several lines needs quotes.")

    def add_to(self, bank: Bank) -> None:
        question = self.question
        if self.code not in _KINDS:
            bank.skip_unsupported(question.line, self.code)
            return
        question.kind = _KINDS[self.code]
        image = _address(self._cell("image"))
        question.stem = _paragraphs(self._text("questiontext"), image and f"![]({image})")
        question.explanation = _paragraphs(self._text("answerkey"), self._text("feedback"))
        if (points := read_points(self._cell("points") or "1")) is None:
            self.notes.append(f"“{self._cell('points')[:40]}” is not a number of points.")
        else:
            question.points = points
        if question.is_choice:
            self._read_options()
        elif question.kind == "text":
            self._read_accepted()
        elif question.kind == "matching":
            self._read_pairs()
        elif question.kind == "ordering":
            question.options = [self._option(c[0], c[1], c[2]) for c in self.rows["item"]]
            question.answers = [option.text for option in question.options]
        bank.add(question, *self.doubts, notes=self.notes)

    def _cell(self, name: str) -> str:
        return next((cell for cells in self.rows[name] for cell in cells if cell), "")

    def _text(self, name: str) -> str:
        cells = [cell for cells in self.rows[name] for cell in cells if cell]
        flag = cells.pop() if cells[1:] and cells[-1].lower() in _HTML_FLAGS else ""
        if cells[1:]:
            self.doubts.append(
                f"“{cells[1][:40]}” is in a cell of its own. A text that holds the separator "
                "needs quotes around it."
            )
        return self._markdown(", ".join(cells), flag)

    def _markdown(self, text: str, flag: str) -> str:
        if flag.lower() == "html":
            return markup.from_html(text)
        return markup.from_typed(text) if flag.lower() == "not html" else self.convert(text)

    def _option(self, text: str, flag: str, why: str = "", key: bool = False) -> OptionRecord:
        if flag.lower() not in ("", *_HTML_FLAGS):
            self.doubts.append(f"“{flag[:40]}” stands where only “HTML” may. Is a quote missing?")
        return OptionRecord(self._markdown(text, flag), key, self.convert(why))

    def _is_key(self, cell: str, text: str) -> bool:
        """In a multi-select question any weight makes a key. In others, only all of it does."""
        weight = read_points(cell.removesuffix("%") or "0")
        if weight is None:
            self.doubts.append(f"The weight of “{text[:40]}” is not a number.")
        elif 0 < weight < 100 and self.code != "MS":
            self.notes.append(f"“{text[:40]}” earns {weight:g}% in the file, and nothing here.")
        else:
            return weight > 0
        return False

    def _read_options(self) -> None:
        question = self.question
        for weight, text, flag, *feedback in self.rows["option"]:
            is_key = self._is_key(weight, text)
            question.options.append(self._option(text, flag, feedback[0] or feedback[1], is_key))
        question.keep_order = self.code == "TF"
        if self.code != "MS" and sum(option.correct for option in question.options) > 1:
            self.doubts.append(f"The type {self.code} takes one answer, but several earn 100%.")

    def _read_accepted(self) -> None:
        for weight, text, flag, *_ in self.rows["answer"]:
            if not self._is_key(weight, text):
                continue
            if flag.lower() != "regexp":
                self.question.answers.append(text)
            elif words := _words_matched(text):
                self.question.answers += words
            else:
                self.doubts.append(
                    f"“{text[:40]}” is a regular expression. List the answers that it accepts."
                )

    def _read_pairs(self) -> None:
        question, listed = self.question, self.rows["choice"]
        choices = {number: self._option(text, flag).text for number, text, flag, *_ in listed}
        if len(choices) < len(listed):
            self.doubts.append("Two choices have the same number.")
        question.options = list(map(OptionRecord, dict.fromkeys(choices.values())))
        for number, text, flag, *_ in self.rows["match"]:
            if number in choices:
                question.answers.append([self._option(text, flag).text, choices[number]])
            else:
                missing = f"“{text[:40]}” names the choice “{number[:9]}”, which is missing."
                self.doubts.append(missing)


def _words_matched(pattern: str) -> list[str]:
    """If a regular expression only lists them, as "^(grey|gray)$" does."""
    grouped = re.fullmatch(r"\^?\((?:\?:)?([^()]*)\)\$?", pattern := pattern.removeprefix("(?i)"))
    words = [_LITERAL.fullmatch(part) for part in (grouped[1] if grouped else pattern).split("|")]
    return [re.sub(r"\\(.)", r"\1", word[1]) for word in words if word] if all(words) else []
