"""A year group starting one assignment, in browsers that fetch the pages' files too."""

import asyncio
import re
import time
from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any

from benchmarks import assignments, audit, postgres, seats, seeding, servers
from benchmarks.browser import BadResponse, Browser, Page
from benchmarks.crowd import Crowd
from benchmarks.files import Files
from benchmarks.processes import Program
from benchmarks.reporting import PERCENTILES, Failure, Report, against, progress, spread_of
from benchmarks.room import AFTER_STARTING_SECONDS, Room

SAVE_EVERY_SECONDS = 20
# How many open the page at a time, when they come early to wait.
TRICKLE = 8
TARGETS_MS = {"a working student's save": 1000, "clock lost": 1000}


@dataclass(slots=True)
class Starter:
    username: str
    browser: Browser
    files: Files
    # Which drawing of the assignment's page they have, as in static/classes/waiting.js.
    edition: str = ""


class Year(Crowd):
    """Each presses Start the instant that they can, which no person does."""

    def __init__(self, stack: AsyncExitStack, site_url: str, setting: assignments.Setting) -> None:
        super().__init__(stack, site_url, setting)
        self.starters = [
            Starter(username, Browser(site_url), Files(site_url)) for username in setting.students
        ]
        for starter in self.starters:
            stack.push_async_exit(starter.browser)
        # When each attempt's page and files had all come.
        self.seated_at: dict[str, float] = {}

    async def sign_in_and_start(self) -> None:
        began, path = time.time(), self._setting.path

        async def enter(starter: Starter) -> None:
            form = await starter.browser.get(f"/accounts/login/?next={path}")
            await starter.files.load(form.expect('name="password"'))
            with self._timed("sign in"):
                page = await starter.browser.submit(
                    form.path, username=starter.username, password=seeding.PASSWORD, next=path
                )
            await self._read(starter, page)
            await self._start(starter, since=began)

        await self._together(map(enter, self.starters))

    async def wait(self, database: servers.Database) -> float:
        """Returns when it will open."""
        door, assignment = asyncio.Semaphore(TRICKLE), self._setting.assignment
        await database.run(assignments.open_in, assignment, 3600)
        sessions = await database.run(seats.sign_in, self._setting.students)

        async def come_early(starter: Starter, cookies: dict[str, str]) -> None:
            starter.browser.keep_cookies(cookies)
            async with door:
                await self._read(starter, await starter.browser.get(self._setting.path))
                await starter.files.hang_up()

        async def check(starter: Starter) -> None:
            async with door:
                await self._hear_of_change(starter)
                await starter.browser.hang_up()

        began = time.time()
        await self._together(map(come_early, self.starters, sessions))
        # Only now is it known how long everyone takes to come, so the instructor opens it early.
        opens_at = await database.run(assignments.open_in, assignment, 2 + time.time() - began)
        await self._together(map(check, self.starters))
        if time.time() > opens_at:
            raise Failure("The assignment opened before everyone was waiting.")
        return opens_at

    async def start_together(self, opens_at: float) -> None:
        async def enter(starter: Starter) -> None:
            await self._see_it_open(starter)
            await self._start(starter, since=opens_at)

        await asyncio.sleep(opens_at - time.time() + 0.01)
        await self._together(map(enter, self.starters))

    async def answer_once(self) -> None:
        for room in self.rooms:
            room.answer_next()
        await self._together(map(self._deliver, self.rooms))

    async def _read(self, starter: Starter, page: Page) -> None:
        if not (edition := re.search(r'data-edition="(\w+)"', page.text)):
            raise BadResponse(page.path, "this is not the assignment's page")
        starter.edition = edition[1]
        await starter.files.load(page)
        starter.files.fetch_ahead(page)

    async def _hear_of_change(self, starter: Starter) -> None:
        page = await starter.browser.poll(f"{self._setting.path}?edition={starter.edition}")
        page.expect("It opens in")

    async def _see_it_open(self, starter: Starter) -> None:
        """The page does so by itself, with no request."""

    async def _start(self, starter: Starter, *, since: float) -> None:
        with self._timed("exam, from the outset", since=since):
            page = await starter.browser.submit(self._setting.path)
            await starter.files.load(page)
        seated_at, room = time.time(), Room(starter.browser, page)
        self.seated_at[room.attempt] = seated_at
        self.rooms.append(room)
        await starter.files.hang_up()
        await self._settle_in(room)

    async def _settle_in(self, room: Room) -> None:
        """What a room asks for once it is on the screen, which may hold up those behind."""
        due = time.time() + AFTER_STARTING_SECONDS
        await room.browser.get("/room-worker.js")
        await asyncio.sleep(due - time.time())
        await room.catch_up()


