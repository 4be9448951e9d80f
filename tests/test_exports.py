"""The package imports its parts only when they are used."""

import subprocess
import sys

import pytest

import plansearch
from tests.view.samples import EXAMPLES


def test_every_public_name_is_there():
    assert all(getattr(plansearch, name).__name__ == name for name in plansearch.__all__)
    assert set(plansearch.__all__) <= set(dir(plansearch))
    assert not hasattr(plansearch, "serach")


@pytest.mark.slow
def test_a_small_solve_imports_nothing_that_it_does_not_need():
    code = "import sys, atexit, plansearch.cli as c; atexit.register(lambda: print(*sys.modules)); c.main()"
    command = [sys.executable, "-c", code, "solve", "racetrack", EXAMPLES / "tracks/bend.json"]
    modules = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    late = {f"plansearch.{name}" for name in ("native", "questions", "problems.graphs", "view.drawing", "verify")}
    assert modules & {"plansearch.searching", "numpy", "networkx", "rich", *late} == {"plansearch.searching"}
