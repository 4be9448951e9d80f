"""Where the tiles of a ROS map lie in the world."""

from math import cos, floor, isfinite, sin
from typing import Any

from attrs import field, frozen

from plansearch.errors import InputError

from .margin import Margin

DIGITS = 9  # past these, metres and tiles hold only the noise of binary fractions


@frozen
class Frame:
    """`origin` is the lower left corner of the image in metres, and `yaw` turns the image anticlockwise about it.

    Tiles count as on any floor, from the top left, while y in metres grows upwards.
    """

    width: int
    height: int
    resolution: float  # metres a tile
    origin: tuple[float, float]
    yaw: float
    notes: tuple[str, ...] = ()
    is_unknown: Any = field(default=False, eq=False, repr=False)  # for pictures, an array of booleans
    margin: Margin | None = field(default=None, eq=False, repr=False)

    def tile_at(self, x: float, y: float, role: str = "point") -> tuple[int, int]:
        dx, dy = (float(x) - self.origin[0]) / self.resolution, (float(y) - self.origin[1]) / self.resolution
        right = round(dx * cos(self.yaw) + dy * sin(self.yaw), DIGITS)
        up = round(dy * cos(self.yaw) - dx * sin(self.yaw), DIGITS)
        if not (isfinite(right + up) and 0 <= right < self.width and 0 <= up < self.height):
            corners = self.metres(-0.5, self.height - 0.5), self.metres(self.width - 0.5, -0.5)
            span = " and ".join(f"{a:g},{b:g}" for a, b in corners)
            raise InputError(f"the {role} {float(x):g},{float(y):g} is off the map, whose corners are {span} in metres")
        return floor(right), self.height - 1 - floor(up)

    def metres(self, x: float, y: float) -> tuple[float, float]:
        right, up = (x + 0.5) * self.resolution, (self.height - y - 0.5) * self.resolution
        return (
            round(self.origin[0] + right * cos(self.yaw) - up * sin(self.yaw), DIGITS),
            round(self.origin[1] + right * sin(self.yaw) + up * cos(self.yaw), DIGITS),
        )
