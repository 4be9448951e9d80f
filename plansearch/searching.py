"""`search` and `Planner`: from a domain to a result."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Generic

from attrs import evolve

from plansearch.engine.limits.budget import Budget
from plansearch.problems.heuristics import HeuristicChoice, applies
from plansearch.problems.rules import rules_of
from plansearch.problems.traits import Traits
from plansearch.protocols import Action, Domain, Observer, State
from plansearch.result import Result, Status
from plansearch.runs.options import Options
from plansearch.runs.prepared import Prepared
from plansearch.runs.query import Query
from plansearch.runs.race import run
from plansearch.runs.report import STOPS, stop_of, unread
from plansearch.strategies import Choice, StrategyChoice, choose
from plansearch.strategies.anytime import with_seekers
from plansearch.view.terminal.text import statistics
from plansearch.view.terminal.trace import Trace

QUERY_OPTIONS = frozenset(["time_limit", "memory_limit", "max_expansions", "explain", "verbose", "on_plan"])
Guard = Callable[[Budget], AbstractContextManager[object]]


def search(
    domain: Domain[State, Action],
    strategy: StrategyChoice | None = None,
    heuristic: HeuristicChoice | None = None,
    *,
    start: State | None = None,
    goal: Any = None,
    max_cost: float | None = None,
    fast: bool = False,
    weight: float | None = None,
    width: int | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    max_expansions: int | None = None,
    explain: bool = True,
    verbose: int = 0,
    observer: Observer | Sequence[Observer] = (),
    on_plan: Callable[[Result[State, Action]], object] | None = None,
) -> Result[State, Action]:
    """Search `domain` for a plan: by default an optimal one, by A* with the domain's own heuristic.

    `strategy` is a name from `plansearch list`, a `Strategy`, or a function from a `Node` to its priority.
    `heuristic` is a name, `h(state)` or `h(state, domain)`. `fast` takes the domain's best set-up for any good
    plan. `weight` belongs to "wastar" and `width` to "beam". `start`, `goal` and `max_cost` are as in `Planner`.

    `time_limit` is in seconds. `memory_limit` is in megabytes of the whole process, by default most of what is
    free. A limit or Ctrl-C ends the search with a result that says so, and holds the best plan found. With
    `explain`, an unsolvable problem gets its cause in the notes. `verbose` is the trace level, 0 to 4. `observer` is
    told of every edge, and `on_plan` of each plan that is the best so far.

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
        max_cost=max_cost,
        time_limit=time_limit,
        memory_limit=memory_limit,
        max_expansions=max_expansions,
        explain=explain,
        verbose=verbose,
        observers=_as_sequence(observer),
        on_plan=on_plan,
    )
    return _answer(lambda: choose(Traits(domain).with_ends(start, goal), options), options, Prepared())


def load_and_search(load: Callable[[], Any], options: Options, guard: Guard = nullcontext) -> Result[Any, Any]:
    """Search the domain that `load` gives. The limits cover loading too, and `guard` may help enforce them."""
    return _answer(lambda: choose(Traits(load()), options), options, Prepared(), guard)


def _answer(
    load: Callable[[], Choice], options: Options, prepared: Prepared, guard: Guard = nullcontext
) -> Result[Any, Any]:
    """Load, prepare, search, report."""
    budget, query, stop = Budget(options.time_limit, options.memory_limit), None, None
    if (progress := options.progress) is not None:
        budget.on_audit = lambda: progress(query.result() if query else unread(None, options, budget))
    try:
        with budget, guard(budget):
            traits, method, heuristics = load()
            query = Query(traits, options, budget, method.name, heuristics)
            query.prepare(prepared, method.preserves, _observers(traits, options))
            turns = method.turns(query, heuristics)
            run(with_seekers(query, turns) if options.strategy is None and not options.fast else turns)
            if query.incumbent.plan is None:
                query.account_for_failure()
    except STOPS as error:
        stop = stop_of(error, budget)
        if stop.status is not Status.INCOMPLETE:  # Only the limit on expansions strikes while nothing is half changed.
            prepared.clear()
        if query is not None:
            query.call_in_reserve()
    except BaseException:
        if query is not None:  # else only the start or the goal was refused
            prepared.clear()
        raise
    finally:
        budget.on_audit = None  # a cycle would keep the states in memory
    result = query.result(stop) if query else unread(stop, options, budget)
    if options.verbose:
        print(statistics(result), file=sys.stderr)
    return result


