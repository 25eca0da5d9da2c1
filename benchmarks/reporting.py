"""What a part of the benchmark hands back, and how it talks while it runs."""

import math
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from rich import box
from rich.table import Table

PERCENTILES = {"p50": 50, "p95": 95, "p99": 99, "max": 100}
_BEGAN = time.monotonic()


class Failure(Exception):
    """The benchmark cannot go on. The message says why."""


@dataclass(slots=True)
class Report:
    figures: dict[str, Any] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)
    # Lost answers and unexpected errors. A missed target is not one.
    faults: list[str] = field(default_factory=list)

    def add_table(self, title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        table = Table(*header, title=title, title_justify="left", box=box.MARKDOWN)
        for column in table.columns[1:]:
            column.justify = "right"
        for row in rows:
            table.add_row(*map(_cell, row))
        self.tables.append(table)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return (
            f"{value:,.2f}" if value < 10 else f"{value:,.1f}" if value < 100 else f"{value:,.0f}"
        )
    return f"{value:,}" if isinstance(value, int) else str(value)


def spread_of(waits: Sequence[float]) -> dict[str, int]:
    """From seconds to milliseconds."""
    ranked = sorted(waits)
    return {"count": len(ranked)} | {
        name: round(1000 * ranked[math.ceil(len(ranked) * percent / 100) - 1])
        for name, percent in PERCENTILES.items()
    }


def against(value: float, target: float | None) -> str:
    return "" if target is None else f"{target:g} {'met' if value <= target else 'MISSED'}"


def progress(message: str) -> None:
    print(f"[{time.monotonic() - _BEGAN:4.0f} s] {message}", file=sys.stderr, flush=True)
