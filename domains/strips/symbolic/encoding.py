"""A task as decision diagrams."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from ..simplifying.structure import Structure
from ..task.invariants import NONE
from ..task.variables import Assignment, Variables
from .diagrams import EMPTY, Diagrams, OutOfWorkError
from .ordering import close_order

MAX_MERGED_NODES = 60_000
MAX_MERGING_WORK = 25_000_000
PYTHON_STEP = 400


def bit_counts(variables: Variables) -> list[int]:
    """How many bits each variable takes."""
    return [(size - 1).bit_length() for size in variables.sizes]


class Encoding:
    """The variables' values as bits, the operators as a few `relations` for each cost, and the `constraints`.

    Every state of every plan is in all the constraints. They keep a backward search from filling up with states
    that cannot be (Torralba, Alcázar, Kissmann and Edelkamp 2017).
    """

    def __init__(self, structure: Structure, costs: Sequence[int]) -> None:
        self.diagrams = Diagrams()
        self._structure, self._variables, self._costs = structure, structure.variables, costs
        self._order, self.diagrams.work = close_order(self._variables)
        counts = bit_counts(self._variables)
        ends = accumulate([counts[variable] for variable in self._order])
        self._levels = {each: range(end - counts[each], end) for each, end in zip(self._order, ends, strict=True)}
        self._level_count = sum(counts)
        self.relations: dict[int, deque[int]] = defaultdict(deque)
        self.constraints = deque[int]()

    def add_operators(self) -> Iterator[None]:
        """Fill the `relations`, a little at each step."""
        variables = self._variables
        for before, after, cost in zip(variables.preconditions, variables.effects, self._costs, strict=True):
            if after:
                old = dict(self._bits(before))
                bits = [(level, old.get(level, -1), new) for level, new in self._bits(before | after)]
                self.relations[cost].append(self.diagrams.transition(bits))
                yield
        for relations in self.relations.values():
            yield from self._merge(relations, self.diagrams.either)

    def add_constraints(self) -> Iterator[None]:
        """Fill the `constraints` likewise: variables have values, invariants hold, and no two facts are mutex."""
        diagrams, variables, pairs = self.diagrams, self._variables, self._structure.pairs
        later = [(variable, value) for variable in self._order for value in range(variables.sizes[variable])]
        literals = {fact: variables.literals[variables.first_fact[fact[0]] + fact[1]] for fact in later}
        for variable in self._order:
            own, later, allowed = later[: variables.sizes[variable]], later[variables.sizes[variable] :], EMPTY
            for fact in own:
                rivals = []
                if pairs is not None and literals[fact] != NONE:
                    rivals = [f for f in later if literals[f] != NONE and not pairs.has(literals[fact], literals[f])]
                    diagrams.work += PYTHON_STEP * len(later) // 4
                allowed = diagrams.union(allowed, diagrams.without(self._any([fact]), self._any(rivals)))
            self.constraints.append(allowed)
            yield
        for atoms, is_full in self._structure.groups:
            if is_full:
                facts = [(variables.variable_of[atom], variables.value_of[atom]) for atom in atoms]
                self.constraints.append(self._any(facts))
                yield
        yield from self._merge(self.constraints, diagrams.both)

    def roots(self) -> list[int]:
        """The diagrams that it holds."""
        return [*self.constraints, *(relation for each in self.relations.values() for relation in each)]

    def states(self, values: Assignment) -> int:
        """The set of the states that have these values."""
        return self.diagrams.cube(self._bits(values))

    def pick(self, states: int) -> Assignment:
        """The values of one of the states."""
        bits = self.diagrams.pick(states, self._level_count)
        return {
            variable: sum(bits[level] << levels.stop - 1 - level for level in levels)
            for variable, levels in self._levels.items()
        }

    def _bits(self, values: Assignment) -> list[tuple[int, int]]:
        bits = [
            (level, value >> self._levels[variable].stop - 1 - level & 1)
            for variable, value in values.items()
            for level in self._levels[variable]
        ]
        self.diagrams.work += PYTHON_STEP * (2 + len(bits))
        return sorted(bits)

    def _any(self, facts: list[tuple[int, int]]) -> int:
        states = EMPTY
        for variable, value in sorted(facts, key=lambda fact: -self._levels[fact[0]].start):
            states = self.diagrams.union(states, self.states({variable: value}))
        return states

    def _merge(self, parts: deque[int], join: Callable[[int, int], int]) -> Iterator[None]:
        """Join neighbours, round after round, while the results stay small."""
        growing = len(parts)  # so many at the left end may yet be joined
        while growing > 1:
            one, other = parts[0], parts[1]
            joined = self._small(join, one, other)
            parts.popleft()
            parts.popleft()
            growing -= 1
            if joined is None:
                smaller, larger = sorted([one, other], key=self.diagrams.size)
                parts.append(larger)
                joined = smaller
            parts.insert(growing - 1, joined)
            yield

    def _small(self, join: Callable[[int, int], int], one: int, other: int) -> int | None:
        diagrams = self.diagrams
        diagrams.work += 5 * PYTHON_STEP
        limit, diagrams.limit = diagrams.limit, diagrams.work + MAX_MERGING_WORK
        try:
            joined = join(one, other)
        except OutOfWorkError:
            return None
        finally:
            diagrams.limit = limit
        return joined if diagrams.size(joined) <= MAX_MERGED_NODES else None
