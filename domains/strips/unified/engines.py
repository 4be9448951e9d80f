"""The two engines: what they support, and what they may claim."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from math import inf
from typing import IO, Any

from attrs import asdict, evolve
from unified_planning.engines import (
    AnytimeGuarantee,
    Engine,
    LogLevel,
    LogMessage,
    OptimalityGuarantee,
    PlanGenerationResult,
)
from unified_planning.engines import PlanGenerationResultStatus as Outcome
from unified_planning.engines.mixins import AnytimePlannerMixin, OneshotPlannerMixin
from unified_planning.model import ProblemKind, State
from unified_planning.model.problem_kind_versioning import LATEST_PROBLEM_KIND_VERSION

from plansearch.errors import InputError
from plansearch.problems.heuristics import Heuristic, admissible, from_function
from plansearch.result import Repair, Result, Stats, Status
from plansearch.runs.options import Options
from plansearch.searching import load_and_search
from plansearch.strategies.base import CHECK_ADVICE
from plansearch.view.terminal.text import statistics
from plansearch.wording import did_you_mean

from ..domain import Progression
from ..grounding.grounder import ground
from ..pddl.atoms import Atom
from .pricing import priced
from .streaming import stream
from .translation import Translation

FEATURES = (
    *("ACTION_BASED", "FLAT_TYPING", "HIERARCHICAL_TYPING"),
    *("NEGATIVE_CONDITIONS", "DISJUNCTIVE_CONDITIONS", "EQUALITIES", "EXISTENTIAL_CONDITIONS", "UNIVERSAL_CONDITIONS"),
    *("CONDITIONAL_EFFECTS", "FORALL_EFFECTS"),
    *("STATIC_FLUENTS_IN_BOOLEAN_ASSIGNMENTS", "FLUENTS_IN_BOOLEAN_ASSIGNMENTS"),
    *("PLAN_LENGTH", "ACTIONS_COST", "INT_NUMBERS_IN_ACTIONS_COST", "REAL_NUMBERS_IN_ACTIONS_COST"),
    # Without INT_FLUENTS and REAL_FLUENTS, these can only be about the fluents in costs.
    *("STATIC_FLUENTS_IN_ACTIONS_COST", "BOUNDED_TYPES", "UNDEFINED_INITIAL_NUMERIC"),
)
OUTCOMES = {
    Status.SOLVED: Outcome.SOLVED_SATISFICING,
    Status.UNSOLVABLE: Outcome.UNSOLVABLE_PROVEN,
    Status.INCOMPLETE: Outcome.UNSOLVABLE_INCOMPLETELY,
    Status.TIME_LIMIT: Outcome.TIMEOUT,
    Status.MEMORY_LIMIT: Outcome.MEMOUT,
}
PARAMS = ("heuristic", "time_limit", "memory_limit", "max_expansions", "verbose")
STRATEGY_PARAMS = ("strategy", "weight", "width")

Callback = Callable[[Any], float | None]


class Unsupported(Exception):
    """The problem is beyond these engines. A fault in the engine's own parameters stays an `InputError`."""


class StateView(State):  # type: ignore[misc]
    """One of our states, as a heuristic callback expects it."""

    def __init__(self, atoms: frozenset[Atom], translation: Translation) -> None:
        self._atoms, self._translation = atoms, translation

    def get_value(self, value: Any) -> Any:
        source = self._translation.source
        if not value.type.is_bool_type():
            return source.initial_value(value)
        return source.environment.expression_manager.Bool(self._translation.atom(value, {}) in self._atoms)


class TranslatedProgression(Progression):
    """A translated problem. Messages show its states under the library's names."""

    def __init__(self, translation: Translation) -> None:
        lifted = translation.problem()
        super().__init__(priced(ground(lifted), lifted, translation))
        self._translation = translation

    def explain(self, proof: Stats) -> Iterator[str | Repair]:
        return (self._translation.reworded(note) for note in super().explain(proof) if isinstance(note, str))

    def describe(self, state: frozenset[Atom]) -> str:
        return f"{{{', '.join(sorted(str(self._translation.expression(atom)) for atom in state))}}}"


