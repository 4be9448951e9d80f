"""Planning for a metric that is no sum of non-negative costs, such as a profit.

After a first plan, "a better metric than that" joins the goal, and the search starts again. Each success doubles the
gain that is asked for. If no plan is better at all, the last one is optimal. A metric may have no best value, so the
work is limited.
"""

from collections.abc import Sequence
from typing import cast

from attrs import evolve, frozen

from plansearch.problems.heuristics import Heuristic
from plansearch.problems.rules import Preserve
from plansearch.runs.query import Query
from plansearch.strategies import Setup
from plansearch.strategies.base import Method

from ..pddl.expressions import Number
from .fast.strategy import LOOKAHEAD, Race
from .heuristics import PLAN_LENGTH
from .heuristics.exploration import RelaxedPlan
from .polynomials import ratio
from .relevance import simplified
from .space import NumericSpace
from .task import COMPARISON, Amount, NumericTask
from .trajectory import follow

MAX_WORK = 3_000_000_000  # a few seconds
WORK_PER_STEP = 100_000  # of setting up an operator, or of validating a step


@frozen(kw_only=True)
class Improving(Method):
    """See the top of this file."""

    def execute(self, query: Query, heuristics: Sequence[Heuristic]) -> None:
        LOOKAHEAD.execute(query, heuristics)
        plan, first = query.incumbent.plan, cast(NumericSpace, query.space)
        task = first.task
        if plan is None or task.objective is None or query.options.max_cost is not None:
            return
        best = _value(first, follow(first, plan.actions)[-1], task.objective)
        left, gain = MAX_WORK, cast(Number, 0)
        while left > 0:
            space = NumericSpace(simplified(_asking(task, task.objective, None if best is None else best - gain)))
            race = Race(space, RelaxedPlan(space, unit_costs=True), query.statistics)
            path = race.run(left // 4 if gain else left)
            left -= race.work + WORK_PER_STEP * (100 + len(task.operators) + len(path.actions if path else ()))
            if path is not None:
                query.incumbent.reopen()
                query.offer(path)
                before, best = best, _value(space, path.states[-1], task.objective)
                gain = 0 if before is None or best is None else 2 * (before - best)
            elif gain:
                gain = 0
            elif race.is_exhausted:
                query.incumbent.prove_best()
                return


def _asking(task: NumericTask, objective: Amount, bound: Number | None) -> NumericTask:
    """The task of a plan whose objective has a value, and one below the bound if there is any."""
    goal = set(task.goal).union(objective.conditions)
    if bound is None:
        return evolve(task, goal=tuple(sorted(goal)))
    excess = (objective.dividend - objective.divisor.times(bound)) * objective.divisor
    atom = len(task.atoms)
    return evolve(
        task,
        atoms=(*task.atoms, (COMPARISON, str(atom))),
        comparisons={**task.comparisons, atom: excess.primitive()},
        goal=(*sorted(goal), 2 * atom + 1),
    )


def _value(space: NumericSpace, state: int, objective: Amount) -> Number | None:
    values = space.values(state)
    if not all(space.valuation.holds[literal] for literal in objective.conditions):
        return None
    return ratio(objective.dividend.value(values), objective.divisor.value(values))


IMPROVING = Setup(
    Improving(
        name="improve",
        summary="a first plan soon, then plans with a better metric",
        guarantee="optimal if it runs out of states",
        preserves=Preserve.SOME_PLAN,
    ),
    [PLAN_LENGTH],
)
