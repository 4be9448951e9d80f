from math import fsum, inf
from random import Random

import networkx as nx
import pytest

from plansearch.domains.grid_agent import Floor
from plansearch.domains.grid_agent.space import FloorSpace
from plansearch.engine.limits.budget import Budget
from plansearch.engine.routes.router import Router
from plansearch.engine.routes.window import WindowQueue
from plansearch.problems.graphs.arrays import GraphArrays


def lattice(side, weights=(1,), is_directed=False):
    graph, random = nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side)), Random(side)
    graph = graph.to_directed() if is_directed else graph
    graph.remove_edges_from([edge for edge in graph.edges if random.random() < 0.2])
    nx.set_edge_attributes(graph, {edge: random.choice(weights) for edge in graph.edges}, "weight")
    return graph


def work(router, start, goal):
    router.aim((goal,), start)
    router.cost(start)
    return len(router.sweep.reached)


@pytest.mark.parametrize("weights", [(1,), (0, 1, 7), (0.1, 0.7, 1e-9), (0.01, 0.5, 1e12), (1e12,) * 3 + (1, 2)])
@pytest.mark.parametrize(("is_directed", "backward"), [(False, True), (True, True), (True, False)])
def test_costs_stay_exact_as_landmarks_come(weights, is_directed, backward):
    graph, random = lattice(10, weights, is_directed), Random(1)
    router = Router(GraphArrays(graph, "weight"), backward)
    searched = graph.reverse() if is_directed and backward else graph
    for _ in range(40):
        other, *ends = random.sample(range(100), random.choice([2, 2, 4]))
        router.aim(tuple(ends), other)
        true_costs = nx.multi_source_dijkstra_path_length(searched, ends)
        for node in (other, random.randrange(100)):
            assert router.cost(node) == pytest.approx(true_costs.get(node, inf), rel=1e-14, abs=0)
            if (before := router.next_node(node)) >= 0:
                assert router.cost(before) + searched[before][node]["weight"] == pytest.approx(router.cost(node))
    assert router.sweep.landmarks.count > 2


def test_long_queries_buy_landmarks_and_short_ones_do_not():
    graph, random = lattice(40, (1, 2, 3)), Random(2)
    router, nodes = Router(GraphArrays(graph, "weight")), sorted(max(nx.connected_components(graph), key=len))
    for start, goal in [edge for edge in graph.edges if edge[0] % 3 == 0]:
        work(router, start, goal)
    assert router.sweep.landmarks.count == 0
    trips = [random.sample(nodes, 2) for _ in range(40)]
    without = sum(work(Router(GraphArrays(graph, "weight")), *trip) for trip in trips)
    assert sum(work(router, *trip) for trip in trips) < 0.6 * without


def test_no_landmark_is_bought_when_time_is_short(monkeypatch):
    monkeypatch.setattr("plansearch.engine.routes.savings.SECONDS_PER_NODE", 1)
    router = Router(GraphArrays(nx.path_graph(4000), None))
    with Budget(seconds=1000):
        for goal in range(1, 5):
            work(router, 3999, goal)
    assert router.sweep.landmarks.count == 0
    work(router, 3999, 0)
    assert router.sweep.landmarks.count == 1


def test_a_component_is_searched_once():
    router = Router(GraphArrays(nx.disjoint_union(nx.path_graph(50), nx.path_graph(50)), None))
    assert [work(router, 70, goal) for goal in (0, 10)] == [50, 1]
    assert (router.cost(70), router.cost(3)) == (inf, 7)


def test_ties_need_not_be_searched_when_costs_are_whole():
    router = Router(FloorSpace(Floor([[1] * 50] * 50, (0, 0), (0, 0)), 4, 0).tiles)
    assert work(router, 52, 52 * 50) < 300


def test_the_window_queue_sorts():
    queue, random = WindowQueue(), Random(3)
    keys = [random.randrange(random.choice([10, 10**4, 10**12])) for _ in range(500)]
    for rounds in (7, 500):
        queue.clear()
        for item, key in enumerate(keys):
            queue.push(item, key)
        assert [(keys[queue.pop()], queue.key()) for _ in range(rounds)] == [
            (key, key) for key in sorted(keys)[:rounds]
        ]
    assert queue.pop() == -1


def test_sums_do_not_drift():
    router = Router(GraphArrays(nx.path_graph(3001), lambda *_: 0.1))
    router.aim((0,), 3000)
    assert router.cost(3000) == fsum([0.1] * 3000)
