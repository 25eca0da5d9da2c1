"""Typed answers: a word or a number, or one for each blank in the stem."""

import re
from itertools import count
from typing import Any

from questions._content.kinds.blanks import marker
from questions._content.kinds.numbers import read_number
from questions._content.records import QuestionRecord
from questions.formats._numbers import stored
from questions.formats.text.lines import Kind, Line, opening_words
from questions.formats.text.patterns import caseless
from questions.formats.text.render import as_text, markdown
from questions.formats.text.styled import Run, Style, Styled

# As Markdown has them. "__init__" is no blank.
BLANK = re.compile(r"(?>\\?_){3,}+")
_BRACKETS = re.compile(r"\[([^\[\]]*+)\]")
_STAND_IN = re.compile(r"qzgap(\d+)zq")
_BETWEEN_BLANKS = tuple(
    map(re.compile, (r"\s*;\s*", r",\s+(?:and\s+)?", r"\s+and\s+", r"\s+/\s+", ",", "[/，；、]"))
)
_ALSO = caseless(r"\((?:(?:also )?accept(?:able)?|also|or):? ([^()]++)\)")
_OR = re.compile(r" (?:or|OR|/|\|) ")
_TOLERANCE = re.compile(r"(?:±|\+/?-)")
_UNSURE = (
    (caseless(r"\b(?:any|either) order\b"), "allows any order, but each blank has its own answers"),
    (re.compile(r" \(|\) "), "has a remark in brackets, which students would have to type"),
    (re.compile(r"[a-z]{3}/[A-Za-z][a-z]{2}|, |; "), "may be one answer or several"),
    (re.compile(r"^[-−$€£]?\d[\d.,]*+(?: \S+|[%°]\w?)$"), "has a unit, which must be typed too"),
)


def stem_with_blanks(stem: list[Line]) -> str:
    """In Word, a blank may be underlined space."""

    def drawn(run: Run) -> Run:
        is_gap = run.text.isspace() and (len(run.text) > 2 or "\t" in run.text)
        return Run(" _____ ") if is_gap and Style.UNDERLINE in run.style else run

    texts = (Styled.of(map(drawn, line.whole.runs)) for line in stem)
    pairs = zip(stem, texts, strict=True)
    return markdown([line if new == line.whole else as_text(line, new) for line, new in pairs])


def from_keys(stem: str, keys: list[str]) -> tuple[QuestionRecord, list[str]]:
    """Each key is a whole answer, as a person writes it for a marker."""
    size = max(len(BLANK.findall(stem)), 1)
    blanks: list[list[Any]] = [[] for _ in range(size)]
    doubts = []
    for key in keys:
        if not (parts := _parts(key, size)):
            doubts.append(f"It has {size} blanks, but the key {opening_words(key)} does not.")
        for accepted, part in zip(blanks, parts, strict=False):
            texts = _alternatives(part)
            accepted += (each for each in map(_answer, texts) if each not in accepted)
            unsure = (why for text in texts for pattern, why in _UNSURE if pattern.search(text))
            if (why := next(unsure, None)) and any(isinstance(each, str) for each in accepted):
                doubts.append(f"The key {opening_words(key)} {why}.")
    if size > 1:
        if len(keys) > 1:
            doubts.append("It has several keys, which would be accepted in any mixture.")
        numbers = count(1)
        stem = BLANK.sub(lambda _: marker(next(numbers)), stem)
        return QuestionRecord(stem, kind="blanks", answers=blanks), doubts
    if blanks[0] and not any(isinstance(answer, str) for answer in blanks[0]):
        return QuestionRecord(stem, kind="numeric", answers=blanks[0]), doubts
    texts = list(dict.fromkeys(text for key in keys for text in _alternatives(key)))
    return QuestionRecord(stem, kind="text", answers=texts), doubts


def _parts(key: str, size: int) -> list[str]:
    if size == 1:
        return [key]
    splits = (pattern.split(key) for pattern in _BETWEEN_BLANKS)
    return next((parts for parts in splits if len(parts) == size), [])


def _alternatives(part: str) -> list[str]:
    written = [_ALSO.sub("", part), *_ALSO.findall(part)]
    texts = (text.strip() for each in written for text in _OR.split(each))
    # "U.S." keeps its last stop.
    return [text.removesuffix(".") if text.count(".") == 1 else text for text in texts if text]


def _answer(text: str) -> str | list[float]:
    is_a_code = "/" in _TOLERANCE.sub("", text) or re.match(r"0\d", text)
    return (not is_a_code and bounds(text)) or text


def bounds(text: str) -> list[float] | None:
    """From "3", "3.14 ± 0.01" or "50 +- 2%"."""
    middle, *rest = _TOLERANCE.split(text, maxsplit=1)
    margin = rest[0].strip() if rest else "0"
    value, width = read_number(middle), read_number(margin.removesuffix("%"))
    if value is None or width is None or width < 0:
        return None
    width *= abs(value) / 100 if margin.endswith("%") else 1
    return [stored(value - width), stored(value + width)]


def from_brackets(stem: list[Line], *, is_jumbled: bool) -> QuestionRecord:
    """ "Roses are [red, pink]". A jumbled sentence's blanks all choose from its phrases."""
    answers: list[list[str]] = []
    lines = []
    for line in stem:
        runs = []
        for run in _without_emphasis(line):
            if Style.MARKDOWN in run.style and line.kind is not Kind.BLOCK:
                runs.append(run)
                continue
            first, *rest = _BRACKETS.split(run.text)
            for inside, after in zip(rest[::2], rest[1::2], strict=True):
                written = [inside] if is_jumbled else inside.split(",")
                answers.append([each.strip() for each in written if each.strip()])
                first += f"qzgap{len(answers)}zq{after}"
            runs.append(Run(first, run.style))
        text = Styled.of(runs)
        is_block = line.kind is Kind.BLOCK
        lines.append(Line(line.kind, line.place, text, text) if is_block else as_text(line, text))
    written_stem = _STAND_IN.sub(lambda gap: marker(int(gap[1])), markdown(lines))
    phrases = list(dict.fromkeys(phrase for answer in answers for phrase in answer))
    choices = [phrases] * len(answers) if is_jumbled else []
    return QuestionRecord(written_stem, kind="blanks", answers=answers, choices=choices)


def _without_emphasis(line: Line) -> tuple[Run, ...]:
    """Bold inside brackets would part them from each other."""
    is_parted = any(run.text.count("[") != run.text.count("]") for run in line.whole.runs)
    return (line.whole.without(~Style.MARKDOWN) if is_parted else line.whole).runs
