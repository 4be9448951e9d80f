"""One call of `search`: what its strategy works with."""

from collections.abc import Callable, Sequence
from copy import copy
from itertools import pairwise
from math import inf
from typing import Any, TypeVar

from attrs import evolve

from plansearch.engine import costs
from plansearch.engine.containers.frontier import Ranked
from plansearch.engine.containers.nodes import Nodes, TrustedEvaluator
from plansearch.engine.limits.budget import Budget
from plansearch.engine.loops.best_first import BestFirstLoop
from plansearch.engine.loops.loop import Loop, Statistics
from plansearch.engine.space import PackedSpace, Space
from plansearch.problems.heuristics import BLIND, Heuristic
from plansearch.problems.rules import Path, Preserve
from plansearch.problems.traits import Traits
from plansearch.protocols import Observer
from plansearch.result import Plan, Repair, Result, Stats, Status
from plansearch.runs.cycles import refuse_gaining_cycle
from plansearch.runs.events import Broadcast
from plansearch.runs.incumbent import Estimates, Incumbent
from plansearch.runs.options import Options
from plansearch.runs.prepared import Prepared
from plansearch.runs.report import Stop, limit_note, stats_of
from plansearch.wording import number

SomeLoop = TypeVar("SomeLoop", bound=Loop)
MIN_PROBE = 1000  # expansions


