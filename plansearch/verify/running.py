"""From the words of a command line to a report."""

import sys
from collections.abc import Callable
from typing import Any

from attrs import frozen

from plansearch.engine.limits.budget import Budget
from plansearch.errors import InputError
from plansearch.plugins import Examples, load_plugin, read_options
from plansearch.runs.options import Options
from plansearch.solving import Problem, alarm
from plansearch.user_code.blame import users_code
from plansearch.user_code.loading import is_reference, load_reference
from plansearch.verify.checking import MAX_STATES, ProblemCheck, blank_report, until_stopped
from plansearch.verify.generating import MAX_STATES_EACH, ExamplesCheck
from plansearch.verify.report import Property, Report
from plansearch.verify.saving import ProblemFiles, problem_files


@frozen(kw_only=True)
class Request:
    """The options of `plansearch check`, which says what they mean."""

    heuristic: str | None
    required: list[Property]
    seed: int
    max_examples: int
    max_states: int | None
    time_limit: float | None
    memory_limit: float | None


def check(problem: Problem, request: Request, show: Callable[[str], object]) -> Report:
    """Check the problem, or generated ones if it names none. The limits cover reading too. `show` gets progress."""
    Options(time_limit=request.time_limit, memory_limit=request.memory_limit)  # which refuses bad limits
    running: ProblemCheck | ExamplesCheck | None = None
    budget = Budget(request.time_limit, request.memory_limit)
    budget.on_audit = lambda: show(running.progress() if running else "reading")

    def work() -> None:
        nonlocal running
        with budget, alarm(budget):
            running = _prepare(problem, request)
            budget.enforce()  # Hypothesis takes a while to make its first problem
            running.run()

    try:
        stopped = until_stopped(work)
    except Exception as error:
        if isinstance(running, ExamplesCheck) and running.culprit is not None:
            _name_problem(error, problem_files(problem, running.culprit, generated=True))
        raise
    budget.on_audit = None
    return running.report(stopped) if running else blank_report(request.heuristic, stopped)


def _name_problem(error: Exception, files: ProblemFiles | None) -> None:
    """The user has not seen a generated problem, and needs it to repeat the error."""
    if files and isinstance(error, InputError):
        error.cause += f" (on the problem {files.shown})"
    elif files:
        error.add_note(f"on this problem:\n{files.indented()}")


def _prepare(problem: Problem, request: Request) -> ProblemCheck | ExamplesCheck:
    source = problem.load() if problem.inputs else _without_inputs(problem)
    if not _is_strategy(source):
        return ProblemCheck(source, request.heuristic, request.max_states or MAX_STATES)
    max_states = request.max_states or MAX_STATES_EACH
    return ExamplesCheck(source, request.heuristic, request.required, request.seed, request.max_examples, max_states)


def _without_inputs(problem: Problem) -> Any:
    """The domain's strategy if it has one, and otherwise its one problem."""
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