class Job:
    """One call of an engine."""

    def __init__(self, problem: Any, engine_name: str, output: IO[str] | None) -> None:
        self._problem, self._engine_name, self._output = problem, engine_name, output
        self._pruned_on_trust = False

    def load(self) -> Progression:
        # The library only warns when an engine that was chosen by name does not fit.
        if extra := self._problem.kind.features.difference(FEATURES):
            raise Unsupported(f"these features are not supported: {', '.join(sorted(extra))}")
        try:
            self._translation = Translation(self._problem)
            return TranslatedProgression(self._translation)
        except InputError as error:
            raise Unsupported(str(error)) from None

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
            value = callback(StateView(atoms, self._translation))
            value = inf if value is None else float(value)
            self._pruned_on_trust |= value == inf and not marked
            return value

        estimate.__name__ = getattr(callback, "__name__", "callback")
        return evolve(from_function(admissible(estimate) if marked else estimate), safe=True)

    def report(self, result: Result[Any, Any], final: bool = True) -> Any:
        if result.status is Status.INTERRUPTED:
            raise KeyboardInterrupt
        if self._output is not None:
            print(statistics(result), file=self._output)
        plan = None if result.actions is None else self._translation.plan(map(str, result.actions))
        figures = {"cost": result.cost, "lower_bound": result.lower_bound, **asdict(result.stats)}
        figures["engine_internal_time"] = result.stats.setup_seconds + result.stats.search_seconds
        return PlanGenerationResult(
            self._outcome(result) if final else Outcome.INTERMEDIATE,
            plan,
            self._engine_name,
            {name: str(figure) for name, figure in figures.items() if figure is not None},
            [LogMessage(LogLevel.INFO, note.removesuffix(CHECK_ADVICE)) for note in result.notes],
        )

    def refusal(self, error: Unsupported) -> Any:
        messages = [LogMessage(LogLevel.ERROR, str(error))]
        return PlanGenerationResult(Outcome.UNSUPPORTED_PROBLEM, None, self._engine_name, log_messages=messages)

    def _outcome(self, result: Result[Any, Any]) -> Any:
        if self._pruned_on_trust and result.status is Status.UNSOLVABLE:
            return Outcome.UNSOLVABLE_INCOMPLETELY
        # The library calls no plan optimal where the problem has no metric.
        optimal = result.optimal and self._problem.quality_metrics and not self._pruned_on_trust
        return Outcome.SOLVED_OPTIMALLY if optimal else OUTCOMES[result.status]


class OneshotEngine(Engine, OneshotPlannerMixin):  # type: ignore[misc]
    """What both engines share. The parameters of both are keyword arguments of `plansearch.search`."""

    def __init__(self, options: Options) -> None:
        Engine.__init__(self)
        OneshotPlannerMixin.__init__(self)
        self._options = options

    @staticmethod
    def supported_kind() -> Any:
        return ProblemKind(FEATURES, version=LATEST_PROBLEM_KIND_VERSION)

    @staticmethod
    def supports(problem_kind: Any) -> bool:
        return bool(problem_kind <= OneshotEngine.supported_kind())

    def _solve_with_params(
        self,
        problem: Any,
        heuristic: Callback | None = None,
        timeout: float | None = None,
        output_stream: IO[str] | None = None,
        **others: object,
    ) -> Any:
        _warn_of_ignored(others)
        job = Job(problem, self.name, output_stream)
        options = job.options(self._options, heuristic, timeout)
        try:
            return job.report(load_and_search(job.load, options))
        except Unsupported as error:
            return job.refusal(error)

    _solve = _solve_with_params


class OptimalEngine(OneshotEngine):
    """`plansearch-opt`: A* with the best admissible heuristic."""

    name = "plansearch-opt"

    def __init__(self, **params: Any) -> None:
        _refuse_unknown(params, PARAMS, self.name)
        super().__init__(Options(**params))

    @staticmethod
    def satisfies(optimality_guarantee: Any) -> bool:
        return True


class FastEngine(OneshotEngine, AnytimePlannerMixin):  # type: ignore[misc]
    """`plansearch`: a good plan soon, and as an anytime planner ever cheaper ones."""

    name = "plansearch"

    def __init__(self, **params: Any) -> None:
        _refuse_unknown(params, STRATEGY_PARAMS + PARAMS, self.name)
        super().__init__(Options(fast=params.get("strategy") is None, **params))

    @staticmethod
    def satisfies(optimality_guarantee: Any) -> bool:
        return bool(optimality_guarantee == OptimalityGuarantee.SATISFICING)

    @staticmethod
    def ensures(anytime_guarantee: Any) -> bool:
        return bool(anytime_guarantee == AnytimeGuarantee.INCREASING_QUALITY)

    def _get_solutions_with_params(
        self,
        problem: Any,
        timeout: float | None = None,
        output_stream: IO[str] | None = None,
        heuristic: Callback | None = None,
        **others: object,
    ) -> Iterator[Any]:
        _warn_of_ignored(others)
        job = Job(problem, self.name, output_stream)
        options = job.options(self._options, heuristic, timeout)
        options = evolve(options, strategy=options.strategy or "anytime", fast=False)
        try:
            with closing(stream(job.load, options)) as reports:
                for result, final in reports:
                    yield job.report(result, final)
        except Unsupported as error:
            yield job.refusal(error)

    _get_solutions = _get_solutions_with_params


def _refuse_unknown(params: dict[str, object], known: tuple[str, ...], engine: str) -> None:
    for name in params:
        if name not in known:
            raise InputError(f"{engine} takes {', '.join(known)} in params, not {name}{did_you_mean(name, known)}")


def _warn_of_ignored(arguments: dict[str, object]) -> None:
    for name, value in arguments.items():
        if value is not None:
            warnings.warn(f"plansearch ignores {name}", stacklevel=4)
