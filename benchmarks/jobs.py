"""How long a student's save waits while the longest jobs run."""

import asyncio
import time
from argparse import Namespace
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from statistics import median
from typing import Any

from benchmarks import assignments, backlog, dashboards, postgres, seeding, servers
from benchmarks.browser import BadResponse, Browser
from benchmarks.crowd import Crowd
from benchmarks.reporting import Report, against, progress
from benchmarks.sitting import TRICKLE
from benchmarks.staff import Staff

TARGET_MS = 1000
SAVE_EVERY_SECONDS = 10
QUIET_SECONDS = 10
LONGEST_JOB_SECONDS = 1800


async def run(options: Namespace) -> Report:
    report = Report()
    report.figures["jobs"] = {}
    for name in [options.database] if options.database else ["sqlite", "postgres"]:
        results = await _play(name, options, report)
        report.figures["jobs"][name] = results
        report.add_table(
            f"Jobs on {name}: {options.savers:,} students each save every {SAVE_EVERY_SECONDS} s",
            ["Meanwhile", "Took, s", "Saves", "Errors", "p50, ms", "Slowest, ms", "Target"],
            [
                (job, *result.values(), against(result["max_ms"], TARGET_MS))
                for job, result in results["during"].items()
            ],
        )
    return report


async def _play(name: str, options: Namespace, report: Report) -> dict[str, Any]:
    async with AsyncExitStack() as stack:
        url = ""
        if name == "postgres":
            url = (await stack.enter_async_context(postgres.running())).create_database("site")
        site = await stack.enter_async_context(servers.site(url))
        await site.ready()
        database = servers.Database(url or f"sqlite:///{site.folder / 'examsim.sqlite3'}")
        progress(f"jobs, {name}: seeding {options.regraded:,} attempts")
        past = await database.run(backlog.sit_for_years, options.regraded)
        files = await database.run(backlog.question_files, options.imported)
        setting = await database.run(assignments.set_for_new_class, "year", options.savers)
        stale = await database.run(dashboards.add_histories, options.stale)
        if url:
            await database.run(seeding.settle)
        returning = await dashboards.sign_in(stack, site.url, stale)
        crowd = Crowd(stack, site.url, setting)
        await crowd.arrive(at_once=TRICKLE)
        browser = await stack.enter_async_context(Browser(site.url, patience=LONGEST_JOB_SECONDS))
        await browser.sign_in(past.instructor, seeding.PASSWORD, then="/")
        staff = Staff(browser, site, url, database, past, files, options.roster)
        during = {}
        jobs = {
            "nothing": lambda: asyncio.sleep(QUIET_SECONDS),
            "stale dashboards": returning.open_dashboards,
            **staff.jobs(),
        }
        for job, do in jobs.items():
            progress(f"jobs, {name}: {job}")
            try:
                during[job] = await _measure(crowd, do)
            except BadResponse as error:
                report.faults.append(f"{name}, {job}: {error}")
        return await crowd.account(database, report, unexpected=crowd.errors) | {"during": during}


async def _measure(crowd: Crowd, do: Callable[[], Awaitable[None]]) -> dict[str, float]:
    began, errors = time.monotonic(), len(crowd.errors)
    waits = await crowd.work_during(do(), save_every=SAVE_EVERY_SECONDS) or [0]
    return {
        "seconds": round(time.monotonic() - began, 1),
        "saves": len(waits),
        "errors": len(crowd.errors) - errors,
        "p50_ms": round(1000 * median(waits)),
        "max_ms": round(1000 * max(waits)),
    }
