"""`run`: from an experiment to its report, doing only what the results file lacks."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from plansearch.bench.design.experiment import Experiment
from plansearch.bench.design.runs import Run
from plansearch.bench.results.report import Report
from plansearch.bench.results.results_file import open_results
from plansearch.bench.workers.cluster import run_on_cluster
from plansearch.bench.workers.local import run_locally
from plansearch.errors import InputError
from plansearch.files import FilePath


def run(
    experiment: Experiment | Sequence[Run],
    out: FilePath | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    retry: bool = False,
    progress: Callable[[int, int], object] = lambda done, total: None,
    notify: Callable[[str], object] = lambda sentence: None,
) -> Report:
    """Perform the runs that the results file `out` lacks, append their rows, and report on all the runs.

    `jobs` runs go at a time, by default one for each core; with `scheduler`, the address of a Dask scheduler,
    they go to that cluster. `retry` repeats the runs that failed. `progress(done, total)` is called at the start
    and after each run, and `notify` at each configuration's first failure or when there is something to wait
    for. After Ctrl-C, which raises KeyboardInterrupt, the same call goes on where it stopped.
    """
    runs = experiment.runs() if isinstance(experiment, Experiment) else experiment
    if scheduler is None and not hasattr(os, "fork"):
        raise InputError("bench needs Linux or macOS; on Windows, run it under WSL")
    if jobs is not None and (jobs < 1 or scheduler is not None):
        raise InputError("jobs must be at least 1" if jobs < 1 else "a cluster's workers set its jobs; leave out jobs")
    with ExitStack() as cleanup:
        results = None if out is None else cleanup.enter_context(open_results(out))
        rows = {row.key: row for row in results.rows} if results else {}
        missing = [run for run in runs if run.key not in rows or (retry and rows[run.key].failed)]
        finished = run_locally(missing, jobs) if scheduler is None else run_on_cluster(missing, scheduler, notify)
        cleanup.callback(finished.close)
        failing = set()
        progress(len(runs) - len(missing), len(runs))
        for done, row in enumerate(finished if missing else (), len(runs) - len(missing) + 1):
            if results:
                results.append(row)
            rows[row.key] = row
            if row.failed and row.configuration not in failing and done < len(runs):
                failing.add(row.configuration)
                notify(f"{row.configuration} failed on {row.problem}, and the bench goes on. {row.cause}")
            progress(done, len(runs))
    return Report([run.relabel(rows[run.key]) for run in runs])
