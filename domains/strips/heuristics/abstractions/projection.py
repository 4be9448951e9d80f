"""Projections on a pattern of variables, whose distances are a pattern database (Edelkamp 2001).

Abstract states that hold a mutex pair are left out (Haslum, Bonet and Geffner 2005).
"""

from array import array
from collections.abc import Sequence

from plansearch.engine.containers.store import StateStore
from plansearch.engine.containers.vector import ByteVector, IntVector, filled, ints
from plansearch.engine.limits import budget

from ...spaces.lists import Lists
from ...spaces.pairs import Pairs
from ...task.variables import ANY, Variables
from .abstraction import Abstraction, Mapping, Transitions

MAX_STATES = 1 << 19  # each order has a table of so many distances
MAX_SIGNATURES = 2.0**63  # what an operator does to a pattern must fit a word,
MAX_VARIABLES = 20  # which so many variables do not


class Ranking(Mapping):
    """An abstract state is the values of the pattern, read as the digits of a number."""

    def __init__(self, pattern: Sequence[int], weights: Sequence[int]) -> None:
        Mapping.__init__(self, 4 + len(pattern))
        self.weights = dict(zip(pattern, weights, strict=True))  # by variable
        self._pattern, self._weights = array("i", pattern), array("i", weights)

    def locate(self, values: IntVector) -> int:
        state = 0
        for place in range(len(self._pattern)):
            state += self._weights[place] * values.items[self._pattern[place]]
        return state


