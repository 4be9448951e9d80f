"""What Linux allows a container or a batch job, in versions 1 and 2 of its control groups.

A process is bound by its own group and by each one above it. Elsewhere these files are missing, and nothing binds.
"""

from collections.abc import Iterator
from pathlib import Path

ROOT = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")
# For each version: the controller's folder, its caps, its usage, and the page cache in that, which can be reclaimed.
MEMORY_FILES = (
    ("", ("memory.max", "memory.high"), "memory.current", ("inactive_file", "active_file")),
    ("memory", ("memory.limit_in_bytes",), "memory.usage_in_bytes", ("total_inactive_file", "total_active_file")),
)


def free_memory() -> Iterator[int]:
    """For each cap on memory, the bytes that all the processes under it leave."""
    for controller, caps, usage, caches in MEMORY_FILES:
        for folder in _folders(controller):
            for cap in _numbers(*(folder / name for name in caps)):
                words = _words(folder / "memory.stat")
                cached = sum(int(size) for name, size in zip(words[::2], words[1::2], strict=False) if name in caches)
                yield max(cap - max(sum(_numbers(folder / usage)) - cached, 0), 0)


def cpu_quotas() -> Iterator[float]:
    """For each cap on CPU time, the cores that it amounts to."""
    shares = [_numbers(folder / "cpu.max") for folder in _folders("")]
    shares += [_numbers(folder / "cpu.cfs_quota_us", folder / "cpu.cfs_period_us") for folder in _folders("cpu")]
    return (share[0] / share[1] for share in shares if len(share) == 2)


def _folders(controller: str) -> set[Path]:
    entries = [line.split(":", 2) for line in _text(MEMBERSHIP).splitlines()]
    groups = [Path(path.lstrip("/")) for _, controllers, path in entries if controller in controllers.split(",")]
    return {ROOT / controller / folder for group in groups for folder in (group, *group.parents)}


def _numbers(*files: Path) -> list[int]:
    """The word for no cap, "max" or -1, is left out."""
    return [int(word) for file in files for word in _words(file) if word.isdigit()]


def _words(file: Path) -> list[str]:
    return _text(file).split()


def _text(file: Path) -> str:
    try:
        return file.read_text()
    except OSError:
        return ""
