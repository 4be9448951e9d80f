"""Turning a search that calls back with each plan into an iterator over its results."""

from collections.abc import Callable, Generator
from queue import SimpleQueue
from threading import Event, Semaphore, Thread
from typing import Any

from attrs import evolve

from plansearch.engine.limits.budget import LimitReached
from plansearch.result import Result, Status
from plansearch.runs.options import Options
from plansearch.searching import load_and_search

Report = tuple[Result[Any, Any], bool]
"""A result, and whether it is the last."""


def stream(load: Callable[[], Any], options: Options) -> Generator[Report, None, None]:
    """The result for each plan as it is found, and then the final one.

    The search has a thread of its own, but runs only while the caller waits for it. Closing the iterator ends it.
    """
    reports: SimpleQueue[Report | BaseException] = SimpleQueue()
    resumed, closed = Semaphore(0), Event()

    def stop_if_closed(_: object) -> None:
        if closed.is_set():
            raise LimitReached(Status.INTERRUPTED)

    def hand_over(result: Result[Any, Any]) -> None:
        reports.put((result, False))
        resumed.acquire()
        stop_if_closed(result)

    def work() -> None:
        try:
            reports.put((load_and_search(load, evolve(options, on_plan=hand_over, progress=stop_if_closed)), True))
        except BaseException as error:
            reports.put(error)

    worker = Thread(target=work, daemon=True)
    worker.start()
    try:
        while not isinstance(report := reports.get(), BaseException):
            yield report
            if report[1]:
                return
            resumed.release()
        raise report
    finally:
        closed.set()
        resumed.release()
        worker.join()
