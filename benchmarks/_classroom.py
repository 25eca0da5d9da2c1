"""What a large class costs its staff: each page, Live's polls, and the gradebook's memory."""

import asyncio
import re
import time
from argparse import Namespace
from collections.abc import Mapping
from statistics import median

from benchmarks import _term, postgres, seeding, servers
from benchmarks.browser import PAGE_TIMEOUT, BadResponse, Browser, Page
from benchmarks.reporting import Report, against, progress

_TARGET_MS = 2000
_REPEATS = 3
# A student answers about every two minutes, and Live asks every five seconds.
_POLLS_PER_ANSWER = 24
_VERSION = re.compile(r'data-version="((\d+)\.\w+)"')
_MORE_READINESS = re.compile(r'hx-get="([^"]+)"')
# By name, each page's path and some text that it must hold.
_Pages = Mapping[str, tuple[str, str]]


async def measure(report: Report, cluster: postgres.Postgres, options: Namespace) -> None:
    url = cluster.create_database("term")
    database = servers.Database(url)
    async with servers.site(url) as site, Browser(site.url) as browser:
        await site.ready()
        progress("large: seeding a class and its term")
        term = await database.run(_term.seed, "class", options.members)
        graded = await database.run(_term.seed, "year", options.gradebook, with_answers=False)
        await database.run(seeding.settle)
        progress("large: the class's pages")
        await browser.sign_in(term.instructor, seeding.PASSWORD, then="/")
        title = f"Large: wall time for staff, with a class of {options.members:,}"
        await time_pages(report, browser, title, _pages_of(term))
        await _time_readiness(report, browser, term)
        await _poll_live(report, browser, site, database, term)
    progress("large: the gradebook")
    # A new server, since one keeps the memory that it has once needed.
    async with servers.site(url) as site, Browser(site.url) as browser:
        await site.ready()
        await browser.sign_in(graded.instructor, seeding.PASSWORD, then="/classes/")
        title = f"Large: the server's memory, with a gradebook of {options.gradebook:,}"
        await _weigh(report, browser, site, title, _gradebook_of(graded))


def _gradebook_of(term: _term.Term) -> _Pages:
    path, last = term.classroom.get_absolute_url(), term.ended.title
    return {
        "class: page": (path, last),
        "class: CSV": (f"{path}grades.csv", last),
        "class: Excel": (f"{path}grades.xlsx", "xl/workbook.xml"),
        "class: for an LMS": (f"{path}grades/lms/", "canvas.csv"),
        "class: Canvas": (f"{path}grades/canvas.csv", last),
        "class: Moodle": (f"{path}grades/moodle.csv", last),
    }


def _pages_of(term: _term.Term) -> _Pages:
    ended, written, running = (
        each.get_absolute_url() for each in (term.ended, term.written, term.running)
    )
    path, student = term.classroom.get_absolute_url(), "class-0"
    return {
        **_gradebook_of(term),
        "class: new assignment": (f"{path}assign/", 'name="exam"'),
        "assignment: paper": (f"{ended}paper/", "% right of"),
        "assignment: Live, at work": (f"{running}live/", student),
        "assignment: Live, ended": (f"{ended}live/", student),
        "assignment: report": (f"{ended}report/", student),
        "assignment: questions": (f"{ended}questions/", "Regrade"),
        "assignment: marking": (f"{written}marking/", "Explain case"),
        "assignment: exceptions": (f"{ended}exceptions/", student),
        "assignment: make-up": (f"{ended}make-up/", student),
        "assignment: print": (f"{ended}print/", term.ended.title),
        "assignment: scripts, Excel": (f"{ended}print/answers.xlsx", "xl/workbook.xml"),
        "assignment: responses": (f"{written}responses.csv", "It depends"),
    }


