"""The free grid points, cut into regions by horizontal and vertical lines from the corners.

Each line runs from a corner to the next wall. So a region is a rectangle, less what slanted walls take off it,
and the order in which a car crosses a corner's two lines tells on which side it passed. The shape of the regions
decides only how strong the heuristic is: it is admissible for any partition of the points that are on no wall.

Much here is done once for each axis, 0 for x and 1 for y. A *span* is the extent of a region on one axis, and has
the number `2 * region + axis`.
"""

from plansearch.engine.containers.vector import IntVector, filled, ints
from plansearch.engine.limits import budget

from ...geometry.corners import Corner
from ...geometry.walls import WallIndex

NONE = -1
# What is known of a point. The last two are shifted left by the axis, and speak of the step to the next point.
ON_WALL, WALL_FOLLOWS, CUT_FOLLOWS = 1, 2, 8


class Regions:
    """A partition of the grid points. Coordinates count from the lower left of the walls' bounding box."""

    def __init__(self, walls: WallIndex, corners: list[Corner]) -> None:
        self.walls = walls
        self.columns, self.rows = walls.right - walls.left + 1, walls.top - walls.bottom + 1
        self.count = 0
        self.low, self.high = IntVector(64), IntVector(64)  # for each span
        self._sizes = IntVector(64)
        self._marks = filled("B", self.columns * self.rows)
        self.owners = ints(self.columns * self.rows, NONE)
        self._seeds = IntVector(64)
        self._mark(corners)
        self._fill()

    def at(self, x: int, y: int) -> int:
        """The region of a point in the bounding box; -1 on a wall."""
        return self.owners[x * self.rows + y]

    def contains(self, x: int, y: int) -> bool:
        """Whether a point is in the bounding box."""
        return 0 <= x < self.columns and 0 <= y < self.rows

    def extent(self, span: int) -> int:
        """How many positions a span has."""
        return self.high.items[span] - self.low.items[span] + 1

    def longest_extent(self) -> int:
        """How many positions the longest span has."""
        longest = 0
        for span in range(2 * self.count):
            longest = max(longest, self.extent(span))
        return longest

    def is_rectangle(self, region: int) -> bool:
        """Whether a region fills its box."""
        return self._sizes.items[region] == self.extent(2 * region) * self.extent(2 * region + 1)

    def _mark(self, corners: list[Corner]) -> None:
        for wall in range(self.walls.count):
            budget.tick()
            ax, ay = self.walls.ends[4 * wall] - self.walls.left, self.walls.ends[4 * wall + 1] - self.walls.bottom
            bx, by = self.walls.ends[4 * wall + 2] - self.walls.left, self.walls.ends[4 * wall + 3] - self.walls.bottom
            self._marks[ax * self.rows + ay] |= ON_WALL
            self._mark_wall(0, ax, ay, bx, by)
            self._mark_wall(1, ay, ax, by, bx)
        for corner in corners:
            budget.tick()
            if corner.is_dot():
                continue  # a wall of length zero forces no turn, and many would cut the track to dust
            x, y = corner.x - self.walls.left, corner.y - self.walls.bottom
            for sign in range(-1, 2, 2):
                if not corner.covers(sign, 0):
                    self._cut(0, x, y, sign)
                if not corner.covers(0, sign):
                    self._cut(1, y, x, sign)

    def _mark_wall(self, axis: int, along: int, across: int, to_along: int, to_across: int) -> None:
        """Mark where a wall meets the grid lines that run along `axis`."""
        if across != to_across:
            for line in range(min(across, to_across), max(across, to_across) + 1):
                rise = (to_along - along) * (line - across)
                whole = rise // (to_across - across)
                mark = ON_WALL if whole * (to_across - across) == rise else WALL_FOLLOWS << axis
                self._marks[self._point(axis, along + whole, line)] |= mark

    def _cut(self, axis: int, along: int, across: int, sign: int) -> None:
        """Draw a line from a corner to the next wall. The points on it go with those below or left of them."""
        while 0 <= along + sign < (self.rows if axis else self.columns):
            if self._marks[self._point(axis, min(along, along + sign), across)] & WALL_FOLLOWS << axis:
                return
            along += sign
            point = self._point(axis, along, across)
            if self._marks[point] & ON_WALL:
                return
            self._marks[point] |= CUT_FOLLOWS << (1 - axis)

    def _point(self, axis: int, along: int, across: int) -> int:
        return across * self.rows + along if axis else along * self.rows + across

    def _fill(self) -> None:
        for x in range(self.columns):
            budget.tick()
            for y in range(self.rows):
                if self._is_vacant(x * self.rows + y):
                    self._add_region(x, y)

    def _add_region(self, x: int, y: int) -> None:
        """Flood a new region from a point, a vertical run at a time."""
        for axis in range(2):
            self.low.append(y if axis else x)
            self.high.append(y if axis else x)
        self._sizes.append(0)
        self._seeds.append(x * self.rows + y)
        while self._seeds.size:
            budget.tick()
            self._seeds.size -= 1
            if self._is_vacant(self._seeds.items[self._seeds.size]):
                self._fill_run(self._seeds.items[self._seeds.size])
        self.count += 1

    def _fill_run(self, seed: int) -> None:
        x = seed // self.rows
        base, first, last = x * self.rows, seed, seed
        while first > base and self._is_open(first - 1, 1) and self._is_vacant(first - 1):
            first -= 1
        while last + 1 < base + self.rows and self._is_open(last, 1) and self._is_vacant(last + 1):
            last += 1
        for point in range(first, last + 1):
            self.owners[point] = self.count
        self._sizes.items[self.count] += last - first + 1
        self._widen(2 * self.count, x, x)
        self._widen(2 * self.count + 1, first - base, last - base)
        if x > 0:
            self._seed_beside(first - self.rows, last - self.rows, 0)
        if x + 1 < self.columns:
            self._seed_beside(first, last, self.rows)

    def _seed_beside(self, first: int, last: int, offset: int) -> None:
        """Seed each run beside the new one. The steps start at `first` to `last`; the runs are `offset` on."""
        in_run = False
        for point in range(first, last + 1):
            joins = self._is_open(point, 0) and self._is_vacant(point + offset)
            if joins and not in_run:
                self._seeds.append(point + offset)
            in_run = joins and self._is_open(point + offset, 1)

    def _widen(self, span: int, low: int, high: int) -> None:
        self.low.items[span] = min(self.low.items[span], low)
        self.high.items[span] = max(self.high.items[span], high)

    def _is_open(self, point: int, axis: int) -> bool:
        return not self._marks[point] & (WALL_FOLLOWS | CUT_FOLLOWS) << axis

    def _is_vacant(self, point: int) -> bool:
        return self.owners[point] == NONE and not self._marks[point] & ON_WALL
