"""The strategy of `--fast`: weighted A*, and beams while the plan costs much more than was estimated."""

from collections.abc import Sequence
from math import inf

from attrs import evolve, frozen

from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.loops.best_first import BestFirstLoop
from plansearch.problems.heuristics import Heuristic
from plansearch.runs.query import Query
from plansearch.strategies import GREEDY, BestFirst, Method
from plansearch.strategies.best_first import beam, weighted_a_star

from .geometry.enclosure import walls_off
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

    def execute(self, query: Query, heuristics: Sequence[Heuristic]) -> None:
        nodes = query.nodes(heuristics)
        loop = _restart(query, nodes, weighted_a_star(WEIGHT, reopen=False))
        loop.advance(0)
        estimate = nodes.estimate(query.space.start(), 0)
        moves = int(estimate) + 1 if estimate < inf else 1
        if not loop.advance(8 * moves + 200):
            query.conclude(loop, heuristics, optimal=False)
            if query.incumbent.plan is None:
                return
        for width, tolerance in ((NARROW, GOOD_ENOUGH), (WIDE, WORTH_A_WIDE_BEAM)):
            if query.incumbent.plan is None or query.incumbent.cost_bound > tolerance * estimate:
                loop = _restart(query, nodes, beam(width))
                loop.advance(width * (2 * moves + 20))
                if loop.goal >= 0:
                    query.conclude(loop, heuristics, optimal=False)
        if query.incumbent.plan is None:
            _fall_back(query, heuristics, nodes, moves)


def _fall_back(query: Query, heuristics: Sequence[Heuristic], nodes: Nodes, moves: int) -> None:
    """At high speed a whole beam can crash, but not one that can always brake. The last resort is complete."""
    space = query.space
    if isinstance(space, TrackSpace) and walls_off(space.walls, space.start_state()[0], space.finish()):
        query.incumbent.raise_bound(inf)
        return
    if heuristics[0].name == FAST:
        cautious = [evolve(heuristics[0], build=lambda _, space: RacingLine(space, cautious=True))]
        loop = _restart(query, query.nodes(cautious), beam(NARROW))
        loop.advance(NARROW * (10 * moves + 100))
        if loop.goal >= 0:
            query.conclude(loop, cautious, optimal=False)
            return
    loop = _restart(query, nodes, GREEDY)
    loop.run()
    query.conclude(loop, heuristics, optimal=False)


def _restart(query: Query, nodes: Nodes, strategy: BestFirst) -> BestFirstLoop:
    """A new search with the same evaluators, which would be expensive to set up again."""
    nodes.truncate(0)
    return strategy.loop_on(query, nodes)


WEIGHTED_THEN_BEAMS = WeightedThenBeams(
    name="wastar, then beam", summary="weighted A*, and beams if its plan looks poor"
)
