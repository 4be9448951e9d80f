"""Python's values as words, and back. A value keeps its classes, and a zero its sign.

A state, or a question to Python, is *flattened*: a length and the items stand for each tuple, string or set of any
length. Compiled code works on values that hold an address there (`Memory`).
"""

import numbers
import struct
from array import array
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from plansearch.engine.limits import budget
from plansearch.native.data import (
    DICTS,
    INT64,
    Growing,
    Misfit,
    bits_of,
    is_code,
    is_number_class,
    is_text_array,
    other_attributes,
    record_of,
)
from plansearch.native.kinds import (
    ANY,
    INT,
    SETS,
    Box,
    Deferred,
    Either,
    Fixed,
    Kind,
    Number,
    Object,
    Record,
    Seq,
    field_names,
    is_flat,
    is_tuple,
)
from plansearch.native.objects import Objects, scattered


class Flattener:
    def __init__(self, objects: Objects) -> None:
        self.objects = objects

    def words(self, value: Any, kind: Kind) -> list[int]:
        """Raises `Misfit` unless the value is of the very classes that `kind` names."""
        if isinstance(kind, Number) and type(value) is kind.cls and (kind.is_float or int(value) in INT64):
            return [bits_of(value) if kind.is_float else int(value)]
        if isinstance(kind, Object) and (type(value) is kind.cls or kind == ANY):
            return [self.objects.index(value)]
        if isinstance(kind, Fixed) and (value is kind.value or (is_code(value) and value == kind.value)):
            return []
        budget.tick()
        if isinstance(kind, Either):
            for tag, option in sorted(enumerate(kind.options), key=lambda option: option[1] == ANY):
                with suppress(Misfit):
                    words = [tag, *self.words(value, option)]
                    return words + [0] * (self._least_words(kind) - len(words))
        if isinstance(kind, Seq) and type(value) is kind.cls:
            return self._of_items(value, kind)
        if isinstance(kind, Record):
            cls, parts = self._record(value)
            if cls is kind.cls and len(parts) == len(kind.fields) and not other_attributes(value):
                return list(chain.from_iterable(map(self.words, parts, kind.fields)))
        raise Misfit

    def _least_words(self, kind: Either) -> int:
        return kind.width if is_flat(kind) else 0

    def _record(self, value: Any) -> tuple[Any, Any]:
        return record_of(value)

    def _of_items(self, items: Collection[Any], kind: Seq) -> list[int]:
        return [len(items), *self._run(self._in_order(items), kind.item)]

    def _in_order(self, items: Collection[Any]) -> Collection[Any]:
        if type(items) not in SETS:
            return items
        by_digest = {self.objects.digest(item): item for item in items}
        if len(by_digest) < len(items):
            raise Misfit
        return [by_digest[digest] for digest in sorted(by_digest)]

    def _run(self, items: Collection[Any], kind: Kind) -> Collection[int]:
        if kind == INT and set(map(type, items)) == {int} and min(items) in INT64 and max(items) in INT64:
            return items
        return [word for item in items for word in self.words(item, kind)]


class Matcher(Flattener):
    """For looking a state up: it gives the words of an equal value, as those of 1 for 1.0."""

    def words(self, value: Any, kind: Kind) -> list[int]:
        if is_tuple(kind) and isinstance(value, tuple):
            value = tuple.__new__(kind.cls, value)
        elif _is_numeric(type(value)) and _is_numeric(kind.cls):
            with suppress(ArithmeticError, TypeError, ValueError):
                other = kind.cls(value if kind.cls is complex else value.real)
                value = other if other == value else value
        return super().words(value, kind)


def _is_numeric(cls: type) -> bool:
    return issubclass(cls, numbers.Number) or is_number_class(cls)


