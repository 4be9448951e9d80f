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
from plansearch.result import Status
from plansearch.runs.run import Run
from plansearch.strategies.base import Method
from plansearch.strategies.best_first import A_STAR, BestFirst, fast_setup, weighted_a_star

WEIGHTS = (5, 3, 2, 1.5, 1.25, 1.1)
EXPANSIONS_PER_TURN = 32
DEAR_PROOF = 32  # where evaluation is dear, the ratio in work of an admissible estimate to a guiding one


@define
class Player:
    """A search that can be paused, and the work that it has done."""

    loop: BestFirstLoop
    heuristics: Sequence[Heuristic]
    work: int = 0
    price: int = 1  # the work of one of its expansions or evaluations

    def take_turn(self, run: Run) -> bool:
        """Search a little. Returns whether the search is still unfinished."""
        before = run.statistics.expanded + run.statistics.evaluated
        self.loop.cost_bound = run.cost_bound
        unfinished = self.loop.advance(max(EXPANSIONS_PER_TURN // self.price, 1))
        self.work += self.price * (run.statistics.expanded + run.statistics.evaluated - before)
        return unfinished


@frozen(kw_only=True)
class Anytime(Method):
    """See the top of this file."""

    def default_heuristics(self, domain: object) -> Sequence[Heuristic]:
        return [resolve_heuristic(domain, choice) for choice in fast_setup(domain).heuristics]

    def execute(self, run: Run, heuristics: Sequence[Heuristic]) -> Status:
        setup = fast_setup(run.domain)
        first = setup.strategy
        status = first.execute(run, heuristics)
        if status is not Status.SOLVED:
            return status
        guides = [each for each in heuristics if not each.path_dependent] or heuristics
        if setup.improving and list(heuristics) == list(self.default_heuristics(run.domain)):
            guides = [resolve_heuristic(run.domain, choice) for choice in setup.improving]
        candidates = [*heuristics, resolve_heuristic(run.domain), BLIND]
        bounding = next(each for each in candidates if each.admissible)
        deferred = isinstance(first, BestFirst) and first.deferred
        prover = Player(A_STAR.loop(run, [bounding]), [bounding], price=DEAR_PROOF if deferred else 1)
        for improver in _improvers(run, guides, bounding, deferred=deferred):
            if _race(run, prover, improver):
                return Status.SOLVED
        _race(run, prover, prover)
        return Status.SOLVED


def _improvers(run: Run, heuristics: Sequence[Heuristic], bounding: Heuristic, *, deferred: bool) -> Iterator[Player]:
    guides = list(heuristics)
    # Evaluation is deferred where it is dear. Elsewhere a second estimate, to prune with, pays.
    if not deferred and bounding not in guides:
        guides.append(bounding)
    for weight in WEIGHTS:
        yield Player(weighted_a_star(weight, deferred=deferred).loop(run, guides), guides)


def _race(run: Run, prover: Player, improver: Player) -> bool:
    """Alternate until one of the two ends. Returns whether the best plan is now proved optimal."""
    # One dear expansion can take longer than finding a better plan, so the improver is paid for one in advance.
    branching = run.statistics.generated // max(run.statistics.expanded, 1)
    improver.work = prover.work - (prover.price - 1) * branching
    player = improver
    while player.take_turn(run):
        player = prover if prover.work < improver.work else improver
    proved = player is prover or player.loop.goal < 0
    run.conclude(player.loop, player.heuristics, optimal=proved)
    run.audit_bound(prover.heuristics[0])
    run.optimal = proved
    return proved


ANYTIME = Anytime(
    name="anytime",
    summary="a first plan soon, then cheaper ones and a rising lower bound",
    guarantee="optimal if it runs to the end",
    hasty=True,
)
