"""A regrade of typed answers: for each part, those to accept as well and those to stop accepting.

It is a change and not a whole key, so that two people who each accept an answer both have their
way, and the bank keeps whatever it has gained meanwhile.
"""

import math
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from typing import Any

from questions._content.kinds.numbers import read_number
from questions._content.kinds.typed import Part, key_from, parts_of

# All that a float is sure to keep.
_DIGITS = 15


def amend_key(key: str, changes: Sequence[Any]) -> str:
    pairs = zip(parts_of(key), changes, strict=True)
    # Whatever another ruling has taken away meanwhile, some answer stays right.
    changed = ((part, after(part, *change)) for part, change in pairs)
    return key_from([new if new.accepted else old for old, new in changed])


def after(part: Part, added: Sequence[Any], removed: Sequence[Any]) -> Part:
    gone = [_identity(part, answer) for answer in removed]
    kept = [answer for answer in part.accepted if _identity(part, answer) not in gone]
    for answer in added:
        if _identity(part, answer) not in (_identity(part, each) for each in kept):
            kept.append(answer)
    return Part(kept, part.exact_case)


def _identity(part: Part, answer: Any) -> object:
    return part.as_text(answer) if isinstance(answer, str) else list(map(float, answer))


def as_given(part: Part, typed: str) -> Any:
    """What accepts a student's answer, and every spelling that is marked like it."""
    number = read_number(typed) if part.is_numeric else None
    return (number is not None and _range_around(number)) or " ".join(typed.split())


def _range_around(number: Fraction) -> list[float] | None:
    """Rounded outwards, since no decimal is 1/3. None beyond the reach of floats."""
    low, high = (
        float(Context(_DIGITS, rounding).divide(number.numerator, number.denominator))
        for rounding in (ROUND_FLOOR, ROUND_CEILING)
    )
    is_finite = math.isfinite(low) and math.isfinite(high)
    return (
        [low, high] if is_finite and Fraction(str(low)) <= number <= Fraction(str(high)) else None
    )
