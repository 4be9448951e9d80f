"""A ground task as a domain, searched forward or backward."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from attrs import frozen

from plansearch.errors import InputError
from plansearch.problems.heuristics import Heuristic
from plansearch.problems.packed import PackedDomain
from plansearch.result import Plan
from plansearch.strategies import LAZY, Setup

from .collector import collector_paused
from .fast.shortening import shortened
from .fast.strategy import FAST, hasty_space
from .grounding.relaxation import conjuncts, normal_form
from .heuristics import PROGRESSION, REGRESSION, STRIPS_ONLY
from .pddl.atoms import Atom
from .pddl.lifted import EQUALS, Literal
from .simplifying import mutexes
from .spaces.progression import ProgressionSpace
from .spaces.regression import RegressionSpace
from .spaces.stubborn import StubbornSets
from .spaces.trajectory import Trajectory, subgoals
from .task.features import beyond_strips, require_strips
from .task.ground import Task
from .task.literals import Literals, holds, named, text
from .validator.sequential import validate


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


class TaskDomain(PackedDomain[Literals, str]):
    """What the two directions share. An action is a name such as `(stack a b)`.

    `initial`, `goal` and `operators` are there for heuristics of your own. They name a literal by its atom,
    `("on", "a", "b")`, or as `("not", "on", "a", "b")`. They leave out of a condition its static facts and its
    disjunctions, so what they list is necessary, but with disjunctions may not be enough.
    """

    default_heuristic = "lmcut"
    a_star_heuristic = "ilmcut"

    def __init__(self, task: Task) -> None:
        if not isinstance(task, Task):
            raise InputError(f"{type(self).__name__} takes a Task, as load and make_task give")
        self.task = task
        self.unit_costs = not task.general_costs

    @cached_property
    def initial(self) -> Literals:
        """The atoms that are true at the start."""
        return Trajectory(self.task, ())[0]  # type: ignore[no-any-return]

    @cached_property
    def goal(self) -> Literals:
        """The literals that a plan must make true."""
        return named(self.task, self.task.goal)

    @cached_property
    def operators(self) -> tuple[NamedOperator, ...]:
        """The ground operators."""
        return tuple(
            NamedOperator(
                operator.name,
                named(self.task, operator.preconditions),
                *self._changes(operator.adds, operator.deletes),
                operator.cost,
                tuple(
                    NamedEffect(named(self.task, effect.conditions), *self._changes(effect.adds, effect.deletes))
                    for effect in operator.conditional_effects
                ),
            )
            for operator in self.task.operators
        )

    @staticmethod
    def holds(literal: Atom, atoms: Literals) -> bool:
        """Whether a literal is true where just these atoms are."""
        return holds(literal, atoms)

    def validate(self, actions: Sequence[str]) -> float:
        """The cost of a plan, replayed on the lifted model. Raises `InvalidPlan` at the first step that fails."""
        if self.task.problem is None:
            raise InputError("this task has no lifted model to validate on; build it with make_task or load")
        return validate(self.task.problem, actions)

    def describe(self, state: Literals) -> str:
        """A state as PDDL writes it."""
        return text(state)

    def why_unsolvable(self) -> list[str]:
        """The first atom of the goal that the grounder never reached."""
        task = self.task
        if not task.unsolvable or task.problem is None:
            return []
        reached = task.static_facts.union(task.atoms)
        parts = conjuncts(normal_form(task.problem.goal))
        wanted = [part.atom for part in parts if isinstance(part, Literal) and not part.negated]
        lost = [atom for atom in wanted if atom not in reached and atom[0] != EQUALS]
        return [f"The goal needs {self.describe(frozenset([atom]))}, which can never become true." for atom in lost[:1]]

    def _changes(self, adds: Sequence[int], deletes: Sequence[int]) -> tuple[Literals, Literals]:
        name = self.task.atoms.__getitem__
        return frozenset(map(name, adds)), frozenset(map(name, deletes))


class Progression(TaskDomain):
    """Search from the initial state. A state is the frozenset of its true atoms, such as `("on", "a", "b")`."""

    fast = FAST

    @property
    def heuristics(self) -> Sequence[Heuristic]:
        """The heuristics that can handle this task."""
        return [heuristic for heuristic in PROGRESSION if heuristic.name not in self.refusals]

    @cached_property
    def refusals(self) -> Mapping[str, str]:
        """By name, why each other heuristic does not fit."""
        features = beyond_strips(self.task)
        return _refusals(STRIPS_ONLY if features else (), f"cannot handle this task's {features}")

    @collector_paused()
    def space(self, *, simplify: bool) -> ProgressionSpace:
        """The rules, compiled."""
        return ProgressionSpace(*mutexes.prune(self.task)) if simplify else ProgressionSpace(self.task, shown=True)

    def hasty_space(self) -> ProgressionSpace:
        """A simplified space that is soon set up."""
        return hasty_space(self.task)

    def shorten(self, actions: list[int], space: Any) -> list[int]:
        """The plan without the steps that it can do without."""
        return shortened(space.task, actions)

    def successor_filter(self, space: Any, *, optimal: bool) -> StubbornSets | None:
        """Stubborn sets, in an optimal search of a plain STRIPS task."""
        return StubbornSets(space) if optimal and not beyond_strips(space.task) else None

    def finish(self, plan: Plan, space: Any, *, optimal: bool) -> Plan:
        """The plan with its states in full."""
        return Plan(plan.actions, Trajectory(self.task, plan.actions), plan.cost)


class Regression(TaskDomain):
    """Search from the goal. A state is a frozenset of literals, and is a goal if they hold at the start.

    A result lists its actions in the order of execution. Its states are what must hold before each, and then
    the task's goal. Raises `InputError` if the task has a feature that regression cannot handle.
    """

    heuristics: Sequence[Heuristic] = REGRESSION
    backward = True
    fast = Setup(LAZY, ["hff"])

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        require_strips(task, "regression", "; use progression")

    @cached_property
    def refusals(self) -> Mapping[str, str]:
        """By name, why each other heuristic does not fit."""
        names = {heuristic.name for heuristic in PROGRESSION} - {heuristic.name for heuristic in REGRESSION}
        return _refusals(list(names), "works only in progression")

    @collector_paused()
    def space(self, *, simplify: bool) -> RegressionSpace:
        """The rules, compiled."""
        task = mutexes.prune(self.task)[0] if simplify else self.task
        found = mutexes.reachable_pairs(task)
        return RegressionSpace(task, None if found is None else found[0])

    def finish(self, plan: Plan, space: Any, *, optimal: bool) -> Plan:
        """The plan in the order of execution."""
        actions = plan.actions[::-1]
        return Plan(actions, subgoals(self.task, actions), plan.cost)


def _refusals(names: Sequence[str], reason: str) -> dict[str, str]:
    unfit = [heuristic for heuristic in PROGRESSION if heuristic.name in names]
    return {key: f"{heuristic.name} {reason}" for heuristic in unfit for key in (heuristic.name, *heuristic.aliases)}
