"""Symmetries, and the search on their orbits, against brute force."""

from collections import Counter
from math import inf
from random import Random

import pytest

from plansearch.domains.strips import Progression, action, make_task
from plansearch.domains.strips.heuristics.landmarks.incremental import IncrementalCut
from plansearch.domains.strips.simplifying.structure import Structure
from plansearch.domains.strips.simplifying.symmetries import find_symmetries
from plansearch.domains.strips.spaces.orbits import OrbitSpace
from plansearch.domains.strips.task.invariants import fields
from plansearch.engine.containers.vector import IntVector
from tests.domains.strips.brute_force import Ground
from tests.domains.strips.crowds import crowd, true_costs

WORK = 10**9


def orbit_space(task):
    structure = Structure(task)
    return OrbitSpace(task, fields(structure.groups), find_symmetries(structure, WORK))


def actions(space, state):
    space.actions(state, found := IntVector())
    return found.to_array()


@pytest.mark.parametrize("adl", [False, True])
def test_a_state_and_the_one_that_stands_for_it_are_as_far_from_the_goal(adl):
    """Along random walks, which are translated back and replayed. Landmarks must survive the translation too."""
    random, seen = Random(3), Counter()
    for _ in range(20):
        task = crowd(random, adl)
        space, (graph, exact) = orbit_space(task), true_costs(task)
        cut = IncrementalCut(space)
        for _ in range(4):
            states, steps = [space.start()], []
            estimates = [cut.evaluate(states[0], -1, -1)]
            while len(steps) < 10 and estimates[-1] < inf and (choices := actions(space, states[-1])):
                steps.append(random.choice(choices))
                states.append(space.result(states[-1], steps[-1]))
                seen["replaced"] += space.applied.size > 0
                bound = cut.bound(states[-2], steps[-1])
                estimates.append(max(bound, cut.evaluate(states[-1], states[-2], steps[-1])))
            plan, real = space.operators_along(states, steps), [Ground(task).start]
            for operator in plan:
                name = task.operators[operator].name
                real.append(next(child for child, names in graph[real[-1]].items() if name in names))
            seen["translated"] += plan != steps
            for state, own, estimate in zip(states, real, estimates, strict=True):
                assert space.is_goal(state) == Ground(task).is_goal(own)
                assert len(actions(space, state)) >= len({name for _, _, name in graph.edges(own, keys=True)})
                assert estimate <= exact[own] * (1 + 1e-12)
    assert min(seen["replaced"], seen["translated"]) > 10, seen


@pytest.mark.parametrize("adl", [False, True])
def test_each_symmetry_keeps_the_true_costs(adl):
    random, compared = Random(4), 0
    for _ in range(20):
        task = crowd(random, adl)
        exact = true_costs(task)[1]
        for symmetry in find_symmetries(Structure(task), WORK):
            assert sorted(symmetry.operators) == list(range(len(task.operators)))
            for state, cost in exact.items():
                if (image := frozenset(symmetry.atoms[atom] for atom in state)) in exact:
                    compared += image != state
                    assert exact[image] == pytest.approx(cost)
    assert compared > 500


def test_interchangeable_objects_are_only_counted():
    send = action("send ?p", ["here ?p"], ["there ?p", "not here ?p"])
    parcels = [f"p{number}" for number in range(20)]
    task = make_task([f"here {each}" for each in parcels], [f"there {each}" for each in parcels], [send])
    space, state = orbit_space(task), 0
    space.start()
    while state < space.size():
        for operator in actions(space, state):
            space.result(state, operator)
        state += 1
    assert space.size() == 21


def test_objects_that_differ_in_cost_are_not_interchangeable():
    def symmetries(cost):
        task = make_task([], ["a", "b"], [action("one", [], ["a"], 1), action("two", [], ["b"], cost)])
        return len(find_symmetries(Structure(Progression(task).task), WORK))

    assert (symmetries(1), symmetries(2)) == (1, 0)
