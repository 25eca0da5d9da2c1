"""Asking a platform for something, and saying in plain words why that failed."""

from contextlib import suppress
from http import HTTPStatus
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from examsim._lti.vocabulary import Refusal, mapping, text

if TYPE_CHECKING:
    from requests import Response


class Outage(Refusal):
    """Nothing else that is asked of this platform would succeed just now."""


class Declined(Refusal):
    def __init__(self, reply: "Response") -> None:
        self.status = reply.status_code
        said = _reason_in(reply)
        super().__init__(f"{_host(reply)} answered {self.status}{f': {said}' if said else ''}.")


def ask(method: str, url: str, **options: Any) -> "Response":
    from examsim._outbound import bounded

    try:
        reply = bounded.request(method, url, **options)
    except bounded.Unreachable as reason:
        raise Outage(str(reason)) from None
    is_throttled = reply.status_code == HTTPStatus.FORBIDDEN and b"Rate Limit" in reply.content
    if is_throttled or reply.status_code == HTTPStatus.TOO_MANY_REQUESTS:
        raise Outage(f"{_host(reply)} asked for fewer requests.")
    if reply.status_code >= HTTPStatus.MULTIPLE_CHOICES:
        raise Declined(reply)
    return reply


def json_of(reply: "Response") -> Any:
    try:
        return reply.json()
    except (ValueError, RecursionError):
        raise Refusal(f"{_host(reply)} answered with something other than JSON.") from None


def _host(reply: "Response") -> str:
    return urlsplit(reply.url).netloc


def _reason_in(reply: "Response") -> str:
    with suppress(ValueError, RecursionError):
        body = mapping(reply.json())
        # Canvas puts it under "errors".
        body = mapping(body.get("errors")) or body
        names = ("message", "error_description", "reason", "error")
        return next(filter(None, (text(body.get(name)) for name in names)), "").rstrip(".")
    return ""
