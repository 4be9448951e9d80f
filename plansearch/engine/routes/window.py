"""A priority queue for whole keys that never fall (Dial 1969), last in first out among equals.

The keys of a *window* each have a linked list, so that a push or a pop is a few instructions. Items beyond it wait in
a heap until the window is empty and moves on.
"""

from plansearch.engine.containers.buckets import BucketQueue
from plansearch.engine.containers.vector import IntVector, ints

WIDTH = 4096
NONE = -1


class WindowQueue:
    def __init__(self) -> None:
        self._firsts = ints(WIDTH, NONE)  # by key, from `_base` on
        self._links = IntVector()  # for each link: item, next link
        self._beyond = BucketQueue()
        self._cursor = self._last = 0  # only the lists between these can hold anything
        self.clear()

    def clear(self) -> None:
        for slot in range(self._cursor, self._last + 1):
            self._firsts[slot] = NONE
        while self._beyond.pop() >= 0:
            pass
        self._base, self._spare = 0.0, NONE
        self._cursor = self._last = self._links.size = 0

    def key(self) -> float:
        """That of the item popped last."""
        return self._base + self._cursor

    def push(self, item: int, key: float) -> None:
        """A key that has been passed counts as the present one."""
        if key - self._base >= WIDTH:
            self._beyond.push(item, key, 0.0)
            return
        slot, link = int(max(key - self._base, self._cursor)), self._spare
        if link == NONE:
            link = self._links.size
            self._links.resize(link + 2)
        else:
            self._spare = self._links.items[link + 1]
        self._links.items[link], self._links.items[link + 1] = item, self._firsts[slot]
        self._firsts[slot], self._last = link, max(self._last, slot)

    def pop(self) -> int:
        """Remove and return an item with the least key; -1 if there is none."""
        while self._firsts[self._cursor] == NONE:
            if self._cursor < self._last:
                self._cursor += 1
            elif not self._move_window():
                return NONE
        link = self._firsts[self._cursor]
        self._firsts[self._cursor], self._links.items[link + 1] = self._links.items[link + 1], self._spare
        self._spare = link
        return self._links.items[link]

    def _move_window(self) -> bool:
        """Returns whether any item is left."""
        item = self._beyond.pop()
        if item < 0:
            return False
        self._base, self._cursor, self._last = self._beyond.popped_major, 0, 0
        while item >= 0:
            self.push(item, self._beyond.popped_major)
            item = self._beyond.pop() if self._beyond.popped_major - self._base < WIDTH else NONE
        return True
