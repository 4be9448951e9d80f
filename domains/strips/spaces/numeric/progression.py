"""Progression with numbers. An action is the number of an operator.

A packed state has a bit for each atom and then the fields of the numbers. The bits include the comparisons, which
are tested again only when one of their variables changes. So preconditions, axioms and the goal are looked up just as
in a classical task.
"""

from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import lcm
from typing import Any

from attrs import evolve

from plansearch.engine.containers.vector import filled
from plansearch.errors import InputError

from ...pddl.atoms import atom_text
from ...pddl.expressions import Number, exact
from ...task.numeric.ground import Amount, NumericTask
from ...task.numeric.intervals import by_variable
from ...task.numeric.polynomials import ONE, Polynomial, ratio, within_limits
from ...task.numeric.states import NumericState, joined, split
from ..lists import Lists
from ..progression import ProgressionSpace
from ..states import Layout, Valuation
from .arithmetic import Numbers, Packing, Polynomials, approximate


class Sums:
    """Rows of amounts that are added up. After `rounded`, `is_exact` tells whether it gave the true, whole value."""

    def __init__(self, rows: Sequence[Sequence[Amount]]) -> None:
        amounts = [amount for row in rows for amount in row]
        self._starts = array("i", accumulate(map(len, rows), initial=0))
        self._conditions = Lists([amount.conditions for amount in amounts])
        self._dividends = Polynomials([amount.dividend for amount in amounts])
        self._divisors = Polynomials([amount.divisor for amount in amounts])
        self._divides = array("B", [amount.divisor != ONE for amount in amounts])
        self.is_exact = True

    def rounded(self, row: int, valuation: Valuation, numbers: Numbers) -> float:
        total, self.is_exact = 0.0, True
        for amount in range(self._starts[row], self._starts[row + 1]):
            if valuation.satisfies(self._conditions, amount):
                total += self._dividends.rounded(amount, numbers)
                if self._divides[amount] or not self._dividends.is_exact or abs(total) >= 2.0**52:
                    self.is_exact = False
        return total

    def exact(self, row: int, valuation: Valuation, numbers: Numbers) -> Number:
        total: Number = 0
        for amount in range(self._starts[row], self._starts[row + 1]):
            if valuation.satisfies(self._conditions, amount):
                part = ratio(self._dividends.exact(amount, numbers), self._divisors.exact(amount, numbers))
                total = within_limits(total + part)
        return total


