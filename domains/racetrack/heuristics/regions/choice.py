"""Whether the tables of `regions` are worth building. Where they are not, it gives the values of `nmoves`."""

from functools import cached_property

from plansearch.engine.containers.frontier import Ranked
from plansearch.engine.containers.nodes import Nodes, TrustedEvaluator
from plansearch.engine.limits.budget import LimitReached
from plansearch.engine.loops.best_first import BestFirstLoop
from plansearch.engine.loops.loop import Statistics

from ...geometry.corners import Corners
from ...space import TrackSpace
from ..classic import Distance, MoveCount
from ..corners.waypoints import Waypoints
from .bound import RegionBound
from .partition import Regions
from .sweep import table_size

MAX_POINTS = 1 << 26  # 8,192 a side
MAX_TABLE = 1 << 27
WORK_PER_EXPANSION = 768  # of `Sweep.work`, or points; this keeps the trial to about an eighth of the set-up
TURN = 64 * WORK_PER_EXPANSION  # a shorter turn would not pay for starting the trial
LONG_STRAIGHT = 32  # on shorter ones, cars too fast for the bend mislead the sweep less than pruning costs
MANY_CORNERS = 40
NEARLY_STRAIGHT = 1.1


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


def _race(space: TrackSpace, corners: Corners) -> RegionBound | None:
    """Build the tables, unless they are too large or prove needless on the way."""
    trial, walls = Trial(space), space.walls
    points = (walls.right - walls.left + 1) * (walls.top - walls.bottom + 1)
    if points > MAX_POINTS or trial.ends_within(points) or _is_open_field(space, corners):
        return None
    regions = Regions(walls, corners)
    size = table_size(regions)
    if size > MAX_TABLE or trial.ends_within(size):
        return None
    bound, paid = RegionBound(space, regions, prune=regions.longest_extent() >= LONG_STRAIGHT), 0
    while bound.advance(TURN):
        if trial.ends_within(bound.table.work - paid):
            return None
        paid = bound.table.work
    return bound


class Trial:
    """A* with `nmoves`, which takes turns with the set-up. So the set-up never costs many times what it saves."""

    def __init__(self, space: TrackSpace) -> None:
        self._space = space
        self._credit = 0

    def ends_within(self, work: int) -> bool:
        """Search on, for a share of that much work on the tables. Returns whether the search is over."""
        self._credit += work
        if self._credit < TURN:
            return False
        expansions, self._credit = divmod(self._credit, WORK_PER_EXPANSION)
        return not self._loop.advance(expansions)

    @cached_property
    def _loop(self) -> BestFirstLoop:
        space = self._space
        finish = (space.finish_left, space.finish_bottom), (space.finish_right, space.finish_top)
        copy = TrackSpace((space.start_x, space.start_y), finish, space.walls)
        nodes = Nodes([TrustedEvaluator(MoveCount(copy), admissible=True, safe=True)])
        return BestFirstLoop(copy, nodes, Statistics(), Ranked(nodes, 1, 1))


def _is_open_field(space: TrackSpace, corners: Corners) -> bool:
    """Whether many obstacles leave a nearly straight way. Then `nmoves` is good, and fast moves make links many."""
    if corners.count < MANY_CORNERS:
        return False
    x, y = space.start_x, space.start_y
    waypoints = Waypoints(space, corners)
    straight = Distance(space).estimate(x, y, 0, 0)
    return waypoints.first >= 0 and waypoints.length_from(x, y, waypoints.first) <= NEARLY_STRAIGHT * straight
