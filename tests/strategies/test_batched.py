from math import inf, nan

import numpy as np
import pytest
from hypothesis import given, settings

from plansearch import DomainError, FunctionDomain, admissible, batched, estimator, search
from plansearch.strategies import named_strategies
from tests.digraphs import Digraph, digraphs_with_estimates

FIELD = FunctionDomain(
    (0, 0), lambda s: [(s[0] + 1, s[1]), (s[0], s[1] + 1), (s[0] - 1, s[1])], lambda s: s == (40, 40)
)


def weak(state):
    return (abs(40 - state[0]) + abs(40 - state[1])) // 2


@settings(max_examples=100)
@given(digraphs_with_estimates())
def test_batches_change_no_verdict(case):
    graph, estimates = case
    heuristic = admissible(batched(lambda nodes: [estimates[node] for node in nodes]))
    for name in named_strategies():
        result = search(graph, name, heuristic)
        assert bool(result) == (graph.optimum() < inf)
        assert result.optimal or not result or name not in ("a*", "idastar", "anytime")
        assert not result.optimal or result.cost == pytest.approx(graph.optimum())
        assert (result.lower_bound or 0) <= graph.optimum() + 1e-9


def test_a_star_takes_no_goal_while_a_cheaper_way_is_held_back():
    for length in range(30, 60):
        chain = [(n, n + 1, 1) for n in range(2, length)]
        graph = Digraph([(0, 2, 1), *chain, (length, 1, 1), (0, 1, length + 0.5)])
        assert search(graph, "a*", batched(admissible(lambda nodes: [0] * len(nodes)))).cost == length


@pytest.mark.parametrize("strategy", ["a*", "gbf", "wastar", "beam"])
def test_the_children_of_several_expansions_come_in_one_call(strategy):
    batches = []

    @batched
    def heuristic(states):
        batches.append(states)
        return np.array([[weak(state) // 20] for state in states])

    result = search(FIELD, strategy, heuristic)
    assert result.stats.evaluated == sum(map(len, batches)) > 6 * len(batches)
    assert strategy == "gbf" or result.cost == 80


def test_batches_stay_small_while_the_search_runs_downhill():
    exact = batched(lambda states: [abs(40 - x) + abs(40 - y) for x, y in states])
    assert search(FIELD, "gbf", exact).stats.expanded == search(FIELD, "a*", exact).stats.expanded == 80


def test_a_beam_expands_just_what_it_would_without_batches():
    one, many = (search(FIELD, "beam", h, width=9) for h in (weak, batched(lambda states: list(map(weak, states)))))
    assert (one.states, one.stats.expanded) == (many.states, many.stats.expanded)


def test_a_batched_heuristic_may_take_the_domain_and_be_asked_about_one_state():
    assert estimator(FIELD, batched(lambda states, domain: [domain.is_goal(s) for s in states]))((40, 40)) == 1


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ([1, 2], r"2 estimates for a batch of 1 .* state \(0, 0\)"),
        (3, "gave 3 for"),
        ([nan], r"NaN for the state \(0, 0\)"),
    ],
)
def test_a_wrong_answer_is_named_with_its_state(answer, message):
    with pytest.raises(DomainError, match=message):
        search(FIELD, heuristic=batched(lambda states: answer))
