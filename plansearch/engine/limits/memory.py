"""What the operating system says about memory, in bytes."""

import os
from functools import cache, lru_cache
from pathlib import Path
from time import monotonic

import psutil

SHARE_OF_FREE_MEMORY = 0.8
CONTROL_GROUPS = Path("/sys/fs/cgroup")


def resident() -> int:
    return int(_process(os.getpid()).memory_info().rss)


def recently_resident(max_age: float) -> int:
    """A reading from the current span of `max_age` seconds: many small searches share one."""
    return _resident_in(int(monotonic() / max_age))


def let_signals_through() -> None:
    """Nothing, but interpreted: the interpreter handles Ctrl-C and switches threads only in such code."""


def default_limit() -> int:
    """Most of what is free, on the machine and under the caps of a container or a batch job."""
    held = resident()
    free = min([psutil.virtual_memory().available, *(cap - held for cap in _control_group_caps())])
    return held + int(SHARE_OF_FREE_MEMORY * free)


@lru_cache(maxsize=1)
def _resident_in(span: int) -> int:
    return resident()


@cache
def _process(pid: int) -> psutil.Process:
    return psutil.Process(pid)


@cache
def _control_group_caps() -> list[int]:
    membership = Path("/proc/self/cgroup")
    lines = membership.read_text().splitlines() if membership.exists() else []
    groups = [Path(line.partition(":/")[2]) for line in lines]
    folders = {folder for group in groups for folder in (group, *group.parents)}
    files = [CONTROL_GROUPS / folder / "memory.max" for folder in folders]
    files += [CONTROL_GROUPS / "memory" / folder / "memory.limit_in_bytes" for folder in folders]
    caps = [file.read_text().strip() for file in files if os.access(file, os.R_OK)]
    return [int(cap) for cap in caps if cap.isdigit()]
