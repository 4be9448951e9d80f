"""Relations over numbered objects, with hash indexes.

A table keeps its rows end to end in one vector, in the order of their arrival, and never loses one. So a row
has a lasting number, and "the rows that are new since then" is a range of numbers. An index on some columns
is itself a table, of the distinct values of those columns; each value heads a chain of the rows that have it,
newest first. Indexes are made when a join first asks for them, and catch up when they are used.
"""

from plansearch.engine.containers.vector import IntVector, ints
from plansearch.engine.limits import budget

FIRST_SLOTS = 8


class Table:
    """A set of rows of `arity` objects. To find or add a row, first write it into `key`."""

    def __init__(self, arity: int) -> None:
        self.arity = arity
        self.size = 0
        self.key = ints(arity)
        self.cells = IntVector()
        self._slots = ints(FIRST_SLOTS, -1)
        self._indexes: list[Index] = []

    def insert(self, row: list[int]) -> int:
        """Add a row if it is new, and return its number."""
        for column in range(self.arity):
            self.key[column] = row[column]
        return self.add_key()

    def find_key(self) -> int:
        """The number of the row in `key`, or -1."""
        return self._slots[self._slot_of_key()]

    def add_key(self) -> int:
        slot = self._slot_of_key()
        if self._slots[slot] >= 0:
            return self._slots[slot]
        self._slots[slot] = self.size
        for column in range(self.arity):
            self.cells.append(self.key[column])
        self.size += 1
        if 2 * self.size > len(self._slots):
            self._rehash()
        return self.size - 1

    def cell(self, row: int, column: int) -> int:
        return self.cells.items[row * self.arity + column]

    def names(self, row: int, objects: list[str]) -> list[str]:
        """The names of the objects in a row."""
        return [objects[self.cell(row, column)] for column in range(self.arity)]

    def index(self, columns: int) -> "Index":
        """The index on the columns whose bits are set, up to date."""
        for index in self._indexes:
            if index.columns == columns:
                break
        else:
            index = Index(columns, self.arity)
            self._indexes.append(index)
        if index.earlier.size < self.size:
            index.catch_up(self)
        return index

    def sorted_rows(self, object_count: int) -> list[int]:
        """The numbers of all rows in the order of their contents, by radix sort."""
        if self.size < 2:
            return [0] * self.size
        order, spare = ints(self.size), ints(self.size)
        for row in range(self.size):
            order[row] = row
        for column in range(self.arity - 1, -1, -1):
            budget.check()
            starts = ints(object_count + 1)
            for row in range(self.size):
                starts[self.cell(row, column) + 1] += 1
            for value in range(object_count):
                starts[value + 1] += starts[value]
            for place in range(self.size):
                value = self.cell(order[place], column)
                spare[starts[value]] = order[place]
                starts[value] += 1
            order, spare = spare, order
        budget.charge(40 * self.size)
        return [order[place] for place in range(self.size)]

    def _slot_of_key(self) -> int:
        code = 0
        for column in range(self.arity):
            code = ((code + self.key[column] + 1) * 0x2C1B3C6D) & 0x7FFFFFFF
            code ^= code >> 15
        last = len(self._slots) - 1
        slot = code & last
        while self._slots[slot] >= 0 and not self._holds_key(self._slots[slot]):
            slot = (slot + 1) & last
        return slot

    def _holds_key(self, row: int) -> bool:
        column = 0
        while column < self.arity and self.cell(row, column) == self.key[column]:
            column += 1
        return column == self.arity

    def _rehash(self) -> None:
        self._slots = ints(4 * len(self._slots), -1)
        for row in range(self.size):
            budget.tick()
            for column in range(self.arity):
                self.key[column] = self.cell(row, column)
            self._slots[self._slot_of_key()] = row


class Index:
    """Chains of the rows that agree on `columns`: one for each row of `values`."""

    def __init__(self, columns: int, arity: int) -> None:
        self.columns = columns
        self.values = Table(sum([columns >> column & 1 for column in range(arity)]))
        self.newest = IntVector()
        self.lengths = IntVector()
        self.earlier = IntVector()

    def catch_up(self, table: Table) -> None:
        for row in range(self.earlier.size, table.size):
            width = 0
            for column in range(table.arity):
                if self.columns >> column & 1:
                    self.values.key[width] = table.cell(row, column)
                    width += 1
            chain = self.values.add_key()
            if chain == self.newest.size:
                self.newest.append(-1)
                self.lengths.append(0)
            self.earlier.append(self.newest.items[chain])
            self.newest.items[chain] = row
            self.lengths.items[chain] += 1