async def time_pages(report: Report, browser: Browser, title: str, pages: _Pages) -> None:
    rows = []
    for name, (path, wanted) in pages.items():
        first, *rest = [(await _timed(browser, path, wanted))[0] for _ in range(1 + _REPEATS)]
        rows.append((name, first, median(rest), against(first, _TARGET_MS)))
    times = {name: {"first": first, "again": again} for name, first, again, _ in rows}
    report.figures["large"].setdefault("staff_ms", {}).update(times)
    report.add_table(title, ["Page", "First, ms", "Again, ms", "Target"], rows)


async def _timed(browser: Browser, path: str, wanted: str) -> tuple[int, Page]:
    began = time.perf_counter()
    page = (await browser.get(path)).expect(wanted)
    return round(1000 * (time.perf_counter() - began)), page


async def _time_readiness(report: Report, browser: Browser, term: _term.Term) -> None:
    """One page of the report, whose column asks again until it is full."""
    figures = report.figures["large"]["readiness"] = {}
    for name in ("first", "again"):
        path, times, cells = f"{term.ended.get_absolute_url()}report/readiness/", [], 0
        while path:
            milliseconds, page = await _timed(browser, path, "%</span>")
            times.append(milliseconds)
            cells += page.text.count("%</span>")
            path = more[1] if (more := _MORE_READINESS.search(page.text)) else ""
        figures[name] = {
            "students": cells,
            "parts": len(times),
            "total_ms": sum(times),
            "longest_ms": max(times),
        }
    report.add_table(
        "Large: the readiness column of a page of the report",
        ["Time", "Students", "Parts", "In all, ms", "Longest part, ms", "Target"],
        [(k, *v.values(), against(v["total_ms"], _TARGET_MS)) for k, v in figures.items()],
    )


async def _poll_live(
    report: Report,
    browser: Browser,
    site: servers.Server,
    database: servers.Database,
    term: _term.Term,
) -> None:
    path = f"{term.running.get_absolute_url()}live/"
    held = {pk: version for version, pk in _VERSION.findall((await browser.get(path)).text)}
    figures = report.figures["large"]["live"] = {}
    for name, answering in {"idle": 0, "at work": len(held) // _POLLS_PER_ANSWER + 1}.items():
        costs = []
        for _ in range(_REPEATS):
            await database.run(_term.answer_one_more, term.running, answering)
            form, before = {"rows": " ".join(held.values())}, site.program.cpu_seconds()
            reply = await browser.htmx(f"{path}changes/", form, page=path, patience=PAGE_TIMEOUT)
            costs.append(round(1000 * (site.program.cpu_seconds() - before)))
            changed = {pk: version for version, pk in _VERSION.findall(reply.text)}
            if len(changed) != answering:
                raise BadResponse(path, f"{len(changed)} rows changed, not {answering}")
            held |= changed
        figures[name] = {
            "rows": answering,
            "sent_bytes": len(form["rows"]),
            "reply_bytes": len(reply.text.encode()),
            "cpu_ms": median(costs),
        }
    report.add_table(
        f"Large: a poll of Live, with {len(held):,} at work",
        ["Class", "Rows changed", "Sent, bytes", "Reply, bytes, uncompressed", "Server's CPU, ms"],
        [(name, *own.values()) for name, own in figures.items()],
    )


async def _weigh(
    report: Report, browser: Browser, site: servers.Server, title: str, pages: _Pages
) -> None:
    """Of all of its processes. Each peak includes what the pages before it left in use."""
    rows = [("at rest", round(site.program.megabytes()), 0)]
    for name, (path, wanted) in pages.items():
        request, peak = asyncio.create_task(_timed(browser, path, wanted)), 0.0
        while not request.done():
            await asyncio.wait([request], timeout=0.1)
            peak = max(peak, site.program.megabytes())
        rows.append((name, round(peak), request.result()[0]))
    report.figures["large"]["gradebook_mb"] = {name: peak for name, peak, _ in rows}
    report.add_table(title, ["Page", "Peak, MB", "Wall time, ms"], rows)
