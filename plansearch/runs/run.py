"""One run in progress: what a strategy works with, and what it has found so far."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, pairwise
from math import inf
from typing import Any, TypeVar

from plansearch.engine import costs
from plansearch.engine.containers.nodes import Nodes, TrustedEvaluator
from plansearch.engine.limits.budget import Budget
from plansearch.engine.loops.loop import Loop, Statistics
from plansearch.engine.space import Space
from plansearch.problems.heuristics import BLIND, Heuristic
from plansearch.problems.packed import PackedDomain, space_of
from plansearch.protocols import Observer
from plansearch.result import Plan, Result, Stats, Status, total_cost
from plansearch.runs.audit import last_overestimate, require_comparable, require_valid
from plansearch.runs.events import Broadcast
from plansearch.scene import describe
from plansearch.wording import number

SomeLoop = TypeVar("SomeLoop", bound=Loop)
LIMITS = {
    Status.TIME_LIMIT: "time limit",
    Status.MEMORY_LIMIT: "memory limit",
    Status.INCOMPLETE: "limit on expansions",
}


class Run:
    """It exists before the problem is read, so that a limit can strike at any time and leave a result."""

    space: Space

    def __init__(self, budget: Budget, statistics: Statistics) -> None:
        self.budget = budget
        self.statistics = statistics
        self.domain: Any = None
        self.strategy_name = ""
        self.heuristics: Sequence[Heuristic] = ()
        self.best: Plan | None = None
        self.optimal = False
        self.notes: list[str] = []
        self.on_plan: Callable[[Result[Any, Any]], object] | None = None
        self._contradicted = False
        self._simplify = self._hasty = False
        self._watcher: Broadcast | None = None
        self._guides: dict[Heuristic, TrustedEvaluator] = {}
        self._setup_seconds = 0.0

    @property
    def cost_bound(self) -> float:
        """What a plan must undercut to be of interest."""
        return inf if self.best is None else self.best.cost

    @property
    def is_watched(self) -> bool:
        """Whether the run has an observer."""
        return self._watcher is not None

    @contextmanager
    def setting_up(self) -> Iterator[None]:
        """Count the time in the block as set-up."""
        began = self.budget.elapsed()
        try:
            yield
        finally:
            self._setup_seconds += self.budget.elapsed() - began

    def open_space(self, observers: Sequence[Observer], *, simplify: bool, hasty: bool = False) -> None:
        self._watcher = Broadcast(observers) if observers else None
        self._simplify = simplify
        self._hasty = hasty and simplify and isinstance(self.domain, PackedDomain)
        with self.setting_up():
            self.space = self.domain.hasty_space() if self._hasty else space_of(self.domain, simplify=simplify)

    def nodes(self, heuristics: Sequence[Heuristic]) -> Nodes:
        """An empty node table. Each heuristic is set up once in a run, however many searches use it."""
        return Nodes([self._guide(heuristic) for heuristic in heuristics if heuristic is not BLIND])

    def attach(self, loop: SomeLoop, *, optimal: bool) -> SomeLoop:
        """Give a new loop the run's observers and the domain's successor filter."""
        loop.watcher = self._watcher
        if self._simplify and isinstance(self.domain, PackedDomain):
            with self.setting_up():
                loop.successor_filter = self.domain.successor_filter(self.space, optimal=optimal)
        return loop

    def conclude(self, loop: Loop, heuristics: Sequence[Heuristic], *, optimal: bool) -> Status:
        """Take the outcome of a finished loop; `optimal` says whether its plan is proved the cheapest."""
        if loop.goal < 0:
            self._explain_failure()
            return Status.UNSOLVABLE if loop.is_exhaustive() else Status.INCOMPLETE
        # A plan that was found in time is not lost to a limit.
        with Budget(megabytes=inf, detached=True):
            path = loop.nodes.path_to(loop.goal)
            actions = [loop.nodes.action.items[state] for state in path[1:]]
            plan, step_costs = self._read_plan(path, actions)
            for index, heuristic in enumerate(each for each in heuristics if each is not BLIND):
                if heuristic.admissible or not heuristic.built_in:
                    self._audit(heuristic, path, [loop.nodes.estimate(state, index) for state in path], step_costs)
            if self._hasty and not optimal:
                plan = self._shortened(actions)
            require_comparable(plan)
            if isinstance(self.domain, PackedDomain):
                plan = self.domain.finish(plan, self.space, optimal=optimal)
                require_valid(self.domain, plan)
            self.best, self.optimal = plan, optimal
            self._announce(loop, path)
        return Status.SOLVED

    def stop(self, limit: Status) -> Status:
        """How the run ends when a limit strikes: as solved, if it has a plan by then."""
        if self.best is None:
            return limit
        if not self.optimal:
            self.notes.append(f"The {LIMITS[limit]} ended the search for a cheaper plan.")
        return Status.SOLVED

    def audit_bound(self, heuristic: Heuristic) -> None:
        """A plan below the lower bound disproves the heuristic that gave the bound."""
        if not self._contradicted and costs.exceeds(self.statistics.lower_bound, float(self.cost_bound)):
            self._contradicted = True
            self.notes.append(
                f"{heuristic.name} is not admissible: by its estimates no plan costs less than "
                f"{number(self.statistics.lower_bound)}, but this one does."
            )

    def result(self, status: Status) -> Result[Any, Any]:
        optimal = self.optimal and self.best is not None and not self._contradicted
        bound = self.cost_bound if optimal else min(self.statistics.lower_bound, self.cost_bound)
        return Result(
            status=status,
            cost=self.best.cost if self.best else None,
            actions=self.best.actions if self.best else None,
            states=self.best.states if self.best else None,
            optimal=optimal,
            lower_bound=None if status is Status.UNSOLVABLE else 0 if self._contradicted else costs.tidy(float(bound)),
            stats=self._stats(),
            strategy=self.strategy_name,
            heuristic=" and ".join(heuristic.name for heuristic in self.heuristics) or None,
            notes=tuple(dict.fromkeys(self.notes)),
            domain=self.domain,
        )

    def _explain_failure(self) -> None:
        if isinstance(self.domain, PackedDomain):
            self.notes += self.domain.why_unsolvable()
        elif self.best is None:
            # None may mean "no", but a goal test that has lost its `return` says nothing else.
            answer: object = self.domain.is_goal(self.space.decode(0))
            if answer is None:
                self.notes.append("is_goal gives None, not False: does it lack a `return`?")

    def _guide(self, heuristic: Heuristic) -> TrustedEvaluator:
        if heuristic not in self._guides or heuristic.path_dependent:
            with self.setting_up():
                evaluator = heuristic.build(self.domain, self.space)
            self._guides[heuristic] = TrustedEvaluator(evaluator, heuristic.admissible, heuristic.safe)
        return self._guides[heuristic]

    def _read_plan(self, path: list[int], actions: list[int]) -> tuple[Plan, list[float]]:
        """The plan as users see it, and the cost of each step."""
        steps = list(map(self.space.label, path, actions, path[1:]))
        step_costs = [cost for _, cost in steps]
        return Plan([action for action, _ in steps], self.space.decode_path(path), total_cost(step_costs)), step_costs

    def _shortened(self, actions: list[int]) -> Plan:
        actions = self.domain.shorten(actions, self.space)
        path = list(accumulate(actions, self.space.result, initial=self.space.start()))
        return self._read_plan(path, actions)[0]

    def _audit(self, heuristic: Heuristic, path: list[int], estimates: list[float], step_costs: list[float]) -> None:
        if found := last_overestimate(path, estimates, step_costs):
            self._contradicted |= heuristic.admissible
            state = describe(self.domain, self.space.decode(found.state))
            self.notes.append(
                f"{heuristic.name} is not admissible: it gives {number(found.estimate)} for the state {state}, "
                f"from which this plan costs {number(found.remaining)}."
            )

    def _announce(self, loop: Loop, path: list[int]) -> None:
        if self._watcher is not None:
            for parent, state in pairwise([-1, *path]):
                action, g = loop.nodes.action.items[state], loop.nodes.g(state)
                self._watcher(loop, "solution", parent, action, state, g)
        if self.on_plan is not None:
            self.on_plan(self.result(Status.SOLVED))

    def _stats(self) -> Stats:
        return Stats(
            expanded=self.statistics.expanded,
            generated=self.statistics.generated,
            reopened=self.statistics.reopened,
            evaluated=self.statistics.evaluated,
            stored=self.space.size() if hasattr(self, "space") else 0,
            setup_seconds=round(self._setup_seconds, 6),
            search_seconds=round(self.budget.elapsed() - self._setup_seconds, 6),
            peak_memory_mb=round(self.budget.peak_megabytes(), 1),
        )
