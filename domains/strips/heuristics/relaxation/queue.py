"""The queue of Dijkstra's algorithm, where costs are whole."""

from plansearch.engine.containers.vector import filled, ints

BUCKETS = 1024


class CostQueue:
    """A priority queue of facts by whole costs. After `pop`, `cost` is that of the fact returned.

    Each cost below `BUCKETS` has a stack of its own, linked through one array (Dial 1969). Higher costs go to
    a binary heap. A fact may be in the queue several times.
    """

    def __init__(self, capacity: int) -> None:
        """There may be `capacity` pushes between two times that the queue is empty."""
        self.cost = 0
        self._tops = ints(BUCKETS, -1)
        self._below, self._facts = ints(capacity), ints(capacity)
        self._pushed = self._waiting = 0
        self._lowest = BUCKETS
        self._heap_costs, self._heap_facts = filled("q", capacity), ints(capacity)
        self._heap_size = 0

    def push(self, fact: int, cost: int) -> None:
        if cost >= BUCKETS:
            self._heap_size += 1
            self._sift_up(self._heap_size - 1, fact, cost)
            return
        self._facts[self._pushed], self._below[self._pushed] = fact, self._tops[cost]
        self._tops[cost] = self._pushed
        self._pushed += 1
        self._waiting += 1
        self._lowest = min(self._lowest, cost)

    def pop(self) -> int:
        """A fact of the lowest cost, or -1."""
        if self._waiting == 0:
            self._pushed, self._lowest = 0, BUCKETS
            return self._pop_heap() if self._heap_size else -1
        while self._tops[self._lowest] < 0:
            self._lowest += 1
        entry = self._tops[self._lowest]
        self._tops[self._lowest] = self._below[entry]
        self._waiting -= 1
        self.cost = self._lowest
        return self._facts[entry]

    def clear(self) -> None:
        self._heap_size = 0
        while self.pop() >= 0:
            pass

    def _pop_heap(self) -> int:
        fact, self.cost = self._heap_facts[0], self._heap_costs[0]
        self._heap_size -= 1
        hole, child = 0, 1
        while child < self._heap_size:
            child += self._heap_costs[child + 1] < self._heap_costs[child]
            self._heap_costs[hole], self._heap_facts[hole] = self._heap_costs[child], self._heap_facts[child]
            hole, child = child, 2 * child + 1
        if hole != self._heap_size:
            self._sift_up(hole, self._heap_facts[self._heap_size], self._heap_costs[self._heap_size])
        return fact

    def _sift_up(self, hole: int, fact: int, cost: int) -> None:
        while hole > 0 and self._heap_costs[(hole - 1) >> 1] > cost:
            parent = (hole - 1) >> 1
            self._heap_costs[hole], self._heap_facts[hole] = self._heap_costs[parent], self._heap_facts[parent]
            hole = parent
        self._heap_costs[hole], self._heap_facts[hole] = cost, fact
