"""How the core searches a graph: in place for one query, and in a copy as arrays for many."""

from collections.abc import Collection, Sequence
from copy import copy
from types import SimpleNamespace
from typing import Any

from plansearch.engine.space import Space
from plansearch.problems.graphs.edges import Edges, check_all_weights
from plansearch.problems.graphs.goal_tests import ToGoalTest, without_test
from plansearch.problems.graphs.snapshot import Snapshot, shows_every_change
from plansearch.problems.graphs.space import BackwardGraphSpace, FollowRoute, GraphRoute, GraphSpace
from plansearch.problems.heuristics import Heuristic
from plansearch.problems.rules import Ends, Preserve, PythonRules, Rules
from plansearch.user_code.adapters import PythonSpace
from plansearch.user_code.predecessors import PredecessorSpace


def _route(_: object, space: GraphSpace) -> GraphRoute:
    return GraphRoute(space)


def _route_from_source(_: object, space: GraphSpace) -> GraphRoute:
    return GraphRoute(space, to_start=True)


ROUTE = Heuristic("route", "the true cost to the nearest target", _route, admissible=True, consistent=True)
FROM_SOURCE = Heuristic(
    "route from the source", "the true cost from the source", _route_from_source, admissible=True, consistent=True
)


def _check_weights(domain: Any) -> None:
    if domain.weight is not None and not callable(domain.weight):
        check_all_weights(domain.graph, domain.weight)


class SubclassRules(PythonRules):
    """Of a `GraphDomain` with methods of its own."""

    def space(self, preserve: Preserve, earlier: Space | None = None) -> Space:
        _check_weights(self.domain)
        return super().space(preserve, earlier)


class GraphRules(PythonRules):
    """Of a `GraphDomain`."""

    opening = 100  # its search is never much longer than reading the graph

    @property
    def notes(self) -> Sequence[str]:
        notes: Sequence[str] = self.domain.weight_notes
        return notes

    def __init__(self, domain: Any) -> None:
        super().__init__(domain)
        self.ends = Ends(aimed_heuristic=getattr(domain, "heuristic", None))  # `between` has aimed it, or left it out

    def for_many_queries(self) -> Rules:
        if not shows_every_change(self.domain.graph, self.domain.weight):
            return self
        domain = copy(self.domain)
        vars(domain).update(snapshot=Snapshot(), heuristics=(ROUTE,), default_heuristic=ROUTE)
        if not (getattr(domain, "heuristic", None) or getattr(domain, "heuristic_to_start", None)):
            vars(domain).update(heuristic_to_start=FROM_SOURCE)
        return GraphRules(domain)

    def with_ends(self, start: Any, goal: Any) -> Rules:
        # `graph.nodes` is callable too.
        if callable(goal) and not isinstance(goal, Collection) and goal not in self.domain.graph:
            return ToGoalTest(GraphRules(self.domain.between(start)), goal)
        return GraphRules(self.domain.between(start, goal))

    def space(self, preserve: Preserve, earlier: Space | None = None) -> Space:
        domain = self.domain
        domain.check_ends()
        if domain.snapshot is None:
            _check_weights(domain)
            return PythonSpace(self._in_place())
        arrays = domain.snapshot.of(domain.graph, domain.weight)
        earlier = without_test(earlier)
        space = earlier if isinstance(earlier, GraphSpace) and earlier.arrays is arrays else GraphSpace(arrays)
        space.set_ends(domain.source, domain.targets)
        return space

    def backward_space(self, space: Any) -> Space:
        if isinstance(space, GraphSpace):
            return BackwardGraphSpace(space)
        return PredecessorSpace(space, self._in_place())

    def successor_filter(self, space: Any) -> FollowRoute | None:
        return FollowRoute(space) if isinstance(space, GraphSpace) else None

    def _in_place(self) -> SimpleNamespace:
        """The domain's methods, with no Python frame between the search and the graph's dictionaries."""
        domain = self.domain
        edges, is_goal = Edges(domain.graph, domain.weight), domain.targets.__contains__
        return SimpleNamespace(
            initial_state=domain.initial_state, successors=edges.out_of, predecessors=edges.into, is_goal=is_goal
        )
