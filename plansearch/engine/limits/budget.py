"""Time and memory limits.

Limits are cooperative. Every long loop, in reading and set-up as in search, calls `tick` or `check` on
`current_budget()`, and every large allocation calls `charge` first. Some fifty times a second that runs
interpreted code, which is also what lets Ctrl-C and other threads through while a compiled loop is busy.
"""

from collections.abc import Callable
from contextvars import ContextVar
from math import inf
from time import monotonic
from typing import Self

from plansearch.engine.limits import memory

TICKS_PER_CHECK = 64
SECONDS_PER_AUDIT = 0.02
SMALL_ALLOCATION = 1 << 18
MEGABYTE = 1 << 20


class LimitReached(BaseException):
    """A limit ended the run. Like KeyboardInterrupt, it passes through a user's `except Exception`."""

    def __init__(self, status: str) -> None:
        super().__init__(status)
        self.status = status


class Budget:
    """The limits of one run; the clock starts now. Inside `with budget:` it is the current one."""

    def __init__(self, seconds: float | None = None, megabytes: float | None = None) -> None:
        self.began = monotonic()
        self.deadline = inf if seconds is None else self.began + seconds
        self.max_bytes = -1.0 if megabytes is None else megabytes * MEGABYTE
        self.peak_bytes = 0.0
        self.on_audit: Callable[[], object] | None = None
        self._next_audit = self.began
        self._countdown = 0

    def __enter__(self) -> Self:
        self._token = _CURRENT.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _CURRENT.reset(self._token)

    def elapsed(self) -> float:
        return monotonic() - self.began

    def peak_megabytes(self) -> float:
        return max(self.peak_bytes, memory.resident()) / MEGABYTE

    def tick(self) -> None:
        """Call this after a step of up to a millisecond or so. It costs a decrement."""
        self._countdown -= 1
        if self._countdown < 0:
            self._countdown = TICKS_PER_CHECK
            self.check()

    def check(self) -> None:
        """Call this after a step that may be slow. It costs a look at the clock."""
        now = monotonic()
        if now >= self.deadline:
            raise LimitReached("time-limit")
        if now >= self._next_audit:
            self._next_audit = now + SECONDS_PER_AUDIT
            self._audit_memory(0)
            if self.on_audit is not None:
                self.on_audit()

    def enforce(self) -> None:
        """Test both limits now, and do nothing else. A signal handler may call this."""
        if monotonic() >= self.deadline:
            raise LimitReached("time-limit")
        self._audit_memory(0)

    def charge(self, size: float) -> None:
        """Call this before allocating `size` bytes. Small sizes are left to the next audit."""
        if size >= SMALL_ALLOCATION:
            self._audit_memory(size)

    def _audit_memory(self, extra: float) -> None:
        if self.max_bytes < 0:
            self.max_bytes = memory.default_limit()
        held = memory.resident()
        self.peak_bytes = max(self.peak_bytes, held)
        if held + extra > self.max_bytes:
            raise LimitReached("memory-limit")


_CURRENT: ContextVar[Budget] = ContextVar("budget")


def current_budget() -> Budget:
    """The budget of the run in progress, or else one without limits. Do not keep it beyond the run."""
    return _CURRENT.get(None) or Budget(megabytes=inf)
