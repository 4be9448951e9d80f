"""The corners that jut into the track: the only points at which a taut string bends."""

from plansearch.engine.containers.store import StateStore
from plansearch.engine.containers.vector import IntVector
from plansearch.engine.limits import budget

from .walls import WallIndex

X, Y, FIRST_X, FIRST_Y, LAST_X, LAST_Y, FIELDS = range(7)


def is_inner(walls: WallIndex, end: int) -> bool:
    """Whether the end of a wall is off the bounding box."""
    return walls.left < walls.ends[2 * end] < walls.right and walls.bottom < walls.ends[2 * end + 1] < walls.top


def any_inner_end(walls: WallIndex) -> bool:
    """Whether there may be a corner at all."""
    end = 0
    while end < 2 * walls.count and not is_inner(walls, end):
        end += 1
    return end < 2 * walls.count


class Corners:
    """The ends of walls at which all the walls that end there fit in a wedge of less than 180°.

    A wedge runs anticlockwise from its first direction to its last. They are the same at the tip of a lone wall,
    and both (0, 0) at a wall of length zero. Those on the bounding box are left out: no car gets round them.
    """

    def __init__(self, walls: WallIndex) -> None:
        self.count = 0
        if any_inner_end(walls):
            self._fields, self._is_flat = IntVector(16 * FIELDS), IntVector(16)
            self._numbers = StateStore(1)
            self._gather(walls)

    def position(self, corner: int, axis: int) -> int:
        """The corner's x, for axis 0, or its y."""
        return self._fields.items[corner * FIELDS + X + axis]

    def first(self, corner: int, axis: int) -> int:
        """A component of the wedge's first direction."""
        return self._fields.items[corner * FIELDS + FIRST_X + axis]

    def last(self, corner: int, axis: int) -> int:
        """A component of the wedge's last direction."""
        return self._fields.items[corner * FIELDS + LAST_X + axis]

    def covers(self, corner: int, dx: int, dy: int) -> bool:
        """Whether a direction lies in the corner's wedge."""
        ahead = self.first(corner, 0) * dx + self.first(corner, 1) * dy > 0
        ahead = ahead or self.last(corner, 0) * dx + self.last(corner, 1) * dy > 0
        return ahead and self._turn(corner, FIRST_X, dx, dy) >= 0 and self._turn(corner, LAST_X, dx, dy) <= 0

    def _gather(self, walls: WallIndex) -> None:
        for end in range(2 * walls.count):
            budget.tick()
            x, y = walls.ends[2 * end], walls.ends[2 * end + 1]
            if is_inner(walls, end):
                self._add_wall(x, y, walls.ends[2 * (end ^ 1)] - x, walls.ends[2 * (end ^ 1) + 1] - y)
        for point in range(self._is_flat.size):
            if not self._is_flat.items[point]:
                for field in range(FIELDS):
                    self._fields.items[self.count * FIELDS + field] = self._fields.items[point * FIELDS + field]
                self.count += 1

    def _add_wall(self, x: int, y: int, dx: int, dy: int) -> None:
        self._numbers.key[0] = x << 32 | y
        point = self._numbers.intern()
        if point == self._is_flat.size:
            self._is_flat.append(False)
            self._fields.resize((point + 1) * FIELDS)
            self._set(point, X, x, y)
        if self.first(point, 0) == 0 and self.first(point, 1) == 0:
            self._set(point, FIRST_X, dx, dy)
            self._set(point, LAST_X, dx, dy)
        elif (dx or dy) and not self.covers(point, dx, dy):
            from_first, from_last = self._turn(point, FIRST_X, dx, dy), self._turn(point, LAST_X, dx, dy)
            if from_first > 0 and from_last > 0:
                self._set(point, LAST_X, dx, dy)
            elif from_first < 0 and from_last < 0:
                self._set(point, FIRST_X, dx, dy)
            else:
                self._is_flat.items[point] = True

    def _turn(self, point: int, field: int, dx: int, dy: int) -> int:
        """Positive if (dx, dy) is anticlockwise of the direction in `field`."""
        return self._fields.items[point * FIELDS + field] * dy - self._fields.items[point * FIELDS + field + 1] * dx

    def _set(self, point: int, field: int, x: int, y: int) -> None:
        self._fields.items[point * FIELDS + field] = x
        self._fields.items[point * FIELDS + field + 1] = y
