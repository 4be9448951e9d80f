"""`check` neither accuses nor acquits a heuristic for what is no fault of its estimates."""

from pathlib import Path

import pytest
from hypothesis import strategies as st

from plansearch import FunctionDomain
from plansearch.user_code import load_reference
from plansearch.verify import check_examples

MINE = """
import enum, time
from hypothesis import strategies as st

class Side(enum.Enum):
    HERE = 0

class Countdown:
    def __init__(self, top): self.top = top
    def initial_state(self): return Side.HERE, 0
    def successors(self, state): return [("on", (Side.HERE, state[1] + 1), 1)] * (state[1] < self.top)
    def is_goal(self, state): return state[1] == self.top
    @classmethod
    def examples(cls): return st.builds(cls, st.integers(TOPS))

first = []
def left(state, domain):
    assert state[0] is Side.HERE
    first.append(domain.top)
    return max(first[0] - state[1], 0)
def table(state, domain):
    first.append(list(range(domain.top, -1, -1)))
    return first[0][state[1]]
def doubled(state, domain): return 2 * left(state, domain)
def stateless(state, domain): return 2 * (domain.top - state[1]) * (state[0] is Side.HERE)
def stuck(state):
    while state[1] == 2: time.sleep(0.01)
    return 0
"""


@pytest.fixture
def check(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(name, *words, tops="0, 30"):
        Path("mine.py").write_text(MINE.replace("TOPS", tops))
        return cli("check", "mine.py:Countdown", "-H", f"mine.py:{name}", "--max-examples", 20, *words)

    return run


@pytest.mark.parametrize(
    ("name", "tops", "code", "keeps_state"),
    [
        ("left", "0, 30).map(lambda n: 30 - n", 0, True),
        ("table", "0, 30", 0, True),
        ("doubled", "0, 30", 1, True),
        ("stateless", "0, 30", 1, False),
    ],
)
def test_each_problem_is_judged_as_if_it_were_the_first(check, name, tops, code, keeps_state):
    outcome = check(name, tops=tops)
    assert (outcome.exit_code, "keeps state between problems" in outcome.stdout) == (code, keeps_state)


def test_a_hang_is_named_with_its_state_line_and_problem(check, monkeypatch):
    monkeypatch.setattr("plansearch.verify.running.PATIENCE_SECONDS", 0.5)
    outcome = check("stuck")
    assert outcome.exit_code == 23
    for said in ("2), stuck gave no answer", "mine.py:27: while state", "The problem was Countdown with"):
        assert said in outcome.stdout


def test_the_literals_in_a_users_file_do_not_change_a_seeds_problems(tmp_path, monkeypatch):
    def starts():
        seen = []
        examples = st.integers(0, 10**4).map(lambda n: seen.append(n) or FunctionDomain(n, lambda _: [], bool))
        check_examples(examples, max_examples=100)
        return seen

    # Hypothesis passes over files in a folder of tests.
    monkeypatch.setattr("hypothesis.internal.conjecture.providers.is_local_module_file", lambda file: "edit" in file)
    before = starts()
    (tmp_path / "edited.py").write_text(f"UNUSED = {list(range(1000, 1100))}")
    load_reference(f"{tmp_path}/edited.py:UNUSED")
    assert starts() == before
