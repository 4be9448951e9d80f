"""`plans` and `optimal_plans`, against networkx's list of all simple paths."""

import time
from itertools import islice
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plansearch import DomainError, FunctionDomain, InputError, LimitError, admissible, distances, optimal_plans, plans
from plansearch.domains.grid_agent import Floor, GridAgent
from plansearch.domains.strips import Progression, Regression, action, loads, make_task
from plansearch.questions import cheapest
from tests.digraphs import LARGE_AND_SMALL, Digraph, digraphs_with_estimates, exact

CASES = st.one_of(
    digraphs_with_estimates(max_edges=22),
    digraphs_with_estimates(costs=st.sampled_from([0, 0, 1]), max_edges=22),
    digraphs_with_estimates(costs=LARGE_AND_SMALL, max_edges=22),
)
ENDLESS = FunctionDomain(1, lambda n: [2 * n, 2 * n + 1], lambda n: n == 5)


def priced(result):
    return exact(name.partition(":")[2] for name in result.actions), result.actions


@settings(max_examples=250)
@given(CASES)
def test_every_plan_comes_once_in_order_of_cost(case):
    graph, estimates = case
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cheapest, "MIN_WIDENING", 1)
        found = list(plans(graph, admissible(estimates.__getitem__)))
    expected = graph.every_plan()
    assert sorted(map(priced, found)) == expected
    assert [priced(plan)[0] for plan in found] == [cost for cost, _ in expected]
    assert [plan.optimal for plan in found] == [cost == expected[0][0] for cost, _ in expected]


@settings(max_examples=250)
@given(CASES)
def test_the_count_the_states_and_the_graph_of_the_best_plans(case):
    graph, estimates = case
    every = graph.every_plan()
    expected = [plan for plan in every if plan[0] == every[0][0]]
    best = optimal_plans(graph, admissible(estimates.__getitem__))
    assert (best.count, sorted(map(priced, best)), bool(best)) == (len(expected), expected, bool(expected))
    assert best.states == set(best.graph) == {state for plan in best for state in plan.states}
    assert sorted(name for *_, name in best.graph.edges(data="action")) == sorted({n for _, p in expected for n in p})
    assert best.cost == (pytest.approx(float(every[0][0])) if every else None)


def test_counting_does_not_list():
    floor = Floor([[1] * 60] * 60, (0, 0), (59, 59), facing="east")
    walks = FunctionDomain((0, 0), lambda s: [(s[0] + 1, s[1]), (s[0], s[1] + 1)], lambda s: s == (59, 59))
    assert optimal_plans(walks).count == comb(118, 59)
    assert optimal_plans(GridAgent(floor)).count == 1


def test_free_turns_may_go_either_way_round():
    best = optimal_plans(GridAgent(Floor([[1, 1], [0, 1]], (0, 0), (1, 1), facing="east"), turn_cost=0))
    assert sorted(len(plan.actions) for plan in best) == [3, 5]


@pytest.mark.parametrize("direction", [Progression, Regression])
def test_no_simplification_drops_a_plan(direction):
    steps = [action(f"do {name}", [], [name]) for name in "abcd"] + [action("whistle", [], ["merry"])]
    domain = direction(make_task([], list("abcd"), steps))
    assert optimal_plans(domain).count == 24
    assert [plan.cost for plan in plans(domain)] == [4] * 24 + [5] * 96


def test_an_action_with_two_reasons_to_apply_is_one_action():
    domain = """(define (domain d) (:predicates (p) (q) (g))
        (:action go :precondition (or (p) (q)) :effect (and (g) (not (p)) (not (q)))))"""
    task = loads(domain, "(define (problem p) (:domain d) (:init (p) (q)) (:goal (g)))")
    assert (optimal_plans(Progression(task)).count, len(list(plans(Progression(task))))) == (1, 1)


def test_plans_are_lazy_in_an_endless_space():
    steps = FunctionDomain(0, lambda n: [n + 1, n + 2, n - 2], lambda n: n == 2)
    found = [plan.states for plan in islice(plans(steps, max_expansions=10_000), 40)]
    assert found[:2] == [[0, 2], [0, 1, 2]]
    assert len(set(map(tuple, found))) == 40
    assert [len(path) for path in found] == sorted(map(len, found))


def test_other_ends_and_a_greatest_cost():
    graph = Digraph([(0, 2, 1), (2, 3, 1), (2, 3, 2), (2, 3, 4), (3, 1, 1)])
    assert [plan.cost for plan in plans(graph, start=2, goal=3, max_cost=2)] == [1, 2]
    assert optimal_plans(graph, start=1).count == 1


def test_only_an_admissible_heuristic_is_used_and_a_false_mark_is_refused():
    graph = Digraph([(0, 1, 10), (0, 2, 1), (2, 1, 1)])
    assert [plan.cost for plan in plans(graph, lambda node: 50 * (node == 2))] == [2, 10]
    with pytest.raises(DomainError, match="is not admissible"):
        optimal_plans(graph, admissible(lambda node: 50 * (node == 0)))


def test_a_limit_raises_and_the_callers_time_does_not_count():
    found = plans(Digraph([(0, 1, 1), (0, 1, 2)]), time_limit=0.5)
    assert next(found).cost == 1
    time.sleep(0.55)
    assert next(found).cost == 2
    found = plans(ENDLESS, max_expansions=100)
    assert next(found).states == [1, 2, 5]
    for _ in range(2):  # it never seems to have ended
        with pytest.raises(LimitError, match="100 expansions"):
            next(found)
    with pytest.raises(InputError, match="empty"):
        plans(ENDLESS, goal=[])


def test_a_later_change_of_costs_is_not_passed_off_as_optimal():
    graph = Digraph([(0, 2, 1), (2, 1, 1)])
    best, table = optimal_plans(graph), distances(graph)
    graph.edges[0] = 0, 2, 9
    for ask in (lambda: list(best), lambda: table.plan_to(1)):
        with pytest.raises(DomainError, match="have changed"):
            ask()


@pytest.mark.parametrize("question", [optimal_plans, lambda domain: list(plans(domain))])
def test_a_plan_that_is_priced_out_is_not_taken_for_none(question):
    def line(goal):
        return FunctionDomain(0, lambda n: [n + 1] * (n < 2), lambda n: n == goal, cost=lambda a, b: 2**63)

    with pytest.raises(DomainError, match=r"2\*\*53"):
        question(line(goal=2))
    assert not question(line(goal=3))
