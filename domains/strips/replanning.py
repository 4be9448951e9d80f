"""A task from another state, or to another goal. It is grounded again only where the old one lacks something."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

from attrs import evolve

from plansearch.errors import InputError
from plansearch.wording import brief, did_you_mean

from .building import read_literals
from .grounding.grounder import ground
from .pddl.atoms import Atom, atom_text
from .pddl.expressions import TOTAL_COST, TOTAL_TIME, Number, exact
from .pddl.formulas import MAX_COST, FormulaReader
from .pddl.lifted import EQUALS, And, Comparison, Condition, LiftedProblem, Literal, Parameter, atoms_in
from .pddl.rewriting import conjuncts, normal_form
from .pddl.syntax import Source, require_sound
from .task.ground import Task
from .task.numeric.ground import NumericTask
from .task.numeric.states import split

NO_LITERAL = re.compile(r"(?:^|[(\s])(?:[<>=]|(?:and|or|imply|exists|forall)\s*[()])", re.IGNORECASE)
Values = Mapping[Atom, Number]


class _Ends(NamedTuple):
    """A start's atoms and values, and the parts of a goal. None keeps what the task has."""

    atoms: frozenset[Atom] | None = None
    values: Values | None = None
    goal: tuple[Condition, ...] | None = None


class Replanner:
    """Poses the variants of one task. They share its operators wherever they can.

    Grounding keeps all that can happen if deletes are ignored. That is also all that can happen from any other
    state made of its atoms, as long as the static facts and values are the same.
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
        ends = self._read(start, goal)
        task = self._renumbered(ends)
        if task is None and self._latest is not None and start is not None:
            task = self._latest._renumbered(ends)
        if task is None:
            task = ground(self._lifted(ends))
            if goal is None:
                self._latest = Replanner(task)
        return task

    def lifted(self, start: Any, goal: Any) -> LiftedProblem:
        """The problem with these ends, for one who grounds it in another way."""
        return self._lifted(self._read(start, goal))

    def _read(self, start: Any, goal: Any) -> _Ends:
        parts = None if goal is None else self._read_goal(goal)
        if start is None:
            return _Ends(goal=parts)
        atoms, values = self._read_start(start)
        return _Ends(atoms, self._read_values(values), parts)

    @cached_property
    def _numbers(self) -> dict[Atom, int]:
        return {atom: number for number, atom in enumerate(self._task.atoms[: self._task.first_helper])}

    @cached_property
    def _static_facts(self) -> list[Atom]:
        return [atom for atom in self._problem.initial if atom in self._task.static_facts]

    def _read_goal(self, goal: Any) -> tuple[Condition, ...]:
        """Literals, other conditions as PDDL writes them, and values as a state holds them."""
        items, values = _split([goal] if isinstance(goal, str) else goal)
        parts: list[Condition] = [Comparison(EQUALS, term, value) for term, value in sorted(values.items())]
        for term in values:
            self._check(term, self._problem.domain.functions, "function", "goal")
        if isinstance(items, list | frozenset):
            texts = {item for item in items if isinstance(item, str) and NO_LITERAL.search(item)}
            parts += conjuncts(normal_form(And(tuple(map(self._read_condition, sorted(texts))))))
            items = type(items)([item for item in items if not (isinstance(item, str) and item in texts)])
        if any(action.costs for action in self._problem.domain.actions) and TOTAL_COST in atoms_in(And(tuple(parts))):
            raise InputError("the goal cannot read total-cost; to bound a plan's cost, pass max_cost")
        return *self._checked(read_literals(items), "goal"), *parts

    def _read_condition(self, text: str) -> Condition:
        source = Source(text if text.lstrip().startswith("(") else f"({text})", "<goal>")
        condition: Condition = And()
        with source.recovering():
            (top := source.parse()).require_length(1, "one condition")
            condition = FormulaReader(self._problem.domain, self._problem.objects, ()).condition(top, 0, {})
        require_sound(source)
        return condition

    def _read_values(self, given: Values) -> Values:
        """All those of the start. A function that no state shows keeps the values that are not given."""
        task, old = self._task, self._problem.values
        if not given and not isinstance(task, NumericTask):
            return old
        terms = [*task.static_values, *[each.term for each in task.variables]] if isinstance(task, NumericTask) else []
        shown = {term[0] for term in terms}
        if not given and any(term[0] in shown for term in old):
            raise InputError("the start has no numbers; begin with a state of this task, and use its with_numbers")
        for term in given.keys() - old.keys() - {TOTAL_TIME}:
            self._check(term, self._problem.domain.functions, "function", "start")
        prices = {
            cost[0] for action in self._problem.domain.actions for cost in action.costs if isinstance(cost, tuple)
        }
        for term, value in given.items():
            if term[0] in prices and not 0 <= value <= MAX_COST:
                raise InputError(f"the start's {atom_text(term)} is a cost, so it must be between 0 and {MAX_COST:,}")
        hidden = {term: value for term, value in old.items() if term[0] not in shown}
        return hidden | {term: given[term] for term in sorted(given) if term != TOTAL_TIME}

    def _read_start(self, start: Any) -> tuple[frozenset[Atom], Values]:
        """Derived atoms are dropped: a state shows them, but they follow from the others."""
        known, others = frozenset[Atom](), start
        if isinstance(start, set | frozenset):  # most of a state's atoms need no reading
            others = start - self._task.static_facts - self._numbers.keys()
            known = frozenset(start - others)
        others, values = _split(others)
        literals = self._checked(read_literals(others), "start")
        atoms = known.union([literal.atom for literal in literals if not literal.negated])
        for literal in literals:
            if literal.negated and literal.atom in atoms:
                raise InputError(f"the start has both {atom_text(literal.atom)} and its negation")
        derived = self._problem.domain.derived
        return frozenset([atom for atom in atoms if atom[0] not in derived]) if derived else atoms, values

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

    def _renumbered(self, ends: _Ends) -> Task | None:
        """The task with just other numbers for its ends, if its atoms and variables can state them."""
        task, numbers, initial = self._task, self._numbers, None
        if task.unsolvable or task.partial:
            return None
        if ends.atoms is not None:
            fluents = ends.atoms - task.static_facts
            if len(ends.atoms) - len(fluents) != len(task.static_facts) or not fluents <= numbers.keys():
                return None
            task = evolve(task, initial=tuple(sorted([numbers[atom] for atom in fluents])))
            initial = [*self._static_facts, *[task.atoms[atom] for atom in task.initial]]
        if ends.goal is not None:
            literals = [part for part in ends.goal if isinstance(part, Literal) and part.atom in numbers]
            wanted = {2 * numbers[literal.atom] + literal.negated for literal in literals}
            if len(literals) < len(ends.goal) or any(literal ^ 1 in wanted for literal in wanted):
                return None
            task = evolve(task, goal=tuple(sorted(wanted)))
        task = evolve(task, problem=self._lifted(ends, initial))
        return task if ends.values is None else _with_values(task, self._problem.values, ends.values)

    def _lifted(self, ends: _Ends, in_order: Iterable[Atom] | None = None) -> LiftedProblem:
        """The start's atoms are sorted, unless the caller has them `in_order`, which is quicker."""
        problem = self._problem
        problem = problem if ends.atoms is None else evolve(problem, initial=tuple(in_order or sorted(ends.atoms)))
        problem = problem if ends.values is None else evolve(problem, values=ends.values)
        return problem if ends.goal is None else evolve(problem, goal=And(ends.goal))


