"""Continuous change between two happenings.

Rates are constant and comparisons linear there, so a comparison changes its truth only where its two sides cross. To
test a condition at each crossing, and once between any two, is therefore to test it at every time.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction

from ..pddl.atoms import Atom
from ..pddl.expressions import Number, exact
from ..pddl.lifted import Comparison, Condition
from ..pddl.rewriting import Binding
from .events import instances
from .world import Undefined, World


class Stretch:
    """The states of a world from now until `end`, while the given rates add up."""

    def __init__(self, world: World, rates: Iterable[Mapping[Atom, Number]], start: Number, end: Number) -> None:
        self._world, self._start, self._end = world, start, end
        self._rates: dict[Atom, Number] = {}
        for own in rates:
            self._rates |= {term: self._rates.get(term, 0) + rate for term, rate in own.items()}
        self._first = {term: world.values[term] for term in self._rates}

    def go_to(self, time: Number) -> None:
        """Give the world its values at that time."""
        elapsed = time - self._start
        self._world.change(
            (), (), {term: exact(old + self._rates[term] * elapsed) for term, old in self._first.items()}
        )

    def crossings(self, condition: Condition, binding: Binding) -> list[Number]:
        """In order, the times strictly between the start and the end at which the condition may change its truth."""
        found = instances(condition, binding, self._world)
        comparisons = [(one, own) for one, own in found if isinstance(one, Comparison)]
        before, after = (self._differences(comparisons, time) for time in (self._start, self._end))
        shares = {Fraction(old, old - after[index]) for index, old in before.items() if old * after[index] < 0}
        return [self._start + share * (self._end - self._start) for share in sorted(shares)]

    def _differences(self, comparisons: list[tuple[Comparison, Binding]], time: Number) -> dict[int, Number]:
        self.go_to(time)
        differences = {}
        for index, (one, binding) in enumerate(comparisons):
            with suppress(Undefined, ZeroDivisionError):  # Then it is so all along.
                differences[index] = self._world.value(one.left, binding) - self._world.value(one.right, binding)
        return differences
