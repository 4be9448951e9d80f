"""Hash tables: dicts, tables of costs, and Python's answers."""

import operator
from collections import Counter, defaultdict
from typing import Any

import numpy as np

from plansearch.native import header, indexing
from plansearch.native.data import Growing, Table
from plansearch.native.library.functions import Missing, is_among
from plansearch.native.library.memory import (
    ask_item,
    ask_python,
    fetch,
    header_at,
    new,
    number_at,
    push,
    put,
    splice,
    view,
    word_at,
)
from plansearch.native.library.primitives import digest, make, wrapping_product
from plansearch.native.library.registry import FIELDS, itself, stands_for
from plansearch.native.objects import MULTIPLIER

ONLY_POSITIONS = True
DICT_LENGTH = object.__basicsize__ // 8  # the word that holds it, in a dict of Python's


def _scattered(key: Any) -> Any:
    return wrapping_product(digest(key), MULTIPLIER) >> 32


def probe(keys: Any, slots: Any, key: Any) -> tuple[int, int]:
    """The slot and the position of a key; or a free slot, and -1. `Memory._slots` lays these out."""
    keys, slots, at = view(keys, tuple), view(slots, tuple), _scattered(key)
    while True:
        at &= len(slots) - 1
        position = fetch(slots, at) - 1
        if position < 0 or fetch(keys, position) == key:
            return at, position
        at += 1


def recall(question: Any) -> Any:
    """The address of Python's answer. answers.py keeps the table."""
    at = _scattered(question)
    while entry := word_at(header_at(header.ANSWERS), at & header_at(header.ANSWERS_MASK)):
        count = 0
        while count < len(question) and word_at(entry, count) == fetch(question, count):
            count += 1
        if count == len(question):
            return entry + 8 * count
        at += 1
    return ask_python(question, _scattered(question))


@stands_for(dict)
def dict_(pairs: Any = (), /) -> Any:
    made = make(dict, new(list), new(list), [0] * 8)
    made.update(pairs)
    return made


def _index_anew(table: Any, size: int) -> None:
    table._slots.clear()
    for _ in range(size):
        push(table._slots, 0)
    for position, key in enumerate(table._keys):
        put(table._slots, probe(table._keys, table._slots, key)[0], position + 1)


@stands_for(dict)
class Dicts:
    def __len__(self: Any) -> int:
        return len(self._keys)

    def __iter__(self: Any) -> Any:
        count = len(self)
        for key in self._keys:
            yield key
            assert len(self) == count

    def __contains__(self: Any, key: Any) -> bool:
        return probe(self._keys, self._slots, key)[1] >= 0

    def __getitem__(self: Any, key: Any) -> Any:
        position = probe(self._keys, self._slots, key)[1]
        assert position >= 0
        return fetch(self._values, position)

    def get(self: Any, key: Any, default: Any = None, /) -> Any:
        position = probe(self._keys, self._slots, key)[1]
        return default if position < 0 else fetch(self._values, position)

    def keys(self: Any) -> Any:
        return make(Keys, self)

    def values(self: Any) -> Any:
        return make(Values, self)

    def items(self: Any) -> Any:
        return make(Items, self)

    def copy(self: Any) -> Any:
        return dict(self)

    def __setitem__(self: Any, key: Any, value: Any) -> None:
        slot, position = probe(self._keys, self._slots, key)
        if position >= 0:
            put(self._values, position, value)
            return
        push(self._keys, key)
        push(self._values, value)
        put(self._slots, slot, len(self._keys))
        if 2 * len(self._keys) > len(self._slots):
            _index_anew(self, 4 * len(self._slots))

    def __delitem__(self: Any, key: Any) -> None:
        self.pop(key)

    def pop(self: Any, key: Any, default: Any = Missing, /) -> Any:
        position = probe(self._keys, self._slots, key)[1]
        if position < 0:
            assert default is not Missing
            return default
        splice(self._keys, position, -1)
        _index_anew(self, len(self._slots))
        return self._values.pop(position)

    def setdefault(self: Any, key: Any, default: Any = None, /) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def update(self: Any, pairs: Any, /) -> None:
        for key, value in pairs.items() if isinstance(pairs, dict) else pairs:
            self[key] = value


@stands_for(defaultdict)
def defaultdict_(factory: Any, /) -> Any:
    return make(defaultdict, new(list), new(list), [0] * 8, factory)


@stands_for(defaultdict)
class DefaultDicts(Dicts):
    def __getitem__(self: Any, key: Any) -> Any:
        if key not in self:
            self[key] = self.default_factory()
        return Dicts.__getitem__(self, key)

    def copy(self: Any) -> Any:
        return NotImplemented


