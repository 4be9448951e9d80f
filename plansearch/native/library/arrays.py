"""NumPy's arrays, which are read where they are."""

import math
from typing import Any

import numpy as np

from plansearch.native.kinds import plain
from plansearch.native.library.memory import number_at, position_of
from plansearch.native.library.primitives import as_record, is_record, make, refuse
from plansearch.native.library.registry import FUNCTIONS, primitive, stands_for
from plansearch.native.library.sequences import positions
from plansearch.native.translation.flow import Obstacle

ONLY_POSITIONS = True


def _indexed(array: Any, address: int, shape: Any, strides: Any, key: Any, axis: int) -> Any:
    """`shape` and `strides` are of the axes that slices have kept so far."""
    if not key:
        shape, strides = shape + array.shape[axis:], strides + array.strides[axis:]
        return make(np.ndarray, array._sample, address, shape, strides) if shape else number_at(address, array._sample)
    index, length, stride = key[0], array.shape[axis], array.strides[axis]
    if isinstance(index, slice):
        kept = positions(index, length)
        return _indexed(
            array, address + kept.start * stride, (*shape, len(kept)), (*strides, kept.step * stride), key[1:], axis + 1
        )
    if isinstance(index, (list, tuple, np.ndarray)):
        refuse("an array as the index of an array", "loop over its items")
    assert not isinstance(index, bool)
    return _indexed(array, address + position_of(index, length) * stride, shape, strides, key[1:], axis + 1)


@stands_for(np.ndarray)
class Arrays:
    def __len__(self: Any) -> Any:
        return self.shape[0]

    def __getitem__(self: Any, key: Any) -> Any:
        if not isinstance(key, tuple):
            key = (key,)
        return _indexed(self, self._address, (), (), key if is_record(key) else as_record(key, len(self.shape)), 0)

    def __iter__(self: Any) -> Any:
        return (self[position] for position in range(len(self)))

    def __contains__(self: Any, wanted: Any) -> bool:
        assert isinstance(wanted, (int, float, np.number, str))
        return wanted in self.flat

    @property
    def flat(self: Any) -> Any:
        return iter(self) if len(self.shape) == 1 else (item for row in self for item in row.flat)

    @property
    def ndim(self: Any) -> int:
        return len(self.shape)

    @property
    def size(self: Any) -> Any:
        return math.prod(self.shape)

    @property
    def T(self: Any) -> Any:  # noqa: N802
        return make(np.ndarray, self._sample, self._address, self.shape[::-1], self.strides[::-1])

    def tolist(self: Any) -> Any:
        return [item.item() for item in self] if len(self.shape) == 1 else [row.tolist() for row in self]

    def min(self: Any) -> Any:
        return min(self.flat)

    def max(self: Any) -> Any:
        return max(self.flat)

    def any(self: Any) -> Any:
        return np.bool_(any(self.flat))

    def all(self: Any) -> Any:
        return np.bool_(all(self.flat))

    def sum(self: Any) -> Any:
        if not isinstance(self._sample, (np.signedinteger, np.bool_)):  # NumPy adds floats in an order of its own
            refuse("the sum of an array of floats or unsigned ints", "use Python's sum")
        return np.int64(sum(int(item) for item in self.flat))


@stands_for(np.bool_, np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32, np.float32, np.float64)
class Scalars:
    def item(self: Any) -> Any:
        return bool(self) if isinstance(self, np.bool_) else float(self) if isinstance(self, np.floating) else int(self)


def _reduction(name: str) -> Any:
    def reduce(code: Any, array: Any) -> Any:
        if plain(array.kind).cls is not np.ndarray:
            raise Obstacle(f"NumPy's {name} of what is no array", f"use Python's {name}")
        return code.method(array, name, [], {})

    return primitive()(reduce)


FUNCTIONS |= {getattr(np, name): _reduction(name) for name in ("min", "max", "any", "all", "sum")}
