"""A sender who stops or trickles is given up on, and one who is only slow is not."""

import asyncio
from itertools import repeat

import pytest

from examsim.hosting import gateway
from examsim.hosting.gateway import _receiving


@pytest.fixture(autouse=True)
def short_patience(monkeypatch):
    monkeypatch.setattr(_receiving, "LONGEST_SILENCE_SECONDS", 0.2)


def exchange(parts, *, length, headers=(), pause=0):
    """Gives the status, and each request that reached the site. `None` is the body's end."""
    reached, sent, parts = [], [], iter(parts)

    def site(environ, start_response):
        reached.append(environ | {"body": environ["wsgi.input"].read()})
        start_response("200 OK", [])
        return []

    async def receive():
        await asyncio.sleep(pause)
        for part in parts:
            return {"type": "http.request", "body": part or b"", "more_body": part is not None}
        return await asyncio.Event().wait()

    async def send(message):
        sent.append(message)

    scope = {
        "method": "POST",
        "path": "/café/",
        "query_string": b"",
        "http_version": "1.1",
        "scheme": "http",
        "server": ("127.0.0.1", 8000),
        "client": ("192.0.2.1", 50_000),
        "headers": [(b"content-length", str(length).encode()), *headers],
    }
    asyncio.run(_receiving.Receiver(gateway.Gateway(site))(scope, receive, send))
    return sent[0]["status"], reached


def test_a_sender_who_falls_silent_is_timed_out():
    assert exchange([b"x" * 500_000], length=500_001) == (408, [])


def test_a_sender_who_only_trickles_is_timed_out():
    assert exchange(repeat(b"x"), length=10_000, pause=0.02) == (408, [])


def test_a_body_that_ends_early_never_reaches_the_site():
    assert exchange([b"half", None], length=8) == (408, [])


def test_a_slow_upload_may_take_longer_than_any_one_silence():
    status, [request] = exchange([*[b"x" * 10_000] * 30, None], length=300_000, pause=0.01)
    assert (status, len(request["body"])) == (200, 300_000)


def test_headers_reach_django_as_a_wsgi_server_gives_them():
    headers = [
        (b"cookie", "neighbour=é".encode()),
        (b"cookie", b"sessionid=one"),
        (b"x-forwarded-for", b"192.0.2.7"),
        (b"x_forwarded_for", b"192.0.2.8"),
    ]
    _, [request] = exchange([None], length=0, headers=headers)
    assert request["HTTP_COOKIE"].encode("latin-1").decode() == "neighbour=é; sessionid=one"
    assert request["HTTP_X_FORWARDED_FOR"] == "192.0.2.7"
    assert request["PATH_INFO"].encode("latin-1").decode() == "/café/"
