"""Whether the tables of `regions` are worth building. Where they are not, it gives the values of `nmoves`.

What the tables will cost is not known beforehand, and neither is what they will save. So A* with `nmoves` is tried
in turns with the set-up, and the two together may spend only a share of what that search is forecast to cost.
"""

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from math import inf

from plansearch.engine.containers.frontier import Ranked
from plansearch.engine.containers.nodes import Nodes, TrustedEvaluator
from plansearch.engine.limits.budget import LimitReached
from plansearch.engine.loops.best_first import BestFirstLoop
from plansearch.engine.loops.loop import Statistics

from ...geometry.corners import corners_of
from ...space import TrackSpace
from ..classic import Distance, MoveCount
from ..corners.racing_line import RacingLine
from .bound import RegionBound
from .partition import Regions
from .sweep import table_size

MAX_POINTS = 1 << 26  # 8,192 a side
MAX_ADVANCE = 1_500_000_000  # of work: enough to let the seekers make their quick tries at a plan
MAX_TABLE = 1 << 27
LONG_STRAIGHT = 32  # on shorter ones, cars too fast for the bend mislead the sweep less than pruning costs
MANY_CORNERS = 40
NEARLY_STRAIGHT = 1.1

# Time is counted in the units of `Sweep.work`, so that a choice does not depend on the machine's load.
WORK_PER_EXPANSION, BYTES_PER_EXPANSION = 120, 60
BYTES_PER_POINT, BYTES_PER_HALF = 5, 4
TURN = 50_000  # a shorter turn would not pay for starting the trial
TINY_WORK = 250_000  # about what the forecast costs
SMALL_WORK, SMALL_BYTES = 2_000_000, 8 << 20  # far less than starting Python takes
WORK_PER_TRIAL_EXPANSION = 768  # the trial gets at least about an eighth of the time
SHARE = 0.7  # of the forecast
MAX_PROGRESS = 0.5  # a trial that gets further is given up, and the tables with it
OVERESTIMATE, DETOUR_TRUSTED = 1.05, 0.95  # `corners` adds up to 5% to break ties, and is too careful in bends


def region_bound(space: TrackSpace) -> RegionBound:
    """The evaluator of `regions`."""
    return RegionBound(space, TableBuilder(space).prepare)


def moves_without_walls(space: TrackSpace) -> float:
    """From the start. It takes no table."""
    return MoveCount(space).estimate(space.start_x, space.start_y, space.start_u, space.start_v)


def table_work(space: TrackSpace) -> float:
    """About the nanoseconds that the tables may take, up to a cap: they may never be built."""
    return 0 if (points := _point_count(space)) > MAX_POINTS else min(5000 * points, MAX_ADVANCE)


def _point_count(space: TrackSpace) -> int:
    """Of the box around the walls."""
    walls = space.walls
    return (walls.right - walls.left + 1) * (walls.top - walls.bottom + 1)


class TableBuilder:
    """Builds a table for each query that is worth one, and keeps what depends only on the walls."""

    def __init__(self, space: TrackSpace) -> None:
        self._space = space
        self._corners = corners_of(space.walls)
        self._regions: Regions | None = None
        self._racing_line: RacingLine | None = None
        self._wasted = 0  # the most work on a table that was given up; the next one must promise to be worth that

    def prepare(self, bound: RegionBound) -> None:
        """Give `bound` a table that covers the start, or leave it as it is."""
        if not self._corners:
            bound.is_walled_off = self._space.is_walled_off()
            return
        if bound.covers_start():
            return
        trial, is_new = Trial(self._space, self._aimed_racing_line), bound.table is None
        try:
            if (not is_new or self._begin(bound, trial)) and self._sweep(bound, trial):
                return
            if is_new:  # an older table is still right, though weak near this start
                self._wasted = max(self._wasted, 0 if bound.table is None else bound.table.work)
                bound.drop_table()
                bound.is_walled_off = trial.finds_finish_walled_off()
        except LimitReached as limit:
            if limit.status != "memory-limit":
                raise
            bound.drop_table()  # the search may fit where the tables do not
            self._regions = self._racing_line = None

    def _begin(self, bound: RegionBound, trial: "Trial") -> bool:
        points = _point_count(self._space)
        if points > MAX_POINTS or not trial.justifies(self._wasted, 0):
            return False
        if self._regions is None and not trial.pays_for(points, BYTES_PER_POINT * points):
            return False
        if len(self._corners) >= MANY_CORNERS and trial.is_nearly_straight():
            return False  # in a field of obstacles `nmoves` is good, and fast moves make links many
        self._regions = self._regions or Regions(self._space.walls, self._corners)
        halves = table_size(self._regions)
        if halves > MAX_TABLE or not trial.pays_for(halves, BYTES_PER_HALF * halves):
            return False
        bound.begin(self._regions, prune=self._regions.longest_extent() >= LONG_STRAIGHT)
        return True

    def _sweep(self, bound: RegionBound, trial: "Trial") -> bool:
        table = bound.table
        work, size = table.work, table.footprint()
        while bound.advance(TURN):
            if not trial.pays_for(table.work - work, table.footprint() - size):
                return False
            work, size = table.work, table.footprint()
        return True

    def _aimed_racing_line(self) -> RacingLine:
        if self._racing_line is None:
            self._racing_line = RacingLine(self._space)
        else:
            self._racing_line.restart()
        return self._racing_line


