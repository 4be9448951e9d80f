"""Growing arrays of C numbers.

A compiled memoryview cannot grow, so a vector lets go of its view, extends the array behind it, and takes a
new view. A large one grows by a 32nd, through `realloc`, which moves the pages of a large block without copying
them: the peak never doubles. Reach `items` through the vector every time; a kept view blocks growth.
"""

from array import array
from typing import Any

from plansearch.engine.limits import budget

MIN_GROWTH = 64
SMALL = 1 << 15  # items; so far a vector doubles
_FIRST_BLOCKS = {code: array(code, [0]) * MIN_GROWTH for code in "BiQd"}  # a copy is the quickest way to a new array


def ints(size: int, value: int = 0) -> "array[int]":
    """A fixed array for an `int[::1]`, charged to the memory limit."""
    return filled("i", size, value)


def filled(typecode: str, size: int, value: float = 0) -> "array[Any]":
    """A fixed array of any type, charged to the memory limit."""
    one = array(typecode, [value])
    budget.charge(size * one.itemsize)
    return one * size


class Vector:
    """The growth that all vectors share. Lower `size` to drop items; items never written are zero."""

    def __init__(self, typecode: str, capacity: int = 0) -> None:
        self.size = 0
        self.capacity = max(capacity, MIN_GROWTH)
        self._storage: array[Any] = filled(typecode, capacity) if capacity > MIN_GROWTH else _FIRST_BLOCKS[typecode][:]
        self._view(self._storage)

    def __len__(self) -> int:
        return self.size

    def resize(self, size: int) -> None:
        if size > self.capacity:
            self._grow(size)
        self.size = size

    def to_array(self) -> "array[Any]":
        return self._storage[: self.size]

    def _grow(self, needed: int) -> None:
        extra = max(needed - self.capacity, self.capacity // 32 + min(self.capacity, SMALL))
        budget.charge(extra * self._storage.itemsize)
        self._view(array(self._storage.typecode))
        try:
            self._storage.frombytes(bytes(extra * self._storage.itemsize))
        finally:
            self._view(self._storage)
        self.capacity += extra

    def _view(self, storage: "array[Any]") -> None:
        raise NotImplementedError


class ByteVector(Vector):
    """Unsigned 8-bit integers."""

    def __init__(self) -> None:
        Vector.__init__(self, "B")

    def append(self, item: int) -> None:
        if self.size == self.capacity:
            self._grow(self.size + 1)
        self.items[self.size] = item
        self.size += 1

    def _view(self, storage: "array[int]") -> None:
        self.items = storage


class IntVector(Vector):
    """Signed 32-bit integers."""

    def __init__(self, capacity: int = 0) -> None:
        Vector.__init__(self, "i", capacity)

    def append(self, item: int) -> None:
        if self.size == self.capacity:
            self._grow(self.size + 1)
        self.items[self.size] = item
        self.size += 1

    def _view(self, storage: "array[int]") -> None:
        self.items = storage


class WordVector(Vector):
    """Unsigned 64-bit integers."""

    def __init__(self, capacity: int = 0) -> None:
        Vector.__init__(self, "Q", capacity)

    def append(self, item: int) -> None:
        if self.size == self.capacity:
            self._grow(self.size + 1)
        self.items[self.size] = item
        self.size += 1

    def _view(self, storage: "array[int]") -> None:
        self.items = storage


class FloatVector(Vector):
    """Doubles."""

    def __init__(self) -> None:
        Vector.__init__(self, "d")

    def append(self, item: float) -> None:
        if self.size == self.capacity:
            self._grow(self.size + 1)
        self.items[self.size] = item
        self.size += 1

    def _view(self, storage: "array[float]") -> None:
        self.items = storage
