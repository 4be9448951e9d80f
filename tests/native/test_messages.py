"""What cannot be compiled gets one line: the user's place, the construct, and the way to write it."""

import runpy

import numpy as np
import pytest

from plansearch import DomainError, FunctionDomain, InputError, jit
from plansearch.domains.grid_agent import Floor, GridAgent

pytest.importorskip("numba")
pytestmark = pytest.mark.slow
SOURCE = """class Domain:
    table, rows, mixed = {{1: 2}}, (1, "a", (2,)), (1, uint8(2))
    def initial_state(self): return {start}
    def is_goal(self, state): return True
    def successors(self, state):
        {line}
        yield "go", state, 1
"""


def domain_with(tmp_path, line="pass", start="1, 2"):
    file = tmp_path / "mine.py"
    file.write_text(SOURCE.format(line=line, start=start))
    return runpy.run_path(str(file), {"uint8": np.uint8})["Domain"]()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x = self.table[1]", "self.table, which is or holds a dict; use a tuple or a NumPy array"),
        ("x = {state[0]}", "a set; use a tuple"),
        ("self.calls = 1", "a change to self.calls; keep what changes in the state"),
        ("x = self.missing", "no such attribute"),
        ("print(state)", "this call of print; remove it"),
        ("f = lambda: 1", "a function inside a function; make it a method"),
        ("yield state, 1", "must yield (action, next_state, cost)"),
        ("yield 0, (1, 2, 3), 1", "must be a tuple of 2 ints"),
        ("yield 0, (1, state[0] / 2), 1", "a float"),
        ("state[0] = 1", "use replaced(state, i, value)"),
        ("x = state[state[0]:]", "a slice of a tuple has no fixed length"),
        ("x = self.rows[state[0]]", "differ in type; index it with constants"),
        ("x = state[min(float('inf'), state[0])]", "put int(...) around it"),
        ("x = self.mixed[0]", "mixes NumPy's uint8 with other items"),
        ("for i, x in enumerate(y for y in state if y): pass", "write it as a list"),
        ("x = state.first", "there is no .first"),
    ],
)
def test_a_construct_is_refused_at_its_line(tmp_path, line, message):
    with pytest.raises(DomainError) as caught:
        jit(domain_with(tmp_path, line))
    assert str(caught.value).startswith(f"{tmp_path / 'mine.py'}:6: jit cannot compile ")
    assert message in caught.value.cause
    assert len(caught.value.cause) < 200


@pytest.mark.parametrize("start", ["'text'", "(1, 2), 3", "1.5", "2**63", "frozenset()"])
def test_a_state_of_another_kind_is_refused(tmp_path, start):
    with pytest.raises(DomainError, match="a state is an int or a flat tuple of ints"):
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