class Query:
    """A problem with its ends, the limits and counts of the call, and its `incumbent`.

    A limit can strike at any time, and `result` then tells how things stand.
    """

    space: Space
    preserve: Preserve

    def __init__(
        self, traits: Traits, options: Options, budget: Budget, strategy: str, heuristics: Sequence[Heuristic]
    ) -> None:
        self.traits, self.options, self.budget = traits, options, budget
        self.statistics = Statistics(options.max_expansions, traits.rules.objective.least_cost)
        self.incumbent = Incumbent(traits.rules, self.statistics, options.max_cost)
        self.watcher: Broadcast | None = None
        self.strategy, self.heuristics = strategy, heuristics  # as the result names them
        self.wants_more = False  # whether one plan is only part of the answer, so that a limit leaves it unsolved
        self._root: Query | None = None  # the call's own query, if this one was made from that
        self._forward: Callable[[Plan], object] | None = None
        self._reserve: Incumbent | None = None
        self._setup_seconds: float | None = None  # until the space is open, all is set-up
        self._repairs: list[Repair] = []
        self._proof: Stats | None = None
        self._was_cut_short = False

    @property
    def root(self) -> "Query":
        """The query whose `result` the caller gets."""
        return self._root or self

    def prepare(self, prepared: Prepared, preserve: Preserve, observers: Sequence[Observer] = ()) -> None:
        """Open the space. It keeps at least `preserve`, and all states if a user's code will see them."""
        if observers:
            self.watcher = Broadcast(observers, self.traits.domain)
        are_seen = observers or not all(heuristic.built_in for heuristic in self.heuristics)
        self._prepared, self.preserve = prepared, Preserve.STATES if are_seen else preserve
        self.space = prepared.open(self.traits.rules, self.preserve)
        for heuristic in self.heuristics:
            if heuristic.first_bound is not None:
                self.statistics.lower_bound = max(self.statistics.lower_bound, heuristic.first_bound(self.space))
        self._setup_seconds = self.budget.elapsed()

    def fork(self, heuristics: Sequence[Heuristic], preserve: Preserve = Preserve.SOME_PLAN) -> "Query":
        """The same query on a space of its own, which its search may empty, and which is freed with it.

        An observer knows states by their ids, so under one all searches share the space.
        """
        if self.watcher is not None:
            return self
        other = copy(self)
        other._root, other.heuristics = self.root, heuristics
        other.prepare(Prepared(), preserve)
        return other

    def aside(self, traits: Traits, forward: Callable[[Plan], object]) -> "Query":
        """A query that shares only the limits and the counts: what it proves, it keeps, and its plans go to `forward`.

        It has a space of its own, unless it is of this query's very domain. It is for problems whose values do not
        follow from costs: the bound on costs that all loops raise together means nothing then, and nobody reads it.
        """
        other = copy(self)
        other._root, other._forward, other.traits = self.root, forward, traits
        other.options = evolve(self.options, max_cost=None)
        other.incumbent = Incumbent(traits.rules, Statistics(None, traits.rules.objective.least_cost), None)
        if traits is not self.traits:
            other.watcher = None
            other.prepare(Prepared(), Preserve.SOME_PLAN)
        return other

    def in_reserve(self) -> "Query":
        """A query to `fork`, unknown to the observers and the counts. Only `call_in_reserve` uses its plan."""
        options = evolve(self.options, max_expansions=None, on_plan=None)
        other = Query(self.traits, options, self.budget, self.strategy, self.heuristics)
        self._reserve = other.incumbent
        return other

    def call_in_reserve(self) -> None:
        """After a limit has ended the search that was watched."""
        if self._reserve is not None and self._reserve.plan is not None:
            self.incumbent.offer(self._reserve.plan)

    def release(self) -> None:
        """Begin again with an empty space. A limit may have left the old one, or its evaluators, half changed."""
        self.count_states(self.space)
        self._prepared.clear()
        self.space = PackedSpace(1)  # so that the old one is freed first
        self.space = self._prepared.open(self.traits.rules, self.preserve)

    def count_states(self, space: Space) -> None:
        """Call this before a space is emptied or let go."""
        self.statistics.stored = max(self.statistics.stored, space.size())

    def nodes(self, heuristics: Sequence[Heuristic]) -> Nodes:
        """An empty node table, with an estimate by each of these."""
        evaluators = [self.evaluator(heuristic) for heuristic in heuristics if heuristic is not BLIND]
        return Nodes(evaluators, self.incumbent.objective.least_cost)

    def setup_work(self, heuristics: Sequence[Heuristic]) -> float:
        """What it will take to set up those of these that are not yet."""
        work = 0.0
        for heuristic in heuristics:
            if heuristic is not BLIND and not self._prepared.has(heuristic):
                work += heuristic.setup_work(self.space)
        return work

    def evaluator(self, heuristic: Heuristic) -> TrustedEvaluator:
        """Each heuristic is set up once, however many searches use it."""
        began = self.budget.elapsed()
        try:
            evaluator = self._prepared.evaluator(heuristic, self.traits.rules)
        finally:
            self._count_as_setup(began)
        return TrustedEvaluator(evaluator, heuristic.admissible, heuristic.safe)

    def attach(self, loop: SomeLoop, *, optimal: bool) -> SomeLoop:
        """Give a new loop the cost bound, the observers and, if it seeks a cheapest plan, the domain's filter."""
        loop.cost_bound, loop.watcher = self.incumbent.cost_bound, self.watcher
        if optimal and self.preserve <= Preserve.CHEAPEST_PLAN:
            began = self.budget.elapsed()
            loop.successor_filter = self._prepared.successor_filter(self.traits.rules)
            self._count_as_setup(began)
        return loop

    def attach_pruning(self, loop: BestFirstLoop) -> None:
        """For a best-first search of one plan: the space's dominance, and care for cycles that gain."""
        if (dominance := loop.space.dominance()) is not None:
            loop.prune_by(dominance)
        if self.incumbent.objective.has_rewards:
            loop.watch_cycles(refuse_gaining_cycle)

    def conclude(self, loop: Loop, heuristics: Sequence[Heuristic], *, optimal: bool) -> None:
        """Take the outcome of a finished loop; `optimal` says whether a plan that it found is the cheapest."""
        if loop.goal >= 0:
            self.conclude_at(loop, loop.goal, heuristics, optimal=optimal)
        elif loop.is_exhaustive():
            self.conclude_without_plan(loop.least_pruned)
        else:
            self.root._was_cut_short |= loop.least_pruned < inf

    def conclude_without_plan(self, bound: float) -> None:
        """A search has shown that no plan costs less. If that is finite, only the cost bound has ended it."""
        self.root._was_cut_short |= bound < inf
        self.incumbent.raise_bound(bound)

    def conclude_at(self, loop: Loop, goal: int, heuristics: Sequence[Heuristic], *, optimal: bool) -> None:
        """Offer the path to `goal` that a loop has recorded."""
        states, actions = loop.nodes.path_to(goal)
        estimates = [
            (heuristic, loop.nodes.estimates_along(states, index))
            for index, heuristic in enumerate([each for each in heuristics if each is not BLIND])
            if heuristic.admissible or not heuristic.built_in
        ]
        if self.watcher is not None:
            for parent, state in pairwise([-1, *states]):
                self.watcher(loop, "solution", parent, loop.nodes.action.items[state], state, loop.nodes.g(state))
        self.offer(Path(loop.space, states, actions), estimates, optimal=optimal)

    def offer(self, path: Path, estimates: Estimates = (), *, optimal: bool = False) -> bool:
        """Hand the incumbent the plan of a path. Returns whether it is the best so far."""
        self.incumbent.audit(path, estimates)
        return self.offer_plan(self.traits.rules.finish(path, self.preserve), optimal=optimal)

    def offer_plan(self, plan: Plan, *, optimal: bool = False) -> bool:
        """The same for a finished plan. The caller is told of each better one."""
        if not self.incumbent.offer(plan, cheapest=optimal):
            return False
        if self._forward is not None:
            self._forward(plan)
        elif self.options.on_plan:
            self.options.on_plan(self.root.result())
        return True

    def account_for_failure(self) -> None:
        """After a search without a plan: find out whether there is none at all, and why."""
        if self.incumbent.offers and self.incumbent.objective.value_at is None:
            too_dear = f"The plans that were found cost more than {number(self.options.max_cost or 0)}. Others may not."
            self.incumbent.notes.append(too_dear)
        elif self._was_cut_short and not self.incumbent.is_unsolvable:
            self._was_cut_short = False
            self._look_beyond_bound()
        if self.incumbent.is_exhausted and self.options.explain and self._proof is None:
            self._proof = self._stats()
            for finding in self.traits.rules.explain(self._proof):
                if isinstance(finding, Repair):
                    self._repairs.append(finding)
                else:
                    self.incumbent.notes.append(finding)

    def result(self, stop: Stop | None = None) -> Result[Any, Any]:
        """How things stand. `stop` is the limit or the interrupt that ended the search, if one did."""
        incumbent, plan = self.incumbent, self.incumbent.plan
        notes = [*self.traits.rules.notes, *incumbent.notes, incumbent.caveat]
        if incumbent.is_unsolvable:
            status = Status.UNSOLVABLE
        elif stop and stop.status is Status.INTERRUPTED:
            status = stop.status
        elif self._proof is not None:  # the search had given up, and a limit ended only its explanation
            status = Status.INCOMPLETE
        elif stop and (self.wants_more or not incumbent.is_optimal):
            status = Status.SOLVED if plan and not self.wants_more else stop.status
            notes.append(limit_note(stop, self.options, self.budget, has_plan=plan is not None))
        else:
            status = Status.SOLVED if plan else Status.INCOMPLETE
        return Result(
            status,
            plan.cost if plan else None,
            plan.actions if plan else None,
            plan.states if plan else None,
            incumbent.is_optimal,
            incumbent.lower_bound,
            self._proof or self._stats(),
            self.strategy,
            " and ".join([heuristic.name for heuristic in self.heuristics]) or None,
            tuple(dict.fromkeys(filter(None, notes))),
            self.traits.domain,
            plan.metric if plan else None,
            tuple(self._repairs),
            incumbent.value,
            incumbent.bound,
            incumbent.objective.maximize,
        )

    def _look_beyond_bound(self) -> None:
        """Costs past 2⁵³ must be searched to the end. Past `max_cost`, the user has not asked for a long search."""
        max_cost, nodes = self.options.max_cost, self.nodes([])
        if max_cost is None or max_cost >= costs.MAX_COST:
            loop = BestFirstLoop(self.space, nodes, self.statistics, Ranked(nodes, 1, 0))
            loop.run()
            self.conclude(loop, [], optimal=False)
            return
        loop = BestFirstLoop(self.space, nodes, Statistics(), Ranked(nodes, 0, 0))
        loop.reopen = False
        if not loop.advance(min(max(self.statistics.expanded, MIN_PROBE), 1 << 30)) and loop.goal < 0:
            self.incumbent.raise_bound(inf)
        elif self.incumbent.is_final and not self.traits.rules.claims.why_not_unsolvable:
            costing, earning = f"costs {number(max_cost)} or less", f"earns {number(0 - max_cost)} or more"
            self.incumbent.notes.append(f"No plan {earning if self.incumbent.objective.has_rewards else costing}.")

    def _count_as_setup(self, began: float) -> None:
        root = self.root
        root._setup_seconds = (root._setup_seconds or 0.0) + self.budget.elapsed() - began

    def _stats(self) -> Stats:
        stored = 0 if self._setup_seconds is None else max(self.space.size(), self.statistics.stored)
        return stats_of(self.statistics, stored, self._setup_seconds, self.budget)