class Memory(Flattener):
    """It keeps alive what the words point to. Arrays of numbers stay where they are; all else is copied."""

    def __init__(self, objects: Objects) -> None:
        super().__init__(objects)
        self.size = 0  # in words
        self._kept: list[object] = []

    def address(self, words: Collection[int]) -> int:
        self._kept.append(stored := array("q", words))
        self.size += len(stored) + 12
        return stored.buffer_info()[0]

    def _least_words(self, kind: Either) -> int:
        return kind.width

    def _record(self, value: Any) -> tuple[Any, Any]:
        self._kept.append(value)
        cls, parts = record_of(value)
        if is_text_array(value):
            return cls, [parts[0], *self._record(self._indices(value))[1][1:]]
        return cls, [*parts[:2], self._slots(value), *parts[3:]] if cls in (*DICTS, Growing) else parts

    def _indices(self, strings: Any) -> Any:
        """An array of strings as one of their indices among the objects."""
        import numpy as np

        distinct, places = np.unique(strings, return_inverse=True)
        return np.array(list(map(self.objects.index, distinct)), np.int64)[places].reshape(strings.shape)

    def _of_items(self, items: Collection[Any], kind: Seq) -> list[int]:
        words = [self.address(self._run(self._in_order(items), kind.item)), len(items)]
        if kind.is_indexed:
            slots = self._slots(items)
            words += [self.address(self._run(items, kind.item)), self.address(slots), len(slots)]
        return words

    def _slots(self, keys: Collection[Any]) -> list[int]:
        """Open addressing, at most half full. A slot holds a key's position plus 1."""
        slots = [0] * (2 << len(keys).bit_length())
        for position, key in enumerate(keys, 1):
            budget.tick()
            at = scattered(self.objects.digest(key))
            while slots[at % len(slots)]:
                at += 1
            slots[at % len(slots)] = position
        return slots


def reader(kind: Kind, objects: Objects) -> Callable[[Iterator[int]], Any]:
    """A function that takes a flattened value of `kind` off an iterator of words."""
    if kind == INT:
        return next
    if isinstance(kind, Number):
        if kind.is_float:
            return lambda words: kind.cls(struct.unpack("d", struct.pack("q", next(words)))[0])
        return lambda words: kind.cls(next(words))
    if isinstance(kind, Object):
        return lambda words: objects.values[next(words)]
    if isinstance(kind, Fixed):
        return lambda words: kind.value
    if isinstance(kind, Seq | Box):
        item = reader(kind.item, objects)
        make: Any = "".join if kind.cls is str else kind.cls
        if kind.item == INT:
            return lambda words: make(islice(words, next(words)))
        if isinstance(kind.item, Object):
            return lambda words: make(map(objects.values.__getitem__, islice(words, next(words))))
        return lambda words: make([item(words) for _ in range(next(words))])
    if isinstance(kind, Record):
        fields = [reader(each, objects) for each in kind.fields]
        if kind.cls is tuple and set(kind.fields) == {INT}:
            return lambda words: tuple(islice(words, len(fields)))
        return lambda words: built(kind.cls, [each(words) for each in fields])
    assert isinstance(kind, Either)
    readers = [reader(each, objects) for each in kind.options]
    if is_flat(kind):
        return lambda words: readers[next(words)](iter(list(islice(words, kind.width - 1))))
    return lambda words: readers[next(words)](words)


def built(cls: Any, fields: list[Any]) -> Any:
    if isinstance(cls, Deferred):
        return cls.function(*fields)
    if cls is dict:
        return dict(zip(fields[0], fields[1], strict=True))
    if cls is Growing:
        return fields[3]
    if cls in (range, slice, complex):
        return cls(*fields)
    if issubclass(cls, tuple):
        return tuple.__new__(cls, fields)
    value = object.__new__(cls)  # its converters and checks have run on these fields already
    for name, each in zip(field_names(cls) or (), fields, strict=True):
        object.__setattr__(value, name, each)
    if "_attrs_cached_hash" in cls.__hash__.__code__.co_names:
        object.__setattr__(value, "_attrs_cached_hash", None)
    return value
