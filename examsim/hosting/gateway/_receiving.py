"""Where granian's requests come in. A request that is arriving or waiting holds no thread.

granian's own WSGI interface blocks a thread on each body, for ever if its sender falls silent.
"""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Mapping
from functools import lru_cache
from http import HTTPStatus
from typing import Any
from wsgiref.types import WSGIEnvironment

from examsim.hosting import gateway
from examsim.hosting.gateway._bodies import Body

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

# By then the exam page has given up, and sent its answers again.
LONGEST_SILENCE_SECONDS = 20
SLOWEST_BYTES_A_SECOND = 500


class Receiver:
    """An ASGI application."""

    def __init__(self, inside: gateway.Gateway) -> None:
        self._gateway = inside

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        environ, head = _environ_of(scope), _Head(type="http.response.start")
        with Body(environ) as body:
            if await _gather(body, scope, receive):
                body.hand_over()
                parts = await asyncio.wrap_future(self._gateway._submit(environ, head.start))
            else:
                parts = gateway._refuse_unfinished(head.start, HTTPStatus.REQUEST_TIMEOUT)
        await send(head)
        await send({"type": "http.response.body", "body": b"".join(parts)})


class _Head(dict[str, Any]):
    def start(self, status: str, headers: list[tuple[str, str]], _error: Any = None, /) -> Any:
        self["status"] = int(status[:3])
        self["headers"] = [(name.encode(), value.encode("latin-1")) for name, value in headers]


async def _gather(body: Body, scope: Message, receive: Receive) -> bool:
    """False if the sender gave up, fell silent or only trickles."""
    began = time.monotonic()
    # Even a GET may declare a body.
    has_more = scope["method"] not in ("GET", "HEAD") or body.is_cut_short
    while has_more and body.is_worth_reading:
        behind = time.monotonic() - began - body.received / SLOWEST_BYTES_A_SECOND
        try:
            async with asyncio.timeout(LONGEST_SILENCE_SECONDS - max(behind, 0)):
                message = await receive()
        except TimeoutError:
            return False
        if message["type"] != "http.request":
            return False
        body.add(message["body"])
        # Being told that it has ended would cost another trip through the event loop.
        has_more = message["more_body"] and not body.is_whole
    return not body.is_cut_short


def _environ_of(scope: Message) -> WSGIEnvironment:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
    }
    for sent_name, sent_value in scope["headers"]:
        # X_Forwarded_For would otherwise pass for the header that a proxy sets.
        if b"_" in sent_name:
            continue
        name, value = _key_of(sent_name), sent_value.decode("latin-1")
        if name in environ and name.startswith("HTTP_"):
            value = f"{environ[name]}{'; ' if name == 'HTTP_COOKIE' else ','}{value}"
        environ[name] = value
    return environ


@lru_cache(maxsize=64)
def _key_of(header: bytes) -> str:
    name = header.decode().upper().replace("-", "_")
    return name if name in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{name}"
