"""Places to type or choose in. One alone is a text or a number, and several are blanks."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from questions._content.kinds.blanks import marker
from questions.formats import limits
from questions.formats._numbers import number_in, stored
from questions.formats._reading import Reading, Unsupported
from questions.formats.markup import _words

Range = tuple[Fraction, Fraction]

# One word, so that it comes through any conversion as it went in.
STAND_IN = re.compile(r"qzgap([0-9]{1,3})zq")
_LAST_LINE = re.compile(rf"\n\s*{STAND_IN.pattern}\s*\Z")
_WHOLE_LINE = re.compile(rf"^{STAND_IN.pattern}$", re.MULTILINE)

PATTERN = "An answer is a pattern, and examsim compares plain text. Write out what it accepts."
LOOSE = "The file also takes answers that contain or resemble the key. Here they must equal it."


def stand_in(index: int) -> str:
    return f"qzgap{index}zq"


def check_count(count: int) -> None:
    if count > limits._MAX_PARTS_OF_AN_ANSWER:
        raise Unsupported(f"more than {limits._MAX_PARTS_OF_AN_ANSWER} parts")


def listed(reading: Reading, labels: dict[str, str]) -> dict[str, str]:
    """Texts in Markdown, as a blank's list will show them."""
    if any(map(_words.is_drawn, labels.values())):
        reading.doubts.append("A blank's list cannot show a picture or a formula.")
    return {name: _words.text_of(text) for name, text in labels.items()}


class Test(NamedTuple):
    """A comparison that raises the score."""

    element: Element
    # The tests of one parent bound one range.
    parent: Element
    response: str
    score: Fraction

    @property
    def value(self) -> str:
        return (self.element.text or "").strip()


@dataclass(slots=True)
class Gap:
    reading: Reading
    is_numeric: bool = False
    choices: list[str] = field(default_factory=list)
    # What each answer earns.
    scores: dict[str | Range, Fraction] = field(default_factory=dict)
    # For each typed text, whether the file asks for its capitals.
    cases: set[bool] = field(default_factory=set)

    @property
    def best(self) -> Fraction:
        return max(self.scores.values(), default=Fraction(0))

    def offer(self, shown: dict[str, str], scores: Iterable[tuple[str, Fraction]]) -> "Gap":
        """Make it a list of these texts, which the scores name by their identifiers."""
        self.choices = list(dict.fromkeys(shown.values()))
        for key, score in scores:
            if self.reading.check_keys([key], shown):
                self.accept(shown[key], score)
        return self

    def accept(self, answer: str | Range, score: Fraction) -> None:
        self.scores[answer] = max(score, self.scores.get(answer, score))

    def accept_typed(self, text: str, score: Fraction, *, exact_case: bool = False) -> None:
        if not self.is_numeric:
            self.accept(text, score)
            self.cases.add(exact_case)
        elif (number := self.number(text)) is not None:
            self.accept((number, number), score)

    def accept_between(self, ends: dict[str, str], score: Fraction, *, has_middle: bool) -> None:
        """`ends` are named "gt", "gte", "lt" and "lte"."""
        low, high = ends.get("gte", ends.get("gt")), ends.get("lte", ends.get("lt"))
        if low is None or high is None:
            self.reading.doubts.append("A range of answers has only one end. Give it both.")
            return
        lowest, highest = self.number(low), self.number(high)
        if lowest is not None and highest is not None:
            self.accept((lowest, highest), score)
        # Around a stated number, an end that does not count is only where rounding turns.
        if ("gt" in ends or "lt" in ends) and not has_middle:
            self.reading.notes.append("The ends of a range are right here, but not in the file.")

    def number(self, text: str) -> Fraction | None:
        if (number := number_in(text)) is None:
            self.reading.doubts.append(f"The answer “{text[:40]}” is not a number.")
        return number

    def answers(self) -> list[Any]:
        """Those that earn most. Files give a number again beside the range around it."""
        best = self.best
        full = [answer for answer, score in self.scores.items() if score == best]
        if len(full) < len(self.scores):
            self.reading.notes.append("Answers that earn part credit were left out.")
        ranges = [each for each in full if isinstance(each, tuple) and each[0] != each[1]]
        check_count(len(ranges))
        return [
            each if isinstance(each, str) else [stored(each[0]), stored(each[1])]
            for each in full
            if isinstance(each, str)
            or each[0] != each[1]
            or not any(low <= each[0] <= high for low, high in ranges)
        ]


def fill(reading: Reading, gaps: list[Gap], *, as_blanks: bool = False) -> None:
    """Give the question its kind and its key. Its stem has `stand_in(index)` for each gap."""
    question = reading.question
    cases = {case for gap in gaps for case in gap.cases}
    question.exact_case = cases == {True}
    if len(cases) > 1:
        reading.notes.append("Capitals matter in only some of its answers, so here they never do.")
    if len(gaps) == 1 and not (as_blanks or gaps[0].choices):
        question.kind = "numeric" if gaps[0].is_numeric else "text"
        question.answers = gaps[0].answers()
        stem = _WHOLE_LINE.sub(r"\\_____", _LAST_LINE.sub("", question.stem))
        question.stem = STAND_IN.sub("_____", stem).strip()
        return
    placed = [int(index) for index in STAND_IN.findall(question.stem) if int(index) < len(gaps)]
    order = list(dict.fromkeys([*placed, *range(len(gaps))]))
    for index in order[len(set(placed)) :]:
        question.stem += f"\n\n{stand_in(index)}"
        reading.doubts.append("The text does not say where a blank goes, so it is at the end.")
    markers = {stand_in(index): marker(number) for number, index in enumerate(order, 1)}
    question.kind = "blanks"
    question.stem = STAND_IN.sub(lambda found: markers.get(found[0], found[0]), question.stem)
    question.answers = [gaps[index].answers() for index in order]
    if any(gap.choices for gap in gaps):
        question.choices = [gaps[index].choices for index in order]
    reading.compare_weights([gap.best for gap in gaps if gap.scores])
