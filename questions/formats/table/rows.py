"""The rows under a header, as entries."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from questions.formats import limits, sheets
from questions.formats._ranges import read_points
from questions.formats.entries import Choice, Entry
from questions.formats.entries._neighbours import is_answer, position_of, settle_title
from questions.formats.entries.entry import _PICTURE_FILE, _excerpt, flag, split_options, split_tags
from questions.formats.entries.names import Role, understand
from questions.formats.sheets import Row
from questions.formats.table.layout import Layout, _filled, cell, marks_options

_SINGLE_FIELDS = (
    *(Role.STEM, Role.PASSAGE, Role.CODE, Role.IMAGE, Role.TYPE, Role.DOMAIN, Role.SOURCE),
    *(Role.ID, Role.NUMBER, Role.STATUS, Role.ORDER, Role.TEXT_FORMAT, Role.IMAGE_DESCRIPTION),
    *(Role.POINTS, Role.TOLERANCE, Role.EXACT_CASE, Role.MODEL_ANSWER, Role.ANSWER_LINES),
)
# Templates describe each column in the row below the header.
_INSTRUCTION = re.compile(r"\((?:required|optional)\b", re.IGNORECASE)
_RULE = re.compile(r"\s*(?::?-{3,}:?\s*)?")


class RowReader:
    def __init__(self, layout: Layout, rows: list[Row]) -> None:
        self.layout = layout
        self._header = _names_in(layout.header) if layout.header else []
        self.rows = [row for row in rows[layout.start :] if not self._is_heading(row)]
        self.columns = {role: layout.columns(role) for role in Role}
        self.options = self.columns[Role.OPTION]
        self._slots = self._option_slots()
        self.rationales = self._beside_options(Role.RATIONALE, Role.EXPLANATION)
        self.flags = self._beside_options(Role.KEY, Role.KEY)
        are_flags = all(marks_options(self.rows, column) for column in self.flags.values())
        if not are_flags or len(self.flags) < len(self.options):
            self.flags = {}
        self.one_option_per_row = len(self.options) == 1
        taken = {*self.flags.values(), *self.rationales.values()}
        keys = [
            column
            for column, name in enumerate(layout.names)
            if name.role is Role.KEY and column not in taken
            if column in self.columns[Role.KEY] or is_answer(name.words)
        ]
        # Of several, the one that most rows fill in is the table's own.
        self.keys = sorted(keys, key=lambda c: (layout.names[c].weak, -len(_filled(self.rows, c))))
        self.explanations = [c for c in self.columns[Role.EXPLANATION] if c not in taken]
        # For each column, the rows whose cell went into no question; and the columns of the rest.
        self._passed_over: defaultdict[int, list[Row]] = defaultdict(list)
        self._used: set[int] = set()
        self._taken: set[int] = set()

    def entries(self) -> Iterator[Entry]:
        previous, count, other_header = None, 0, None
        for row in self.rows:
            if self._is_other_header(row):
                other_header = row.number
                continue
            entry = self._entry(row)
            if not (entry[Role.STEM].strip() or entry._listed):
                # Templates number their empty rows.
                self._account_for(row, {*self.columns[Role.NUMBER], *self.columns[Role.ID]})
                continue
            self._account_for(row, self._taken)
            if other_header:
                entry.doubts.append(f"The header on row {other_header} has other columns.")
            stem = entry[Role.STEM]
            if self.one_option_per_row and previous and stem in ("", previous[Role.STEM]):
                self._continue(previous, entry, row)
                continue
            count += 1
            limits.check_question_count(count)
            previous = entry
            yield entry

    def _continue(self, question: Entry, entry: Entry, row: Row) -> None:
        """Take in the row of a further option."""
        question.choices += entry.choices
        question.doubts += entry.doubts
        if len(question.choices) > 2 * limits.MAX_OPTIONS:
            return
        question.excerpt += f"\n{entry.excerpt}"
        question.key += (key for key in entry.key if key not in question.key)
        question.tags += entry.tags
        for role, text in entry.fields.items():
            if not question[role].strip():
                question.fields[role] = text
            elif role is Role.POINTS:
                # Points that differ from row to row are the options' own.
                question.fields[role] = max(question[role], text, key=lambda p: read_points(p) or 0)
            elif text not in ("", question[role]) and role not in (Role.ID, Role.NUMBER):
                self._passed_over[self.columns[role][0]].append(row)

    def _account_for(self, row: Row, taken: set[int]) -> None:
        for column, text in enumerate(row.cells):
            if text.strip() and column in taken:
                self._used.add(column)
            elif text.strip():
                self._passed_over[column].append(row)

    def _is_heading(self, row: Row) -> bool:
        return (
            _names_in(row) == self._header
            or all(map(_RULE.fullmatch, row.cells))
            or sum(bool(_INSTRUCTION.search(text)) for text in row.cells) > 3
        )

    def _is_other_header(self, row: Row) -> bool:
        shared = set(filter(None, _names_in(row))).intersection(self._header)
        return len(shared) > 2 and any(understand(name).role is Role.STEM for name in shared)

    def _option_slots(self) -> list[int | None]:
        """The options' columns in order, with None for a missing one, as keys still count it."""
        places = {position_of(self.layout.names[c].label): c for c in self.options}
        known = sorted(place for place in places if place is not None)
        if len(known) < max(len(self.options), 2) or known[-1] - known[0] > limits.MAX_OPTIONS:
            return list(self.options)
        return [
            places.get(place) for place in range(1 if known[0] == 2 else known[0], known[-1] + 1)
        ]

    def _beside_options(self, labelled: Role, repeated: Role) -> dict[int, int]:
        """For each option's column, the one that belongs to it by its label or by following it."""
        names, own = self.layout.names, self.columns[labelled]
        if by_label := {position_of(names[c].label): c for c in own if names[c].label}:
            places = {option: position_of(names[option].label) for option in self.options}
            return {
                option: by_label[place] for option, place in places.items() if place in by_label
            }
        # Only an instructor's correction gives a rationale no label.
        is_corrected = labelled is Role.RATIONALE and bool(own)
        if is_corrected and len(own) == len(self.options):
            return dict(zip(self.options, own, strict=True))
        following, role = {}, labelled if is_corrected else repeated
        for option, end in zip(self.options, [*self.options[1:], len(names)], strict=False):
            between = (c for c in range(option + 1, end) if names[c].role is role)
            if (column := next(between, None)) is not None:
                following[option] = column
        return following if is_corrected or len(following) == len(self.options) else {}

    def _entry(self, row: Row) -> Entry:
        self._taken = set()
        entry = Entry(row.number)
        entry.excerpt = _excerpt((self.layout._title(c), t) for c, t in enumerate(row.cells) if t)
        entry.fields[Role.TEXT_FORMAT] = self._first(row, Role.TEXT_FORMAT)
        if entry.is_markdown:
            row = replace(row, cells=[sheets.unguard(text) for text in row.cells])
        entry.fields = {role: text for role in _SINGLE_FIELDS if (text := self._first(row, role))}
        stems = self.columns[Role.STEM]
        settle_title(entry, [(self.layout.names[c], cell(row, c)) for c in stems])
        self._taken -= set(stems)
        self._texts(row, [c for c in stems if cell(row, c).strip() in entry[Role.STEM]])
        entry.fields[Role.EXPLANATION] = "\n\n".join(self._texts(row, self.explanations))
        entry.choices = [self._choice(row, column) for column in self._slots]
        if not entry._listed:
            listed = split_options(self._first(row, Role.OPTIONS))
            entry.choices = list(map(Choice, listed)) or entry.choices
        self._add_keys(entry, row)
        wrong = self.columns[Role.WRONG_ANSWER]
        entry.wrong_answers = self._texts(row, wrong)
        if len(wrong) == 1 and self.layout.names[wrong[0]].words.endswith("s"):
            entry.wrong_answers = split_options(cell(row, wrong[0]))
        entry.tags = [tag for column in self.columns[Role.TAGS] for tag in self._tags(row, column)]
        entry.doubts += self._doubts(row)
        return entry

    def _add_keys(self, entry: Entry, row: Row) -> None:
        # "Correct 1" and "Correct 2" make a list; "Correct letter" and "Correct text" repeat it.
        names = self.layout.names
        filled = [column for column in self.keys if cell(row, column).strip()]
        own = [c for c in filled if names[c].label and names[filled[0]].label] or filled[:1]
        entry.key = [text.strip() for text in self._texts(row, sorted(own))]
        entry.second_keys = self._texts(row, [column for column in filled if column not in own])

    def _tags(self, row: Row, column: int) -> list[str]:
        """A number means nothing without its column's name, as in "Week 3"."""
        tags = split_tags("".join(self._texts(row, [column])))
        is_named = understand(title := self.layout._title(column)).role is not Role.TAGS
        return [f"{title} {tag}" if is_named and tag.isdigit() else tag for tag in tags]

    def _doubts(self, row: Row) -> Iterator[str]:
        if self.layout.header and any(map(str.strip, row.cells[len(self.layout.header.cells) :])):
            yield (
                "The row has more cells than the header. A text that holds the separator "
                "needs quotes around it."
            )
        for column, doubt in row.doubts.items():
            if column is None:
                yield doubt
            elif column in self._taken:
                yield f"The cell under “{self.layout._title(column)}” {doubt}."
        for column, text in enumerate(row.cells):
            if column not in self._taken and _PICTURE_FILE.fullmatch(text):
                yield f"The picture under “{self.layout._title(column)}” was left out."

    def _first(self, row: Row, role: Role) -> str:
        filled = [column for column in self.columns[role] if cell(row, column).strip()]
        return "".join(self._texts(row, filled[:1]))

    def _texts(self, row: Row, columns: list[int]) -> list[str]:
        self._taken.update(columns)
        return [text for column in columns if (text := cell(row, column)).strip()]

    def _choice(self, row: Row, column: int | None) -> Choice:
        if column is None:
            return Choice("")
        text, mark, rationale = (
            "" if each is None else "".join(self._texts(row, [each]))
            for each in (column, self.flags.get(column), self.rationales.get(column))
        )
        return Choice(text, "", bool(mark and flag(mark)), rationale, row.looks.get(column, ()))


def _names_in(row: Row) -> list[str]:
    names = [text[:200].strip().lower() for text in row.cells]
    while names and not names[-1]:
        names.pop()
    return names
