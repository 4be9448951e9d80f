"""The part of a space that has been explored, with its edges: for questions that one path cannot answer.

Edges are numbered in the order in which they are added, and keep their numbers. Those out of one state are
`first[state]` up to `end[state]`. An edge takes 20 bytes.
"""

from collections.abc import Iterable

from plansearch.engine import costs
from plansearch.engine.containers.buckets import BucketQueue
from plansearch.engine.containers.groups import Groups
from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.containers.vector import FloatVector, IntVector, ints
from plansearch.engine.limits import budget
from plansearch.engine.limits.budget import LimitReached
from plansearch.engine.space import Space

INFINITY = float("inf")
MAX_COST = costs.MAX_COST
MAX_EDGES = 2**31 - 1


class Graph:
    """It leaves out edges that no plan takes: those from a state to itself, and those priced out of reach.

    With `distinct`, of parallel edges that users see as the same action it keeps only the cheapest.
    """

    def __init__(self, space: Space, distinct: bool = False) -> None:
        self.space, self._distinct = space, distinct
        self.first, self.end = IntVector(), IntVector()  # by state; `end` is 0 also before it is expanded
        self.source, self.target, self.action, self.cost = IntVector(), IntVector(), IntVector(), FloatVector()
        self.has_priced_out = False  # whether it has left out an edge for its cost
        self._latest_into = IntVector()  # by state: one more than the newest edge that leads to it

    def expand(self, state: int, actions: IntVector) -> None:
        """Add the edges of these actions, which are all that apply in `state`."""
        first = self.target.size
        if first + actions.size > MAX_EDGES:
            raise LimitReached("memory-limit")
        for index in range(actions.size):
            action = actions.items[index]
            cost, child = self.space.cost(state, action), self.space.result(state, action)
            if child >= self.first.size:
                self._cover(child)
            if cost >= MAX_COST:
                self.has_priced_out = True
            elif child != state and not self._merges(first, state, action, child, cost):
                self.source.append(state)
                self.target.append(child)
                self.action.append(action)
                self.cost.append(cost)
                self._latest_into.items[child] = self.target.size
        self._cover(state)
        self.first.items[state], self.end.items[state] = first, self.target.size

    def has_edges(self, state: int) -> bool:
        return state < self.end.size and self.end.items[state] > self.first.items[state]

    def towards(self, goals: Iterable[int]) -> Nodes:
        """Dijkstra's algorithm, backward from `goals`.

        In the table that it gives, `g` is a state's cost to a goal, and `action` the first edge on the way.
        """
        nodes, queue, arrivals = Nodes([]), BucketQueue(), Groups(self.target, self.space.size())
        nodes.cover(self.space.size() - 1)
        for goal in goals:
            nodes.record(goal, -1, -1, 0.0)
            queue.push(goal, 0.0, 0.0)
        while (state := queue.pop()) >= 0:
            budget.tick()
            if nodes.is_closed(state):
                continue
            nodes.close(state)
            for place in range(arrivals.starts[state], arrivals.starts[state + 1]):
                edge = arrivals.members[place]
                source, g = self.source.items[edge], nodes.g_via(state, self.cost.items[edge])
                if costs.cheaper(g, nodes.g(source)):
                    nodes.record(source, state, edge, self.cost.items[edge])
                    queue.push(source, g, 0.0)
        return nodes

    def away_from(self, start: int) -> Nodes:
        """The same, forward: `g` is a state's cost from `start`."""
        mirror = Graph(self.space)
        mirror.source, mirror.target, mirror.cost = self.target, self.source, self.cost
        return mirror.towards([start])

    def cheapest_into(self, goals: Iterable[int], nodes: Nodes) -> list[int]:
        """The edges that lie on some cheapest way to one of `goals`, where `nodes` has each state's least cost."""
        arrivals, found = Groups(self.target, self.space.size()), []
        is_reached, waiting = ints(self.space.size()), list(goals)
        while waiting:
            budget.tick()
            state: int = waiting.pop()
            for place in range(arrivals.starts[state], arrivals.starts[state + 1]):
                edge = arrivals.members[place]
                source = self.source.items[edge]
                if not costs.cheaper(nodes.g(state), nodes.g_via(source, self.cost.items[edge])):
                    found.append(edge)
                    if not is_reached[source]:
                        is_reached[source] = True
                        waiting.append(source)
        return found

    def _cover(self, state: int) -> None:
        if state >= self.first.size:
            self.first.resize(state + 1)
            self.end.resize(state + 1)
            self._latest_into.resize(state + 1)

    def _merges(self, first: int, state: int, action: int, child: int, cost: float) -> bool:
        """Whether the state has a like-named edge to `child` already. That one then takes the lower cost."""
        if not self._distinct or self._latest_into.items[child] <= first:
            return False
        name = self.space.label(state, action, child)[0]
        for edge in range(first, self.target.size):
            if self.target.items[edge] == child and self.space.label(state, self.action.items[edge], child)[0] == name:
                if cost < self.cost.items[edge]:
                    self.action.items[edge], self.cost.items[edge] = action, cost
                return True
        return False
