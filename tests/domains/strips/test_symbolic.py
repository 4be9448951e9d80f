"""Decision diagrams against Python's sets, and symbolic search against brute force."""

from collections import Counter
from functools import reduce
from itertools import product
from math import inf
from random import Random

import pytest

from plansearch.domains.strips import action, make_task
from plansearch.domains.strips.heuristics.relaxation.units import whole_costs
from plansearch.domains.strips.simplifying.structure import Structure
from plansearch.domains.strips.symbolic import bidirectional, encoding
from plansearch.domains.strips.symbolic.diagrams import EMPTY, Diagrams, OutOfWorkError
from tests.domains.strips.brute_force import Ground
from tests.domains.strips.crowds import crowd, true_costs
from tests.domains.strips.test_pruning import COSTS, token_task


def diagram_of(diagrams, states):
    return reduce(diagrams.union, [diagrams.cube(list(enumerate(state))) for state in states], EMPTY)


def test_operations_on_diagrams_are_those_on_sets():
    """Equal sets must have equal numbers, also after nodes have been freed."""
    random, diagrams, states = Random(0), Diagrams(), list(product([0, 1], repeat=6))
    for _ in range(60):
        one, other = (set(random.sample(states, random.choice([0, 3, 20, 60, 64]))) for _ in range(2))
        moves = [
            [(level, random.randint(-1, 1), random.randint(0, 1)) for level in sorted(random.sample(range(6), 2))]
            for _ in range(4)
        ]
        edges = {
            (state, tuple({level: new for level, _, new in move}.get(*bit) for bit in enumerate(state)))
            for state, move in product(states, moves)
            if all(old in (-1, state[level]) for level, old, _ in move)
        }
        first, second = diagram_of(diagrams, one), diagram_of(diagrams, other)
        relation = reduce(diagrams.either, map(diagrams.transition, moves))
        diagrams.keep_only([first, second, relation])
        assert diagrams.both(first, second) == diagram_of(diagrams, one & other)
        assert diagrams.union(first, second) == diagram_of(diagrams, one | other)
        assert diagrams.without(first, second) == diagram_of(diagrams, one - other)
        assert diagrams.image(first, relation, False) == diagram_of(diagrams, {b for a, b in edges if a in one})
        assert diagrams.image(first, relation, True) == diagram_of(diagrams, {a for a, b in edges if b in one})
        assert not one or tuple(diagrams.pick(first, 6)) in one


def test_an_operation_gives_up_at_the_limit_and_can_be_tried_again():
    diagrams, half = Diagrams(), 14
    pairs = [diagrams.cube([(level, 1), (level + half, 1)]) for level in range(half)]
    most, diagrams.limit = reduce(diagrams.union, pairs[:-1]), diagrams.work
    with pytest.raises(OutOfWorkError):
        diagrams.union(most, pairs[-1])
    diagrams.limit = 2**62
    assert diagrams.size(diagrams.union(most, pairs[-1])) == 2 ** (half + 1) - 2


@pytest.mark.parametrize("merged_nodes", [12, 60_000])
def test_the_bound_rises_to_the_true_cost_and_constraints_cut_only_what_cannot_be(merged_nodes, monkeypatch):
    monkeypatch.setattr(encoding, "MAX_MERGED_NODES", merged_nodes)
    monkeypatch.setattr(bidirectional, "FIRST_COLLECTION", 0)
    random, seen = Random(merged_nodes), Counter()
    for task in [crowd(random) for _ in range(6)] + [token_task(random, each) for each in [*COSTS.values()] * 3]:
        structure, exact = Structure(task), true_costs(task)[1]
        costs, unit = whole_costs([operator.cost for operator in task.operators])
        search, cost = (
            bidirectional.Bidirectional(structure, costs, structure.variables.values(task.initial)),
            exact[Ground(task).start],
        )
        while search.bound < search.cost:
            assert search.bound * unit <= cost * (1 + 1e-9)
            search.step()
        assert search.cost * unit == pytest.approx(cost)
        seen["solved" if cost < inf else "unsolvable"] += 1
        coded = encoding.Encoding(structure, costs)
        list(coded.add_constraints())
        allowed = reduce(coded.diagrams.both, coded.constraints, coded.states({}))
        for state, remaining in exact.items():
            is_cut = coded.diagrams.both(allowed, coded.states(structure.variables.values(state))) == EMPTY
            assert not is_cut or remaining == inf
            seen["cut"] += is_cut
    assert min(seen["solved"], seen["unsolvable"], seen["cut"]) > 0, seen


def test_variables_that_drop_a_condition_are_not_exact():
    go = action("go", ["here"], ["there", "not here"])
    assert Structure(make_task(["here"], ["there"], [go])).variables.is_exact
    assert not Structure(make_task(["here"], ["here", "there"], [go])).variables.is_exact
    assert not Structure(crowd(Random(1), adl=True)).variables.is_exact
