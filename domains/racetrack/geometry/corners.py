"""The corners that jut into the track: the only points at which a taut string bends."""

from plansearch.engine.limits import budget

from .walls import WallIndex


class Corner:
    """A point at which walls end, and the wedge that holds them, anticlockwise from its first direction to its last.

    The two are the same at the tip of a lone wall, and both (0, 0) at a wall of length zero.
    """

    def __init__(self, x: int, y: int) -> None:
        self.x, self.y = x, y
        self.first_x = self.first_y = self.last_x = self.last_y = 0
        self.juts = True  # whether the wedge is of less than 180°

    def is_dot(self) -> bool:
        return self.first_x == 0 and self.first_y == 0

    def covers(self, dx: int, dy: int) -> bool:
        """Whether a direction lies in the wedge."""
        is_ahead = self.first_x * dx + self.first_y * dy > 0 or self.last_x * dx + self.last_y * dy > 0
        return is_ahead and self.first_x * dy >= self.first_y * dx and self.last_x * dy <= self.last_y * dx

    def add_wall(self, dx: int, dy: int) -> None:
        if self.is_dot():
            self.first_x, self.first_y = self.last_x, self.last_y = dx, dy
        elif (dx or dy) and not self.covers(dx, dy):
            from_first, from_last = self.first_x * dy - self.first_y * dx, self.last_x * dy - self.last_y * dx
            if from_first > 0 and from_last > 0:
                self.last_x, self.last_y = dx, dy
            elif from_first < 0 and from_last < 0:
                self.first_x, self.first_y = dx, dy
            else:
                self.juts = False


def corners_of(walls: WallIndex) -> list[Corner]:
    """Those on the bounding box are left out: no car gets round them."""
    found: dict[int, Corner] = {}
    for end in range(2 * walls.count):
        budget.tick()
        x, y = walls.ends[2 * end], walls.ends[2 * end + 1]
        if walls.left < x < walls.right and walls.bottom < y < walls.top:
            corner = found.setdefault(x << 16 | y, Corner(x, y))
            corner.add_wall(walls.ends[2 * (end ^ 1)] - x, walls.ends[2 * (end ^ 1) + 1] - y)
    return [corner for corner in found.values() if corner.juts]
