"""`search`: from a domain to a result."""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from plansearch.engine.limits.budget import Budget, LimitReached
from plansearch.engine.loops.loop import Statistics
from plansearch.problems.heuristics import HeuristicChoice
from plansearch.protocols import Action, Domain, Observer, State
from plansearch.result import Result, Status
from plansearch.runs.options import Options
from plansearch.runs.run import Run
from plansearch.strategies import StrategyChoice
from plansearch.view.terminal.text import statistics
from plansearch.view.terminal.trace import Trace


def search(
    domain: Domain[State, Action],
    strategy: StrategyChoice | None = None,
    heuristic: HeuristicChoice | None = None,
    *,
    fast: bool = False,
    weight: float | None = None,
    width: int | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    max_expansions: int | None = None,
    verbose: int = 0,
    observer: Observer | Sequence[Observer] = (),
    on_plan: Callable[[Result[State, Action]], object] | None = None,
) -> Result[State, Action]:
    """Search `domain` for a plan: by default an optimal one, by A* with the domain's own heuristic.

    `strategy` is a name from `plansearch list`, a `Strategy`, or a function from a `Node` to its priority.
    `heuristic` is a name, `h(state)` or `h(state, domain)`. `fast` takes the domain's best set-up for any good
    plan. `weight` belongs to "wastar" and `width` to "beam".

    `time_limit` is in seconds. `memory_limit` is in megabytes of the whole process, by default most of what is
    free. A limit or Ctrl-C ends the search with a result that says so. `verbose` is the trace level, 0 to 4.
    `observer` is told of every edge, and `on_plan` of each plan as "anytime" finds it.

    >>> from plansearch import FunctionDomain
    >>> result = search(FunctionDomain(1, lambda n: [n + 1, 3 * n], lambda n: n == 10))
    >>> result.cost, result.optimal
    (3, True)
    """
    options = Options(
        strategy=strategy,
        heuristic=heuristic,
        fast=fast,
        weight=weight,
        width=width,
        time_limit=time_limit,
        memory_limit=memory_limit,
        max_expansions=max_expansions,
        verbose=verbose,
        observers=_as_sequence(observer),
        on_plan=on_plan,
    )
    return load_and_search(lambda: domain, options)


def _as_sequence(observer: Any) -> Sequence[Observer]:
    if isinstance(observer, Observer):  # which may be a list too
        return [observer]
    return list(observer) if isinstance(observer, Iterable) else [] if observer is None else [observer]


def load_and_search(
    load: Callable[[], Any],
    options: Options,
    guard: Callable[[Budget], AbstractContextManager[object]] = nullcontext,
) -> Result[Any, Any]:
    """Search the domain that `load` gives. The limits cover loading too, and `guard` may help enforce them."""
    budget = Budget(options.time_limit, options.memory_limit)
    run = Run(budget, Statistics(options.max_expansions))
    run.on_plan = options.on_plan
    if (progress := options.progress) is not None:
        budget.on_audit = lambda: progress(run.result(Status.INCOMPLETE))
    try:
        with budget, guard(budget):
            status = _execute(run, load, options)
    except LimitReached as limit:
        status = run.stop(Status(limit.status))
    except MemoryError:
        status = run.stop(Status.MEMORY_LIMIT)
    except KeyboardInterrupt:
        status = Status.INTERRUPTED
    finally:
        budget.on_audit = None  # a cycle would keep the states in memory
    result = run.result(status)
    if options.verbose:
        print(statistics(result), file=sys.stderr)
    return result


def _execute(run: Run, load: Callable[[], Any], options: Options) -> Status:
    with run.setting_up():
        run.domain = load()
        method = options.method(run.domain)
        run.strategy_name, run.heuristics = method.name, options.heuristics(run.domain, method)
    observers = [*options.observers, *([Trace(run.domain, options.verbose)] if options.verbose > 1 else [])]
    for observer in observers:
        if hasattr(observer, "begin"):
            observer.begin(run.domain)
    unseen = not observers and method.built_in and all(heuristic.built_in for heuristic in run.heuristics)
    run.open_space(observers, simplify=unseen, hasty=method.hasty)
    return method.execute(run, run.heuristics)
