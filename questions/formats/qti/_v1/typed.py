"""Texts, numbers and blanks."""

import re
from itertools import groupby
from xml.etree.ElementTree import Element

from questions.formats._reading import Reading
from questions.formats.markup import _words
from questions.formats.qti import _gaps
from questions.formats.qti._gaps import Gap, Test, stand_in
from questions.formats.qti._v1 import rules
from questions.formats.qti._v1.item import Item, name_of
from questions.formats.qti._v1.materials import Materials

# Their texts name each blank in square brackets.
NAMED_BLANKS = re.compile("multiple blanks|dropdown|blank plus|jumbled")
_NUMBER_TYPES = {"decimal", "integer", "scientific"}
_BOUNDS = ("vargt", "varlt")
_PATTERNS = {"TextRegex", "Matches"}
_LOOSE = {"TextContainsAnswer", "TextCloseEnough", "Contains"}


def read(reading: Reading, item: Item) -> None:
    gaps = []
    for response in item.responses:
        # Brightspace tests the box inside a response.
        own = item.tests_of(response, *response.iter("response_label"))
        read_gap = _listed if response.tag == "response_lid" else _typed
        gaps.append(read_gap(reading, item, response, own if item.responses[1:] else item.tests))
    as_blanks = bool(NAMED_BLANKS.search(item.type)) or item.type == "fill in the blanks"
    reading.question.stem = _stem(item, as_blanks=as_blanks)
    _gaps.fill(reading, gaps, as_blanks=as_blanks)


def _stem(item: Item, *, as_blanks: bool) -> str:
    places = {response: stand_in(index) for index, response in enumerate(item.responses)}
    address, text = item.materials.address, item.element.findall("presentation")
    if NAMED_BLANKS.search(item.type):
        names = {name_of(each).removeprefix("response_"): word for each, word in places.items()}
        return Materials(address, dict.fromkeys(places, ""), names).markdown(*text)
    boxes = {next(each.iter("response_label"), each): word for each, word in places.items()}
    stem = Materials(address, boxes).markdown(*text)
    # A lone box after the text is where every short answer goes.
    return stem if as_blanks or len(places) > 1 else stem.removesuffix(stand_in(0)).strip()


def _listed(reading: Reading, item: Item, response: Element, tests: list[Test]) -> Gap:
    gap, labels, said = Gap(reading), item.labels(response), list(response.iter("response_label"))
    is_chosen = any(label.get("answer_type") in ("dropdown", "wordbank") for label in said)
    if is_chosen or "multiple blanks" not in item.type:
        return gap.offer(_gaps.listed(reading, labels), ((t.value, t.score) for t in tests))
    # Canvas lists every spelling that it accepts, but scores only the first.
    score = max((test.score for test in tests), default=rules.FULL)
    for text in filter(None, map(_words.text_of, labels.values())):
        gap.accept_typed(text, score, exact_case=item.fields.get("case_sensitive") == "true")
    for label in said:
        _report_comparison(reading, label.get("scoring_algorithm", ""))
    return gap


def _typed(reading: Reading, item: Item, response: Element, tests: list[Test]) -> Gap:
    is_numeric = (
        "numeric" in item.type
        or response.tag == "response_num"
        or any(b.get("fibtype", "").lower() in _NUMBER_TYPES for b in response.iter("render_fib"))
        or any(test.element.tag.startswith(_BOUNDS) for test in tests)
    )
    gap, has_middle = Gap(reading, is_numeric), any(t.element.tag == "varequal" for t in tests)
    for (parent, score), group in groupby(tests, lambda test: (test.parent, test.score)):
        ends = {}
        for test in group:
            tag, said = test.element.tag, test.element.get
            if tag.startswith(_BOUNDS):
                ends[tag.removeprefix("var")] = test.value
                continue
            gap.accept_typed(test.value, score, exact_case=said("case", "").lower() == "yes")
            _report_comparison(reading, "Contains" if tag == "varsubstring" else said("setmatch"))
        if ends:
            gap.accept_between(ends, score, has_middle=has_middle)
        if parent.findtext("var_extension/answer_is_regexp") == "yes":
            reading.doubts.append(_gaps.PATTERN)
    return gap


def _report_comparison(reading: Reading, name: str | None) -> None:
    if name in _PATTERNS:
        reading.doubts.append(_gaps.PATTERN)
    elif name in _LOOSE:
        reading.notes.append(_gaps.LOOSE)
