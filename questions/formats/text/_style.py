"""The habits of a whole document, each decided once, by which one question bears on another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from questions.formats.text import leanings
from questions.formats.text import vocabulary as words
from questions.formats.text._cues import has_number, is_lettered, is_numbered
from questions.formats.text._ledger import retype
from questions.formats.text.classify import _BULLET, EARLY_LETTER, reclassify
from questions.formats.text.lines import Kind, Line, asks, content_after, content_before, is_wrapped
from questions.formats.text.patterns import any_phrase, caseless, comparable, narrow
from questions.formats.text.stems import _KNOWN_TYPES

_STEM_LABEL = caseless(rf"(?:{_BULLET}\s)?{any_phrase(words._STEM_FIELDS)} ?:\s*+")
_ID = caseless(rf"{_BULLET}\s(?:id|no|number|index) ?:")
_TYPE_CODE = re.compile(r"[(\[]?([A-Z/]{2,3})[)\]]?")
_LETTERS_IN_BRACKETS = re.compile(rf"[(\[]{EARLY_LETTER}(?:(?:,| and| &) ?{EARLY_LETTER})+[)\]]")
_DASH = re.compile(r"[)\].] ?[-–—]+\s")
_DENIAL = caseless(rf".{{0,12}}?\b(?:{any_phrase(words.WRONG)}|(?:is|are) not)\b")


@dataclass(slots=True)
class DocumentStyle:
    # "Stem:" or "Prompt:" opens each question.
    labels_stems: bool = False
    # A code such as "MC" or "ES" stands alone above each number.
    has_type_codes: bool = False
    # The key is a letter under the options, with no label: "(b) - because".
    has_bare_keys: bool = False
    # A line of points holds until the next.
    is_respondus: bool = False
    # Text under a key, with no label, explains it.
    explains: bool = False
    # What marks the right options, such as "bold type".
    key_looks: list[str] = field(default_factory=list)


def read_habits(lines: list[Line], style: DocumentStyle) -> None:
    """Find the lines that mean something only in a document that makes a habit of them."""
    for line, label in _headings_as_options(lines):
        retype(line, label.kind, "heading as an option")
        line.body, line.label, line.shape = label.body, label.label, label.shape
        line.number, line.heading = label.number, 0
    questions = max(
        sum(is_lettered(line) and line.number == 2 for line in lines),
        sum(line.kind is Kind.KEY for line in lines),
    )
    labelled = list(_stem_labels(lines))
    style.labels_stems = 2 * len(labelled) > questions > 0
    for line, end in labelled if style.labels_stems else ():
        retype(line, Kind.TITLE, "labelled stem")
        line.body, line.number, line.label = line.whole.cut(end), None, ""
    for above, line in pairwise(lines):
        is_bare_title = line.kind is Kind.TITLE and line.number is None
        shares_bullet = is_bare_title and line.whole.text[0] == above.whole.text[:1]
        if shares_bullet and _ID.match(above.whole.text):
            retype(above, Kind.FIELD, "id above a stem")
            above.label = "other"
    codes = list(_type_codes(lines))
    style.has_type_codes = len(codes) > 1
    for line, code in codes if style.has_type_codes else ():
        retype(line, Kind.FIELD, "type code")
        line.label, line.body = "type", line.whole.cut(*code.span(1))
    keys = list(_bare_keys(lines))
    style.has_bare_keys = len(keys) > 1 and 3 * len(keys) > questions
    for line in keys:
        if style.has_bare_keys or (line.whole.text[0] in "([" and _has_dash(line)):
            retype(line, Kind.KEY, "bare key")
            line.body, line.label, line.shape, line.number = line.whole, "", ":", None


def explains(lines: list[Line], gaps: list[range]) -> bool:
    """Only after the last key can text be no stem's, but there it may close the document."""
    *earlier, last = gaps
    below = _text_under_key(lines, last)
    if below is None or not below.whole.text.endswith("."):
        return False
    others = [_text_under_key(lines, gap) for gap in earlier[1:]]
    is_usual = 2 * sum(bool(e and not asks(e.whole.text)) for e in others) > len(others)
    question = lines[earlier[-1].start : last.start] if earlier else []
    return is_usual or leanings._is_about([below], question[-leanings._REACH :])


