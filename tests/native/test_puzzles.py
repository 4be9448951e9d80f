"""Classes as people write them compile unchanged."""

import pickle
from dataclasses import replace

import numpy as np
import psutil
import pytest

from plansearch import ExploredGraph, distances, jit, search
from plansearch.native import compare
from tests.native.puzzles import PUZZLES, Courier, Deliveries
from tests.native.walk import Walk, same_tables

pytest.importorskip("llvmlite")
pytestmark = pytest.mark.slow


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_a_puzzle_has_the_same_optimum_and_table(puzzle):
    plain = puzzle()
    compiled = jit(plain)
    result, expected = search(compiled, "a*"), search(plain, "a*")
    assert (result.cost, result.optimal, result.notes) == (expected.cost, True, expected.notes)
    table = distances(compiled, max_cost=min(expected.cost, 30))
    assert dict(pickle.loads(pickle.dumps(table))) == dict(distances(plain, max_cost=min(expected.cost, 30)))
    assert not any(
        "Python" in note for note in search(compiled, "bfs", goal=lambda state: False, max_expansions=300).notes
    )
    assert compare(compiled, max_states=200).difference is None


def test_results_observers_and_heuristics_see_the_users_types():
    graph, seen = ExploredGraph(), []
    start = Courier((1, 1), "jam")
    result = search(jit(Deliveries()), start=start, observer=graph, heuristic=lambda state: seen.append(state) or 0)
    assert {type(state) for state in [*result.states, *graph.graph, *seen]} == {Courier}
    assert result.states[0] == start
    assert replace(start, at=(0, 1)) in graph.graph


def test_states_may_grow_without_bound():
    assert same_tables(((), ""), lambda s: [((*s[0], len(s[0]) * 1000), s[1]), (s[0], s[1] + "xy")], depth=100)


BYTES = np.array([100], np.uint8)


def test_a_small_int_of_numpys_overflows_in_a_state_too():
    with pytest.raises(OverflowError, match="small type"):
        search(jit(Walk(0, lambda n: [n + n] if n else [BYTES[0]])))


def test_an_array_is_seen_as_it_is_when_a_search_begins():
    doors = np.array([[0, 0, 1], [0, 0, 0]])
    domain = jit(Walk(0, lambda n: [1] if doors[1, 0] else []))
    doors.shape = 3, 2
    assert len(distances(domain)) == 2


def test_a_generator_that_is_left_early_holds_no_memory():
    domain = jit(Walk((0,) * 16, lambda s: [(s[0] + 1, *s[1:])] * any(item >= 0 for item in list(s))))
    search(domain, max_expansions=100_000)
    before = psutil.Process().memory_info().rss
    for _ in range(4):
        search(domain, max_expansions=100_000)
    assert psutil.Process().memory_info().rss - before < 20 * 2**20


def test_interned_values_count_against_the_memory_limit():
    limit = psutil.Process().memory_info().rss / 2**20 + 10
    result = search(
        jit(Walk("0", lambda text: [f"{int(text[-9:]) + 1:05000}"])), memory_limit=limit, max_expansions=5000
    )
    assert result.status == "memory-limit"


class Knapsack:
    maximize = True

    def __init__(self, seed):
        self.items = np.random.default_rng(seed).integers(-2, 9, (9, 2)).tolist()

    def initial_state(self):
        return "", 0

    def successors(self, state):
        choices, load = state
        value, size = self.items[len(choices)]
        yield "skip", (choices + "-", load), 0
        yield "take", (choices + "+", load + size), value if load + size <= 12 else -np.inf

    def is_goal(self, state):
        return len(state[0]) == len(self.items)

    def dominance(self, state):
        return ("chosen", len(state[0])), [state[1]]


@pytest.mark.parametrize("seed", range(5))
def test_rewards_and_dominance_are_compiled(seed, monkeypatch):
    expected = search(Knapsack(seed), "a*")
    monkeypatch.setattr("plansearch.native.space.PythonDominance", None)
    result = search(jit(Knapsack(seed)), "a*")
    assert (result.value, result.actions, result.notes) == (expected.value, expected.actions, expected.notes)
    assert result.stats.expanded == expected.stats.expanded
