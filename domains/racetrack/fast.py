"""The strategy of `--fast`: weighted A*, and beams while the plan costs much more than was estimated."""

from collections.abc import Sequence
from math import inf

from attrs import evolve, frozen

from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.loops.best_first import BestFirstLoop
from plansearch.problems.heuristics import Heuristic
from plansearch.runs.query import Query
from plansearch.runs.race import Turns, meter, paced
from plansearch.strategies import GREEDY, BestFirst, Method
from plansearch.strategies.best_first import beam, weighted_a_star

from .heuristics import FAST
from .heuristics.corners.racing_line import RacingLine
from .space import TrackSpace

WEIGHT = 1.6
GOOD_ENOUGH = 1.06  # times the estimate for the start
WORTH_A_WIDE_BEAM = 1.08
NARROW, WIDE = 8, 24


@frozen(kw_only=True)
class WeightedThenBeams(Method):
    """Each gets a few expansions for each estimated move, so all may fail. `_fall_back` does not.

    A wider beam is not always a better one: several short searches that differ are steadier than one long one.
    """

    def turns(self, query: Query, heuristics: Sequence[Heuristic]) -> Turns:
        incumbent, nodes = query.incumbent, query.nodes(heuristics)
        loop = _restart(query, nodes, weighted_a_star(WEIGHT, reopen=False))
        loop.advance(0)
        estimate = nodes.estimate(query.space.start(), 0)
        moves = int(estimate) + 1 if estimate < inf else 1
        yield _try(query, loop, heuristics, 8 * moves + 200)
        for width, tolerance in ((NARROW, GOOD_ENOUGH), (WIDE, WORTH_A_WIDE_BEAM)):
            if not incumbent.is_final and (incumbent.plan is None or incumbent.cost_bound > tolerance * estimate):
                yield _try(query, _restart(query, nodes, beam(width)), heuristics, width * (2 * moves + 20))
        if incumbent.plan is None and not incumbent.is_final:
            yield from _fall_back(query, heuristics, nodes, moves)


def _fall_back(query: Query, heuristics: Sequence[Heuristic], nodes: Nodes, moves: int) -> Turns:
    """At high speed a whole beam can crash, but not one that can always brake. The last resort is complete."""
    space = query.space
    if isinstance(space, TrackSpace) and space.is_walled_off():
        query.incumbent.raise_bound(inf)
        return
    if heuristics[0].name == FAST:
        cautious = [evolve(heuristics[0], build=lambda _, space: RacingLine(space, cautious=True))]
        yield _try(query, _restart(query, query.nodes(cautious), beam(NARROW)), cautious, NARROW * (10 * moves + 100))
    if query.incumbent.plan is None:
        loop = _restart(query, nodes, GREEDY)
        yield from paced(query, loop, meter(query, loop, heuristics))
        query.conclude(loop, heuristics, optimal=False)


def _try(query: Query, loop: BestFirstLoop, heuristics: Sequence[Heuristic], expansions: int) -> float:
    """Returns the work."""
    work_so_far = meter(query, loop, heuristics)
    before = work_so_far()
    if not loop.advance(expansions):
        query.conclude(loop, heuristics, optimal=False)
    return work_so_far() - before


def _restart(query: Query, nodes: Nodes, strategy: BestFirst) -> BestFirstLoop:
    """A new search with the same evaluators, which would be expensive to set up again."""
    nodes.truncate(0)
    return strategy.loop_on(query, nodes)


WEIGHTED_THEN_BEAMS = WeightedThenBeams(
    name="wastar, then beam", summary="weighted A*, and beams if its plan looks poor"
)
