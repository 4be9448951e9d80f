"""Nothing is forgiven but rounding, and a cost out of reach means "not this way"."""

import sys
from decimal import Decimal
from fractions import Fraction
from math import inf

import pytest
from hypothesis import given, settings

from plansearch import DomainError, FunctionDomain, admissible, search
from plansearch.domains.strips import Progression, Regression, action, make_task
from plansearch.strategies import named_strategies
from plansearch.wording import number
from tests.digraphs import LARGE_AND_SMALL, Digraph, digraphs_with_estimates, exact

OPTIMAL = ["uc", "a*", "idastar", "bidirectional", "anytime"]


def exact_cost(result):
    return exact(name.partition(":")[2] for name in result.actions)


@settings(max_examples=200)
@given(digraphs_with_estimates(costs=LARGE_AND_SMALL, max_edges=20))
def test_cents_count_beside_a_trillion(case):
    graph, estimates = case
    cheapest = [cost for cost, _ in graph.every_plan()[:1]]
    for strategy in OPTIMAL:
        result = search(graph, strategy, admissible(estimates.__getitem__))
        assert ([exact_cost(result)] if result else []) == cheapest
        assert result.optimal or result.status == "unsolvable"


@pytest.mark.parametrize("strategy", OPTIMAL)
def test_a_cent_a_step_is_not_forgiven_on_a_long_path(strategy):
    steps = [(n, n + 1, cost) for n in range(1, 120) for cost in (0.02, 0.01)]
    result = search(Digraph([(0, 1, 10**12), *steps], goals=[120]), strategy)
    assert exact_cost(result) == 10**12 + Fraction(119, 100)


def test_a_plans_cost_does_not_drift_and_so_is_its_own_bound():
    walk = FunctionDomain(0, lambda n: [n + 1], lambda n: n == 99, cost=lambda *_: 0.1)
    assert search(walk, max_cost=search(walk).cost).cost == 9.9


@pytest.mark.parametrize("direction", [Progression, Regression])
def test_decimals_in_a_task_add_up_exactly(direction):
    steps = [action("a", [], ["p"], 0.1), action("b", ["p"], ["g"], 0.2), action("c", [], ["g"], 0.300000000001)]
    assert search(direction(make_task([], ["g"], steps))).cost == 0.3


@pytest.mark.parametrize(
    "wall", [inf, sys.float_info.max, sys.maxsize, pytest.param(10**400, id="vast"), Decimal("Infinity")]
)
@pytest.mark.parametrize("strategy", named_strategies())
def test_a_wall_priced_out_of_reach(strategy, wall):
    walls = [(0, 1, wall), (0, 4, wall), (4, 1, wall)]
    assert search(Digraph([*walls, (0, 2, 1), (2, 3, 1), (3, 1, 1)]), strategy).cost == 3
    assert search(Digraph([(0, 2, wall), (3, 1, wall)]), strategy).status == "unsolvable"
    if wall == inf:
        assert search(Digraph(walls), strategy).status == "unsolvable"
    else:
        with pytest.raises(DomainError, match=r"2\*\*53"):
            search(Digraph(walls), strategy)


@pytest.mark.parametrize(
    ("costs", "total"),
    [([Decimal("1.5"), 0.5], 2.0), ([Decimal("0.1"), 2], Decimal("2.1")), ([Fraction(1, 2), Decimal("0.25")], 0.75)],
)
def test_kinds_of_numbers_mix(costs, total):
    result = search(FunctionDomain(0, lambda n: [n + 1][: 2 - n], lambda n: n == 2, cost=lambda a, _: costs[a]))
    assert (result.cost, type(result.cost)) == (total, type(total))


@pytest.mark.parametrize(
    ("cost", "text"), [(0.1 + 0.2, "0.3"), (10**12 + 0.01, "1000000000000.01"), (10**14 + 0.5, "100000000000000.5")]
)
def test_costs_print_with_the_digits_that_tell_them_apart(cost, text):
    assert number(cost) == text
