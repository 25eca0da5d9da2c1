"""The CPU that each operation costs the server and its database, as a multiple of the floor."""

import secrets
from argparse import Namespace
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from functools import partial
from statistics import median

from benchmarks import operations, paced, postgres, seeding, servers
from benchmarks.browser import Browser
from benchmarks.reporting import Report, against, progress

TARGETS = {
    "save": 1.0,
    "start": 4.5,
    "start_assignment": 4.5,
    "finish": 2.7,
    "review": 3.5,
    "history": 1.9,
    "heartbeat": 0.7,
    "dashboard": 2.5,
    "dashboard after a finish": 7.5,
    "paced_mock": 100,
    "paced_assignment": 150,
}
# The JSON has these under `other_ratios`, and the rest under `ratios`.
OTHERS = ("heartbeat", "dashboard after a finish", "dashboard")
# Moodle 4.3 in floors, measured apart: see docs/performance.md.
MOODLE = {"save": 17, "start": 32, "finish": 35, "review": 35, "history": 17}
FLOOR_REPEATS = 8


async def run(options: Namespace) -> Report:
    async with AsyncExitStack() as stack:
        progress("speed: starting Postgres, the site and the floor")
        cluster = await stack.enter_async_context(postgres.running())
        site = await stack.enter_async_context(servers.site(cluster.create_database("site")))
        floor = await stack.enter_async_context(servers.floor(cluster.create_database("floor")))
        await site.ready()
        await floor.ready()
        database = servers.Database(cluster.url("site"))
        await database.run(seeding.add_cohort)
        group = await operations.gather_group(stack, site, cluster.program, database, options.group)
        form = await operations.gather_class(stack, site, cluster.program, database, options.group)
        saves = [await _floor_visitor(stack, floor) for _ in group.students] * FLOOR_REPEATS
        floor_cost = partial(operations.cpu_ms, [floor.program, cluster.program], saves)

        costs, ratios = defaultdict(list), defaultdict(list)
        for number in range(options.rounds + 1):
            progress(f"speed: round {number} of {options.rounds}" if number else "speed: warm-up")
            before = await floor_cost()
            async for name, cost in _one_round(group, form):
                after = await floor_cost()
                if number:
                    costs["floor"].append(after)
                    costs[name].append(cost)
                    ratios[name].append(cost / ((before + after) / 2))
                before = after
    return _report(costs, ratios)


async def _one_round(
    group: operations.Group, form: operations.Group
) -> AsyncIterator[tuple[str, float]]:
    async for measured in group.sit():
        yield measured
    yield "start_assignment", await form.start_only()
    yield "paced_mock", await paced.cost_of_a_sitting(group)
    yield "paced_assignment", await paced.cost_of_a_sitting(form)


async def _floor_visitor(stack: AsyncExitStack, floor: servers.Server) -> operations.Operation:
    browser = await stack.enter_async_context(Browser(floor.url))
    path = (await browser.get("/join/")).text

    async def save() -> None:
        value = secrets.token_hex(4)
        page = await browser.htmx(path, {"value": value}, page=path, patience=15)
        page.expect(f"<output>{value}</output>")

    return save


def _report(costs: dict[str, list[float]], ratios: dict[str, list[float]]) -> Report:
    cost = {name: round(median(values), 2) for name, values in costs.items()}
    ratio = {name: round(median(values), 2) for name, values in ratios.items()}
    report = Report(
        {
            "ratios": {name: ratio[name] for name in TARGETS if name not in OTHERS},
            "other_ratios": {name: ratio[name] for name in OTHERS},
            "cpu_ms": cost,
        }
    )
    rows = [
        (
            name,
            cost[name],
            ratio[name],
            f"{min(ratios[name]):.1f}–{max(ratios[name]):.1f}",
            against(ratio[name], TARGETS[name]),
            MOODLE.get(name, ""),
        )
        for name in TARGETS
    ]
    report.add_table(
        "Speed: CPU of server and database for a 65-question mock",
        ["Operation", "CPU ms", "Floors", "Range", "Target", "Moodle"],
        [("floor", cost["floor"], 1), *rows],
    )
    return report
