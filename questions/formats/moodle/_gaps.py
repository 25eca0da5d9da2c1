"""Blanks, however the file writes them, and the stem around them."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from questions._content.kinds.blanks import marker
from questions.formats._reading import Reading
from questions.formats.moodle import _answers, _plain
from questions.formats.moodle._answers import Answer

# One word, so that no conversion of the stem escapes it or breaks it up.
_STAND_IN = re.compile(r"qzgap([0-9]{1,2})zq")


class Gap(NamedTuple):
    # The answers of a list are HTML.
    type: Literal["text", "exact", "number", "list"]
    answers: list[Answer]


def fill(reading: Reading, pieces: list[str | Gap], convert: Callable[[str], str]) -> None:
    """Make it a question of blanks. `pieces` are its gaps and its text, as the file has it."""
    question, source = reading.question, []
    gaps = [piece for piece in pieces if isinstance(piece, Gap)]
    _answers.check_count(len(gaps))
    for piece in pieces:
        if isinstance(piece, Gap):
            _add(reading, piece)
        source.append(piece if isinstance(piece, str) else f"qzgap{len(question.answers)}zq")
    question.kind = "blanks"
    question.stem = _STAND_IN.sub(lambda found: marker(int(found[1])), convert("".join(source)))
    types = {gap.type for gap in gaps}
    question.exact_case = "exact" in types and "text" not in types
    if {"exact", "text"} <= types:
        reading.notes.append("Capitals mattered in only some blanks, and now matter in none.")
    if not any(question.choices):
        question.choices = []


def _add(reading: Reading, gap: Gap) -> None:
    question = reading.question
    number, choices = len(question.answers) + 1, []
    if gap.type == "list":
        answers = [answer._replace(text=_words(reading, answer.text)) for answer in gap.answers]
        right = _answers.right_ones(reading, answers, number)
        question.answers.append(list(dict.fromkeys(answer.text for answer in right)))
        choices = list(dict.fromkeys(answer.text for answer in answers if answer.text))
    else:
        accepted = _answers.ranges if gap.type == "number" else _answers.texts
        question.answers.append(accepted(reading, gap.answers, number))
    question.choices.append(choices)


def _words(reading: Reading, choice: str) -> str:
    words = _plain.from_html(choice)
    if words is None:
        reading.doubts.append("A blank's list cannot show a picture or a formula. Use words.")
    return choice.strip() if words is None else words
