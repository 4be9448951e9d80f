"""A floor of tiles with a start and a goal, checked when it is made."""

import operator
from collections.abc import Iterable

from attrs import field, frozen

from plansearch.errors import InputError
from plansearch.wording import brief

Point = tuple[int, int]
State = tuple[int, int, str]
"""`(x, y, heading)`. (0, 0) is the top left, and north is y - 1."""

HEADINGS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
STEPS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
ACTIONS = ("walk", "rotate left", "rotate right")
BLOCKED, FLOOR, PUDDLE = 0, 1, 5
MAX_SIDE = 8000
TILE_COSTS = "a row is a list of whole numbers: a tile costs 1 to 9, or 0 if it is blocked"


def heading(name: str) -> str:
    """One of `HEADINGS`, from a name such as "North-East" or "ne"."""
    wanted = name.lower().replace("-", "").replace(" ", "")
    for known, initials in zip(HEADINGS, ("n", "ne", "e", "se", "s", "sw", "w", "nw"), strict=True):
        if wanted in (known, initials):
            return known
    raise InputError(f"there is no heading {name} (choose from {', '.join(HEADINGS)})")


def _optional_heading(name: str | None) -> str | None:
    return None if name is None else heading(name)


def _rows(rows: Iterable[Iterable[int]]) -> tuple[bytes, ...]:
    try:
        return tuple(row if isinstance(row, bytes) else bytes(list(row)) for row in rows)
    except (TypeError, ValueError):
        raise InputError(TILE_COSTS) from None


def _point(point: Iterable[int]) -> Point:
    try:
        x, y = map(operator.index, point)
    except (TypeError, ValueError):
        raise InputError(f"a tile is two whole numbers (x, y), not {brief(point)}") from None
    return x, y


@frozen
class Floor:
    """`rows[y][x]` is what it costs to enter a tile, 1 to 9, or 0 if the tile is blocked.

    The agent begins at `start`, looking `facing`. It must reach `goal`, and look `goal_facing` if that is given.

    >>> Floor([[1, 5, 1], [1, 0, 1]], start=(0, 0), goal=(2, 1)).width
    3
    """

    rows: tuple[bytes, ...] = field(converter=_rows)
    start: Point = field(converter=_point)
    goal: Point = field(converter=_point)
    facing: str = field(default="north", converter=heading)
    goal_facing: str | None = field(default=None, converter=_optional_heading)

    def __attrs_post_init__(self) -> None:
        if not self.rows or any(len(row) != self.width for row in self.rows):
            raise InputError("a floor needs rows, all of one length")
        if max(self.width, self.height) > MAX_SIDE:
            raise InputError(f"the map is {self.width} by {self.height}; the limit is {MAX_SIDE} a side")
        if any(row.translate(None, bytes(range(10))) for row in self.rows):
            raise InputError(TILE_COSTS)
        for role, (x, y) in (("start", self.start), ("goal", self.goal)):
            if not (0 <= x < self.width and 0 <= y < self.height):
                raise InputError(f"the {role} {x},{y} is off the map, which ends at {self.width - 1},{self.height - 1}")
            if self.rows[y][x] == BLOCKED:
                raise BlockedError(f"the {role} {x},{y} is on a blocked tile", (x, y))

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.rows[0])

    @property
    def height(self) -> int:
        """The number of rows."""
        return len(self.rows)


class BlockedError(InputError):
    """The start or the goal is on `tile`, which is blocked. A reader turns that into a line and column."""

    def __init__(self, cause: str, tile: Point = (0, 0)) -> None:
        super().__init__(cause)
        self.tile = tile
