"""The heuristic `regions`. docs/racetrack.md argues why it is admissible and consistent."""

from collections.abc import Callable

from ...space import TrackSpace
from ..classic import MoveCount
from . import sweep
from .partition import Regions

INFINITY = float("inf")


class RegionBound(MoveCount):
    """`regions`: the larger of what a state's two halves need. Without a `table`, it gives the values of `nmoves`.

    Racetrack is the same backwards. So a sweep from the finish finds how far each half-state is. It stops at the
    start: what is left is further yet. A table is right for any start, and the sweep can go on to a further one.
    `prepare` decides on the table whenever the space has new ends.
    """

    def __init__(self, space: TrackSpace, prepare: Callable[["RegionBound"], None] | None = None) -> None:
        MoveCount.__init__(self, space)
        self._prepare = prepare
        self._finish = space.finish()
        self.table: sweep.Sweep = None  # type: ignore[assignment]
        self._backwards = False
        self.restart()

    def restart(self) -> bool:
        """Keep the table, unless it is for another finish, or bars the very place of the new start."""
        self.is_walled_off = False  # if so, all that the car can reach is a dead end
        x, y = self.space.start_x, self.space.start_y
        if self.table is not None and (
            self._finish != self.space.finish() or self._look_up(x, y, 0, 0) == sweep.BARRED
        ):
            self.drop_table()
        if self._prepare is not None:
            self._prepare(self)
        return True

    def begin(self, regions: Regions, prune: bool) -> None:
        """Begin a table. With `prune`, a sweep from the start first bars the half-states that cannot occur."""
        self.table, self._finish, self._backwards = sweep.Sweep(regions), self.space.finish(), False
        if not prune:
            self._seed_finish()
            return
        x, y, u, v = self.space.start_x, self.space.start_y, self.space.start_u, self.space.start_v
        for change in range(-1, 2):
            self._seed(x, y, change, change)
            if self._can_stop(x, y, u, v):
                self._seed(x, y, u + change, v + change)

    def drop_table(self) -> None:
        """Go back to the values of `nmoves`."""
        self.table = None  # type: ignore[assignment]

    def advance(self, work: int) -> bool:
        """Sweep on for about that much `work`. Returns whether more is left. A new table has no estimates till then."""
        until = self.table.work + work
        while not self.covers_start():
            if self.table.work >= until:
                return True
            if self.table.is_finished():
                self.table.reverse()
                self._seed_finish()
            else:
                self.table.deepen()
        return False

    def covers_start(self) -> bool:
        """Whether the sweep from the finish has got as far as the start, or as far as it can."""
        if self.table is None or not self._backwards:
            return False
        x, y, u, v = self.space.start_x, self.space.start_y, self.space.start_u, self.space.start_v
        # A start that is too fast to have come from rest is barred. Its place then stands in for it.
        depth = self._look_up(x, y, u, v)
        if depth == sweep.BARRED:
            depth = self._look_up(x, y, 0, 0)
        return depth != sweep.UNREACHED or self.table.is_finished() or not self._can_stop(x, y, u, v)

    def estimate(self, x: int, y: int, u: int, v: int) -> float:
        if self.table is None:
            if self.is_walled_off and not self.space.is_beyond_walls(x, y):
                return INFINITY
            return MoveCount.estimate(self, x, y, u, v)
        depth = self._look_up(x, y, u, v)
        if sweep.BARRED < depth < sweep.UNREACHED:
            return depth  # `nmoves` is never more: it is what the halves need without walls
        if not self._can_stop(x, y, u, v):
            return INFINITY
        if depth == sweep.UNREACHED:
            if self.table.is_finished():
                return INFINITY
            depth = self.table.depth + 1
        return max(depth, MoveCount.estimate(self, x, y, u, v))

    def _can_stop(self, x: int, y: int, u: int, v: int) -> bool:
        left, bottom = self.space.walls.left, self.space.walls.bottom
        return self.table.can_stop(0, x - left, u) and self.table.can_stop(1, y - bottom, v)

    def _look_up(self, x: int, y: int, u: int, v: int) -> int:
        """The larger depth of a state's halves; BARRED if the state cannot occur."""
        x, y = x - self.space.walls.left, y - self.space.walls.bottom
        region = self.table.regions.at(x, y) if self.table.regions.contains(x, y) else -1
        # A car cannot have come from rest if, driven backwards, it could not stop.
        if region < 0 or not (self.table.can_stop(0, x - u, -u) and self.table.can_stop(1, y - v, -v)):
            return sweep.BARRED
        across, up = self.table.depth_of(2 * region, x, -u), self.table.depth_of(2 * region + 1, y, -v)
        return sweep.BARRED if min(across, up) == sweep.BARRED else max(across, up)

    def _seed_finish(self) -> None:
        self._backwards = True
        for x in range(self.space.finish_left, self.space.finish_right + 1):
            for y in range(self.space.finish_bottom, self.space.finish_top + 1):
                if self._look_up(x, y, 0, 0) != sweep.BARRED:
                    self._seed(x, y, 0, 0)

    def _seed(self, x: int, y: int, u: int, v: int) -> None:
        x, y = x - self.space.walls.left, y - self.space.walls.bottom
        self.table.reach(2 * self.table.regions.at(x, y), x, u)
        self.table.reach(2 * self.table.regions.at(x, y) + 1, y, v)
