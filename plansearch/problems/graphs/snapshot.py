"""A `Planner`'s copy of a graph, and how it stays true while the graph changes."""

from array import array
from numbers import Number
from types import NoneType
from typing import Any

from plansearch.problems.graphs.arrays import GraphArrays
from plansearch.problems.graphs.edges import attributes_of, layers_of

FIXED_FILTERS = "networkx.classes.filters"  # those of `subgraph` and the like, which hold a set of their own


class Snapshot:
    """A graph's arrays, made again whenever an edge or a weight has changed."""

    def __init__(self) -> None:
        self._copy: tuple[Fingerprint, GraphArrays] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot, ()

    def of(self, graph: Any, weight: Any) -> GraphArrays:
        if self._copy is None or not self._copy[0].matches(graph):
            self._copy = None  # frees it first
            self._copy = Fingerprint(graph, weight), GraphArrays(graph, weight)
        return self._copy[1]


class Fingerprint:
    """Tells whether a graph has changed. networkx reports neither an assignment, nor a method that fails halfway."""

    def __init__(self, graph: Any, name: Any) -> None:
        self._version, self._name = _version(graph), name
        base = layers_of(graph)[0]
        self._attributes = [] if name is None else list({id(each): each for each in attributes_of(base)}.values())
        self._weights = [each.get(name, 1) for each in self._attributes]
        self._are_immutable = all(issubclass(kind, (Number, NoneType)) for kind in set(map(type, self._weights)))
        parallel = [keys for row in base._adj.values() for keys in row.values()] if base.is_multigraph() else []
        shown = [each.nodes for each in _filters(graph) if hasattr(each, "nodes")]
        self._containers = [base._adj, *base._adj.values(), *parallel, *shown]
        self._sizes = array("q", map(len, self._containers))

    def matches(self, graph: Any) -> bool:
        if self._version is not _version(graph) or not self._are_immutable:
            return False
        for index in range(len(self._sizes)):
            if len(self._containers[index]) != self._sizes[index]:
                return False
        for index in range(len(self._weights)):
            attributes = self._attributes[index]
            if attributes.get(self._name, 1) is not self._weights[index]:
                return False
        return True


def shows_every_change(graph: Any, weight: Any) -> bool:
    """Whether a snapshot can tell when it is out of date. A user's function may answer differently at any time."""
    has_fixed_filters = all(getattr(each, "__module__", "") == FIXED_FILTERS for each in _filters(graph))
    return has_fixed_filters and not callable(weight) and layers_of(graph)[0].edge_attr_dict_factory is dict


def _filters(graph: Any) -> list[Any]:
    return [vars(view)[name] for view in layers_of(graph) for name in ("_NODE_OK", "_EDGE_OK") if name in vars(view)]


def _version(graph: Any) -> object:
    """An object that stays the same until a method changes the graph: networkx then empties the cache that holds it."""
    cache = getattr(layers_of(graph)[0], "__networkx_cache__", None)
    return object() if cache is None else cache.setdefault("plansearch", object())
