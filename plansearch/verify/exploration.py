"""The reachable states of a problem, with a heuristic's estimate for each. States are the integer ids of a space."""

from array import array
from collections.abc import Iterator
from functools import cached_property
from heapq import heapify, heappop, heappush
from math import inf, isnan

from plansearch.engine.containers.graph import Graph
from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.containers.vector import IntVector
from plansearch.engine.limits import budget
from plansearch.engine.space import Space
from plansearch.result import Plan, total_cost
from plansearch.verify.estimates import Estimates

JUDGING_BYTES_PER_STATE = 200
STATES_PER_CHARGE = 1024


class StateGraph:
    """Any part of a space is a sound basis: its paths are real plans, so they bound the true costs from above.

    Its states are those that have an estimate. The space may have numbered a few more.
    """

    def __init__(self, space: Space, heuristic: Estimates, max_states: int) -> None:
        self.space = space
        self.estimates = array("d")
        self.goals: list[int] = []
        self.complete = False
        self._graph, self._heuristic, self._max_states = Graph(space), heuristic, max_states
        self._edge_count = 0  # of the expansions that were finished

    def __len__(self) -> int:
        return len(self.estimates)

    def explore(self) -> None:
        """Visit every reachable state, or `max_states` of them. An interrupt leaves a usable part."""
        self.space.start()
        actions = IntVector()
        for expanded, state in enumerate(self._expansion_order()):
            budget.tick()
            if expanded % STATES_PER_CHARGE == 0:
                budget.charge(JUDGING_BYTES_PER_STATE * len(self))
            actions.size = 0
            self.space.actions(state, actions)
            self._graph.expand(state, actions)
            self._edge_count = self._graph.target.size
            if self.space.size() > self._max_states:
                break
        self._estimate_all()
        self.complete = self.space.size() <= self._max_states

    def edges(self) -> Iterator[tuple[int, int, int, float]]:
        """The number, source, target and cost of each edge between two different states."""
        graph, size = self._graph, len(self)
        columns = range(self._edge_count), graph.source.items, graph.target.items, graph.cost.items
        edges = zip(*columns, strict=False)
        return edges if self.complete else (edge for edge in edges if edge[1] < size and edge[2] < size)

    def count_edges(self) -> int:
        return self._edge_count if self.complete else sum(1 for _ in self.edges())

    @cached_property
    def costs_to_go(self) -> dict[int, float]:
        """The cheapest known plan's cost for each state that has one. Exact if `complete`."""
        by_state = self._towards_goals.closed_costs(inf)
        return {state: cost for state, cost in enumerate(by_state[: len(self)]) if cost < inf}

    def costs_from_start(self) -> "array[float]":
        """By state, the cost of the cheapest known way there. Exact if `complete`."""
        return self._graph.away_from(self.space.start()).closed_costs(inf)[: len(self)]

    def cheapest_plan(self, state: int) -> Plan:
        """The cheapest known plan from `state`, which must have one."""
        _, edges = self._towards_goals.path_to(state)
        return self.plan_along(state, edges[::-1])

    def plan_along(self, state: int, edges: list[int]) -> Plan:
        """The path from `state` along these edges, as users see it."""
        graph = self._graph
        states = [state, *(graph.target.items[edge] for edge in edges)]
        actions = [graph.action.items[edge] for edge in edges]
        steps = list(map(self.space.label, states, actions, states[1:]))
        cost = total_cost([cost for _, cost in steps])
        return Plan([name for name, _ in steps], list(map(self.space.decode, states)), cost)

    @cached_property
    def _towards_goals(self) -> Nodes:
        self._graph.target.size = self._edge_count  # a limit may have left half an edge
        return self._graph.towards(self.goals)

    def _expansion_order(self) -> Iterator[int]:
        """Breadth first, then by lowest estimate: in a space too large to finish, only that may meet a goal."""
        known = 0
        while known < self.space.size() <= self._max_states // 2:
            if self.space.size() - len(self.estimates) >= self._heuristic.batch_size:
                self._estimate_all()
            yield known
            known += 1
        self._estimate_all()
        waiting = [self._entry(state) for state in range(known, len(self))]
        heapify(waiting)
        while waiting:
            known = len(self)
            yield heappop(waiting)[1]
            self._estimate_all()
            for state in range(known, len(self)):
                heappush(waiting, self._entry(state))

    def _entry(self, state: int) -> tuple[float, int]:
        return inf if isnan(self.estimates[state]) else self.estimates[state], state

    def _estimate_all(self) -> None:
        if not (states := range(len(self.estimates), min(self.space.size(), self._max_states))):
            return
        for state, estimate in zip(states, self._heuristic.ask_each(states), strict=True):
            is_goal = self.space.is_goal(state)
            self.estimates.append(estimate)
            if is_goal:
                self.goals.append(state)
