"""The strategy of `--fast`: weighted A*, and beams while the plan is much dearer than was estimated."""

from collections.abc import Sequence
from math import inf

from attrs import evolve, frozen

from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.loops.best_first import BestFirstLoop
from plansearch.problems.heuristics import Heuristic
from plansearch.result import Status
from plansearch.runs.run import Run
from plansearch.strategies import GREEDY, BestFirst, Method
from plansearch.strategies.best_first import beam, weighted_a_star

from .heuristics import FAST
from .heuristics.corners.racing_line import RacingLine

WEIGHT = 1.6
GOOD_ENOUGH = 1.06  # times the estimate for the start
WORTH_A_WIDE_BEAM = 1.08
NARROW, WIDE = 8, 24


@frozen(kw_only=True)
class WeightedThenBeams(Method):
    """Each gets a few expansions for each estimated move, so all may fail. `_fall_back` does not.

    A wider beam is not always a better one: several short searches that differ are steadier than one long one.
    """

    def execute(self, run: Run, heuristics: Sequence[Heuristic]) -> Status:
        nodes = run.nodes(heuristics)
        loop = _restart(run, nodes, weighted_a_star(WEIGHT, reopen=False))
        loop.advance(0)
        estimate = nodes.estimate(run.space.start(), 0)
        moves = int(estimate) + 1 if estimate < inf else 1
        if not loop.advance(8 * moves + 200):
            status = run.conclude(loop, heuristics, optimal=False)
            if status is not Status.SOLVED:
                return status
        for width, tolerance in ((NARROW, GOOD_ENOUGH), (WIDE, WORTH_A_WIDE_BEAM)):
            if run.best is None or run.cost_bound > tolerance * estimate:
                loop = _restart(run, nodes, beam(width))
                loop.advance(width * (2 * moves + 20))
                if loop.goal >= 0:
                    run.conclude(loop, heuristics, optimal=False)
        return Status.SOLVED if run.best is not None else _fall_back(run, heuristics, nodes, moves)


def _fall_back(run: Run, heuristics: Sequence[Heuristic], nodes: Nodes, moves: int) -> Status:
    """At high speed a whole beam can crash, but not one that can always brake. The last resort is complete."""
    if heuristics[0].name == FAST:
        cautious = [evolve(heuristics[0], build=lambda _, space: RacingLine(space, cautious=True))]
        loop = _restart(run, run.nodes(cautious), beam(NARROW))
        loop.advance(NARROW * (10 * moves + 100))
        if loop.goal >= 0:
            return run.conclude(loop, cautious, optimal=False)
    loop = _restart(run, nodes, GREEDY)
    loop.run()
    return run.conclude(loop, heuristics, optimal=False)


def _restart(run: Run, nodes: Nodes, strategy: BestFirst) -> BestFirstLoop:
    """A new search with the same evaluators, which would be dear to set up again."""
    nodes.truncate(0)
    return strategy.loop_on(run, nodes)


WEIGHTED_THEN_BEAMS = WeightedThenBeams(
    name="wastar, then beam", summary="weighted A*, and beams if its plan looks poor"
)