def _split(items: Any) -> tuple[Any, Values]:
    """The literals among some items, in a collection that `read_literals` takes, and the values."""
    if isinstance(items, str | tuple) or not isinstance(items, Iterable):
        return items, {}
    atoms, values = split(items)
    return frozenset(atoms) if isinstance(items, set | frozenset) else atoms, values


def _with_values(task: Task, old: Values, new: Values) -> Task | None:
    """The task from other values, if they keep to its variables' units and bounds, on which its costs rest."""
    if not isinstance(task, NumericTask):
        return task if old is new or old == new else None
    changed = {term for term in old.keys() | new.keys() if old.get(term) != new.get(term)}
    if not changed <= {each.term for each in task.variables}:
        return None
    moved, defined = [], []
    for each in task.variables:
        value, (low, high) = exact(new.get(each.term, 0) * each.scale), each.interval or (-inf, inf)
        if each.term in new and each.defined is not None:
            defined.append(each.defined)
        elif each.term not in new and each.defined is None and each.term != TOTAL_TIME:
            return None
        if not low <= value <= high or (each.whole and value.denominator != 1):
            return None
        moved.append(each if value == each.initial else evolve(each, initial=value))
    return evolve(task, variables=tuple(moved), initial=tuple(sorted([*task.initial, *defined])))
