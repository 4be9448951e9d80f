from itertools import islice
from math import comb, inf

import networkx as nx
import pytest
from hypothesis import given, settings

from plansearch import Planner, admissible, costs_to_go, distances, estimator, optimal_plans, plans, search
from plansearch.domains.grid_agent import Floor, GridAgent
from tests.domains.grid_agent.oracle import optimum, raster_agent, raster_agents, state_graph


def close(costs):
    return pytest.approx(costs, rel=1e-13, abs=0)


@settings(max_examples=40)
@given(raster_agents(7))
def test_a_search_from_both_ends_equals_dijkstra(agent):
    for heuristic in ("route", "turns", "blind", admissible(lambda state: 0)):
        result = search(agent, "bidirectional", heuristic)
        assert (result.cost if result.optimal else inf) == close(optimum(agent))
        assert result.optimal or result.status == "unsolvable"


@settings(max_examples=20)
@given(raster_agents(5))
def test_both_tables_and_the_way_back(agent):
    graph, table = state_graph(agent), distances(agent)
    assert dict(table) == close(nx.single_source_dijkstra_path_length(graph, agent.initial_state()))
    to_goal = nx.multi_source_dijkstra_path_length(graph.reverse(), agent.goal_states())
    assert dict(costs_to_go(agent)) == close({state: to_goal.get(state, inf) for state in table})
    from_start = estimator(agent, agent.heuristic_to_start)
    for state, cost in table.items():
        assert from_start(state) <= cost * (1 + 1e-13)
        before = {previous: cost for _, previous, cost in agent.predecessors(state)}
        assert before == close({previous: edge["weight"] for previous, edge in graph.pred[state].items()})
    assert not any(stranger in table for stranger in [(0, 0), (-1, 0, "north"), (0.5, 0, "north"), "abc", None])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("turns", [0, 1])
def test_no_shortcut_drops_a_plan(seed, turns):
    agent = Planner(raster_agent(seed, 3, [1, 2], 4, turns)).search().domain
    graph, goals = state_graph(agent), agent.goal_states()
    graph.remove_edges_from(list(graph.out_edges(goals)))
    graph.add_edges_from([(goal, "end") for goal in goals], weight=0)
    paths = nx.shortest_simple_paths(graph, agent.initial_state(), "end", "weight") if search(agent) else ()
    costs = [nx.path_weight(graph, path, "weight") for path in islice(paths, 40)]
    assert [plan.cost for plan in islice(plans(agent), 40)] == costs
    assert min(optimal_plans(agent).count, 40) == costs.count(min(costs, default=0))


def test_the_best_plans_across_an_open_floor_are_counted():
    """With free turns, a walk that changes the heading may follow a turn either way round."""
    best = optimal_plans(GridAgent(Floor([[1] * 12] * 12, (0, 0), (11, 11), "east"), turn_cost=0))
    runs = lambda k: comb(10, k - 1) if k else 0  # noqa: E731
    assert best.count == sum(
        runs(east) * runs(south) * 2 ** (east + south - 1 + begins_south)
        for east in range(12)
        for south in range(12)
        for begins_south in (0, 1)
        if (south - east if begins_south else east - south) in (0, 1)
    )


def test_an_estimate_from_the_old_start_is_not_used_for_a_new_one():
    class Counted(GridAgent):
        heuristic_to_start = staticmethod(admissible(lambda state: 1000 * state[0]))

    agent = Counted(Floor([[1, 1, 1, 1], [1, 9, 9, 1]], (0, 0), (3, 1)), turn_cost=0)
    assert search(agent, "bidirectional", start=(0, 1), max_cost=5).cost == 5
