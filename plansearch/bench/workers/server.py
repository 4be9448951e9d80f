"""The fork server: a process that has loaded plansearch and the domain, and forks a child for each run.

Forking costs a millisecond, where starting Python costs a hundred. The server runs no user's code and keeps
nothing of a run, so every child starts alike. It watches the child from outside, which catches what the
cooperative limits cannot, such as a loop in C.

No run outlives its bench. The server has a session of its own, so neither Ctrl-C nor a kill of the bench's
process group reaches it. It sees the connection close, however the bench ended, and kills the child's group.
"""

import ctypes
import gc
import json
import os
import pickle
import signal
import sys
import time
from contextlib import chdir, suppress
from importlib import import_module
from math import inf
from multiprocessing.connection import Connection, wait
from resource import struct_rusage
from typing import Any, NoReturn

import psutil

from plansearch.bench.design.configurations import CODE
from plansearch.bench.design.runs import Run
from plansearch.bench.results.rows import CRASHED, KILLED
from plansearch.bench.workers.child import perform
from plansearch.engine.limits.budget import MEGABYTE
from plansearch.plugins import Preloader, load_plugin
from plansearch.result import Status
from plansearch.user_code.folders import module_aliases
from plansearch.user_code.loading import is_reference

POLL_SECONDS = 0.05
EXIT_POLL_SECONDS = 0.0005
# A run that heeds its limits gets room to stop by itself, with statistics.
GRACE_FACTOR, GRACE_SECONDS, GRACE_MEGABYTES = 1.1, 1.0, 32.0
# When a whole job is being killed, a child may die first. That is no result, so wait to see if we are next.
SHUTDOWN_SECONDS = 0.25
KILLING_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
KEPT_OUTPUT_BYTES = 8000
PR_SET_PDEATHSIG = 1
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Child:
    """A run's process, and what it has written so far."""

    def __init__(self, run: Run, bench: Connection) -> None:
        self._bench = bench
        self._max_seconds = _with_grace(run.settings["time_limit"], GRACE_SECONDS)
        self._max_cpu_seconds = _with_grace(run.settings["cpu_limit"], GRACE_SECONDS)
        self._max_bytes = _with_grace(run.settings["memory_limit"], GRACE_MEGABYTES) * MEGABYTE
        (self._report, report), (self._errors, errors) = os.pipe(), os.pipe()
        self._written = {self._report: b"", self._errors: b""}
        self._open = list(self._written)
        self._began = self._audited = time.monotonic()
        server = os.getpid()
        self._pid = os.fork()
        if self._pid == 0:
            self._become_run(run, server, report, errors)
        os.close(report)
        os.close(errors)
        with suppress(OSError):
            os.setpgid(self._pid, self._pid)  # as the child does: either may come first

    def outcome(self) -> dict[str, Any]:
        """Wait for the end of the run. Raises EOFError if the bench goes first."""
        try:
            exceeded, code, usage = self._watch()
        finally:
            self._kill()
        measured = {
            "wall_seconds": round(time.monotonic() - self._began, 6),
            "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 6),
            "peak_memory_mb": round(usage.ru_maxrss * MAXRSS_UNIT / MEGABYTE, 1),
        }
        while self._read(0):
            pass
        for pipe in self._written:
            os.close(pipe)
        return self._ending(exceeded, code) | measured

    def _become_run(self, run: Run, server: int, report: int, errors: int) -> NoReturn:
        try:
            os.setpgid(0, 0)
            _die_with(server)
            self._bench.close()
            os.dup2(errors, 2)
            if run.settings["cold_start"]:
                os.set_inheritable(report, True)
                module = ["-P", "-m", perform.__module__]
                os.execv(sys.executable, [sys.executable, *module, pickle.dumps(run).hex(), str(report)])
            perform(run, report)
        finally:
            os._exit(1)

    def _watch(self) -> tuple[Status | None, int, struct_rusage]:
        exceeded = None
        while True:
            self._read(POLL_SECONDS if self._open else EXIT_POLL_SECONDS)
            pid, status, usage = os.wait4(self._pid, os.WNOHANG)
            if pid:
                return exceeded, os.waitstatus_to_exitcode(status), usage
            if exceeded := exceeded or self._exceeded_limit():
                self._kill()

    def _read(self, seconds: float) -> bool:
        """Take what the child has written, waiting that long for it. Returns whether there was anything."""
        ready = wait([self._bench, *self._open], seconds)
        if self._bench in ready:
            raise EOFError
        for pipe in [pipe for pipe in self._open if pipe in ready]:
            if not (chunk := os.read(pipe, 1 << 16)):
                self._open.remove(pipe)
            self._written[pipe] += chunk
        self._written[self._errors] = self._written[self._errors][-KEPT_OUTPUT_BYTES:]
        return self._report in ready

    def _exceeded_limit(self) -> Status | None:
        now = time.monotonic()
        if now - self._began > self._max_seconds:
            return Status.TIME_LIMIT
        if now - self._audited >= POLL_SECONDS:
            self._audited = now
            with suppress(psutil.Error):
                process = psutil.Process(self._pid)
                if process.memory_info().rss > self._max_bytes:
                    return Status.MEMORY_LIMIT
                if (times := process.cpu_times()).user + times.system > self._max_cpu_seconds:
                    return Status.TIME_LIMIT
        return None

    def _kill(self) -> None:
        with suppress(OSError):
            os.killpg(self._pid, signal.SIGKILL)

    def _ending(self, exceeded: Status | None, code: int) -> dict[str, Any]:
        with suppress(ValueError):
            return dict(json.loads(self._written[self._report]))
        if exceeded:
            return {"status": str(exceeded), "message": "it did not stop at the limit, and was killed"}
        cause = f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exit code {code}"
        if -code in KILLING_SIGNALS:
            self._bench.poll(SHUTDOWN_SECONDS)
            return {"status": KILLED, "message": f"the process was ended by {cause}"}
        output = self._written[self._errors].decode(errors="replace")
        return {"status": CRASHED, "message": f"{output}\nthe process ended with {cause}".strip()}


def _with_grace(limit: float | None, extra: float) -> float:
    return inf if limit is None else GRACE_FACTOR * limit + extra


def _die_with(server: int) -> None:
    """Have Linux kill this process if the server is itself killed."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != server:
        os._exit(1)


def _preload(run: Run) -> None:
    """Import and read here what would otherwise count in the set-up time of each run, or of only some."""
    with suppress(Exception):  # the run will report it
        import_module("plansearch.policies.solving")
        if run.problem.jit:
            import_module("plansearch.native.compiling")
        if any(is_reference(getattr(run.configuration, role) or "") for role in CODE):
            module_aliases()  # `import racetrack` asks every plugin
        if not is_reference(run.problem.domain):
            plugin = load_plugin(run.problem.domain)
            for module in getattr(plugin, "heavy_imports", ()):
                import_module(module)
            if isinstance(plugin, Preloader):
                with chdir(run.root + run.folder):
                    plugin.preload(*run.problem.inputs)


def serve(bench: Connection) -> None:
    """Answer each run with its outcome, until the connection closes."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with suppress(EOFError, ConnectionError):
        while True:
            run = bench.recv()
            if not run.settings["cold_start"]:
                _preload(run)
            gc.freeze()  # or a child's collector would touch, and so copy, every page
            bench.send(Child(run, bench).outcome())


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
