"""The reachable states of a problem, with a heuristic's estimate for each.

States are the integer ids of a space. The graph is kept backwards, as one small dict a state from each parent to
the cost of its cheapest edge. That is the form in which networkx's Dijkstra reads a graph, so it runs on these
dicts as they are, in a fraction of the memory that a graph with edge attributes would take.
"""

from array import array
from collections.abc import Callable, Iterator
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import pairwise
from math import inf, isnan
from typing import Any

from plansearch.engine.containers.vector import IntVector
from plansearch.engine.limits import budget
from plansearch.engine.space import Space
from plansearch.errors import DomainError
from plansearch.result import Plan
from plansearch.wording import brief

DIJKSTRA_BYTES_PER_STATE = 250
STATES_PER_CHARGE = 1024


class StateGraph:
    """Any part of a space is a sound basis: its paths are real plans, so they bound the true costs from above."""

    def __init__(self, space: Space, estimate: Callable[[int], float], max_states: int) -> None:
        self.space = space
        self.estimates = array("d")
        self.parents: list[dict[int, float]] = []
        self.goals: list[int] = []
        self.complete = False
        self._estimate = estimate
        self._max_states = max_states
        self._actions = IntVector()
        self._costs: dict[float, float] = {}  # so that edges of equal cost share one object

    def __len__(self) -> int:
        return len(self.estimates)

    def explore(self) -> None:
        """Visit every reachable state, or `max_states` of them. An interrupt leaves a usable part."""
        self._discover(self.space.start())
        for expanded, state in enumerate(self._expansion_order()):
            budget.tick()
            if expanded % STATES_PER_CHARGE == 0:
                budget.charge(DIJKSTRA_BYTES_PER_STATE * len(self))
            if not self._expand(state):
                return
        self.complete = True

    @cached_property
    def costs_to_go(self) -> dict[int, float]:
        """The cheapest known plan's cost for each state that has one, cheapest first. Exact if `complete`."""
        import networkx as nx

        if not self.goals:
            return {}
        return nx.multi_source_dijkstra_path_length(self._backwards(), self.goals, weight=_edge_cost)

    def cheapest_plan(self, state: int) -> Plan:
        """The cheapest known plan from `state`, which must have one."""
        import networkx as nx

        path: Any = nx.multi_source_dijkstra(self._backwards(), self.goals, state, weight=_edge_cost)[1]
        return self.plan_along(path[::-1])

    def plan_along(self, path: list[int]) -> Plan:
        """A path as users see it."""
        steps = [self._label(state, child) for state, child in pairwise(path)]
        states = [self.space.decode(state) for state in path]
        return Plan([action for action, _ in steps], states, sum(cost for _, cost in steps))

    def _expansion_order(self) -> Iterator[int]:
        """Breadth first, then by lowest estimate: in a space too large to finish, only that may meet a goal."""
        known = 0
        while known < len(self.estimates) <= self._max_states // 2:
            yield known
            known += 1
        waiting = [self._entry(state) for state in range(known, len(self))]
        heapify(waiting)
        while waiting:
            known = len(self)
            yield heappop(waiting)[1]
            for state in range(known, len(self)):
                heappush(waiting, self._entry(state))

    def _entry(self, state: int) -> tuple[float, int]:
        return inf if isnan(self.estimates[state]) else self.estimates[state], state

    def _expand(self, state: int) -> bool:
        """Record the edges out of `state`. False if one leads beyond `max_states`."""
        space, parents = self.space, self.parents
        for action in self._actions_in(state):
            child, cost = space.result(state, action), space.cost(state, action)
            if child >= len(parents):
                if child >= self._max_states:
                    return False
                self._discover(child)
            if cost < parents[child].get(state, inf):
                parents[child][state] = self._costs.setdefault(cost, cost)
        return True

    def _discover(self, state: int) -> None:
        estimate, is_goal = self._estimate(state), self.space.is_goal(state)
        self.parents.append({})
        self.estimates.append(estimate)
        if is_goal:
            self.goals.append(state)

    def _actions_in(self, state: int) -> "array[int]":
        self._actions.size = 0
        self.space.actions(state, self._actions)
        return self._actions.to_array()

    def _label(self, state: int, child: int) -> tuple[Any, float]:
        space, cost = self.space, self.parents[child][state]
        for action in self._actions_in(state):
            if space.result(state, action) == child and space.cost(state, action) == cost:
                return space.label(state, action, child)
        raise DomainError(f"successors({brief(space.decode(state))}) changed between calls")

    def _backwards(self) -> Any:
        import networkx as nx

        # networkx lets a subclass supply its containers. Dijkstra reads only the nodes and the successors.
        containers = {
            "node_dict_factory": lambda _: range(len(self)),
            "adjlist_outer_dict_factory": lambda _: self.parents,
        }
        return type("Backwards", (nx.DiGraph,), containers)()


def _edge_cost(_child: int, _parent: int, cost: Any) -> Any:
    return cost
