"""What cannot be compiled gets one line: the user's place, the construct, and the way to write it."""

import random
import runpy

import numpy as np
import pytest

from plansearch import DomainError, FunctionDomain, InputError, jit
from plansearch.domains.grid_agent import Floor, GridAgent

pytest.importorskip("llvmlite")
pytestmark = pytest.mark.slow
SOURCE = """class Domain:
    table, rows, array, huge = {{1: 2}}, [1, 2], np.arange(3), (1, 2**70)
    def initial_state(self): return {start}
    def is_goal(self, state): return True
    def successors(self, state):
        {line}
        yield "go", state, 1
"""


def domain_with(tmp_path, line="pass", start="1, 2"):
    file = tmp_path / "mine.py"
    file.write_text(SOURCE.format(line=line, start=start))
    return runpy.run_path(str(file), {"np": np, "random": random})["Domain"]()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("self.calls = 1", "a change to self.calls; keep what changes in the state"),
        ("self.table[1] = 3", "a change to an attribute or a global"),
        ("rows = self.rows; rows += [1]", "a change to an attribute or a global"),
        ("self.array[0] = 1", "a change to an attribute or a global"),
        ("x = self.missing", "no such attribute"),
        ("x = self.huge", "self.huge, which holds an int past ±2**63"),
        ("print(state)", "this call of print; remove it"),
        ("x = random.random()", "this call of .random"),
        ("x = np.argsort(self.array)", "this call of argsort; write it out with loops"),
        ("x = self.array[1:] + self.array[:-1]", "this operation on a whole array"),
        ("yield 0, [1, 2], 1", "a state or a key that holds a list; use tuples"),
        ("state[0] = 1", "use replaced(state, i, value)"),
        ("x = state is state", "compare them with =="),
        ("import nowhere", "No module named"),
    ],
)
def test_a_construct_is_refused_at_its_line(tmp_path, line, message):
    with pytest.raises(DomainError) as caught:
        jit(domain_with(tmp_path, line))
    assert str(caught.value).startswith(f"{tmp_path / 'mine.py'}:6: jit cannot compile ")
    assert message in caught.value.cause
    assert len(caught.value.cause) < 200


def test_all_obstacles_are_reported_at_once(tmp_path):
    lines = ["x = np.sort(state)", "for y in x:", "    print(x)", "try: self.n = x[0] + 1", "except KeyError: pass"]
    with pytest.raises(DomainError) as caught:
        jit(domain_with(tmp_path, "\n        ".join(lines)))
    assert [error.line for error in caught.value.errors] == [6, 8, 9, 9]


@pytest.mark.parametrize("start", ["2**63", "1, range(2)"])
def test_a_state_of_another_kind_is_refused(tmp_path, start):
    with pytest.raises(DomainError, match="jit cannot hold the state"):
        jit(domain_with(tmp_path, start=start))


def test_a_file_that_changed_after_its_import_is_not_compiled(tmp_path):
    domain = domain_with(tmp_path, "x = state[0] + 1")
    domain_with(tmp_path, "x = state[0] -  1")
    with pytest.raises(DomainError, match="import it again"):
        jit(domain)


def test_only_a_users_class_is_compiled():
    with pytest.raises(InputError, match="compiled already"):
        jit(GridAgent(Floor([[1, 1]], (0, 0), (1, 0))))
    with pytest.raises(InputError, match="write it as a function or a method"):
        jit(FunctionDomain(0, lambda n: [n + 1], bool))
