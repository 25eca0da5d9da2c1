"""What a student has highlighted, as ranges of text: "4-19" in the stem, "s0-32" in the scenario.

Only the page counts the characters, in static/questions/marks.js.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from examsim.attempts.cards import Card

# On one question. static/attempts/highlighter.js has the same limit.
MOST_RANGES = 100
_RANGE = re.compile(r"s?[0-9]{1,7}-[0-9]{1,7}")


def is_valid(highlights: str) -> bool:
    ranges = highlights.split(" ") if highlights else []
    return len(ranges) <= MOST_RANGES and all(map(_RANGE.fullmatch, ranges))


def add_to(cards: Sequence[Card]) -> None:
    """A scenario has the highlights that were made under any of its questions."""
    shared: defaultdict[str | None, list[str]] = defaultdict(list)
    for card in cards:
        shared[card.question.scenario] += (r for r in card.item.highlights.split() if r[0] == "s")
    for card in cards:
        own = [each for each in card.item.highlights.split() if each[0] != "s"]
        card.highlights = " ".join(own + shared[card.question.scenario])
