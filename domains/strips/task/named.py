"""The operators of a task as a user's heuristic sees them."""

from collections.abc import Iterator

from attrs import frozen

from .draws import NATURE
from .ground import ConditionalEffect, Operator, Task
from .literals import Literals, named


@frozen
class NamedEffect:
    """Atoms that are added and deleted only where the `conditions` hold."""

    conditions: Literals
    adds: Literals
    deletes: Literals


@frozen
class NamedOperator:
    """An operator in the terms of decoded states."""

    name: str
    preconditions: Literals
    adds: Literals
    deletes: Literals
    cost: float
    conditional_effects: tuple[NamedEffect, ...]


def named_operators(task: Task) -> Iterator[NamedOperator]:
    def changes(effect: Operator | ConditionalEffect) -> tuple[Literals, Literals]:
        name = task.atoms.__getitem__
        return frozenset(map(name, effect.adds)), frozenset(map(name, effect.deletes))

    for one in task.operators:
        if one.origin != NATURE:
            effects = tuple(
                NamedEffect(named(task, each.conditions), *changes(each)) for each in one.conditional_effects
            )
            yield NamedOperator(one.name, named(task, one.preconditions), *changes(one), one.cost, effects)
