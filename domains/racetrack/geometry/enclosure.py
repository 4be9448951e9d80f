"""Whether walls separate two points, exactly, however they touch and cross.

They do if some closed walk along walls winds round just one of the points, that is, crosses the rays from the two
an odd number of times in all. A ray here runs to the right, just above its point. Walls that meet are joined in a
union-find forest, each link labelled with the parity of the crossings on a walk between the two walls' first
ends. A meeting that contradicts the labels closes an odd cycle.
"""

from collections.abc import Iterator, Sequence

from plansearch.engine.containers.vector import ints
from plansearch.engine.limits import budget

from . import segments
from .walls import WallIndex


def encloses(walls: WallIndex, x: int, y: int) -> bool:
    """Whether no curve leads from (x, y), which is on no wall, to infinity without touching a wall."""
    return separates(walls, x, y, walls.left - 1, walls.bottom - 1)


def loose_ends(walls: WallIndex) -> Iterator[tuple[int, int]]:
    """The ends of walls that touch no other wall."""
    for end in range(2 * walls.count):
        budget.tick()
        x, y = walls.ends[2 * end], walls.ends[2 * end + 1]
        if walls.count_at(x, y) == 1:
            yield x, y


def walls_off(walls: WallIndex, start: Sequence[int], finish: Sequence[Sequence[int]]) -> bool:
    """Whether every point of a finish line, given lower end first, is on a wall or separated from `start`."""
    (left, bottom), (right, top) = finish
    last_x, last_y = -1, -1
    for x in range(left, right + 1):
        for y in range(bottom, top + 1):
            if not walls.crashes(x, y, x, y):
                is_beyond_a_wall = last_x < 0 or walls.crashes(last_x, last_y, x, y)
                if is_beyond_a_wall and not separates(walls, start[0], start[1], x, y):
                    return False
                last_x, last_y = x, y
    return True


def separates(walls: WallIndex, x: int, y: int, other_x: int, other_y: int) -> bool:
    """Whether every curve between two points, which are on no wall, touches a wall."""
    if not walls.crashes(x, y, other_x, other_y):
        return False
    forest = ParityForest(walls, x, y, other_x, other_y)
    # A cell costs the square of its walls. The sparse ones go first, and mostly settle the question.
    fewest = 2
    while fewest <= walls.count:
        for cell in range(walls.cell_count):
            first, end = walls.offsets[cell], walls.offsets[cell + 1]
            if fewest <= end - first < 4 * fewest and forest.closes_cycle_in(first, end):
                return True
        fewest *= 4
    return False


class ParityForest:
    def __init__(self, walls: WallIndex, x: int, y: int, other_x: int, other_y: int) -> None:
        self._walls = walls
        self._x, self._y, self._other_x, self._other_y = x, y, other_x, other_y
        self._parent = ints(walls.count, -1)
        self._parity = ints(walls.count)
        self._path_parity = 0

    def closes_cycle_in(self, first: int, end: int) -> bool:
        """Join the walls of one cell, given by its entries, until they close an odd cycle."""
        for entry in range(first, end):
            budget.tick()
            for earlier in range(first, entry):
                if self._closes_odd_cycle(self._walls.members[entry], self._walls.members[earlier]):
                    return True
        return False

    def _closes_odd_cycle(self, one: int, other: int) -> bool:
        """Join two walls if they meet."""
        if not self._walls.touches(
            one, self._end(other, 0), self._end(other, 1), self._end(other, 2), self._end(other, 3)
        ):
            return False
        self._path_parity = self._parity_of_walk(one, other, self._x, self._y)
        self._path_parity ^= self._parity_of_walk(one, other, self._other_x, self._other_y)
        root, other_root = self._root(one), self._root(other)
        if root == other_root:
            return self._path_parity == 1
        self._parent[root], self._parity[root] = other_root, self._path_parity
        return False

    def _root(self, wall: int) -> int:
        """The root of the wall's tree. The parity of the way there is added to `_path_parity`."""
        while (parent := self._parent[wall]) >= 0:
            if self._parent[parent] >= 0:  # halve the path
                self._parity[wall] ^= self._parity[parent]
                self._parent[wall] = self._parent[parent]
            self._path_parity ^= self._parity[wall]
            wall = self._parent[wall]
        return wall

    def _parity_of_walk(self, one: int, other: int, x: int, y: int) -> bool:
        """Whether the walk between the first ends of two walls that meet crosses the ray from (x, y) just once."""
        above = self._meet_above(one, other, y)
        return self._crosses_ray(one, above, x, y) != self._crosses_ray(other, above, x, y)

    def _crosses_ray(self, wall: int, to_above: bool, x: int, y: int) -> bool:
        """Whether the ray is crossed between the wall's first end and a point of it that is above, or not."""
        if (self._end(wall, 1) > y) == to_above:
            return False
        return (self._side(wall, x, y) > 0) == to_above

    def _meet_above(self, one: int, other: int, y: int) -> bool:
        """Whether a point that the two walls share lies above `y`."""
        first, second = self._end(one, 1) - y, self._end(one, 3) - y
        before = self._side(other, self._end(one, 0), self._end(one, 1))
        after = self._side(other, self._end(one, 2), self._end(one, 3))
        if before == after:  # they lie in one line, and share the higher of their lower ends
            return max(min(first, second), min(self._end(other, 1), self._end(other, 3)) - y) > 0
        return first * abs(after) + second * abs(before) > 0

    def _side(self, wall: int, x: int, y: int) -> int:
        return segments.side(self._end(wall, 0), self._end(wall, 1), self._end(wall, 2), self._end(wall, 3), x, y)

    def _end(self, wall: int, part: int) -> int:
        return self._walls.ends[4 * wall + part]
