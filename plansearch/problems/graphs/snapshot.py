"""A `Planner`'s copy of a graph, and how it stays true while the graph changes."""

from collections.abc import Iterator
from typing import Any

from plansearch.problems.graphs.arrays import GraphArrays
from plansearch.problems.graphs.edges import WeightRecord

FIXED_FILTERS = "networkx.classes.filters"  # those of `subgraph` and the like, which hold a set of their own


class Snapshot:
    """A graph's arrays, made again whenever an edge or a weight has changed."""

    def __init__(self) -> None:
        self._copy: tuple[object, WeightRecord, GraphArrays] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot, ()

    def of(self, graph: Any, weight: Any) -> GraphArrays:
        version = _version(graph)
        if self._copy is None or self._copy[0] is not version or not self._copy[1].is_current():
            self._copy = None  # frees it first
            self._copy = version, WeightRecord(graph, weight), GraphArrays(graph, weight)
        return self._copy[2]


def shows_every_change(graph: Any, weight: Any) -> bool:
    """Whether a snapshot can tell when it is out of date. A user's function may answer differently at any time."""
    layers = list(_layers(graph))
    filters = [vars(layer)[name] for layer in layers for name in ("_NODE_OK", "_EDGE_OK") if name in vars(layer)]
    has_fixed_filters = all(getattr(each, "__module__", "") == FIXED_FILTERS for each in filters)
    return has_fixed_filters and not callable(weight) and layers[-1].edge_attr_dict_factory is dict


def _layers(graph: Any) -> Iterator[Any]:
    """A view, the graph that it shows, and so on."""
    yield graph
    if hasattr(graph, "_graph"):
        yield from _layers(graph._graph)


def _version(graph: Any) -> object:
    """An object that stays the same until a method changes the graph: networkx then empties the cache that holds it."""
    *_, base = _layers(graph)
    cache = getattr(base, "__networkx_cache__", None)
    return object() if cache is None else cache.setdefault("plansearch", object())
