"""Planning for a metric that is no sum of non-negative costs, such as a profit.

After a first plan, two searches take turns. In one, "a better metric than that" joins the goal, and each success
doubles the gain that is asked for. The other is a widening beam on the space of `profit.py`. Either can prove that no
plan is better. A metric may have no best value. `cycles.py` sees only some such cases, so the work is limited too.
"""

from collections.abc import Sequence
from math import inf
from typing import cast

from attrs import evolve

from plansearch.engine.space import Space
from plansearch.problems.heuristics import Heuristic
from plansearch.problems.objective import Objective
from plansearch.problems.rules import Path, Preserve, Rules
from plansearch.problems.traits import Traits
from plansearch.result import Plan
from plansearch.runs.query import Query
from plansearch.runs.race import Entrant, Turns, race, within
from plansearch.strategies import Setup
from plansearch.strategies.anytime import Anytime
from plansearch.strategies.improvers import widening

from ..heuristics.numeric import PLAN_LENGTH
from ..heuristics.numeric.relaxed import NumericRelaxation
from ..heuristics.relaxation.ff import FF
from ..pddl.expressions import Number
from ..simplifying.numeric import simplified
from ..spaces.numeric.progression import NumericSpace
from ..spaces.trajectory import Trajectory, follow
from ..task.numeric.ground import COMPARISON, Amount, NumericTask
from ..task.numeric.polynomials import ratio
from .cycles import improving_cycle
from .fast.strategy import LOOKAHEAD, first_path, path_of
from .profit import ProfitSpace, Score

MAX_WORK = 3_000_000_000  # without a time limit: a few seconds
HEAD_START = 40_000_000  # of the first search, whose plans are shorter
WORK_PER_STEP = 100_000  # of setting up an operator, or of validating a step
MAX_MORE_STEPS, MAX_VALUE = 10_000, 10**100  # where a profit seems to have no end
SCORE = Heuristic("score", "the objective so far", lambda _, space: Score(space))


def improve_metric(query: Query, guides: Sequence[Heuristic]) -> Turns:
    """See the top of this file."""
    if query.incumbent.plan is not None and query.options.max_cost is None:
        yield from _Improvement(
            query, cast(NumericSpace, query.space), cast(Trajectory, query.incumbent.plan.states)
        ).turns()


class _Improvement:
    """The two searches for a better plan than the incumbent, whose exact objective is `_best`."""

    def __init__(self, query: Query, space: NumericSpace, plan: Trajectory) -> None:
        self._query, self._task, self._objective = query, space.task, cast(Amount, space.task.objective)
        self._best = _value(space, follow(space, plan.origins)[0][-1], self._objective)
        self._max_steps, self._is_endless = len(plan.origins) + MAX_MORE_STEPS, False

    def turns(self) -> Turns:
        entrants = [Entrant(self._ask_for_more())]
        if self._objective.is_plain:
            entrants.append(Entrant(self._widen_beam(), clock=HEAD_START))
        for work in race(entrants):
            if self._is_endless:
                return
            yield work

    def _ask_for_more(self) -> Turns:
        """A search for a large gain is given up once it has taken a quarter of all the work so far."""
        gain: Number = 0
        spent = float(HEAD_START)
        while True:
            before, found = self._best, list[Path | None]()
            space = NumericSpace(
                simplified(_asking(self._task, self._objective, None if before is None else before - gain))
            )
            yield WORK_PER_STEP * (100 + len(self._task.operators))
            search = first_path(self._query, space, FF(space, NumericRelaxation(space, step_cost=1)), found.append)
            for work in within(spent / 4 if gain else inf, search):
                spent += work
                yield work
                if self._best != before:  # the beam has found more
                    break
            if found and found[0] is not None:
                yield self._offer(found[0])
            elif found and not gain:
                self._query.incumbent.bound_value(self._query.incumbent.value)
                return
            gain = 0 if before is None or self._best is None else 2 * (before - self._best)

    def _widen_beam(self) -> Turns:
        """Of the many plans that a beam meets, one is validated only when as much work has gone into the search."""
        task, waiting, credit, boxing = simplified(self._task), list[Plan](), 0.0, 0
        space, replay = ProfitSpace(NumericSpace(task), self._objective.dividend), NumericSpace(task)
        beams = self._query.aside(Traits(_Profit(space)), waiting.append)
        for searching in widening(beams, [SCORE]):
            work, boxing = searching + space.inner.boxing_work() - boxing, space.inner.boxing_work()
            credit += work
            yield work
            if waiting and credit >= 0:
                credit -= self._offer(_path(replay, waiting.pop().actions))
                waiting.clear()
        if waiting:
            self._offer(_path(replay, waiting.pop().actions))
        if beams.incumbent.is_final and space.is_faithful:
            self._query.incumbent.bound_value(self._query.incumbent.value)

    def _offer(self, path: Path) -> float:
        """Returns the work."""
        value = _value(cast(NumericSpace, path.space), path.states[-1], self._objective)
        if value is not None and (self._best is None or value < self._best):  # the next goal must be exact
            self._query.offer(path)
            self._best = value
            self._is_endless |= len(path.actions) > self._max_steps or not -MAX_VALUE < value < MAX_VALUE
            if cycle := improving_cycle(path, self._objective):
                steps = f"steps {cycle.start + 1} to {cycle.stop}" if len(cycle) > 1 else f"step {cycle.stop}"
                self._query.incumbent.notes.append(f"The metric has no best value: each repeat of {steps} improves it.")
                self._is_endless = True
        return WORK_PER_STEP * len(path.actions)


class _Profit(Rules):
    """Its plans are the codes of the operators, and cost the objective."""

    objective = Objective(least_cost=-inf)

    def __init__(self, space: ProfitSpace) -> None:
        self._space = space

    def space(self, preserve: Preserve, earlier: Space | None = None) -> Space:
        return self._space

    def finish(self, path: Path, preserve: Preserve) -> Plan:
        return Plan(path.actions[:-1], (), self._space.score(path.states[-2]))


def _path(space: NumericSpace, actions: list[int]) -> Path:
    space.truncate(0)
    return path_of(space, actions)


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


FAST = Setup(LOOKAHEAD, [PLAN_LENGTH], improving=[PLAN_LENGTH], improvers=[improve_metric])
IMPROVING = Setup(
    Anytime(
        name="improve",
        summary="a first plan soon, then plans with a better metric",
        guarantee="optimal if it runs out of states",
        preserves=Preserve.SOME_PLAN,
        max_work=MAX_WORK,
    )
)