class Projector:
    """Makes the projections of one task.

    What an operator does to a variable of `size` values is a move: `before + 1 + (size + 1) * (after + 1)`, where
    either may be `ANY`. Its moves on a pattern are the digits of a signature. Equal signatures make one label.
    """

    def __init__(self, variables: Variables, pairs: Pairs | None) -> None:
        self._sizes, self._first_fact, self._literals = variables.sizes, variables.first_fact, variables.literals
        self._pairs = pairs
        self._goal = array("i", [variables.goal.get(variable, ANY) for variable in range(len(variables.sizes))])
        self._list_uses(variables)
        self._signatures = filled("Q", len(variables.effects))
        self._labels, self._transitions = StateStore(1), Transitions()
        self._is_possible, self._offsets = ByteVector(), IntVector()
        self._pattern, self._weights, self._values = ints(MAX_VARIABLES), ints(MAX_VARIABLES), ints(MAX_VARIABLES)
        self._length = 0
        self.work = 0

    def _list_uses(self, variables: Variables) -> None:
        """For each variable, the operators that change it and those that only read it, with their moves."""
        changes: list[list[int]] = [[] for _ in variables.sizes]
        reads: list[list[int]] = [[] for _ in variables.sizes]
        for operator, (before, after) in enumerate(zip(variables.preconditions, variables.effects, strict=True)):
            budget.tick()
            for variable, value in after.items():
                changes[variable] += operator, before.get(variable, ANY), value
            for variable, value in before.items():
                if variable not in after:
                    reads[variable] += operator, value
        self._changes, self._reads = Lists(changes), Lists(reads)

    def project(self, pattern: Sequence[int], max_transitions: int) -> Abstraction | None:
        """The projection, or None if it is too large."""
        size, signatures, weights = 1, 1.0, []
        for variable in pattern:
            weights.append(size)
            size *= self._sizes[variable]
            signatures *= (self._sizes[variable] + 1.0) * (self._sizes[variable] + 1.0)
            if size > min(max_transitions, MAX_STATES) or signatures > MAX_SIGNATURES:
                return None
        self._length = len(pattern)
        for place in range(self._length):
            self._pattern[place], self._weights[place] = pattern[place], weights[place]
        self._transitions.clear()
        self._is_possible.resize(size)
        self._classify(0, 0, True, True)
        self._find_labels()
        self.work += 9000 + 15 * size
        for label in range(self._labels.size):
            budget.tick()
            self._add_transitions(label)
            if self._transitions.targets.size > max_transitions:
                return None
        self.work += 12 * self._transitions.targets.size
        return Abstraction(Ranking(pattern, weights), size, self._transitions)

    def _classify(self, place: int, state: int, is_possible: bool, is_goal: bool) -> None:
        """Find the possible states and the goals among all that begin with the `place` values chosen."""
        if place == self._length:
            self._is_possible.items[state] = is_possible
            if is_possible and is_goal:
                self._transitions.goals.append(state)
            return
        variable = self._pattern[place]
        for value in range(self._sizes[variable]):
            self._values[place] = value
            self._classify(
                place + 1,
                state + value * self._weights[place],
                is_possible and self._fits(place),
                is_goal and (self._goal[variable] < 0 or self._goal[variable] == value),
            )

    def _fits(self, place: int) -> bool:
        """Whether the value at `place` is mutex with none before it."""
        literal = self._literal(place)
        if self._pairs is not None and literal >= 0:
            for earlier in range(place + 1):
                other = self._literal(earlier)
                if other >= 0 and not self._pairs.has(literal, other):
                    return False
        return True

    def _literal(self, place: int) -> int:
        return self._literals[self._first_fact[self._pattern[place]] + self._values[place]]

    def _find_labels(self) -> None:
        operators, changes, reads = self._transitions.operators, self._changes, self._reads
        weight = 1
        for place in range(self._length):
            variable = self._pattern[place]
            base = self._sizes[variable] + 1
            for index in range(changes.starts[variable], changes.starts[variable + 1], 3):
                operator = changes.items[index]
                if not self._signatures[operator]:
                    operators.append(operator)
                move = changes.items[index + 1] + 1 + base * (changes.items[index + 2] + 1)
                self._signatures[operator] += weight * move
            weight *= base * base
        weight = 1
        for place in range(self._length):
            variable = self._pattern[place]
            base = self._sizes[variable] + 1
            for index in range(reads.starts[variable], reads.starts[variable + 1], 2):
                if self._signatures[reads.items[index]]:
                    self._signatures[reads.items[index]] += weight * (reads.items[index + 1] + 1)
            weight *= base * base
            self.work += reads.length(variable)
        self._labels.truncate(0)
        for index in range(operators.size):
            self._labels.key[0] = self._signatures[operators.items[index]]
            self._signatures[operators.items[index]] = 0
            self._transitions.label_of.append(self._labels.intern())
        self.work += 20 * operators.size

    def _add_transitions(self, label: int) -> None:
        """The label's sources are `source` plus any of the `_offsets`, and the targets likewise."""
        signature, offsets = self._labels.words.items[label], self._offsets
        source = target = 0
        offsets.size = 0
        offsets.append(0)
        offsets.append(0)
        for place in range(self._length):
            base, weight = self._sizes[self._pattern[place]] + 1, self._weights[place]
            before, after = signature % base - 1, signature // base % base - 1
            signature //= base * base
            if before >= 0:
                source += before * weight
                target += (before if after < 0 else after) * weight
            else:
                target += max(after, 0) * weight
                self._multiply_out(base - 1, weight, weight if after < 0 else 0)
        loops = False
        for index in range(0, offsets.size, 2):
            start, end = source + offsets.items[index], target + offsets.items[index + 1]
            if self._is_possible.items[start] and self._is_possible.items[end]:
                if start == end:
                    loops = True
                else:
                    self._transitions.add(start, label, end)
        self._transitions.loops.append(loops)
        self.work += 60 + 7 * offsets.size

    def _multiply_out(self, size: int, source_weight: int, target_weight: int) -> None:
        """Repeat the pairs of offsets for each further value of a variable that has no precondition."""
        offsets, count = self._offsets, self._offsets.size
        offsets.resize(count * size)
        for value in range(1, size):
            for index in range(0, count, 2):
                offsets.items[value * count + index] = offsets.items[index] + value * source_weight
                offsets.items[value * count + index + 1] = offsets.items[index + 1] + value * target_weight
