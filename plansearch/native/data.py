"""Which kind holds a value of Python's, and whether the value has changed."""

import operator
import struct
import zlib
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from types import MappingProxyType, ModuleType
from typing import Any

from plansearch.engine.limits import budget
from plansearch.native.kinds import (
    INT,
    NONE,
    SETS,
    Fixed,
    Kind,
    Number,
    Object,
    Record,
    Seq,
    Unsupported,
    field_names,
    join_all,
)

INT64 = range(-(2**63), 2**63)
MAX_RECORD = 8  # a longer tuple of like items is a `Seq`
MAX_MIXED_RECORD = 32
DICTS = dict, defaultdict, OrderedDict, Counter, MappingProxyType
NUMPY_NUMBERS = {"bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "float32", "float64"}


class Misfit(Exception):
    """The value is not of the kind."""


class Table:
    """Stands for the class of a table of costs that has an index."""


class Growing(defaultdict[Any, Any]):
    """Stands for the class of a defaultdict that was copied. Its last fields are the original and its address."""


def bits_of(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


def is_number_class(cls: type) -> bool:
    return cls in (bool, int, float) or (cls.__module__ == "numpy" and cls.__name__ in NUMPY_NUMBERS)


def is_array(value: Any) -> bool:
    return type(value).__module__ == "numpy" and type(value).__name__ in ("ndarray", "memmap")


def is_text_array(value: Any) -> bool:
    return is_array(value) and value.dtype.kind == "U"


def other_attributes(value: Any) -> list[str]:
    """Those that are no fields, and so would be lost in a record. A cache of the class's own can be filled again."""
    cls, names = type(value), getattr(value, "__dict__", ())
    fields = field_names(cls) if names else None
    others = [name for name in names if name not in fields and not name.startswith(("__", "_attrs"))] if fields else []
    return [name for name in others if not isinstance(getattr(cls, name, None), cached_property)]


def is_code(value: Any) -> bool:
    """Whether `value` is a function, a class or a module, and so no data."""
    is_function = callable(value) and hasattr(value, "__name__") and isinstance(value, Hashable)
    return is_function or isinstance(value, type | ModuleType) or value is NotImplemented


def fixed_code(value: Any) -> Fixed:
    return NONE if value is None else Fixed(("code", value), value)


def kind_of(value: Any) -> Kind:
    return _common_kind([value])


def _common_kind(values: Collection[Any]) -> Kind:
    classes = dict.fromkeys(map(type, values))
    if len(classes) != 1:
        return join_all(_common_kind([each for each in values if type(each) is cls]) for cls in classes)
    budget.tick()
    [cls], first = classes, next(iter(values))
    if cls is int and not (min(values) in INT64 and max(values) in INT64):
        raise Unsupported("holds an int past ±2**63, an overflow under jit; use a frozenset, a tuple or 63 bits")
    if is_number_class(cls):
        return Number(cls)
    if first is None or is_code(first):
        return join_all(map(fixed_code, values))
    if cls is tuple and (columns := _columns(values)) is not None:
        return Record(tuple, columns)
    if cls in (tuple, list, *SETS):
        return Seq(cls, _common_kind(list(chain.from_iterable(values))), cls in SETS)
    if is_array(first) or hasattr(cls, "compiled_index"):  # each may have another shape
        return join_all(Record(shown, tuple(map(kind_of, parts))) for shown, parts in map(record_of, values))
    if cls in DICTS:
        parts = chain.from_iterable(values), chain.from_iterable(each.values() for each in values), [0]
        lists = tuple(Seq(list, _common_kind(list(each))) for each in parts)
        if cls is defaultdict:
            return Record(Growing, (*lists, Object(cls), INT))
        return Record(Counter if cls is Counter else dict, lists)
    if cls in (range, complex) or field_names(cls) is not None:
        return Record(cls, tuple(map(_common_kind, zip(*(record_of(each)[1] for each in values), strict=True))))
    return Object(cls)


def _columns(rows: Collection[tuple[Any, ...]]) -> tuple[Kind, ...] | None:
    """The kinds of the fields, if these tuples are best held as records."""
    first = next(iter(rows))
    most = MAX_RECORD if len(set(map(type, first))) == 1 else MAX_MIXED_RECORD
    is_record = len(first) <= most and len(set(map(len, rows))) == 1
    return tuple(map(_common_kind, zip(*rows, strict=True))) if is_record else None


def record_of(value: Any) -> tuple[Any, Sequence[Any]]:
    """The class and the fields of the record for `value`. The first field of an array or a table is a sample item."""
    cls = type(value)
    if isinstance(value, tuple):
        return cls, value
    if is_array(value):
        is_readable = is_text_array(value) or (value.dtype.name in NUMPY_NUMBERS and value.dtype.isnative)
        if not is_readable or not 0 < value.ndim <= MAX_RECORD:
            raise Unsupported(f"holds an array of {value.dtype} with {value.ndim} axes; use .tolist() in __init__")
        return cls.__mro__[-2], (value.dtype.type(0), value.ctypes.data, value.shape, value.strides)
    if hasattr(cls, "compiled_index") and (index := value.compiled_index) is not None:
        return Table, (0 if index.is_whole else 0.0, index.words.ctypes.data)
    if cls is defaultdict:
        return Growing, (list(value), list(value.values()), [0], value, id(value))
    if cls in DICTS or hasattr(cls, "compiled_index"):
        return Counter if cls is Counter else dict, (list(value), list(value.values()), [0])
    names = ("start", "stop", "step") if cls is range else ("real", "imag") if cls is complex else field_names(cls)
    if names is None:
        raise Misfit
    return cls, [getattr(value, name) for name in names]


def is_same(items: Sequence[Any], before: Sequence[Any]) -> bool:
    """Whether they are the same objects, or ints that are equal."""
    if len(items) != len(before):
        return False
    return all(map(operator.is_, items, before)) or (set(map(type, [*items, *before])) == {int} and items == before)


def snapshot(value: Any) -> Callable[[], bool]:
    """A test of whether all that was copied from `value` is still as it is now."""
    changeable = [(each, _contents(each)) for each in _containers(value) if type(each) not in (tuple, frozenset)]

    return lambda: all(is_same(_contents(each), before) for each, before in changeable)


def _containers(value: Any) -> Iterator[Any]:
    if is_array(value):
        yield value
    elif type(value) in (tuple, list, *SETS, *DICTS) or field_names(type(value)) is not None:
        yield value
        for part in _contents(value):
            yield from () if type(part) in (int, float, str) else _containers(part)


def _contents(container: Any) -> Sequence[Any]:
    """An array's numbers are read where they are."""
    if is_array(container):
        copied = zlib.crc32(container.tobytes()) if is_text_array(container) else 0
        return [container.ctypes.data, *container.shape, *container.strides, hash(container.dtype), copied]
    if type(container) in DICTS:
        return [*container, *container.values()]
    if type(container) in (list, tuple, *SETS):
        return list(container)
    return [*record_of(container)[1], *other_attributes(container)]
