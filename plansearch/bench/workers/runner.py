"""The bench's end of a fork server."""

import os
import subprocess
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from attrs import evolve

from plansearch.bench.design.runs import Run
from plansearch.bench.results.rows import KILLED, Row

POLL_SECONDS = 0.1
ATTEMPTS = 2


class Abandoned(Exception):
    """Nobody waits for the run any more, so it was stopped and has no row."""


class Runner:
    """Performs one run at a time. It stops a run as soon as `is_abandoned()`."""

    def __init__(self, is_abandoned: Callable[[], bool]) -> None:
        self._is_abandoned = is_abandoned
        self._server: tuple[subprocess.Popen[bytes], Connection] | None = None
        self._hash_seed = ""

    def run(self, run: Run) -> Row:
        """Run on the user's own files, unless one was edited since the bench began."""
        if all(source.is_unchanged() for source in run.sources):
            outcome = self._ask(run)
            if all(source.is_unchanged() for source in run.sources):
                return run.row(outcome)
        return self.run_on_copies(run)

    def run_on_copies(self, run: Run) -> Row:
        """Run in a temporary folder, on the files that the run carries."""
        with TemporaryDirectory(prefix="plansearch-") as folder:
            root = os.path.realpath(folder)
            outcome = self._ask(run.on_copies(root))
        return run.row(outcome | {"message": outcome["message"].replace(root, "")})

    def close(self) -> None:
        """End the server, and with it any run. The next run starts another."""
        if self._server:
            (process, connection), self._server = self._server, None
            connection.close()
            process.wait()

    def _ask(self, run: Run) -> dict[str, Any]:
        for _ in range(ATTEMPTS):
            try:
                return self._exchange(run)
            except (EOFError, ConnectionError):
                self.close()
        return {"status": KILLED, "message": "the process that watched the run was ended, twice"}

    def _exchange(self, run: Run) -> dict[str, Any]:
        if run.hash_seed != self._hash_seed:  # a cluster's worker serves one bench after another
            self.close()
            self._hash_seed = run.hash_seed
        self._server = self._server or _start_server(self._hash_seed)
        connection = self._server[1]
        connection.send(evolve(run, sources=()))
        while not connection.poll(POLL_SECONDS):
            if self._is_abandoned():
                self.close()
                raise Abandoned
        return dict(connection.recv())


def _start_server(hash_seed: str) -> "tuple[subprocess.Popen[bytes], Connection]":
    ours, theirs = Pipe()
    # It imports what this process would.
    search_path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "plansearch.bench.workers.server", str(theirs.fileno())],
            env={**os.environ, "PYTHONHASHSEED": hash_seed, "PYTHONPATH": search_path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
    return process, ours
