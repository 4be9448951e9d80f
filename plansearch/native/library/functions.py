"""Functions that take all items of an iterable."""

import bisect
import functools
import math
import operator
import sys
from collections import deque
from typing import Any

import numpy as np

from plansearch.native.library.memory import fetch, joined, new, push, push_all, put, scratch, splice, view
from plansearch.native.library.primitives import (
    for_fields,
    has_view,
    holds_sets,
    is_iterator,
    is_record,
    order_matters,
    undefined,
)
from plansearch.native.library.registry import order_free, stands_for

IS_SUM_COMPENSATED = sys.version_info >= (3, 12)


class Missing:
    """Stands for an argument that was not given."""


def bound(function: Any, receiver: Any) -> Any:
    return lambda *arguments: function(receiver, *arguments)


@stands_for(operator.itemgetter)
def itemgetter(key: Any, /, *others: Any) -> Any:
    return lambda items: (items[key], *for_fields(lambda other: items[other], others)) if others else items[key]


@stands_for(operator.attrgetter)
def attrgetter(name: Any, /) -> Any:
    return lambda value: getattr(value, name)


def filled(box: Any, iterable: Any) -> Any:
    if has_view(iterable):
        push_all(box, iterable)
    else:
        for item in iterable:
            push(box, item)
    return box


@stands_for(list)
def list_(iterable: Any = (), /) -> Any:
    return filled(new(list), iterable)


@stands_for(deque)
def deque_(iterable: Any = ()) -> Any:
    return filled(new(deque), iterable)


@stands_for(tuple)
def tuple_(iterable: Any = (), /) -> Any:
    if not has_view(iterable):
        return view(filled(scratch(list), iterable), tuple)
    if is_record(iterable):
        return iterable[:]
    return view(iterable, tuple) if isinstance(iterable, (tuple, str)) else joined(iterable)


@stands_for(sum)
def sum_(iterable: Any, /, start: Any = 0) -> Any:
    assert not isinstance(start, str)
    return _sum(iterable, start) if isinstance(start, (int, float)) else reduce(operator.add, iterable, start)


@order_free
def _sum(iterable: Any, start: Any) -> Any:
    total, error = start, 0.0
    for item in iterable:
        if not isinstance(item, (int, np.integer, np.bool_)):
            order_matters()  # to the rounding
        if IS_SUM_COMPENSATED and type(item) is float and type(total) is float:  # after Neumaier, as Python does
            error += (total - (total + item)) + item if abs(total) >= abs(item) else (item - (total + item)) + total
        elif IS_SUM_COMPENSATED and type(total) is not int:
            assert not error
        total = total + item
    return total + error if IS_SUM_COMPENSATED and error and math.isfinite(error) else total


@stands_for(math.prod)
def prod(iterable: Any, /, *, start: Any = 1) -> Any:
    for item in iterable:
        start = start * item
    return start


@stands_for(any)
@order_free
def any_(iterable: Any, /) -> bool:
    for item in iterable:  # noqa: SIM110
        if item:
            return True
    return False


@stands_for(all)
@order_free
def all_(iterable: Any, /) -> bool:
    for item in iterable:  # noqa: SIM110
        if not item:
            return False
    return True


def is_among(wanted: Any, iterable: Any) -> bool:
    return any(item == wanted for item in iterable)


@stands_for(min)
def min_(*items: Any, key: Any = None, default: Any = Missing) -> Any:
    return _extreme(operator.lt, items, key, default)


@stands_for(max)
def max_(*items: Any, key: Any = None, default: Any = Missing) -> Any:
    return _extreme(operator.gt, items, key, default)


def _extreme(beats: Any, items: Any, key: Any, default: Any) -> Any:
    if not is_record(items):
        assert len(items) > 1
    elif len(items) == 1:
        items = items[0]
    if key is not None:
        return _best_by(beats, items, key, default)
    if is_record(items) and len(items) > 0:
        return _best_field(beats, items[0], items[1:])
    return _best(beats, items, default)


def _best_field(beats: Any, best: Any, rest: Any) -> Any:
    return _best_field(beats, rest[0] if beats(rest[0], best) else best, rest[1:]) if rest else best


@order_free
def _best(beats: Any, items: Any, default: Any) -> Any:
    best, is_found = undefined(), False
    for item in items:
        assert not holds_sets(item)
        if not is_found or beats(item, best):
            best, is_found = item, True
    if is_found:
        return best
    assert default is not Missing
    return default


def _best_by(beats: Any, items: Any, key: Any, default: Any) -> Any:
    best, best_key, is_found = undefined(), undefined(), False
    for item in items:
        own_key = key(item)
        if not is_found or beats(own_key, best_key):
            best, best_key, is_found = item, own_key, True
    if is_found:
        return best
    assert default is not Missing
    return default


@stands_for(sorted)
def sorted_(iterable: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    if key is None:
        return _sorted(iterable, reverse)
    result, keys = new(list), scratch(list)
    for item in tuple(iterable):
        insert(result, _insert_in_order(keys, key(item), reverse), item)
    return result


@order_free
def _sorted(iterable: Any, reverse: Any) -> Any:
    result = new(list)
    for item in iterable:
        _insert_in_order(result, item, reverse)
    return result


@order_free
def _insert_in_order(keys: Any, key: Any, reverse: Any) -> int:
    """After its equals. Sets have no total order, so there Python's own algorithm decides."""
    assert not holds_sets(key)
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) >> 1
        if fetch(keys, middle) < key if reverse else key < fetch(keys, middle):
            high = middle
        else:
            low = middle + 1
    insert(keys, low, key)
    return low


def insert(items: Any, position: int, item: Any) -> None:
    splice(items, position, 1)
    put(items, position, item)


@stands_for(bisect.bisect_left)
def bisect_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _first_where(lambda item: not item < x, a, lo, hi, key)


@stands_for(bisect.bisect_right)
def bisect_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _first_where(lambda item: x < item, a, lo, hi, key)


def _first_where(holds: Any, items: Any, start: Any, stop: Any, key: Any) -> int:
    low, high = operator.index(start), len(items) if stop is None else operator.index(stop)
    assert min(low, high) >= 0
    while low < high:
        middle = (low + high) >> 1
        if holds(items[middle] if key is None else key(items[middle])):
            high = middle
        else:
            low = middle + 1
    return low


@stands_for(next)
def next_(iterator: Any, default: Any = Missing, /) -> Any:
    assert is_iterator(iterator)
    for item in iterator:
        return item
    assert default is not Missing
    return default


@stands_for(functools.reduce)
def reduce(function: Any, iterable: Any, initial: Any = Missing, /) -> Any:
    result, is_found = undefined() if initial is Missing else initial, initial is not Missing
    for item in iterable:
        result, is_found = function(result, item) if is_found else item, True
    assert is_found
    return result
