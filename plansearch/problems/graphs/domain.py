"""A networkx graph as a domain."""

import inspect
from collections.abc import Callable, Collection, Hashable, Iterator
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from plansearch.errors import InputError
from plansearch.problems.graphs.edges import Edges
from plansearch.problems.graphs.rules import FROM_SOURCE, GraphRules, SubclassRules
from plansearch.problems.graphs.snapshot import Snapshot
from plansearch.problems.graphs.weights import DEFAULT, check_weight
from plansearch.problems.packed import ENDS
from plansearch.problems.rules import METHODS, Rules
from plansearch.wording import brief

if TYPE_CHECKING:
    import networkx as nx

ARGUMENTS = ("graph", "source", "targets", "weight", "heuristic", "heuristic_to_start")
LEFT_TO_SUBCLASSES = (*ARGUMENTS, *ENDS, *METHODS, "predecessors", "goal_states")


class GraphDomain:
    """Paths from `source` to `target` in a networkx graph of any kind. `target` may be a collection of nodes.

    An action is named by the node it leads to. `weight` and `heuristic(node, target)` are as in networkx's
    `astar_path`; a heuristic may also take the node alone. Each search sees the graph as it then is.

    >>> import networkx as nx
    >>> from plansearch import search
    >>> search(GraphDomain(nx.cycle_graph(6), 0, 4)).states
    [0, 5, 4]
    """

    graph: "nx.Graph[Any]"
    source: Any
    targets: frozenset[Any]
    weight: Any
    heuristic: Any
    snapshot: Snapshot | None = None  # only a `Planner`'s copy has one

    def __init_subclass__(cls) -> None:
        """Changed rules must not be searched backward by the old ones."""
        super().__init_subclass__()
        for forward, backward in (("successors", "predecessors"), ("is_goal", "goal_states")):
            if getattr(cls, forward) is not vars(GraphDomain)[forward] and (
                getattr(cls, backward) is vars(GraphDomain)[backward]
            ):
                setattr(cls, backward, None)

    def __init__(
        self,
        graph: "nx.Graph[Any]",
        source: Hashable,
        target: Any,
        heuristic: Callable[..., float] | None = None,
        weight: Hashable | Callable[[Any, Any, Any], float | None] = DEFAULT,
    ) -> None:
        if not hasattr(graph, "adjacency"):
            raise InputError(f"GraphDomain takes a networkx graph, not {brief(graph)}")
        vars(self).update(graph=graph, weight=weight)
        vars(self).update(source=self._node(source, "source"), targets=self._targets(target))
        self.weight_notes = check_weight(graph, weight)
        if heuristic is not None and _takes_target(heuristic):
            to_nearest = ToNearest(heuristic, self.targets)
            vars(self).update(heuristic=to_nearest, heuristic_to_start=FromSource(to_nearest, source))
        elif heuristic is not None:
            vars(self).update(heuristic=heuristic)

    def __setattr__(self, name: str, value: object) -> None:
        """Heuristics and planners are made from the arguments, so these stay. A subclass may add what is missing."""
        if name == "target" and "targets" in vars(self):
            is_refused = self._targets(value) != self.targets
        elif name in ARGUMENTS and name in vars(self):
            is_refused = value is not vars(self)[name]
        else:
            is_refused = name in LEFT_TO_SUBCLASSES and type(self) is GraphDomain
        if is_refused:
            raise AttributeError(
                f"the {name} of a {type(self).__name__} is fixed; "
                "make another domain, pass start= or goal= to search(), or change the graph in place"
            )
        super().__setattr__(name, value)

    def initial_state(self) -> Any:
        """The source."""
        return self.source

    def successors(self, node: Any) -> Iterator[tuple[Any, Any, float]]:
        """`(neighbour, neighbour, cost)` for each edge out of `node`; of parallel edges, the cheapest."""
        return iter(Edges(self.graph, self.weight).out_of(node))

    def predecessors(self, node: Any) -> Iterator[tuple[Any, Any, float]]:
        """`(node, neighbour, cost)` for each edge into `node`."""
        return iter(Edges(self.graph, self.weight).into(node))

    def is_goal(self, node: Any) -> bool:
        """Whether `node` is a target."""
        return node in self.targets

    def goal_states(self) -> list[Any]:
        """The targets."""
        return list(self.targets)

    def between(self, source: Any = None, target: Any = None) -> Self:
        """The same graph with other ends; None keeps that end. A heuristic for the old end alone is left out."""
        other, takes_both = copy(self), isinstance(getattr(self, "heuristic", None), ToNearest)
        if source is not None:
            vars(other).update(source=self._node(source, "source"))
            if getattr(self, "heuristic_to_start", None) is not FROM_SOURCE:
                vars(other).update(heuristic_to_start=FromSource(self.heuristic, source) if takes_both else None)
        if target is not None:
            vars(other).update(targets=self._targets(target))
            vars(other).update(heuristic=ToNearest(self.heuristic.function, other.targets) if takes_both else None)
        return other

    def compiled_rules(self) -> Rules:
        """A faster way to the same graph, unless a subclass has changed the rules."""
        is_own = all(getattr(getattr(self, name), "__func__", None) is vars(GraphDomain)[name] for name in METHODS)
        if not is_own:
            return SubclassRules(self)
        # The domain in a `Planner`'s result must not share that planner's arrays, which may be in use.
        return GraphRules(self) if self.snapshot is None else GraphRules(self).for_many_queries()

    def check_ends(self) -> None:
        """Raise `InputError` if the source or a target has been removed from the graph."""
        self._node(self.source, "source")
        for target in self.targets:
            self._node(target, "target")

    def _targets(self, target: Any) -> frozenset[Any]:
        is_collection = isinstance(target, Collection) and not isinstance(target, str | bytes | tuple)
        are_several = is_collection and target not in self.graph
        return frozenset([self._node(node, "target") for node in (target if are_several else [target])])

    def _node(self, node: Any, role: str) -> Any:
        if node not in self.graph:
            text = str(node).lower()  # a file's numbers are read as strings
            hints = (f"; did you mean {brief(other)}?" for other in self.graph if str(other).lower() == text)
            raise InputError(f"the {role} {brief(node)} is not a node of the graph{next(hints, '')}")
        return node


class ToNearest:
    """`function(node, target)` as a function of the node: the least over the targets."""

    def __init__(self, function: Callable[[Any, Any], float], targets: frozenset[Any]) -> None:
        self.function, self._targets = function, targets
        self.__name__ = getattr(function, "__name__", type(function).__name__)
        self.admissible = getattr(function, "admissible", False)

    def __call__(self, node: Any) -> float:
        return min([self.function(node, target) for target in self._targets], default=0)


class FromSource:
    """`function(source, node)` as a function of the node."""

    def __init__(self, heuristic: ToNearest, source: Any) -> None:
        self._function, self._source = heuristic.function, source
        self.__name__, self.admissible = heuristic.__name__, heuristic.admissible

    def __call__(self, node: Any) -> float:
        return 0 if self._overlooks_target else self._function(self._source, node)

    @cached_property
    def _overlooks_target(self) -> bool:
        """networkx never varies the target, so a function written for it may have one built in."""
        return self._function(self._source, self._source) > 0


def _takes_target(heuristic: Any) -> bool:
    """Whether it is written for networkx: one that can do with the node alone is not, unless it takes `*nodes`."""
    if not callable(heuristic):
        return False
    try:
        signature = inspect.signature(heuristic)
        signature.bind(None)
    except (TypeError, ValueError):
        return True
    return [each.kind for each in signature.parameters.values()][:1] == [inspect.Parameter.VAR_POSITIONAL]
