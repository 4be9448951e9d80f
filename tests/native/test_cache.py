import os
import runpy
import subprocess
import sys

import pytest

from plansearch import jit, search
from tests.native.samples import Machine

pytest.importorskip("numba")
pytestmark = pytest.mark.slow
SOURCE = """STEP = {step}
def price(n): return {price}
class Counter:
    def initial_state(self): return 0
    def is_goal(self, n): return n == 6
    def successors(self, n): return [("up", n + STEP, price(n))]
"""


def counter(file, **parts):
    file.write_text(SOURCE.format(**parts))
    return runpy.run_path(str(file))["Counter"]()


def test_instances_share_their_code(monkeypatch):
    jit(Machine(0))
    monkeypatch.delattr("numba.cfunc")
    assert all(search(jit(Machine(seed))).cost == search(Machine(seed)).cost for seed in range(10))


def test_edits_are_noticed_and_a_second_process_compiles_nothing(tmp_path):
    file = tmp_path / "counter.py"
    edits = [{"step": 1, "price": "1"}, {"step": 2, "price": "1 "}, {"step": 2, "price": "n + 1"}]
    assert [search(jit(counter(file, **parts))).cost for parts in edits] == [6, 3, 9]
    script = "import counter, plansearch as p; print(p.search(p.jit(counter.Counter())).cost)"
    environment = os.environ | {"NUMBA_DEBUG_CACHE": "1"}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    assert (printed.count("data loaded"), printed.count("saved"), printed.split()[-1]) == (2, 0, "9")
