import networkx as nx
import pytest

from plansearch import ExploredGraph, GraphDomain, InputError, search
from plansearch.strategies import named_strategies


def roads(kind=nx.DiGraph):
    graph = kind()
    graph.add_weighted_edges_from([("s", "a", 1), ("s", "b", 4), ("a", "b", 1), ("b", "t", 5), ("a", "t", 9)])
    return graph


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_any_kind_of_graph_is_a_domain(kind):
    result = search(GraphDomain(roads(kind), "s", "t"))
    assert (result.states, result.cost, result.optimal) == (["s", "a", "b", "t"], 7, True)
    assert (search(GraphDomain(roads(kind), "t", "s")).status == "unsolvable") == kind().is_directed()


def test_weights_and_targets():
    parallel = roads(nx.MultiDiGraph)
    parallel.add_edge("a", "t", weight=2)
    assert search(GraphDomain(parallel, "s", "t")).cost == 3
    assert search(GraphDomain(roads(), "s", "t", weight=None)).cost == 2
    assert search(GraphDomain(roads(), "s", "t", weight=lambda a, b, _: None if b == "a" else 3)).cost == 6
    assert search(GraphDomain(roads(), "s", ["b", "t"])).states == ["s", "a", "b"]
    assert search(GraphDomain(nx.grid_2d_graph(3, 3), (0, 0), (2, 2), lambda node: 4 - sum(node))).cost == 4


def test_a_missing_node_is_refused():
    with pytest.raises(InputError, match="the target 'z' is not a node"):
        GraphDomain(roads(), "s", {"t", "z"})


@pytest.mark.parametrize("strategy", list(named_strategies()))
def test_the_explored_graph_is_part_of_the_domain(strategy):
    explored = ExploredGraph()
    result = search(GraphDomain(roads(), "s", "t"), strategy, observer=explored)
    assert set(explored.graph.edges(data="weight")) <= set(roads().edges(data="weight"))
    assert all(explored.graph.edges[edge]["kind"] == "solution" for edge in nx.utils.pairwise(result.states))


def test_the_explored_graph_has_costs_and_counts():
    explored = ExploredGraph()
    search(GraphDomain(roads(), "s", "t", heuristic=lambda node: 6 * (node == "a")), observer=explored)
    assert explored.graph.nodes["b"] == {"g": 2, "h": 0, "expanded": 2}
    assert explored.graph.edges["a", "t"] == {"action": "t", "weight": 9, "kind": "discarded"}


@pytest.mark.parametrize("strategy", list(named_strategies()))
def test_weights_are_the_costs_themselves_without_rounding(strategy):
    graph, explored = nx.MultiDiGraph(), ExploredGraph()
    graph.add_weighted_edges_from([(0, 1, 0.1), (1, 2, 0.7), (1, 2, 0.2), (2, 3, 1e-9)])
    search(GraphDomain(graph, 0, 3), strategy, observer=explored)
    assert list(explored.graph.edges(data="weight")) == [(0, 1, 0.1), (1, 2, 0.2), (2, 3, 1e-9)]
