"""Python's objects by their indices, and the digests by which sets and dicts find values."""

import numbers
import sys
import zlib
from array import array
from enum import Enum
from math import inf
from typing import Any

from plansearch.native.data import INT64, bits_of, is_number_class, record_of
from plansearch.native.kinds import SETS, field_names

MULTIPLIER = 0x9E3779B97F4A7C15 - 2**64  # 2^64 over the golden ratio
OBJECT_WORDS = 4
DIGEST, LETTERS, LETTER_COUNT, CODE_POINT = range(OBJECT_WORDS)
LATIN = 256  # these characters' indices are their code points


def wrapped(number: int) -> int:
    return (number + 2**63) % 2**64 - 2**63


def scattered(digest: int) -> int:
    """Where a hash table looks first, before its mask."""
    return wrapped(digest * MULTIPLIER) >> 32


def seed_of(cls: Any) -> int:
    """The digest of an empty container. Classes whose values can be equal share it."""
    name = "tuple" if issubclass(cls, tuple) else cls.__name__.removeprefix("frozen")
    return wrapped(zlib.crc32(name.encode()) * MULTIPLIER)


def is_by_value(cls: type) -> bool:
    """Whether its objects never change, and are told apart by what they hold."""
    return issubclass(cls, str | bytes | numbers.Number | Enum | tuple | frozenset) or field_names(cls) is not None


def has_one_index(cls: type) -> bool:
    """Whether objects of this class are equal only if they have the same index."""
    return cls is not object and (issubclass(cls, str | bytes | Enum | numbers.Rational) or cls.__eq__ is object.__eq__)


def _exactly(value: Any) -> object:
    """A key that also tells 1 from 1.0, and 0.0 from -0.0."""
    cls = type(value)
    if not is_by_value(cls):
        return id(value)
    if has_one_index(cls):
        return cls, value
    if isinstance(value, numbers.Number):
        return cls, value, repr(value)
    if isinstance(value, frozenset):
        return cls, frozenset(map(_exactly, value))
    return cls, *map(_exactly, record_of(value)[1])


class Objects:
    """The Python objects that compiled code knows by their indices, with a table of what it can read of each."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._indices: dict[object, int] = {}
        self._table = array("q")
        self._letters: list[array[int]] = []
        self.table_address = array("q", [0])
        for code_point in range(LATIN):
            self.index(chr(code_point))

    def index(self, value: Any) -> int:
        index = self._indices.get(key := _exactly(value))
        if index is None:
            index = self._indices[key] = len(self.values)
            self.values.append(value)
            self._table.extend([0] * OBJECT_WORDS)
            self._table[OBJECT_WORDS * index : OBJECT_WORDS * (index + 1)] = array("q", self._entry(value))
            self.table_address[0] = self._table.buffer_info()[0]
        return index

    def digest(self, value: Any) -> int:
        """A hash on which equal values agree, whatever their kinds. translation/comparing.py computes the same."""
        cls = type(value)
        if cls is int and value in INT64:
            return int(value)
        if isinstance(value, str):
            return _folded(str, map(self.index, value))
        if cls in SETS:
            return _folded(cls, sorted(map(self.digest, value)))
        if isinstance(value, tuple) or field_names(cls) is not None:
            return _folded(cls, map(self.digest, record_of(value)[1]))
        if isinstance(value, numbers.Complex) or is_number_class(cls):
            if value.imag != 0:
                return _folded(complex, map(self.digest, (value.real, value.imag)))
            if -(2**63) < value.real < 2**63 and value == int(value.real):
                return int(value.real)
            if abs(value.real) == inf or (abs(value.real) <= sys.float_info.max and value == float(value.real)):
                return bits_of(value.real)
        if value is None or isinstance(value, Enum):
            return _folded(cls, [self.digest(value.name or "")] if value is not None else [])
        return wrapped((id(value) if cls.__hash__ is None else hash(value)) * MULTIPLIER)

    def _entry(self, value: Any) -> tuple[int, int, int, int]:
        if type(value) is not str:
            return self.digest(value), 0, 0, -1
        self._letters.append(letters := array("q", map(self.index, value)))
        return _folded(str, letters), letters.buffer_info()[0], len(value), ord(value) if len(value) == 1 else -1


def _folded(cls: type, digests: Any) -> int:
    total = seed_of(cls)
    for digest in digests:
        total = (total * MULTIPLIER + digest) % 2**64
        total ^= total >> 32
    return wrapped(total)
