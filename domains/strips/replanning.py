"""A task from another state, or to another goal. It is grounded again only where the old one lacks something."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from attrs import evolve

from plansearch.errors import InputError
from plansearch.wording import brief, did_you_mean

from .building import read_literals
from .grounding.grounder import ground
from .numeric.states import split
from .numeric.task import NumericTask
from .pddl.atoms import Atom, atom_text
from .pddl.expressions import TOTAL_TIME
from .pddl.lifted import And, LiftedProblem, Literal, Parameter
from .task.ground import Task


class Replanner:
    """Poses the variants of one task. They share its operators wherever they can.

    Grounding keeps all that can happen if deletes are ignored. That is also all that can happen from any other
    state made of its atoms, as long as the static facts are the same.
    """

    def __init__(self, task: Task) -> None:
        if task.problem is None:
            raise InputError("this task has no lifted model; build it with make_task or load")
        self._task, self._problem = task, task.problem
        self._latest: Replanner | None = None  # for the last start that had to be grounded: the world may stay so

    def posed(self, start: Any, goal: Any) -> Task:
        """The task with these ends; None keeps one."""
        if start is None and goal is None:
            return self._task
        if isinstance(self._task, NumericTask):
            return self._with_numbers(self._task, start, goal)
        atoms = None if start is None else self._read_start(start)
        literals = None if goal is None else self._checked(read_literals(goal), "goal")
        task = self._renumbered(atoms, literals)
        if task is None and self._latest is not None and atoms is not None:
            task = self._latest._renumbered(atoms, literals)
        if task is None:
            task = ground(self._lifted(None if atoms is None else sorted(atoms), literals))
            if literals is None:
                self._latest = Replanner(task)
        return task

    def _with_numbers(self, task: NumericTask, start: Any, goal: Any) -> Task:
        """Always grounded again, as its units, its bounds and so its costs depend on the start."""
        problem = self._lifted(None, None if goal is None else self._checked(read_literals(goal), "goal"))
        if start is None:
            return ground(problem)
        atoms, values = split([start] if isinstance(start, str) else start)
        shown = {term[0] for term in (*task.static_values, *[each.term for each in task.variables])}
        if not values and any(term[0] in shown for term in problem.values):
            raise InputError("the start has no numbers; begin with a state of this task, and use its with_numbers")
        for term in values.keys() - problem.values.keys() - {TOTAL_TIME}:
            self._check(term, problem.domain.functions, "function", "start")
        counters = {term: value for term, value in problem.values.items() if term[0] not in shown}
        values = counters | dict(sorted([item for item in values.items() if item[0] != TOTAL_TIME]))
        return ground(evolve(problem, initial=tuple(sorted(self._read_start(frozenset(atoms)))), values=values))

    @cached_property
    def _numbers(self) -> dict[Atom, int]:
        return {atom: number for number, atom in enumerate(self._task.atoms[: self._task.first_helper])}

    @cached_property
    def _static_facts(self) -> list[Atom]:
        return [atom for atom in self._problem.initial if atom in self._task.static_facts]

    def _read_start(self, start: Any) -> frozenset[Atom]:
        """Derived atoms are dropped: a state shows them, but they follow from the others."""
        known, others = frozenset[Atom](), start
        if isinstance(start, set | frozenset):  # most of a state's atoms need no reading
            others = start - self._task.static_facts - self._numbers.keys()
            known = frozenset(start - others)
        literals = self._checked(read_literals(others), "start")
        atoms = known.union([literal.atom for literal in literals if not literal.negated])
        for literal in literals:
            if literal.negated and literal.atom in atoms:
                raise InputError(f"the start has both {atom_text(literal.atom)} and its negation")
        derived = {rule.predicate for rule in self._problem.domain.rules}
        return frozenset([atom for atom in atoms if atom[0] not in derived]) if derived else atoms

    def _checked(self, literals: tuple[Literal, ...], role: str) -> tuple[Literal, ...]:
        for literal in literals:
            self._check(literal.atom, self._problem.domain.predicates, "predicate", role)
        return literals

    def _check(self, atom: Atom, declared: Mapping[str, tuple[Parameter, ...]], kind: str, role: str) -> None:
        (name, *arguments), objects = atom, self._problem.objects
        where = f"the {role} has {atom_text(atom)}, but"
        if name not in declared:
            raise InputError(f"{where} there is no {kind} {name}{did_you_mean(name, declared)}")
        if len(arguments) != len(declared[name]):
            raise InputError(f"{where} {name} takes {len(declared[name])} arguments")
        for argument, parameter in zip(arguments, declared[name], strict=True):
            if argument not in objects:
                raise InputError(f"{where} there is no object {brief(argument)}{did_you_mean(argument, objects)}")
            if objects[argument].isdisjoint(parameter.types):
                raise InputError(f"{where} {argument} is not of type {parameter.type_text}")

    def _renumbered(self, start: frozenset[Atom] | None, goal: tuple[Literal, ...] | None) -> Task | None:
        """The task with just other numbers for its ends, if its atoms can state them."""
        task, numbers, initial = self._task, self._numbers, None
        if task.unsolvable or task.partial:
            return None
        if start is not None:
            fluents = start - task.static_facts
            if len(start) - len(fluents) != len(task.static_facts) or not fluents <= numbers.keys():
                return None
            task = evolve(task, initial=tuple(sorted([numbers[atom] for atom in fluents])))
            initial = [*self._static_facts, *[task.atoms[atom] for atom in task.initial]]
        if goal is not None:
            if not all(literal.atom in numbers for literal in goal):
                return None
            wanted = {2 * numbers[literal.atom] + literal.negated for literal in goal}
            if any(literal ^ 1 in wanted for literal in wanted):
                return None
            task = evolve(task, goal=tuple(sorted(wanted)))
        return evolve(task, problem=self._lifted(initial, goal))

    def _lifted(self, initial: Iterable[Atom] | None, goal: tuple[Literal, ...] | None) -> LiftedProblem:
        problem = self._problem if initial is None else evolve(self._problem, initial=tuple(initial))
        return problem if goal is None else evolve(problem, goal=And(goal))
