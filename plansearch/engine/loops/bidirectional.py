"""Search from the start and from the goals at once, until no plan can be cheaper than the best meeting.

With consistent heuristics this is BAE* (Sadhukhan 2013; Alcázar et al. 2020). A state's priority is its g + h, plus
the amount by which the other side's heuristic underestimates its g. No plan left costs less than the mean of the
two sides' least priorities, whichever side moves; so the side with fewer open states does. Without heuristics that is
Dijkstra's algorithm from both ends.

Otherwise it is MM (Holte et al. 2016). The priority is the larger of g + h and 2g, the side with the lower one
moves, and no plan left costs less than that.
"""

from collections.abc import Iterable

from plansearch.engine import costs
from plansearch.engine.containers.buckets import BucketQueue
from plansearch.engine.containers.frontier import Frontier
from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.loops.best_first import BestFirstLoop
from plansearch.engine.loops.loop import Statistics
from plansearch.engine.space import Space

INFINITY = float("inf")


class Priorities(Frontier):
    """The first estimate of `nodes` is towards the other end, and the second, if any, towards this side's own."""

    def __init__(self, nodes: Nodes, is_consistent: bool) -> None:
        self._nodes, self._is_consistent = nodes, is_consistent
        self._queue = BucketQueue()
        self.size = 0

    def push(self, item: int, state: int, g: float, preferred: bool) -> None:
        h = self._nodes.estimate(state, 0)
        rank = 2 * g + h - self._nodes.estimate(state, 1) if self._is_consistent else g + max(g, h)
        self._queue.push(item, rank, h)
        self.size += 1

    def pop(self) -> int:
        self.size = max(self.size - 1, 0)
        return self._queue.pop()

    def least(self) -> float:
        """No open state has a lower priority. The first item may be stale, which errs on the safe side."""
        return self._queue.first_major()


class Side(BestFirstLoop):
    """One of the two searches. Their spaces share the states' ids."""

    def __init__(self, space: Space, nodes: Nodes, statistics: Statistics, is_consistent: bool) -> None:
        self.priorities = Priorities(nodes, is_consistent)
        BestFirstLoop.__init__(self, space, nodes, statistics, self.priorities)
        self.opposite = nodes  # the other side's table, once there is one
        self.meeting = -1  # where this side last met the other on a better plan

    def add_root(self, state: int) -> None:
        self.nodes.cover(state)
        self._arrive(-1, -1, state, 0.0)

    def step(self) -> int:
        """Take the first item, and expand its state if that is still worth it. Returns the state, or -1."""
        state = self.frontier.pop()
        if not self.nodes.is_open(state):
            return -1
        if not self._is_promising(state):
            self.nodes.shelve(state)
            return -1
        self._expand(state)
        return state

    def _generate(self, parent: int, action: int, cost: float) -> None:
        self._arrive(parent, action, self._reach(parent, action), cost)

    def _arrive(self, parent: int, action: int, state: int, cost: float) -> None:
        self._push(parent, action, state, cost)
        if state < self.opposite.size and self._is_within_bound(total := self.nodes.g(state) + self.opposite.g(state)):
            self.meeting, self.cost_bound = state, total

    def _raise_bound(self, bound: float) -> None:
        """One side proves nothing: the estimate of one goal, say, is no bound for the others."""


class BidirectionalLoop:
    """`step_cost` is the least that an edge costs, if that is known and the search is blind; else 0."""

    def __init__(self, forward: Side, backward: Side, is_consistent: bool, step_cost: float) -> None:
        self.forward, self.backward = forward, backward
        self.forward.opposite, self.backward.opposite = self.backward.nodes, self.forward.nodes
        self._is_consistent, self._step_cost = is_consistent, step_cost
        self.meeting = -1  # on the best plan
        self.stray_goal = -1  # a goal that the forward side found, although it is no root of the backward one
        self.bound = 0.0  # no plan costs less, but for the best one found

    def run(self, goals: Iterable[int]) -> None:
        forward, backward, statistics = self.forward, self.backward, self.forward.statistics
        forward.add_root(forward.space.start())
        for goal in goals:
            backward.add_root(goal)
        self._share(backward, forward)
        while costs.cheaper(bound := self._bound(), forward.cost_bound):
            statistics.lower_bound = max(statistics.lower_bound, bound)
            if not self._is_forward_next():
                backward.step()
                self._share(backward, forward)
            elif (state := forward.step()) >= 0:
                self._share(forward, backward)
                if forward.space.is_goal(state) and not (state < backward.nodes.size and backward.nodes.g(state) == 0):
                    self.stray_goal = state
                    return
        self.bound = min(bound, self._least_pruned())

    def _bound(self) -> float:
        ahead, behind = self.forward.priorities.least(), self.backward.priorities.least()
        if self._is_consistent or max(ahead, behind) == INFINITY:
            return (ahead + behind) / 2 + self._step_cost
        return min(ahead, behind)

    def _least_pruned(self) -> float:
        """A side that ran out of states, and cut none off, has shown alone that there is no plan."""
        ahead, behind = self.forward, self.backward
        if (ahead.priorities.size == 0 and ahead.least_pruned == INFINITY) or (
            behind.priorities.size == 0 and behind.least_pruned == INFINITY
        ):
            return INFINITY
        return min(ahead.least_pruned, behind.least_pruned)

    def _is_forward_next(self) -> bool:
        ahead, behind = self.forward.priorities, self.backward.priorities
        return ahead.size <= behind.size if self._is_consistent else ahead.least() <= behind.least()

    def _share(self, side: Side, other: Side) -> None:
        if side.cost_bound < other.cost_bound:
            self.meeting, other.cost_bound = side.meeting, side.cost_bound
