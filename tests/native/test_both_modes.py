"""The same class gives the same answers, plain and with jit."""

import pickle
from itertools import islice

import pytest
from attrs import evolve
from hypothesis import example, given, settings
from hypothesis import strategies as st

from plansearch import DomainError, ExploredGraph, Planner, costs_to_go, distances, jit, optimal_plans, plans, search
from plansearch.native import compare
from plansearch.strategies import named_strategies
from plansearch.strategies.deepening import IDA_STAR
from plansearch.view.drawing import draw
from plansearch.view.recording import Recording
from tests.native.samples import Machine

pytest.importorskip("llvmlite")
pytestmark = pytest.mark.slow
SOLVABLE = next(seed for seed in range(99) if len(search(Machine(seed)).actions or ()) > 3)


def outcome(result):
    counts = [getattr(result.stats, name) for name in ("expanded", "generated", "reopened", "evaluated", "stored")]
    return result.status, result.cost, result.optimal, result.actions, result.states, counts


@settings(max_examples=40)
@given(st.integers(0, 10**6))
@example(6464)  # it has parallel edges
def test_random_domains_have_the_same_plans_and_counts(seed):
    plain = Machine(seed)
    compiled = jit(plain)
    diving = evolve(IDA_STAR, sample_length=2, dive_length=9)
    for strategy in [*named_strategies(), diving]:
        first, second = (search(each, strategy, max_expansions=3000) for each in (plain, compiled))
        assert outcome(first) == outcome(second)
    assert compare(plain).complete


def answers(domain):
    table, best = distances(domain, max_cost=4), optimal_plans(domain)
    ways = [table.plan_to(state).actions for state in table]
    listed = [(plan.cost, plan.actions) for plan in islice(plans(domain), 5)]
    return list(table.items()), ways, list(costs_to_go(domain).items()), best.count, best.states, listed


@settings(max_examples=20)
@given(st.integers(0, 10**6))
def test_random_domains_have_the_same_tables_and_lists_of_plans(seed):
    plain = Machine(seed)
    plain.costs[plain.costs == 0] = 3  # counting the plans through a tangle of free steps takes long
    assert answers(jit(plain)) == answers(plain)


def test_a_search_from_both_ends_is_compiled_and_takes_other_ends(monkeypatch):
    plain = Machine(SOLVABLE)
    path = search(plain).states
    queries = [{}, {"start": path[1]}, {"goal": path[2]}]
    expected = [outcome(search(plain, "bidirectional", **ends)) for ends in queries]
    monkeypatch.delattr("plansearch.problems.traits.PredecessorSpace")
    assert [outcome(search(jit(plain), "bidirectional", **ends)) for ends in queries] == expected


def test_both_modes_draw_the_same_picture(tmp_path):
    pages = []
    for domain in (Machine(SOLVABLE), jit(Machine(SOLVABLE))):
        recording = Recording()
        draw(search(domain, observer=recording), tmp_path / "search.html", recording=recording)
        pages.append((tmp_path / "search.html").read_text())
    assert pages[0] == pages[1]


def test_a_planner_takes_other_ends():
    plain = Machine(SOLVABLE)
    path, planner = search(plain).states, Planner(jit(plain))
    for ends in [{}, {"start": path[1]}, {"goal": path[2]}, {"goal": path[1:3]}, {"goal": lambda s: s[1] != 0}]:
        result = planner.search(**ends)
        assert (outcome(result), result.notes) == (outcome(search(plain, **ends)), search(plain, **ends).notes)
    assert outcome(planner.search(start=(0, False, 0))) == outcome(search(plain))


def test_a_changed_attribute_is_noticed():
    plain = Machine(SOLVABLE)
    planner = Planner(compiled := jit(plain))
    compiled.goal = planner.search().states[1]
    plain.costs *= 2
    assert outcome(planner.search()) == outcome(search(plain))
    assert planner.search().states[-1] == plain.goal


def test_observers_see_the_same_search():
    graphs = ExploredGraph(), ExploredGraph()
    search(Machine(SOLVABLE), observer=graphs[0])
    search(pickle.loads(pickle.dumps(jit(Machine(SOLVABLE)))), observer=graphs[1])
    assert list(graphs[0].graph.edges(data=True)) == list(graphs[1].graph.edges(data=True))


def test_a_heuristic_from_outside_runs_as_python_if_it_must_and_says_so():
    table = {}

    def remembered(state):
        return table.setdefault(state, 0)

    result = search(jit(Machine(SOLVABLE)), heuristic=remembered)
    assert outcome(result) == outcome(search(Machine(SOLVABLE), heuristic=remembered))
    assert "remembered runs as Python" in result.notes[0]


def test_a_difference_between_the_modes_is_caught(monkeypatch):
    compiled = jit(Machine(SOLVABLE))
    monkeypatch.setattr("plansearch.native.compiling.Compiled.is_current", lambda self: True)
    compiled.costs = compiled.costs + 1
    with pytest.raises(DomainError, match="under jit, but not in Python"):
        search(compiled)
    assert "at the state (0, 0, 0), successors() gives" in str(compare(compiled))


def test_predecessors_are_compared_too(monkeypatch):
    monkeypatch.setattr("plansearch.native.plain.Plain.edges_into", lambda self, state, edge_costs: [])
    assert "predecessors() gives (4, 0, 0) at the cost 0.1 under jit, but not" in str(compare(Machine(SOLVABLE)))
