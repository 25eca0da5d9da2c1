"""Stage 5: lift out lists and tables of keys, such as an "Answer key" at the end."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from questions.formats.text import vocabulary as words
from questions.formats.text._cues import blank, line_above
from questions.formats.text._ledger import KEY_LIST, use
from questions.formats.text.classify import EARLY_LETTER, reclassify
from questions.formats.text.headings import is_section, without_section_label
from questions.formats.text.inline import table_cells
from questions.formats.text.lines import _OWN_KEY, Kind, Line, content_after, content_before
from questions.formats.text.option_lists import OptionList
from questions.formats.text.patterns import any_phrase, caseless, narrow
from questions.formats.text.styled import Styled
from questions.formats.text.unfold import unfold_key

_TRUTH = rf"(?i:{any_phrase(words.TRUE, words.FALSE)})"
_MORE_LETTERS = rf"(?:(?:[,&/] ?| and | & ){EARLY_LETTER}(?!\w)){{0,7}}"
_LETTERS = rf"\(?(?:{_TRUTH}|[A-H]{{2,6}}|{EARLY_LETTER}{_MORE_LETTERS})(?!\w)\)?"
_IS_KEY = re.compile(rf"{_LETTERS}\.?")
_OPENS_WITH_KEY = re.compile(rf"{_LETTERS}(?:$|(?<=\))|[.:,](?:\s|$)|\s++[-–—(]|\t)")
_PAIR = re.compile(rf"(?:Q\.?\s?)?(\d{{1,4}})\s?[-.):–=、]{{0,2}}\s*+({_LETTERS})[.,;|·•\s]*+")
_RANGE = re.compile(r"(\d{1,4})\s?[-–~]{1,2}\s?(\d{1,4})[.:\s]*+((?>[A-H][\s,]*+)++)")
_NUMBER_CELL = re.compile(r"(?:[^\W\d]{1,8}\.? ?)?(\d{1,4})[.)]?")
_HEADING = caseless(rf"(?<!\w){any_phrase(words.ANSWER_LIST, words.KEY)}(?!\w)")
_SURE_HEADING = caseless(rf"\W*{any_phrase(words.ANSWER_LIST)}(?: (?:and|&|with) \w+)?\W*")


@dataclass(slots=True)
class Entry:
    number: int
    # A key, then whatever explains it.
    lines: list[Line]
    # Whether it plainly gives a key. Under a heading, an entry may also be an option's text.
    is_plain: bool = True


@dataclass(slots=True)
class AnswerList:
    start: int
    stop: int
    entries: list[Entry] = field(default_factory=list)


def lift_answer_lists(lines: list[Line], option_lists: list[OptionList]) -> list[AnswerList]:
    """Find the lists, and blank their lines so that they are not taken for questions."""
    finder = _Finder(lines, option_lists)
    found: list[AnswerList] = []
    index = 0
    while index < len(lines):
        if answers := finder.read_at(index):
            found.append(answers)
        index = answers.stop if answers else index + 1
    for answers in found:
        lifted = lines[answers.start : answers.stop]
        use(lifted, "", KEY_LIST)
        use(filter(_is_row, lifted), "key")
        use(lifted[:1] if not _entries(lines, answers.start) else [], "section")
        lines[answers.start : answers.stop] = map(blank, lifted)
        lines[answers.start].kind = Kind.RULE
    return found


class _Finder:
    def __init__(self, lines: list[Line], option_lists: list[OptionList]) -> None:
        self.lines = lines
        self.list_starts = {
            each.start for each in option_lists if lines[each.start].kind is not Kind.NUMBER
        }
        self.items = {index for each in option_lists for index in each.items}
        self.last_list = max(self.list_starts, default=-1)
        # Whether a question has begun whose options are still to come.
        self.is_in_stem = True
        self.failed_until = 0

    def read_at(self, index: int) -> AnswerList | None:
        line = self.lines[index]
        if not line.has_content or line.label == _OWN_KEY:
            return None
        answers = self._begin(index) if index >= self.failed_until else None
        if index in self.items:
            self.is_in_stem = False
        elif line.kind in (Kind.NUMBER, Kind.TITLE, Kind.HEADING) and not answers:
            self.is_in_stem = True
        return answers

    def _begin(self, index: int) -> AnswerList | None:
        entries = [] if index in self.items else _entries(self.lines, index)
        if not entries or (above := content_before(self.lines, index)) is None:
            return None
        heading = self._heading(above)
        is_announced = heading is not None and bool(
            _SURE_HEADING.fullmatch(narrow(self.lines[heading].whole.text))
        )
        if not is_announced and not (
            entries[0].is_plain and self._may_stand_here(index, above, heading)
        ):
            return None
        answers = self._read(index)
        is_labelled = _HEADING.match(self.lines[index].body.text)
        if len(answers.entries) < (1 if is_announced or is_labelled else 2):
            self.failed_until = answers.stop
            return None
        answers.start = index if heading is None else heading
        return answers

    def _heading(self, above: int | None) -> int | None:
        """The heading of a list, which the name of a part or a table's header may follow."""
        for _ in range(3):
            if above is None or above in self.items:
                break
            line = self.lines[above]
            text = narrow(line.whole.text)
            if line.kind in (Kind.NUMBER, Kind.TITLE) or (line.kind is Kind.KEY and line.body):
                break
            is_title = line.kind is not Kind.TEXT or not text.endswith((".", "?"))
            if len(text) <= 80 and is_title and _HEADING.search(text):
                return above
            above = content_before(self.lines, above)
        return None

    def _may_stand_here(self, index: int, above: int, heading: int | None) -> bool:
        """Pairs such as "1-B, 2-A" are also the text of an option, or a matching question's key."""
        if above in self.items and not self.lines[above].body:
            return False
        key = self.lines[index if heading is None else heading]
        if key.kind is Kind.KEY and not key.heading:
            return not self.is_in_stem or key.label in words.ANSWER_LIST
        return not self.is_in_stem or heading is not None or index > self.last_list >= 0

    def _read(self, start: int) -> AnswerList:
        found: list[tuple[int, Entry]] = []
        entry: Entry | None = None
        for index in range(start, len(self.lines)):
            line = self.lines[index]
            if index in self.list_starts and self._is_question(index, entry):
                return self._before_questions(start, found, index)
            entries = _entries(self.lines, index)
            if entries and not (entry and self._is_step(index, entries[0], found[-1])):
                found += ((index, each) for each in entries)
                # What follows a table or a row of keys explains no one of them.
                entry = entries[-1] if len(entries) == 1 else None
            elif is_section(line) or line.kind is Kind.RULE:
                entry = None
            elif entry and not _is_row(line):
                _extend(entry, line)
        return AnswerList(start, len(self.lines), [each for _, each in found])

    def _is_question(self, options: int, entry: Entry | None) -> bool:
        """Whether a lettered list is a question's options, and not an entry's rationales."""
        lead = line_above(self.lines, options)
        is_asked = self.lines[options].kind is Kind.CHECKBOX or lead.whole.text.endswith("?")
        return entry is None or not entry.is_plain or is_asked

    def _is_step(self, index: int, entry: Entry, above: tuple[int, Entry]) -> bool:
        """Whether a numbered line belongs to the explanation of the entry above it."""
        line, (position, last) = self.lines[index], above
        if entry.is_plain or not last.is_plain or line.kind is Kind.TITLE or "?" in line.whole.text:
            return False
        steps = (each.number for each in reversed(last.lines[-20:]) if each.kind is Kind.NUMBER)
        if self.lines[position].kind is Kind.TITLE or next(steps, None) == entry.number - 1:
            return True
        is_question = content_after(self.lines, index) in self.list_starts
        return not is_question and entry.number <= last.number

    def _before_questions(
        self, start: int, found: list[tuple[int, Entry]], stop: int
    ) -> AnswerList:
        """End a list where more questions turn out to have begun."""
        if found and not found[-1][1].is_plain:
            stop = found.pop()[0]
        else:
            stop = content_before(self.lines, stop) or stop
        while len(found) > 1 and found[0][1].is_plain and not found[-1][1].is_plain:
            stop = found.pop()[0]
        if not found or found[-1][0] >= stop:
            return AnswerList(start, max(stop, start + 1))
        position, last = found[-1]
        stop = next((i for i in range(position + 1, stop) if is_section(self.lines[i])), stop)
        beyond = {id(line) for line in self.lines[stop : stop + len(last.lines)]}
        last.lines = [line for line in last.lines if id(line) not in beyond]
        return AnswerList(start, stop, [entry for _, entry in found])


