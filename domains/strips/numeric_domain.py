"""A numeric task as a domain."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, cast

from attrs import evolve

from plansearch.problems.heuristics import Heuristic
from plansearch.problems.objective import Claims, Objective
from plansearch.problems.rules import Path, Preserve
from plansearch.result import Plan
from plansearch.strategies import Setup

from .domain import Progression, refusals_of
from .heuristics import PROGRESSION
from .heuristics.numeric import HEURISTICS
from .numeric import improving
from .numeric.cheapest import CHEAPEST
from .numeric.fast.strategy import FAST
from .pddl.lifted import TRUE, LiftedProblem
from .simplifying.assumptions import Assumptions
from .simplifying.numeric import simplified
from .spaces.numeric.progression import NumericSpace
from .task.numeric.ground import NumericTask
from .task.numeric.states import NumericState, joined, state_text
from .validator.sequential import replay


class NumericProgression(Progression):
    """What `Progression` gives for a task with numbers. A state is a `NumericState`.

    `goal` and `operators` leave out comparisons and assignments, and give the least that an operator can cost.
    """

    task: NumericTask
    a_star_heuristic = "lmcut"

    @property
    def heuristics(self) -> Sequence[Heuristic]:
        """The heuristics that can handle numbers."""
        return HEURISTICS

    @cached_property
    def refusals(self) -> Mapping[str, str]:
        """By name, why each other heuristic does not fit."""
        return refusals_of(PROGRESSION, "cannot handle this task's numeric fluents")

    @property
    def default_setup(self) -> Setup:
        """A*, if a cheapest plan is a best one."""
        return CHEAPEST if self.task.objective is None else improving.IMPROVING

    @property
    def fast(self) -> Setup:  # type: ignore[override]
        """The same first search either way, but other improvers."""
        return FAST if self.task.objective is None else improving.FAST

    @cached_property
    def objective(self) -> Objective:
        """Where a step may improve the metric, the cost says nothing about it."""
        return evolve(super().objective, value_at=None) if self.task.objective else super().objective

    @property
    def claims(self) -> Claims:
        doubt = "Not proved optimal: a plan with a better metric may exist."
        return Claims(why_not_optimal=doubt if self.task.objective else "")

    @property
    def notes(self) -> Sequence[str]:
        """What the cost counts, where that is not the metric."""
        counted = "The cost counts the steps, since a step might improve the metric."
        return (*super().notes, *[counted] * (self.task.objective is not None))

    @cached_property
    def static_facts(self) -> NumericState:
        """The atoms and the values that every state has. A trace shows them only once."""
        return joined(self.task.static_facts, self.task.static_values)

    def describe(self, state: Any) -> str:
        """A state as PDDL writes it."""
        return state_text(state)

    def _simplified_space(self, task: Any, preserve: Preserve, assumptions: Assumptions) -> NumericSpace:
        return NumericSpace(simplified(task, assumptions))

    def finish(self, path: Path, preserve: Preserve) -> Plan:
        """Under a metric that is no sum of costs, every step may matter, and the validator works the metric out."""
        if self.task.objective is None:
            return super().finish(path, preserve)
        plan = super().finish(path, max(preserve, Preserve.CHEAPEST_PLAN))
        to_any_goal = evolve(cast(LiftedProblem, self.task.problem), goal=TRUE)  # it may be a user's function
        return Plan(plan.actions, plan.states, plan.cost, replay(to_any_goal, plan.actions).metric)

    def verify(self, plan: Plan) -> None:
        """Where the cost counts the steps, the metric is the validator's own."""
        if self.task.objective is None:
            super().verify(plan)
        else:
            self.validate(plan.actions)
