"""Regression: from the goal backward. A state is a set of literals, a bit for each; an action is an operator."""

from array import array
from collections.abc import Iterable
from typing import Any

from plansearch.engine.containers.vector import IntVector, filled
from plansearch.engine.space import PackedSpace
from plansearch.errors import InputError
from plansearch.wording import brief

from ..pddl.atoms import Atom
from ..task.ground import Task
from ..task.literals import Literals, effect_literals, initial_literals, named, numbers
from .lists import Lists
from .pairs import Pairs


class RegressionSpace(PackedSpace):
    """The sets that regress from the goal of `task`, less those that hold a pair which is not in `pairs`."""

    def __init__(self, task: Task, pairs: Pairs | None) -> None:
        PackedSpace.__init__(self, len(task.atoms) // 32 + 1)
        self.task = task
        self._pairs = pairs
        self._numbers: dict[Atom, int] = {}
        self._preconditions = Lists([operator.preconditions for operator in task.operators])
        self._effects = Lists([effect_literals(operator) for operator in task.operators])
        self._achievers = self._effects.inverse(2 * len(task.atoms))
        self._costs = array("d", [operator.cost for operator in task.operators])
        self._literals = IntVector()
        self._stamp, self._relevant = 0, filled("q", len(task.operators))
        self._pack(initial_literals(task))
        self._initial = array("Q", self.store.key)

    def start(self) -> int:
        self._pack(self.task.goal)
        return self.store.intern()

    def is_goal(self, state: int) -> bool:
        self.store.load(state)
        index = 0
        while index < self.store.width and not self.store.key[index] & ~self._initial[index]:
            index += 1
        return index == self.store.width

    def actions(self, state: int, out: IntVector) -> None:
        self.unpack(state, self._literals)
        if self._has_mutex():
            return
        self._stamp += 1
        for index in range(self._literals.size):
            literal = self._literals.items[index]
            for place in range(self._achievers.starts[literal], self._achievers.starts[literal + 1]):
                self._relevant[self._achievers.items[place]] = self._stamp
        for operator in range(self._effects.size):
            if self._relevant[operator] == self._stamp and self._regress(state, operator) and self._fits(operator):
                out.append(operator)

    def result(self, state: int, action: int) -> int:
        self._regress(state, action)
        return self.store.intern()

    def cost(self, state: int, action: int) -> float:
        return self._costs[action]

    def unpack(self, state: int, out: IntVector) -> None:
        """Make `out` the literals of `state`."""
        out.size = 0
        for index in range(self.store.width):
            bits, literal = self.store.words.items[state * self.store.width + index], 64 * index
            while bits:
                if bits & 1:
                    out.append(literal)
                bits, literal = bits >> 1, literal + 1

    def literals(self, state: int) -> "array[int]":
        """The literals of `state`."""
        self.unpack(state, self._literals)
        return self._literals.to_array()

    def encode(self, state: Any) -> int:
        self._numbers = self._numbers or numbers(self.task)
        literals = [literal for literal in state if literal not in self.task.static_facts]
        if unknown := sorted([literal for literal in literals if literal not in self._numbers], key=repr):
            raise InputError(f"this task has no literal {brief(unknown[0])}")
        self._pack([self._numbers[literal] for literal in literals])
        return self.store.intern()

    def decode(self, state: int) -> Literals:
        return named(self.task, self.literals(state))

    def label(self, state: int, action: int, child: int) -> tuple[str, float]:
        operator = self.task.operators[action]
        return operator.name, operator.cost

    def _regress(self, state: int, operator: int) -> bool:
        """Leave preconditions ∪ (state − effects) in the store's key, unless something contradicts."""
        self.store.load(state)
        for index in range(self._effects.starts[operator], self._effects.starts[operator + 1]):
            if self._has(self._effects.items[index] ^ 1):
                return False
            self._put(self._effects.items[index], False)
        for index in range(self._preconditions.starts[operator], self._preconditions.starts[operator + 1]):
            if self._has(self._preconditions.items[index] ^ 1):
                return False
            self._put(self._preconditions.items[index], True)
        return True

    def _has_mutex(self) -> bool:
        """Whether the unpacked set does. Only the goal can, or a set that a user made up."""
        if self._pairs is not None:
            for index in range(self._literals.size):
                for other in range(index + 1):
                    if not self._pairs.has(self._literals.items[index], self._literals.items[other]):
                        return True
        return False

    def _fits(self, operator: int) -> bool:
        """Whether no precondition is mutex with a literal in the key."""
        if self._pairs is not None:
            for index in range(self._preconditions.starts[operator], self._preconditions.starts[operator + 1]):
                first = self._preconditions.items[index] * self._pairs.width
                for word in range(self.store.width):
                    if self.store.key[word] & ~self._pairs.rows[first + word]:
                        return False
        return True

    def _pack(self, literals: Iterable[int]) -> None:
        for index in range(self.store.width):
            self.store.key[index] = 0
        for literal in literals:
            self._put(literal, True)

    def _has(self, literal: int) -> bool:
        word: int = self.store.key[literal >> 6]
        return word >> (literal & 63) & 1 == 1

    def _put(self, literal: int, present: bool) -> None:
        bit = self._has(literal) != present
        self.store.key[literal >> 6] ^= bit << (literal & 63)
