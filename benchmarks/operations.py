"""A few students sit a mock, one operation at a time, while the CPU it costs is measured."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial

from benchmarks import assignments, seeding
from benchmarks.browser import BadResponse, Browser
from benchmarks.processes import Program
from benchmarks.room import QUESTIONS, Room
from benchmarks.servers import Database, Server

MOCK = f"/exams/{seeding.EXAM}/start/"
EARLIER_MOCKS = 9
# For the pages that cost the same each time they are asked for.
REPEATS = 5
# A server still has tidying to do after it has answered.
QUIET_SECONDS = 0.01

Operation = Callable[[], Awaitable[None]]


async def cpu_ms(programs: Sequence[Program], operations: Iterable[Operation]) -> float:
    """The mean for one operation. They run one after another, so none waits for a lock."""

    async def used() -> float:
        await asyncio.sleep(QUIET_SECONDS)
        return sum(program.cpu_seconds() for program in programs)

    batch, before = list(operations), await used()
    for operation in batch:
        await operation()
    return 1000 * (await used() - before) / len(batch)


class Student:
    """Each method is one operation, and checks what comes back."""

    room: Room
    plan: dict[int, str]
    right: int

    def __init__(self, browser: Browser, starts_at: str = MOCK) -> None:
        self.browser, self.starts_at = browser, starts_at

    async def start(self) -> None:
        self.room = Room(self.browser, await self.browser.submit(self.starts_at))

    async def save(self) -> None:
        position = self.room.next_position
        self.room.answer_next(self.plan[position])
        receipt = await self.room.send()
        if receipt["items"][str(position)]["response"] != self.plan[position]:
            raise BadResponse(self.room.path, "the receipt holds another answer")

    async def heartbeat(self) -> None:
        expected = (self.room.deadline, QUESTIONS, 0)
        receipt = await self.room.heartbeat()
        if (receipt["deadline"] / 1000, receipt["saves"], len(receipt["items"])) != expected:
            raise BadResponse(self.room.path, "the heartbeat tells of a change")

    async def finish(self) -> None:
        await self.room.send(hand_in=True)
        page = await self.browser.get(f"{self.room.path}result/")
        page.expect(f">{self.right} of {QUESTIONS}<").expect("By domain")

    async def dashboard(self) -> None:
        (await self.browser.get("/")).expect("chance of passing").expect("Questions seen")

    async def review(self) -> None:
        page = await self.browser.get(f"{self.room.path}review/")
        page.expect("✓ Right", times=self.right).expect("✕ Wrong", times=QUESTIONS - self.right)
        cards = page.text.split("<article")[1:]
        if sum("% of other students" in card and "rationale" in card for card in cards) < QUESTIONS:
            raise BadResponse(page.path, "a question lacks its reasons or other students' shares")

    async def history(self) -> None:
        page = (await self.browser.get("/history/")).expect(self.room.attempt)
        if len(set(re.findall(r"/attempts/([\w-]+)/review/", page.text))) != EARLIER_MOCKS + 1:
            raise BadResponse(page.path, "an attempt is missing")


@dataclass(frozen=True, slots=True)
class Group:
    """Students on one site, each with nine mocks behind them."""

    programs: Sequence[Program]
    database: Database
    students: list[Student]

    async def sit(self) -> AsyncIterator[tuple[str, float]]:
        """Yields each operation's cost, so that the caller can measure something in between."""
        yield "start", await self._cost(Student.start)
        attempts = [student.room.attempt for student in self.students]
        await self.database.run(seeding.backdate, attempts)
        for student in self.students:
            planned = await self.database.run(seeding.plan_answers, student.room.attempt)
            student.plan, student.right = planned
        yield "save", await self._cost(Student.save, QUESTIONS)
        yield "heartbeat", await self._cost(Student.heartbeat, REPEATS)
        yield "finish", await self._cost(Student.finish)
        yield "dashboard after a finish", await self._cost(Student.dashboard)
        yield "dashboard", await self._cost(Student.dashboard, REPEATS)
        yield "review", await self._cost(Student.review)
        yield "history", await self._cost(Student.history, REPEATS)
        # So that every round meets the same history.
        await self.database.run(seeding.forget, attempts)

    async def start_only(self) -> float:
        cost = await self._cost(Student.start)
        await self.database.run(seeding.forget, [each.room.attempt for each in self.students])
        return cost

    async def _cost(self, operation: Callable[[Student], Awaitable[None]], times: int = 1) -> float:
        each = [partial(operation, student) for student in self.students]
        return await cpu_ms(self.programs, each * times)


async def gather_group(
    stack: AsyncExitStack, site: Server, postgres: Program, database: Database, size: int
) -> Group:
    add = seeding.add_students_with_mocks
    students = []
    for username in await database.run(add, "student", size, mocks=EARLIER_MOCKS):
        browser = await stack.enter_async_context(Browser(site.url))
        await browser.sign_in(username, seeding.PASSWORD, then="/")
        students.append(Student(browser))
    await database.run(seeding.settle)
    return Group([site.program, postgres], database, students)


async def gather_class(
    stack: AsyncExitStack, site: Server, postgres: Program, database: Database, size: int
) -> Group:
    """Others with the same past, who start an assignment where those start a mock."""
    add = seeding.add_students_with_mocks
    usernames = await database.run(add, "classmate", size, mocks=EARLIER_MOCKS)
    path = (await database.run(assignments.set_for, "classmates", usernames)).path
    students = []
    for username in usernames:
        browser = await stack.enter_async_context(Browser(site.url))
        await browser.sign_in(username, seeding.PASSWORD, then=path)
        students.append(Student(browser, starts_at=path))
    await database.run(seeding.settle)
    return Group([site.program, postgres], database, students)