def _extend(entry: Entry, line: Line) -> None:
    if line.kind is Kind.KEY and not entry.is_plain:
        # The entry began by repeating its question.
        entry.lines, entry.is_plain = [], True
    entry.lines.append(line)


def _entries(lines: list[Line], index: int) -> list[Entry]:
    line = lines[index]
    if line.kind is Kind.BLOCK:
        is_table = not line.whole.text.startswith(("```", "~~~", "$$"))
        return list(_from_rows(line, table_cells(line.whole.text))) if is_table else []
    if line.kind not in (Kind.NUMBER, Kind.TITLE, Kind.TEXT, Kind.KEY, Kind.BULLET, Kind.HEADING):
        return []
    written = line.body if line.kind in (Kind.KEY, Kind.BULLET) else line.whole
    text = narrow(written.text)
    pairs = written.cut(len(text) - len(without_section_label(text)))
    if entries := _from_pairs(line, pairs) or _across(lines, index):
        return entries
    if line.kind is Kind.BULLET and text[:1] in "0123456789Q":
        line = reclassify(line, line.body)
    if line.kind in (Kind.NUMBER, Kind.TITLE) and line.number is not None:
        return [_numbered(line, line.number)]
    return []


def _across(lines: list[Line], index: int) -> list[Entry]:
    """A row of numbers above a row of keys, from a PDF or typed with tabs."""
    numbers = lines[index].whole.text.split()
    if len(numbers) < 3 or not numbers[-1].isdigit() or not numbers[-2].isdigit():
        return []
    below = content_after(lines, index)
    keys = [] if below is None else lines[below].whole.text.split()
    rows = [[Styled(cell) for cell in row] for row in (numbers, keys)]
    return list(_from_rows(lines[index], rows)) if len(keys) == len(numbers) else []


