"""Uniform-cost search on sets of states, in one direction."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from .diagrams import EMPTY
from .task import SymbolicTask


class Layer(NamedTuple):
    """States that lie at one distance from the origin."""

    distance: int
    states: int


class Sweep:
    """Closes layer after layer. A step changes nothing until its diagrams are made, so it can be given up."""

    def __init__(self, task: SymbolicTask, origin: int, backward: bool) -> None:
        self._task, self._diagrams, self._backward = task, task.diagrams, backward
        self._origin = origin
        self._open = {0: origin}  # by distance
        self._closed, self._layers = EMPTY, list[Layer]()
        self._pending: list[tuple[int, int]] = []  # the costs and relations yet to be applied to the last layer
        self._work = self._last_work = 0

    @property
    def distance(self) -> float:
        """All states that are nearer than this have been expanded."""
        return self._layers[-1].distance if self._pending else min(self._open, default=inf)

    @property
    def expense(self) -> int:
        """A guess at the work of the layer at hand."""
        return max(self._work, self._last_work)

    def step(self, opposite: "Sweep") -> tuple[Layer, Layer] | None:
        """Close a layer, or apply one relation to it. Returns the states, if any, at which the two sweeps then meet.

        They come twice: with their distance in this sweep, and in the other.
        """
        began = self._diagrams.work
        try:
            if self._pending:
                return self._expand(opposite)
            self._close()
            return None
        finally:
            self._work += self._diagrams.work - began

    def meet(self, states: int) -> Layer | None:
        """Those of the states that are the nearest of all that are closed. The origin counts as closed."""
        if self._layers and self._diagrams.both(states, self._closed) == EMPTY:
            return None
        for distance, layer in self._layers or [Layer(0, self._origin)]:
            if (common := self._diagrams.both(states, layer)) != EMPTY:
                return Layer(distance, common)
        return None

    def way_back(self, atoms: set[int], distance: int) -> Iterator[set[int]]:
        """The states that lead back to the origin, from one that this sweep has reached at that distance."""
        encoding, diagrams, end = self._task.encoding, self._diagrams, len(self._layers)
        while diagrams.both(state := encoding.state(atoms), self._origin) == EMPTY:
            end, states = next(self._steps_back(state, distance, end))
            atoms, distance = encoding.pick(states), self._layers[end].distance
            yield atoms

    def roots(self) -> list[int]:
        """The diagrams that it holds."""
        return [self._origin, self._closed, *self._open.values(), *(layer.states for layer in self._layers)]

    def _steps_back(self, state: int, distance: int, end: int) -> Iterator[tuple[int, int]]:
        """The layers before `end` that lead to the state, each with the states in it that do."""
        for index, layer in enumerate(self._layers[:end]):
            for relation in self._task.relations.get(distance - layer.distance, ()):
                neighbours = self._diagrams.image(state, relation, not self._backward)
                if (states := self._diagrams.both(neighbours, layer.states)) != EMPTY:
                    yield index, states

    def _close(self) -> None:
        diagrams, distance = self._diagrams, min(self._open)
        states = diagrams.without(self._open[distance], self._closed)
        for constraint in self._task.constraints if self._backward else ():
            states = diagrams.both(states, constraint)
        self._closed = diagrams.union(self._closed, states)
        del self._open[distance]
        if states != EMPTY:
            self._layers.append(Layer(distance, states))
            self._pending = [(cost, each) for cost, relations in self._task.relations.items() for each in relations]
            self._work, self._last_work = 0, self._work

    def _expand(self, opposite: "Sweep") -> tuple[Layer, Layer] | None:
        (cost, relation), layer = self._pending[-1], self._layers[-1]
        distance, states = layer.distance + cost, self._diagrams.image(layer.states, relation, self._backward)
        met = opposite.meet(states)
        if states != EMPTY:
            self._open[distance] = self._diagrams.union(self._open.get(distance, EMPTY), states)
        self._pending.pop()
        return met and (Layer(distance, met.states), met)
