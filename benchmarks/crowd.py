"""A class in an exam, each student on a connection of their own. Every loop here is bounded."""

import asyncio
import random
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Iterable, Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count, starmap

from benchmarks import audit, seats, seeding
from benchmarks.assignments import Setting
from benchmarks.browser import BadResponse, Browser
from benchmarks.reporting import Report
from benchmarks.room import QUESTIONS, Room
from benchmarks.servers import Database

# The page never gives up. A benchmark must.
LONGEST_RETRYING_SECONDS = 90
# As in static/attempts/sitting.js and room.js.
LONGEST_PAUSE_SECONDS = 4
ASK_AGAIN_SECONDS = 0.3
TICK_SECONDS = 0.25


@dataclass(frozen=True, slots=True)
class Error:
    at: float
    problem: str


class Crowd:
    def __init__(self, stack: AsyncExitStack, site_url: str, setting: Setting) -> None:
        self.rooms: list[Room] = []
        self.errors: list[Error] = []
        # In seconds, by what the student was waiting for.
        self.waits: defaultdict[str, list[float]] = defaultdict(list)
        # When a request first failed, and when what it carried got through.
        self.recoveries: list[tuple[float, float]] = []
        self._stack, self._site_url, self._setting = stack, site_url, setting

    async def arrive(self, *, at_once: int) -> None:
        """Sign in and start, then answer half the paper, so that attempts are of a real size."""
        door, queue = asyncio.Semaphore(at_once), asyncio.Semaphore(4)

        async def enter(username: str) -> None:
            browser = await self._stack.enter_async_context(Browser(self._site_url))
            async with door:
                with self._timed("sign in"):
                    await browser.sign_in(username, seeding.PASSWORD, then=self._setting.path)
                with self._timed("start"):
                    room = Room(browser, await browser.submit(self._setting.path))
            self.rooms.append(room)
            await room.catch_up()

        async def catch_up(room: Room) -> None:
            async with queue:
                for _ in range(QUESTIONS // 2):
                    room.answer_next()
                await self._deliver(room)

        await self._together(map(enter, self._setting.students))
        await self._together(map(catch_up, self.rooms))

    async def seat(self, database: Database) -> None:
        """As `arrive`, in far less time: one student does so, and the rest get copies."""
        browsers = [
            await self._stack.enter_async_context(Browser(self._site_url))
            for _ in self._setting.students
        ]
        sessions = await database.run(seats.sign_in, self._setting.students)
        browsers[0].keep_cookies(sessions[0])
        first = Room(browsers[0], await browsers[0].submit(self._setting.path))
        await database.run(seeding.backdate, [first.attempt])
        for _ in range(QUESTIONS // 2):
            first.answer_next()
        await first.send()
        copies = await database.run(seats.copy_attempt, first.attempt, self._setting.students[1:])
        self.rooms.append(first)
        for browser, session, attempt in zip(browsers[1:], sessions[1:], copies, strict=True):
            browser.keep_cookies(first.browser.cookies | session)
            self.rooms.append(first.copy_for(browser, attempt))
        await database.run(seeding.settle)

    async def work_unevenly(self, students: int, *, seconds: float, pace: float) -> None:
        """Answers come at random, `pace` seconds apart on average, and heartbeats in long gaps."""
        began = time.time()

        async def sit(room: Room) -> None:
            rng = random.Random(f"{room.attempt} {students} {seconds}")
            answer_at = rng.expovariate(1 / pace)
            # As if they had been at it for a while.
            heard_at = -(rng.expovariate(1 / pace) % room.heartbeat_seconds)
            while (heard_at := min(answer_at, heard_at + room.heartbeat_seconds)) < seconds:
                await asyncio.sleep(began + heard_at - time.time())
                is_answer = heard_at == answer_at
                with self._timed("save" if is_answer else "heartbeat", since=began + heard_at):
                    if is_answer:
                        room.answer_next()
                        answer_at += rng.expovariate(1 / pace)
                    await self._deliver(room, heartbeat=not is_answer)

        await self._together(map(sit, self.rooms[:students]))

    async def work(self, *, seconds: float, save_every: float) -> None:
        """Waits run from when each request was due, so a server that falls behind cannot hide.

        No heartbeat is due: the page sends one only after a longer silence than this.
        """
        began = time.time()

        async def sit(room: Room) -> None:
            first = random.Random(room.attempt).uniform(0, save_every)
            for moment in _moments(first, save_every, seconds):
                await asyncio.sleep(began + moment - time.time())
                with self._timed("save", since=began + moment):
                    room.answer_next()
                    await self._deliver(room)

        await self._together(map(sit, self.rooms))

    async def work_during(self, job: Awaitable[None], *, save_every: float) -> list[float]:
        """Returns the wait for each save that fell due before the job ended."""
        began, running = time.time(), asyncio.ensure_future(job)

        async def sit(place: int, room: Room) -> None:
            for number in count():
                due = began + save_every * (number + place / len(self.rooms))
                await asyncio.wait([running], timeout=max(0, due - time.time()))
                if running.done() and due > time.time():
                    return
                with self._timed("save", since=due):
                    room.answer_next()
                    await self._deliver(room)
                if running.done():
                    return

        try:
            await self._together(starmap(sit, enumerate(self.rooms)))
            await running
        finally:
            running.cancel()
        return self.waits.pop("save", [])

    async def learn_deadline(self) -> None:
        await self._together(map(partial(self._deliver, heartbeat=True), self.rooms))

    async def run_out(self) -> None:
        """Everyone answers in the clock's last tick, and is then taken to their result."""

        async def end(room: Room) -> None:
            due = room.deadline - random.Random(room.attempt).uniform(0, TICK_SECONDS)
            await asyncio.sleep(due - time.time())
            with self._timed("last answer", since=due):
                room.answer_next()
                await self._deliver(room)
            with self._timed("result, from the deadline", since=room.deadline):
                await asyncio.sleep(room.deadline - time.time())
                while not room.ended:
                    if time.time() > room.deadline + LONGEST_RETRYING_SECONDS:
                        raise BadResponse(room.path, "the exam never ended")
                    await self._deliver(room)
                    await asyncio.sleep(0 if room.ended else ASK_AGAIN_SECONDS)
                page = await room.browser.get(f"{room.path}result/")
                page.expect("Time ran out").expect(f" of {QUESTIONS}<")

        await self._together(map(end, self.rooms))

    async def account(
        self, database: Database, report: Report, *, unexpected: Iterable[Error]
    ) -> dict[str, int]:
        """Check every acknowledged answer against the database, and note each fault."""
        acknowledged = {room.attempt: room.acknowledged for room in self.rooms}
        lost = await database.run(audit.lost_answers, acknowledged)
        problems = Counter(error.problem for error in unexpected)
        who = f"{len(self._setting.students):,} students"
        report.faults += [f"{who}: {n:,} acknowledged answers {how}" for how, n in lost.items()]
        report.faults += [f"{who}: {n:,} times, {problem}" for problem, n in problems.items()]
        return {
            "students": len(self._setting.students),
            "acknowledged": sum(map(len, acknowledged.values())),
            "lost": lost.total(),
            "errors": problems.total(),
        }

    async def _deliver(self, room: Room, *, heartbeat: bool = False) -> None:
        """Send until a receipt comes, backing off as the page does."""
        failures: list[float] = []
        while not failures or time.time() < failures[0] + LONGEST_RETRYING_SECONDS:
            try:
                await (room.heartbeat() if heartbeat else room.send())
            except BadResponse as error:
                failures.append(time.time())
                self.errors.append(Error(failures[-1], error.problem))
                pause = min(0.5 * 2 ** len(failures), LONGEST_PAUSE_SECONDS)
                await asyncio.sleep(pause * random.uniform(0.5, 1))
            else:
                if failures:
                    self.recoveries.append((failures[0], time.time()))
                return
        raise BadResponse(room.path, "a student gave up retrying")

    async def _together(self, students: Iterable[Awaitable[None]]) -> None:
        async def alone(student: Awaitable[None]) -> None:
            try:
                await student
            except BadResponse as error:
                self.errors.append(Error(time.time(), error.problem))

        await asyncio.gather(*map(alone, students))

    @contextmanager
    def _timed(self, name: str, *, since: float | None = None) -> Iterator[None]:
        since = since or time.time()
        yield
        self.waits[name].append(time.time() - since)


def _moments(first: float, period: float, end: float) -> list[float]:
    return [first + period * number for number in range(int((end - first) // period) + 1)]
