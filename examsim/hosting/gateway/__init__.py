"""What stands between the server and Django.

Only a request that has come whole reaches one of the few threads that hold a database connection,
the most urgent first. A phone that loses its signal half-way through a save holds up nobody.
"""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from http import HTTPStatus
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from examsim import arrival
from examsim.hosting.gateway import _allowances, _switching, _turns
from examsim.hosting.gateway._bodies import Body

# For a WSGI server that calls the gateway itself. `examsim serve` needs none: see _receiving.py.
RECEIVING_THREADS = 1024
DJANGO_THREADS = 4
# These wait on another server. They have threads of their own, so its silence holds up no save.
_WAITING_PATHS = ("/accounts/sso/",)


class Gateway:
    def __init__(self, django: WSGIApplication) -> None:
        self._django = django
        self._allowances = _allowances.Allowances()
        self._turns = _turns.Turns(DJANGO_THREADS)
        self._waiting_threads = ThreadPoolExecutor(DJANGO_THREADS, "waiting")

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        with Body(environ) as body:
            while body.is_worth_reading and (part := environ["wsgi.input"].read(2**16)):
                body.add(part)
            if body.is_cut_short:
                return _refuse_unfinished(start_response, HTTPStatus.BAD_REQUEST)
            body.hand_over()
            return self._submit(environ, start_response).result()

    def _submit(
        self, environ: WSGIEnvironment, start_response: StartResponse
    ) -> Future[list[bytes]]:
        arrival.record(environ)
        lane = _turns.lane_of(environ)
        # Only once received, or saves cut off half-way would use a session's allowance up.
        try:
            session = self._allowances.admit(environ, lane, now=time.monotonic())
        except _allowances.TooMany as refusal:
            refused = Future[list[bytes]]()
            refused.set_result(_refuse_too_many(start_response, refusal.retry_after))
            return refused
        respond = partial(self._respond, environ, start_response, session)
        if environ["PATH_INFO"].startswith(_WAITING_PATHS):
            return self._waiting_threads.submit(respond)
        return self._turns.submit(respond, lane, session)

    def _respond(
        self, environ: WSGIEnvironment, start_response: StartResponse, session: str
    ) -> list[bytes]:
        try:
            with _switching.running(now=time.monotonic()):
                response: Any = self._django(environ, start_response)
        finally:
            self._allowances.release(session)
        try:
            # The server sends a list by itself, so a slow reader holds no thread either.
            return list(response)
        finally:
            if hasattr(response, "close"):
                response.close()


def _refuse_unfinished(start_response: StartResponse, status: HTTPStatus) -> list[bytes]:
    reason = "Only a part of this request arrived, so nothing was changed. Go back and try again."
    return _refuse(start_response, status, reason, ("Connection", "close"))


def _refuse_too_many(start_response: StartResponse, retry_after: int) -> list[bytes]:
    reason = "This browser has sent too much at once. Wait a few seconds, then reload the page."
    wait = ("Retry-After", str(retry_after))
    return _refuse(start_response, HTTPStatus.TOO_MANY_REQUESTS, reason, wait)


def _refuse(
    start_response: StartResponse, status: HTTPStatus, reason: str, header: tuple[str, str]
) -> list[bytes]:
    text = f"{reason}\n".encode()
    headers = {
        "Content-Type": "text/plain; charset=utf-8",
        "Content-Length": str(len(text)),
        "Cache-Control": "no-store",
    }
    start_response(f"{status.value} {status.phrase}", [*headers.items(), header])
    return [text]
