"""Spaces and heuristics on random small tasks, against plain interpreters."""

from itertools import combinations, product
from math import inf

import networkx
import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from plansearch import estimator, search
from plansearch.domains.strips import PlanningGraph, Progression, Regression, action, make_task
from plansearch.domains.strips.heuristics.landmarks.incremental import IncrementalCut
from plansearch.domains.strips.simplifying import mutexes
from plansearch.domains.strips.spaces.stubborn import StubbornSets
from plansearch.domains.strips.task.features import beyond_strips
from plansearch.domains.strips.task.literals import effect_literals, initial_literals, named
from plansearch.domains.strips.testing import tasks
from plansearch.engine.containers.vector import IntVector
from plansearch.problems.rules import Preserve
from tests.domains.strips.brute_force import Ground, Lifted, best_plan, state_graph

pytestmark = pytest.mark.usefixtures("unexplained")


@st.composite
def token_tasks(draw):
    """Tokens that move between places, so that there are mutexes, dead ends and longer plans."""
    tokens, place = "abcd"[: draw(st.integers(2, 4))], st.integers(0, 2)
    actions = []
    for number in range(draw(st.integers(6, 16))):
        mover, other = draw(st.permutations(tokens))[:2]
        source, target, third = draw(st.permutations(range(3)))
        needs, effects = [f"{mover}{source}"], [f"{mover}{target}", f"not {mover}{source}"]
        needs += draw(st.sampled_from([[], [], [f"{other}{third}"], [f"not {other}{third}"], ["flag"], ["not flag"]]))
        effects += draw(st.sampled_from([[], [], ["flag"], ["not flag"], [f"not {other}{target}"]]))
        actions.append(action(f"move{number}", needs, effects, draw(st.sampled_from([1, 1, 2, 0, 0.1, 5000]))))
    return make_task([f"{token}0" for token in tokens], [f"{token}{draw(place)}" for token in tokens], actions)


strips_tasks = tasks(adl=False) | token_tasks()
all_tasks = tasks() | strips_tasks


def same(cost, other):
    return cost == other or (None not in (cost, other) and abs(cost - other) < 1e-9)


def directions(task):
    return [Progression(task)] + ([] if beyond_strips(task) else [Regression(task)])


def explore(domain):
    """The edges of a domain, and each state's true cost to a goal."""
    graph, waiting = networkx.MultiDiGraph(), [domain.initial_state()]
    graph.add_nodes_from(waiting)
    for state in waiting:
        for name, child, cost in domain.successors(state):
            waiting += [child] * (child not in graph)
            graph.add_edge(state, child, name, weight=cost)
    goals = list(filter(domain.is_goal, graph))
    costs = networkx.multi_source_dijkstra_path_length(graph.reverse(), goals) if goals else {}
    return graph, {state: costs.get(state, inf) for state in graph}


def assert_claims_hold(domain):
    graph, exact = explore(domain)
    values = {}
    for heuristic in domain.heuristics:
        if heuristic.path_dependent:
            continue
        estimate = estimator(domain, heuristic)
        h = values[heuristic.name] = {state: estimate(state) for state in graph}
        assert not heuristic.safe or all(h[state] < inf for state in graph if exact[state] < inf)
        assert not heuristic.admissible or all(h[state] <= exact[state] + 1e-9 for state in graph)
        assert not heuristic.consistent or all(h[a] <= h[b] + cost + 1e-9 for a, b, cost in graph.edges(data="weight"))
    for low, high in [("hmax", "lmcut"), ("hff", "hadd"), ("max-level", "set-level")]:
        assert high not in values or all(values[low][state] <= values[high][state] + 1e-9 for state in graph)


@settings(max_examples=150)
@given(all_tasks)
def test_progression_follows_the_lifted_task_and_its_heuristics_keep_their_claims(task):
    domain, lifted = Progression(task), Lifted(task.problem)
    graph, expected = explore(domain)[0], state_graph(lifted)
    assert set(graph.edges(keys=True)) == set(expected.edges(keys=True))
    assert all(domain.is_goal(state) == lifted.is_goal(state) for state in graph)
    assert_claims_hold(domain)


@settings(max_examples=100)
@given(strips_tasks)
def test_heuristics_keep_their_claims_in_regression(task):
    assert_claims_hold(Regression(task))


