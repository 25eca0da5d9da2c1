"""Chromium against the real server, which shares the tests' database.

    page                  signed out
    page_for(user)        signed in, on a device of its own; takes Playwright's context options
    student_page          signed in as `student`
    room                  that student in a mock, over a network that the test controls
    complaints.allow(re)  lets a console error through, such as the one for an expected 404

Addresses are relative, as in `page.goto("/history/")`.
"""

import json
import os
import re
import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connections
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect, sync_playwright

from tests.browser.network import Network
from tests.browser.room import Room, start_known_mock
from tests.servers import Server

# Generous, for a loaded machine. A passing test never waits this long.
PATIENCE_MS = 30_000

BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
BROWSER_PLACES = (
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "$LOCALAPPDATA/Chromium/Application/chrome.exe",
    "$LOCALAPPDATA/Google/Chrome/Application/chrome.exe",
    "$PROGRAMFILES/Google/Chrome/Application/chrome.exe",
    "${PROGRAMFILES(X86)}/Google/Chrome/Application/chrome.exe",
)
# Every name but the server's fails at once, so that the browser contacts nothing else.
BROWSER_FLAGS = (
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


def find_chromium():
    candidates = [*BROWSER_NAMES, *(str(Path(os.path.expandvars(p))) for p in BROWSER_PLACES)]
    return next(filter(None, map(shutil.which, candidates)), None)


@pytest.fixture(scope="package")
def browser():
    """Lasts for this package only, since Playwright leaves an event loop running in the thread."""
    if not (chromium := find_chromium()):
        pytest.skip("needs Chromium or Chrome: none is on PATH or in its usual place")
    # The same engine without the window's furniture, at half the cost.
    chromium = shutil.which("chromium-headless-shell") or chromium
    expect.set_options(timeout=PATIENCE_MS)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Django takes that loop for asynchronous code, and gives it connections of its own.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=chromium, args=BROWSER_FLAGS)
        connections.close_all()


class ServerClock:
    """Starts at the real time. Moving it saves waiting for a deadline."""

    def __init__(self, data_dir):
        self._file = Path(data_dir) / "clock-shift"
        self._shift = timedelta()
        self.move(timedelta())

    def now(self):
        return timezone.now() + self._shift

    def move(self, by):
        self._shift += by
        draft = self._file.with_suffix(".new")
        draft.write_text(str(self._shift.total_seconds()))
        draft.replace(self._file)


@pytest.fixture(scope="package")
def shared_server(django_db_setup, browser, tmp_path_factory):
    shared = {
        "database": str(settings.DATABASES["default"]["NAME"]),
        "password_hashers": settings.PASSWORD_HASHERS,
    }
    data_dir = tmp_path_factory.mktemp("server")
    ServerClock(data_dir)
    server = Server(
        data_dir,
        DJANGO_SETTINGS_MODULE="tests.browser.served_settings",
        DATABASE_URL=os.environ.get("DATABASE_URL", ""),
        EXAMSIM_SECRET_KEY=settings.SECRET_KEY,
        SHARED_WITH_TESTS=json.dumps(shared),
    )
    yield server.start()
    server.kill()


@pytest.fixture(autouse=True)
def server(shared_server, transactional_db):
    """Running, even if the last test left it dead. What a test writes is committed at once."""
    if not shared_server.is_running:
        shared_server.start()
    return shared_server


@pytest.fixture(autouse=True)
def server_clock(shared_server):
    return ServerClock(shared_server.environment["EXAMSIM_DATA_DIR"])


class Complaints:
    """Uncaught errors and console errors, which is where CSP violations are reported."""

    def __init__(self):
        self._heard = []
        self._allowed = []

    def allow(self, pattern):
        self._allowed.append(pattern)

    def listen_to(self, context):
        context.on("weberror", lambda event: self._heard.append(f"Uncaught: {event.error.stack}"))
        context.on("console", self._hear)

    def _hear(self, message):
        if message.type == "error":
            self._heard.append(f"{message.text} ({message.location['url']})")

    @property
    def unexpected(self):
        return [text for text in self._heard if not any(re.search(p, text) for p in self._allowed)]


@pytest.fixture
def complaints():
    return Complaints()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    result = yield
    if complaints := item.funcargs.get("complaints"):
        assert not complaints.unexpected, "\n".join(complaints.unexpected)
    return result


@pytest.fixture
def page_for(browser, server, complaints):
    contexts = []

    def open_page(user=None, **options):
        defaults = {"base_url": server.url, "locale": "en-GB", "timezone_id": "UTC"}
        context = browser.new_context(**defaults | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        complaints.listen_to(context)
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            cookie = {"name": name, "value": client.cookies[name].value, "url": server.url}
            context.add_cookies([cookie])
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(page_for):
    return page_for()


@pytest.fixture
def student_page(page_for, student):
    return page_for(student)


@pytest.fixture
def attempt(student, server_clock):
    return start_known_mock(student, now=server_clock.now())


@pytest.fixture
def room_for(page_for, server, server_clock, complaints):
    """Opens an attempt on a new device, which has a network of its own."""
    networks = []

    def open_room(attempt, *, enter=True, **options):
        networks.append(network := Network(server.port, complaints))
        page = page_for(attempt.student, base_url=network.url, **options)
        page.clock.install()
        room = Room(page, attempt, network, server_clock)
        return room.enter() if enter else room

    yield open_room
    for network in networks:
        network.close()


@pytest.fixture
def room(room_for, attempt):
    return room_for(attempt)
