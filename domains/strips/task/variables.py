"""The task over finite-domain variables (Helmert 2009), which is what abstractions are made of."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate

from plansearch.engine.limits import budget

from .ground import Operator, Task
from .invariants import NONE, Group, cover, values

ANY = -1
Assignment = dict[int, int]
Compatible = Callable[[int, tuple[int, ...]], bool]
"""Whether a literal may hold together with some others."""


class Variables:
    """A variable's value says which of its `domains[variable]` is the true atom. `NONE`, if there, is value 0.

    Operators keep their numbers. Each has `preconditions` and `effects`, from variables to values, and no effect
    repeats a precondition. Derived atoms, and those that conditional effects change, have no variable, and
    conditions on them are dropped: so every plan of the task is a plan here.
    """

    def __init__(self, task: Task, groups: Sequence[Group], compatible: Compatible | None = None) -> None:
        self._compatible = compatible
        self.domains: list[list[int]] = []
        self._implied: dict[int, list[tuple[int, int]]] = defaultdict(list)  # by atom: the values that it settles
        self._choose(task, groups)
        self.sizes = array("i", map(len, self.domains))
        self.variable_of, self.value_of = array("i", [NONE]) * len(task.atoms), array("i", [0]) * len(task.atoms)
        for variable, atoms in enumerate(self.domains):
            for value, atom in enumerate(atoms):
                if atom != NONE:
                    self.variable_of[atom], self.value_of[atom] = variable, value
        self.first_fact = array("i", accumulate(self.sizes, initial=0))
        """A fact is a variable with a value, and has the number `first_fact[variable] + value`."""
        self.literals = array("i", [literal for atoms in self.domains for literal in literals_of(atoms)])
        """For each fact the literal that says the same, or `NONE`."""
        self.goal = self._condition(task.goal) or {}
        stated = dict.fromkeys(self.variable_of[literal >> 1] for literal in task.goal)
        self.goal_variables = [variable for variable in stated if variable in self.goal]
        """Those that the goal names. It may settle others too."""
        self.preconditions: list[Assignment] = []
        self.effects: list[Assignment] = []
        for operator in task.operators:
            budget.tick()
            self._translate(operator)

    def _choose(self, task: Task, groups: Sequence[Group]) -> None:
        left_out = {
            atom for one in task.operators for each in one.conditional_effects for atom in each.adds + each.deletes
        }
        unfit = left_out | _needing_own_variable(task, groups)
        for number, atoms in cover([[atom for atom in group.atoms if atom not in unfit] for group in groups]):
            self._add(values(groups[number], atoms), groups[number].atoms)
            left_out.update(atoms)
        rivals: dict[int, list[tuple[int, ...]]] = defaultdict(list)
        for group in groups:
            for atom in group.atoms:
                rivals[atom].append(group.atoms)
        for atom in range(task.first_derived):
            if atom not in left_out:
                self._add([NONE, atom], max(rivals[atom], key=len, default=(atom,)))

    def _add(self, domain: list[int], group: tuple[int, ...]) -> None:
        budget.tick()
        places = {atom: value for value, atom in enumerate(domain)}
        for atom in group:
            self._implied[atom].append((len(self.domains), places.get(atom, 0)))
        self.domains.append(domain)

    def _condition(self, literals: Sequence[int]) -> Assignment | None:
        """None if the literals cannot hold together."""
        condition: Assignment = {}
        for literal in literals:
            atom = literal >> 1
            settled = self._implied[atom]
            if literal & 1:
                settled = [(self.variable_of[atom], 0)] if self._is_alone(atom) else []
            for variable, value in settled:
                if condition.setdefault(variable, value) != value:
                    return None
        return condition

    def _is_alone(self, atom: int) -> bool:
        return self.variable_of[atom] != NONE and self.domains[self.variable_of[atom]] == [NONE, atom]

    def _translate(self, operator: Operator) -> None:
        before = self._condition(operator.preconditions)
        after: Assignment = {}
        if before is not None:
            for atom in operator.deletes:
                variable = self.variable_of[atom]
                if before.get(variable) == self.value_of[atom] or self._is_alone(atom):
                    after[variable] = 0
            for atom in operator.adds:
                after.update(self._implied[atom])
            for variable in after.keys() - before.keys():
                if len(possible := self._possible(variable, operator.preconditions)) == 1:
                    before[variable] = possible[0]
            after = {variable: value for variable, value in after.items() if before.get(variable) != value}
        self.preconditions.append(before or {})
        self.effects.append(after)

    def _possible(self, variable: int, literals: tuple[int, ...]) -> list[int]:
        """Up to two values that a variable may have where the literals hold (Alcázar et al. 2013)."""
        possible = []
        for value in range(self.sizes[variable]):
            literal = self.literals[self.first_fact[variable] + value]
            if literal == NONE or self._compatible is None or self._compatible(literal, literals):
                possible.append(value)
                if len(possible) == 2:
                    break
        return possible


def literals_of(domain: list[int]) -> list[int]:
    """For each value of a variable the literal that says the same, or `NONE`."""
    if len(domain) == 2 and domain[0] == NONE:
        return [2 * domain[1] + 1, 2 * domain[1]]
    return [NONE if atom == NONE else 2 * atom for atom in domain]


def _needing_own_variable(task: Task, groups: Sequence[Group]) -> set[int]:
    """The atoms that are negated or deleted where nothing says which atom of one of their groups holds."""
    groups_of: dict[int, set[int]] = defaultdict(set)
    for number, group in enumerate(groups):
        for atom in group.atoms:
            groups_of[atom].add(number)
    found = {literal >> 1 for literal in task.goal if literal & 1}
    for operator in task.operators:
        budget.tick()
        needs = operator.preconditions
        negated = [literal >> 1 for literal in needs if literal & 1]
        deleted = [atom for atom in operator.deletes if 2 * atom not in needs]
        if negated or deleted:
            known = set[int]().union(*[groups_of[literal >> 1] for literal in needs if not literal & 1])
            found.update([atom for atom in negated if not groups_of[atom] <= known])
            known.update(*[groups_of[atom] for atom in operator.adds])
            found.update([atom for atom in deleted if not groups_of[atom] <= known])
    return found
