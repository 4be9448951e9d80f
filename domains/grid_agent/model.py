"""A floor of tiles with a start and a goal, checked when it is made."""

import operator
from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any

from attrs import evolve, field, frozen
from attrs.converters import optional

from plansearch.errors import InputError
from plansearch.wording import brief

from .frame import Frame
from .rasters import Rows, as_rows

Point = tuple[int, int]
State = tuple[int, int, str]
"""`(x, y, heading)`. (0, 0) is the top left, and north is y - 1."""

HEADINGS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
STEPS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
ACTIONS = ("walk", "rotate left", "rotate right")
BLOCKED, FLOOR, PUDDLE = 0, 1, 5


def heading(name: str) -> str:
    """One of `HEADINGS`, from a name such as "North-East" or "ne"."""
    if name in HEADINGS:
        return name
    wanted = str(name).lower().replace("-", "").replace(" ", "")
    for known, initials in zip(HEADINGS, ("n", "ne", "e", "se", "s", "sw", "w", "nw"), strict=True):
        if wanted in (known, initials):
            return known
    raise InputError(f"there is no heading {name} (choose from {', '.join(HEADINGS)})")


def _point(point: Iterable[int]) -> Point:
    try:
        x, y = point
        return operator.index(x), operator.index(y)
    except (TypeError, ValueError):
        raise InputError(f"a tile is two whole numbers (x, y), not {brief(point)}") from None


def _goal(goal: Any) -> Any:
    """One tile as it is, and several as a tuple of tiles."""
    items = tuple(goal) if hasattr(goal, "__iter__") and not isinstance(goal, str) else goal
    if not isinstance(items, tuple) or (items and not hasattr(items[0], "__iter__")):
        return _point(items)
    if not items:
        raise InputError("the list of goals is empty")
    tiles = tuple(dict.fromkeys(map(_point, items)))
    return tiles if len(tiles) > 1 else tiles[0]


@frozen(init=False)
class Floor:
    """`rows[y][x]` is what it costs to enter a tile. It may be any 2-D array; 0, False and inf mean blocked.

    With `blocked`, an array of booleans, 0 is a cost like any other, and `rows` holds inf where a tile is blocked.
    The agent begins at `start`, looking `facing`. It must reach `goal`, a tile or any of a list of tiles, and look
    `goal_facing` if that is given. Where `water[y][x]` is true, a tile leads only to other such tiles.

    >>> Floor([[1, 0.5, 1], [1, 0, 1]], start=(0, 0), goal=[(2, 1), (0, 1)]).width
    3
    """

    rows: Rows = field(eq=lambda rows: (rows.wall, rows), hash=False)
    start: Point = field(converter=_point)
    goal: Any = field(converter=_goal)
    facing: str = field(default="north", converter=heading)
    goal_facing: str | None = field(default=None, converter=optional(heading))
    water: Rows | None = field(default=None, converter=optional(as_rows), kw_only=True, hash=False, repr=False)
    frame: Frame | None = field(default=None, kw_only=True, repr=False)  # of a ROS map

    def __init__(
        self,
        rows: Any,
        start: Iterable[int],
        goal: Any,
        facing: str = "north",
        goal_facing: str | None = None,
        *,
        blocked: Any = None,
        water: Any = None,
        frame: Frame | None = None,
    ) -> None:
        self.__attrs_init__(as_rows(rows, blocked), start, goal, facing, goal_facing, water=water, frame=frame)
        water = self.water
        if water is not None and not (water.are_bytes and (len(water[0]), len(water)) == (self.width, self.height)):
            raise InputError(f"water must be true or false for each of the {self.width} by {self.height} tiles")
        self.check_ends()

    def check_ends(self) -> None:
        """Raise `InputError` if the start or a goal is off the map or blocked."""
        for index, (x, y) in enumerate((self.start, *self.goals)):
            if not self.is_free(x, y):
                role = "goal" if index else "start"
                self._check_on_map(x, y, role)
                raise BlockedError(f"the {role} {x},{y} is on a blocked tile{self.rows.hint}", (x, y))

    @property
    def goals(self) -> tuple[Point, ...]:
        """The goal tiles, be there one or several."""
        tiles: tuple[Point, ...] = self.goal if isinstance(self.goal[0], tuple) else (self.goal,)
        return tiles

    def with_ends(self, start: Any, goal: Any) -> "Floor":
        """The same tiles from another state or tile, or to another goal. None keeps that end."""
        facing = self.facing
        if isinstance(start, tuple | list) and len(start) == 3:
            start, facing = start[:2], heading(start[2])
        start, goal = self.start if start is None else start, self.goal if goal is None else goal
        try:
            return Floor(self.rows, start, goal, facing, self.goal_facing, water=self.water, frame=self.frame)
        except InputError as error:
            raise self._in_tiles(error) from None

    def with_costs(self, changes: Mapping[Point, float]) -> "Floor":
        """A floor on which these tiles have other costs. They may block its own ends, as a query can bring others."""
        if not isinstance(changes, Mapping):
            raise InputError(f"changes map tiles to costs, as in {{(3, 4): inf}}; not {brief(changes)}")
        try:
            changes = {_point(tile): cost for tile, cost in changes.items()}
            for x, y in changes:
                self._check_on_map(x, y, "tile")
        except InputError as error:
            raise self._in_tiles(error) from None
        other = copy(self)
        if changes and self.frame and self.frame.margin:
            margin, changes = self.frame.margin.after(changes)
            object.__setattr__(other, "frame", evolve(self.frame, margin=margin))
        object.__setattr__(other, "rows", self.rows.with_costs(changes))
        return other

    def is_free(self, x: int, y: int) -> bool:
        """Whether that tile is on the map and not blocked."""
        rows = self.rows
        return 0 <= y < len(rows) and 0 <= x < len(rows[0]) and rows[y][x] != rows.wall

    def tile_at(self, x: float, y: float) -> Point:
        """On a ROS map, the tile of a point in metres. Raises `InputError` if that is off the map."""
        return self._frame().tile_at(x, y)

    def metres(self, tile: Point) -> tuple[float, float]:
        """On a ROS map, the centre of a tile. A state will do too."""
        return self._frame().metres(tile[0], tile[1])

    def place(self, tile: Point) -> str:
        """A tile in words: on a ROS map, in metres."""
        return str(tile) if self.frame is None else "({:.10g}, {:.10g}) m".format(*self.metres(tile))

    def is_water(self, x: int, y: int) -> bool:
        """Whether that tile is water."""
        return self.water is not None and bool(self.water[y][x])

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.rows[0])

    @property
    def height(self) -> int:
        """The number of rows."""
        return len(self.rows)

    def _check_on_map(self, x: int, y: int, role: str) -> None:
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise InputError(f"the {role} {x},{y} is off the map, which ends at {self.width - 1},{self.height - 1}")

    def _in_tiles(self, error: InputError) -> InputError:
        """`load` took metres, so whoever gives a bad tile has probably given metres again."""
        hint = "only `load` takes metres, and floor.tile_at(x, y) gives the tile of a point"
        is_own_end = isinstance(error, BlockedError) and error.tile in (self.start, *self.goals)
        return error if self.frame is None or is_own_end else InputError(f"{error.cause}; {hint}")

    def _frame(self) -> Frame:
        if self.frame is None:
            raise InputError("only a ROS map, loaded from its YAML file, has positions in metres")
        return self.frame


class BlockedError(InputError):
    """The start or the goal is on `tile`, which is blocked. A reader turns that into a line and column."""

    def __init__(self, cause: str, tile: Point = (0, 0)) -> None:
        super().__init__(cause)
        self.tile = tile
