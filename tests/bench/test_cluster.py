"""A real Dask scheduler and two workers, all on loopback."""

import json
import socket
import subprocess
from contextlib import ExitStack
from importlib.util import find_spec
from unittest.mock import Mock

import pytest

from plansearch.bench import Experiment, combinations, read_rows, run
from plansearch.bench.workers import cluster
from tests.bench.programs import at_gate, bench, is_gone, program, wait_for, without_measurements, write_gated

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not find_spec("distributed"), reason="needs Dask")]

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def dask(tmp_path_factory):
    """The scheduler's address, and a function that starts a worker."""
    home = tmp_path_factory.mktemp("dask")
    quiet = {"cwd": home, "stderr": subprocess.DEVNULL}
    file = home / "scheduler.json"
    with ExitStack() as stack:
        stack.enter_context(program("dask", "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file, **quiet))
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        words = ("worker", address, *LOOPBACK, "--nthreads", 1, "--local-directory", home)
        yield address, lambda nanny: stack.enter_context(program("dask", *words, nanny, **quiet))


def test_a_cluster_gives_the_local_rows_though_a_worker_and_the_bench_are_killed(folder, dask):
    address, start_worker = dask
    workers = [start_worker("--no-nanny") for _ in range(2)]
    write_gated(folder)
    (folder / "code").mkdir()
    (folder / "code/h.py").write_text("import near\ndef h(state): return near.VALUE")
    (folder / "code/near.py").write_text("VALUE = int(open('value.txt').read())")
    (folder / "value.txt").write_text("1")
    inputs = ["gate", *("x" * length for length in range(1, 7))]
    heuristic = f"{folder}/code/h.py:h"
    words = ["gated.py:count", *inputs, "-H", heuristic, "--include", "value.txt", "--scheduler", address]

    with bench(*words):
        abandoned = at_gate(folder)
    wait_for(lambda: is_gone(abandoned))

    with bench(*words) as process:
        first = at_gate(folder)
        (folder / "code").rename(folder / "elsewhere")  # the workers must not need the user's files
        [worker] = [each for each in workers if each.pid == first.parent().ppid()]
        worker.kill()
        wait_for(lambda: is_gone(first))
        at_gate(folder)
        (folder / "closed").unlink()
        _, errors = process.communicate()
    assert process.returncode == 0, errors

    (folder / "elsewhere").rename(folder / "code")
    local = run(Experiment("gated.py:count", inputs, combinations((), [heuristic]), include=["value.txt"]))
    assert all(row.solved for row in local.rows)
    assert without_measurements(read_rows("runs.jsonl")) == without_measurements(local.rows)


def test_a_nannys_own_hash_seed_does_not_reach_the_runs(folder, dask):
    address, start_worker = dask
    nanny = start_worker("--nanny")
    (folder / "d.py").write_text(
        "from plansearch import FunctionDomain\n"
        "D = FunctionDomain(0, lambda n: [1], bool, cost=lambda a, b: hash('text') % 10**9)"
    )
    rows = [run(Experiment("d.py:D"), scheduler=where).rows for where in (address, None)]
    nanny.terminate()  # so that it ends its worker
    nanny.wait()
    assert without_measurements(rows[0]) == without_measurements(rows[1])


def test_a_workers_exception_is_one_row_that_names_it(folder):
    [planned] = Experiment("racetrack", ["bend.json"]).runs()
    future = Mock(**{"result.side_effect": OSError(28, "No space left on device")})
    assert "No space left" in cluster._collect(future, planned).cause


def test_an_unreachable_scheduler_is_named(folder, cli, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        outcome = cli("bench", "racetrack", "bend.json", "--scheduler", address)
    assert outcome.exit_code == 2
    assert f"no Dask scheduler answered at {address}" in outcome.stderr
