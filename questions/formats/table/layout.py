"""Which column of a table holds what: told by its header or, failing that, by its cells."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from questions._content.columns import letter_of
from questions.formats.entries import KeyHabits
from questions.formats.entries._neighbours import counts_questions, may_be_key, settle_options
from questions.formats.entries._types import TRUE_OR_FALSE, is_one_of, kind_named
from questions.formats.entries.entry import flag, truth
from questions.formats.entries.names import Name, Role, understand
from questions.formats.sheets import Row

MAX_TITLE_ROWS = 30
_MAX_COLUMNS = 250
_SHORT_KEY = re.compile(r"[A-Ha-h1-8](?: ?[,;] ?[A-Ha-h1-8])*|0")
_POSITION_WORDS = re.compile(r"\b(?:index|idx|number|num|no|letter|option|choose|response)\b")


@dataclass(frozen=True, slots=True)
class Layout:
    names: list[Name]
    header: Row | None
    # The index of the first row of questions.
    start: int

    def columns(self, role: Role) -> list[int]:
        """The columns with this role. Those with vague names count only if there is no other."""
        found = [index for index, name in enumerate(self.names) if name.role is role]
        return [index for index in found if not self.names[index].weak] or found

    def _title(self, column: int) -> str:
        written = " ".join(cell(self.header, column)[:60].split()) if self.header else ""
        return written or f"Column {letter_of(column)}"

    def key_habits(self) -> KeyHabits:
        labels = {self.names[index].label for index in self.columns(Role.OPTION)}
        words = " ".join(self.names[index].words for index in self.columns(Role.KEY))
        return KeyHabits(
            first_number=0 if "0" in labels else 1,
            first_number_is_stated="1" in labels and "index" not in words,
            positions=bool(_POSITION_WORDS.search(words)),
            texts="text" in words,
        )


def cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def find_header(rows: list[Row]) -> Layout | None:
    found = (_as_header(rows, index) for index in range(min(len(rows), MAX_TITLE_ROWS)))
    layout = next(filter(None, found), None)
    if layout and layout.header and rows[layout.start :]:
        # A header of two rows repeats its merged cells, and the lower row is the more exact.
        stem = layout.columns(Role.STEM)[0]
        if cell(rows[layout.start], stem) == cell(layout.header, stem):
            return _as_header(rows, layout.start) or layout
    return layout


def _as_header(rows: list[Row], index: int) -> Layout | None:
    row, body = rows[index], rows[index + 1 : index + 51]
    # A line of code such as `{ question: "Why?", answer: 1 }` is not a header.
    if len(row.cells) < 2 or "{" in row.cells[0]:
        return None
    names = settle_options([understand(text) for text in row.cells[:_MAX_COLUMNS]])
    layout = Layout(_settle_names(names, row, body), row, index + 1)
    return layout if _describes_questions(layout, body) else None


def _settle_names(names: list[Name], header: Row, body: list[Row]) -> list[Name]:
    """Resolve the names whose meaning depends on their neighbours or on their cells."""
    roles = Counter(name.role for name in names)
    answers = [i for i, name in enumerate(names) if name.role is Role.KEY and name.weak]
    if len(answers) > 1 and not roles[Role.OPTION]:
        names = [Name(Role.OPTION, n.words) if i in answers else n for i, n in enumerate(names)]
    has_keys = any(_filled(body, i) for i, name in enumerate(names) if name.role is Role.KEY)
    for index, name in enumerate(names):
        if name.role is Role.OPTIONS and roles[Role.OPTION] > 1:
            names[index] = Name(Role.KEY, name.words, weak=True)
        elif name.role is Role.STEM and roles[Role.STEM] > 1:
            is_serial = _are_serial_numbers(_filled(body, index))
            names[index] = Name(Role.NUMBER, name.words, weak=True) if is_serial else name
        elif name.role is Role.OPTION and name.label == "n" and roles[Role.OPTION] < 3:
            names[index] = Name(Role.IGNORED, "n")
        elif not has_keys and may_be_key(name) and not counts_questions(_filled(body, index)):
            names[index] = Name(Role.KEY, name.words)
    if not roles[Role.STEM] and roles[Role.KEY] and roles[Role.OPTION] > 1:
        unknown = (i for i, name in enumerate(names) if name.role is Role.UNKNOWN)
        if (stem := next((i for i in unknown if _holds_sentences(body, i)), None)) is not None:
            names[stem] = Name(Role.STEM, names[stem].words, weak=True)
    # A header merged across the options leaves the cells to its right empty.
    for left, right in pairwise(range(len(names))):
        spans = names[left].role in (Role.OPTIONS, Role.OPTION) and not names[left].label
        if spans and not header.cells[right].strip() and _filled(body, right):
            names[left] = names[right] = Name(Role.OPTION, names[left].words)
    return names


def _filled(rows: list[Row], column: int) -> list[str]:
    return [text for row in rows if (text := cell(row, column).strip())]


def _holds_sentences(rows: list[Row], column: int) -> bool:
    texts = _filled(rows, column)
    return bool(texts) and _mostly([" " in text or text.endswith(("?", "？")) for text in texts])


def _are_serial_numbers(texts: list[str]) -> bool:
    return all(re.fullmatch(r"\w{0,8} ?[0-9]{1,6}\.?", text) for text in texts)


def _describes_questions(layout: Layout, body: list[Row]) -> bool:
    stems, key = layout.columns(Role.STEM), layout.columns(Role.KEY)
    options = layout.columns(Role.OPTION)
    if not stems:
        return False
    types = layout.columns(Role.TYPE)
    if types and any(kind_named(t) or is_one_of(TRUE_OR_FALSE, t) for t in _filled(body, types[0])):
        return bool(key or options) or not layout.names[stems[0]].weak
    if not key:
        return len(options) > 1 and not layout.names[stems[0]].weak
    if options or layout.columns(Role.OPTIONS) or layout.columns(Role.WRONG_ANSWER):
        return True
    truths = [truth(text) is not None for text in _filled(body, key[0])]
    return 2 * sum(truths) > len(truths)


def marks_options(rows: list[Row], column: int) -> bool:
    """Whether a column holds only ticks and crosses."""
    return all(flag(cell(row, column)) is not None for row in rows)


def lacks_stem_column(rows: list[Row]) -> bool:
    """Whether a header near the top names options and a key, but no question."""
    for row in rows[:MAX_TITLE_ROWS]:
        names = [understand(text) for text in row.cells[:_MAX_COLUMNS]]
        options = sum(name.role is Role.OPTION and len(name.words) > 2 for name in names)
        if options > 1 and any(name.role is Role.KEY for name in names):
            return True
    return False


def infer(rows: list[Row]) -> Layout | None:
    """A table without a known header: a question, its options, its key, perhaps an explanation."""
    sample = rows[:50]
    body = sample[1:] or sample
    width = min(max((len(row.cells) for row in body), default=0), _MAX_COLUMNS)
    stem = next((column for column in range(min(width, 3)) if _holds_sentences(body, column)), None)
    if stem is None or lacks_stem_column(rows):
        return None
    keyed = (
        c for c in range(width - 1, stem + 2, -1) if _mostly([_is_key(r, stem, c) for r in body])
    )
    key = next(keyed, None)
    if key is None or width > key + 3:
        return None
    roles = [*[Role.IGNORED] * stem, Role.STEM, *[Role.OPTION] * (key - stem - 1), Role.KEY]
    roles += [Role.EXPLANATION, Role.UNKNOWN][: width - key - 1]
    start = 0 if _is_key(sample[0], stem, key) else 1
    return Layout([Name(role, "") for role in roles], None, start)


def _unnamed(rows: list[Row]) -> Layout:
    """For the instructor to fill in. The header is taken to be the first of the fullest rows."""
    top = rows[:MAX_TITLE_ROWS]
    filled = [sum(bool(text.strip()) for text in row.cells) for row in top]
    index = next(index for index, count in enumerate(filled) if 2 * count > max(filled))
    names = [understand(text) for text in top[index].cells[:_MAX_COLUMNS]]
    return Layout(names, top[index], index + 1)


def _is_key(row: Row, stem: int, column: int) -> bool:
    text = cell(row, column).strip()
    options = map(str.strip, row.cells[stem + 1 : column])
    return bool(text) and (bool(_SHORT_KEY.fullmatch(text)) or text in options)


def _mostly(checks: list[bool]) -> bool:
    return sum(checks) >= 0.75 * len(checks)
