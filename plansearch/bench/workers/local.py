"""Runs on this machine's cores."""

import os
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from queue import SimpleQueue
from threading import Event

from plansearch.bench.design.tasks import Task
from plansearch.bench.results.rows import Row
from plansearch.bench.workers.runner import Runner
from plansearch.engine.limits import memory
from plansearch.engine.limits.budget import MEGABYTE


def default_jobs(memory_limit: float | None) -> int:
    """One for each core, or fewer if that many runs at their memory limit would not fit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    fitting = cores if memory_limit is None else int(memory.default_limit() / MEGABYTE / memory_limit)
    return max(1, min(cores, fitting))


def run_locally(tasks: Sequence[Task], jobs: int) -> Generator[Row, None, None]:
    """Yield the rows as they finish. Closing the generator kills the runs that are under way."""
    stop = Event()
    idle: SimpleQueue[Runner] = SimpleQueue()

    def run(task: Task) -> Row:
        runner = idle.get()
        try:
            return runner.run(task)
        finally:
            idle.put(runner)

    with ExitStack() as cleanup:
        for _ in range(min(jobs, len(tasks))):
            runner = Runner(stop.is_set)
            cleanup.callback(runner.close)
            idle.put(runner)
        threads = ThreadPoolExecutor(jobs)
        cleanup.callback(threads.shutdown, cancel_futures=True)
        cleanup.callback(stop.set)
        for future in as_completed([threads.submit(run, task) for task in tasks]):
            yield future.result()
