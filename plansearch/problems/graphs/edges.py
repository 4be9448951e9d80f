"""A graph's edges and their weights, read as networkx's own shortest paths read them."""

from collections.abc import Iterator, Mapping
from typing import Any

from plansearch.errors import DomainError
from plansearch.wording import brief


class Edges:
    """Parallel edges count as one, the cheapest. A weight of None hides an edge."""

    def __init__(self, graph: Any, weight: Any) -> None:
        # The public views of these dictionaries take longer than all the rest of a search.
        self._after = graph._adj
        self._before = graph._pred if graph.is_directed() else graph._adj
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
        for tail, data in self._before[node].items():
            if (cost := self._cost(tail, node, data)) is not None:
                edges.append((node, tail, cost))
        return edges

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


class WeightRecord:
    """The weight that each edge has now. networkx does not notice an assignment to one, so only a look can tell."""

    def __init__(self, graph: Any, name: Any) -> None:
        self._name = name
        self._attributes = [] if name is None else list({id(each): each for each in attributes_of(graph)}.values())
        self._weights = [each.get(name, 1) for each in self._attributes]

    def is_current(self) -> bool:
        for edge in range(len(self._weights)):
            attributes = self._attributes[edge]
            if attributes.get(self._name, 1) is not self._weights[edge]:
                return False
        return True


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
    raise DomainError(
        f"the edge from {brief(tail)} to {brief(head)} has the weight {brief(weight)}; a cost is a number of at least 0"
    )
