"""From the words of a command line to a report."""

import sys
from collections.abc import Callable
from typing import Any

from attrs import evolve, frozen

from plansearch.engine.limits.budget import LimitReached
from plansearch.errors import InputError
from plansearch.native import Comparison, compare
from plansearch.plugins import Examples, load_plugin, read_options
from plansearch.problems.uncertain import is_uncertain
from plansearch.solving import Problem, alarm
from plansearch.user_code.blame import users_code
from plansearch.user_code.loading import is_reference, load_reference
from plansearch.verify.checking import MAX_STATES, ProblemCheck, blank_report, budget_of, until_stopped, with_hang
from plansearch.verify.generating import MAX_EXAMPLES, MAX_STATES_EACH, ExamplesCheck
from plansearch.verify.report import Property, Report
from plansearch.verify.saving import ProblemFiles, problem_files
from plansearch.verify.stopwatch import Stopwatch

PATIENCE_SECONDS = 20.0  # for one call of a heuristic, unless there is a time limit


@frozen(kw_only=True)
class Request:
    """The options of `plansearch check`, which says what they mean."""

    heuristic: str | None
    required: list[Property]
    seed: int | None
    max_examples: int | None
    max_states: int | None
    time_limit: float | None
    memory_limit: float | None


def check(problem: Problem, request: Request, show: Callable[[str], object] | None = None) -> Report:
    """Check the problem, or generated ones if it names none. The limits cover reading too. `show` gets progress."""
    running: ProblemCheck | ExamplesCheck | None = None
    comparison: Comparison | None = None
    budget, stopwatch = budget_of(request.time_limit, request.memory_limit), Stopwatch()
    if show:
        budget.on_audit = lambda: show(f"Checking: {running.progress() if running else 'reading'}")

    def end_a_hang() -> None:
        if request.time_limit is None and stopwatch.waited() > PATIENCE_SECONDS:
            raise LimitReached("time-limit", budget)

    def work() -> None:
        nonlocal running, comparison
        with alarm(budget, end_a_hang):
            source = problem.load() if problem.inputs else _without_inputs(problem)
            running = _prepare(source, request, stopwatch)
            if problem.jit and not is_uncertain(source):  # the states of an uncertain one come from its machine code
                comparison = compare(source, request.heuristic, request.max_states or MAX_STATES_EACH)
            budget.enforce()  # Hypothesis takes a while to make its first problem
            running.run()

    def unfinished() -> ProblemFiles | None:
        if isinstance(running, ExamplesCheck) and running.unfinished is not None:
            return problem_files(problem, running.unfinished, generated=True)
        return None

    try:
        stopped = until_stopped(work, budget)
    except Exception as error:
        _name_problem(error, unfinished())
        raise
    budget.on_audit = None
    report = with_hang(running.report(stopped) if running else blank_report(request.heuristic, stopped), stopwatch)
    notes = [str(comparison)] if comparison else []
    if problem.jit and running and not comparison and not report.stopped:
        notes.append("Where actions are uncertain, jit is not compared with Python; check again without --jit.")
    if report.hung and (files := unfinished()):
        notes.append(f"The problem was {' '.join(files.shown.split())}")
    if report.hung and stopped == "time-limit" and request.time_limit is None:
        notes.append("If it only needs longer, set --time-limit.")
    return evolve(report, notes=(*report.notes, *notes), jit_differs=bool(comparison and comparison.difference))


def _name_problem(error: Exception, files: ProblemFiles | None) -> None:
    """The user has not seen a generated problem, and needs it to repeat the error."""
    if files and isinstance(error, InputError):
        error.cause += f" (on the problem {files.shown})"
    elif files:
        error.add_note(f"on this problem:\n{files.indented()}")


def _prepare(source: Any, request: Request, stopwatch: Stopwatch) -> ProblemCheck | ExamplesCheck:
    if not _is_strategy(source):
        if request.seed is not None or request.max_examples is not None:
            raise InputError("--seed and --max-examples are for generated problems, but here the problem is given")
        return ProblemCheck(source, request.heuristic, request.max_states or MAX_STATES, stopwatch)
    sizes = request.max_examples or MAX_EXAMPLES, request.max_states or MAX_STATES_EACH
    return ExamplesCheck(source, request.heuristic, request.required, request.seed or 0, *sizes, stopwatch)


def _without_inputs(problem: Problem) -> Any:
    """The domain's strategy if it has one, and otherwise its one problem."""
    if problem.jit:  # compiling each generated problem would take seconds
        return problem.load()
    if is_reference(problem.domain):
        found = load_reference(problem.domain)
        if not (isinstance(found, type) and callable(examples := getattr(found, "examples", None))):
            return problem.load()
        with users_code("examples()"):
            strategy = examples()
        if not _is_strategy(strategy):
            raise InputError(f"{found.__name__}.examples() must give a Hypothesis strategy")
        return strategy
    plugin = load_plugin(problem.domain)
    if isinstance(plugin, Examples):
        return plugin.examples(**read_options(plugin.options, problem.options))
    return problem.load()


def _is_strategy(value: object) -> bool:
    # Whoever made a strategy has imported Hypothesis, and nobody else needs to wait for that.
    strategies = sys.modules.get("hypothesis.strategies")
    return strategies is not None and isinstance(value, strategies.SearchStrategy)
