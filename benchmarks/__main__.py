"""./run bench [PART ...] [--json]"""

import argparse
import asyncio
import json
import os
import secrets
import signal
import sys
import tempfile
from importlib import import_module

import django
from rich.console import Console

from benchmarks.reporting import Failure, Report

PARTS = ("speed", "large", "sitting", "rush", "jobs", "failover")
SCENARIOS = {
    "sitting": ("steady", "together", "sqlite", "capacity"),
    "rush": ("arriving", "waiting"),
}
OPEN_FILES = 20_000
SIZES = {
    "rounds": (7, "speed, large: measured rounds, after one to warm up"),
    "group": (6, "speed, large: students who sit a mock in each round"),
    "questions": (20_000, "large: questions in the exam"),
    "attempts": (50_000, "large: past attempts"),
    "members": (500, "large: students in the class whose staff are timed"),
    "gradebook": (5000, "large: students in the gradebook whose memory is measured"),
    "students": (2000, "sitting: students who work steadily"),
    "seconds": (60, "sitting: how long they work; half as long on SQLite"),
    "together": (500, "sitting: students who start together and run out of time together"),
    "sqlite": (200, "sitting: students on SQLite"),
    "most": (12_000, "sitting, capacity: students at which to stop looking"),
    "step": (1000, "sitting, capacity: students added at each step"),
    "pace": (30, "sitting, capacity: mean seconds between a student's answers"),
    "starters": (500, "rush: students who start together"),
    "working": (200, "rush: students already at work while those sign in"),
    "savers": (100, "jobs: students who save meanwhile"),
    "stale": (100, "jobs: students with 20 mocks each who open their dashboards together"),
    "imported": (5000, "jobs: questions imported, changed in bulk and deleted"),
    "roster": (200, "jobs: students added to a class"),
    "regraded": (13_000, "jobs: attempts regraded, then deleted with their class"),
    "survivors": (200, "failover: students at work during the faults"),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./run bench",
        description="Measure a throw-away copy of the site. See docs/performance.md.",
    )
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help=f"any of {', '.join(PARTS)} (default: all of them, or speed alone with --json)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object, not tables")
    for name, (default, meaning) in SIZES.items():
        explained = f"{meaning} (default: {default})"
        parser.add_argument(f"--{name}", type=count, default=default, metavar="N", help=explained)
    parser.add_argument(
        "--scenario",
        choices=[scenario for scenarios in SCENARIOS.values() for scenario in scenarios],
        help="sitting, rush: this one alone. Capacity runs only when it is named",
    )
    parser.add_argument("--only", choices=("bank", "class"), help="large: this half alone")
    parser.add_argument("--database", choices=("sqlite", "postgres"), help="jobs: this one alone")
    parser.add_argument(
        "--unsafe-commits",
        action="store_true",
        help="failover: let Postgres lose commits, to see that the benchmark notices",
    )
    options = parser.parse_args()
    if unknown := [part for part in options.parts if part not in PARTS]:
        parser.error(f"there is no part named {unknown[0]!r}. Use any of: {', '.join(PARTS)}")
    named = [part for part, scenarios in SCENARIOS.items() if options.scenario in scenarios]
    options.parts = options.parts or named or (["speed"] if options.json else PARTS)
    if named and named[0] not in options.parts:
        parser.error(f"the scenario {options.scenario!r} belongs to the part {named[0]!r}")
    return options


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 1 or more")
    return int(text)


def set_up_django(data_folder: str) -> None:
    """Forget every setting that could lead to the user's own site."""
    for name in list(os.environ):
        if name.startswith(("EXAMSIM_", "PG", "DATABASE_URL")) and name != "EXAMSIM_WORKERS":
            del os.environ[name]
    os.environ.update(EXAMSIM_DATA_DIR=data_folder, DJANGO_SETTINGS_MODULE="examsim.settings")
    # Shared with the servers, so that they accept a session that is seeded.
    os.environ["EXAMSIM_SECRET_KEY"] = secrets.token_urlsafe(50)
    django.setup()


def allow_open_files() -> None:
    """Each student's connection is a file."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


async def run_part(name: str, options: argparse.Namespace) -> Report:
    # Stop the servers on the way out, as Ctrl+C does.
    if task := asyncio.current_task():
        for ending in (signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(ending, task.cancel)
    try:
        # Imported here, because the parts import the site's models.
        report: Report = await import_module(f"benchmarks.{name}").run(options)
    except Failure as failure:
        return Report(faults=[str(failure)])
    return report


def main() -> int:
    options = parse_arguments()
    if sys.platform == "win32":
        sys.exit("The benchmark needs Linux, macOS or WSL.")
    allow_open_files()
    figures: dict[str, object] = {}
    faults = []
    with tempfile.TemporaryDirectory(prefix="examsim-bench-") as folder:
        set_up_django(folder)
        for name in options.parts:
            report = asyncio.run(run_part(name, options))
            figures |= report.figures
            faults += [f"{name}: {fault}" for fault in report.faults]
            if not options.json:
                Console(width=100).print(*report.tables)
    if options.json:
        print(json.dumps({**figures, "faults": faults}))
    for fault in faults:
        print(f"FAILED {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (KeyboardInterrupt, asyncio.CancelledError):
        sys.exit(130)
