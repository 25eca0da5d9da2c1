"""Whose request runs next, when more have come than there are threads.

When a year group arrives together, nearly all of the waiting is in this queue. Those whose clocks
are running go first, and so a start is taken only when the rooms of earlier starts have been sent.
"""

import re
import threading
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import Any, TypeVar
from wsgiref.types import WSGIEnvironment

Result = TypeVar("Result")


class Lane(IntEnum):
    """In the order of service."""

    EXAM = 0
    FILES = 1
    PAGES = 2
    PASSWORDS = 3


_EXAM = re.compile(r"/attempts/[^/]+/(sync/)?|/health/")
_FILES = re.compile(r"/static/.*|.*/images/[0-9a-f]{64}/")
_PASSWORDS = re.compile(r"/accounts/(login|signup|password|reset)/.*")


def lane_of(environ: WSGIEnvironment) -> Lane:
    path, is_read = environ["PATH_INFO"], environ["REQUEST_METHOD"] in ("GET", "HEAD")
    if _EXAM.fullmatch(path):
        return Lane.EXAM
    if is_read:
        return Lane.FILES if _FILES.fullmatch(path) else Lane.PAGES
    return Lane.PASSWORDS if _PASSWORDS.fullmatch(path) else Lane.PAGES


@dataclass(frozen=True, slots=True, eq=False)
class _Job:
    lane: Lane
    session: str
    work: Callable[[], Any]
    outcome: Future[Any]


class Turns:
    def __init__(self, threads: int) -> None:
        self._size = threads
        # The last to finish is the next to work, since its database connection has the plans.
        self._idle = [ThreadPoolExecutor(1, "django") for _ in range(threads)]
        self._lock = threading.Lock()
        self._waiting: dict[Lane, deque[_Job]] = {lane: deque() for lane in Lane}
        self._running: list[_Job] = []

    def submit(self, work: Callable[[], Result], lane: Lane, session: str) -> Future[Result]:
        job = _Job(lane, session, work, Future())
        # A request that has arrived is carried out, even if nobody stays for the reply.
        job.outcome.set_running_or_notify_cancel()
        with self._lock:
            self._waiting[lane].append(job)
            if first := self._take_next():
                thread = self._idle.pop()
                thread.submit(self._work_through, first, thread)
        return job.outcome

    def _work_through(self, job: _Job | None, thread: ThreadPoolExecutor) -> None:
        while job:
            try:
                tell = partial(job.outcome.set_result, job.work())
            except BaseException as error:
                tell = partial(job.outcome.set_exception, error)
            with self._lock:
                self._running.remove(job)
                if not (job := self._take_next()):
                    self._idle.append(thread)
            tell()

    def _take_next(self) -> _Job | None:
        """Nothing is interrupted, so slow work and any one session must leave a thread free."""
        if len(self._running) == self._size:
            return None
        most = self._size - 1
        sessions = Counter(job.session for job in self._running if job.session)
        slow = sum(job.lane >= Lane.PAGES for job in self._running)
        for lane, waiting in self._waiting.items():
            if lane >= Lane.PAGES and slow >= most:
                break
            for job in waiting:
                if sessions[job.session] < most:
                    waiting.remove(job)
                    self._running.append(job)
                    return job
        return None