@dataclass(frozen=True, slots=True)
class _Site:
    stack: AsyncExitStack
    url: str
    database: servers.Database
    programs: list[Program]

    def cpu_seconds(self) -> float:
        return sum(program.cpu_seconds() for program in self.programs)

    async def setting(self, name: str, size: int) -> assignments.Setting:
        return await self.database.run(assignments.set_for_new_class, name, size)


async def run(options: Namespace) -> Report:
    report, results = Report(), {}
    for name, play in (("arriving", _arriving), ("waiting", _waiting)):
        if options.scenario in (None, name):
            async with _fresh_site() as site:
                results[name] = await play(site, options, report)
    report.figures["rush"] = results
    totals = ["students", "acknowledged", "lost", "errors", "files_each", "cpu_seconds"]
    report.add_table(
        "Rush: answers, each browser's static files, and the CPU of server and database",
        ["Scenario", "Students", "Answers", "Lost", "Errors", "Files", "CPU s"],
        [(name, *(result[key] for key in totals)) for name, result in results.items()],
    )
    report.add_table(
        "Rush: how long a student waits, in ms",
        ["Scenario", "For", "Count", *PERCENTILES, "Target"],
        [
            (name, action, *spread.values(), against(spread["max"], TARGETS_MS.get(action)))
            for name, result in results.items()
            for action, spread in result["wait_ms"].items()
        ],
    )
    return report


@asynccontextmanager
async def _fresh_site() -> AsyncIterator[_Site]:
    async with AsyncExitStack() as stack:
        cluster = await stack.enter_async_context(postgres.running())
        url = cluster.create_database("site")
        site = await stack.enter_async_context(servers.site(url))
        await site.ready()
        yield _Site(stack, site.url, servers.Database(url), [site.program, cluster.program])


async def _arriving(site: _Site, options: Namespace, report: Report) -> dict[str, Any]:
    working = Crowd(site.stack, site.url, await site.setting("early", options.working))
    year = Year(site.stack, site.url, await site.setting("year", options.starters))
    await working.seat(site.database)
    progress(f"rush: {options.starters:,} sign in and start while {options.working:,} work")
    used = site.cpu_seconds()
    saves = await working.work_during(year.sign_in_and_start(), save_every=SAVE_EVERY_SECONDS)
    if saves:
        year.waits["a working student's save"] = saves
    figures = await _figures(site, year, report, cpu_before=used)
    others = await working.account(site.database, report, unexpected=working.errors)
    return figures | {name: figures[name] + count for name, count in others.items()}


async def _waiting(site: _Site, options: Namespace, report: Report) -> dict[str, Any]:
    year = Year(site.stack, site.url, await site.setting("year", options.starters))
    progress(f"rush: {options.starters:,} wait on the assignment's page, and it opens")
    opens_at = await year.wait(site.database)
    used = site.cpu_seconds()
    await year.start_together(opens_at)
    return await _figures(site, year, report, cpu_before=used)


async def _figures(site: _Site, year: Year, report: Report, *, cpu_before: float) -> dict[str, Any]:
    cpu_seconds = round(site.cpu_seconds() - cpu_before, 1)
    await year.answer_once()
    started_at = await site.database.run(audit.starting_times, list(year.seated_at))
    for attempt, seated_at in year.seated_at.items():
        year.waits["clock lost"].append(seated_at - started_at[attempt])
    return await year.account(site.database, report, unexpected=year.errors) | {
        "files_each": max(len(starter.files) for starter in year.starters),
        "cpu_seconds": cpu_seconds,
        "wait_ms": {name: spread_of(waits) for name, waits in year.waits.items()},
    }
