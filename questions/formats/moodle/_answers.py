"""Moodle's answers, each with a share of the marks, as a question's options or its key."""

import re
import sys
from typing import NamedTuple

from questions._content.kinds.numbers import read_number
from questions._content.records import OptionRecord
from questions.formats import limits, markup
from questions.formats._numbers import stored
from questions.formats._reading import LeftOut, Reading
from questions.formats.moodle import weights

ANYTHING = "*"
SEVERAL_KEYS = "The question takes a single answer, but several options earn marks."
_WILDCARD = re.compile(r"(?<!\\)\*")
# Moodle takes this comma for a decimal point, and most authors do not.
_THOUSANDS_OR_DECIMALS = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?![\d.,])")


class Answer(NamedTuple):
    # A number is written "3", "3:0.5" with its tolerance, or "2.5..3.5".
    text: str
    # In per cent.
    share: float
    # Markdown.
    feedback: str = ""

    @property
    def is_right(self) -> bool:
        return self.share >= 99.9


def set_options(reading: Reading, answers: list[Answer], *, is_multiple: bool) -> bool:
    """Their texts are Markdown. True if several of them are keys."""
    question = reading.question
    if len(answers) > limits.MAX_OPTIONS:
        raise LeftOut(limits.TOO_MANY_OPTIONS)
    question.kind = "multiple" if is_multiple else "single"
    question.options = [OptionRecord(each.text, rationale=each.feedback) for each in answers]
    if weights.mark_keys(question, [each.share for each in answers]):
        reading.notes.append(weights.PART_CREDIT)
    return sum(option.correct for option in question.options) > 1


def set_pairs(reading: Reading, pairs: list[tuple[str, str]]) -> None:
    """In Moodle, an answer without a prompt is a spare one."""
    prompts = [(prompt, [answer]) for prompt, answer in pairs if prompt]
    reading.match_by_keys(prompts, (answer for _, answer in pairs if answer))


def set_order(reading: Reading, items: list[OptionRecord], *, shown: int) -> None:
    reading.question.kind = "ordering"
    reading.question.options, reading.question.answers = items, [item.text for item in items]
    if 0 < shown < len(items):
        reading.notes.append(
            f"Moodle asks for {shown} of the {len(items)} items; examsim, for all."
        )


def texts(reading: Reading, answers: list[Answer], blank: int = 0) -> list[str]:
    accepted = []
    for answer in right_ones(reading, answers, blank):
        if _WILDCARD.search(answer.text):
            reading.doubts.append(
                f"“{answer.text[:60]}” has a wildcard, which examsim does not. "
                "List each answer to accept."
            )
        accepted.append(_WILDCARD.sub("", answer.text).replace(r"\*", "*").strip())
    return list(dict.fromkeys(filter(None, accepted)))


def ranges(reading: Reading, answers: list[Answer], blank: int = 0) -> list[list[float]]:
    spoken = [answer._replace(text=_spoken(answer.text)) for answer in answers]
    right_ones(reading, spoken, blank)
    accepted, wrong = list[list[float]](), list[list[float]]()
    for answer in answers:
        bounds, written = _bounds(answer.text), _spoken(answer.text)[:60]
        if not answer.is_right:
            wrong += [bounds] if bounds else []
        elif not bounds:
            reading.doubts.append(f"The answer “{written}” is not a number or a range.")
        elif bounds not in accepted:
            accepted.append(bounds)
            if unclear := _THOUSANDS_OR_DECIMALS.search(answer.text):
                reading.doubts.append(f"The comma in “{unclear[0]}” may be a decimal point.")
            # Moodle goes by the first answer that fits.
            if any(low <= bounds[1] and bounds[0] <= high for low, high in wrong):
                reading.notes.append(
                    f"All of “{written}” is accepted, though an earlier answer overlaps it."
                )
    return accepted


def right_ones(reading: Reading, answers: list[Answer], blank: int = 0) -> list[Answer]:
    """Those with full credit. Each answer's feedback joins the explanation."""
    check_count(len(answers))
    for answer in answers:
        if answer.share > 0 and not answer.is_right:
            reading.notes.append(f"“{answer.text[:60]}” earns part credit, and was read as wrong.")
        if answer.feedback:
            said = markup.escape_inline(answer.text, fragment=True)
            label = "Any other answer" if answer.text == ANYTHING else f"“{said}”"
            where = f" in blank {blank}" if blank else ""
            # A list, a table or code must start its own line.
            gap = "\n\n" if "\n" in answer.feedback else " "
            reading.explain(f"{label}{where}:{gap}{answer.feedback}")
    return [answer for answer in answers if answer.is_right]


def check_count(count: int) -> None:
    if count > (most := limits._MAX_PARTS_OF_AN_ANSWER):
        raise LeftOut(f"a question can have at most {most} parts or answers.")


def _spoken(number: str) -> str:
    return number.removesuffix(":0").replace(":", " ± ").replace("..", " to ")


def _bounds(text: str) -> list[float] | None:
    if ".." in text:
        ends = [read_number(end) for end in text.split("..", 1)]
    else:
        written, _, margin = text.partition(":")
        value, tolerance = read_number(written), read_number(margin.strip() or "0")
        if value is None or tolerance is None:
            return None
        ends = [value - tolerance, value + tolerance]
    usable = sorted(end for end in ends if end is not None and abs(end) < sys.float_info.max)
    return list(map(stored, usable)) if len(usable) == 2 else None
