"""Costs to the goals of one query after another, with what earlier queries have shown to be worth keeping.

Nothing is prepared in advance. A search that runs dry has found a connected component, which is noted. Long searches
earn credit, and each time that amounts to half the network, a search of all of it makes a new landmark. So preparing
costs at most twice what the queries have. Neither changes a cost.
"""

import math
import time
from collections.abc import Sequence

from plansearch.engine.containers.vector import IntVector
from plansearch.engine.limits import budget
from plansearch.engine.limits.budget import LimitReached
from plansearch.engine.routes.network import Network
from plansearch.engine.routes.sweep import NO_NODE, Sweep

INFINITY = float("inf")
MAX_LANDMARKS = 8
MAX_TABLE_ENTRIES = 1 << 26  # of four bytes
SECONDS_PER_NODE = 1e-6  # ten times what a landmark takes
MIXED = -1


class Router:
    """Gives costs to the ends that it is aimed at, or with `backward` false, from them."""

    def __init__(self, network: Network, backward: bool = True) -> None:
        self.sweep = Sweep(network)
        self._network, self._backward = network, backward
        self._max_landmarks = min(MAX_LANDMARKS, MAX_TABLE_ENTRIES // network.size)
        self._credit = 0.0
        self._ends: Sequence[int] | None = None
        self._components = IntVector()  # by node, once there are any: nodes with different numbers are not connected
        self._component = MIXED  # that of the ends
        self._last_component = 0

    def aim(self, ends: Sequence[int], other_end: int) -> None:
        """Begin a query. The nodes asked about will mostly lie between `ends` and `other_end`."""
        if ends == self._ends:
            return
        if self.sweep.reached.size:
            self._note_component()
            self._buy_landmark()
        self.sweep.begin(ends, other_end, self._backward)
        self._component = self._shared_component(ends)
        self._ends = ends

    def cost(self, node: int) -> float:
        if self._component != MIXED and self._components.items[node] != self._component:
            return INFINITY
        return self.sweep.cost(node)

    def next_node(self, node: int) -> int:
        """The neighbour on a cheapest way between `node` and the ends; -1 at an end, or if there is no way."""
        return -1 if self.cost(node) == INFINITY else self.sweep.parents[node]

    def _shared_component(self, nodes: Sequence[int]) -> int:
        if self._components.size == 0:
            return MIXED
        found = {self._components.items[node] for node in nodes}
        return found.pop() if len(found) == 1 else MIXED

    def _note_component(self) -> None:
        if not (self._network.is_two_way and self.sweep.is_finished()):
            return
        self._components.resize(self._network.size)
        self._last_component += 1
        for index in range(self.sweep.reached.size):
            self._components.items[self.sweep.reached.items[index]] = self._last_component

    def _buy_landmark(self) -> None:
        size, landmarks = self._network.size, self.sweep.landmarks
        # No landmark could make a search much smaller than a strip across the network.
        self._credit += max(self.sweep.reached.size - 2 * math.sqrt(size), 0.0)
        if self._credit < size / 2 or landmarks.count >= self._max_landmarks:
            return
        if _seconds_left() < size * SECONDS_PER_NODE:
            return
        self._credit -= size / 2
        try:
            landmark = landmarks.choose(self.sweep.reached.items[0])
            self.sweep.begin((landmark,), NO_NODE, landmarks.is_backward(landmarks.count))
            self.sweep.finish()
            self._note_component()
            landmarks.add(self.sweep.costs)
        except LimitReached as limit:
            if limit.status != "memory-limit":
                raise
            self._max_landmarks = 0  # the query itself may still fit


def _seconds_left() -> float:
    deadline, active = INFINITY, budget.current()
    while active is not None:
        deadline, active = min(deadline, active.deadline), active.outer
    return deadline - time.monotonic()
