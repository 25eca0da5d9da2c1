"""Requests to other servers, bounded in time and size.

`requests` is slow to import, so import this inside the function that needs it.
"""

import time
from concurrent.futures import Future
from threading import Thread
from typing import Any, TypeVar
from urllib.parse import urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter

from examsim._outbound.addresses import is_protected

SECONDS = 5.0
MOST_BYTES = 2**20

Session = TypeVar("Session", bound=requests.Session)


class Unreachable(requests.RequestException):
    """No whole reply came. The message names the host and the cause, and is fit for a page."""


def request(
    method: str, url: str, *, seconds: float | None = None, most: int = MOST_BYTES, **options: Any
) -> requests.Response:
    """As `requests.request`. A reply with an error's status is returned like any other."""
    with bound(requests.Session(), seconds=seconds, most=most) as session:
        try:
            return session.request(method, url, **options)
        except (ValueError, urllib3.exceptions.LocationValueError):
            raise Unreachable(f"{url[:200]} cannot be asked: the request is malformed.") from None


def bound(session: Session, *, seconds: float | None = None, most: int = MOST_BYTES) -> Session:
    """Put the limits on a session, such as one that a library has made."""
    for scheme in ("https://", "http://"):
        session.mount(scheme, _Bounded(seconds or SECONDS, most))
    session.headers["User-Agent"] = "examsim"
    return session


class _Bounded(HTTPAdapter):
    def __init__(self, seconds: float, most: int) -> None:
        super().__init__()
        self._seconds, self._most = seconds, most

    def send(
        self, request: requests.PreparedRequest, *args: Any, **options: Any
    ) -> requests.Response:
        url = request.url or ""
        host = urlsplit(url).netloc.rpartition("@")[2]
        if not is_protected(url):
            raise Unreachable(f"{host} was not asked, because its address is not HTTPS.")
        reply: Future[requests.Response] = Future()
        # A socket's timeout covers neither looking up a name nor a reply that only trickles.
        Thread(target=self._exchange, args=(request, options, host, reply), daemon=True).start()
        try:
            return reply.result(self._seconds)
        except (TimeoutError, requests.Timeout, urllib3.exceptions.ReadTimeoutError):
            raise Unreachable(f"{host} did not answer in {self._seconds:g} seconds.") from None
        except requests.exceptions.SSLError:
            raise Unreachable(f"{host} has a certificate that cannot be trusted.") from None
        except (requests.ConnectionError, urllib3.exceptions.HTTPError):
            raise Unreachable(f"{host} could not be reached.") from None

    def _exchange(
        self,
        request: requests.PreparedRequest,
        options: dict[str, Any],
        host: str,
        reply: Future[requests.Response],
    ) -> None:
        deadline = time.monotonic() + self._seconds
        try:
            with super().send(request, **{**options, "timeout": self._seconds}) as response:
                if response.is_redirect:
                    raise Unreachable(f"{host} answered with a redirect, which is not followed.")
                response._content = self._read(response, host, deadline)
            reply.set_result(response)
        except Exception as error:
            reply.set_exception(error)

    def _read(self, response: requests.Response, host: str, deadline: float) -> bytes:
        body = bytearray()
        while part := response.raw.read1(2**16, decode_content=True):
            body += part
            if len(body) > self._most:
                raise Unreachable(f"{host} sent more than {self._most // 1024:,} KB.")
            if time.monotonic() > deadline:
                raise TimeoutError
        return bytes(body)
