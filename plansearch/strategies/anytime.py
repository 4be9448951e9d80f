"""Anytime search: a first plan soon, then cheaper plans and a rising lower bound, until the two meet.

After the domain's fast set-up has found a plan, two searches take turns. The *improver* is restarting weighted
A* (Richter, Thayer and Ruml 2010), and may be guided by any heuristic. The *prover* is one A* search with an
admissible heuristic, or with none. Both drop what cannot undercut the best plan, so either proves that plan
optimal by running out of states. Turns go by work done, not by the clock, so that runs repeat exactly.
"""

from collections.abc import Iterator, Sequence

from attrs import define, frozen

from plansearch.engine.loops.best_first import BestFirstLoop
from plansearch.problems.heuristics import BLIND, Heuristic, resolve_heuristic
from plansearch.problems.rules import Preserve
from plansearch.problems.traits import Traits
from plansearch.runs.query import Query
from plansearch.strategies.base import Method
from plansearch.strategies.best_first import A_STAR, weighted_a_star
from plansearch.strategies.setups import fast_setup

WEIGHTS = (5, 3, 2, 1.5, 1.25, 1.1)
EXPANSIONS_PER_TURN = 32
ADMISSIBLE_PRICE = 32  # where evaluation is expensive, the ratio in work of an admissible estimate to a guiding one


@define
class PausedSearch:
    """A search that can be paused, and the work that it has done."""

    loop: BestFirstLoop
    heuristics: Sequence[Heuristic]
    work: int = 0
    price: int = 1  # the work of one of its expansions or evaluations

    def take_turn(self, query: Query) -> bool:
        """Search a little. Returns whether the search is still unfinished."""
        before = query.statistics.expanded + query.statistics.evaluated
        self.loop.cost_bound = query.incumbent.cost_bound
        unfinished = self.loop.advance(max(EXPANSIONS_PER_TURN // self.price, 1))
        self.work += self.price * (query.statistics.expanded + query.statistics.evaluated - before)
        return unfinished


@frozen(kw_only=True)
class Anytime(Method):
    """See the top of this file."""

    def default_heuristics(self, traits: Traits) -> Sequence[Heuristic]:
        return fast_setup(traits).heuristics_for(traits)

    def execute(self, query: Query, heuristics: Sequence[Heuristic]) -> None:
        traits, setup = query.traits, fast_setup(query.traits)
        setup.strategy.execute(query, heuristics if setup.strategy.informed else [])
        if query.incumbent.is_final:
            return
        guiding = [each for each in heuristics if not each.path_dependent] or heuristics
        if setup.improving and list(heuristics) == list(self.default_heuristics(traits)):
            guiding = [resolve_heuristic(traits, choice) for choice in setup.improving]
        bounding = next(each for each in [*heuristics, resolve_heuristic(traits), BLIND] if each.admissible)
        deferred = setup.strategy.deferred
        prover = PausedSearch(A_STAR.loop(query, [bounding]), [bounding], price=ADMISSIBLE_PRICE if deferred else 1)
        for improver in _improvers(query, guiding, bounding, deferred=deferred):
            _race(query, prover, improver)
            if query.incumbent.is_final:
                return
        _race(query, prover, prover)


def _improvers(
    query: Query, heuristics: Sequence[Heuristic], bounding: Heuristic, *, deferred: bool
) -> Iterator[PausedSearch]:
    guiding = list(heuristics)
    # Evaluation is deferred where it is expensive. Elsewhere a second estimate, to prune with, pays.
    if not deferred and bounding not in guiding:
        guiding.append(bounding)
    for weight in WEIGHTS:
        yield PausedSearch(weighted_a_star(weight, deferred=deferred).loop(query, guiding), guiding)


def _race(query: Query, prover: PausedSearch, improver: PausedSearch) -> None:
    """Alternate until one of the two ends."""
    # One expensive expansion can take longer than finding a better plan, so the improver is paid for one in advance.
    branching = query.statistics.generated // max(query.statistics.expanded, 1)
    improver.work = prover.work - (prover.price - 1) * branching
    current = improver
    while current.take_turn(query):
        current = prover if prover.work < improver.work else improver
    query.conclude(current.loop, current.heuristics, optimal=current is prover)
    query.incumbent.audit_bound(prover.heuristics[0])


ANYTIME = Anytime(
    name="anytime",
    summary="a first plan soon, then cheaper ones and a rising lower bound",
    guarantee="optimal if it runs to the end",
    preserves=Preserve.SOME_PLAN,
)
