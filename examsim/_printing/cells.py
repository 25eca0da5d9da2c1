"""One answer as the staff type it, in the letters of the student's version."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from string import ascii_uppercase
from typing import NamedTuple

from examsim._printing.versions import Place
from examsim.classes._marking.forms import MarksForm
from questions._content.kinds import typed, written
from questions._content.kinds.base import as_typed
from questions._content.kinds.choice import SelectN
from questions._content.kinds.numbers import read_number
from questions._content.kinds.slots import EMPTY, Slots
from questions._content.kinds.typed import Typed
from questions._content.points import ONE_POINT, spell

# The response to a written question, when its words are only on the paper.
ON_PAPER = "Answered on paper."
TO_MARK = "?"
_DASHES = ("-", "–", "—", "−")
_BETWEEN_LETTERS = re.compile(r"\bAND\b|[\s,;/&+|.()>→]")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class BadCell(ValueError):
    """The message says what to type instead."""


class Given(NamedTuple):
    response: str = ""
    # For a written answer that has been marked, in hundredths.
    awarded: int | None = None


def read(cell: str, place: Place) -> Given:
    text, kind = as_typed(cell).strip(), place.kind
    if not text:
        return Given()
    if isinstance(kind, Typed):
        return Given(_read_typed_answer(text, place, kind))
    if text in _DASHES:
        return Given()
    return Given(_read_letters(text, place)) if kind.has_options else _written(text, place)


def write(given: Given, place: Place) -> str:
    """The reverse of `read`, except that marks stand for the text that earned them."""
    kind = place.kind
    if given.awarded is not None:
        return spell(Fraction(given.awarded, ONE_POINT))
    if kind.is_marked_by_hand and given.response == ON_PAPER:
        return TO_MARK
    if isinstance(kind, Typed) and given.response:
        parts = kind.split(given.response, place.entry.key)
        return " | ".join(p.replace("|", r"\|") for p in parts).strip() if parts[1:] else parts[0]
    return kind.show(given.response, place.order)


def count_of(place: Place) -> int:
    """How many letters or blanks a full answer has, or 0 if that is not known."""
    kind, key = place.kind, place.entry.key
    if isinstance(kind, Typed):
        return len(typed.parts_of(key))
    return kind.pick(key) if isinstance(kind, SelectN) else len(key)


def hint(place: Place) -> str:
    kind, count = place.kind, count_of(place)
    if kind.is_marked_by_hand:
        return f"marks, 0 to {spell(Fraction(place.weight, ONE_POINT))}"
    if isinstance(kind, Typed):
        return f"{count} blanks, with |" if count > 1 else kind.label.lower()
    letters = f"A–{ascii_uppercase[len(place.order) - 1]}"
    if isinstance(kind, Slots):
        return f"{count} in turn, {letters}"
    return letters if count == 1 else f"{count or 'any'} of {letters}"


def lettered_choices(choices: Sequence[str]) -> dict[str, str]:
    """A blank's list by letter. Empty where a letter could be taken for a choice."""
    fits = len(choices) <= len(ascii_uppercase)
    is_clear = not any(choice.strip().upper() in set(ascii_uppercase) for choice in choices)
    return dict(zip(ascii_uppercase, choices, strict=False)) if fits and is_clear else {}


def _read_letters(text: str, place: Place) -> str:
    kind, count = place.kind, count_of(place)
    letters = _BETWEEN_LETTERS.sub("", unicodedata.normalize("NFKC", text).upper())
    letters = re.sub("|".join(_DASHES), EMPTY, letters)
    options, used = ascii_uppercase[: len(place.order)], letters.replace(EMPTY, "")
    if not letters or not set(used) <= set(options):
        raise BadCell(f"{_quote(text)} is not among the letters A to {options[-1]}.")
    if isinstance(kind, Slots) and used and len(letters) != count:
        raise BadCell(f"{_quote(text)} must have {count} letters, with - for any left empty.")
    shown = letters if isinstance(kind, Slots) else used
    response = kind.accept(shown, place.order, place.entry.key)
    if len(set(used)) < len(used) and (response is None or isinstance(kind, SelectN)):
        raise BadCell(f"{_quote(text)} has a letter twice, and each can be used once.")
    if response is None:
        raise BadCell(
            f"{_quote(text)} has {len(used)} letters, and the question takes {count}. "
            "If the student marked too many, give - for no answer."
        )
    return response


def _read_typed_answer(text: str, place: Place, kind: Typed) -> str:
    parts = typed.parts_of(place.entry.key)
    if text in _DASHES and not any(part.takes(text) for part in parts):
        return ""
    pieces = _split(text, len(parts))
    lists = [blank["choices"] for blank in place.revision.prompt_html.get("blanks", ())]
    values = list(map(_typed_part, pieces, parts, lists or [[]]))
    response = kind.accept(kind.join(values), place.order, place.entry.key)
    if response is None:
        raise BadCell(f"An answer can have at most {typed.MAX_LENGTH} characters.")
    return response


def _split(text: str, count: int) -> list[str]:
    if count == 1:
        return [text]
    pieces = re.split(r"(?<!\\)\|", text)
    if len(pieces) == 1:
        pieces = text.split(";")
    if len(pieces) != count:
        raise BadCell(
            f"{_quote(text)} must have {count} answers with | between them, even any left empty."
        )
    return [piece.replace(r"\|", "|").strip() for piece in pieces]


def _typed_part(text: str, part: typed.Part, choices: Sequence[str]) -> str:
    if text in choices or part.takes(text):
        return text
    if not text or text in _DASHES:
        return ""
    if choices:
        alike = [choice for choice in choices if choice.casefold() == text.casefold()]
        if chosen := alike[0] if len(alike) == 1 else lettered_choices(choices).get(text.upper()):
            return chosen
        raise BadCell(f"{_quote(text)} is not in the blank’s list: {', '.join(choices)}.")
    if part.is_numeric and _DATE.fullmatch(text):
        raise BadCell(
            f"{_quote(text)} is a date, which is what a spreadsheet makes of a fraction. "
            "Format the cell as text, and type it again."
        )
    return text


def _written(text: str, place: Place) -> Given:
    if text in (TO_MARK, ON_PAPER):
        return Given(ON_PAPER)
    if read_number(text) is not None or not any(map(str.isalpha, text)):
        form = MarksForm({"marks": text}, weight=place.weight)
        if not form.is_valid():
            raise BadCell(f"{_quote(text)} cannot be the marks. {form.errors['marks'][0]}")
        return Given(ON_PAPER, form.awarded if place.weight else None)
    if len(text) > written.MAX_LENGTH:
        raise BadCell(f"An answer can have at most {written.MAX_LENGTH:,} characters.")
    return Given(text)


def _quote(text: str) -> str:
    return f"“{text[:40]}{'…' * (len(text) > 40)}”"
