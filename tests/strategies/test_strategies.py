from itertools import pairwise
from math import fsum, inf

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from plansearch import FunctionDomain, InputError, PriorityFrontier, Status, admissible, search
from plansearch.strategies import named_strategies
from plansearch.strategies.deepening import IDA_STAR
from tests.digraphs import NODES, Digraph, digraphs, digraphs_with_estimates

FORGETFUL_IDA_STAR = evolve(IDA_STAR, table_size=2)
DIVING_IDA_STARS = [evolve(IDA_STAR, table_size=size, sample_length=1, dive_length=5) for size in (2, 100)]
# The estimate at "a" hides the cheap way to "c" until "c" has been expanded by the dear way.
DETOUR = Digraph([("s", "a", 1), ("s", "c", 4), ("a", "c", 1), ("c", "g", 5)], "s", ["g"])
INCONSISTENT = admissible({"s": 0, "a": 6, "c": 0, "g": 0}.get)


def assert_is_plan(graph, result):
    steps = zip(result.actions, pairwise(result.states), strict=True)
    costs = [{(name, to): cost for name, to, cost in graph.successors(a)}[action, b] for action, (a, b) in steps]
    assert (result.states[0], graph.is_goal(result.states[-1]), fsum(costs)) == (graph.start, True, result.cost)


@settings(max_examples=300)
@given(digraphs_with_estimates())
def test_optimal_strategies_equal_dijkstra(case):
    graph, estimates = case
    for strategy in ["uc", "a*", "idastar", FORGETFUL_IDA_STAR, *DIVING_IDA_STARS, "anytime"]:
        result = search(graph, strategy, admissible(estimates.__getitem__))
        if graph.optimum() == inf:
            assert (result.status, result.cost, result.lower_bound) == (Status.UNSOLVABLE, None, None)
        else:
            assert (result.cost, result.optimal) == (pytest.approx(graph.optimum()), True)
            assert result.lower_bound == result.cost
            assert_is_plan(graph, result)


@settings(max_examples=150)
@given(digraphs(), st.lists(st.sampled_from([0, 3, 50, -2, inf]), min_size=NODES, max_size=NODES))
def test_no_strategy_is_misled_into_a_false_claim(graph, estimates):
    for name in named_strategies():
        result = search(graph, name, estimates.__getitem__, width=1 if name == "beam" else None)
        if result.status is Status.SOLVED:
            assert_is_plan(graph, result)
            assert not result.optimal or result.cost == pytest.approx(graph.optimum())
            assert result.lower_bound <= graph.optimum() + 1e-9
        elif result.status is Status.UNSOLVABLE:
            assert graph.optimum() == inf
        else:
            assert (name, result.status) == ("beam", Status.INCOMPLETE)


@given(digraphs_with_estimates(), st.integers(0, 6))
def test_lower_bounds_hold_when_a_search_is_cut_short(case, expansions):
    graph, estimates = case
    for name in named_strategies():
        result = search(graph, name, admissible(estimates.__getitem__), max_expansions=expansions)
        assert result.stats.expanded <= expansions
        assert result.status is Status.UNSOLVABLE or result.lower_bound <= graph.optimum() + 1e-9


@given(digraphs_with_estimates())
def test_weighted_a_star_stays_within_its_weight(case):
    graph, estimates = case
    result = search(graph, "wastar", admissible(estimates.__getitem__), weight=1.5)
    assert (result.cost or 0) <= 1.5 * graph.optimum() + 1e-9


def test_a_star_reopens_an_expanded_state():
    result = search(DETOUR, "astar", INCONSISTENT)
    assert (result.states, result.cost, result.stats.reopened, result.stats.expanded) == (list("sacg"), 7, 1, 4)


def test_greedy_search_keeps_the_first_path():
    assert search(DETOUR, "gbf", INCONSISTENT).cost == 9


def test_the_goal_is_tested_on_selection():
    assert search(Digraph([(0, 1, 10), (0, 2, 1), (2, 1, 1)]), "uc").cost == 2


def test_breadth_first_takes_the_oldest_and_depth_first_the_newest():
    graph = Digraph([(0, 2, 1), (0, 3, 1), (2, 1, 1), (3, 4, 1), (4, 1, 1)])
    assert (search(graph, "bf").states, search(graph, "df").states) == ([0, 2, 1], [0, 3, 4, 1])


