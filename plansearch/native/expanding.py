"""Compiled functions that write rows: `successors`, `predecessors` and `dominance`."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from plansearch.engine.containers.vector import FloatVector, IntVector
from plansearch.engine.space import Dominance
from plansearch.errors import DomainError
from plansearch.native import header
from plansearch.native.int_space import IntSpace
from plansearch.native.packing import Rows
from plansearch.native.plain import ModesDiffer, edge_difference
from plansearch.native.routine import Routine
from plansearch.user_code.adapters import PythonDominance
from plansearch.wording import brief

INFINITY = float("inf")
BACKWARDS = header.BACKWARDS
ALL_BITS = 0xFFFFFFFFFFFFFFFF
MULTIPLIER = 0x9E3779B97F4A7C15
TOLERANCE = 1e-12  # sums of floats differ with their order


def write(routine: Routine, order: int, rows: Rows, row: int, space: IntSpace, out: Rows, top: int) -> int:
    """Call `routine` on a row, with the room that it needs in `out` from `top` on. The new top; -1 after a fault."""
    while True:
        if out.length != space._length:
            space._fit(out)
        routine.aim(out.address(top), out.cost_address(top), out.room - top, out.length)
        answer = routine.call_in_order(order, rows.address(row)) if order else routine.call(rows.address(row))
        if answer != answer:
            if not (length := routine.needed_length()):
                return -1
            space.lengthen(length)
        elif top + routine.count() > out.room:
            out.reserve(2 * (top + routine.count()))
        else:
            return top + routine.count()


class Expander:
    """`in_python` is the same method, which appends the costs to the vector `edge_costs`. Rewards become costs."""

    def __init__(self, routine: Routine, name: str, in_python: Callable[..., list[Any]], has_rewards: bool) -> None:
        self._routine, self._name, self._in_python, self._has_rewards = routine, name, in_python, has_rewards
        self._calls = self._next_audit = 0

    def expand(self, space: IntSpace, rows: Rows, row: int, out: Rows, top: int) -> int:
        """Write the neighbours of a row to `out`, from `top` on. Returns the new top."""
        end = write(self._routine, 0, rows, row, space, out, top)
        if end >= 0 and self._routine.is_order_sensitive:
            for order in range(self._routine.other_orders()):
                other_end = write(self._routine, BACKWARDS + order, rows, row, space, out, end)
                if other_end >= 0 and not _are_same(out, top, end, other_end):
                    self._routine.refuse_order(self._name, space._state(rows, row))
                if other_end < 0:
                    return self._take_over(space, space._state(rows, row), out, top)
        is_sound = end >= 0
        for edge in range(top, end):
            if self._has_rewards:
                out.costs[edge] = 0.0 - out.costs[edge]
            is_sound &= out.costs[edge] > -INFINITY if self._has_rewards else out.costs[edge] >= 0
        if not is_sound:
            return self._take_over(space, space._state(rows, row), out, top)
        self._calls += 1
        if self._calls > self._next_audit:
            self._next_audit = self._calls + self._calls // 2
            self._audit(space, space._state(rows, row), out, top, end)
        return end

    def _audit(self, space: IntSpace, state: Any, out: Rows, top: int, end: int) -> None:
        """Ask Python too, ever more seldom. The replay of a plan cannot show an edge that is missing."""
        ours, costs = [], FloatVector()
        for edge in range(top, end):
            if out.costs[edge] < INFINITY:
                ours.append((space._state(out, edge), out.costs[edge]))
        children = [child for _, child, _ in self._in_python(state, edge_costs=costs)]
        if difference := edge_difference(self._name, ours, zip(children, costs.to_array(), strict=True)):
            for edge in range(top, end):
                space._intern(out, edge)  # it names a NaN, which differs from itself
            raise ModesDiffer(f"at the state {brief(state)}, {difference}")

    def _take_over(self, space: IntSpace, state: Any, out: Rows, top: int) -> int:
        costs = FloatVector()
        edges = self._routine.hand_over(self._name, partial(self._in_python, edge_costs=costs), state)
        out.reserve(max(out.room, top + len(edges)))
        for index, edge in enumerate(edges):
            space._write(out, top + index, edge[1])
            out.costs[top + index] = costs.items[index]
        return top + len(edges)


def _are_same(rows: Rows, top: int, middle: int, end: int) -> bool:
    """Whether two runs of rows hold the same edges in any order: sums of hashes tell."""
    hashes, balance, total = 0, 0.0, 0.0
    for row in range(top, end):
        code = 1
        for index in range(rows.length):
            word: int = rows.items[row * rows.length + index]
            code = ((code ^ code >> 32) + word) * MULTIPLIER & ALL_BITS
        code = (code ^ code >> 32) * MULTIPLIER & ALL_BITS
        if math.fabs(rows.costs[row]) < INFINITY:
            weighted = rows.costs[row] * (1 + (code >> 54) / 1024.0)
            hashes = (hashes + code if row < middle else hashes - code) & ALL_BITS
            balance, total = balance + weighted if row < middle else balance - weighted, total + math.fabs(weighted)
    return hashes == 0 and math.fabs(balance) <= TOLERANCE * total


class NativeDominance(Dominance):
    """The keys are stored like states, in the space `keys`, whose ids are the groups."""

    def __init__(self, routine: Routine, function: Callable[[Any], Any], space: IntSpace, keys: IntSpace) -> None:
        self._routine, self._function, self._space, self._keys = routine, function, space, keys
        self._out = Rows(keys.row_length())
        self._lengths = IntVector()  # by group

    def group(self, state: int, amounts: FloatVector) -> int:
        count, first = write(self._routine, 0, self._space._load(state), 0, self._keys, self._out, 0), amounts.size
        if count < 0:
            group = self._take_over(state, amounts)
        else:
            group = self._keys._intern(self._out, 0)
            for index in range(count):
                amounts.append(self._out.costs[index])
        if group == self._lengths.size:
            self._lengths.append(amounts.size - first)
        if self._lengths.items[group] != amounts.size - first:
            raise DomainError(
                f"dominance() gave different numbers of amounts for the key {brief(self._keys.decode(group))}"
            )
        return group

    def _take_over(self, state: int, amounts: FloatVector) -> int:
        key = self._routine.hand_over(
            "dominance()", partial(self._in_python, state, amounts), self._space.decode(state)
        )
        return self._keys.encode(key)

    def _in_python(self, state: int, amounts: FloatVector, decoded: Any) -> Any:
        PythonDominance(self._function, self._space).group(state, amounts)
        return self._function(decoded)[0]
