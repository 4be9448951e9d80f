"""Decision diagrams against Python's sets, and symbolic search against brute force."""

from collections import Counter
from functools import partial, reduce
from itertools import islice, product
from math import inf
from random import Random

import pytest

from plansearch.domains.strips import loads
from plansearch.domains.strips.heuristics.relaxation.units import whole_costs
from plansearch.domains.strips.simplifying.structure import Structure
from plansearch.domains.strips.symbolic import bidirectional, encoding
from plansearch.domains.strips.symbolic import task as symbolic_task
from plansearch.domains.strips.symbolic.diagrams import EMPTY, LEAST_ALLOWANCE, WHOLE, Diagrams
from tests.domains.strips.brute_force import Ground, state_graph
from tests.domains.strips.crowds import crowd, true_costs
from tests.domains.strips.test_pruning import COSTS, token_task


def diagram_of(diagrams, states):
    return reduce(diagrams.union, [diagrams.cube(list(enumerate(state))) for state in states], EMPTY)


def test_operations_on_diagrams_are_those_on_sets():
    """Equal sets must have equal numbers, also after nodes have been freed."""
    random, diagrams, states = Random(0), Diagrams(), list(product([0, 1], repeat=6))
    for _ in range(60):
        one, other = (set(random.sample(states, random.choice([0, 3, 20, 60, 64]))) for _ in range(2))
        guards = [set(random.sample(states, random.choice([5, 32, 64]))) for _ in range(4)]
        changes = [{level: random.randint(0, 1) for level in sorted(random.sample(range(6), 2))} for _ in guards]
        edges = {
            (state, tuple(change.get(*bit) for bit in enumerate(state)))
            for guard, change in zip(guards, changes, strict=True)
            for state in guard
        }
        first, second = diagram_of(diagrams, one), diagram_of(diagrams, other)
        relation = EMPTY
        for guard, change in zip(guards, changes, strict=True):
            parts = [diagrams.assignment([bit]) for bit in change.items()]
            parts.append(diagrams.staying(diagram_of(diagrams, guard)))
            relation = diagrams.either(relation, reduce(diagrams.together, parts))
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
    last = partial(diagrams.union, reduce(diagrams.union, pairs[:-1]), pairs[-1])
    assert diagrams.attempt(last, allowance=1) is None
    assert diagrams.size(diagrams.attempt(last)) == 2 ** (half + 1) - 2


@pytest.mark.parametrize("merged_nodes", [12, 60_000])
def test_the_bound_rises_to_the_true_cost_and_constraints_cut_only_what_cannot_be(merged_nodes, monkeypatch):
    monkeypatch.setattr(symbolic_task, "MAX_MERGED_NODES", merged_nodes)
    monkeypatch.setattr(bidirectional, "FIRST_COLLECTION", 0)
    random, seen = Random(merged_nodes), Counter()
    crowds = [crowd(random, adl) for adl in (False, True) * 5]
    for task in crowds + [token_task(random, each) for each in [*COSTS.values()] * 3]:
        structure, exact = Structure(task), true_costs(task)[1]
        costs, unit = whole_costs([operator.cost for operator in task.operators])
        search, cost = bidirectional.Bidirectional(structure, costs, task.initial), exact[Ground(task).start]
        while search.bound < search.cost:
            assert search.bound * unit <= cost * (1 + 1e-9)
            search.step()
        assert search.cost * unit == pytest.approx(cost)
        seen["solved" if cost < inf else "unsolvable"] += 1
        coded = built(task)
        allowed = reduce(coded.diagrams.both, coded.constraints, WHOLE)
        for state, remaining in exact.items():
            is_cut = coded.diagrams.both(allowed, diagram_of_state(coded, task, state)) == EMPTY
            assert not is_cut or remaining == inf
            seen["cut"] += is_cut
    assert min(seen["solved"], seen["unsolvable"], seen["cut"]) > 0, seen


def built(task):
    coded = symbolic_task.SymbolicTask(Structure(task), [1] * len(task.operators))
    list(coded.build())
    return coded


def diagram_of_state(coded, task, state):
    return coded.encoding.state([atom for atom in state if atom < task.first_derived])


def assert_has_the_same_steps_and_goals(task):
    """Mutexes may take the steps out of a dead end away."""
    coded, (graph, remaining) = built(task), true_costs(task)
    has_mutexes = Structure(task).pairs is not None
    diagrams = coded.diagrams
    relation = reduce(diagrams.either, coded.relations[1], EMPTY)
    one = {state: diagram_of_state(coded, task, state) for state in graph}
    for state in graph:
        children = reduce(diagrams.union, map(one.get, graph[state]), EMPTY)
        assert diagrams.image(one[state], relation, False) == children or (has_mutexes and remaining[state] == inf)
        assert (diagrams.both(one[state], coded.goal) != EMPTY) == Ground(task).is_goal(state)


def test_conditional_effects_and_derived_atoms_give_the_steps_of_the_task():
    random = Random(3)
    tasks = [crowd(random, adl=True) for _ in range(8)]
    for task in tasks:
        assert_has_the_same_steps_and_goals(task)
    assert any(task.axioms and task.has_conditional_effects for task in tasks)


def test_effects_read_the_old_state_and_a_recursive_rule_reaches_its_fixed_point():
    task = loads(
        """(define (domain d) (:constants a b c d) (:predicates (open ?x) (next ?x ?y) (wet ?x) (dry ?x))
             (:derived (wet ?x) (and (open ?x) (or (= ?x d) (exists (?y) (and (next ?x ?y) (wet ?y))))))
             (:derived (dry ?x) (not (wet ?x)))
             (:action toggle :parameters (?x) :precondition (dry a)
               :effect (and (when (open ?x) (not (open ?x))) (when (not (open ?x)) (open ?x))))
             (:action shift :effect (forall (?x ?y) (when (next ?x ?y)
               (and (not (open ?x)) (when (wet ?y) (open ?x)))))))""",
        "(define (problem p) (:domain d) (:init (next a b) (next b c) (next c d)) (:goal (wet a)))",
    )
    assert len(state_graph(Ground(task))) == 16
    assert_has_the_same_steps_and_goals(task)


def test_a_diagram_that_is_too_large_to_build_does_not_hold_up_the_race(monkeypatch):
    """One action turns a row of 40 lamps round, and the order of the variables keeps no two partners close."""
    monkeypatch.setattr(encoding, "close_order", lambda count, _: (list(range(count)), 0))
    lamps = [f"(l{number:02})" for number in range(40)]
    partners = zip(lamps, reversed(lamps), strict=True)
    swaps = " ".join(f"(when {one} {other}) (when (not {one}) (not {other}))" for one, other in partners)
    task = loads(
        f"""(define (domain d) (:predicates {" ".join(lamps)})
             (:action turn :effect (and {swaps})) (:action light :effect (and {" ".join(lamps)})))""",
        "(define (problem p) (:domain d) (:init (l00)) (:goal (l39)))",
    )
    coded = symbolic_task.SymbolicTask(Structure(task), [1, 1])
    assert len(list(islice(coded.build(), 5))) == 5
    assert coded.diagrams.work < 10 * LEAST_ALLOWANCE
