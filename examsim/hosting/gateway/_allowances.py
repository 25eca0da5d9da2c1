"""How much one session may ask of a worker. Never by address, which a whole school may share."""

import math
import threading
from collections import Counter
from wsgiref.types import WSGIEnvironment

from django.conf import settings
from django.http import parse_cookie

from examsim.hosting import sizes
from examsim.hosting.gateway._turns import Lane

MOST_UNDER_WAY = 32
PERIOD_SECONDS = 5
MOST_IN_A_PERIOD = 1000
MOST_BYTES_IN_A_PERIOD = 2 * sizes.MEGABYTE


class TooMany(Exception):
    def __init__(self, retry_after: int) -> None:
        self.retry_after = retry_after


class Allowances:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._period_ends = -math.inf
        self._under_way = Counter[str]()
        self._requests, self._bytes = Counter[str](), Counter[str]()

    def admit(self, environ: WSGIEnvironment, lane: Lane, *, now: float) -> str:
        """Returns the session that the request counts against until `release`, if any."""
        # One page may ask for hundreds of files at once.
        if session := "" if lane == Lane.FILES else _session_of(environ):
            self._count(session, _counted_bytes(environ), now)
        return session

    def release(self, session: str) -> None:
        with self._lock:
            self._under_way[session] -= 1
            if self._under_way[session] <= 0:
                del self._under_way[session]

    def _count(self, session: str, size: int, now: float) -> None:
        with self._lock:
            if now >= self._period_ends:
                self._period_ends = now + PERIOD_SECONDS
                self._requests.clear()
                self._bytes.clear()
            if (
                self._requests[session] >= MOST_IN_A_PERIOD
                or self._bytes[session] + size > MOST_BYTES_IN_A_PERIOD
            ):
                raise TooMany(math.ceil(self._period_ends - now))
            if self._under_way[session] >= MOST_UNDER_WAY:
                raise TooMany(1)
            self._under_way[session] += 1
            self._requests[session] += 1
            self._bytes[session] += size


def _session_of(environ: WSGIEnvironment) -> str:
    return parse_cookie(environ.get("HTTP_COOKIE", "")).get(settings.SESSION_COOKIE_NAME, "")


def _counted_bytes(environ: WSGIEnvironment) -> int:
    """Not an upload's, nor those of a body that Django will refuse for its size, unread."""
    size, limit = int(environ["CONTENT_LENGTH"]), sizes.body_limit(environ["PATH_INFO"])
    return size if size <= limit < MOST_BYTES_IN_A_PERIOD else 0
