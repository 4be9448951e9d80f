"""Joins: all the ways to match several patterns at once.

One vector, the binding, gives every term its value. Term `n` is the object `n` and holds `n` for good; the
later terms are variables, which hold an object or -1. So constants need no case of their own.

A join has no fixed order. At each step it counts the rows that each pattern could still match, gives up if
one has none, and branches on the one with the fewest (Haralick and Elliott 1980).
"""

from array import array
from collections.abc import Callable

from plansearch.engine.containers.vector import IntVector
from plansearch.engine.limits import budget

from .tables import Table


class Pattern:
    """A table and a term for each column. It matches only the rows from `low` to before `high`."""

    def __init__(self, table: Table, terms: list[int], binding: IntVector) -> None:
        self.table = table
        self.terms = array("i", terms)
        self.binding = binding
        self.low = self.high = 0
        self.free = 0
        self.newest = -1

    def find(self) -> int:
        """The row that the bound terms spell, or -1."""
        self._write_key()
        return self.table.find_key()

    def add(self) -> None:
        """Add the row that the bound terms spell."""
        self._write_key()
        self.table.add_key()

    def free_columns(self) -> int:
        """A bit for each column whose term has no value."""
        columns, bit = 0, 1
        for column in range(self.table.arity):
            if self.binding.items[self.terms[column]] < 0:
                columns |= bit
            bit *= 2
        return columns

    def count(self) -> int:
        """At least the number of matches. Sets `free`, and the chain to follow: `index` and `newest`."""
        self.free = self.free_columns()
        if self.free == 0:
            return self.low <= self.find() < self.high
        self.index = self.table.index(~self.free)
        width = 0
        for column in range(self.table.arity):
            if not self.free >> column & 1:
                self.index.values.key[width] = self.binding.items[self.terms[column]]
                width += 1
        chain = self.index.values.find_key()
        if chain < 0 or self.index.newest.items[chain] < self.low:
            return 0
        self.newest = self.index.newest.items[chain]
        return min(self.index.lengths.items[chain], self.high - self.low)

    def bind(self, row: int) -> bool:
        """Give the free terms their values in `row`. This fails where a repeated variable would get two."""
        for column in range(self.table.arity):
            term, value = self.terms[column], self.table.cell(row, column)
            if self.binding.items[term] < 0:
                self.binding.items[term] = value
            elif self.binding.items[term] != value:
                return False
        return True

    def release(self, columns: int) -> None:
        for column in range(self.table.arity):
            if columns >> column & 1:
                self.binding.items[self.terms[column]] = -1

    def _write_key(self) -> None:
        for column in range(self.table.arity):
            self.table.key[column] = self.binding.items[self.terms[column]]


class Join:
    """Gives `outputs` every value for which all of `required` match and none of `forbidden` does.

    Each variable must occur in a required pattern or be bound already. Forbidden tables must not change.
    """

    def __init__(
        self, required: list[Pattern], forbidden: list[Pattern], outputs: list[int], binding: IntVector
    ) -> None:
        self._required = required
        self._order = required.copy()
        self._forbidden = forbidden
        self._outputs = array("i", outputs)
        self._binding = binding
        self._heads: list[Pattern] = []
        self._answers: list[tuple[int, ...]] | None = None
        self._started = False
        self._alarm_rows = -1
        self._alarm: Callable[[], None] | None = None

    def set_alarm(self, rows: int, alarm: Callable[[], None]) -> None:
        """Call `alarm`, which may raise, when a head's table has grown to so many rows."""
        self._alarm_rows, self._alarm = rows, alarm

    def derive(self, heads: list[Pattern]) -> bool:
        """Add `heads` for the matches that no earlier call found, and tell whether there was anything to try.

        This is semi-naive evaluation: each pattern in turn joins its new rows with the others' old ones.
        """
        self._heads = heads
        if not self._started:
            self._started = self._cover_all_rows()
            if self._started:
                self._extend(0, 0)
            return self._started
        tried = False
        for pattern in self._required:
            if pattern.high < pattern.table.size:
                pattern.low, pattern.high = pattern.high, pattern.table.size
                self._extend(0, 0)
                pattern.low = 0
                tried = True
        return tried

    def answers(self) -> list[tuple[int, ...]]:
        """The values of the outputs in all matches, perhaps with repeats."""
        self._answers = []
        if self._cover_all_rows():
            self._extend(0, 0)
        return self._answers

    def _cover_all_rows(self) -> bool:
        for pattern in self._required:
            pattern.high = pattern.table.size
            if pattern.high == 0:
                return False
        return True

    def _extend(self, matched: int, cleared: int) -> bool:
        """Whether the binding extends to a match. The two lists begin with the patterns that are settled."""
        budget.tick()
        for place in range(cleared, len(self._forbidden)):
            pattern = self._forbidden[place]
            if pattern.free_columns() == 0:
                if pattern.find() >= 0:
                    return False
                _swap(self._forbidden, place, cleared)
                cleared += 1
        best, fewest = -1, 0
        for place in range(matched, len(self._order)):
            pattern = self._order[place]
            count = pattern.count()
            if count == 0:
                return False
            if pattern.free == 0:
                _swap(self._order, place, matched)
                best = place if best == matched else best
                matched += 1
            elif best < 0 or count < fewest:
                best, fewest = place, count
        if best < 0:
            self._report()
            return True
        _swap(self._order, best, matched)
        return self._branch(self._order[matched], matched + 1, cleared)

    def _branch(self, pattern: Pattern, matched: int, cleared: int) -> bool:
        one_is_enough = self._outputs_are_bound()
        found = False
        row = pattern.newest
        while row >= pattern.low and not (found and one_is_enough):
            if row < pattern.high:
                if pattern.bind(row) and self._extend(matched, cleared):
                    found = True
                pattern.release(pattern.free)
            row = pattern.index.earlier.items[row]
        return found

    def _outputs_are_bound(self) -> bool:
        place = 0
        while place < len(self._outputs) and self._binding.items[self._outputs[place]] >= 0:
            place += 1
        return place == len(self._outputs)

    def _report(self) -> None:
        for head in self._heads:
            head.add()
            if head.table.size == self._alarm_rows and self._alarm is not None:
                self._alarm_rows = -1
                self._alarm()
        if self._answers is not None:
            values = [self._binding.items[self._outputs[place]] for place in range(len(self._outputs))]
            self._answers.append(tuple(values))


def saturate(rules: list[tuple[Join, list[Pattern]]]) -> None:
    """Apply the rules, each a join and its heads, until none adds a row."""
    busy = True
    while busy:
        busy = False
        for join, heads in rules:
            budget.tick()
            if join.derive(heads):
                busy = True


def assign(binding: IntVector, variables: list[int], values: tuple[int, ...]) -> None:
    """Give each variable its value; -1 frees it."""
    for place in range(len(variables)):
        variable = variables[place]
        binding.items[variable] = values[place]


def _swap(patterns: list[Pattern], one: int, other: int) -> None:
    if one != other:
        patterns[one], patterns[other] = patterns[other], patterns[one]
