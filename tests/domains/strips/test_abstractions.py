"""Invariants, finite-domain variables and cost-partitioned abstractions, against brute force."""

from collections import Counter
from math import inf
from random import Random

import pytest
from hypothesis import given, settings

from plansearch import search
from plansearch.domains.strips import Progression, action, make_task
from plansearch.domains.strips.heuristics.abstractions.abstraction import Saturator
from plansearch.domains.strips.heuristics.abstractions.flaws import PatternGrower
from plansearch.domains.strips.heuristics.abstractions.online import OnlinePartitioning
from plansearch.domains.strips.heuristics.abstractions.projection import Projector
from plansearch.domains.strips.simplifying.structure import Structure
from plansearch.domains.strips.spaces.progression import ProgressionSpace
from plansearch.domains.strips.task.invariants import find_groups
from plansearch.domains.strips.testing import tasks
from plansearch.engine.containers.vector import IntVector
from tests.domains.strips.crowds import crowd, named, true_costs
from tests.domains.strips.test_pruning import COSTS, token_task


def assert_variables_follow(task):
    """The invariants hold in each reachable state, and each step of a plan is a step over the variables."""
    structure, (graph, exact) = Structure(task), true_costs(task)
    variables = structure.variables

    def values(state):
        return [next((value for value, atom in enumerate(atoms) if atom in state), 0) for atoms in variables.domains]

    assert all(full <= len(state.intersection(atoms)) <= 1 for state in graph for atoms, full in structure.groups)
    for state, child, name in graph.edges(keys=True):
        if exact[child] < inf:
            before = dict(enumerate(values(state)))
            assert any(
                one.name == name and needs.items() <= before.items() and [*(before | gives).values()] == values(child)
                for one, needs, gives in zip(task.operators, variables.preconditions, variables.effects, strict=True)
            )
    return variables


@settings(max_examples=60)
@given(tasks())
def test_variables_follow_any_task(task):
    assert_variables_follow(task)


@pytest.mark.parametrize("adl", [False, True])
def test_variables_follow_tasks_that_have_invariants(adl):
    random = Random(1)
    sizes = [max(assert_variables_follow(crowd(random, adl)).sizes, default=0) for _ in range(15)]
    assert sum(size >= 4 for size in sizes) >= 5


def test_variables_follow_tasks_without_objects():
    random = Random(1)
    assert max(max(assert_variables_follow(token_task(random, [1])).sizes) for _ in range(4)) >= 4


def test_invariants_are_found_in_a_task_too_large_for_mutexes():
    move = action("move ?t ?a ?b", ["token ?t", "next ?a ?b", "at ?t ?a"], ["at ?t ?b", "not at ?t ?a"])
    initial = [f"next p{place} p{place + 1}" for place in range(2100)] + ["token a", "token b", "at a p0", "at b p0"]
    groups = find_groups(make_task(initial, ["at a p9"], [move]))
    assert [(len(atoms), is_full) for atoms, is_full in groups] == [(2101, True)] * 2


@pytest.mark.parametrize("kinds", [{}, {"cartesian": False}, {"projections": False}], ids=["scp", "pdbs", "cartesian"])
def test_tables_stay_admissible_however_far_they_are_refined(kinds):
    random, seen = Random(2), Counter()
    samples = [crowd(random, adl) for adl in (False, True) * 5] + [token_task(random, each) for each in COSTS.values()]
    for task in samples:
        space, exact = ProgressionSpace(task), true_costs(task)[1]
        tables, states = OnlinePartitioning(space, **kinds), {space.encode(named(task, s)): exact[s] for s in exact}
        lookup = tables.lookup_in(space)
        for state in random.choices(list(states), k=12):
            lookup.load(state)
            tables.improve(lookup.values)
        for state, cost in states.items():
            estimate = lookup.evaluate(state, -1, -1)
            assert estimate <= cost * (1 + 1e-12)
            seen["dead ends"] += estimate == inf
            seen["exact"] += 0 < estimate == cost < inf
        partitionings = tables.collection.tables.partitionings
        seen["several orders"] += len(partitionings) > 1
        seen["sums"] += any(len(each.mappings) > 1 for each in partitionings)
    assert all(seen.values()), seen


@pytest.mark.parametrize("heuristic", ["scp", "pdbs", "cartesian"])
def test_abstractions_see_the_way_back_that_landmarks_miss(heuristic):
    walk = action("walk ?a ?b", ["at ?a", "next ?a ?b"], ["at ?b", "not at ?a"])
    roads = [f"next p{a} p{b}" for place in range(6) for a, b in [(place, place + 1), (place + 1, place)]]
    domain = Progression(make_task(["at p0", *roads], ["at p0", "key"], [walk, action("take", ["at p6"], ["key"])]))
    assert search(domain, "a*", "lmcut", max_expansions=0).lower_bound == 7
    assert search(domain, "a*", heuristic, max_expansions=0).lower_bound == 13


def test_a_pattern_grows_by_what_its_plan_needs_and_within_its_limit():
    chain = [action(f"do{step}", [f"done{step - 1}"], [f"done{step}"]) for step in range(1, 7)]
    task = make_task(["done0"], ["done6"], [*chain, action("idle", [], ["aside"])])
    variables, start = Structure(task).variables, IntVector()
    for domain in variables.domains:
        start.append(int(domain[-1] in task.initial))
    grower = PatternGrower(variables, Projector(variables, None), Saturator([1] * len(task.operators)))
    assert grower.grow(start, 1000).size == 2**6
    assert grower.grow(start, 10).size == 2**3
