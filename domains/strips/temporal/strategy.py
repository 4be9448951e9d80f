"""The default and `--fast` for durative actions: a first plan, with more actions split until there is one."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import inf
from typing import Any

from attrs import evolve, frozen

from plansearch.engine.loops.best_first import BestFirstLoop
from plansearch.problems.heuristics import Heuristic, resolve_heuristic
from plansearch.problems.rules import Path, Preserve
from plansearch.problems.traits import Traits
from plansearch.runs.prepared import Prepared
from plansearch.runs.query import Query
from plansearch.strategies import LAZY, Setup
from plansearch.strategies.base import Method
from plansearch.wording import number

from .improving import improve, offer
from .scheduling import Unschedulable

TURN = 100  # expansions
HEAD_START = 30  # turns, before one more search joins


@frozen(kw_only=True)
class Scheduling(Method):
    """A first plan, and then, if it `improves`, a short look for a better one."""

    improves: bool = False

    def default_heuristics(self, traits: Traits) -> Sequence[Heuristic]:
        return [resolve_heuristic(traits, name) for name in traits.domain.first_setup.heuristics]

    def execute(self, query: Query, heuristics: Sequence[Heuristic]) -> None:
        domain, incumbent, max_cost = query.traits.domain, query.incumbent, query.options.max_cost
        is_default = [one.name for one in heuristics] == [one.name for one in self.default_heuristics(query.traits)]
        chosen = () if is_default else heuristics
        # The domain's own search would hold `max_cost` against the summed durations, and not the makespan.
        is_plain = not domain.task.split and max_cost is None
        if is_plain:
            domain.first_setup.strategy.execute(query, heuristics)
        rivals = domain.rivals(is_seen=query.preserve is Preserve.STATES)
        searches = (
            (each, self._loop(query, each, heuristics if each is domain else chosen))
            for each in rivals
            if not (is_plain and each is domain)
        )
        winner = _race(query, searches) if incumbent.plan is None else domain
        if winner is None:
            incumbent.raise_bound(inf)
            return
        if self.improves and winner.task is domain.task:
            improve(query, chosen)
        if incumbent.plan is None and max_cost is not None:
            incumbent.notes.append(f"The plans that were found cost more than {number(max_cost)}. Others may not.")

    def _loop(self, query: Query, domain: Any, heuristics: Sequence[Heuristic]) -> BestFirstLoop:
        """A greedy search that has not started. It shares the query's limits and counts."""
        if domain is not query.traits.domain:
            traits, statistics = Traits(domain), query.statistics
            heuristics = [resolve_heuristic(traits, one.name) if one.built_in else one for one in heuristics]
            heuristics = heuristics or self.default_heuristics(traits)
            query = Query(traits, query.options, query.budget, self.name, heuristics)
            query.statistics = statistics
            query.prepare(Prepared(), self.preserves)
        loop = LAZY.loop(query, heuristics)
        loop.cost_bound, loop.reopen = inf, False
        return loop


def _race(query: Query, searches: Iterator[tuple[Any, BestFirstLoop]]) -> Any:
    """The domain whose search first finds a plan, or None. They take turns, since one without a plan may never end."""
    running: deque[tuple[Any, BestFirstLoop]] = deque()
    while True:
        if newcomer := next(searches, None):
            running.append(newcomer)
        if not running:
            return None
        for _ in range(HEAD_START):
            domain, loop = running.popleft()
            if loop.advance(TURN):
                running.append((domain, loop))
            elif loop.goal >= 0 and _offer(query, domain, loop):
                return domain
            else:
                break


def _offer(query: Query, domain: Any, loop: BestFirstLoop) -> bool:
    """Whether the path that a loop has found can be scheduled."""
    if domain is query.traits.domain:
        query.conclude(loop, [], optimal=False)
        return True
    with suppress(Unschedulable):
        offer(query, domain.finish(Path(loop.space, *loop.nodes.path_to(loop.goal)), Preserve.SOME_PLAN))
        return True
    return False


FIRST_PLAN = Scheduling(
    name="schedule",
    summary="a first plan, with each step as early as it can be",
    deferred=True,
    preserves=Preserve.SOME_PLAN,
)
FEW_PLANS = evolve(FIRST_PLAN, name="schedule-best", summary="as schedule, and the best of a few plans", improves=True)
FAST, DEFAULT = Setup(FIRST_PLAN, improving=["hff"]), Setup(FEW_PLANS)
