"""`kill`, `timeout` and a batch system's limit on CPU time end a run as Ctrl-C does."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic

ENDINGS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGXCPU")]
# These signals come in bursts: `timeout` sends two, and SIGXCPU repeats. A repeat must not cut the report short.
GRACE_SECONDS = 10.0


@contextmanager
def signals_as_interrupts() -> Iterator[None]:
    last = -inf

    def interrupt(*_: object) -> None:
        nonlocal last
        if monotonic() - last >= GRACE_SECONDS:
            last = monotonic()
            raise KeyboardInterrupt

    previous = {ending: signal.signal(ending, interrupt) for ending in ENDINGS}
    try:
        yield
    finally:
        for ending, handler in previous.items():
            signal.signal(ending, signal.SIG_IGN if last > -inf else handler)