class Trial:
    """A* with `nmoves`, run only as far as is needed to forecast that all of it would cost more than the tables."""

    def __init__(self, space: TrackSpace, racing_line: Callable[[], RacingLine]) -> None:
        self._space, self._get_racing_line = space, racing_line
        self._work = self._size = 0
        self._statistics = Statistics()
        self._first_bound = moves_without_walls(space)
        self._has_ended = False
        self._history = [(0, 0.0)]  # after each turn: the expansions, and by how much the bound has risen

    def pays_for(self, work: int, size: int) -> bool:
        """Add to the cost of the set-up. Returns whether all of it is justified."""
        self._work, self._size = self._work + work, self._size + size
        return self.justifies(self._work, self._size)

    def justifies(self, work: int, size: int) -> bool:
        """Whether a set-up of that much work, and that many bytes, is worth it. Searches on until that is clear."""
        if work > SMALL_WORK and self._layers < 2:  # the search has too few layers to be forecast, or to be long
            return False
        due = work // WORK_PER_TRIAL_EXPANSION - self._statistics.expanded
        if due * WORK_PER_TRIAL_EXPANSION >= TURN and not self._advance(due):
            return False
        if work <= SMALL_WORK and size <= SMALL_BYTES:
            return work <= TINY_WORK or self._risen() >= 2 or self._layers >= 1  # or else the walls hardly matter
        while (done := self._statistics.expanded) <= MAX_PROGRESS * (forecast := self._forecast()):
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

    def finds_finish_walled_off(self) -> bool:
        """Whether a long search can be spared. The exact test is made only if no route is in sight."""
        return not self._has_ended and self._racing_line.waypoints.first < 0 and self._space.is_walled_off()

    def _advance(self, expansions: int) -> bool:
        self._has_ended = not self._loop.advance(expansions)
        self._history.append((self._statistics.expanded, self._risen()))
        return not self._has_ended

    def _forecast(self) -> float:
        """The expansions of the whole search, if the f-layers to come are like the last few. They tend to be larger."""
        done, risen = self._history[-1]
        earlier, risen_then = self._history[bisect_right(self._history, (done // 2, inf)) - 1]
        per_layer = max((done - earlier) / (risen - risen_then + 1), done / (risen + 1))
        return done + per_layer * (self._layers - risen - 1)

    def _risen(self) -> float:
        return max(self._statistics.lower_bound - self._first_bound, 0)

    @cached_property
    def _layers(self) -> float:
        """A low guess at how many moves the walls add."""
        estimate = self._racing_line.evaluate(self._space.start(), -1, -1)
        return DETOUR_TRUSTED * (estimate / OVERESTIMATE - self._first_bound)

    @cached_property
    def _racing_line(self) -> RacingLine:
        return self._get_racing_line()

    @cached_property
    def _loop(self) -> BestFirstLoop:
        space = self._space
        copy = TrackSpace(space.start_state(), space.finish(), space.walls)
        nodes = Nodes([TrustedEvaluator(MoveCount(copy), admissible=True, safe=True)])
        loop = BestFirstLoop(copy, nodes, self._statistics, Ranked(nodes, 1, 1))
        loop.proves_bounds = True
        return loop
