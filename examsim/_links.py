"""The addresses of this site and its pages."""

from functools import cache
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

# It passes for a slug too.
_STAND_IN = str(UUID(int=0))


def origin_of(request: HttpRequest) -> str:
    """What goes before a path, in an address that leaves the site."""
    return settings.SITE_URL or request.build_absolute_uri("/").rstrip("/")


def link(route: str, key: UUID | str) -> str:
    """A quick `reverse`, for an attempt's id or an exam's slug, which need no quoting."""
    return _shape(route).replace(_STAND_IN, str(key))


@cache
def _shape(route: str) -> str:
    return reverse(route, args=[_STAND_IN])