def test_breadth_first_is_optimal_only_with_equal_costs():
    assert search(Digraph([(0, 2, 3), (2, 1, 3)]), "bf").optimal
    assert not search(Digraph([(0, 1, 10), (0, 2, 1), (2, 1, 1)]), "bf").optimal


def test_large_integer_costs_compare_exactly():
    big = 10**14
    result = search(Digraph([(0, 1, big + 1), (0, 2, 1), (2, 1, big - 1)]))
    assert (result.cost, type(result.cost)) == (big, int)


def test_a_total_too_large_to_compare_exactly_is_refused():
    with pytest.raises(InputError, match=r"2\*\*53"):
        search(Digraph([(0, 2, 2**53), (2, 1, 1), (0, 3, 2**53), (3, 1, 0)]))


def test_rounding_causes_no_reopening():
    graph = Digraph([(0, 2, 0.1), (2, 4, 0.2), (0, 3, 0.3), (3, 4, 0.0), (4, 1, 9)])
    assert search(graph, "a*", admissible(lambda node: 5 if node == 3 else 0)).stats.reopened == 0


def test_an_infinite_estimate_prunes_only_if_trusted():
    graph, estimate = Digraph([(0, 2, 1), (2, 3, 1)]), lambda node: inf if node == 2 else 0
    assert search(graph, "a*", estimate).stats.expanded == 3
    assert search(graph, "a*", admissible(estimate)).stats.expanded == 1


def test_a_negative_estimate_does_not_spoil_an_optimal_claim():
    graph = Digraph([(0, 1, 10), (0, 2, 1), (2, 1, 1)])
    assert search(graph, "a*", admissible(lambda node: -20 if node == 1 else 0)).cost == 2


def test_a_beam_that_dropped_states_proves_nothing():
    graph = Digraph([(0, 2, 1), (0, 3, 2), (3, 1, 1)])
    assert (search(graph, "beam", width=1).status, search(graph, "beam", width=2).cost) == (Status.INCOMPLETE, 3)


def test_ida_star_needs_little_memory_beyond_its_table():
    tree = FunctionDomain(1, lambda n: [2 * n, 2 * n + 1], lambda n: n == 1023)
    result = search(tree, FORGETFUL_IDA_STAR)
    assert (result.cost, result.stats.stored < 25) == (9, True)


def test_anytime_reports_ever_cheaper_plans_under_a_rising_bound():
    plans = []
    line = FunctionDomain(0, lambda n: [n + 1, n + 7], lambda n: n == 300, cost=lambda a, b: (b - a) ** 2)
    result = search(line, "anytime", admissible(lambda n: inf if n > 300 else 300 - n), on_plan=plans.append)
    costs, bounds = [plan.cost for plan in plans], [plan.lower_bound for plan in plans]
    assert len(costs) > 1
    assert (costs, bounds) == (sorted(set(costs), reverse=True), sorted(bounds))
    assert (result.cost, result.optimal) == (300, True)


def test_anytime_returns_its_best_plan_at_a_limit():
    graph = Digraph([(0, 1, 10), (0, 2, 1), (2, 3, 1), (3, 1, 1)])
    result = search(graph, "anytime", lambda node: 0 if node == 1 else 50, max_expansions=2)
    assert (result.status, result.cost, result.optimal) == (Status.SOLVED, 10, False)


class Dearest:
    reopen = False

    def frontier(self):
        return PriorityFrontier(lambda node: -node.g)


class Newest(list):
    push = list.append


@pytest.mark.parametrize("strategy", [Dearest, Dearest(), Newest, lambda node: -node.g])
def test_a_users_ordering(strategy):
    result = search(DETOUR, strategy)
    assert (result.states, result.optimal) == (list("scg"), False)


def test_a_frontier_that_loses_nodes_proves_nothing():
    class Leaky(list):
        def push(self, node):
            self[:] = [node]

    assert search(Digraph([(0, 1, 1), (0, 2, 1)]), Leaky).status is Status.INCOMPLETE


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strategy": "astr"}, "did you mean astar"),
        ({"strategy": 3}, "not a strategy"),
        ({"weight": 2}, "belongs to the strategy wastar"),
        ({"strategy": "wastar", "weight": 0.5}, "weight must be"),
        ({"strategy": "beam", "width": 0}, "width must be"),
        ({"time_limit": float("nan")}, "time limit must be"),
        ({"heuristic": "manhattan"}, "no heuristic manhattan"),
        ({"heuristic": lambda a, b, c: 0}, "has 3 parameters"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        search(DETOUR, **options)