def _numbered(line: Line, number: int) -> Entry:
    inner = reclassify(line, line.body)
    if inner.kind is Kind.KEY:
        return Entry(number, unfold_key(inner))
    is_plain = bool(_OPENS_WITH_KEY.match(narrow(line.body.text)))
    return Entry(number, [_key_line(line, line.body)], is_plain)


def _key_line(line: Line, key: Styled) -> Line:
    return replace(line, kind=Kind.KEY, whole=key, body=key, label="", shape=":", heading=0)


def _from_pairs(line: Line, written: Styled) -> list[Entry]:
    """A line that holds nothing but "1-B, 2-C" or "1-5 BCADA"."""
    entries: list[Entry] = []
    text, position = narrow(written.text), 0
    while position < len(text):
        if match := _PAIR.match(text, position):
            entries.append(Entry(int(match[1]), [_key_line(line, written.cut(*match.span(2)))]))
        elif match := _RANGE.match(text, position):
            numbers, keys = range(int(match[1]), int(match[2]) + 1), re.findall(r"\w", match[3])
            if len(numbers) != len(keys):
                return []
            entries += (
                Entry(n, [_key_line(line, Styled(k))]) for n, k in zip(numbers, keys, strict=True)
            )
        else:
            return []
        position = match.end()
    return entries


def _is_row(line: Line) -> bool:
    cells = line.whole.text.split()
    return len(cells) > 2 and all(_IS_KEY.fullmatch(cell) for cell in cells[1:])


def _from_rows(line: Line, rows: list[list[Styled]]) -> Iterator[Entry]:
    for row, below in pairwise([*rows, []]):
        across = [
            Entry(number, [_key_line(line, key)])
            for cell, key in zip(row, below, strict=False)
            if (number := _number_in(cell)) is not None and _IS_KEY.fullmatch(key.text)
        ]
        yield from across if len(row) == len(below) and len(across) > 1 else _along(line, row)


def _along(line: Line, row: list[Styled]) -> list[Entry]:
    """The entries of a row of cells: a number, its key, then a reason or the next number."""
    entries: list[Entry] = []
    number, is_explaining = None, False
    for cell in filter(None, row):
        if pairs := _from_pairs(line, cell):
            entries += pairs
        elif (found := _number_in(cell)) is not None and number is None:
            number, is_explaining = found, False
        elif number is not None and _OPENS_WITH_KEY.match(narrow(cell.text)):
            entries.append(Entry(number, [_key_line(line, cell)]))
            number, is_explaining = None, True
        elif found is not None:
            number = found
        elif is_explaining:
            entries[-1].lines.append(
                replace(line, kind=Kind.TEXT, whole=cell, body=cell, starts_paragraph=True)
            )
    return entries


def _number_in(cell: Styled) -> int | None:
    number = _NUMBER_CELL.fullmatch(narrow(cell.text))
    return int(number[1]) if number else None
