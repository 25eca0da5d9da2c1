import gzip
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from examsim._outbound import bounded
from examsim._outbound.addresses import is_protected


class Awkward(BaseHTTPRequestHandler):
    def do_GET(self):
        with suppress(OSError):
            getattr(self, self.path.strip("/"))()

    def reply(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def agent(self):
        self.reply(gzip.compress(self.headers["User-Agent"].encode()), 404, **self.zipped)

    def swelling(self):
        self.reply(gzip.compress(bytes(2**21)), **self.zipped)

    def moved(self):
        self.reply(b"", 302, Location="/agent")

    def cut(self):
        self.reply(b"half", **{"Content-Length": 8})

    def silent(self):
        self.server.over.wait()

    def trickling(self):
        self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
        while not self.server.over.wait(0.02):
            self.wfile.write(b"a")

    def log_message(self, *args):
        pass

    zipped = {"Content-Encoding": "gzip"}


@pytest.fixture(scope="module")
def address():
    with ThreadingHTTPServer(("127.0.0.1", 0), Awkward) as server:
        server.over = threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.over.set()
        server.shutdown()


def test_a_reply_is_returned_whatever_its_status(address):
    reply = bounded.request("GET", f"{address}/agent")
    assert (reply.status_code, reply.text) == (404, "examsim")


@pytest.mark.parametrize(
    ("path", "seconds", "cause"),
    [
        ("swelling", 30, "sent more than 1,024 KB"),
        ("moved", 30, "redirect"),
        ("cut", 30, "could not be reached"),
        ("silent", 0.2, "did not answer in 0.2 seconds"),
        ("trickling", 0.2, "did not answer in 0.2 seconds"),
    ],
)
def test_a_reply_past_a_limit_is_given_up(address, path, seconds, cause):
    with pytest.raises(bounded.Unreachable, match=cause):
        bounded.request("GET", f"{address}/{path}", seconds=seconds)


def test_only_https_and_loopback_are_protected():
    assert all(
        map(is_protected, ["https://lms.example/a?b", "http://localhost:8/", "http://[::1]"])
    )
    unsafe = ["http://lms.example", "http://localhost@lms.example", "ftp://localhost", "https://"]
    assert not any(map(is_protected, [*unsafe, "https://lms.example:x", "https://[", ""]))