@stands_for(Growing)
class GrowingDicts(Dicts):
    """Python adds each missing key to the original. From then on it takes over wherever such a key would show."""

    def __len__(self: Any) -> int:
        assert word_at(self._address, DICT_LENGTH) == len(self._keys)
        return len(self._keys)

    def __contains__(self: Any, key: Any) -> bool:
        is_copied = Dicts.__contains__(self, key)
        assert is_copied or word_at(self._address, DICT_LENGTH) == len(self._keys)
        return is_copied

    def __getitem__(self: Any, key: Any) -> Any:
        position = probe(self._keys, self._slots, key)[1]
        return ask_item(self._original, self._values, key) if position < 0 else fetch(self._values, position)

    def get(self: Any, key: Any, default: Any = None, /) -> Any:
        return Dicts.__getitem__(self, key) if key in self else default


@stands_for(Counter)
def counter(iterable: Any = (), /) -> Any:
    counts = make(Counter, new(list), new(list), [0] * 8)
    counts.update(iterable)
    return counts


@stands_for(Counter)
class Counters(DefaultDicts):
    def __getitem__(self: Any, key: Any) -> Any:
        return self.get(key, 0)

    def __delitem__(self: Any, key: Any) -> None:
        self.pop(key, None)

    def copy(self: Any) -> Any:
        counts = counter()
        Dicts.update(counts, self)
        return counts

    def update(self: Any, iterable: Any, /) -> None:
        for key, count in iterable.items() if isinstance(iterable, dict) else ((key, 1) for key in iterable):
            self[key] += count


class Part:
    """What a dict's `keys`, `values` or `items` gives."""

    def __len__(self: Any) -> int:
        return len(self._table)


@itself
class Keys(Part):
    def __iter__(self: Any) -> Any:
        return self._table

    def __contains__(self: Any, key: Any) -> bool:
        return key in self._table


@itself
class Values(Part):
    def __iter__(self: Any) -> Any:
        return (fetch(self._table._values, position) for position, _ in enumerate(self._table))

    def __contains__(self: Any, value: Any) -> bool:
        return is_among(value, self)


@itself
class Items(Part):
    def __iter__(self: Any) -> Any:
        return ((key, fetch(self._table._values, position)) for position, key in enumerate(self._table))


FIELDS |= dict.fromkeys([Keys, Values, Items], ("_table",))


def _number(index: int, array: int, position: int) -> int:
    """An item of an array of bytes or of words: the word after the array's says which."""
    address = word_at(index, array)
    return (
        int(number_at(address + position, np.uint8)) if word_at(index, array + 1) == 1 else word_at(address, position)
    )


def _code(index: int, key: Any) -> int:
    """0 if the table lacks the key. indexing.py says how its index is laid out."""
    if isinstance(key, tuple):
        fields, length = view(key, tuple), len(key)
    else:
        fields, length = view((key,), tuple), -1
    if length != word_at(index, indexing.LENGTH):
        return 0
    return _code_by_hash(index, fields) if word_at(index, indexing.SHIFT) else _code_in_box(index, fields)


def _code_in_box(index: int, fields: Any) -> int:
    place, bound = 0, indexing.BOX
    for field in fields:
        least, most = word_at(index, bound), word_at(index, bound + 1)
        if not least <= operator.index(field) <= most:
            return 0
        place, bound = wrapping_product(place, most - least + 1) + (operator.index(field) - least), bound + 2
    return _number(index, indexing.CODES, place)


def _code_by_hash(index: int, fields: Any) -> int:
    mixed, shift = 0, word_at(index, indexing.SHIFT)
    for field in fields:
        mixed = wrapping_product(mixed ^ (mixed >> 32 & 0xFFFFFFFF) ^ operator.index(field), MULTIPLIER)
    at, mask = mixed >> shift, (1 << 64 - shift) - 1
    while row := int(number_at(word_at(index, indexing.SLOTS) + 4 * (at & mask), np.uint32)):
        first = (row - 1) * len(fields)
        if all(_number(index, indexing.ROWS, first + count) == field for count, field in enumerate(fields)):
            return _number(index, indexing.CODES, row - 1)
        at += 1
    return 0


def _cost(table: Any, code: int) -> Any:
    cost = float(number_at(word_at(table._address, indexing.COSTS) + 8 * code, np.float64))
    return int(cost) if isinstance(table._sample, int) or (cost < 2**53 and cost == int(cost)) else cost


@stands_for(Table)
class Tables:
    def __contains__(self: Any, key: Any) -> bool:
        return _code(self._address, key) > 0

    def __getitem__(self: Any, key: Any) -> Any:
        code = _code(self._address, key)
        assert code
        return _cost(self, code)

    def get(self: Any, key: Any, default: Any = None) -> Any:
        code = _code(self._address, key)
        return _cost(self, code) if code else default
