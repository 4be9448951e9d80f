"""The states along a plan in the whole task, whatever the search left out."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from attrs import evolve

from plansearch.engine.containers.vector import IntVector

from ..grounding.grounder import whole
from ..task.ground import Operator, Task
from ..task.literals import Literals, effect_literals, named
from .progression import ProgressionSpace


class Trajectory(Sequence[Literals]):
    """The states before, between and after the actions of a plan. It reads like a list.

    Each is made when it is asked for: a long plan's states, with all the static facts in each, can be far larger
    than its search.
    """

    def __init__(self, task: Task, actions: Sequence[str]) -> None:
        self._task, self._actions = task, tuple(actions)

    def __len__(self) -> int:
        return len(self._actions) + 1

    def __getitem__(self, index: Any) -> Any:
        space, path = self._path
        return list(map(space.decode, path[index])) if isinstance(index, slice) else space.decode(path[index])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return Trajectory, (self._task, self._actions)

    @cached_property
    def _path(self) -> tuple[ProgressionSpace, list[int]]:
        # A partial task has all the effects of its operators, but not all the derived atoms.
        problem = self._task.problem
        space = _space_for(whole(self._task) if problem and problem.domain.rules else self._task, self._actions)
        return space, [space.start(), *(state for _, state in _steps(space, self._actions))]


def subgoals(task: Task, actions: Sequence[str]) -> list[Literals]:
    """The goal regressed over a plan: what must hold before each action, and last the goal itself."""
    sets = [set(task.goal)]
    for operator, _ in reversed(list(_steps(_space_for(task, actions), actions))):
        sets.append(sets[-1].difference(effect_literals(operator)).union(operator.preconditions))
    return [named(task, literals) for literals in reversed(sets)]


def _space_for(task: Task, actions: Sequence[str]) -> ProgressionSpace:
    names = set(actions)
    return ProgressionSpace(evolve(task, operators=tuple(one for one in task.operators if one.name in names)))


def _steps(space: ProgressionSpace, actions: Sequence[str]) -> Iterator[tuple[Operator, int]]:
    """Each action's operator, and the state after it. Of several with one name, the first that applies serves."""
    state, operators = space.start(), space.task.operators
    for name in actions:
        space.actions(state, applicable := IntVector())
        number = min(number for number in applicable.to_array() if operators[number].name == name)
        state = space.result(state, number)
        yield operators[number], state
