"""A search as a networkx graph."""

from typing import Any

from plansearch.protocols import Event, EventKind


class ExploredGraph:
    """An observer that records what any search explores as `graph`, a networkx DiGraph on the states.

    A node has `g` (of the cheapest path found), `h` and `expanded` (how often). An edge has `action`, `weight` (its
    cost; of parallel edges the cheapest is kept) and `kind`: how far it got, as the string of an `EventKind`.

    >>> from plansearch import FunctionDomain, search
    >>> explored = ExploredGraph()
    >>> _ = search(FunctionDomain(1, lambda n: [n + 1, 3 * n], lambda n: n == 4), observer=explored)
    >>> explored.graph.edges[3, 4]
    {'action': 4, 'weight': 1, 'kind': 'solution'}
    """

    def __init__(self) -> None:
        import networkx as nx

        self.graph: nx.DiGraph[Any] = nx.DiGraph()

    def observe(self, event: Event) -> None:
        """Record one event."""
        if event.state not in self.graph:
            self.graph.add_node(event.state, g=event.g, h=event.h, expanded=0)
        node = self.graph.nodes[event.state]
        node["g"] = min(node["g"], event.g)
        if event.kind is not EventKind.DISCARDED:
            node["h"] = event.h
        if event.kind is EventKind.EXPANDED:
            node["expanded"] += 1
        if event.parent_id >= 0:
            self._record_edge(event)

    def _record_edge(self, event: Event) -> None:
        edge = self.graph.get_edge_data(event.parent, event.state)
        if edge is None or event.cost < edge["weight"]:
            self.graph.add_edge(event.parent, event.state, action=event.action, weight=event.cost, kind=str(event.kind))
        elif event.kind is not EventKind.DISCARDED and edge["kind"] != EventKind.SOLUTION:
            edge["kind"] = str(event.kind)
