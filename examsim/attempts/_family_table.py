"""What templates/jinja2/card.html shows of a family."""

from dataclasses import dataclass

from django.utils.safestring import SafeString

from questions._bank.display import ShownOption


@dataclass(slots=True)
class Row:
    # The twin's key, lettered as this question shows it.
    options: list[ShownOption]
    deciding_fact: str
    is_own: bool


@dataclass(slots=True)
class Answered:
    """A question of the family, and what the student made of it."""

    deciding_fact: str
    key: str
    response: str
    stem: SafeString | None = None


@dataclass(slots=True)
class FamilyTable:
    rows: list[Row]
    # For a miss: this question, and a twin.
    pair: tuple[Answered, Answered] | None
