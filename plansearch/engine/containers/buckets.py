"""A priority queue of ints with two-part keys, first in first out among equals.

A search has few distinct keys when costs are whole, and many when they are not. One structure serves both: a
binary heap of *buckets*, each a linked list of items with the same key. A small direct-mapped cache finds the
newest bucket of a key. On a miss a new bucket is opened, even if an older one has that key; the older one
never grows again and sorts first, so the order is exact. With few keys a push or a pop takes constant time,
and with many this is an ordinary heap.

States that are generated one after another often share a key. A link may hold the end of a *run*, as a
negative number: it continues the item before it, one by one, so that a run takes two links however long it is.
"""

from collections.abc import Iterator
from heapq import heappop, heappush

from plansearch.engine.containers.vector import FloatVector, IntVector, ints

INFINITY = float("inf")
CACHE_MASK = 4095
NONE = -1


def _run_to(last: int) -> int:
    return ~last


def _is_run(entry: int) -> bool:
    return entry < 0


def _last_of(entry: int) -> int:
    """The last item that a link stands for."""
    return ~entry if _is_run(entry) else entry


class BucketQueue:
    def __init__(self) -> None:
        self._heap = IntVector()
        self._keys = FloatVector()  # for each bucket: major key, minor key, age
        self._ends = IntVector()  # for each bucket: first link, last link
        self._links = IntVector()  # for each link: item, next link
        self._spare_buckets = IntVector()
        self._spare_link = NONE
        self._recent = ints(CACHE_MASK + 1, NONE)
        self._age = 0.0
        self.popped_major = 0.0

    def push(self, item: int, major: float, minor: float) -> None:
        slot = int(min(abs(major) * 1237.0 + abs(minor) * 61.0, 1e18))
        bucket = self._recent[slot & CACHE_MASK]
        if bucket != NONE and self._has_key(bucket, major, minor):
            tail = self._ends.items[2 * bucket + 1]
            entry = self._links.items[2 * tail]
            continues = item == _last_of(entry) + 1
            if continues and _is_run(entry):
                link = tail
                self._links.items[2 * tail] = _run_to(item)
            else:
                link = self._new_link(_run_to(item) if continues else item)
                self._links.items[2 * tail + 1] = link
        else:
            link = self._new_link(item)
            bucket = self._new_bucket(major, minor)
            self._recent[slot & CACHE_MASK] = bucket
            self._ends.items[2 * bucket] = link
        self._ends.items[2 * bucket + 1] = link

    def pop(self) -> int:
        """Remove and return the first item; -1 if there is none."""
        if self._heap.size == 0:
            return NONE
        bucket = self._heap.items[0]
        self.popped_major = self._keys.items[3 * bucket]
        link = self._ends.items[2 * bucket]
        item, following = self._links.items[2 * link], self._links.items[2 * link + 1]
        if following != NONE and _is_run(self._links.items[2 * following]):
            if _last_of(self._links.items[2 * following]) > item + 1:
                self._links.items[2 * link] = item + 1
                return item
            self._links.items[2 * following] = item + 1
        self._ends.items[2 * bucket] = following
        self._links.items[2 * link + 1] = self._spare_link
        self._spare_link = link
        if self._ends.items[2 * bucket] == NONE:
            self._spare_buckets.append(bucket)
            self._remove_top()
        return item

    def first_major(self) -> float:
        """The major key of the first item; infinite if there is none."""
        return self._keys.items[3 * self._heap.items[0]] if self._heap.size else INFINITY

    def __iter__(self) -> Iterator[int]:
        """The items in the order in which they would be popped."""
        ahead = [self._rank(0)] if self._heap.size else []
        while ahead:
            position = heappop(ahead)[1]
            link, item = self._first_link(position), 0
            while link != NONE:
                previous, item = item, self._links.items[2 * link]
                yield from range(previous + 1, _last_of(item) + 1) if _is_run(item) else [item]
                link = self._links.items[2 * link + 1]
            for child in range(2 * position + 1, min(2 * position + 3, self._heap.size)):
                heappush(ahead, self._rank(child))

    def _first_link(self, position: int) -> int:
        return self._ends.items[2 * self._heap.items[position]]

    def _rank(self, position: int) -> tuple[list[float], int]:
        return [self._keys.items[3 * self._heap.items[position] + part] for part in range(3)], position

    def _new_link(self, item: int) -> int:
        link = self._spare_link
        if link == NONE:
            link = self._links.size >> 1
            self._links.resize(self._links.size + 2)
        else:
            self._spare_link = self._links.items[2 * link + 1]
        self._links.items[2 * link] = item
        self._links.items[2 * link + 1] = NONE
        return link

    def _has_key(self, bucket: int, major: float, minor: float) -> bool:
        return (
            self._ends.items[2 * bucket] != NONE
            and self._keys.items[3 * bucket] == major
            and self._keys.items[3 * bucket + 1] == minor
        )

    def _new_bucket(self, major: float, minor: float) -> int:
        if self._spare_buckets.size:
            self._spare_buckets.size -= 1
            bucket = self._spare_buckets.items[self._spare_buckets.size]
        else:
            bucket = self._heap.size
            self._keys.resize(3 * bucket + 3)
            self._ends.resize(2 * bucket + 2)
        self._age += 1.0
        self._keys.items[3 * bucket] = major
        self._keys.items[3 * bucket + 1] = minor
        self._keys.items[3 * bucket + 2] = self._age
        self._heap.append(bucket)
        self._sift_up(self._heap.size - 1, bucket)
        return bucket

    def _remove_top(self) -> None:
        # Sink the hole to a leaf, then raise the last bucket from there: about half the comparisons.
        self._heap.size -= 1
        hole = 0
        while 2 * hole + 1 < self._heap.size:
            child = 2 * hole + 1
            sibling = min(child + 1, self._heap.size - 1)
            if self._precedes(self._heap.items[sibling], self._heap.items[child]):
                child = sibling
            self._heap.items[hole] = self._heap.items[child]
            hole = child
        self._sift_up(hole, self._heap.items[self._heap.size])

    def _sift_up(self, hole: int, bucket: int) -> None:
        while hole and self._precedes(bucket, self._heap.items[(hole - 1) >> 1]):
            self._heap.items[hole] = self._heap.items[(hole - 1) >> 1]
            hole = (hole - 1) >> 1
        self._heap.items[hole] = bucket

    def _precedes(self, bucket: int, other: int) -> bool:
        part = 0
        while part < 2 and self._keys.items[3 * bucket + part] == self._keys.items[3 * other + part]:
            part += 1
        return self._keys.items[3 * bucket + part] < self._keys.items[3 * other + part]
