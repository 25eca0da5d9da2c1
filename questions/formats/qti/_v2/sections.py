"""What a test gives the items that it lists: a passage, and a weight."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple
from xml.etree.ElementTree import Element

from questions._content.records import Bank
from questions.formats import xml_tree
from questions.formats._numbers import number_in, stored
from questions.formats.qti import _passages
from questions.formats.qti._v2.body import Body, is_for_staff


class Setting(NamedTuple):
    passage: str = ""
    weight: Fraction = Fraction(1)

    def apply_to(self, item: Bank) -> None:
        for question in item.questions:
            question.scenario = _passages.join(self.passage, question.scenario)
            question.points *= stored(self.weight)


def settings_in(bank: Bank, test: Element, body: Body) -> Iterator[tuple[str, Setting]]:
    """With the address of each item."""
    total = len(test.findall(".//assessmentItemRef"))

    def walk(parent: Element, passage: str) -> Iterator[tuple[str, Setting]]:
        blocks = [block for block in parent.iterfind("rubricBlock") if not is_for_staff(block)]
        if blocks and parent.tag == "assessmentSection":
            own = _passages.of_section(
                bank,
                body.markdown(*blocks),
                xml_tree.line_of(parent),
                is_whole_test=len(parent.findall(".//assessmentItemRef")) == total,
            )
            passage = _passages.join(passage, own)
        for child in parent:
            if child.tag == "assessmentItemRef":
                weights = (number_in(weight.get("value")) for weight in child.iterfind("weight"))
                weight = next((each for each in weights if each is not None), Fraction(1))
                yield child.get("href", ""), Setting(passage, weight)
            elif child.tag in ("testPart", "assessmentSection"):
                yield from walk(child, passage)

    return walk(test, "")
