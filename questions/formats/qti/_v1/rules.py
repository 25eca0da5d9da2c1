"""The conditions that raise an item's score. Others only show feedback."""

from collections.abc import Iterator
from fractions import Fraction
from xml.etree.ElementTree import Element

from questions.formats._numbers import number_in
from questions.formats.qti._gaps import Test

# More than any score that a file can state.
FULL = Fraction(10**500)
_COMPARISONS = {"varequal", "varsubset", "varsubstring", "vargt", "vargte", "varlt", "varlte"}


def of(item: Element) -> list[list[Test]]:
    """The tests of each condition, which all have its score."""
    conditions = list(item.iter("respcondition"))
    scored = [list(required_in(each, score)) for each in conditions if (score := _score(each))]
    # Blackboard marks a typed answer or a match as right only by the feedback that it shows.
    praised = (c for c in conditions if c.find("displayfeedback[@linkrefid='correct']") is not None)
    rules = scored if any(scored) else [list(required_in(each)) for each in praised]
    return list(filter(None, rules))


def required_in(element: Element, score: Fraction = FULL, *, wanted: bool = True) -> Iterator[Test]:
    """Those that must hold, and not those that must fail."""
    for child in element:
        if child.tag not in _COMPARISONS:
            yield from required_in(child, score, wanted=wanted != (child.tag == "not"))
        elif wanted and (child.text or "").strip():
            yield Test(child, element, child.get("respident", "").strip(), score)


def _score(condition: Element) -> Fraction:
    for change in condition.iterfind("setvar"):
        value, said = (change.text or "").strip(), str(change.attrib).lower()
        if any(word in said for word in ("subtract", "incorrect", "negative")):
            continue
        if value.lower().endswith(".max"):
            return FULL
        if (score := number_in(value)) is not None and score >= 0:
            return score
    return FULL if condition.get("title", "").lower() == "correct" else Fraction(0)
