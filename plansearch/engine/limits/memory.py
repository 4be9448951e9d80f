"""What the operating system says about memory, in bytes."""

import os
from functools import cache, lru_cache
from time import monotonic

import psutil

from plansearch.engine.limits import control_groups

SHARE_OF_FREE_MEMORY = 0.8


def resident() -> int:
    return int(_process(os.getpid()).memory_info().rss)


def recently_resident(max_age: float) -> int:
    """A reading from the current span of `max_age` seconds: many small searches share one."""
    return _resident_in(int(monotonic() / max_age))


def let_signals_through() -> None:
    """Nothing, but interpreted: the interpreter handles Ctrl-C and switches threads only in such code."""


def default_limit() -> int:
    """Most of what is free, on the machine and under the caps of a container or a batch job."""
    free = min([psutil.virtual_memory().available, *control_groups.free_memory()])
    return resident() + int(SHARE_OF_FREE_MEMORY * free)


@lru_cache(maxsize=1)
def _resident_in(span: int) -> int:
    return resident()


@cache
def _process(pid: int) -> psutil.Process:
    return psutil.Process(pid)
