"""A school in one exam: working steadily, starting together, and running out of time together."""

import asyncio
import time
from argparse import Namespace
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

from benchmarks import assignments, capacity, postgres, servers
from benchmarks.crowd import Crowd
from benchmarks.processes import Program
from benchmarks.reporting import PERCENTILES, Report, progress, spread_of

SAVE_EVERY_SECONDS = 20
# How many sign in at a time, when they do not all come at once.
TRICKLE = 8


@dataclass(frozen=True, slots=True)
class Scenario:
    name: str
    students: int
    on_postgres: bool
    # Whether they all start at once, and all run out of time at once.
    together: bool
    working_seconds: int


async def run(options: Namespace) -> Report:
    if options.scenario == "capacity":
        return await capacity.run(options)
    scenarios = [
        Scenario("steady", options.students, True, False, options.seconds),
        Scenario("together", options.together, True, True, 0),
        Scenario("sqlite", options.sqlite, False, True, options.seconds // 2),
    ]
    report = Report()
    results = {
        scenario.name: await _play(scenario, report)
        for scenario in scenarios
        if options.scenario in (None, scenario.name)
    }
    report.figures["sitting"] = results
    totals = ["students", "acknowledged", "lost", "errors", "server_mb", "postgres_mb", "cores"]
    report.add_table(
        "Sitting: answers, peak memory, and the cores in use while students work",
        ["Scenario", "Students", "Answers", "Lost", "Errors", "Server MB", "Postgres MB", "Cores"],
        [(name, *(result.get(key, "") for key in totals)) for name, result in results.items()],
    )
    report.add_table(
        "Sitting: how long a student waits, in ms",
        ["Scenario", "For", "Count", *PERCENTILES],
        [
            (name, action, *spread.values())
            for name, result in results.items()
            for action, spread in result["wait_ms"].items()
        ],
    )
    return report


async def _play(scenario: Scenario, report: Report) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    async with AsyncExitStack() as stack:
        programs, url = {}, ""
        if scenario.on_postgres:
            cluster = await stack.enter_async_context(postgres.running())
            programs["postgres_mb"], url = cluster.program, cluster.create_database("site")
        site = await stack.enter_async_context(servers.site(url))
        await site.ready()
        programs["server_mb"] = site.program
        database = servers.Database(url or f"sqlite:///{site.folder / 'examsim.sqlite3'}")
        setting = await database.run(assignments.set_for_new_class, "year", scenario.students)
        crowd = Crowd(stack, site.url, setting)
        async with _peak_memory(programs, figures):
            progress(f"sitting, {scenario.name}: {scenario.students:,} students sign in and start")
            await crowd.arrive(at_once=scenario.students if scenario.together else TRICKLE)
            if scenario.working_seconds:
                progress(f"sitting, {scenario.name}: they work for {scenario.working_seconds} s")
                figures["cores"] = await _work(crowd, scenario, list(programs.values()))
            if scenario.together:
                progress(f"sitting, {scenario.name}: their time runs out")
                # Long enough to move every clock, and for every page to hear of it.
                notice = 5 + scenario.students / 30
                await database.run(assignments.close_in, setting.assignment, notice)
                await crowd.learn_deadline()
                await crowd.run_out()
        figures |= await crowd.account(database, report, unexpected=crowd.errors)
    return figures | {"wait_ms": {name: spread_of(waits) for name, waits in crowd.waits.items()}}


async def _work(crowd: Crowd, scenario: Scenario, programs: Sequence[Program]) -> float:
    """Returns how many cores the server and its database kept busy."""
    began, used = time.monotonic(), sum(program.cpu_seconds() for program in programs)
    await crowd.work(seconds=scenario.working_seconds, save_every=SAVE_EVERY_SECONDS)
    used = sum(program.cpu_seconds() for program in programs) - used
    return round(used / max(time.monotonic() - began, scenario.working_seconds), 2)


@asynccontextmanager
async def _peak_memory(programs: dict[str, Program], peaks: dict[str, int]) -> AsyncIterator[None]:
    async def watch() -> None:
        while True:
            for name, program in programs.items():
                held = round(await asyncio.to_thread(program.megabytes))
                peaks[name] = max(peaks.get(name, 0), held)
            await asyncio.sleep(2)

    watcher = asyncio.create_task(watch())
    try:
        yield
    finally:
        watcher.cancel()
        with suppress(asyncio.CancelledError):
            await watcher
