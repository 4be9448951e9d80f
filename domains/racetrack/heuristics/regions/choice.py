"""Whether the tables of `regions` are worth building. Where they are not, it gives the values of `nmoves`.

What the tables will cost is not known beforehand, and neither is what they will save. So A* with `nmoves` is tried
in turns with the set-up, and the two together may spend only a share of what that search is forecast to cost.
"""

from functools import cached_property
from math import inf

from plansearch.engine.containers.frontier import Ranked
from plansearch.engine.containers.nodes import Nodes, TrustedEvaluator
from plansearch.engine.limits.budget import LimitReached
from plansearch.engine.loops.best_first import BestFirstLoop
from plansearch.engine.loops.loop import Statistics

from ...geometry.corners import Corners
from ...geometry.enclosure import walls_off
from ...space import TrackSpace
from ..classic import Distance, MoveCount
from ..corners.racing_line import RacingLine
from .bound import NoWay, RegionBound
from .partition import Regions
from .sweep import table_size

MAX_POINTS = 1 << 26  # 8,192 a side
MAX_TABLE = 1 << 27
LONG_STRAIGHT = 32  # on shorter ones, cars too fast for the bend mislead the sweep less than pruning costs
MANY_CORNERS = 40
NEARLY_STRAIGHT = 1.1

# Time is counted in the units of `Sweep.work`, so that a choice does not depend on the machine's load.
WORK_PER_EXPANSION, BYTES_PER_EXPANSION = 120, 60
BYTES_PER_POINT, BYTES_PER_HALF = 5, 4
TURN = 50_000  # a shorter turn would not pay for starting the trial
SMALL_WORK, SMALL_BYTES = 2_000_000, 8 << 20  # far less than starting Python takes
WORK_PER_EARLY_EXPANSION = 768  # while the set-up is small, the trial gets about an eighth of the time
SHARE = 0.7  # of the forecast
MIN_PROGRESS, MAX_PROGRESS = 1 / 32, 1 / 2
OVERESTIMATE, DETOUR_TRUSTED = 1.05, 0.8  # `corners` adds up to 5% to break ties, and is too careful in bends


def region_bound(space: TrackSpace) -> MoveCount:
    """The evaluator of `regions`."""
    corners = Corners(space.walls)
    try:
        bound = _race(space, corners) if corners.count else None
    except LimitReached as limit:
        if limit.status != "memory-limit":
            raise
        bound = None  # the search may fit where the tables do not
    return MoveCount(space) if bound is None else bound


def _race(space: TrackSpace, corners: Corners) -> MoveCount | None:
    """Build the tables, unless they are too large or prove needless on the way."""
    trial, walls = Trial(space), space.walls
    points = (walls.right - walls.left + 1) * (walls.top - walls.bottom + 1)
    work, size = points, BYTES_PER_POINT * points
    if points > MAX_POINTS or not trial.justifies(work, size):
        return trial.proof()
    if corners.count >= MANY_CORNERS and trial.is_nearly_straight():
        return None  # in a field of obstacles `nmoves` is good, and fast moves make links many
    regions = Regions(walls, corners)
    halves = table_size(regions)
    if halves > MAX_TABLE or not trial.justifies(work + halves, size + BYTES_PER_HALF * halves):
        return trial.proof()
    bound = RegionBound(space, regions, prune=regions.longest_extent() >= LONG_STRAIGHT)
    while bound.advance(TURN):
        if not trial.justifies(work + halves + bound.table.work, size + bound.table.footprint()):
            return trial.proof()
    return bound


class Trial:
    """A* with `nmoves`, run only as far as is needed to forecast that all of it would cost more than the tables."""

    def __init__(self, space: TrackSpace) -> None:
        self._space = space
        self._statistics = Statistics()
        self._first_bound = MoveCount(space).evaluate(space.start(), -1, -1)
        self._has_ended = False

    def justifies(self, work: int, size: int) -> bool:
        """Whether a set-up of that much work, and that many bytes, is worth it. Searches on until that is clear."""
        due = min(work, SMALL_WORK) // WORK_PER_EARLY_EXPANSION - self._statistics.expanded
        if due * WORK_PER_EARLY_EXPANSION >= TURN and not self._advance(due):
            return False
        if work <= SMALL_WORK and size <= SMALL_BYTES:
            return True
        while (progress := self._progress()) <= MAX_PROGRESS:
            done = self._statistics.expanded
            forecast = done / progress
            if work <= (SHARE * forecast - done) * WORK_PER_EXPANSION and size <= forecast * BYTES_PER_EXPANSION:
                return True
            if not self._advance(done // 16 + 64):
                break
        return False

    def is_nearly_straight(self) -> bool:
        """Whether the shortest route is hardly longer than the straight line."""
        x, y, waypoints = self._space.start_x, self._space.start_y, self._racing_line.waypoints
        straight = Distance(self._space).estimate(x, y, 0, 0)
        return waypoints.first >= 0 and waypoints.length_from(x, y, waypoints.first) <= NEARLY_STRAIGHT * straight

    def proof(self) -> NoWay | None:
        """An evaluator that spares a long search, if the finish is walled off."""
        space = self._space
        if self._has_ended or self._racing_line.waypoints.first >= 0:
            return None
        return NoWay(space) if walls_off(space.walls, (space.start_x, space.start_y), space.finish()) else None

    def _advance(self, expansions: int) -> bool:
        self._has_ended = not self._loop.advance(expansions)
        return not self._has_ended

    def _progress(self) -> float:
        """The share of the search's f-layers that it has begun. As layers tend to grow, less of its work is done."""
        begun = max(self._statistics.lower_bound - self._first_bound, 0) + 1
        return max(begun / self._layers, MIN_PROGRESS) if self._layers > 0 else inf

    @cached_property
    def _layers(self) -> float:
        """A low guess at how many moves the walls add."""
        estimate = self._racing_line.evaluate(self._space.start(), -1, -1)
        return DETOUR_TRUSTED * (estimate / OVERESTIMATE - self._first_bound)

    @cached_property
    def _racing_line(self) -> RacingLine:
        return RacingLine(self._space)

    @cached_property
    def _loop(self) -> BestFirstLoop:
        space = self._space
        copy = TrackSpace((space.start_x, space.start_y), space.finish(), space.walls)
        nodes = Nodes([TrustedEvaluator(MoveCount(copy), admissible=True, safe=True)])
        loop = BestFirstLoop(copy, nodes, self._statistics, Ranked(nodes, 1, 1))
        loop.proves_bounds = True
        return loop
