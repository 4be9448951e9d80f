import pickle
from fractions import Fraction
from math import inf, nan

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plansearch import (
    DomainError,
    ExploredGraph,
    GraphDomain,
    InputError,
    Planner,
    admissible,
    costs_to_go,
    distances,
    optimal_plans,
    plans,
    search,
)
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


def test_a_multigraphs_weight_function_gets_all_parallel_edges():
    graph = roads(nx.MultiDiGraph)
    graph.add_edge("s", "a", weight=30)
    dearest = lambda a, b, edges: max(edge["weight"] for edge in edges.values())  # noqa: E731
    assert search(GraphDomain(graph, "s", "t", weight=dearest)).cost == 9


@pytest.mark.parametrize("name", [0, "", ("km", 1)])
def test_any_hashable_names_a_weight(name):
    assert search(GraphDomain(nx.Graph([(1, 2, {name: 7})]), 1, 2, weight=name)).cost == 7


def test_a_weight_that_no_edge_has():
    graph = nx.path_graph(200)
    assert search(GraphDomain(graph, 0, 1)).notes == ()
    nx.set_edge_attributes(graph, 3, "minutes")
    with pytest.raises(InputError, match="no edge has the attribute 'minute'; they have 'minutes'"):
        GraphDomain(graph, 0, 1, weight="minute")
    assert "'minutes'" in Planner(GraphDomain(graph, 0, 1)).search(goal=2).notes[0]
    graph.add_edge(198, 199, weight=2, toll=5)
    assert [search(GraphDomain(graph, 0, 1, weight=name)).notes for name in ("weight", "toll", None)] == [()] * 3


def test_a_heuristic_with_a_target_serves_any_goal_and_one_without_does_not():
    graph, gap = nx.path_graph(9), admissible(lambda node, target: abs(target - node))
    planner = Planner(GraphDomain(graph, 4, {0, 7}, gap))
    for goal, cost in ((None, 3), (2, 2)):
        result = planner.search(goal=goal)
        assert (result.cost, result.optimal, result.heuristic, result.stats.expanded) == (cost, True, "<lambda>", cost)
    assert search(GraphDomain(graph, 4, 7, lambda node: 7 - node), goal=2).heuristic == "blind"


@pytest.mark.parametrize("solve", [search, lambda domain: Planner(domain).search()])
@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiGraph])
@pytest.mark.parametrize("weight", [-1, nan, "3"])
def test_a_weight_that_is_no_cost_is_refused(solve, kind, weight):
    with pytest.raises(DomainError, match="a cost is a number"):
        solve(GraphDomain(kind([(0, 1, {"weight": weight})]), 0, 1))


class Subclass(GraphDomain):
    def __init__(self, graph, source, target):
        super().__init__(graph, source, target)
        self.target, self.goal = target, target

    def is_goal(self, node):
        return node == self.goal


ASKING = [search, lambda domain: Planner(domain).search(), optimal_plans, lambda domain: next(plans(domain))]


@pytest.mark.parametrize("ask", ASKING)
@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("domain_of", [GraphDomain, Subclass])
def test_a_negative_edge_is_refused_wherever_it_lies_and_whenever_it_came(ask, kind, domain_of):
    graph = kind([("top", "hut", {"weight": 4}), ("top", "col", {"weight": 6})])
    views = graph, nx.subgraph_view(graph, filter_node=bool), graph.subgraph(["top", "hut"])
    whole, filtered, without_it = (domain_of(view, "top", "hut") for view in views)
    graph.add_edge("col", "hut", weight=-5)
    for domain in whole, filtered:
        with pytest.raises(DomainError, match="from 'col' to 'hut' has the weight -5"):
            ask(domain)
    assert ask(without_it).cost == 4


@pytest.mark.parametrize("name", ["graph", "source", "target", "targets", "weight", "heuristic", "goal", "is_goal"])
def test_an_assignment_that_a_search_or_a_planner_would_miss_is_refused(name):
    domain = GraphDomain(roads(), "s", "t")
    with pytest.raises(AttributeError, match=f"the {name} of a GraphDomain is fixed"):
        setattr(domain, name, "a")
    assert search(domain).cost == 7


NODES = st.integers(0, 7)
WEIGHTS = st.sampled_from([0, 1, 2, 0.1, 0.7, 1e12, inf, Fraction(1, 3)])


