"""A line on the terminal that shows a search is alive."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from plansearch.result import Result
from plansearch.wording import number

FIRST_SECONDS = 0.3
REFRESH_SECONDS = 0.1
CLEAR_LINE = "\r\x1b[K"


@contextmanager
def progress_line(*, wanted: bool = True) -> Iterator[Callable[[Result[Any, Any]], None] | None]:
    """Give a function that shows the state of a run, and erase the line at the end; None in a pipe."""
    due = FIRST_SECONDS

    def show(so_far: Result[Any, Any]) -> None:
        nonlocal due
        seconds = so_far.stats.setup_seconds + so_far.stats.search_seconds
        if seconds >= due:
            due = seconds + REFRESH_SECONDS
            line = _describe(so_far, seconds)[: shutil.get_terminal_size().columns - 1]
            print(CLEAR_LINE + line, end="", file=sys.stderr, flush=True)

    try:
        yield show if wanted and sys.stderr.isatty() else None
    finally:
        if due > FIRST_SECONDS:
            print(CLEAR_LINE, end="", file=sys.stderr, flush=True)


def _describe(so_far: Result[Any, Any], seconds: float) -> str:
    parts = [
        f"{seconds:.1f} s",
        f"{so_far.stats.expanded:,} expanded" if so_far.stats.expanded else "setting up",
    ]
    if so_far.lower_bound:
        parts.append(f"lower bound {number(so_far.lower_bound)}")
    if so_far.cost is not None:
        parts.append(f"best plan {number(so_far.cost)}")
    return ", ".join([*parts, f"{so_far.stats.peak_memory_mb:.0f} MB"])
