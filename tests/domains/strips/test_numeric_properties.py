"""Numeric grounding, spaces, heuristics and searches against brute force, on generated problems."""

from math import inf

import networkx
import pytest
from hypothesis import assume, given, settings

from plansearch import Status, search
from plansearch.domains.strips import Progression
from plansearch.domains.strips.grounding.grounder import ground
from plansearch.domains.strips.numeric.heuristics import HEURISTICS
from plansearch.domains.strips.numeric.intervals import Bounds
from plansearch.domains.strips.numeric.task import NumericTask
from plansearch.domains.strips.numeric.testing import problems
from plansearch.domains.strips.validator.sequential import replay
from plansearch.engine.costs import exceeds
from plansearch.problems.rules import space_of
from tests.domains.strips.brute_force import Numeric, numbers, state_graph

MAX_STATES = 150


def check_rules(domain, oracle, graph, shown):
    assert domain.initial_state() == shown(oracle.start)
    counts_steps = getattr(domain.task, "objective", None) is not None
    for state in graph:
        edges = graph.out_edges(state, keys=True, data="weight")
        expected = {(name, shown(child)): 1 if counts_steps else float(cost) for _, child, name, cost in edges}
        found = {(name, child): cost for name, child, cost in domain.successors(shown(state))}
        assert found == pytest.approx(expected)
        assert domain.is_goal(shown(state)) == oracle.is_goal(state)


def check_bounds(task, graph):
    intervals = Bounds(task).intervals
    for state in graph:
        for variable, (low, high) in zip(task.variables, intervals, strict=True):
            value = numbers(state).get(variable.term, 0) * variable.scale
            assert low <= value <= high
            assert value == int(value) or not variable.whole


def check_heuristics(domain, costs_to_go, shown):
    space = space_of(domain)
    for heuristic in HEURISTICS:
        evaluator = heuristic.build(domain, space)
        for state, cost in costs_to_go.items():
            estimate = evaluator.evaluate(space.encode(shown(state)), -1, -1)
            assert 0 <= estimate < inf, heuristic.name
            assert not (heuristic.admissible and exceeds(estimate, float(cost))), heuristic.name


@settings(max_examples=80)
@given(problems())
def test_a_numeric_task_agrees_with_brute_force(problem):
    task = ground(problem)
    domain, is_numeric = Progression(task), isinstance(task, NumericTask)
    kept = {each.term[0] for each in task.variables} | {term[0] for term in task.static_values} if is_numeric else ()
    counters = {term[0] for term in problem.values if term[0] not in kept}
    oracle = Numeric(problem, counters)
    assume(graph := state_graph(oracle, MAX_STATES))

    def shown(state):
        return frozenset(item for item in state if item[0] != "=" or item[1][0] in kept)

    check_rules(domain, oracle, graph, shown)
    goals = set(filter(oracle.is_goal, graph))
    result, fast = search(domain, explain=False), search(domain, fast=True, explain=False)
    assert result.status == fast.status == (Status.SOLVED if goals else Status.UNSOLVABLE)
    if is_numeric:
        check_bounds(task, graph)
    if goals and is_numeric and task.objective is not None:
        assert result.optimal
        assert not fast.optimal
        best = min(oracle.score(numbers(goal)) for goal in goals)
        assert result.metric == pytest.approx(-best if problem.metric.maximize else best)
    elif goals:
        costs_to_go = networkx.multi_source_dijkstra_path_length(graph.reverse(), goals)
        assert result.optimal
        assert result.cost == pytest.approx(costs_to_go[oracle.start])
        assert result.metric == pytest.approx(replay(problem, result.actions).metric)
        if is_numeric:
            check_heuristics(domain, costs_to_go, shown)