@settings(max_examples=60)
@given(
    st.sampled_from([nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]),
    st.lists(st.tuples(NODES, NODES, WEIGHTS), min_size=6, max_size=24),
    st.lists(st.tuples(NODES, st.sets(NODES, max_size=2)), min_size=3, max_size=8),
)
def test_one_query_and_many_agree_with_networkx(kind, edges, queries):
    graph = nx.empty_graph(8, kind)
    graph.add_weighted_edges_from(edges)
    domain = GraphDomain(graph, 0, 1)
    planner, both_ways = Planner(domain), Planner(domain, "bidirectional")
    for source, targets in queries:
        reached = nx.single_source_dijkstra_path_length(graph, source)
        best = pytest.approx(min((reached.get(target, inf) for target in targets), default=inf), rel=1e-14)
        singly = [search(domain, strategy, start=source, goal=targets) for strategy in (None, "bidirectional")]
        for result in (*singly, planner.search(source, targets), both_ways.search(source, targets)):
            assert (result.cost if result.optimal else inf) == best
    forward = {(node, *edge) for node in graph for edge in domain.successors(node)}
    assert forward == {(tail, action, node, cost) for node in graph for action, tail, cost in domain.predecessors(node)}


@pytest.mark.parametrize("view", [lambda graph: graph, nx.subgraph_view])
def test_a_planner_follows_changes_to_the_graph(view):
    graph = roads()
    planner = Planner(GraphDomain(view(graph), "s", "t"))
    assert planner.search().cost == 7
    graph.remove_edge("a", "b")
    assert planner.search().cost == 9
    graph.add_edge("t", "u", weight=Fraction(1, 3))
    assert planner.search(goal="u").cost == Fraction(28, 3)
    graph["s"]["b"]["weight"] = 40
    assert planner.search().cost == 10


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("view", [lambda graph: graph, lambda graph: graph.subgraph("sabt")])
@pytest.mark.parametrize("old", [9, inf, None])
def test_a_planner_sees_an_edge_off_its_route_become_cheaper(kind, view, old):
    graph = roads(kind)
    shortcut = graph["a"]["t"][0] if graph.is_multigraph() else graph["a"]["t"]
    shortcut["weight"] = old
    planner = Planner(GraphDomain(view(graph), "s", "t"))
    assert (planner.search().cost, planner.search().heuristic) == (7, "route")
    shortcut["weight"] = 2
    assert planner.search().cost == 3
    del shortcut["weight"]
    assert planner.search().cost == 2


def test_a_planner_asks_a_weight_function_and_a_filter_anew():
    graph, closed = roads(), {("a", "b")}
    by_weight = GraphDomain(graph, "s", "t", weight=lambda u, v, data: None if (u, v) in closed else data["weight"])
    by_filter = GraphDomain(
        nx.subgraph_view(graph, filter_edge=lambda *edge: edge not in closed).reverse(False), "t", "s"
    )
    planners = [Planner(by_weight), Planner(by_filter)]
    assert [planner.search().cost for planner in planners] == [9, 9]
    closed.clear()
    assert [planner.search().cost for planner in planners] == [7, 7]


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiDiGraph])
def test_a_planner_sees_what_a_failed_method_has_changed(kind):
    graph = nx.path_graph(4, kind)
    planner = Planner(GraphDomain(graph, 0, 3))
    assert planner.search().cost == 3
    with pytest.raises(nx.NetworkXError):
        graph.add_edges_from([(0, 3), (1,)])
    assert planner.search().cost == 1


def test_a_planner_sees_a_weight_and_a_set_of_nodes_change_in_place():
    graph, shown = roads(), nx.filters.show_nodes("sat")
    graph["a"]["t"]["weight"] = np.array(9.0)
    planner = Planner(GraphDomain(graph, "s", "t"))
    partly = Planner(GraphDomain(nx.subgraph_view(roads(), filter_node=shown), "s", "t"))
    assert (planner.search().cost, partly.search().cost) == (7, 10)
    graph["a"]["t"]["weight"] -= 8
    shown.nodes.add("b")
    assert (planner.search().cost, partly.search().cost) == (2, 7)


VIEWS = [
    lambda graph: graph.to_undirected(as_view=True),
    lambda graph: graph.reverse(copy=False).subgraph(range(7)),
    lambda graph: nx.subgraph_view(nx.Graph(graph), filter_edge=nx.filters.hide_diedges(list(graph.edges)[::2])),
    lambda graph: nx.subgraph_view(nx.Graph(graph), filter_edge=lambda a, b: a < b).to_directed(as_view=True),
]


@settings(max_examples=60)
@given(st.sampled_from(VIEWS), st.lists(st.tuples(NODES, NODES, st.integers(0, 9)), min_size=8, max_size=24))
def test_a_view_may_differ_by_direction(view, edges):
    graph = nx.empty_graph(8, nx.DiGraph)
    graph.add_weighted_edges_from(edges)
    domain = GraphDomain(view(graph), 0, 6)
    best = nx.single_source_dijkstra_path_length(domain.graph, 0).get(6)
    for strategy in None, "bidirectional":
        assert search(domain, strategy).cost == Planner(domain, strategy).search().cost == best


