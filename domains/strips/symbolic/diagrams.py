"""Binary decision diagrams (Bryant 1986), for sets of states and for relations between them.

A diagram is the number of its top node. A node of a set tests the bit at its level, and has a child for each
value. A set skips the bits that do not matter. A node of a relation has a child for each pair of old and new
value, as two nodes of level `PAIR`. A relation skips the bits that it leaves alone (Ciardo and Yu 2005). So an
image needs no second copy of the bits, and no renaming.

Each operation counts its `work`. In an `attempt` it gives up at a limit, and what it had found may still be in the
cache at the next try.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from plansearch.engine.containers.vector import ByteVector, IntVector, ints
from plansearch.engine.limits import budget
from plansearch.engine.limits.budget import LimitReached

NOTHING, EVERYTHING = 0, 1  # as a relation, `EVERYTHING` leaves every state as it is
EMPTY, WHOLE = NOTHING, EVERYTHING  # for other modules, which do not see a C constant
BOTTOM, PAIR = 1 << 20, -1  # levels
AND, OR, WITHOUT, STAYING, EITHER, TOGETHER, IMAGE, PREIMAGE = range(1, 9)
LEVEL, LOW, HIGH, FIELDS = range(4)  # the fields of a node, and their number
FIRST_SLOTS = 1 << 14
NODE_BITS, TAG_BITS, TAG_SHIFT = (1 << 27) - 1, 15 << 27, 4
STEP = 70  # the work of an operation on one node,
FAR_STEP = 22  # and how much more for each doubling of the tables, once they outgrow the processor's cache
NEAR_SLOTS = 1 << 17
PYTHON_STEP = 400  # the work of a line or two of the Python that calls the operations
WORK_PER_CHECK = 200_000
LEAST_ALLOWANCE = 30_000_000  # an attempt may take so much work,
ALLOWANCE_SHARE = 0.5  # and this share of all so far
NO_LIMIT = 1 << 62
Outcome = TypeVar("Outcome")


class OutOfWorkError(Exception):
    """An attempt has reached its limit."""


class Diagrams:
    """The nodes of many diagrams. Equal nodes are one, so equal sets have equal numbers."""

    def __init__(self) -> None:
        self._nodes, self._marks = IntVector(), ByteVector()
        self._nodes.resize(2 * FIELDS)
        self._nodes.items[LEVEL] = self._nodes.items[FIELDS + LEVEL] = BOTTOM
        self._free = 0  # the first of a chain of unused nodes
        self.count = 2  # of nodes in use
        self.work = self._next_check = 0
        self._limit, self._step = NO_LIMIT, STEP
        self._slots, self._cache = ints(FIRST_SLOTS), ints(FIRST_SLOTS)

    def attempt(self, operations: Callable[[], Outcome], allowance: int | None = None) -> Outcome | None:
        """None if they take more work than the `allowance`, which by default grows with the work so far."""
        self._limit = self.work + (allowance or LEAST_ALLOWANCE + int(ALLOWANCE_SHARE * self.work))
        try:
            return operations()
        except OutOfWorkError:
            return None
        finally:
            self._limit = NO_LIMIT

    def cube(self, bits: Sequence[tuple[int, int]]) -> int:
        """The states with these pairs of level and value, which come from the top down."""
        node = EVERYTHING
        for level, value in reversed(bits):
            node = self._set(level, NOTHING, node) if value else self._set(level, node, NOTHING)
        self.work += 1000 + 200 * len(bits)
        return node

    def assignment(self, bits: Sequence[tuple[int, int]]) -> int:
        """The relation that sets these bits, which come as for `cube`."""
        node = EVERYTHING
        for level, value in reversed(bits):
            low, high = (NOTHING, node) if value else (node, NOTHING)
            node = self._relation(level, low, high, low, high)
        self.work += 1000 + 400 * len(bits)
        return node

    def both(self, one: int, other: int) -> int:
        return self._apply(AND, one, other)

    def union(self, one: int, other: int) -> int:
        return self._apply(OR, one, other)

    def without(self, one: int, other: int) -> int:
        return self._apply(WITHOUT, one, other)

    def either(self, one: int, other: int) -> int:
        """The union of two relations."""
        if min(one, other) == NOTHING or one == other:
            return max(one, other)
        if (known := self._recall(EITHER, one, other)) >= 0:
            return known
        level = min(self._level(one), self._level(other))
        stay_low = self.either(self._branch(one, level, 0, 0), self._branch(other, level, 0, 0))
        rise = self.either(self._branch(one, level, 0, 1), self._branch(other, level, 0, 1))
        fall = self.either(self._branch(one, level, 1, 0), self._branch(other, level, 1, 0))
        stay_high = self.either(self._branch(one, level, 1, 1), self._branch(other, level, 1, 1))
        return self._remember(EITHER, one, other, self._relation(level, stay_low, rise, fall, stay_high))

    def staying(self, states: int) -> int:
        """The relation that applies to just these states, and leaves them as they are."""
        if states <= EVERYTHING:
            return states
        if (known := self._recall(STAYING, states, states)) >= 0:
            return known
        level = self._level(states)
        low, high = self.staying(self._child(states, level, 0)), self.staying(self._child(states, level, 1))
        return self._remember(STAYING, states, states, self._relation(level, low, NOTHING, NOTHING, high))

    def together(self, one: int, other: int) -> int:
        """Two relations applied at once, each to the old state. They must not change the same bit."""
        if min(one, other) <= EVERYTHING:
            return NOTHING if min(one, other) == NOTHING else max(one, other)
        if (known := self._recall(TOGETHER, one, other)) >= 0:
            return known
        level = min(self._level(one), self._level(other))
        stay_low = self.together(self._branch(one, level, 0, 0), self._branch(other, level, 0, 0))
        stay_high = self.together(self._branch(one, level, 1, 1), self._branch(other, level, 1, 1))
        rise = self.either(self._flip(one, other, level, 0), self._flip(other, one, level, 0))
        fall = self.either(self._flip(one, other, level, 1), self._flip(other, one, level, 1))
        return self._remember(TOGETHER, one, other, self._relation(level, stay_low, rise, fall, stay_high))

    def image(self, states: int, relation: int, backward: bool) -> int:
        """The successors of the states, or their predecessors."""
        if states == NOTHING or relation == NOTHING:
            return NOTHING
        if relation == EVERYTHING:
            return states
        operation = PREIMAGE if backward else IMAGE
        if (known := self._recall(operation, states, relation)) >= 0:
            return known
        level = min(self._level(states), self._level(relation))
        low, high = self._child(states, level, 0), self._child(states, level, 1)
        new_low = self.image(low, self._branch(relation, level, 0, 0), backward)
        new_high = self.image(high, self._branch(relation, level, 1, 1), backward)
        if self._level(relation) == level:
            rise, fall = self._branch(relation, level, 0, 1), self._branch(relation, level, 1, 0)
            new_low = self._apply(OR, new_low, self.image(high, rise if backward else fall, backward))
            new_high = self._apply(OR, new_high, self.image(low, fall if backward else rise, backward))
        node = states if self._is(states, level, new_low, new_high) else self._set(level, new_low, new_high)
        return self._remember(operation, states, relation, node)

    def pick(self, states: int, level_count: int) -> list[int]:
        """The bits of one of the states."""
        bits = [0] * level_count
        while states > EVERYTHING:
            level = self._level(states)
            bits[level] = int(self._child(states, level, 0) == NOTHING)
            states = self._child(states, level, bits[level])
        return bits

    def size(self, diagram: int) -> int:
        """How many nodes it has."""
        self._marks.resize(self._nodes.size // FIELDS)
        count = self._mark(diagram, 1)
        self._mark(diagram, 0)
        self.work += 20 * count
        return count

    def keep_only(self, diagrams: Iterable[int]) -> None:
        """Free the nodes of all other diagrams."""
        self._marks.resize(self._nodes.size // FIELDS)
        self.count, self._free = 2, 0
        for diagram in diagrams:
            self.count += self._mark(diagram, 1)
        self._rebuild(len(self._slots), True)

    def _apply(self, operation: int, one: int, other: int) -> int:
        if operation == WITHOUT:
            if one in (NOTHING, other) or other == EVERYTHING:
                return NOTHING
            if other == NOTHING:
                return one
        else:
            one, other = min(one, other), max(one, other)
            if one == other or one <= EVERYTHING:
                return other if one == (NOTHING if operation == OR else EVERYTHING) else one
        if (known := self._recall(operation, one, other)) >= 0:
            return known
        level = min(self._level(one), self._level(other))
        low = self._apply(operation, self._child(one, level, 0), self._child(other, level, 0))
        high = self._apply(operation, self._child(one, level, 1), self._child(other, level, 1))
        if self._is(one, level, low, high):
            return self._remember(operation, one, other, one)
        node = other if self._is(other, level, low, high) else self._set(level, low, high)
        return self._remember(operation, one, other, node)

    def _flip(self, one: int, other: int, level: int, old: int) -> int:
        """What two relations do together below a bit that the first changes."""
        return self.together(self._branch(one, level, old, 1 - old), self._branch(other, level, old, old))

    def _level(self, node: int) -> int:
        return self._nodes.items[FIELDS * node + LEVEL]

    def _child(self, states: int, level: int, value: int) -> int:
        return self._nodes.items[FIELDS * states + LOW + value] if self._level(states) == level else states

    def _branch(self, relation: int, level: int, old: int, new: int) -> int:
        if self._level(relation) == level:
            return self._nodes.items[FIELDS * self._nodes.items[FIELDS * relation + LOW + old] + LOW + new]
        return relation if old == new else NOTHING

    def _set(self, level: int, low: int, high: int) -> int:
        return low if low == high else self._intern(level, low, high)

    def _relation(self, level: int, stay_low: int, rise: int, fall: int, stay_high: int) -> int:
        if rise == NOTHING and fall == NOTHING and stay_low == stay_high:
            return stay_low
        return self._intern(level, self._intern(PAIR, stay_low, rise), self._intern(PAIR, fall, stay_high))

    def _intern(self, level: int, low: int, high: int) -> int:
        """A slot holds a node and a few bits of its hash, which spare most looks at other nodes."""
        nodes, code, last = self._nodes, _hash(level, low, high), len(self._slots) - 1
        position, tag = code & last, code >> TAG_SHIFT & TAG_BITS
        while slot := self._slots[position]:
            node = slot & NODE_BITS
            if slot - node == tag and self._is(node, level, low, high):
                return node
            position = position + 1 & last
        if node := self._free:
            self._free = nodes.items[FIELDS * node + LOW]
        else:
            node = nodes.size // FIELDS
            nodes.resize(nodes.size + FIELDS)
        place = FIELDS * node
        nodes.items[place + LEVEL], nodes.items[place + LOW], nodes.items[place + HIGH] = level, low, high
        self._slots[position] = tag + node
        self.count += 1
        if 2 * self.count > last:
            self._rebuild(2 * len(self._slots), False)
        return node

    def _is(self, node: int, level: int, low: int, high: int) -> bool:
        nodes, place = self._nodes, FIELDS * node
        return nodes.items[place + LOW] == low and nodes.items[place + HIGH] == high and self._level(node) == level

    def _rebuild(self, slot_count: int, frees_unmarked: bool) -> None:
        """Fill the slots anew, and empty the cache. The slots grow only when no node is free."""
        if slot_count > 2 * NODE_BITS:
            raise LimitReached("memory-limit")
        if slot_count > max(len(self._slots), NEAR_SLOTS):
            self._step += FAR_STEP
        self._slots = self._cache = ints(0)
        self._slots, self._cache = ints(slot_count), ints(slot_count)
        nodes = self._nodes
        for node in range(nodes.size // FIELDS - 1, EVERYTHING, -1):
            place = FIELDS * node
            if frees_unmarked:
                if not self._marks.items[node]:
                    nodes.items[place + LOW], self._free = self._free, node
                    continue
                self._marks.items[node] = 0
            code = _hash(nodes.items[place + LEVEL], nodes.items[place + LOW], nodes.items[place + HIGH])
            position = code & slot_count - 1
            while self._slots[position]:
                position = position + 1 & slot_count - 1
            self._slots[position] = (code >> TAG_SHIFT & TAG_BITS) + node
        self.work += 2 * nodes.size + 30 * self.count

    def _mark(self, node: int, mark: int) -> int:
        """Returns how many nodes did not have the mark."""
        if node <= EVERYTHING or self._marks.items[node] == mark:
            return 0
        self._marks.items[node] = mark
        low, high = self._nodes.items[FIELDS * node + LOW], self._nodes.items[FIELDS * node + HIGH]
        return 1 + self._mark(low, mark) + self._mark(high, mark)

    def _recall(self, operation: int, one: int, other: int) -> int:
        """The result, if the cache has it, or else -1."""
        place = 4 * _hash(operation, one, other) & len(self._cache) - 1
        if self._cache[place] == one and self._cache[place + 1] == other and self._cache[place + 2] == operation:
            return self._cache[place + 3]
        self.work += self._step
        if self.work > self._next_check:
            self._next_check = self.work + WORK_PER_CHECK
            budget.check()
            if self.work > self._limit:
                raise OutOfWorkError
        return -1

    def _remember(self, operation: int, one: int, other: int, result: int) -> int:
        place = 4 * _hash(operation, one, other) & len(self._cache) - 1
        self._cache[place], self._cache[place + 1] = one, other
        self._cache[place + 2], self._cache[place + 3] = operation, result
        return result


def _hash(first: int, second: int, third: int) -> int:
    code = first * 0x2545F491 + second * 0x4F1BBCDD + third * 0x61C88647
    return code ^ code >> 25
