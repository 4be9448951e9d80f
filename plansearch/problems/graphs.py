"""To and from networkx: a graph as a domain, and a search as a graph."""

from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING, Any

from plansearch.errors import InputError
from plansearch.protocols import Event, EventKind
from plansearch.wording import brief

if TYPE_CHECKING:
    import networkx as nx


class GraphDomain:
    """Paths from `source` to `target` in a networkx graph of any kind. `target` may be a set or a list of nodes.

    An action is named by the node it leads to. It costs the edge's attribute `weight`, or 1 if it has none. As in
    networkx, `weight` may be a function of the two ends and the attributes, which gives None to hide the edge.

    >>> import networkx as nx
    >>> from plansearch import search
    >>> search(GraphDomain(nx.cycle_graph(6), 0, 4)).states
    [0, 5, 4]
    """

    def __init__(
        self,
        graph: "nx.Graph[Any]",
        source: Hashable,
        target: Any,
        heuristic: Callable[..., float] | None = None,
        weight: str | Callable[[Any, Any, dict[str, Any]], float | None] | None = "weight",
    ) -> None:
        targets = target if isinstance(target, set | frozenset | list) and target not in graph else [target]
        for role, node in (("source", source), *(("target", node) for node in targets)):
            if node not in graph:
                raise InputError(f"the {role} {brief(node)} is not a node of the graph")
        self.graph, self.source, self.targets = graph, source, frozenset(targets)
        self._weight = weight
        if heuristic is not None:
            self.heuristic = heuristic

    def initial_state(self) -> Any:
        """The source."""
        return self.source

    def successors(self, node: Any) -> Iterator[tuple[Any, Any, float]]:
        """`(neighbour, neighbour, cost)` for each edge out of `node`."""
        for _, neighbour, data in self.graph.edges(node, data=True):
            cost = self._weight(node, neighbour, data) if callable(self._weight) else data.get(self._weight or "", 1)
            if cost is not None:
                yield neighbour, neighbour, cost

    def is_goal(self, node: Any) -> bool:
        """Whether `node` is a target."""
        return node in self.targets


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
