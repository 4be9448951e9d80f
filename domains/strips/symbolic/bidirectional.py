"""Symbolic bidirectional uniform-cost search (Torralba, Alcázar, Kissmann and Edelkamp 2017)."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import inf

from ..simplifying.structure import Structure
from .diagrams import PYTHON_STEP
from .sweep import Sweep
from .task import SymbolicTask

FIRST_COLLECTION = 500_000  # nodes


class Bidirectional:
    """Two sweeps, of which the cheaper goes on, until no plan can undercut the best at which they have met."""

    def __init__(self, structure: Structure, costs: Sequence[int], start: Sequence[int]) -> None:
        self._task = SymbolicTask(structure, costs)
        self._diagrams = self._task.diagrams
        self._sweeps: list[Sweep] = []  # the forward and the backward one, once the task is built
        self._meeting = set(start), 0, 0  # a state of the best plan, and its distances from the start and the goal
        self.cost: float = inf
        self._steps = self._search(start)
        self._collection = FIRST_COLLECTION

    @property
    def work(self) -> int:
        return self._diagrams.work

    @property
    def bound(self) -> float:
        """No plan costs less. The search is over when this is the `cost`."""
        return min(self.cost, sum([sweep.distance for sweep in self._sweeps]))

    def step(self) -> None:
        """Go on a little."""
        next(self._steps)
        if self._diagrams.count > self._collection:
            self._diagrams.keep_only([*self._task.roots(), *(root for each in self._sweeps for root in each.roots())])
            self._collection = max(self._collection, 3 * self._diagrams.count)

    def states(self) -> list[set[int]]:
        """Those of the best plan, as their true basic atoms."""
        (forward, backward), (state, before, after) = self._sweeps, self._meeting
        return [*reversed([*forward.way_back(state, before)]), state, *backward.way_back(state, after)]

    def _search(self, start: Sequence[int]) -> Iterator[None]:
        task = self._task
        yield from task.build()
        origin = task.encoding.state(start)
        forward, backward = self._sweeps = [Sweep(task, origin, backward=False), Sweep(task, task.goal, backward=True)]
        if backward.meet(origin) is not None:
            self.cost = 0
        while True:
            yield
            self._diagrams.work += 15 * PYTHON_STEP
            sweep, opposite = sorted(self._sweeps, key=lambda each: each.expense)
            met = self._diagrams.attempt(partial(sweep.step, opposite))
            if met is not None and met[0].distance + met[1].distance < self.cost:
                before, after = met if sweep is forward else reversed(met)
                self.cost = before.distance + after.distance
                self._meeting = task.encoding.pick(before.states), before.distance, after.distance
