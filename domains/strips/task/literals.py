"""Literals by number, as a task has them, and by name, as users see them."""

from collections.abc import Iterable

from ..pddl.atoms import Atom, atom_text
from .ground import ConditionalEffect, Operator, Task

NOT = "not"
Literals = frozenset[Atom]
"""Atoms such as `("on", "a", "b")`, and negations such as `("not", "on", "a", "b")`."""


def initial_literals(task: Task) -> list[int]:
    """For each basic atom, the literal that holds at the start."""
    true = set(task.initial)
    return [2 * atom + (atom not in true) for atom in range(task.first_derived)]


def effect_literals(effect: Operator | ConditionalEffect) -> list[int]:
    """What it makes true. For an operator, that leaves out its conditional effects."""
    return [2 * atom for atom in effect.adds] + [2 * atom + 1 for atom in effect.deletes]


def named(task: Task, literals: Iterable[int]) -> Literals:
    """The literals by name. Those that stand for disjunctions have none, and are left out."""
    atoms, end = task.atoms, 2 * task.first_helper
    return frozenset([(NOT, *atoms[each >> 1]) if each & 1 else atoms[each >> 1] for each in literals if each < end])


def numbers(task: Task) -> dict[Atom, int]:
    """The number of each literal, by name."""
    positive = {atom: 2 * number for number, atom in enumerate(task.atoms[: task.first_helper])}
    return positive | {(NOT, *atom): literal + 1 for atom, literal in positive.items()}


def holds(literal: Atom, state: Literals) -> bool:
    """Whether a named literal is true in a state, which is a set of atoms."""
    return literal[1:] not in state if literal[0] == NOT else literal in state


def text(literals: Literals) -> str:
    """Named literals as PDDL writes them, in alphabetical order, the negations last."""
    true = [atom_text(each) for each in sorted(literals) if each[0] != NOT]
    false = [f"(not {atom_text(each[1:])})" for each in sorted(literals) if each[0] == NOT]
    return " ".join(true + false) or "(no atoms)"
