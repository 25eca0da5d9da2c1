"""What a large bank and years of attempts add to each operation, and to the staff's pages."""

from argparse import Namespace
from collections import defaultdict
from contextlib import AsyncExitStack
from statistics import median

from benchmarks import _classroom, growing, operations, postgres, seeding, servers
from benchmarks.browser import Browser
from benchmarks.reporting import Report, against, progress
from examsim.accounts.models import User

TARGET = 1.5
_ADMIN = {
    "admin: questions": ("/admin/questions/question/", 'id="result_list"'),
    "admin: search questions": ("/admin/questions/question/?q=endpoint", 'id="result_list"'),
    "admin: attempts": ("/admin/attempts/attempt/", 'id="result_list"'),
    "admin: search attempts": ("/admin/attempts/attempt/?q=past-0", 'id="result_list"'),
    "admin: users": ("/admin/accounts/user/", 'id="result_list"'),
}


async def run(options: Namespace) -> Report:
    report = Report({"large": {}})
    async with postgres.running() as cluster:
        if options.only != "class":
            await _measure_bank(report, cluster, options)
        if options.only != "bank":
            await _classroom.measure(report, cluster, options)
    return report


async def _measure_bank(report: Report, cluster: postgres.Postgres, options: Namespace) -> None:
    async with AsyncExitStack() as stack:
        groups = []
        for name in ("small", "large"):
            progress(f"large: seeding the {name} site")
            site = await stack.enter_async_context(servers.site(cluster.create_database(name)))
            await site.ready()
            database = servers.Database(cluster.url(name))
            await database.run(seeding.add_cohort)
            if name == "large":
                sizes = {"questions": options.questions, "attempts": options.attempts}
                await database.run(growing.grow, **sizes)
                await database.run(seeding.settle)
            gather = operations.gather_group
            groups.append(await gather(stack, site, cluster.program, database, options.group))
        report.figures["large"] |= await database.run(growing.size)
        await _compare(report, *groups, rounds=options.rounds)
        progress("large: the admin")
        await database.run(User.objects.create_superuser, "head", password=seeding.PASSWORD)
        browser = await stack.enter_async_context(Browser(site.url))
        await browser.sign_in("head", seeding.PASSWORD, then="/")
        await _classroom.time_pages(report, browser, "Large: wall time in the admin", _ADMIN)
        report.figures["large"]["server_mb"] = round(site.program.megabytes())


async def _compare(
    report: Report, small: operations.Group, large: operations.Group, *, rounds: int
) -> None:
    pairs = defaultdict(list)
    for number in range(rounds + 1):
        progress(f"large: round {number} of {rounds}" if number else "large: warm-up")
        on_large = large.sit()
        async for name, small_cost in small.sit():
            _, large_cost = await anext(on_large)
            if number:
                pairs[name].append((small_cost, large_cost))
        # Past the last operation, where it tidies up.
        await anext(on_large, None)
    figures, rows = report.figures["large"], []
    for name, costs in pairs.items():
        ratio = round(median(large_ms / small_ms for small_ms, large_ms in costs), 2)
        figures.setdefault("times_small", {})[name] = ratio
        rows.append((name, *map(median, zip(*costs, strict=True)), ratio, against(ratio, TARGET)))
    report.add_table(
        f"Large: {figures['questions']:,} questions and {figures['attempts']:,} attempts",
        ["Operation", "Small, CPU ms", "Large, CPU ms", "Times", "Target"],
        rows,
    )
