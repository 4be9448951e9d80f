"""Runs on a Dask cluster. Each task carries its files, and a worker's thread hands it to a fork server."""

import logging
import pickle
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import islice
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any

from plansearch.bench.design.runs import Run
from plansearch.bench.results.rows import ERROR, KILLED, Row
from plansearch.bench.workers.runner import Abandoned, Runner
from plansearch.errors import InputError
from plansearch.version import VERSION

CONNECT_SECONDS = 5
POLL_SECONDS = 1.0
# Tasks hold files, so the scheduler gets only enough of them to keep the workers busy.
TASKS_PER_THREAD, SPARE_TASKS = 4, 16

_thread = threading.local()


def run_on_cluster(runs: Sequence[Run], address: str, notify: Callable[[str], object]) -> Generator[Row, None, None]:
    """Yield the rows as they finish. Dask repeats the runs of a worker that dies."""
    with _without_client_log(), _connect(address) as client:
        try:
            yield from _dispatch(client, runs, notify)
        except (OSError, CancelledError):
            raise InputError(f"lost the Dask scheduler at {address}; the same command goes on from here") from None


@contextmanager
def _without_client_log() -> Iterator[None]:
    """Dask logs pages of traceback for a lost connection, which we report in a line."""
    logger = logging.getLogger("distributed.client")
    before, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = before


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask: install plansearch with the extra "cluster"') from None
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("the scheduler's address is empty")
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except OSError:
        raise InputError(f"no Dask scheduler answered at {address} within {CONNECT_SECONDS} s") from None
    except (ValueError, RuntimeError) as error:
        raise InputError(f"{address} is not a scheduler's address, such as tcp://HOST:8786 ({error})") from None


def _dispatch(client: Any, runs: Sequence[Run], notify: Callable[[str], object]) -> Generator[Row, None, None]:
    unsent = iter(runs)
    under_way: dict[Any, Run] = {}
    finished: SimpleQueue[Any] = SimpleQueue()
    threads, counted = None, -POLL_SECONDS
    while True:
        if monotonic() - counted >= POLL_SECONDS:
            before, threads, counted = threads, _count_threads(client), monotonic()
            if threads == 0 and before != 0:
                notify("The cluster has no workers; waiting for some.")
        room = TASKS_PER_THREAD * (threads or 0) + SPARE_TASKS - len(under_way)
        for run in islice(unsent, max(room, 0)):
            future = _submit(client, run)
            under_way[future] = run
            future.add_done_callback(finished.put)
        if not under_way:
            return
        try:
            future = finished.get(timeout=POLL_SECONDS)
        except Empty:
            continue
        yield _collect(future, under_way.pop(future))


def _submit(client: Any, run: Run) -> Any:
    """A worker dies of a task that it cannot unpickle, so what Dask unpickles refers to nothing of ours."""

    def plansearch_run(pickled: bytes, version: str) -> object:
        from plansearch import __version__
        from plansearch.bench.workers.cluster import run_on_worker

        if __version__ != version:
            raise ImportError(f"it has {__version__}")
        return run_on_worker(pickled)

    return client.submit(plansearch_run, pickle.dumps(run), VERSION, pure=False)


def _count_threads(client: Any) -> int:
    if client.status != "running":
        raise ConnectionError
    return int(sum(client.nthreads().values()))


def _collect(future: Any, run: Run) -> Row:
    from distributed import KilledWorker

    try:
        row: Row = future.result()
    except KilledWorker:
        return run.row({"status": KILLED, "message": "every worker that took this run died"})
    except (ConnectionError, CancelledError):
        raise
    except ImportError as error:
        raise InputError(f"a worker needs this version of plansearch, {VERSION} ({error})") from None
    except Exception as error:  # a full disk there, say: another worker may do better
        return run.row({"status": ERROR, "message": f"a worker could not perform the run: {error!r}"})
    finally:
        future.release()
    return row


def run_on_worker(pickled_run: bytes) -> Row | None:
    """Perform a task in a worker's thread. None if the bench has gone."""
    if not hasattr(_thread, "runner"):
        _thread.runner = Runner(_is_cancelled)
    try:
        row: Row = _thread.runner.run_on_copies(pickle.loads(pickled_run))
    except Abandoned:
        return None
    return row


def _is_cancelled() -> bool:
    """Dask cannot stop a thread, but it marks the task when the bench has gone."""
    from distributed import get_worker

    worker = get_worker()
    state = worker.state.tasks.get(worker.get_current_task())
    return state is None or state.state == "cancelled"
