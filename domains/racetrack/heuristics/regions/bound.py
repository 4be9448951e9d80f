"""The heuristic `regions`. docs/racetrack-heuristics.md argues why it is admissible and consistent."""

from ...space import TrackSpace
from ..classic import MoveCount
from . import sweep
from .partition import Regions

INFINITY = float("inf")


class NoWay(MoveCount):
    """`regions` where the finish is walled off: all that the car can reach is a dead end."""

    def estimate(self, x: int, y: int, u: int, v: int) -> float:
        return INFINITY


class RegionBound(MoveCount):
    """`regions`: the larger of what a state's two halves need.

    Racetrack is the same backwards. So a sweep from the finish finds how far each half-state is. It stops at the
    start: what is left is further yet. With `prune`, a sweep from the start first bars those that cannot occur.
    """

    def __init__(self, space: TrackSpace, regions: Regions, prune: bool) -> None:
        MoveCount.__init__(self, space)
        self.table = sweep.Sweep(regions)
        self._backwards = False
        if prune:
            for speed in range(-1, 2):
                self._seed(space.start_x, space.start_y, speed)
        else:
            self._seed_finish()

    def advance(self, work: int) -> bool:
        """Sweep on for about that much `work`. Returns whether more is left; till then there are no estimates."""
        x, y, until = self.space.start_x, self.space.start_y, self.table.work + work
        while self.table.work < until:
            if self._backwards and (self.table.is_finished() or self._look_up(x, y, 0, 0) != sweep.UNSEEN):
                return False
            if self.table.is_finished():
                self.table.reverse()
                self._seed_finish()
            else:
                self.table.deepen()
        return True

    def estimate(self, x: int, y: int, u: int, v: int) -> float:
        depth = self._look_up(x, y, u, v)
        if sweep.BARRED < depth < sweep.UNSEEN:
            return depth  # `nmoves` is never more: it is what the halves need without walls
        left, bottom = self.space.walls.left, self.space.walls.bottom
        if not (self.table.can_stop(0, x - left, u) and self.table.can_stop(1, y - bottom, v)):
            return INFINITY
        if depth == sweep.UNSEEN:
            if self.table.is_finished():
                return INFINITY
            depth = self.table.depth + 1
        return max(depth, MoveCount.estimate(self, x, y, u, v))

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
                    self._seed(x, y, 0)

    def _seed(self, x: int, y: int, speed: int) -> None:
        x, y = x - self.space.walls.left, y - self.space.walls.bottom
        self.table.reach(2 * self.table.regions.at(x, y), x, speed)
        self.table.reach(2 * self.table.regions.at(x, y) + 1, y, speed)
