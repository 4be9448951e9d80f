"""One call of an engine: what it takes, and what it may claim."""

from collections.abc import Callable
from math import inf
from typing import IO, Any

from attrs import asdict, evolve
from unified_planning.engines import (
    LogLevel,
    LogMessage,
    PlanGenerationResult,
)
from unified_planning.engines import PlanGenerationResultStatus as Outcome

from plansearch.errors import InputError
from plansearch.problems.heuristics import Heuristic, admissible, from_function
from plansearch.result import Result, Status
from plansearch.runs.options import Options
from plansearch.strategies.base import CHECK_ADVICE
from plansearch.view.terminal.text import statistics

from ..domain import Progression
from ..grounding.temporal.critical_path import CriticalPath
from ..pddl.atoms import Atom
from ..pddl.lifted import LiftedProblem
from ..reader import ground_any
from .answers import StateView, makespan, plan_of
from .translation import Translation

PROVABLE = (
    *("ACTION_BASED", "FLAT_TYPING", "HIERARCHICAL_TYPING"),
    *("NEGATIVE_CONDITIONS", "DISJUNCTIVE_CONDITIONS", "EQUALITIES", "EXISTENTIAL_CONDITIONS", "UNIVERSAL_CONDITIONS"),
    *("CONDITIONAL_EFFECTS", "FORALL_EFFECTS"),
    *("STATIC_FLUENTS_IN_BOOLEAN_ASSIGNMENTS", "FLUENTS_IN_BOOLEAN_ASSIGNMENTS"),
    *("SIMPLE_NUMERIC_PLANNING", "GENERAL_NUMERIC_PLANNING", "INT_FLUENTS", "REAL_FLUENTS"),
    *("BOUNDED_TYPES", "UNDEFINED_INITIAL_NUMERIC", "INCREASE_EFFECTS", "DECREASE_EFFECTS"),
    *("STATIC_FLUENTS_IN_NUMERIC_ASSIGNMENTS", "FLUENTS_IN_NUMERIC_ASSIGNMENTS"),
    *("PLAN_LENGTH", "ACTIONS_COST", "INT_NUMBERS_IN_ACTIONS_COST", "REAL_NUMBERS_IN_ACTIONS_COST"),
    "STATIC_FLUENTS_IN_ACTIONS_COST",
    *("BOOL_ACTION_PARAMETERS", "BOUNDED_INT_ACTION_PARAMETERS"),
    *("BOOL_FLUENT_PARAMETERS", "BOUNDED_INT_FLUENT_PARAMETERS"),
)
"""The features with which a plan can be proved the best."""
FEATURES = (
    *PROVABLE,
    *("FLUENTS_IN_ACTIONS_COST", "FINAL_VALUE"),
    *("CONTINUOUS_TIME", "SELF_OVERLAPPING", "MAKESPAN", "DURATION_INEQUALITIES", "TIMED_EFFECTS", "TIMED_GOALS"),
    *("INT_TYPE_DURATIONS", "REAL_TYPE_DURATIONS", "STATIC_FLUENTS_IN_DURATIONS", "FLUENTS_IN_DURATIONS"),
)
OUTCOMES = {
    Status.SOLVED: Outcome.SOLVED_SATISFICING,
    Status.UNSOLVABLE: Outcome.UNSOLVABLE_PROVEN,
    Status.INCOMPLETE: Outcome.UNSOLVABLE_INCOMPLETELY,
    Status.TIME_LIMIT: Outcome.TIMEOUT,
    Status.MEMORY_LIMIT: Outcome.MEMOUT,
}
NO_SCHEDULE = "A plan was found, but no schedule of it with exact durations and with events far enough apart."

Callback = Callable[[Any], float | None]


class Unsupported(Exception):
    """The problem is beyond these engines. A fault in the engine's own parameters stays an `InputError`."""


