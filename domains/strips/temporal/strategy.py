"""The default and `--fast` for durative actions: a first plan, with more actions split until there is one."""

from collections.abc import Sequence
from math import inf
from typing import Any

from attrs import evolve, frozen

from plansearch.engine.limits.budget import LimitReached
from plansearch.problems.heuristics import Heuristic, resolve_heuristic
from plansearch.problems.rules import Preserve
from plansearch.problems.traits import Traits
from plansearch.result import Plan, Status
from plansearch.runs.query import Query
from plansearch.searching import search
from plansearch.strategies import Setup
from plansearch.strategies.base import Method
from plansearch.strategies.best_first import weighted_a_star

WEIGHTS = (5, 2, 1)
EFFORT = 20_000_000  # for each weight: expansions times operators, a second or so
MAX_EXPANSIONS = 20_000


@frozen(kw_only=True)
class Scheduling(Method):
    """With `weights`, short weighted searches follow the first plan, and the best schedule is kept."""

    weights: tuple[float, ...] = ()

    def default_heuristics(self, traits: Traits) -> Sequence[Heuristic]:
        return [resolve_heuristic(traits, name) for name in traits.domain.first_setup.heuristics]

    def execute(self, query: Query, heuristics: Sequence[Heuristic]) -> None:
        domain = query.traits.domain
        if query.options.max_cost is not None:  # It bounds the makespan, which is not the cost of a path.
            self._delegate(query, domain, heuristics)
            return
        domain.first_setup.strategy.execute(query, heuristics)
        if query.incumbent.plan is not None:
            self._improve(query, heuristics)
        elif domain.task.further:
            self._delegate(query, domain.split_further(), heuristics)

    def _improve(self, query: Query, heuristics: Sequence[Heuristic]) -> None:
        guides = [each for each in heuristics if not each.built_in] or [resolve_heuristic(query.traits, "hff")]
        expansions = min(EFFORT // (1 + len(query.traits.domain.task.operators)), MAX_EXPANSIONS)
        for weight in self.weights:
            loop = weighted_a_star(weight, deferred=True).loop(query, guides)
            loop.cost_bound = inf  # Steps that take longer in all may still end sooner.
            if loop.advance(expansions):
                return
            query.conclude(loop, guides, optimal=False)

    def _delegate(self, query: Query, domain: Any, heuristics: Sequence[Heuristic]) -> None:
        """Search another space, inside this query's limits, and take over the plan and the counts."""
        counts, limit = query.statistics, query.options.max_expansions
        own = next((each for each in heuristics if not each.built_in), None)
        result = search(
            domain, self, own, max_expansions=None if limit is None else limit - counts.expanded, explain=False
        )
        counts.expanded += result.stats.expanded
        counts.generated += result.stats.generated
        counts.evaluated += result.stats.evaluated
        if result.actions is not None and result.states is not None and result.cost is not None:
            query.incumbent.offer_plan(Plan(result.actions, result.states, result.cost, result.metric))
        elif result.status is Status.MEMORY_LIMIT or counts.expanded == limit:
            raise LimitReached(str(result.status))
        else:
            query.incumbent.raise_bound(inf)


FIRST_PLAN = Scheduling(
    name="schedule",
    summary="a first plan, with each step as early as it can be",
    deferred=True,
    preserves=Preserve.SOME_PLAN,
)
FEW_PLANS = evolve(
    FIRST_PLAN, name="schedule-best", summary="as schedule, and the best of a few plans", weights=WEIGHTS
)
FAST, DEFAULT = Setup(FIRST_PLAN, improving=["hff"]), Setup(FEW_PLANS)
