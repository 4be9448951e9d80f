"""Depth-first search within a threshold on g + h, without a table: the inner loop of IDA*."""

from plansearch.engine import costs
from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.containers.vector import FloatVector, IntVector
from plansearch.engine.edges import EdgeStack
from plansearch.engine.limits.budget import LimitReached
from plansearch.engine.loops.loop import Loop, Statistics
from plansearch.engine.space import Space

INFINITY = float("inf")
MAX_COST = costs.MAX_COST
PARENT, ROOT = 0, 1  # the edges that lead to the first state of a dive, and to the state before it


class DivingLoop(Loop):
    """At depth d the path has expanded a state whose successors are the edges from `_first[d]` to `_first[d + 1]`.

    Of those, `_next[d]` is the next to try, so the path goes on through the one before it.
    """

    def __init__(self, space: Space, nodes: Nodes, statistics: Statistics) -> None:
        Loop.__init__(self, space, nodes, statistics)
        self._threshold = self._next_threshold = 0.0
        self._cut_off = True  # whether the threshold has kept the search from some state
        self._edges = EdgeStack()
        self._allowance = 0  # how many more states the dives may expand
        self._depth = 0
        self._first, self._next, self._before = IntVector(), IntVector(), IntVector()
        self._g, self._lost = FloatVector(), FloatVector()  # by depth; the second is what rounding took from the first

    def _dive(self, root: int) -> None:
        """Search below `root`, until nothing is left, the allowance is spent, or the next edge leads to a goal."""
        self.nodes.close(root)
        parent = self.nodes.parent.items[root]
        self._edges.put(PARENT, parent if parent >= 0 else root)
        self._edges.put(ROOT, root)
        self._depth = 0
        self._descend(ROOT, PARENT, ROOT + 1, self.nodes.g(root), 0.0)
        while self._depth and self._allowance > 0:
            depth = self._depth - 1
            edge, top = self._next.items[depth], self._first.items[depth + 1]
            if edge == top:
                self._depth = depth
                continue
            cost = self._edges.cost(edge)
            if cost < INFINITY and not self._edges.meet(edge, self._before.items[depth]):
                cost = min(cost, MAX_COST)
                g = self._g.items[depth] + cost
                lost = self._lost.items[depth] + costs.rounding_error(self._g.items[depth], cost)
                if self._is_wanted(edge, g + lost):
                    if self._edges.is_goal(edge):
                        self._allowance = 0
                        return
                    self._descend(edge, self._next.items[depth - 1] - 1 if depth else ROOT, top, g, lost)
            self._next.items[depth] = edge + 1

    def _descend(self, edge: int, before: int, top: int, g: float, lost: float) -> None:
        """Expand the state at the end of `edge`. The edge `before` leads to its parent."""
        if self.statistics.expanded == self.statistics.max_expansions:
            raise LimitReached("incomplete")
        self.statistics.expanded += 1
        self._allowance -= 1
        depth = self._depth
        if depth + 2 > self._first.size:
            for vector in (self._first, self._next, self._before, self._g, self._lost):
                vector.resize(2 * depth + 2)
        self._first.items[depth] = self._next.items[depth] = top
        self._first.items[depth + 1] = self._edges.expand(edge, top)
        self._before.items[depth], self._g.items[depth], self._lost.items[depth] = before, g, lost
        self.statistics.generated += self._first.items[depth + 1] - top
        self._depth += 1

    def _is_wanted(self, edge: int, g: float) -> bool:
        self.statistics.evaluated += self.nodes.width
        f = g + self._edges.estimate(edge)
        if f >= self._next_threshold and self._cut_off:  # most edges: they have nothing new to tell
            return False
        return self._is_within_bound(f if self.proves_bounds else g) and self._is_within_threshold(f)

    def _is_within_threshold(self, f: float) -> bool:
        if f <= self._threshold or not costs.cheaper(self._threshold, f):
            return True
        self._next_threshold = min(self._next_threshold, f)
        self._cut_off = True
        return False

    def _step_cost(self, edge: int) -> float:
        return min(self._edges.cost(edge), MAX_COST)
