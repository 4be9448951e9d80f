"""The margin that a robot's radius keeps round the occupied cells of a ROS map."""

from collections.abc import Mapping
from math import inf, sqrt
from typing import Any, NamedTuple

from .rasters import Rows


class Margin(NamedTuple):
    radius: float  # in cells
    is_occupied: Any  # an array of booleans
    bare: Rows  # the costs without the margin

    def after(self, changes: Mapping[tuple[int, int], float]) -> tuple["Margin", dict[tuple[int, int], float]]:
        """A tile that a change blocks is occupied, and any other is not. Also gives the tiles that then change."""
        import numpy as np

        bare, is_occupied, reach = self.bare.with_costs(changes), self.is_occupied.copy(), int(self.radius)
        for x, y in changes:
            is_occupied[y, x] = bare[y][x] == bare.wall
        xs, ys = zip(*changes, strict=True)
        left, top = max(min(xs) - 2 * reach, 0), max(min(ys) - 2 * reach, 0)
        window = np.s_[top : max(ys) + 2 * reach + 1, left : max(xs) + 2 * reach + 1]
        was_near, is_near = within(self.is_occupied[window], self.radius), within(is_occupied[window], self.radius)
        # Cells at the window's rim lack some of their neighbours, but alike before and after.
        tiles = [*changes, *((left + x, top + y) for y, x in np.argwhere(was_near != is_near).tolist())]
        costs = {(x, y): inf if is_near[y - top, x - left] or bare[y][x] == bare.wall else bare[y][x] for x, y in tiles}
        return Margin(self.radius, is_occupied, bare), costs


def within(marked: Any, radius: float) -> Any:
    """The cells whose centre is at most `radius` cells from that of a marked one."""
    import numpy as np

    if radius < 1:
        return marked
    height, width = marked.shape
    columns, far = np.arange(width, dtype=np.int32), 4 * (width + height)
    to_the_left = columns - np.maximum.accumulate(np.where(marked, columns, -far), axis=1)
    to_the_right = np.minimum.accumulate(np.where(marked, columns, far)[:, ::-1], axis=1)[:, ::-1] - columns
    in_row, near, radius = np.minimum(to_the_left, to_the_right), np.zeros_like(marked), min(radius, width + height)
    for rows in range(min(int(radius), height - 1) + 1):
        reaches = in_row <= int(sqrt(radius**2 - rows**2))
        near[rows:] |= reaches[: height - rows]
        near[: height - rows] |= reaches[rows:]
    return near