def test_a_graph_that_merely_holds_another_is_no_view():
    graph = roads()
    graph._graph = nx.DiGraph()
    assert (
        Planner(GraphDomain(graph, "s", "t")).search().cost
        == search(GraphDomain(graph, "s", "t"), "bidirectional").cost
        == 7
    )


def test_the_domain_of_a_planners_result_sees_the_graph_as_it_is():
    graph = roads()
    domain = Planner(GraphDomain(graph, "s", "t")).search().domain
    graph["a"]["t"]["weight"] = 1
    assert search(domain).cost == optimal_plans(domain).cost == 2


@pytest.mark.parametrize("goal", [nx.path_graph([5, 6]).nodes, range(5, 7), {5: "depot"}.keys(), np.array([6, 5])])
def test_any_collection_of_nodes_is_a_goal(goal):
    graph = nx.path_graph(9)
    assert search(GraphDomain(graph, 0, goal)).cost == Planner(GraphDomain(graph, 0, 1)).search(goal=goal).cost == 5


@pytest.mark.parametrize(("role", "node"), [("source", "s"), ("target", "t")])
def test_an_end_that_was_removed_is_refused(role, node):
    domain = GraphDomain(roads(), "s", "t")
    domain.graph.remove_node(node)
    with pytest.raises(InputError, match=f"the {role} '{node}' is not a node"):
        search(domain, "bidirectional")


def test_a_planner_and_its_results_pickle():
    planner = Planner(GraphDomain(roads(), "s", "t"))
    result = pickle.loads(pickle.dumps(planner.search(goal="b")))
    assert (search(result.domain).cost, pickle.loads(pickle.dumps(planner)).search().cost) == (2, 7)
    assert planner.search("a", lambda node: node > "s").cost == 6


def test_a_subclass_may_change_the_rules():
    class Detour(GraphDomain):
        def successors(self, node):
            return (edge for edge in super().successors(node) if edge[1] != "b")

    assert search(Detour(roads(), "s", "t")).cost == Planner(Detour(roads(), "s", "t")).search().cost == 10
    with pytest.raises(InputError, match="Detour needs predecessors"):
        search(Detour(roads(), "s", "t"), "bidirectional")


def test_a_heuristic_with_a_target_guides_both_ends():
    graph, blocks = nx.grid_2d_graph(30, 30), admissible(lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1]))
    for start, cost in (((5, 15), 20), ((15, 25), 20)):
        guided = search(GraphDomain(graph, (5, 15), (25, 15), blocks), "bidirectional", start=start)
        blind = search(GraphDomain(graph, start, (25, 15)), "bidirectional")
        assert (guided.cost, blind.cost, guided.optimal) == (cost, cost, True)
        assert guided.stats.expanded < blind.stats.expanded / 2


def test_a_heuristic_that_overlooks_its_target_guides_only_one_end():
    to_go = admissible(lambda node, target: {"s": 7, "a": 6, "b": 5, "t": 0}[node])
    result = search(GraphDomain(roads(), "s", "t", to_go), "bidirectional", max_cost=7)
    assert (result.cost, result.optimal) == (7, True)


def test_plans_and_tables_of_a_multigraph():
    graph = roads(nx.MultiDiGraph)
    graph.add_weighted_edges_from([("a", "b", 1), ("a", "t", 6), ("b", "a", 0)])
    for domain in (GraphDomain(graph, "s", "t"), Planner(GraphDomain(graph, "s", "t")).search().domain):
        assert [plan.cost for plan in plans(domain)] == [7, 7, 9, 10]
        assert optimal_plans(domain).count == 2
        assert dict(distances(domain)) == {"s": 0, "a": 1, "b": 2, "t": 7}
        assert dict(costs_to_go(domain)) == {"s": 7, "a": 6, "b": 5, "t": 0}
        assert "z" not in distances(domain)


def test_a_missing_node_is_refused():
    with pytest.raises(InputError, match="the target 'z' is not a node"):
        GraphDomain(roads(), "s", {"t", "z"})


@pytest.mark.parametrize("strategy", list(named_strategies()))
def test_the_explored_graph_is_part_of_the_domain(strategy):
    explored = ExploredGraph()
    result = search(GraphDomain(roads(), "s", "t"), strategy, observer=explored)
    known = nx.compose(roads(), roads().reverse()) if strategy == "bidirectional" else roads()
    assert set(explored.graph.edges(data="weight")) <= set(known.edges(data="weight"))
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


def test_what_a_file_left_as_text_is_named():
    graph = nx.DiGraph([("Home", "7", {"weight": "2.5"})])
    with pytest.raises(InputError, match="the target 7 is not a node of the graph; did you mean '7'"):
        GraphDomain(graph, "Home", 7)
    with pytest.raises(InputError, match="did you mean 'Home'"):
        GraphDomain(graph, "home", "7")
    with pytest.raises(DomainError, match=r"'2\.5', a string"):
        search(GraphDomain(graph, "Home", "7"))
