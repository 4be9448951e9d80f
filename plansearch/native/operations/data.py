"""Attributes and globals, laid out in memory as Numba lays out values of their types."""

import struct
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numba.core import types
from numba.np.numpy_support import as_dtype, from_dtype

from plansearch.engine.limits import budget
from plansearch.native import header
from plansearch.native.operations.base import Code, Definition, Type, Value, is_number, operation
from plansearch.native.operations.tables import Table
from plansearch.native.operations.views import TEXT, View
from plansearch.native.states import INT64

MAX_RECORD = 16  # the most items of a tuple that may differ in type
INTS = (int, np.integer, np.bool_)
NUMBERS = (*INTS, float)
SEQUENCES = (tuple, list, range)
DATA = (*NUMBERS, *SEQUENCES, np.generic, np.ndarray, str)
ADVICE = {
    dict: "use a tuple or a NumPy array, indexed by ints",
    set: "use a tuple, which `in` can search, or a NumPy array of bools",
    frozenset: "use a tuple, which `in` can search, or a NumPy array of bools",
}


class Unsupported(Exception):
    """A value that compiled code cannot read. The message goes on from its name."""


class Block:
    """The memory that one program reads. Arrays stay where they are; all else is copied."""

    def __init__(self) -> None:
        self.words = [0] * header.SIZE
        self.words[header.CHECK] = id(budget.check)
        self.referents: list[object] = [budget.check]  # whatever the words point to
        self._places: dict[object, int] = {}
        self._laid_out: dict[int, tuple[Type, list[int]]] = {}  # by id

    def add(self, value: Any, name: object) -> tuple[int, Type]:
        """Where `value` lies, and its type. Each name has its own place, as in another instance their values differ."""
        if id(value) not in self._laid_out:
            kind = _scalar_type(value) if isinstance(value, bool | np.generic) else _common_type([value])
            self._laid_out[id(value)] = kind, self._lay_out(value, kind)
            self.referents.append(value)
        kind, words = self._laid_out[id(value)]
        if name not in self._places:
            self._places[name] = len(self.words)
            self.words += words
        return self._places[name], kind

    def _lay_out(self, value: Any, kind: Type) -> list[int]:
        budget.tick()
        if isinstance(kind, types.Float):
            return list(struct.unpack("q", struct.pack("d", value)))
        if is_number(kind):
            return [int(value)]
        if isinstance(kind, types.BaseTuple):
            return list(chain.from_iterable(map(self._lay_out, value, kind)))
        if isinstance(kind, Table):
            self.referents.append(value.compiled_index)
            return [value.compiled_index.words.ctypes.data]
        if isinstance(kind, View) and is_number(kind.item) and kind != TEXT:
            return [self._address(np.array(value, as_dtype(kind.item))), len(value), 1]
        if isinstance(kind, View):
            items = map(ord, value) if kind == TEXT else value
            words = np.array([word for item in items for word in self._lay_out(item, kind.item)], np.int64)
            return [self._address(words), len(value), 1]
        return [0, 0, value.size, value.itemsize, self._address(value), *value.shape, *value.strides]

    def _address(self, array: Any) -> int:
        self.referents.append(array)
        return int(array.ctypes.data)


def dtypes_in(value: Any) -> set[str]:
    """The types of the NumPy numbers that can be read from `value`."""
    if isinstance(value, np.ndarray | np.generic):
        return {value.dtype.name}
    return set().union(*map(dtypes_in, value)) if isinstance(value, tuple | list) else set()


def _is_table(value: Any) -> bool:
    return hasattr(type(value), "compiled_index")


def _is_small(value: Any) -> bool:
    """Whether `value` is a NumPy number that computes otherwise than one of 64 bits."""
    return isinstance(value, np.number | np.bool_) and value.itemsize < 8


def _scalar_type(value: Any) -> Type:
    return types.boolean if isinstance(value, bool) else _item_type(value.dtype)


def _item_type(dtype: Any) -> Type:
    if dtype.kind not in "biuf" or dtype.name in ("uint64", "float16", "float128") or not dtype.isnative:
        raise Unsupported(f"holds NumPy's {dtype}; use bool, an int type other than uint64, float32 or float64")
    return from_dtype(dtype)


def _common_type(values: Sequence[Any]) -> Type:
    """One type for all `values`."""

    def all_are(kinds: Any) -> bool:
        return all(isinstance(value, kinds) for value in values)

    if small := [value.dtype for value in values if _is_small(value)]:
        raise Unsupported(f"mixes NumPy's {small[0]} with other items; make it an int or a float, as .tolist() does")
    if all_are(NUMBERS):
        if any(isinstance(value, INTS) and int(value) not in INT64 for value in values):
            raise Unsupported("holds an int of more than 64 bits, an overflow under jit; use smaller numbers")
        return types.int64 if all_are(INTS) else types.float64
    if all_are(str):
        return TEXT
    if all_are(SEQUENCES):
        return _sequence_type(values)
    if all(map(_is_table, values)):
        if any(value.compiled_index is None for value in values):
            raise Unsupported("holds a table whose states are not ints; give its domain ints, or flat tuples of ints")
        return Table(types.int64 if all(value.compiled_index.is_whole for value in values) else types.float64)
    if all(type(value) in (np.ndarray, np.memmap) and value.ndim and value.flags.aligned for value in values):
        if len({(value.dtype, value.ndim) for value in values}) > 1:
            raise Unsupported("holds arrays of different types; give them one dtype and one number of axes")
        is_fixed = not all(value.flags.writeable for value in values)
        return types.Array(_item_type(values[0].dtype), values[0].ndim, "A", readonly=is_fixed)
    odd = [value for value in values if not (isinstance(value, (*NUMBERS, *SEQUENCES, str)) or _is_table(value))]
    if not odd or (len(odd) < len(values) and all(type(value) is np.ndarray for value in odd)):
        raise Unsupported("mixes items of different kinds; keep each kind in a tuple of its own")
    advice = next((text for kind, text in ADVICE.items() if isinstance(odd[0], kind)), None)
    raise Unsupported(f"is or holds a {type(odd[0]).__name__}; {advice or 'use numbers, tuples or NumPy arrays'}")


def _sequence_type(rows: Sequence[Any]) -> Type:
    """A view if the items are alike; else a record such as `(name, dx, dy, cost)`, with a type for each column."""
    items, kind = list(chain.from_iterable(rows)), list if isinstance(rows[0], list) else tuple
    if len(set(map(type, items))) == 1 and _is_small(items[0]):
        return View(_item_type(items[0].dtype), kind)
    may_be_record = len({len(row) for row in rows}) == 1 and len(rows[0]) <= MAX_RECORD
    try:
        view = View(_common_type(items), kind)
        if not (may_be_record and view.item == types.float64):
            return view
    except Unsupported:
        if not may_be_record:
            raise
    columns = [_common_type(column) for column in zip(*rows, strict=True)]
    return view if set(columns) == {types.float64} else types.Tuple(columns)


@operation
def read(reference: Type) -> Definition:
    """A value of the given type. The operation's site is its place in the block."""
    kind = reference.instance_type
    stored = (types.float64 if isinstance(kind, types.Float) else types.int64) if is_number(kind) else kind

    def write(code: Code, _: Value) -> Value:
        pointer = code.context.get_value_type(stored).as_pointer()
        value = code.constant(code.builder.bitcast(code.builder.gep(code.block, [code.site]), pointer))
        if isinstance(kind, View):  # its step, for the optimiser to see
            value = code.builder.insert_value(value, code.site.type(1), 2)
        return code.cast(value, stored, kind)

    return kind, write
