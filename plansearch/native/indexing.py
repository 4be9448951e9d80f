"""The index by which compiled code looks a state up in a table of costs, such as a pattern database.

If the states fill much of the box that holds them, a state's place in that box is its place in an array. Otherwise a
hash table finds it. Either gives a code, which is one byte where a table has few different costs.
"""

from math import nan, prod
from typing import Any

import numpy as np

from plansearch.engine.limits import budget
from plansearch.native.objects import MULTIPLIER
from plansearch.native.states import narrowed

MAX_SPARSENESS = 24  # places in the box for each state; up to here the array is about as small as a hash table
# The words of an index. LENGTH is -1 if states are ints, and SHIFT is 0 if there is no hash table.
LENGTH, SHIFT, SLOTS, ROWS, ROW_BYTES, CODES, CODE_BYTES, COSTS, BOX = range(9)


class Index:
    """What compiled code reads of a table. `states` has an int, or a row of ints, for each of `costs`."""

    def __init__(self, states: Any, costs: Any) -> None:
        budget.charge(2 * states.nbytes + 40 * len(costs))
        values = np.unique(costs)
        self.is_whole = bool(np.all(values < 2**53) and np.all(values == np.floor(values)))
        codes = (np.searchsorted(values, costs) + 1).astype(np.uint8 if len(values) < 256 else np.int64)
        rows = states if states.ndim == 2 else states[:, None]
        box = [(int(column.min()), int(column.max())) if len(column) else (0, 0) for column in rows.T]
        spans = [most - least + 1 for least, most in box]
        if prod(spans) <= MAX_SPARSENESS * len(costs) + 1024:
            shift, slots, rows, codes = 0, codes[:0], rows[:0].copy(), _spread(rows, box, codes)
        else:
            rows = np.ascontiguousarray(rows if rows.dtype == np.uint8 else narrowed(rows.astype(np.int64)))
            shift, slots = _hashed(rows)
        self._arrays = slots, rows, codes, np.array([nan, *values], np.float64)  # code 0: no such state
        head = [-1 if states.ndim == 1 else len(box), shift, slots.ctypes.data, rows.ctypes.data, rows.itemsize]
        head += [codes.ctypes.data, codes.itemsize, self._arrays[-1].ctypes.data]
        self.words = np.array([*head, *(bound for bounds in box for bound in bounds)], np.int64)


def _spread(rows: Any, box: list[tuple[int, int]], codes: Any) -> Any:
    places = np.zeros(len(rows), np.int64)
    for column, (least, most) in zip(rows.T, box, strict=True):
        budget.check()
        places *= most - least + 1
        places += column.astype(np.int64) - least
    spread = np.zeros(prod(most - least + 1 for least, most in box), codes.dtype)
    spread[places] = codes
    return spread


def _hashed(rows: Any) -> tuple[int, Any]:
    """Open addressing, at most half full. A slot holds a row's number plus 1."""
    bits = len(rows).bit_length() + 1
    mixed = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        mixed = (mixed ^ (mixed >> np.uint64(32)) ^ column.astype(np.uint64)) * np.uint64(MULTIPLIER % 2**64)
    slots, waiting = np.zeros(1 << bits, np.uint32), np.arange(1, len(rows) + 1, dtype=np.uint32)
    positions = (mixed >> np.uint64(64 - bits)).astype(np.int64)
    while len(waiting):
        budget.check()
        is_free = slots[positions] == 0
        slots[positions[is_free]] = waiting[is_free]  # of several that want one slot, one gets it
        is_left = slots[positions] != waiting
        waiting, positions = waiting[is_left], (positions[is_left] + 1) % len(slots)
    return 64 - bits, slots
