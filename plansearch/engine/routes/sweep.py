"""A* that pauses once the cost of the node in question is known, and resumes for the next (Silver 2005).

It heads for one target, so costs near the way there come cheaply, but any node may be asked about.

Nodes are queued by g + h rounded down to a *bucket*, which makes the queue fast, and are queued again whenever their g
falls (Meyer and Sanders 2003). A cost is final once the queue has passed that node's g + h by more than h can be off.
So the costs are exact however coarse the buckets and the bounds are: those only decide how much work is done.
"""

import math
from array import array
from collections.abc import Sequence

from plansearch.engine import costs
from plansearch.engine.containers.buckets import BucketQueue
from plansearch.engine.containers.vector import IntVector, filled
from plansearch.engine.limits import budget
from plansearch.engine.routes.landmarks import Landmarks
from plansearch.engine.routes.network import Network

INFINITY = float("inf")
NO_TARGET = -1
BUCKET = 0.5  # of a typical edge's cost
UNITS_PER_EDGE = 1024  # how finely landmarks count
TINY = 2.0**-400  # dividing by no less than this, twice, cannot overflow
MARGIN = 1 + 2.0**-40  # for the rounding in g + h


class Sweep:
    def __init__(self, network: Network) -> None:
        self.network = network
        # A power of two, so that whole costs fall on the edges of buckets.
        self._scale = 2.0 ** -math.floor(math.log2(max(network.typical_cost(), TINY)))
        self.landmarks = Landmarks(network, 1 / (self._scale * UNITS_PER_EDGE))
        self.costs: array[float] = filled("d", network.size, INFINITY)
        self.reached = IntVector()  # the nodes whose cost is finite
        self._errors = filled("d", network.size)  # what rounding has left out of each cost
        self._is_waiting = filled("B", network.size)
        self.begin((), NO_TARGET, False)

    def begin(self, sources: Sequence[int], target: int, backward: bool) -> None:
        """Forget the last search, in time proportional to what it reached, and set out from `sources`."""
        self._target, self._backward = target, backward
        for index in range(self.reached.size):
            self.costs[self.reached.items[index]] = INFINITY
        self.reached.size = self._expanded = 0
        self._queue, self._bucket, self._passed = BucketQueue(), BUCKET, 0.0
        if target >= 0 and sources:
            self.landmarks.aim(sources[0], target, backward)
        for source in sources:
            self._lower(source, 0.0, 0.0)

    def cost(self, node: int) -> float:
        """The cost between the nearest source and `node`."""
        ahead = self._bound(node) + 2 * self.landmarks.unit
        while self._passed < (self.costs[node] + ahead) * MARGIN:
            self._step()
        return self.costs[node]

    def finish(self) -> None:
        """Find all costs."""
        while not self.is_finished():
            self._step()

    def is_finished(self) -> bool:
        return self._passed == INFINITY

    def _step(self) -> None:
        budget.tick()
        node = self._queue.pop()
        self._passed = INFINITY if node < 0 else max(self._passed, self._queue.popped_major / self._scale)
        if node >= 0 and self._is_waiting[node]:
            self._expand(node)

    def _expand(self, node: int) -> None:
        self._is_waiting[node] = False
        cost = self.costs[node]
        for edge in range(self.network.list_edges(node, self._backward)):
            end, total = self.network.ends[edge], cost + self.network.costs[edge]
            if total < self.costs[end]:
                # The sums must not drift, or equally good ways would not tie in the search that uses them.
                error = self._errors[node] + costs.rounding_error(cost, self.network.costs[edge])
                self._lower(end, total + error, error - ((total + error) - total))
        self._expanded += 1
        if self._expanded > 2 * self.reached.size:  # many edges here are far shorter than a bucket
            self._bucket, self._expanded = max(self._bucket / 16, TINY), self.reached.size

    def _lower(self, node: int, cost: float, error: float) -> None:
        if cost < self.costs[node]:
            if self.costs[node] == INFINITY:
                self.reached.append(node)
            self.costs[node], self._errors[node], self._is_waiting[node] = cost, error, True
            rank = (cost + self._bound(node)) * self._scale
            self._queue.push(node, math.floor(rank / self._bucket) * self._bucket, 0.0)

    def _bound(self, node: int) -> float:
        if self._target < 0:
            return 0.0
        return max(self.network.least_cost(node, self._target), self.landmarks.bound(node))
