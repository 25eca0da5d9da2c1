"""Numbers in answers and scores. They stay exact until they are stored."""

import math
from fractions import Fraction
from functools import lru_cache

from questions._content.kinds.numbers import read_number

# A file repeats the same few scores, and no number is long.
_read = lru_cache(maxsize=256)(read_number)


def number_in(text: str | None) -> Fraction | None:
    return _read(text.strip()[:200]) if text else None


def stored(number: Fraction) -> float:
    """One that is too large becomes infinite, which the final checks report."""
    if number.denominator == 1 and abs(number) < 10**15:
        return int(number)
    return float(number) if abs(number) < 10**308 else math.inf