class NumericSpace(ProgressionSpace):
    """The states of `task`. Evaluators call `unpack`, and then read `valuation` and `numbers`."""

    def __init__(self, task: NumericTask, shown: bool = False) -> None:
        first = Layout(len(task.atoms)).width
        self._packing = _packing(task, first)
        ProgressionSpace.__init__(self, task, (), shown, self._packing.width - first)
        self.task: NumericTask = task
        self.numbers, self._old = Numbers(self._packing, self.store), Numbers(self._packing, self.store)
        changes = [by_variable(operator.updates) for operator in task.operators]
        # Each item of `targets` has a row of `_changes`.
        self.targets = Lists([list(own) for own in changes])
        self._changes = Sums([amounts for own in changes for amounts in own.values()])
        self._codes = filled("Q", len(task.variables))
        self._comparison_atoms = array("i", task.comparisons)
        self._comparisons = Polynomials(list(task.comparisons.values()))
        self._readers = Lists([each.variables for each in task.comparisons.values()]).inverse(len(task.variables))
        self._costs = array("d", [-1 if operator.charges else operator.cost for operator in task.operators])
        self._denominator, charges = _whole_charges(task)
        self._charges = Sums(charges)
        self.step_work = 30 + len(task.atoms) + len(task.variables)  # roughly, of `result` and `unpack`

    def restart(self, task: NumericTask) -> bool:
        if task.comparisons is not self.assumptions.task.comparisons or not self.assumptions.hold_for(task):
            return False
        self.task = evolve(self.task, initial=task.initial, variables=task.variables, problem=task.problem)
        for number, each in enumerate(task.variables):  # also those that no state holds, as they never change
            self.numbers.put(number, self._packing.code_of(each.initial))
            self._old.put(number, self.numbers.codes[number])
        return True

    def initial(self) -> int:
        return self._intern(self.task.initial, [each.initial for each in self.task.variables])

    def _apply(self, state: int, action: int) -> None:
        ProgressionSpace._apply(self, state, action)
        if self.targets.length(action):
            self._parent.load(state)
            self._old.load(state)
            self._update(action)

    def cost(self, state: int, action: int) -> float:
        if self._costs[action] >= 0:
            return self._costs[action]
        self._parent.load(state)
        self._old.load(state)
        total = self._charges.rounded(action, self._parent, self._old)
        if self._charges.is_exact:
            return total / self._denominator
        return approximate(ratio(self._charges.exact(action, self._parent, self._old), int(self._denominator)))

    def unpack(self, state: int) -> None:
        self.valuation.load(state)
        self.numbers.load(state)

    def values(self, state: int) -> list[Number]:
        """Those of the variables, in the task's units."""
        self.unpack(state)
        return [self.numbers.exact(number) for number in range(len(self.task.variables))]

    def boxing_work(self) -> int:
        """What values that are not small and whole have added to the `step_work` so far."""
        return self._packing.boxing_work()

    def bits_without(self, numbers: Iterable[int]) -> "array[int]":
        """For each word of a state, its bits but those of these variables."""
        for index in range(self.store.width):
            self.store.key[index] = 0xFFFFFFFFFFFFFFFF
        for number in set(numbers).intersection(self._packing.stored):
            self._packing.write(self.store, number, 0)
        return array("Q", self.store.key)

    def encode(self, state: Any) -> int:
        task, (atoms, values) = self.task, split(state)
        true = self._basic_atoms(atoms)
        true += [each.defined for each in task.variables if each.defined is not None and each.term in values]
        own = [exact(values.get(each.term, 0) * each.scale) for each in task.variables]
        found = self._intern(true, own)
        if (kept := dict(self.decode(found).numbers)) != values:
            term = min(term for term in kept.keys() | values.keys() if kept.get(term) != values.get(term))
            raise InputError(f"no state of this task has this value of {atom_text(term)}, or lacks one")
        return found

    def decode(self, state: int) -> NumericState:
        task, values = self.task, dict(self.task.static_values)
        for each, value in zip(task.variables, self.values(state), strict=True):
            if each.defined is None or self.valuation.holds[2 * each.defined]:
                values[each.term] = ratio(value, each.scale)
        return joined(ProgressionSpace.decode(self, state), values)

    def _update(self, action: int) -> None:
        """All changes read the old values. `_old` then takes the new ones, until it is loaded again."""
        first, end = self.targets.starts[action], self.targets.starts[action + 1]
        for row in range(first, end):
            self._codes[row - first] = self._changed(self.targets.items[row], row)
        for row in range(first, end):
            self._old.put(self.targets.items[row], self._codes[row - first])
            self._packing.write(self.store, self.targets.items[row], self._codes[row - first])
        for row in range(first, end):
            number = self.targets.items[row]
            for index in range(self._readers.starts[number], self._readers.starts[number + 1]):
                self._compare(self._readers.items[index])

    def _changed(self, number: int, row: int) -> int:
        value = self._old.values[number] + self._changes.rounded(row, self._parent, self._old)
        if self._changes.is_exact and not self._old.is_boxed(number) and abs(value) < self._packing.limit:
            return self._packing.code_of_small(value)
        return self._packing.code_of(self._old.exact(number) + self._changes.exact(row, self._parent, self._old))

    def _compare(self, comparison: int) -> None:
        atom = self._comparison_atoms[comparison]
        self.store.key[self._layout.word[atom]] &= ~self._layout.mask[atom]
        if self._comparisons.value(comparison, self._old) >= 0:
            self.store.key[self._layout.word[atom]] |= self._layout.mask[atom]

    def _intern(self, atoms: Iterable[int], values: Sequence[Number]) -> int:
        self._pack(atoms)
        for index in range(len(self._packing.stored)):
            number = self._packing.stored[index]
            self._old.put(number, self._packing.code_of(values[number]))
            self._packing.write(self.store, number, self._old.codes[number])
        for comparison in range(len(self._comparison_atoms)):
            self._compare(comparison)
        return self.store.intern()


def _packing(task: NumericTask, first: int) -> Packing:
    updates = {update for operator in task.operators for update in operator.updates}
    initial = [each.initial for each in task.variables]
    sizes = [*initial, *[own for _, amount in updates for _, own in amount.dividend.terms]]
    stored = sorted({number for number, _ in updates})
    return Packing(initial, stored, first, max([max(size, -size) for size in sizes], default=0))


def _whole_charges(task: NumericTask) -> tuple[int, list[list[Amount]]]:
    """A common denominator, if a double holds it, and each operator's charges times that."""
    dividends: list[Polynomial] = [amount.dividend for operator in task.operators for amount in operator.charges]
    common = lcm(*[dividend.content().denominator for dividend in dividends])
    common = common if common < 2**53 else 1
    rows = [operator.charges for operator in task.operators]
    return common, [
        [Amount(each.dividend.times(common), each.divisor, each.conditions) for each in row] for row in rows
    ]
