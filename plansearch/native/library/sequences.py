"""Tuples, lists and deques."""

import operator
from collections import deque
from typing import Any

from plansearch.native.library.functions import filled, insert
from plansearch.native.library.memory import (
    drop_first,
    fetch,
    joined,
    new,
    position_of,
    push,
    push_all,
    put,
    scratch,
    splice,
    strided,
    view,
    window,
    with_item,
)
from plansearch.native.library.primitives import is_record, make
from plansearch.native.library.registry import stands_for
from plansearch.native.states import replaced

ONLY_POSITIONS = True


def like(original: Any, items: Any) -> Any:
    """`items`, which nothing will change, as the class of `original`."""
    if isinstance(original, list):
        return list(view(items, tuple))
    return view(items, str) if isinstance(original, str) else view(items, tuple)


def are_alike(first: Any, second: Any) -> bool:
    if isinstance(first, tuple):
        return isinstance(second, tuple)
    return type(first) is type(second)


def clamped(bound: Any, length: int, default: int, least: int = 0) -> int:
    """A bound of a slice. `least` is -1 if the slice goes backwards."""
    if bound is None:
        return default
    position = operator.index(bound)
    return max(position + length, least) if position < 0 else min(position, length + least)


def positions(part: Any, length: int) -> Any:
    step = 1 if part.step is None else operator.index(part.step)
    assert step != 0
    if step > 0:
        return make(range, clamped(part.start, length, 0), clamped(part.stop, length, length), step)
    return make(range, clamped(part.start, length, length - 1, -1), clamped(part.stop, length, -1, -1), step)


def precedes(first: Any, second: Any, or_equal: bool) -> Any:
    if not (is_record(first) and is_record(second)):
        first, second = view(first, tuple), view(second, tuple)
        for position in range(min(len(first), len(second))):
            if fetch(first, position) != fetch(second, position):
                left, right = fetch(first, position), fetch(second, position)
                return left <= right if or_equal else left < right
    elif first and second:
        if first[0] == second[0]:
            return precedes(first[1:], second[1:], or_equal)
        return first[0] <= second[0] if or_equal else first[0] < second[0]
    return len(first) <= len(second) if or_equal else len(first) < len(second)


def find(items: Any, wanted: Any, start: int, stop: int) -> int:
    items = view(items, tuple)
    while start < stop:
        if fetch(items, start) == wanted:
            return start
        start += 1
    return -1


def backwards(items: Any) -> Any:
    position = len(items)
    for _ in items:
        position -= 1
        yield fetch(items, position)


@stands_for(replaced)
def replaced_(state: Any, index: Any, value: Any) -> Any:
    return with_item(tuple(state), index, value)


class Searchable:
    def __contains__(self: Any, item: Any) -> bool:
        return find(self, item, 0, len(self)) >= 0

    def index(self: Any, item: Any, start: Any = 0, stop: Any = None, /) -> int:
        position = find(self, item, clamped(start, len(self), 0), clamped(stop, len(self), len(self)))
        assert position >= 0
        return position

    def count(self: Any, wanted: Any, /) -> int:
        return sum(1 if item == wanted else 0 for item in view(self, tuple))


@stands_for(tuple)
class Sequences(Searchable):
    def __getitem__(self: Any, part: Any) -> Any:
        if part.step is None:
            start, stop = clamped(part.start, len(self), 0), clamped(part.stop, len(self), len(self))
            return like(self, window(self, start, max(stop - start, 0)))
        places = positions(part, len(self))
        return like(self, strided(self, places.start, places.step, len(places)))

    def __add__(self: Any, other: Any) -> Any:
        return like(self, joined(self, other)) if are_alike(self, other) else NotImplemented

    def __mul__(self: Any, count: Any) -> Any:
        if not isinstance(count, int):  # an array, say, multiplies the items
            return NotImplemented
        result, items = scratch(list), view(self, tuple)
        for _ in range(count):
            push_all(result, items)
        return like(self, result)

    def __lt__(self: Any, other: Any) -> Any:
        return precedes(self, other, False) if are_alike(self, other) else NotImplemented

    def __le__(self: Any, other: Any) -> Any:
        return precedes(self, other, True) if are_alike(self, other) else NotImplemented


class Changeable(Searchable):
    def __setitem__(self: Any, index: Any, item: Any) -> None:
        if not isinstance(index, slice):
            put(self, position_of(index, len(self)), item)
            return
        assert isinstance(self, list)
        items, places = tuple(item), positions(index, len(self))
        if places.step == 1:
            replaced = max(places.stop - places.start, 0)
            if replaced != len(items):
                splice(self, places.start, len(items) - replaced)
        else:
            assert len(places) == len(items)
        for count, each in enumerate(items):
            put(self, places.start + count * places.step, each)

    def __delitem__(self: Any, index: Any) -> None:
        if isinstance(index, slice):
            assert index.step is None
            self[index] = ()
        else:
            splice(self, position_of(index, len(self)), -1)

    def __iadd__(self: Any, iterable: Any) -> Any:
        return filled(self, iterable)

    def append(self: Any, item: Any, /) -> None:
        push(self, item)

    def extend(self: Any, iterable: Any, /) -> None:
        filled(self, iterable)

    def insert(self: Any, index: Any, item: Any, /) -> None:
        insert(self, clamped(operator.index(index), len(self), 0), item)

    def pop(self: Any, index: Any = -1, /) -> Any:
        position = position_of(index, len(self))
        item = fetch(self, position)
        if position == 0:
            drop_first(self)
        else:
            splice(self, position, -1)
        return item

    def remove(self: Any, item: Any, /) -> None:
        splice(self, self.index(item), -1)

    def clear(self: Any) -> None:
        splice(self, 0, 0 - len(self))

    def reverse(self: Any) -> None:
        for position, item in enumerate(tuple(self)):
            put(self, len(self) - 1 - position, item)

    def copy(self: Any) -> Any:
        return filled(new(type(self)), self)


@stands_for(list)
class Lists(Sequences, Changeable):
    def sort(self: Any, *, key: Any = None, reverse: Any = False) -> None:
        for position, item in enumerate(sorted(self, key=key, reverse=reverse)):
            put(self, position, item)


@stands_for(deque)
class Deques(Changeable):
    def popleft(self: Any) -> Any:
        return self.pop(0)

    def appendleft(self: Any, item: Any, /) -> None:
        insert(self, 0, item)
