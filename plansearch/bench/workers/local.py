"""Runs on this machine's cores."""

import os
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from queue import SimpleQueue
from threading import Event

from plansearch.bench.design.runs import Run
from plansearch.bench.results.rows import Row
from plansearch.bench.workers.runner import Runner
from plansearch.engine.limits import control_groups, memory
from plansearch.engine.limits.budget import MEGABYTE


def _default_jobs(memory_limit: float | None) -> int:
    """One for each core that may be used, or fewer if that many runs at their memory limit would not fit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    cores = int(min([cores, *control_groups.cpu_quotas()]))
    fitting = cores if memory_limit is None else int(memory.default_limit() / MEGABYTE / memory_limit)
    return max(1, min(cores, fitting))


def run_locally(runs: Sequence[Run], jobs: int | None) -> Generator[Row, None, None]:
    """Yield the rows as they finish. Closing the generator kills the runs that are under way."""
    jobs = jobs or _default_jobs(runs[0].settings["memory_limit"])
    stop = Event()
    idle: SimpleQueue[Runner] = SimpleQueue()

    def perform(run: Run) -> Row:
        runner = idle.get()
        try:
            return runner.run(run)
        finally:
            idle.put(runner)

    with ExitStack() as cleanup:
        for _ in range(min(jobs, len(runs))):
            runner = Runner(stop.is_set)
            cleanup.callback(runner.close)
            idle.put(runner)
        threads = ThreadPoolExecutor(jobs)
        cleanup.callback(threads.shutdown, cancel_futures=True)
        cleanup.callback(stop.set)
        for future in as_completed([threads.submit(perform, run) for run in runs]):
            yield future.result()