def _text_under_key(lines: list[Line], gap: range) -> Line | None:
    key = next((index for index in gap if lines[index].kind is Kind.KEY), None)
    below = None if key is None else content_after(lines, key)
    return lines[below] if below is not None and lines[below].kind is Kind.TEXT else None


def _headings_as_options(lines: list[Line]) -> Iterator[tuple[Line, Line]]:
    """Between a question mark and a key: "## 1. Cat", or "## A" above its text."""
    run: list[tuple[Line, Line]] = []
    is_asked = False
    for line in (each for each in lines if each.has_content):
        ends_asking = line.whole.text.endswith("?")
        label = reclassify(line, line.whole) if line.heading and is_asked else None
        is_item = label and (is_lettered(label) or has_number(label)) and not ends_asking
        if label and is_item and label.number == len(run) + 1:
            run.append((line, label))
        elif not run or run[-1][1].body or line.kind is not Kind.TEXT or ends_asking:
            yield from run if line.kind is Kind.KEY and len(run) > 1 else ()
            run, is_asked = [], ends_asking


def _stem_labels(lines: list[Line]) -> Iterator[tuple[Line, int]]:
    found = None
    for line in lines:
        if line.kind in (Kind.TEXT, Kind.BULLET) and (label := _STEM_LABEL.match(line.whole.text)):
            found = line, label.end()
        elif line.kind is Kind.KEY or is_numbered(line):
            found = None
        elif found and (is_lettered(line) or line.kind is Kind.CHECKBOX):
            yield found
            found = None


def _type_codes(lines: list[Line]) -> Iterator[tuple[Line, re.Match[str]]]:
    """None unless the first question has one, since "OR" also stands between two questions."""
    filled = (line for line in lines if line.has_content)
    is_first = True
    for above, line in pairwise(filled):
        code = _TYPE_CODE.fullmatch(above.whole.text) if is_numbered(line) else None
        if code and code[1].lower() in _KNOWN_TYPES:
            is_first = False
            yield above, code
        elif is_first and (is_lettered(line) or is_numbered(above)):
            return


def _bare_keys(lines: list[Line]) -> Iterator[Line]:
    """Each line that names an option of the list just above it, where nothing else does."""
    options: list[Line] = []
    key = None
    for index, line in enumerate(lines):
        is_labelled = is_lettered(line) or bool(_LETTERS_IN_BRACKETS.match(line.whole.text))
        if line.kind is Kind.KEY and line.body:
            options, key = [], None
        elif is_labelled and not key and _may_be_key(lines, index, options):
            key = line
        elif is_numbered(line) or is_labelled:
            if key and (is_numbered(line) or line.number == 1):
                yield key
            goes_on = not key and is_lettered(line) and line.number == len(options) + 1
            options, key = options if goes_on else [], None
            options += [line] if goes_on or (is_lettered(line) and line.number == 1) else []
    if key:
        yield key


def _may_be_key(lines: list[Line], index: int, options: list[Line]) -> bool:
    line, number = lines[index], lines[index].number or 0
    if len(options) < 2 or (number > len(options) and not _has_dash(line)):
        return False
    if any(each.ticked for each in options) or _DENIAL.match(line.body.text):
        return False
    above = content_before(lines, index) or 0
    is_under = lines[above] is options[-1] or is_wrapped(lines, above)
    if not is_under or lines[above].whole.text.endswith(("?", ":")):
        return False
    if number > len(options):
        return not any(map(_has_dash, options))
    is_echo = comparable(line.body.text) == comparable(options[number - 1].body.text)
    is_unlike = (line.shape, line.label.isupper()) != (options[0].shape, options[0].label.isupper())
    return is_unlike or _has_dash(line) or (is_echo and above < index - 1)


def _has_dash(line: Line) -> bool:
    return bool(_DASH.search(narrow(line.whole.text[: 6 if is_lettered(line) else 24])))
