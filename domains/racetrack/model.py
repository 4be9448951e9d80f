"""A track, checked when it is made, and the states and actions of a car on it."""

import operator
from collections.abc import Sequence
from copy import copy
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

from attrs import field, frozen

from plansearch.errors import InputError
from plansearch.wording import brief

from .geometry.enclosure import encloses, loose_ends
from .geometry.walls import WallIndex

Point = tuple[int, int]
Segment = tuple[Point, Point]
Segments = Sequence[Sequence[Sequence[int]]]
State = tuple[Point, Point]
"""`((x, y), (u, v))`: the car's position and velocity."""

MAX_COORDINATE = 30_000
MAX_WALLS = 200_000
MOST_LOOSE_ENDS = 8  # in a message
MAX_SPEED = 1_000  # of a start; from 246 on, no car can stop on the largest track


class Acceleration(NamedTuple):
    """A move: the change of velocity, -1, 0 or +1 on each axis."""

    du: int
    dv: int

    def __str__(self) -> str:
        return f"accelerate {self.du:+d} {self.dv:+d}"


class Crash(NamedTuple):
    """Where the unreliable car's run ends: it hit a wall on the way to `position`."""

    position: Point
    velocity: None = None


def as_steering_error(value: Any) -> float:
    if isinstance(value, bool) or not (isinstance(value, Real) and 0 <= float(value) <= 0.5):
        raise InputError(f"a steering error is the chance of each of two errors, from 0 to 0.5; not {brief(value)}")
    return float(value)


def _whole(value: Any, owner: str, least: int = 0, most: int = MAX_COORDINATE) -> int:
    whole = isinstance(value, float) and value.is_integer()
    if isinstance(value, bool) or not (whole or hasattr(value, "__index__")):
        raise InputError(f"{owner} has the coordinate {brief(value)}; coordinates are whole numbers")
    number = int(value) if whole else operator.index(value)
    if not least <= number <= most:
        raise InputError(f"{owner} has the coordinate {brief(value)}; coordinates run from {least} to {most}")
    return number


def _pair(value: Any, owner: str, form: str) -> Any:
    if isinstance(value, (str, dict, set)) or not hasattr(value, "__len__") or len(value) != 2:
        raise InputError(f"{owner} must be {form}, not {brief(value)}")
    return value


def _point(value: Any, owner: str) -> Point:
    x, y = _pair(value, owner, "a point [x, y]")
    return _whole(x, owner), _whole(y, owner)


def _segment(value: Any, owner: str) -> Segment:
    a, b = _pair(value, owner, "two points [[x, y], [x, y]]")
    return _point(a, f"an end of {owner}"), _point(b, f"an end of {owner}")


def _start(value: Sequence[int]) -> Point:
    return _point(value, "the start")


def _finish(value: Sequence[Sequence[int]]) -> Segment:
    a, b = sorted(_segment(value, "the finish line"))
    if a[0] != b[0] and a[1] != b[1]:
        raise InputError(f"the finish line from {a} to {b} is slanted; it must be horizontal or vertical")
    return a, b


def _walls(value: Segments) -> tuple[Segment, ...]:
    if isinstance(value, (str, dict)) or not hasattr(value, "__len__"):
        raise InputError(f"the walls must be a list of segments, not {brief(value)}")
    if len(value) > MAX_WALLS:
        raise InputError(f"the track has {len(value)} walls; the limit is {MAX_WALLS}")
    return tuple(_segment(wall, f"wall {number}") for number, wall in enumerate(value, 1))


@frozen
class Track:
    """A start point, a finish line (lower end first), and walls that enclose the start.

    >>> box = [[(0, 0), (9, 0)], [(9, 0), (9, 9)], [(9, 9), (0, 9)], [(0, 9), (0, 0)]]
    >>> Track((1, 1), [(8, 7), (8, 5)], box).finish
    ((8, 5), (8, 7))
    """

    start: Point = field(converter=_start)
    finish: Segment = field(converter=_finish)
    walls: tuple[Segment, ...] = field(converter=_walls)

    def __attrs_post_init__(self) -> None:
        check_start(WallIndex(self.walls), self.start)


def check_start(walls: WallIndex, start: Point) -> None:
    """Refuse a start that is on a wall, or that the walls do not enclose."""
    if walls.crashes(*start, *start):
        raise InputError(f"the start {start} lies on a wall")
    if not encloses(walls, *start):
        loose = ", ".join(map(str, islice(loose_ends(walls), MOST_LOOSE_ENDS)))
        hint = f" (these ends meet no other wall: {loose})" if loose else ""
        raise InputError(f"the walls do not enclose the start {start}; close the gap between them{hint}")


def with_checked_ends(track: Track, start: Point, finish: Segment) -> Track:
    """The same walls between ends that the caller has checked. `Track` would check every wall again."""
    other = copy(track)
    object.__setattr__(other, "start", start)
    object.__setattr__(other, "finish", finish)
    return other


def as_state(value: Any) -> State:
    """A user's `((x, y), (u, v))`, or a point at which the car stands."""
    position, velocity = _pair(value, "the start", "a state ((x, y), (u, v))")
    if not hasattr(position, "__len__"):
        return _start(value), (0, 0)
    u, v = (_whole(part, "the velocity", -MAX_SPEED, MAX_SPEED) for part in _pair(velocity, "the velocity", "(u, v)"))
    return _start(position), (u, v)


def as_finish(value: Any) -> Segment:
    """A user's finish line, or a point to stop at."""
    first, _ = _pair(value, "the goal", "a finish line [(x, y), (x, y)]")
    return _finish(value if hasattr(first, "__len__") else (value, value))
