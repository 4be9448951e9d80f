"""The planning graph with mutexes (Blum and Furst 1997)."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from math import inf
from operator import or_

from attrs import frozen

from plansearch.engine.limits import budget
from plansearch.errors import InputError
from plansearch.wording import brief

from ...grounding.grounder import whole
from ...pddl.atoms import Atom
from ...simplifying.mutexes import members
from ...task.features import require_strips
from ...task.ground import Task
from ...task.literals import NOT, Literals, effect_literals, holds, initial_literals, named, numbers


@frozen
class Layer:
    """One level, in numbers. A set of literals, or of steps, is the bits of an int."""

    literals: int
    mutexes: dict[int, int]  # for each literal of the level, those that are mutex with it
    steps: int  # those that lead to the level


class Expander:
    """Builds layers. Its steps are the task's operators, and then a no-op that carries each literal along.

    Two steps are mutex if one negates a need or an effect of the other, or if they have mutex needs. Two
    literals are mutex if every step that gives the one is mutex with every step that gives the other.
    """

    def __init__(self, task: Task) -> None:
        no_ops = [[literal] for literal in range(2 * len(task.atoms))]
        self._needs: list[Sequence[int]] = [*(operator.preconditions for operator in task.operators), *no_ops]
        self._gives: list[Sequence[int]] = [*map(effect_literals, task.operators), *no_ops]
        budget.charge(len(no_ops) * (4 * len(self._needs) + len(no_ops)) / 8)
        self._readers, self._givers = _by_literal(self._needs, len(no_ops)), _by_literal(self._gives, len(no_ops))

    def layers(self, literals: Sequence[int]) -> Iterator[Layer]:
        """The layers from a state on, up to the one that would repeat for ever."""
        layer = Layer(_bits(literals), dict.fromkeys(literals, 0), 0)
        yield layer
        while (following := self._next(layer)) != layer:
            yield (layer := following)

    def _next(self, layer: Layer) -> Layer:
        steps = [step for step, needs in enumerate(self._needs) if holds_together(layer, needs)]
        present, friends = _bits(steps), self._friends(layer, steps)
        literals = _bits(friends)
        mutexes = {}
        for literal, allowed in friends.items():
            budget.check()
            # A pair that is not mutex never becomes so.
            doubtful = layer.mutexes[literal] | literals & ~layer.literals if literal in layer.mutexes else literals
            allowed &= present
            mutexes[literal] = _bits(other for other in members(doubtful) if not allowed & self._givers[other])
        return Layer(literals, mutexes, present)

    def _friends(self, layer: Layer, steps: list[int]) -> dict[int, int]:
        """For each literal that the steps give, the steps that can go along with one that gives it."""
        readers, givers = self._readers, self._givers
        against = {}  # for each need, the steps that negate it or compete with it
        for need, others in layer.mutexes.items():
            budget.check()
            against[need] = reduce(or_, map(readers.__getitem__, members(others)), givers[need ^ 1])
        friends: dict[int, int] = {}
        for step in steps:
            budget.tick()
            enemies = reduce(or_, map(against.__getitem__, self._needs[step]), 0)
            for effect in self._gives[step]:
                enemies |= readers[effect ^ 1] | givers[effect ^ 1]
            for effect in self._gives[step]:
                friends[effect] = friends.get(effect, 0) | ~enemies | 1 << step
        return friends


def holds_together(layer: Layer, literals: Sequence[int]) -> bool:
    """Whether a layer has all the literals, with no two mutex."""
    wanted = _bits(literals)
    return wanted & layer.literals == wanted and not any(layer.mutexes[literal] & wanted for literal in literals)


def first_level(layers: Iterable[Layer], literals: Sequence[int]) -> float:
    """The number of the first layer that holds the literals together, or infinity."""
    return next((number for number, layer in enumerate(layers) if holds_together(layer, literals)), inf)


@frozen
class Level:
    """A level of a planning graph: its literals, the mutex pairs among them, and the operators that lead to it."""

    literals: Literals
    mutexes: frozenset[Literals]
    operators: tuple[str, ...]


class PlanningGraph:
    """The planning graph of a task from `state`, a set of atoms, or else from its initial state.

    `levels` ends with the level that would repeat for ever. Level 0 holds `("not", *atom)` for each false atom.
    """

    def __init__(self, task: Task, state: Literals | None = None) -> None:
        require_strips(task := whole(task), "the planning graph")
        self._task, self._numbers = task, numbers(task)
        start = initial_literals(task)
        if state is not None:
            start = [2 * number + (atom not in state) for number, atom in enumerate(task.atoms)]
        self._layers = list(Expander(task).layers(start))
        self.levels = [self._level(layer) for layer in self._layers]

    def level_of(self, *literals: Atom) -> float:
        """The first level that holds all the literals with no two mutex, or infinity."""
        constant = [literal for literal in literals if literal not in self._numbers]
        for literal in constant:
            if not isinstance(literal, tuple) or literal in ((), (NOT,)):
                raise InputError(f'a literal is a tuple such as ("on", "a", "b"), not {brief(literal)}')
        if not all(holds(literal, self._task.static_facts) for literal in constant):
            return inf
        return first_level(self._layers, [self._numbers[each] for each in literals if each in self._numbers])

    def _level(self, layer: Layer) -> Level:
        task = self._task
        pairs = [(one, other) for one, others in layer.mutexes.items() for other in members(others) if one < other]
        names = [task.operators[step].name for step in members(layer.steps) if step < len(task.operators)]
        literals = named(task, layer.mutexes) | task.static_facts
        return Level(literals, frozenset(named(task, pair) for pair in pairs), tuple(dict.fromkeys(names)))


def _by_literal(rows: Sequence[Sequence[int]], literal_count: int) -> list[int]:
    steps = [0] * literal_count
    for step, row in enumerate(rows):
        budget.tick()
        for literal in row:
            steps[literal] |= 1 << step
    return steps


def _bits(places: Iterable[int]) -> int:
    bits = 0
    for place in places:
        bits |= 1 << place
    return bits
