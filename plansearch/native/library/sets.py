"""Sets. Their items are sorted by digest, so equal sets look alike and can be part of a state."""

from typing import Any

from plansearch.native import header
from plansearch.native.library.functions import insert
from plansearch.native.library.memory import fetch, index_of, new, push, push_all, put, splice, view
from plansearch.native.library.primitives import digest, hash_of
from plansearch.native.library.registry import order_free, stands_for
from plansearch.native.library.sequences import find
from plansearch.native.library.tables import probe

ONLY_POSITIONS = True
FEW = 16  # items are sooner compared than searched by digest


def _is_set(value: Any) -> bool:
    return type(value) is set or type(value) is frozenset


def _place(items: Any, wanted: int) -> int:
    """The first position whose digest is not less."""
    low, count = 0, len(items)
    while count > 0:
        half = count >> 1
        is_less = digest(fetch(items, low + half)) < wanted
        low, count = low + half + 1 if is_less else low, count - half - 1 if is_less else half
    return low


def _position(members: Any, item: Any) -> int:
    items = view(members, tuple)
    wanted = digest(item)
    if len(items) <= FEW:
        return find(items, item, 0, len(items))
    position = _place(items, wanted)
    return position if position < len(items) and fetch(items, position) == item else -1


def _add(members: Any, item: Any) -> None:
    items, own = view(members, tuple), digest(item)
    position = _place(items, own)
    if position < len(items) and digest(fetch(items, position)) == own:
        assert fetch(items, position) == item
    else:
        insert(members, position, item)


@order_free
def in_order(items: Any, order: int) -> Any:
    """`order` is as the header has it."""
    items = _in_pythons_order(items)
    if order == header.BACKWARDS:
        return items[::-1]
    shift = (order - header.BACKWARDS) % len(items) if order and items else 0
    return items[shift:] + items[:shift] if shift else items


@order_free
def _in_pythons_order(items: Any) -> Any:
    """As `tuple(frozenset(items))`. Python gives the hashes; this is the layout of its table."""
    slots, hashes = [-1] * 8, [hash_of(item) for item in items]
    for position in range(len(items)):
        _enter(slots, position, fetch(hashes, position))
        if 5 * (position + 1) >= 3 * (len(slots) - 1):
            old, slots = slots, [-1] * (1 << ((2 if position >= 50000 else 4) * (position + 1)).bit_length())
            for each in old:
                if each >= 0:
                    _enter(slots, each, fetch(hashes, each))
    return tuple(fetch(items, each) for each in slots if each >= 0)


@order_free
def _enter(slots: Any, position: int, code: int) -> None:
    at = code & len(slots) - 1
    while True:
        for slot in range(at, at + 10 if at + 10 <= len(slots) else at + 1):
            if fetch(slots, slot) < 0:
                put(slots, slot, position)
                return
        code = code >> 5 & (2**59 - 1)
        at = (5 * at + 1 + code) & len(slots) - 1


def _like(original: Any, members: Any) -> Any:
    return view(members, frozenset) if isinstance(original, frozenset) else members


@order_free
def _kept(result: Any, members: Any, other: Any, is_inside: bool) -> Any:
    for item in view(members, tuple):
        if (item in other) == is_inside:
            push(result, item)
    return result


@stands_for(set)
@order_free
def set_(iterable: Any = (), /) -> Any:
    members = new(set)
    if _is_set(iterable):
        push_all(members, iterable)
    else:
        for item in iterable:
            _add(members, item)
    return members


@stands_for(frozenset)
def frozenset_(iterable: Any = (), /) -> Any:
    return iterable if type(iterable) is frozenset else view(set(iterable), frozenset)


def _as_set(iterable: Any) -> Any:
    return iterable if _is_set(iterable) else set(iterable)


@stands_for(frozenset)
class FrozenSets:
    def __contains__(self: Any, item: Any) -> bool:
        index = index_of(self)
        return _position(self, item) >= 0 if index is None else probe(index[0], index[1], item)[1] >= 0

    def __or__(self: Any, other: Any) -> Any:
        if not _is_set(other):
            return NotImplemented
        result = set(self)
        for item in view(other, tuple):
            _add(result, item)
        return _like(self, result)

    def __sub__(self: Any, other: Any) -> Any:
        if not _is_set(other):
            return NotImplemented
        if 2 * len(other) > len(self):
            return _like(self, _kept(new(set), self, other, False))
        result = set(self)
        for item in view(other, tuple):
            result.discard(item)
        return _like(self, result)

    def __and__(self: Any, other: Any) -> Any:
        if not _is_set(other):
            return NotImplemented
        smaller, larger = (self, other) if len(self) < len(other) else (other, self)  # of 1 and 1.0, as Python chooses
        return _like(self, _kept(new(set), smaller, larger, True))

    def __xor__(self: Any, other: Any) -> Any:
        if not _is_set(other):
            return NotImplemented
        result = set(self)
        for item in view(other, tuple):
            if item in self:
                result.discard(item)
            else:
                _add(result, item)
        return _like(self, result)

    def __le__(self: Any, other: Any) -> Any:
        if not _is_set(other):
            return NotImplemented
        return len(self) <= len(other) and all(item in other for item in view(self, tuple))

    def __lt__(self: Any, other: Any) -> Any:
        return len(self) < len(other) and self <= other if _is_set(other) else NotImplemented

    def union(self: Any, *others: Any) -> Any:
        result = set(self)
        result.update(*others)
        return _like(self, result)

    def difference(self: Any, other: Any, /) -> Any:
        return self - _as_set(other)

    def intersection(self: Any, other: Any, /) -> Any:
        return self & other if _is_set(other) else _like(self, _kept(new(set), set(other), self, True))

    def symmetric_difference(self: Any, other: Any, /) -> Any:
        return self ^ _as_set(other)

    def issubset(self: Any, other: Any, /) -> Any:
        return self <= _as_set(other)

    def issuperset(self: Any, other: Any, /) -> Any:
        return all(item in self for item in other)

    def isdisjoint(self: Any, other: Any, /) -> Any:
        if _is_set(other) and len(self) < len(other):
            return not any(item in other for item in self)
        return not any(item in self for item in other)

    def copy(self: Any) -> Any:
        return _like(self, set(self))


@stands_for(set)
class Sets(FrozenSets):
    def add(self: Any, item: Any, /) -> None:
        _add(self, item)

    def discard(self: Any, item: Any, /) -> None:
        position = _position(self, item)
        if position >= 0:
            splice(self, position, -1)

    def remove(self: Any, item: Any, /) -> None:
        position = _position(self, item)
        assert position >= 0
        splice(self, position, -1)

    def pop(self: Any) -> Any:
        item = next(iter(self))
        self.discard(item)
        return item

    def clear(self: Any) -> None:
        splice(self, 0, 0 - len(self))

    def update(self: Any, *others: Any) -> None:
        for other in others:
            for item in view(_as_set(other), tuple):
                _add(self, item)

    def difference_update(self: Any, other: Any, /) -> None:
        _become(self, self.difference(other))

    def intersection_update(self: Any, other: Any, /) -> None:
        _become(self, self.intersection(other))

    def __ior__(self: Any, other: Any) -> Any:
        assert _is_set(other)
        self.update(other)
        return self

    def __isub__(self: Any, other: Any) -> Any:
        return _become(self, self - other)

    def __iand__(self: Any, other: Any) -> Any:
        return _become(self, self & other)

    def __ixor__(self: Any, other: Any) -> Any:
        return _become(self, self ^ other)


def _become(members: Any, others: Any) -> Any:
    members.clear()
    push_all(members, others)
    return members
