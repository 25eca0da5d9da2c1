"""The standard's names, and careful readers for what a platform sends under them."""

from typing import Any
from urllib.parse import urlsplit

from django.http import HttpRequest
from django.urls import reverse

from examsim._links import origin_of
from examsim._lti.models import ID_LENGTH, URL_LENGTH
from examsim._outbound.addresses import is_protected

_SPEC = "https://purl.imsglobal.org/spec"
CLAIM = f"{_SPEC}/lti/claim/"
DEEP_LINKING = f"{_SPEC}/lti-dl/claim/"
GRADES_CLAIM = f"{_SPEC}/lti-ags/claim/endpoint"
ROSTER_CLAIM = f"{_SPEC}/lti-nrps/claim/namesroleservice"
TOOL_CONFIGURATION = f"{_SPEC}/lti-tool-configuration"
PLATFORM_CONFIGURATION = f"{_SPEC}/lti-platform-configuration"

SCORE_SCOPE = f"{_SPEC}/lti-ags/scope/score"
COLUMNS_SCOPE = f"{_SPEC}/lti-ags/scope/lineitem.readonly"
ROSTER_SCOPE = f"{_SPEC}/lti-nrps/scope/contextmembership.readonly"

VERSION = "1.3.0"
LAUNCH, PICK = "LtiResourceLinkRequest", "LtiDeepLinkingRequest"
# The custom parameter by which a link names its assignment.
ASSIGNMENT = "examsim_assignment"


class Refusal(Exception):
    """The message says why and what to do, and is fit for a page."""


def text(value: Any, most: int = 200) -> str:
    """One printable line."""
    if not isinstance(value, str | int):
        return ""
    return "".join(filter(str.isprintable, " ".join(str(value).split())))[:most]


def identifier(value: Any) -> str:
    """Exactly as it was sent, or empty: a tidied one might be someone else's."""
    found = str(value) if isinstance(value, str | int) else ""
    return found if found.isprintable() and len(found) <= ID_LENGTH else ""


def number(value: Any) -> int | None:
    found = identifier(value)
    return int(found) if found.isdecimal() and len(found) < 16 else None


def address(value: Any) -> str:
    is_usable = isinstance(value, str) and len(value) <= URL_LENGTH and is_protected(value)
    return value if is_usable else ""


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def listing(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.lower()}"


def own_url(request: HttpRequest, route: str, *arguments: str) -> str:
    return origin_of(request) + reverse(route, args=arguments)


def resource_of(assignment_id: int) -> str:
    """By this, a column in the LMS's gradebook names its assignment."""
    return f"{ASSIGNMENT}_{assignment_id}"
