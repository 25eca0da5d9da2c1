"""How many students at work the machine holds, with 99% of their saves inside a second."""

import gc
import time
from argparse import Namespace
from contextlib import AsyncExitStack
from typing import Any

from benchmarks import assignments, postgres, servers
from benchmarks.crowd import Crowd
from benchmarks.reporting import PERCENTILES, Report, progress, spread_of

LIMIT_MS = 1000
STEP_SECONDS = 8
# A slight overload takes longer than a step to show, so only a number that is held counts.
HOLD_SECONDS = 40
MOST_HOLDS = 6


async def run(options: Namespace) -> Report:
    report = Report()
    trials: list[dict[str, Any]] = []
    async with AsyncExitStack() as stack:
        cluster = await stack.enter_async_context(postgres.running())
        url = cluster.create_database("site")
        site = await stack.enter_async_context(servers.site(url))
        await site.ready()
        database = servers.Database(url)
        progress(f"sitting, capacity: seating {options.most:,} students")
        setting = await database.run(assignments.set_for_new_class, "year", options.most)
        crowd = Crowd(stack, site.url, setting)
        await crowd.seat(database)
        # Or each full collection would stall every student at once.
        gc.freeze()

        def used() -> tuple[float, float, float]:
            server = site.program.cpu_seconds() + cluster.program.cpu_seconds()
            return time.monotonic(), server, time.process_time()

        async def holds(students: int, seconds: int) -> bool:
            progress(f"sitting, capacity: {students:,} work for {seconds} s")
            before, errors = used(), len(crowd.errors)
            await crowd.work_unevenly(students, seconds=seconds, pace=options.pace)
            took, server, own = (b - a for a, b in zip(before, used(), strict=True))
            saves, heartbeats = (crowd.waits.pop(name, []) for name in ("save", "heartbeat"))
            spread = spread_of(saves or [0])
            trials.append(
                {
                    "students": students,
                    "seconds": seconds,
                    "saves": len(saves),
                    "heartbeats": len(heartbeats),
                    **{name: spread[name] for name in PERCENTILES},
                    "cores": round(server / took, 2),
                    "benchmark_cores": round(own / took, 2),
                }
            )
            return spread["p99"] <= LIMIT_MS and len(crowd.errors) == errors

        passed, held = 0, 0
        for students in (*range(options.step, options.most, options.step), options.most):
            # Twice, so that a cold server or one slow write does not end the search.
            if not (await holds(students, STEP_SECONDS) or await holds(students, STEP_SECONDS)):
                break
            passed = students
        for students in range(passed, 0, -options.step)[:MOST_HOLDS]:
            if await holds(students, HOLD_SECONDS):
                held = students
                break
        figures = await crowd.account(database, report, unexpected=crowd.errors)
    report.figures["capacity"] = figures | {"held": held, "pace": options.pace, "trials": trials}
    verdict = f"{'at least ' * (held == options.most)}{held:,}" if held else "none of these"
    report.add_table(
        f"Capacity: {verdict} held, each answering every {options.pace} s on average. "
        f"{figures['lost']:,} of {figures['acknowledged']:,} answers lost. Saves wait in ms",
        ["Students", "For s", "Saves", "Heartbeats", *PERCENTILES, "Cores", "Benchmark's"],
        [list(trial.values()) for trial in trials],
    )
    return report
