"""Waypoints just off the corners, and the shortest way from each to the finish: a sparse visibility graph.

Dijkstra's algorithm looks only at waypoints in nearby cells of a coarse grid. It then pulls each route taut past
waypoints that it need not touch, as Theta* does (Nash, Daniel, Koenig and Felner 2007), which restores the long
edges. If that leaves the start without a route, the cells are made larger.
"""

import math
from array import array

from plansearch.engine.containers.buckets import BucketQueue
from plansearch.engine.containers.groups import Groups
from plansearch.engine.containers.vector import FloatVector, IntVector, filled, ints
from plansearch.engine.limits import budget

from ...geometry.corners import Corner, corners_of
from ...geometry.walls import WallIndex
from ...space import TrackSpace

INFINITY = float("inf")
HALF_TURN = 3.141592653589793
NONE = -1
SLACK_ROUTE = 10.0  # moves added to a route that bends away from its first corner
SECTORS = 32
SCALE = 4  # waypoints lie on a grid that is this much finer, so that they fit into any gap
FINISH_POINTS = 8
WAYPOINTS_PER_CELL = 6
PAIRS = 300_000
MAX_PAIRS = 30_000_000


class Waypoints:
    """The waypoints of a track. `next` leads from each towards the finish, and is -1 on the finish line."""

    def __init__(self, space: TrackSpace) -> None:
        ends = [SCALE * space.walls.ends[index] for index in range(4 * space.walls.count)]
        points = list(zip(ends[0::2], ends[1::2], strict=True))
        self._walls = WallIndex(list(zip(points[0::2], points[1::2], strict=True)))
        self._blockers = ints(SECTORS, NONE)
        self._near = IntVector()
        self._corners = corners_of(space.walls)
        self._radius = 1  # in cells: how far the routes looked for waypoints
        self._place_all(space)

    def restart(self, space: TrackSpace) -> bool:
        """Serve the space's new ends. Returns whether the waypoints and their routes are the same as before."""
        if self._finish == space.finish():
            self.first = self._best_from(space.start_x, space.start_y, self._radius)
            if self.first >= 0:
                return True
        self._place_all(space)
        return False

    def _place_all(self, space: TrackSpace) -> None:
        self._finish = space.finish()
        self.places = FloatVector()  # x and y of each
        self._add_finish(space)
        self._on_finish = self.places.size // 2
        for corner in self._corners:
            self._add_corner(corner)
        self.count = self.places.size // 2
        self._connect(space.start_x, space.start_y)

    def aim(self, x: float, y: float, hint: int) -> int:
        """The waypoint to head for from a point; -1 if none is in sight. `hint` served a point nearby, or is -1."""
        if self.first < 0:
            return NONE
        if hint >= 0:
            target = self.pull(x, y, hint)
            if self._is_taut(x, y, target) and (target != hint or self.sees(x, y, hint)):
                return target
        return self._best_from(x, y, 1)

    def _best_from(self, x: float, y: float, radius: int) -> int:
        while (best := self._best_within(x, y, radius)) < 0 and radius < max(self._columns, self._rows):
            radius *= 2
        return self.pull(x, y, best) if best >= 0 else NONE

    def pull(self, x: float, y: float, waypoint: int) -> int:
        """Follow a route for as long as the point sees its next waypoint."""
        while self.next[waypoint] >= 0 and self.sees(x, y, self.next[waypoint]):
            waypoint = self.next[waypoint]
        return waypoint

    def sees(self, x: float, y: float, waypoint: int) -> bool:
        """Whether no wall is between a point and a waypoint."""
        return self._is_clear(x, y, self.places.items[2 * waypoint], self.places.items[2 * waypoint + 1])

    def length_from(self, x: float, y: float, waypoint: int) -> float:
        """The length of the route from a point through a waypoint."""
        length = 0.0
        while waypoint >= 0:
            to_x, to_y = self.places.items[2 * waypoint], self.places.items[2 * waypoint + 1]
            length += math.hypot(to_x - x, to_y - y)
            x, y, waypoint = to_x, to_y, self.next[waypoint]
        return length

    def room(self, waypoint: int, dx: int, dy: int) -> float:
        """How far a waypoint is from the next wall in a direction, in whole steps."""
        x, y = self.places.items[2 * waypoint], self.places.items[2 * waypoint + 1]
        budget.tick()
        free, step = 0, 4
        while step < 1 << 15 and self._is_clear(x + dx * free, y + dy * free, x + dx * step, y + dy * step):
            free, step = step, 2 * step
        while step - free > 1 + free // 16:
            middle = (free + step) // 2
            if self._is_clear(x + dx * free, y + dy * free, x + dx * middle, y + dy * middle):
                free = middle
            else:
                step = middle
        return free

    def _time_via(self, x: float, y: float, waypoint: int) -> float:
        """A rough time from a point through a waypoint. The root of its first straight is left in `_root`.

        A straight of length s takes 2√s moves. The gentler a bend, the more of the straight beyond it carries over.
        """
        dx, dy = self.places.items[2 * waypoint] - x, self.places.items[2 * waypoint + 1] - y
        length = math.sqrt(dx * dx + dy * dy) + 1e-9
        cosine = (dx * self._headings[2 * waypoint] + dy * self._headings[2 * waypoint + 1]) / length
        share = (1 + cosine) / 2
        for _ in range(4):  # the 16th power: a half at 24°
            share *= share
        carried = self._roots[waypoint] * share
        self._root = math.sqrt(carried * carried + max(abs(dx), abs(dy)))
        return self._times[waypoint] + 2 * (self._root - carried)

    def _is_clear(self, x: float, y: float, to_x: float, to_y: float) -> bool:
        ax, ay, bx, by = int(SCALE * x), int(SCALE * y), int(SCALE * to_x), int(SCALE * to_y)
        # The wall that blocked the last view in about this direction is likely to block this one too.
        sector = 16 * (ax < bx) + 8 * (ay < by) + int(8.0 * abs(bx - ax) / (abs(bx - ax) + abs(by - ay) + 1))
        if self._blockers[sector] >= 0 and self._walls.touches(self._blockers[sector], ax, ay, bx, by):
            return False
        # Most long views are blocked close by, and a short stretch is much quicker to look up.
        wall, share = NONE, SCALE * self._cell_side / (abs(bx - ax) + abs(by - ay) + 1)
        if share < 0.4:
            wall = self._walls.wall_across(ax, ay, ax + int(share * (bx - ax)), ay + int(share * (by - ay)))
        if wall < 0 or not self._walls.touches(wall, ax, ay, bx, by):
            wall = self._walls.wall_across(ax, ay, bx, by)
        if wall >= 0:
            self._blockers[sector] = wall
        return wall < 0

    def _add_finish(self, space: TrackSpace) -> None:
        """Add some points of the finish line, and its first point after each wall that crosses it."""
        dx, dy = min(space.finish_right - space.finish_left, 1), min(space.finish_top - space.finish_bottom, 1)
        length = space.finish_right - space.finish_left + space.finish_top - space.finish_bottom
        for step in range(length + 1):
            x, y = space.finish_left + step * dx, space.finish_bottom + step * dy
            if step % (length // FINISH_POINTS + 1) == 0 or step == length or space.walls.crashes(x - dx, y - dy, x, y):
                self.places.append(x)
                self.places.append(y)

    def _add_corner(self, corner: Corner) -> None:
        """A blunt corner gets one waypoint, and a sharp one a waypoint on each side."""
        first, last = math.atan2(corner.first_y, corner.first_x), math.atan2(corner.last_y, corner.last_x)
        wedge = last - first if last >= first else last - first + 2 * HALF_TURN
        if wedge > 0.49 * HALF_TURN:
            self._add_beside(corner, first + wedge / 2 + HALF_TURN)
        else:
            self._add_beside(corner, first - 0.75 * HALF_TURN)
            self._add_beside(corner, last + 0.75 * HALF_TURN)

    def _add_beside(self, corner: Corner, angle: float) -> None:
        self.places.append(corner.x + math.floor(1.3 * math.cos(angle) + 0.5) / SCALE)
        self.places.append(corner.y + math.floor(1.3 * math.sin(angle) + 0.5) / SCALE)

    def _connect(self, x: int, y: int) -> None:
        width = (self._walls.right - self._walls.left) / SCALE + 1
        height = (self._walls.top - self._walls.bottom) / SCALE + 1
        self._cell_side = math.sqrt(width * height * WAYPOINTS_PER_CELL / self.count)
        self._columns, self._rows = int(width / self._cell_side) + 1, int(height / self._cell_side) + 1
        cells = IntVector()
        for at in range(0, self.places.size, 2):
            cells.append(self._column(self.places.items[at]) * self._rows + self._row(self.places.items[at + 1]))
        self._by_cell = Groups(cells, self._columns * self._rows)
        pairs = PAIRS
        self.first = NONE
        while self.first < 0 and pairs < MAX_PAIRS:
            radius = self._radius = int(math.sqrt(pairs / (WAYPOINTS_PER_CELL * self.count)) / 2) + 1
            self._find_routes(radius)
            self.first = self._best_from(x, y, radius)
            pairs = 8 * pairs if radius < max(self._columns, self._rows) else MAX_PAIRS

    def _column(self, x: float) -> int:
        return int(min(max((x - self._walls.left / SCALE) / self._cell_side, 0.0), self._columns - 1.0))

    def _row(self, y: float) -> int:
        return int(min(max((y - self._walls.bottom / SCALE) / self._cell_side, 0.0), self._rows - 1.0))

    def _list_near(self, x: float, y: float, radius: int) -> None:
        self._near.size = 0
        for column in range(max(self._column(x) - radius, 0), min(self._column(x) + radius + 1, self._columns)):
            for row in range(max(self._row(y) - radius, 0), min(self._row(y) + radius + 1, self._rows)):
                cell = column * self._rows + row
                for at in reversed(range(self._by_cell.starts[cell], self._by_cell.starts[cell + 1])):
                    self._near.append(self._by_cell.members[at])

    def _best_within(self, x: float, y: float, radius: int) -> int:
        budget.tick()
        self._list_near(x, y, radius)
        best, shortest = NONE, INFINITY
        for index in range(self._near.size):
            waypoint = self._near.items[index]
            time = self._time_via(x, y, waypoint) + (0.0 if self._is_taut(x, y, waypoint) else SLACK_ROUTE)
            if time < shortest and self.sees(x, y, waypoint):
                best, shortest = waypoint, time
        return best

    def _find_routes(self, radius: int) -> None:
        self.next = ints(self.count, NONE)
        self._times: array[float] = filled("d", self.count, INFINITY)
        # Of each waypoint's leg: the root of the straight that it begins, and its direction as a unit vector.
        self._roots: array[float] = filled("d", self.count)
        self._headings: array[float] = filled("d", 2 * self.count)
        self._settled, self._queue = filled("B", self.count), BucketQueue()
        for waypoint in range(self._on_finish):
            self._times[waypoint] = 0.0
            self._queue.push(waypoint, 0.0, 0.0)
        while (waypoint := self._queue.pop()) >= 0:
            if not self._settled[waypoint]:
                self._settle(waypoint, radius)

    def _settle(self, waypoint: int, radius: int) -> None:
        budget.tick()
        self._settled[waypoint] = True
        x, y = self.places.items[2 * waypoint], self.places.items[2 * waypoint + 1]
        if self.next[waypoint] >= 0:
            self._fix_leg(waypoint, x, y)
        self._list_near(x, y, radius)
        for index in range(self._near.size):
            other = self._near.items[index]
            if not self._settled[other]:
                from_x, from_y = self.places.items[2 * other], self.places.items[2 * other + 1]
                if self._is_taut(from_x, from_y, waypoint):
                    self._offer(other, waypoint, self._time_via(from_x, from_y, waypoint))

    def _fix_leg(self, waypoint: int, x: float, y: float) -> None:
        after = self.next[waypoint] = self.pull(x, y, self.next[waypoint])
        self._times[waypoint] = self._time_via(x, y, after)
        self._roots[waypoint] = self._root
        dx, dy = self.places.items[2 * after] - x, self.places.items[2 * after + 1] - y
        length = math.hypot(dx, dy) + 1e-9
        self._headings[2 * waypoint], self._headings[2 * waypoint + 1] = dx / length, dy / length

    def _is_taut(self, from_x: float, from_y: float, waypoint: int) -> bool:
        """Whether a route from a point would bend round the waypoint's corner, not away."""
        x, y = self.places.items[2 * waypoint], self.places.items[2 * waypoint + 1]
        out_x, out_y = self._headings[2 * waypoint], self._headings[2 * waypoint + 1]
        corner_side = out_x * (math.floor(y + 0.5) - y) - out_y * (math.floor(x + 0.5) - x)
        return ((x - from_x) * out_y - (y - from_y) * out_x) * corner_side >= 0

    def _offer(self, waypoint: int, after: int, time: float) -> None:
        x, y = self.places.items[2 * after], self.places.items[2 * after + 1]
        if time < self._times[waypoint] and self.sees(x, y, waypoint):
            self.next[waypoint], self._times[waypoint] = after, time
            self._queue.push(waypoint, time, 0.0)
