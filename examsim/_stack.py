"""Room on Python's stack of frames.

Python 3.11 grows that stack by 16 KB at a time, and gives each piece back to the system as soon as
it is empty. A loop whose calls happen to cross the end of a piece maps and unmaps memory each time
round: a hundred times in a review, and for an eighth of a run of the tests.
"""

from collections.abc import Callable
from typing import Any, TypeVar

_T = TypeVar("_T")


def call_with_room(function: Callable[..., _T], *args: Any) -> _T:
    return function(*args)


# For a frame of half a megabyte, Python maps a whole one. Only what is used of it is ever touched.
call_with_room.__code__ = call_with_room.__code__.replace(co_stacksize=2**16)
