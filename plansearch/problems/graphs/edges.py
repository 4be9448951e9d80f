"""A graph's edges and their weights, read as networkx's own shortest paths read them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from plansearch.engine.limits import budget
from plansearch.errors import DomainError
from plansearch.wording import brief


class Edges:
    """Parallel edges count as one, the cheapest. A weight of None hides an edge."""

    def __init__(self, graph: Any, weight: Any) -> None:
        # The public views of these dictionaries take longer than all the rest of a search.
        self._after = graph._adj
        self._before = graph._pred if graph.is_directed() else graph._adj
        self._base = layers_of(graph)[0]
        self._is_view = self._base is not graph
        self._weight, self._is_function, self._is_multigraph = weight, callable(weight), graph.is_multigraph()

    def out_of(self, node: Any) -> list[tuple[Any, Any, Any]]:
        """`(neighbour, neighbour, cost)` for each edge."""
        edges = []
        for head, data in self._after[node].items():
            if (cost := self._cost(node, head, data)) is not None:
                edges.append((head, head, cost))
        return edges

    def into(self, node: Any) -> list[tuple[Any, Any, Any]]:
        """`(node, neighbour, cost)` for each edge."""
        edges = []
        for tail, data in (self._into_view(node) if self._is_view else self._before[node]).items():
            if (cost := self._cost(tail, node, data)) is not None:
                edges.append((node, tail, cost))
        return edges

    def _into_view(self, node: Any) -> dict[Any, Any]:
        """A view that calls itself undirected may still differ by direction, so only its edges out can be trusted."""
        base, after = self._base, self._after
        tails = [*base._adj[node], *(base._pred[node] if base.is_directed() else ())]
        return {tail: after[tail][node] for tail in tails if tail in after and node in after[tail]}

    def _cost(self, tail: Any, head: Any, data: Any) -> Any:
        if self._is_function:
            return self._weight(tail, head, data)
        if not self._is_multigraph:
            return data.get(self._weight, 1)
        least = None
        for attributes in data.values():
            cost = attributes.get(self._weight, 1)
            if cost is not None:
                as_cost(cost, tail, head)  # or a NaN would lose the comparison unseen
                if least is None or cost < least:
                    least = cost
        return least


def check_all_weights(graph: Any, name: Any) -> None:
    """Raise `DomainError` unless each is a cost. A negative edge that a search never reaches could still matter."""
    base = layers_of(graph)[0]
    with suppress(DomainError):
        _check_edges(base, name, not base.is_directed())  # which is far quicker than through a view
        return
    _check_edges(graph, name, False)


def _check_edges(graph: Any, name: Any, is_two_way: bool) -> None:
    """The time goes into fetching each edge's attributes from memory, so one that is listed twice is read once."""
    is_multigraph = graph.is_multigraph()
    for tail, neighbours in graph._adj.items():
        budget.tick()
        rank = hash(tail)
        for head, data in neighbours.items():
            if is_two_way and hash(head) < rank:
                continue
            for attributes in data.values() if is_multigraph else (data,):
                if (weight := attributes.get(name)) is not None:
                    as_cost(weight, tail, head)


def layers_of(graph: Any) -> list[Any]:
    """The graph that holds the edges, and then each view on it, up to `graph` itself."""
    is_view = hasattr(graph, "_graph") and hasattr(graph, "frozen")  # a subclass may have a `_graph` of its own
    return [*layers_of(graph._graph), graph] if is_view else [graph]


def attributes_of(graph: Any) -> Iterator[Mapping[Any, Any]]:
    """Those of each edge; of an undirected one, twice."""
    is_multigraph = graph.is_multigraph()
    for _, neighbours in graph.adjacency():
        for data in neighbours.values():
            yield from data.values() if is_multigraph else (data,)


def as_cost(weight: Any, tail: Any, head: Any) -> float:
    """The weight of an edge as a double. Raises `DomainError` unless it is a number of at least 0."""
    try:
        if weight >= 0:
            return float(weight)
    except OverflowError:
        return 1e300
    except (TypeError, ValueError, ArithmeticError):
        pass
    edge, kind = f"the edge from {brief(tail)} to {brief(head)}", ", a string" if isinstance(weight, str) else ""
    raise DomainError(f"{edge} has the weight {brief(weight)}{kind}; a cost is a number of at least 0")
