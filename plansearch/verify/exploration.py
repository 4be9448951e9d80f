"""The reachable states of a problem, with a heuristic's estimate for each. States are the integer ids of a space."""

from array import array
from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import heapify, heappop, heappush
from math import inf, isnan

from plansearch.engine.containers.graph import Graph
from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.containers.vector import FloatVector, IntVector
from plansearch.engine.limits import budget
from plansearch.engine.space import Dominance, Space
from plansearch.errors import DomainError
from plansearch.result import Plan, total_cost
from plansearch.verify.estimates import Estimates
from plansearch.verify.totals import Totals
from plansearch.wording import brief, number

JUDGING_BYTES_PER_STATE = 200
STATES_PER_CHARGE = 1024


class Explored:
    """The states that have an estimate; the space may have numbered a few more.

    Rewards are negative costs here, and so are their estimates.
    """

    def __init__(self, space: Space, heuristic: Estimates, max_states: int, dominance: Dominance | None = None) -> None:
        self.space, self.maximize = space, heuristic.maximize
        self.estimates = array("d")
        self.dominance: list[tuple[int, Sequence[float]]] = []  # by state, its group and its amounts
        self.goals: list[int] = []
        self.complete = False
        self._heuristic, self._max_states, self._dominance = heuristic, max_states, dominance

    def __len__(self) -> int:
        return len(self.estimates)

    def explore(self) -> None:
        """Visit every reachable state, or `max_states` of them. An interrupt leaves a usable part."""
        self._begin()
        for expanded, state in enumerate(self._expansion_order()):
            budget.tick()
            if expanded % STATES_PER_CHARGE == 0:
                budget.charge(JUDGING_BYTES_PER_STATE * len(self))
            self._expand(state)
            if self.space.size() > self._max_states:
                break
        self._estimate_all()
        self.complete = self.space.size() <= self._max_states

    def _begin(self) -> None:
        self.space.start()

    def _expand(self, state: int) -> None:
        raise NotImplementedError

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
            yield heappop(waiting)[-1]
            self._estimate_all()
            for state in range(known, len(self)):
                heappush(waiting, self._entry(state))

    def _entry(self, state: int) -> tuple[float, int, int]:
        """Few rewards are left near a goal. A `dominance` is refuted only where all that follows a state was seen."""
        estimate = abs(self.estimates[state]) if self.maximize else self.estimates[state]
        return inf if isnan(estimate) else estimate, -state if self.maximize or self._dominance else state, state

    def _estimate_all(self) -> None:
        if not (states := range(len(self.estimates), min(self.space.size(), self._max_states))):
            return
        for state, estimate in zip(states, self._heuristic.ask_each(states), strict=True):
            is_goal = self.space.is_goal(state)
            if self._dominance:
                amounts = FloatVector()
                self.dominance.append((self._dominance.group(state, amounts), tuple(amounts.to_array())))
            self.estimates.append(estimate)
            if is_goal:
                self.goals.append(state)


class StateGraph(Explored):
    """Any part of a space is a sound basis: its paths are real plans, so they bound the true costs from above."""

    def __init__(self, space: Space, heuristic: Estimates, max_states: int, dominance: Dominance | None = None) -> None:
        super().__init__(space, heuristic, max_states, dominance)
        self._graph, self._actions, self._expanded = Graph(space), IntVector(), set[int]()
        self._edge_count = 0  # of the expansions that were finished
        self._gaining_loops: dict[int, int] = {}  # actions by state. The graph leaves out edges from a state to itself

    def _expand(self, state: int) -> None:
        self._actions.size = 0
        # What lies beyond a goal could lower no cost, but would add to a reward or be dominated.
        if not ((self.maximize or self._dominance) and self.space.is_goal(state)):
            self.space.actions(state, self._actions)
        for action in self._actions.to_array() if self.maximize else ():
            if self.space.cost(state, action) < 0 and self.space.result(state, action) == state:
                self._gaining_loops[state] = action
        self._graph.expand(state, self._actions)
        self._edge_count = self._graph.target.size
        if self._dominance:
            self._expanded.add(state)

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
        by_state = self._rewards_to_go.least if self.maximize else self._towards_goals.closed_costs(inf)
        return {state: cost for state, cost in enumerate(by_state[: len(self)]) if cost < inf}

    @cached_property
    def steps_to_go(self) -> Sequence[float]:
        """By state, the fewest steps to a goal."""
        return Totals(len(self), self.goals, ((edge, child, state, 1) for edge, state, child, _ in self.edges())).least

    @cached_property
    def costs_from_start(self) -> Sequence[float]:
        """By state, the cost of the cheapest known way there. Exact if `complete`."""
        if self.maximize:
            return Totals(len(self), [self.space.start()], self.edges()).least
        self._graph.target.size = self._edge_count
        return self._graph.away_from(self.space.start()).closed_costs(inf)[: len(self)]

    @cached_property
    def dearest_from_start(self) -> Sequence[float]:
        """The same for the dearest way; inf if a cycle makes it as dear as one likes."""
        negated = ((edge, state, child, -cost) for edge, state, child, cost in self.edges())
        return array("d", [-total for total in Totals(len(self), [self.space.start()], negated).least])

    @cached_property
    def unsettled(self) -> set[int]:
        """The states that may have a better plan than is known, since one could lead out of what was explored."""
        if self.complete:
            return set()
        graph, size = self._graph, len(self)
        rim = set(range(size)) - self._expanded - set(self.goals)
        rim |= {graph.source.items[edge] for edge in range(self._edge_count) if graph.target.items[edge] >= size}
        arcs = ((edge, child, state, 0) for edge, state, child, _ in self.edges())
        totals = Totals(size, [state for state in rim if state < size], arcs)
        return {state for state, total in enumerate(totals.least) if total == 0}

    def cheapest_plan(self, state: int) -> Plan:
        """The cheapest known plan from `state`, which must have one."""
        if self.maximize:
            return self.plan_along(state, self._rewards_to_go.arcs_back_from(state))
        return self.plan_along(state, self._towards_goals.path_to(state)[1][::-1])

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

    @cached_property
    def _rewards_to_go(self) -> Totals:
        backward = ((edge, child, state, cost) for edge, state, child, cost in self.edges())
        totals = Totals(len(self), self.goals, backward)
        if totals.cycle:
            raise _gains_for_ever(self.plan_along(self._graph.source.items[totals.cycle[0]], totals.cycle))
        for state, action in self._gaining_loops.items():
            if state < len(self) and totals.least[state] < inf:
                name, cost = self.space.label(state, action, state)
                raise _gains_for_ever(Plan([name], [self.space.decode(state)] * 2, cost))
        return totals


def _gains_for_ever(cycle: Plan) -> DomainError:
    steps = "".join(
        f" -[{action}]-> {brief(state)}" for action, state in zip(cycle.actions, cycle.states[1:], strict=True)
    )
    gain = number(-cycle.cost)
    return DomainError(f"no plan is best: this cycle gains {gain} each time round: {brief(cycle.states[0])}{steps}")