class Job:
    """One call of an engine."""

    def __init__(self, problem: Any, engine: Any, output: IO[str] | None) -> None:
        self._problem, self._engine, self._output = problem, engine, output
        self._pruned_on_trust = False
        self._translation: Translation | None = None
        self._lifted: LiftedProblem | None = None
        self._best: Any = None
        self._figures: dict[str, object] = {}  # of the best plan

    def load(self) -> Any:
        # The library only warns when an engine that was chosen by name does not fit.
        if extra := self._problem.kind.features.difference(self._engine.features):
            raise Unsupported(f"{self._engine.name} does not support these features: {', '.join(sorted(extra))}")
        try:
            self._translation = Translation(self._problem)
            self._lifted = self._translation.problem()
            return Progression(ground_any(self._lifted))
        except InputError as error:
            raise Unsupported(self._reworded(str(error))) from None

    def options(self, params: Options, heuristic: Callback | None, timeout: float | None) -> Options:
        """The engine's parameters with the arguments of this call. Of two time limits, both hold."""
        options = params
        if timeout is not None and (params.time_limit is None or timeout < params.time_limit):
            options = evolve(options, time_limit=timeout)
        if heuristic is None:
            return options
        if params.heuristic is not None:
            raise InputError("there is a heuristic in params and another in the call; give only one")
        return evolve(options, heuristic=self._heuristic(heuristic))

    def _heuristic(self, callback: Callback) -> Heuristic:
        """The callback as our heuristic. By the library's contract None marks a dead end, which is pruned."""
        marked = getattr(callback, "admissible", False) is True

        def estimate(atoms: frozenset[Atom]) -> float:
            assert self._translation is not None
            value = callback(StateView(atoms, self._problem, self._translation.words))
            value = inf if value is None else float(value)
            self._pruned_on_trust |= value == inf and not marked
            return value

        estimate.__name__ = getattr(callback, "__name__", "callback")
        return evolve(from_function(admissible(estimate) if marked else estimate), safe=True)

    def report(self, result: Result[Any, Any], final: bool = True) -> Any:
        """The result in the library's terms. None for one that is not final and brings no better plan."""
        if result.status is Status.INTERRUPTED:
            raise KeyboardInterrupt
        if self._output is not None:
            print(statistics(result), file=self._output)
        if not self._adopt(result) and not final:
            return None
        outcome, notes = self._outcome(result) if final else Outcome.INTERMEDIATE, result.notes
        if result.actions is not None and self._best is None:
            outcome, notes = Outcome.UNSOLVABLE_INCOMPLETELY, (NO_SCHEDULE,)
        if self._translation:
            notes = self._translation.agenda.for_the_user(notes)
        figures = {**self._figures, "lower_bound": self._lower_bound(result), **asdict(result.stats)}
        figures["engine_internal_time"] = result.stats.setup_seconds + result.stats.search_seconds
        return PlanGenerationResult(
            outcome,
            self._best,
            self._engine.name,
            {name: str(figure) for name, figure in figures.items() if figure is not None},
            [LogMessage(LogLevel.INFO, self._reworded(note.removesuffix(CHECK_ADVICE))) for note in notes],
        )

    def refusal(self, error: Unsupported) -> Any:
        messages = [LogMessage(LogLevel.ERROR, str(error))]
        return PlanGenerationResult(Outcome.UNSUPPORTED_PROBLEM, None, self._engine.name, log_messages=messages)

    def _reworded(self, text: str) -> str:
        return self._translation.words.reworded(text) if self._translation else text

    def _adopt(self, result: Result[Any, Any]) -> bool:
        """Take the result's plan for the best, unless its schedule is lost or no better under the library's rules."""
        if result.actions is None or self._lifted is None or self._translation is None:
            return False
        if (plan := plan_of(result.actions, self._lifted, self._translation)) is None:
            return False
        figures: dict[str, object] = {"cost": result.cost, "metric": result.metric}
        if self._lifted.is_temporal and self._lifted.metric is None:
            if self._best is not None and makespan(plan) >= makespan(self._best):
                return False
            figures = {"cost": float(makespan(plan))}
        elif self._lifted.is_temporal and result.cost != result.metric:
            figures["cost"] = float(makespan(plan))
        self._best, self._figures = plan, figures
        return True

    def _lower_bound(self, result: Result[Any, Any]) -> float | None:
        """Ours on a makespan is none for the library if times are fixed: it allows ties, and a goal takes no time."""
        lifted, translation = self._lifted, self._translation
        if not (lifted and translation and lifted.is_temporal and result.lower_bound):
            return result.lower_bound
        if lifted.metric or lifted.timed or translation.agenda.fixed:
            return 0
        return result.lower_bound if translation.scale == 1 else result.lower_bound / translation.scale

    def _may_have_plan_with_ties(self) -> bool:
        """The library lets an event read a fact at the very time at which a timed effect ends it. Our proofs do not."""
        return bool(self._lifted and self._lifted.timed and CriticalPath(self._lifted, ties=True).end is not None)

    def _outcome(self, result: Result[Any, Any]) -> Any:
        if result.status is Status.UNSOLVABLE and (self._pruned_on_trust or self._may_have_plan_with_ties()):
            return Outcome.UNSOLVABLE_INCOMPLETELY
        # The library calls no plan optimal without a metric, and our best makespan need not be its best.
        is_measured = self._problem.quality_metrics and not self._problem.quality_metrics[0].is_minimize_makespan()
        if result.optimal and is_measured and not self._pruned_on_trust:
            return Outcome.SOLVED_OPTIMALLY
        # The library lets a plan come with TIMEOUT and MEMOUT, as its own engines do, but never with "unsolvable".
        has_given_up = result.status is Status.INCOMPLETE
        return Outcome.SOLVED_SATISFICING if has_given_up and self._best is not None else OUTCOMES[result.status]
