"""A spatial index of walls, so that testing a move costs the same however many walls are elsewhere.

The plane is cut into square cells, sized so that a cell holds a wall or so. Each cell lists the walls that
may pass through it; the lists lie end to end in `members`, with `offsets` to their starts. A query walks the
cells along its own segment, column by column, with the same routine that entered the walls.
"""

from array import array
from collections.abc import Sequence

from plansearch.engine.containers.groups import Groups
from plansearch.engine.containers.vector import IntVector
from plansearch.engine.limits import budget

from . import segments

MAX_ENTRIES = 4_000_000


class WallIndex:
    def __init__(self, walls: Sequence[Sequence[Sequence[int]]]) -> None:
        self.count = len(walls)
        ends = [number for (ax, ay), (bx, by) in walls for number in (ax, ay, bx, by)]
        self.ends = array("i", ends)
        self._cells = IntVector()
        self._choose_cells(ends)
        self._fill_cells()

    def crashes(self, ax: int, ay: int, bx: int, by: int) -> bool:
        """Whether the segment AB shares a point with a wall."""
        return self.wall_across(ax, ay, bx, by) >= 0

    def wall_across(self, ax: int, ay: int, bx: int, by: int) -> int:
        """The number of some wall that shares a point with the segment AB; -1 if there is none."""
        self._list_cells(ax, ay, bx, by, 0)
        for index in range(self._cells.size):
            cell = self._cells.items[index]
            for entry in range(self.offsets[cell], self.offsets[cell + 1]):
                if self.touches(self.members[entry], ax, ay, bx, by):
                    return self.members[entry]
        return -1

    def count_at(self, x: int, y: int) -> int:
        """How many walls pass through a point of the bounding box."""
        cell = ((x - self.left) >> self._shift) * self._rows + ((y - self.bottom) >> self._shift)
        return sum(
            [self.touches(wall, x, y, x, y) for wall in self.members[self.offsets[cell] : self.offsets[cell + 1]]]
        )

    def crashing_moves(self, x: int, y: int, u: int, v: int) -> int:
        """The moves that crash from (x, y) at velocity (u, v): bit `3 * (du + 1) + (dv + 1)` for each."""
        crashing = 0
        self._list_cells(x, y, x + u, y + v, 1)
        for index in range(self._cells.size):
            cell = self._cells.items[index]
            for entry in range(self.offsets[cell], self.offsets[cell + 1]):
                crashing |= self._moves_into(self.members[entry], x, y, x + u, y + v)
        return crashing

    def touches(self, wall: int, ax: int, ay: int, bx: int, by: int) -> bool:
        """Whether the segment AB shares a point with wall number `wall`."""
        at = 4 * wall
        return segments.touch(ax, ay, bx, by, self.ends[at], self.ends[at + 1], self.ends[at + 2], self.ends[at + 3])

    def _moves_into(self, wall: int, x: int, y: int, aim_x: int, aim_y: int) -> int:
        """Of the nine moves from (x, y) to the points round the aim, those that touch `wall`."""
        ax, ay = self.ends[4 * wall], self.ends[4 * wall + 1]
        bx, by = self.ends[4 * wall + 2], self.ends[4 * wall + 3]
        # Most walls are ruled out for all nine at once: every end point stays on the car's side of their line.
        here = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
        there = (bx - ax) * (aim_y - ay) - (by - ay) * (aim_x - ax)
        slack = abs(bx - ax) + abs(by - ay)
        if (here > 0 and there > slack) or (here < 0 and there < -slack):
            return 0
        if max(ax, bx) < min(x, aim_x - 1) or min(ax, bx) > max(x, aim_x + 1):
            return 0
        if max(ay, by) < min(y, aim_y - 1) or min(ay, by) > max(y, aim_y + 1):
            return 0
        moves = 0
        for du in range(3):
            for dv in range(3):
                if segments.touch(ax, ay, bx, by, x, y, aim_x + du - 1, aim_y + dv - 1):
                    moves |= 1 << (3 * du + dv)
        return moves

    def _choose_cells(self, ends: list[int]) -> None:
        xs, ys = ends[0::2] or [0], ends[1::2] or [0]
        self.left, self.bottom, self.right, self.top = min(xs), min(ys), max(xs), max(ys)
        width, height = self.right - self.left, self.top - self.bottom
        length = 0.0
        for wall in range(self.count):
            length += abs(self.ends[4 * wall] - self.ends[4 * wall + 2])
            length += abs(self.ends[4 * wall + 1] - self.ends[4 * wall + 3])
        self._shift = 1  # cells are 2^shift wide
        while (width >> self._shift) * (
            height >> self._shift
        ) > 4 * self.count or length > MAX_ENTRIES * 2.0**self._shift:
            self._shift += 1
        self._columns, self._rows = (width >> self._shift) + 1, (height >> self._shift) + 1
        self.cell_count = self._columns * self._rows

    def _fill_cells(self) -> None:
        cells, walls = IntVector(), IntVector()
        for wall in range(self.count):
            budget.tick()
            at = 4 * wall
            self._list_cells(self.ends[at], self.ends[at + 1], self.ends[at + 2], self.ends[at + 3], 0)
            for index in range(self._cells.size):
                cells.append(self._cells.items[index])
                walls.append(wall)
        by_cell = Groups(cells, self.cell_count, walls)
        self.offsets, self.members = by_cell.starts, by_cell.members

    def _list_cells(self, ax: int, ay: int, bx: int, by: int, margin: int) -> None:
        """Leave in `_cells` every cell with a point that is within `margin` of AB on both axes."""
        if ax > bx:
            ax, ay, bx, by = bx, by, ax, ay
        first = max((ax - margin - self.left) >> self._shift, 0)
        last = min((bx + margin - self.left) >> self._shift, self._columns - 1)
        low, high = min(ay, by), max(ay, by)
        self._cells.size = 0
        for column in range(first, last + 1):
            if last - first > 1 and bx > ax:  # a short segment makes do with its bounding box
                enter = max(self.left + (column << self._shift) - margin, ax)
                leave = min(self.left + ((column + 1) << self._shift) + margin, bx)
                one, other = (by - ay) * (enter - ax) // (bx - ax), (by - ay) * (leave - ax) // (bx - ax)
                low, high = ay + min(one, other), ay + max(one, other)
            top = min((high + margin - self.bottom) >> self._shift, self._rows - 1)
            for row in range(max((low - margin - self.bottom) >> self._shift, 0), top + 1):
                self._cells.append(column * self._rows + row)
