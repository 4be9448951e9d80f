"""Symbolic bidirectional uniform-cost search (Torralba, Alcázar, Kissmann and Edelkamp 2017)."""

from collections.abc import Iterator, Sequence
from math import inf

from ..simplifying.structure import Structure
from ..task.variables import Assignment
from .diagrams import OutOfWorkError
from .encoding import Encoding
from .sweep import Sweep

LEAST_ALLOWANCE = 30_000_000  # a step may take so much work,
ALLOWANCE_SHARE = 0.5  # and this share of all so far
FIRST_COLLECTION = 500_000  # nodes
PYTHON_STEP = 6000


class Bidirectional:
    """Two sweeps, of which the cheaper goes on, until no plan can undercut the best at which they have met.

    The structure's variables must be exact.
    """

    def __init__(self, structure: Structure, costs: Sequence[int], start: Assignment) -> None:
        self._encoding = encoding = Encoding(structure, costs)
        self._diagrams = encoding.diagrams
        self._forward = Sweep(encoding, origin := encoding.states(start), backward=False)
        self._backward = Sweep(encoding, encoding.states(structure.variables.goal), backward=True)
        self._meeting = start, 0, 0  # a state of the best plan, and its distances from the start and the goal
        self.cost: float = inf if self._backward.meet(origin) is None else 0
        self._steps = self._search()
        self._collection = FIRST_COLLECTION

    @property
    def work(self) -> int:
        return self._diagrams.work

    @property
    def bound(self) -> float:
        """No plan costs less. The search is over when this is the `cost`."""
        return min(self.cost, self._forward.distance + self._backward.distance)

    def step(self) -> None:
        """Go on a little."""
        next(self._steps)
        if self._diagrams.count > self._collection:
            self._diagrams.keep_only([*self._encoding.roots(), *self._forward.roots(), *self._backward.roots()])
            self._collection = max(self._collection, 3 * self._diagrams.count)

    def states(self) -> list[Assignment]:
        """Those of the best plan."""
        values, before, after = self._meeting
        self._diagrams.limit = 1 << 62
        return [*reversed([*self._forward.way_back(values, before)]), values, *self._backward.way_back(values, after)]

    def _search(self) -> Iterator[None]:
        yield from self._encoding.add_operators()
        yield from self._encoding.add_constraints()
        while True:
            self._diagrams.work += PYTHON_STEP
            self._diagrams.limit = self.work + LEAST_ALLOWANCE + int(ALLOWANCE_SHARE * self.work)
            sweep, opposite = sorted([self._forward, self._backward], key=lambda each: each.expense)
            try:
                met = sweep.step(opposite)
            except OutOfWorkError:
                met = None
            if met is not None and met[0].distance + met[1].distance < self.cost:
                before, after = met if sweep is self._forward else reversed(met)
                self.cost = before.distance + after.distance
                self._meeting = self._encoding.pick(before.states), before.distance, after.distance
            yield
