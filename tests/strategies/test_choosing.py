"""A strategy is known by what it declares, and by every name that a result shows."""

import pytest
from attrs import evolve

from plansearch import search
from plansearch.strategies import A_STAR, Setup, named_strategies
from tests.digraphs import Digraph
from tests.problems.test_packed import MAKERS

DETOUR = [(0, 1, 10), (0, 2, 1), (2, 1, 1)]


def test_an_equal_copy_of_a_star_is_a_star():
    domain = MAKERS["progression"]()
    assert search(domain, evolve(A_STAR)).heuristic == search(domain, "a*").heuristic == "ilmcut"


@pytest.mark.parametrize("fast", [Setup("gbf"), Setup("df"), Setup("beam", ["blind"]), Setup("idastar")])
def test_anytime_begins_with_any_fast_set_up(fast):
    graph = Digraph(DETOUR)
    graph.fast = fast
    result = search(graph, "anytime")
    assert (result.cost, result.optimal) == (2, True)


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize("name", MAKERS)
def test_the_strategy_that_a_result_shows_can_be_asked_for(name, fast):
    shown = search(MAKERS[name](), fast=fast)
    again = search(MAKERS[name](), shown.strategy, fast=fast)
    assert (again.strategy, again.cost, again.stats.expanded) == (shown.strategy, shown.cost, shown.stats.expanded)
    assert search(MAKERS[name](), shown.strategy).strategy == shown.strategy


def test_other_names():
    names = {"ida*": "idastar", "Dijkstra": "uc", "ASTAR": "a*"} | {name: name for name in named_strategies()}
    assert {asked: search(Digraph(DETOUR), asked).strategy for asked in names} == names
