"""The ranges of a numeric answer, as an instructor types and reads them."""

import re
import sys
from fractions import Fraction

from django.core.exceptions import ValidationError

from questions._content.kinds.numbers import exactly, read_number, spell
from questions._forms.rows import Row
from questions.linting.findings import quote

_TOLERANCE = re.compile(r"±|\+/?-")
_TO = re.compile(r"\bto\b|\.\.+|…", re.IGNORECASE)
_LARGEST_WHOLE = 10**15


def read_range(value: str, tolerance: str, lowest: str, highest: str) -> list[float]:
    if lowest or highest:
        if value or tolerance:
            raise ValidationError("Give a value or a range, not both.")
        if not (lowest and highest):
            raise ValidationError("A range needs both its ends.")
        low, high = sorted([_number(lowest), _number(highest)])
    elif not value:
        raise ValidationError("A tolerance needs a value.")
    else:
        middle = _number(value)
        margin = _number(_TOLERANCE.sub("", tolerance or "0").removesuffix("%"))
        margin = abs(middle * margin / 100 if tolerance.endswith("%") else margin)
        low, high = middle - margin, middle + margin
    bounds = [_to_json_number(low), _to_json_number(high)]
    if low == high != Fraction(exactly(bounds[0])):
        raise ValidationError(f"{quote(value or lowest)} has too many digits. Give a tolerance.")
    return bounds


def read_line(line: str) -> list[float]:
    """Such as "1789", "3.14 ± 0.01" or "1 to 2"."""
    if len(ends := _TO.split(line)) == 2:
        return read_range("", "", *map(str.strip, ends))
    value, tolerance, *_ = *_TOLERANCE.split(line, maxsplit=1), ""
    return read_range(value.strip(), tolerance.strip(), "", "")


def range_as_row(bounds: list[float]) -> Row:
    """By its ends if those are the shorter to write: "1 to 2", but "3.14 ± 0.01"."""
    low, high = map(exactly, bounds)
    if low == high:
        return [spell(low), "", "", ""]
    around, ends = [spell((low + high) / 2), spell((high - low) / 2)], [spell(low), spell(high)]
    is_around = low < high and len("".join(around)) <= len("".join(ends))
    return [*around, "", ""] if is_around else ["", "", *ends]


def range_as_line(bounds: list[float]) -> str:
    value, tolerance, lowest, highest = range_as_row(bounds)
    return " ± ".join(filter(None, [value, tolerance])) or f"{lowest} to {highest}"


def _number(text: str) -> Fraction:
    if (number := read_number(text)) is None:
        raise ValidationError(f"{quote(text)} is not a number. Leave out any unit.")
    return number


def _to_json_number(number: Fraction) -> float:
    if abs(number) > sys.float_info.max:
        raise ValidationError("The number is too large.")
    is_whole = number.denominator == 1 and abs(number) < _LARGEST_WHOLE
    return int(number) if is_whole else float(number)
