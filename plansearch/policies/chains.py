"""Expected totals in a Markov chain that ends: the solution of `x = gain + chances · x`.

Neither method subtracts one chance from another, so a chance of 1e-30 to leave a cycle counts for just that.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from decimal import ROUND_HALF_EVEN, Context, Decimal, localcontext
from heapq import heapify, heappop, heappush
from typing import Any

from plansearch.engine.containers.vector import FloatVector, IntVector, filled, ints
from plansearch.engine.limits import budget
from plansearch.policies import codes

NONE = codes.NONE
ALMOST_SURE = 1 - 2.0**-53  # for a chance that is not 1, but would be rounded to it
TINY = 1e-290  # a chance below this has lost its digits
NEGLIGIBLE = 1e-14
FIRST_SWEEPS = 4096
SWEPT_PER_ELIMINATED = 256  # edges that take about as long


class Trapped(Exception):
    """From the state in `args[0]`, the chain never ends."""


def digits(count: int) -> AbstractContextManager[Context]:
    """For a block of decimal arithmetic, whatever the user's own settings."""
    return localcontext(Context(count, ROUND_HALF_EVEN, Emin=-(10**9), Emax=10**9, traps=[]))


class Chain:
    """For each of the `size` states in turn, `add` its outcomes and then `end_row`. The target NONE is outside."""

    def __init__(self, size: int) -> None:
        self._size = size  # also the number of the state outside
        self._starts, self._target, self._chance = IntVector(), IntVector(), FloatVector()
        self._starts.append(0)
        self._leaving = filled("d", size)

    def add(self, target: int, chance: float) -> int:
        state = self._starts.size - 1
        if target != state:
            self._leaving[state] += chance
            self._target.append(self._size if target == NONE else target)
            self._chance.append(chance)
        return 0

    def end_row(self) -> int:
        budget.tick()
        self._starts.append(self._target.size)
        return 0

    def totals(self, gains: Sequence[float]) -> list[float]:
        """By whichever method is done first. Sweeps are slow where runs are long, elimination where edges tangle."""
        sweeps = FIRST_SWEEPS
        while (found := self.swept(gains, sweeps)) is None:
            with digits(30):
                if (precise := self.eliminated(list(map(Decimal, gains)), sweeps)) is not None:
                    return list(map(float, precise))
            sweeps *= 4
        return found

    def swept(self, gains: Sequence[float], sweeps: int) -> list[float] | None:
        """Add up step after step, until next to no run is still going and no total moves. None if that takes longer."""
        total, going, gain = filled("d", self._size + 1), filled("d", self._size + 1), filled("d", self._size)
        order = self._postorder()
        for state in range(self._size):
            if self._leaving[state] == 0:
                raise Trapped(state)
            gain[state], going[state] = gains[state], 1.0
        for _ in range(sweeps):
            is_done = True
            for at in range(self._size):
                state = order.items[at]
                more, still = gain[state], 0.0
                for edge in range(self._starts.items[state], self._starts.items[state + 1]):
                    more += self._chance.items[edge] * total[self._target.items[edge]]
                    still += self._chance.items[edge] * going[self._target.items[edge]]
                more, still = more / self._leaving[state], still / self._leaving[state]
                is_done &= still < NEGLIGIBLE and math.fabs(more - total[state]) <= NEGLIGIBLE * math.fabs(more)
                total[state], going[state] = more, still if still > 1e-100 else 0.0  # denormal numbers are slow
            budget.check()
            if is_done:
                return list(total[: self._size])
        return None

    def eliminated(self, gains: list[Any], sweeps: int, number: Callable[[float], Any] = Decimal) -> list[Any] | None:
        """In a kind of `number`, by taking out one state after another (Grassmann, Taksar and Heyman), cheapest first.

        None if that would take longer than so many sweeps. The list `gains` is used up.
        """
        (out, into, ending), zero, one = self._as_dicts(number), number(0.0), number(1.0)
        allowed = sweeps * (self._size + self._target.size + 1000) // SWEPT_PER_ELIMINATED
        queue = [(len(out[state]) * len(into[state]), state) for state in range(self._size)]
        heapify(queue)
        gone: dict[int, None] = {}
        while queue:
            effort, state = heappop(queue)
            row, sources = out[state], into[state]
            if state in gone or effort != len(row) * len(sources):
                continue
            if (allowed := allowed - effort) < 0:
                return None
            if not (leaving := sum(row.values(), ending[state])):
                raise Trapped(state)
            gone[state], tries = None, one / leaving
            gains[state] *= tries
            ending[state] *= tries
            for target in row:
                row[target] *= tries
                into[target].discard(state)
            for source in sources:
                budget.tick()
                bypass = out[source]
                weight = bypass.pop(state)
                gains[source] += weight * gains[state]
                ending[source] += weight * ending[state]
                for target, chance in row.items():
                    if target != source:
                        bypass[target] = bypass.get(target, zero) + weight * chance
                        into[target].add(source)
            for other in (*sources, *row):
                heappush(queue, (len(out[other]) * len(into[other]), other))
        for state in reversed(gone):
            budget.tick()
            for target, chance in out[state].items():
                gains[state] += chance * gains[target]
        return gains

    def _as_dicts(self, number: Callable[[float], Any]) -> tuple[list[Any], list[Any], list[Any]]:
        out: list[Any] = [{} for _ in range(self._size)]
        into: list[Any] = [set() for _ in range(self._size)]
        ending = [zero := number(0.0)] * self._size
        for state in range(self._size):
            budget.tick()
            for edge in range(self._starts.items[state], self._starts.items[state + 1]):
                target, chance = self._target.items[edge], number(self._chance.items[edge])
                if target == self._size:
                    ending[state] += chance
                else:
                    out[state][target] = out[state].get(target, zero) + chance
                    into[target].add(state)
        return out, into, ending

    def _postorder(self) -> IntVector:
        """Each state after those that it leads to, as far as cycles allow."""
        order, path, tried = IntVector(), IntVector(), ints(self._size + 1, -1)
        tried[self._size] = 0
        for root in range(self._size):
            if tried[root] < 0:
                tried[root] = self._starts.items[root]
                path.append(root)
            while path.size:
                state = path.items[path.size - 1]
                if tried[state] == self._starts.items[state + 1]:
                    order.append(state)
                    path.size -= 1
                    continue
                target = self._target.items[tried[state]]
                tried[state] += 1
                if tried[target] < 0:
                    tried[target] = self._starts.items[target]
                    path.append(target)
        return order
