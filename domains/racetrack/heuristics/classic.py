"""The four heuristics of the course from which this variant of Racetrack comes."""

import math

from plansearch.engine.containers.buckets import BucketQueue
from plansearch.engine.containers.vector import filled
from plansearch.engine.limits import budget

from ..space import TrackEvaluator, TrackSpace

INFINITY = float("inf")
DIAGONAL = 2**0.5


def brake(speed: float) -> float:
    """The distance covered while stopping from `speed`."""
    return speed * (speed - 1) / 2


def moves_to_stop_within(low: int, high: int, position: int, velocity: int) -> int:
    """On a line without walls, the fewest moves that end at rest between `low` and `high`."""
    rest = position + velocity * (abs(velocity) - 1) // 2
    if low <= rest <= high:
        return abs(velocity)
    distance = low - position
    if rest > high:
        distance, velocity = position - high, -velocity
    # Picture a start from rest `velocity` moves ago. From rest to rest, n moves cover at most n²/4.
    from_rest = int(math.sqrt(4.0 * distance + 2.0 * velocity * (velocity + 1) - 1.0))
    return from_rest + 1 - velocity


class MoveCount(TrackEvaluator):
    """`nmoves`: the exact number of moves if there were no walls."""

    def estimate(self, x: int, y: int, u: int, v: int) -> float:
        across = moves_to_stop_within(self.space.finish_left, self.space.finish_right, x, u)
        return max(across, moves_to_stop_within(self.space.finish_bottom, self.space.finish_top, y, v))


class Distance(TrackEvaluator):
    """`edist`: the straight distance to the finish line."""

    def estimate(self, x: int, y: int, u: int, v: int) -> float:
        dx = max(self.space.finish_left - x, 0, x - self.space.finish_right)
        dy = max(self.space.finish_bottom - y, 0, y - self.space.finish_top)
        return math.sqrt(dx * dx + dy * dy)


class StoppingDistance(Distance):
    """`esdist`: the straight distance, with an eye on the braking distance."""

    def estimate(self, x: int, y: int, u: int, v: int) -> float:
        braking = brake(math.sqrt(u * u + v * v))
        return max(Distance.estimate(self, x, y, u, v) + braking / 10, braking)


class WallDistance(TrackEvaluator):
    """`walldist`: the distance round the walls, cached for every grid point, and a penalty for recklessness."""

    def __init__(self, space: TrackSpace) -> None:
        TrackEvaluator.__init__(self, space)
        self._left, self._bottom = space.walls.left, space.walls.bottom
        self._columns, self._rows = space.walls.right - self._left + 1, space.walls.top - self._bottom + 1
        self._distances = filled("d", self._columns * self._rows, INFINITY)
        self._queue = BucketQueue()
        self._blocker = -1
        self._finish = space.finish()
        self._run_straight_to_finish()
        self._spread()

    def restart(self) -> bool:
        return self._finish == self.space.finish()

    def estimate(self, x: int, y: int, u: int, v: int) -> float:
        point = self._point(x, y)
        distance = self._distances[point] if point >= 0 else INFINITY
        braking = max(brake(abs(u)), brake(abs(v)))
        reckless = self.space.walls.crashes(x, y, x + u * (abs(u) - 1) // 2, y + v * (abs(v) - 1) // 2)
        return max(distance + braking / 10 + (math.sqrt(u * u + v * v) if reckless else 0.0), braking)

    def _point(self, x: int, y: int) -> int:
        column, row = x - self._left, y - self._bottom
        return column * self._rows + row if 0 <= column < self._columns and 0 <= row < self._rows else -1

    def _run_straight_to_finish(self) -> None:
        for x in range(self._left, self._left + self._columns):
            for y in range(self._bottom, self._bottom + self._rows):
                budget.tick()
                self._lower(self._point(x, y), self._nearest_visible_finish(x, y))

    def _nearest_visible_finish(self, x: int, y: int) -> float:
        """Try the points of the finish line outwards from the nearest."""
        space = self.space
        near_x = min(max(x, space.finish_left), space.finish_right)
        near_y = min(max(y, space.finish_bottom), space.finish_top)
        if self._hides_finish(x, y):
            return INFINITY
        dx, dy = min(space.finish_right - space.finish_left, 1), min(space.finish_top - space.finish_bottom, 1)
        before = near_x - space.finish_left + near_y - space.finish_bottom
        after = space.finish_right - near_x + space.finish_top - near_y
        for offset in range(max(before, after) + 1):
            for sign in range(-1 if 0 < offset <= before else 1, 2 if offset <= after else 0, 2):
                to_x, to_y = near_x + sign * offset * dx, near_y + sign * offset * dy
                if self._sees(x, y, to_x, to_y):
                    return math.sqrt((to_x - x) * (to_x - x) + (to_y - y) * (to_y - y))
        return INFINITY

    def _hides_finish(self, x: int, y: int) -> bool:
        """Whether the last wall that blocked a view hides both ends of the finish line, and so all of it."""
        return (
            self._blocker >= 0
            and self.space.walls.touches(self._blocker, x, y, self.space.finish_left, self.space.finish_bottom)
            and self.space.walls.touches(self._blocker, x, y, self.space.finish_right, self.space.finish_top)
        )

    def _sees(self, x: int, y: int, to_x: int, to_y: int) -> bool:
        # The wall that blocked the last view nearly always blocks this one too.
        if self._blocker >= 0 and self.space.walls.touches(self._blocker, x, y, to_x, to_y):
            return False
        wall = self.space.walls.wall_across(x, y, to_x, to_y)
        if wall >= 0:
            self._blocker = wall
        return wall < 0

    def _spread(self) -> None:
        """Dijkstra's algorithm by steps to the eight neighbours. No step is under 1, so whole keys will do."""
        settled = filled("B", self._columns * self._rows)
        while (point := self._queue.pop()) >= 0:
            if not settled[point]:
                settled[point] = True
                budget.tick()
                self._step_from(point)

    def _step_from(self, point: int) -> None:
        x, y = self._left + point // self._rows, self._bottom + point % self._rows
        crashing = self.space.walls.crashing_moves(x, y, 0, 0)
        for step in range(9):
            neighbour = self._point(x + step // 3 - 1, y + step % 3 - 1)
            if neighbour >= 0 and not crashing >> step & 1:
                self._lower(neighbour, self._distances[point] + (1.0 if step & 1 else DIAGONAL))

    def _lower(self, point: int, distance: float) -> None:
        if distance < self._distances[point]:
            self._distances[point] = distance
            self._queue.push(point, math.floor(distance), 0.0)
