"""Lower bounds from landmarks (Goldberg and Harrelson 2005).

If the costs from a landmark L to all nodes are known, the triangle inequality gives cost(a, b) >= cost(L, b) -
cost(L, a), and likewise for costs to L. The bound is tight when L lies behind a, so landmarks are spread far apart,
and each search consults only the few that bound its whole trip best.

The tables hold whole multiples of `unit`, rounded down, so a bound may be up to one unit too high. Capping them at
`FAR` keeps the inequality, and also stands for "no way".
"""

from array import array

from plansearch.engine.containers.vector import IntVector, ints
from plansearch.engine.routes.network import Neighbours, Network

FAR = 1 << 30
MAX_COUNT, ACTIVE = 8, 4
MAX_TABLE_ENTRIES = 1 << 26  # of four bytes
UNREACHED = -1


class Landmarks:
    def __init__(self, network: Network, unit: float) -> None:
        self.unit = unit
        self.count = 0
        self._network = network
        self._tables = IntVector()  # one after another, each with a cost for every node
        self._nearest = IntVector()  # by node: its least cost in any table
        self._active = 0
        self._offsets, self._signs, self._at_target = ints(ACTIVE), ints(ACTIVE), ints(ACTIVE)

    def is_full(self) -> bool:
        return self.count >= min(MAX_COUNT, MAX_TABLE_ENTRIES // self._network.size)

    def is_backward(self, landmark: int) -> bool:
        """Whether its table has the costs to it. The two kinds alternate."""
        return landmark % 2 == 0

    def choose(self, wanted: int) -> int:
        """The next landmark: `wanted` if none so far is connected to it, and else the node farthest from them all."""
        if self.count == 0 or self._nearest.items[wanted] == UNREACHED:
            return wanted
        farthest = 0
        for node in range(self._network.size):
            if self._nearest.items[node] > self._nearest.items[farthest]:
                farthest = node
        return farthest

    def add(self, costs: "array[float]") -> None:
        """Keep the next landmark's costs."""
        size = self._network.size
        self._nearest.resize(size)
        self._tables.resize((self.count + 1) * size)
        for node in range(size):
            units = int(min(costs[node] / self.unit, FAR))
            self._tables.items[self.count * size + node] = units
            nearest = self._nearest.items[node] if self.count else UNREACHED
            if units < FAR and (nearest == UNREACHED or units < nearest):
                nearest = units
            self._nearest.items[node] = nearest
        self.count += 1

    def derive(self, node: int, edges: Neighbours, count: int) -> None:
        """In a symmetric network, `node` now has these edges, and lies on no way between others.

        Its costs are rounded twice, so a bound to it may be up to two units too high.
        """
        for landmark in range(self.count):
            offset, units = landmark * self._network.size, float(FAR)
            for edge in range(count):
                units = min(units, self._tables.items[offset + edges.ends[edge]] + edges.costs[edge] / self.unit)
            self._tables.items[offset + node] = int(units)

    def aim(self, source: int, target: int, backward: bool) -> None:
        """Pick the landmarks for a search from `source` to `target`, which may follow the edges backward."""
        ranked = []
        for landmark in range(self.count):
            offset = landmark * self._network.size
            gap = self._tables.items[offset + source] - self._tables.items[offset + target]
            is_rising = gap > 0 if self._network.is_symmetric else self.is_backward(landmark) != backward
            sign = 1 if is_rising else -1
            ranked.append((-sign * gap, offset, sign))
        ranked.sort()
        self._active = min(self.count, ACTIVE)
        for index in range(self._active):
            _, self._offsets[index], self._signs[index] = ranked[index]
            self._at_target[index] = self._tables.items[self._offsets[index] + target]

    def bound(self, node: int) -> float:
        """The least that the rest of that search can cost from `node`."""
        units = 0
        for index in range(self._active):
            gap = self._tables.items[self._offsets[index] + node] - self._at_target[index]
            units = max(units, self._signs[index] * gap)
        return units * self.unit
