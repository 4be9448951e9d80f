from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plansearch import DomainError, ExploredGraph, FunctionDomain, Heuristic, InputError, admissible, search
from plansearch.user_code.adapters import PythonEvaluator
from tests.digraphs import NODES, Digraph, digraphs, digraphs_with_estimates


class Plane:
    reversible = True

    def initial_state(self):
        return 0, 0, 0

    def successors(self, state):
        for axis in range(3):
            for step in (-1, 1):
                yield (axis, step), tuple(value + step * (place == axis) for place, value in enumerate(state)), 1

    def is_goal(self, state):
        return state == (4, 4, 4)

    def goal_states(self):
        return [(4, 4, 4)]


def from_start(graph):
    return Digraph([(b, a, cost) for a, b, cost in graph.edges], goals=[graph.start]).true_costs()


def assert_is_optimal(graph, result):
    assert result.cost == (None if graph.optimum() == inf else pytest.approx(graph.optimum()))
    assert result.optimal or result.status == "unsolvable"
    assert not result or len(set(result.states)) == len(result.states)


@settings(max_examples=150)
@given(digraphs_with_estimates(), st.lists(st.sampled_from([0, 1, 0.5]), min_size=NODES, max_size=NODES))
def test_admissible_heuristics_towards_both_ends(case, shares):
    graph, estimates = case
    costs = from_start(graph)
    graph.heuristic_to_start = admissible(lambda node: shares[node] and shares[node] * costs.get(node, inf))
    assert_is_optimal(graph, search(graph, "bidirectional", admissible(estimates.__getitem__)))


@settings(max_examples=150)
@given(digraphs(), st.sampled_from([0.25, 1]), st.sampled_from([0.5, 1]))
def test_consistent_heuristics_towards_both_ends(graph, ahead, behind):
    def consistent(share, costs):
        def build(_, space):
            return PythonEvaluator(lambda node: share * costs.get(node, inf), space, 0)

        return Heuristic("share", "", build, admissible=True, consistent=True)

    graph.heuristic_to_start = consistent(behind, from_start(graph))
    assert_is_optimal(graph, search(graph, "bidirectional", consistent(ahead, graph.true_costs())))


@given(digraphs(costs=st.just(1)))
def test_unit_costs_let_it_stop_sooner_and_no_sooner(graph):
    graph.unit_costs = True
    assert_is_optimal(graph, search(graph, "bidirectional"))


def test_a_price_list_named_unit_costs_promises_nothing():
    graph = Digraph([(0, 2, 0.9), (0, 1, 0.1), (1, 2, 0.1)], goals=[2])
    graph.unit_costs = {"road": 0.1, "ferry": 0.9}
    assert_is_optimal(graph, search(graph, "bidirectional"))


def test_meeting_in_the_middle_saves_work():
    both, one = search(Plane(), "bidirectional"), search(Plane(), "uc")
    assert (both.cost, len(both.actions), both.states[-1]) == (12, 12, (4, 4, 4))
    assert both.stats.expanded < one.stats.expanded / 4


def test_it_takes_other_ends_and_an_observer():
    explored = ExploredGraph()
    result = search(Plane(), "bidirectional", start=(1, 0, 0), goal=[(9, 0, 0), (1, 3, 0)], observer=explored)
    assert result.states == [(1, y, 0) for y in range(4)]
    assert explored.graph.edges[(1, 2, 0), (1, 3, 0)]["kind"] == "solution"


def test_an_unmarked_heuristic_is_left_out():
    result = search(Digraph([(0, 1, 10), (0, 2, 1), (2, 1, 1)]), "bidirectional", lambda node: 50 * (node == 2))
    assert (result.cost, result.optimal, "was not used" in result.notes[0]) == (2, True, True)


def test_the_message_says_what_to_add():
    domain = FunctionDomain(0, lambda n: [n + 1], lambda n: n == 3)
    with pytest.raises(InputError, match=r"needs goal_states\(\)"):
        search(domain, "bidirectional")
    with pytest.raises(InputError, match=r"needs predecessors\(state\).*reversible = True"):
        search(domain, "bidirectional", goal=3)
    with pytest.raises(InputError, match="not as a function"):
        search(Plane(), "bidirectional", goal=any)


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"goal_states": lambda: [2]}, "gives 2, for which is_goal does not hold"),
        ({"goal_states": lambda: [1], "goals": {0, 1}}, "holds for 0, which goal_states"),
        ({"predecessors": lambda node: [("x", 0, 0.5)], "edges": [(0, 2, 1), (0, 3, 1)]}, "no such step"),
        ({"predecessors": lambda node: [0], "edges": [(0, 2, 1), (0, 3, 1)]}, r"predecessors\(1\) gave 0"),
    ],
)
def test_members_that_disagree_are_named(members, message):
    graph = Digraph([(0, 2, 1), (2, 1, 1)])
    vars(graph).update(members)
    with pytest.raises(DomainError, match=message):
        search(graph, "bidirectional")
