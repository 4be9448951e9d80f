"""Ranges, and functions that give iterators."""

import itertools
import operator
from typing import Any

from plansearch.native.library.functions import Missing
from plansearch.native.library.memory import fetch, position_of, view
from plansearch.native.library.primitives import (
    for_fields,
    has_view,
    is_iterator,
    is_record,
    make,
    read_early,
    undefined,
)
from plansearch.native.library.registry import stands_for
from plansearch.native.library.sequences import backwards


@stands_for(range)
def range_(first: Any, stop: Any = Missing, step: Any = 1, /) -> Any:
    assert step != 0
    if stop is Missing:
        return make(range, 0, operator.index(first), 1)
    return make(range, operator.index(first), operator.index(stop), operator.index(step))


@stands_for(range)
class Ranges:
    def __len__(self: Any) -> Any:
        if self.step > 0:
            return (self.stop - self.start - 1) // self.step + 1 if self.start < self.stop else 0
        return (self.start - self.stop - 1) // -self.step + 1 if self.start > self.stop else 0

    def __contains__(self: Any, item: Any) -> Any:
        if not isinstance(item, int):
            return NotImplemented
        is_inside = self.start <= item < self.stop if self.step > 0 else self.stop < item <= self.start
        return is_inside and (item - self.start) % self.step == 0

    def __getitem__(self: Any, index: Any) -> Any:
        return NotImplemented if isinstance(index, slice) else self.start + position_of(index, len(self)) * self.step


@stands_for(iter)
def iter_(iterable: Any, /) -> Any:
    return iterable if is_iterator(iterable) else (item for item in iterable)


@stands_for(enumerate)
def enumerate_(iterable: Any, start: Any = 0) -> Any:
    number = operator.index(start)
    for item in iterable:
        yield number, item
        number += 1


@stands_for(reversed)
def reversed_(sequence: Any, /) -> Any:
    assert not is_iterator(sequence)
    assert not isinstance(sequence, (set, frozenset))
    if isinstance(sequence, (tuple, str)) and has_view(sequence):
        return backwards(view(sequence, tuple))
    items = _indexable(sequence)
    return (items[position] for position in range(len(items) - 1, -1, -1))


def _indexable(iterable: Any) -> Any:
    return iterable if has_view(iterable) or isinstance(iterable, range) else read_early(iterable)


def _mapped(function: Any, items: Any) -> Any:
    return for_fields(function, items) if is_record(items) else tuple(function(item) for item in items)


@stands_for(zip)
def zip_(*iterables: Any, strict: Any = False) -> Any:
    if not iterables:
        return
    others, position = _mapped(_indexable, iterables[1:]), 0

    def has_ended(items: Any) -> bool:
        return position >= len(items)

    def current(items: Any) -> Any:
        return items[position]

    for item in iterables[0]:
        if True in _mapped(has_ended, others):
            assert not strict
            return
        yield item, *_mapped(current, others)
        position += 1
    assert not (strict and False in _mapped(has_ended, others))


@stands_for(map)
def map_(function: Any, /, *iterables: Any) -> Any:
    if len(iterables) == 1:
        return (function(item) for item in iterables[0])
    return (function(*items) for items in zip(*iterables, strict=False))


@stands_for(filter)
def filter_(function: Any, iterable: Any, /) -> Any:
    return (item for item in iterable if (item if function is None else function(item)))


@stands_for(itertools.chain)
def chain(*iterables: Any) -> Any:
    if not is_record(iterables):
        yield from from_iterable(iterables)
    elif iterables:
        yield from iterables[0]
        yield from chain(*iterables[1:])


@stands_for(itertools.chain.from_iterable)
def from_iterable(iterables: Any, /) -> Any:
    for iterable in iterables:
        yield from iterable


@stands_for(itertools.count)
def count(start: Any = 0, step: Any = 1) -> Any:
    while True:
        yield start
        start = start + step


@stands_for(itertools.pairwise)
def pairwise(iterable: Any, /) -> Any:
    previous, has_begun = undefined(), False
    for item in iterable:
        if has_begun:
            yield previous, item
        previous, has_begun = item, True


@stands_for(itertools.accumulate)
def accumulate(iterable: Any, func: Any = operator.add) -> Any:
    total, has_begun = undefined(), False
    for item in iterable:
        total, has_begun = func(total, item) if has_begun else item, True
        yield total


@stands_for(itertools.product)
def product(*iterables: Any, repeat: Any = 1) -> Any:
    assert repeat >= 0
    pools = _mapped(tuple, iterables) * repeat
    return _nested(pools) if is_record(pools) else _counted(pools)


def _nested(pools: Any) -> Any:
    if not pools:
        yield ()
        return
    for first in pools[0]:
        for rest in _nested(pools[1:]):
            yield first, *rest


def _counted(pools: Any) -> Any:
    """As an odometer counts."""
    digits, turning = [0] * len(pools), 0 if all(pools) else -1
    while turning >= 0:
        yield tuple(pools[place][digit] for place, digit in enumerate(digits))
        turning = len(pools) - 1
        while turning >= 0 and digits[turning] == len(pools[turning]) - 1:
            digits[turning] = 0
            turning -= 1
        if turning >= 0:
            digits[turning] += 1


@stands_for(itertools.combinations)
def combinations(iterable: Any, r: Any) -> Any:
    assert r >= 0
    return _chosen(tuple(iterable), operator.index(r))


def _chosen(pool: Any, count: int) -> Any:
    places, turning = list(range(count)), 0 if count <= len(pool) else -1
    while turning >= 0:
        yield tuple(fetch(pool, place) for place in places)
        turning = count - 1
        while turning >= 0 and places[turning] == turning + len(pool) - count:
            turning -= 1
        if turning >= 0:
            first = places[turning] + 1
            for later in range(turning, count):
                places[later] = first + later - turning


@stands_for(itertools.permutations)
def permutations(iterable: Any, r: Any = None) -> Any:
    pool = tuple(iterable)
    assert r is None or r >= 0
    return _arranged(pool, len(pool) if r is None else operator.index(r))


def _arranged(pool: Any, count: int) -> Any:
    """Depth first: the place at each depth goes on to the next that is not taken."""
    places, is_taken, depth = [-1] * (count + 1), [False] * (len(pool) + 1), 0 if count <= len(pool) else -1
    while depth >= 0:
        if depth == count:
            yield tuple(fetch(pool, places[each]) for each in range(count))
            depth -= 1
            continue
        place = places[depth] + 1
        is_taken[place - 1] = False
        while is_taken[place]:
            place += 1
        if place < len(pool):
            places[depth], is_taken[place] = place, True
            depth += 1
        else:
            places[depth] = -1
            depth -= 1
