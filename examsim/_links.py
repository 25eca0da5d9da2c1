"""Addresses for the pages that list many, without the cost of `reverse` for each."""

from functools import cache
from uuid import UUID

from django.urls import reverse

# It passes for a slug too.
_STAND_IN = str(UUID(int=0))


def link(route: str, key: UUID | str) -> str:
    """For a route that takes only an attempt's id or an exam's slug, which need no quoting."""
    return _shape(route).replace(_STAND_IN, str(key))


@cache
def _shape(route: str) -> str:
    return reverse(route, args=[_STAND_IN])