class Planner(Generic[State, Action]):
    """Answers many queries on one domain. What the first one prepares, the others reuse wherever it still holds.

    The arguments are those of `search`.

    >>> from plansearch import FunctionDomain
    >>> planner = Planner(FunctionDomain(1, lambda n: [n + 1, 3 * n], lambda n: n == 10))
    >>> planner.search(start=3).states, planner.search(goal=6).states
    ([3, 9, 10], [1, 2, 6])
    """

    def __init__(
        self,
        domain: Domain[State, Action],
        strategy: StrategyChoice | None = None,
        heuristic: HeuristicChoice | None = None,
        fast: bool = False,
        *,
        weight: float | None = None,
        width: int | None = None,
    ) -> None:
        self._options = Options(strategy=strategy, heuristic=heuristic, fast=fast, weight=weight, width=width)
        rules = rules_of(domain).for_many_queries()
        self._choice = choose(Traits(rules.domain, rules), self._options)
        self._prepared: Prepared | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _new_planner, (self._choice.traits.domain, self._options)

    def search(
        self,
        start: State | None = None,
        goal: Any = None,
        max_cost: float | None = None,
        *,
        heuristic: HeuristicChoice | None = None,
        observer: Observer | Sequence[Observer] = (),
        **options: Any,
    ) -> Result[State, Action]:
        """A plan from the state `start` to `goal`, of at most `max_cost`. None keeps the domain's own end.

        `goal` is what the domain's page says, or in any domain a function of the state. A heuristic of yours was
        written for the old goal, so with a new one it is used only if it is passed again, as `heuristic`. The other
        `options` are the limits, `explain`, `verbose` and `on_plan` of `search`.
        """
        if unknown := options.keys() - QUERY_OPTIONS:
            raise TypeError(f"Planner.search() got an unexpected keyword argument {min(unknown)!r}")
        asked = self._options
        if options or max_cost is not None or heuristic is not None or observer != ():
            chosen = asked.heuristic if heuristic is None else heuristic
            asked = evolve(asked, heuristic=chosen, max_cost=max_cost, observers=_as_sequence(observer), **options)
        # Taken out, so that a query from within this one, or from another thread, prepares its own.
        prepared, self._prepared = self._prepared or Prepared(), None
        try:
            return _answer(lambda: self._choose(start, goal, heuristic), asked, prepared)
        finally:
            self._prepared = prepared

    def update(self, changes: Mapping[Any, float]) -> None:
        """Give tiles of a map other costs for all later queries, as in `{(x, y): cost}`; `inf` blocks a tile.

        The domain that was passed stays as it is. Once a tile has become cheaper, a heuristic of yours could
        overestimate, and is treated as after a new goal.
        """
        rules = self._choice.traits.rules.updated(changes)
        self._choice = self._choice._replace(traits=Traits(rules.domain, rules))

    def _choose(self, start: State | None, goal: Any, heuristic: HeuristicChoice | None) -> Choice:
        """The first choice, unless the query has changed what it rests on."""
        traits, method, heuristics = self._choice
        posed = traits.with_ends(start, goal)
        still_apply = all(applies(each, posed) for each in heuristics)
        if heuristic is None and still_apply and goal is None and posed.default_setup is traits.default_setup:
            return Choice(posed, method, heuristics)
        if heuristic is None and heuristics and still_apply:
            heuristic = self._options.heuristic
        options = self._options
        return choose(posed, options if heuristic is options.heuristic else evolve(options, heuristic=heuristic))


def _new_planner(domain: Any, options: Options) -> Planner[Any, Any]:
    return Planner(
        domain, options.strategy, options.heuristic, options.fast, weight=options.weight, width=options.width
    )


def _observers(traits: Traits, options: Options) -> Sequence[Observer]:
    return [*options.observers, Trace(traits.domain, options.verbose)] if options.verbose > 1 else options.observers


def _as_sequence(observer: Any) -> Sequence[Observer]:
    if observer is None or type(observer) in (tuple, list):
        return observer or ()
    # An observer may be a list too.
    return list(observer) if isinstance(observer, Iterable) and not isinstance(observer, Observer) else [observer]