@settings(max_examples=200)
@given(all_tasks)
def test_searches_find_the_optimal_cost_in_both_directions(task):
    """A search validates its plan on the lifted model, and prunes all that it can."""
    best = best_plan(Lifted(task.problem))[0]
    for domain in directions(task):
        for name in ["blind", *(each.name for each in domain.heuristics if each.admissible)]:
            result = search(domain, heuristic=name)
            assert same(result.cost, best)
            assert result.optimal or result.status == "unsolvable"
        assert same(search(domain, "anytime").cost, best)
        assert (search(domain, fast=True).cost is None) == (best is None)


@settings(max_examples=100)
@given(strips_tasks)
def test_mutexes_hold_and_pruning_keeps_the_optimal_cost(task):
    pairs, _ = mutexes.reachable_pairs(task)
    for state in state_graph(Ground(task)):
        literals = [2 * atom + (atom not in state) for atom in range(len(task.atoms))]
        assert all(pairs.has(*pair) for pair in product(literals, repeat=2))
    pruned, groups = mutexes.prune(task)
    assert same(best_plan(Ground(pruned))[0], best_plan(Ground(task))[0])
    assert all(len(state.intersection(group)) <= 1 for state in state_graph(Ground(pruned)) for group in groups)


@settings(max_examples=100)
@given(strips_tasks)
def test_stubborn_sets_keep_a_cheapest_plan_from_every_state(task):
    space = Progression(task).space(Preserve.STATES)
    stubborn, exact = StubbornSets(space), explore(Progression(task))[1]
    graph = networkx.MultiDiGraph()
    for state in map(space.encode, exact):
        graph.add_node(state)
        space.actions(state, actions := IntVector())
        stubborn.prune(state, actions)
        graph.add_weighted_edges_from((space.result(state, a), state, space.cost(state, a)) for a in actions.to_array())
    goals = list(filter(space.is_goal, graph))
    pruned = networkx.multi_source_dijkstra_path_length(graph, goals) if goals else {}
    assert all(same(pruned.get(state, inf), exact[space.decode(state)]) for state in graph)


@settings(max_examples=100)
@given(all_tasks, st.randoms(use_true_random=True))
def test_inherited_landmarks_are_admissible_on_any_path(task, random):
    for domain in directions(task):
        space, exact = domain.space(Preserve.STATES), explore(domain)[1]
        evaluator, seen = IncrementalCut(space), [space.start()]
        if evaluator.evaluate(seen[0], -1, -1) == inf:
            assert exact[space.decode(seen[0])] == inf
            continue
        for _ in range(15):
            space.actions(parent := random.choice(seen), actions := IntVector())
            for operator in actions.to_array():
                child = space.result(parent, operator)
                bound, estimate = evaluator.bound(parent, operator), evaluator.evaluate(child, parent, operator)
                assert bound <= estimate <= exact[space.decode(child)] + 1e-9
                seen += [child] * (estimate < inf)


def next_level(task, literals, mutex):
    """Graphplan's definition, word for word."""
    steps = [(set(one.preconditions), set(effect_literals(one))) for one in task.operators]
    steps = [step for step in steps if step[0] <= literals and not mutex & set(product(step[0], repeat=2))]
    steps += [({literal}, {literal}) for literal in literals]
    together = {pair for _, gives in steps for pair in product(gives, repeat=2)}
    for (needs, gives), (other_needs, other_gives) in combinations(steps, 2):
        interfere = {x ^ 1 for x in gives} & (other_needs | other_gives) or {x ^ 1 for x in other_gives} & needs
        if not interfere and not mutex & set(product(needs, other_needs)):
            together |= {*product(gives, other_gives), *product(other_gives, gives)}
    given = {literal for _, gives in steps for literal in gives}
    return given, set(product(given, repeat=2)) - together


@settings(max_examples=60)
@given(strips_tasks)
def test_the_planning_graph_follows_its_definition(task):
    literals, mutex = set(initial_literals(task)), set()
    for level in PlanningGraph(evolve(task, static_facts=frozenset())).levels:
        assert level.literals == named(task, literals)
        assert level.mutexes == {named(task, pair) for pair in mutex}
        last, (literals, mutex) = (literals, mutex), next_level(task, literals, mutex)
    assert last == (literals, mutex)
