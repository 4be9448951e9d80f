"""The costs of a floor's tiles, from lists and arrays."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from math import inf
from numbers import Integral, Real
from typing import Any

from plansearch.errors import InputError
from plansearch.wording import brief

MAX_SIDE = 8000
MAX_WHOLE_COST = 2**21  # a sum of these over all tiles is still exact
TILE_COSTS = "a floor is rows of numbers, all of one length: what each tile costs, or 0 or inf if it is blocked"
ZERO_IS_BLOCKED = (
    "0 in the array counts as blocked; to make it a cost, pass Floor(costs, ..., blocked=MASK), "
    "and for an occupancy grid Floor(grid == 0, ...)"
)


class Rows(tuple[Sequence[float], ...]):
    """Checked costs: rows of bytes if all costs fit in one, and else arrays of doubles.

    Floors that differ only in start and goal share one, so that making them takes no look at the tiles.
    """

    wall: float = 0  # what a blocked tile holds: inf if 0 is a cost
    had_zeros = False  # whether zeros in a user's array became walls. Other tools take them as free
    had_floats = False

    @property
    def are_bytes(self) -> bool:
        return isinstance(self[0], bytes)

    @property
    def are_digits(self) -> bool:
        """Whether all costs are whole and at most 9, as in a text map."""
        return self.are_bytes and self.cost_range[1] <= 9

    @cached_property
    def are_whole(self) -> bool:
        """Whether every sum of the costs is exact."""
        if self.are_bytes:
            return True
        costs = self.to_numpy()
        return self.cost_range[1] <= MAX_WHOLE_COST and bool((costs == costs.round()).all())

    @cached_property
    def cost_range(self) -> tuple[float, float]:
        """The least and the greatest cost of a free tile."""
        if not self.are_bytes:
            costs = self.to_numpy()
            free = costs[costs != self.wall]
            return float(free.min()), float(free.max())
        kinds, rest = [], self.joined(b"").replace(b"\0", b"")
        while rest:
            kinds.append(rest[0])
            rest = rest.replace(rest[:1], b"")
        return min(kinds), max(kinds)

    @property
    def hint(self) -> str:
        """To end a message about a blocked tile."""
        return f" ({ZERO_IS_BLOCKED})" if self.had_zeros else ""

    def joined(self, separator: bytes) -> bytes:
        rows: Any = self
        return separator.join(rows)

    def to_numpy(self) -> Any:
        import numpy as np

        return np.frombuffer(self.joined(b""), np.uint8 if self.are_bytes else float).reshape(len(self), -1)

    def with_costs(self, changes: Mapping[tuple[int, int], float]) -> "Rows":
        """A copy that shares the rows in which nothing changes."""
        costs = {tile: self._checked(tile, cost) for tile, cost in changes.items()}
        rows: list[Any] = list(self)
        if self.are_bytes and not all(cost <= 255 and cost == int(cost) for cost in costs.values()):
            rows = [array("d", row.tobytes()) for row in self.to_numpy().astype(float)]
        are_bytes = isinstance(rows[0], bytes)
        edited: dict[int, Any] = {y: (bytearray(rows[y]) if are_bytes else rows[y][:]) for y in {y for _, y in costs}}
        for (x, y), cost in costs.items():
            edited[y][x] = int(cost) if are_bytes else cost
        for y, row in edited.items():
            rows[y] = bytes(row) if are_bytes else row
        zeros = [cost for cost in changes.values() if cost == 0 == self.wall]
        had_floats = self.had_floats or not all(isinstance(zero, Integral) for zero in zeros)
        return _rows(rows, wall=self.wall, had_zeros=self.had_zeros or bool(zeros), had_floats=had_floats)

    def _checked(self, tile: tuple[int, int], cost: Any) -> float:
        if not (isinstance(cost, Real) and float(cost) >= 0):
            raise InputError(f"the tile {tile[0]},{tile[1]} is to cost {brief(cost)}; a cost is at least 0, or inf")
        return self.wall if float(cost) == inf else float(cost)


def as_rows(given: Any, blocked: Any = None) -> Rows:
    """Any 2-D array of costs, copied and checked. With a mask of what is `blocked`, 0 is a cost."""
    if isinstance(given, Rows):
        if blocked is None:
            return given
        costs = given.to_numpy().astype(float)
        costs[costs == given.wall] = inf
        return _from_array(costs, blocked)
    if hasattr(given, "__array__"):
        return _from_array(given, blocked)
    try:
        rows = [row if isinstance(row, bytes | bytearray) else list(row) for row in given]
    except TypeError:
        raise InputError(TILE_COSTS) from None
    if not rows or any(len(row) != len(rows[0]) for row in rows):
        raise InputError("a floor needs rows, all of one length")
    check_shape((len(rows), len(rows[0])))
    if blocked is None:
        with suppress(TypeError, ValueError):
            return _rows(map(bytes, rows), had_zeros=any(isinstance(row, list) and 0 in row for row in rows))
    return _from_array([list(row) for row in rows], blocked)


def _rows(rows: Iterable[Sequence[float]], **attributes: object) -> Rows:
    made = Rows(rows)
    vars(made).update(attributes)
    return made


def check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or 0 in shape:
        raise InputError(f"a floor needs rows and columns, not an array of the shape {shape}")
    if max(shape) > MAX_SIDE:
        raise InputError(f"the map is {shape[1]} by {shape[0]}; the limit is {MAX_SIDE} a side")


def _from_array(given: Any, blocked: Any) -> Rows:
    import numpy as np

    try:
        cells = np.asanyarray(given)
        check_shape(cells.shape)
        if cells.dtype.kind not in "biufO":
            raise InputError(f"{TILE_COSTS}; not {brief(cells.item(0))}")
        costs = np.array(np.ma.getdata(cells), dtype=float)
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError):
        raise InputError(TILE_COSTS) from None
    costs[np.ma.getmask(cells)] = inf
    if blocked is not None:
        costs[_as_mask(blocked, costs.shape)] = inf
    if not (is_cost := costs >= 0).all():
        y, x = divmod(int(is_cost.argmin()), costs.shape[1])
        shown = "NaN" if np.isnan(costs[y, x]) else f"the negative cost {costs[y, x]:g}"
        raise InputError(f"the tile {x},{y} has {shown}; a cost is at least 0, and inf blocks a tile")
    if blocked is not None:
        return _rows((array("d", row.tobytes()) for row in costs), wall=inf)
    origin = {"had_zeros": not costs.all(), "had_floats": cells.dtype.kind in "fO"}
    costs[costs == inf] = 0
    if costs.max() <= 255 and ((whole := costs.astype(np.uint8)) == costs).all():
        return _rows((row.tobytes() for row in whole), **origin)
    return _rows((array("d", row.tobytes()) for row in costs), **origin)


def _as_mask(given: Any, shape: tuple[int, ...]) -> Any:
    import numpy as np

    with suppress(ValueError):  # ragged rows
        if (mask := np.asarray(given)).shape == shape and (mask.dtype == bool or np.isin(mask, (0, 1)).all()):
            return mask.astype(bool)
    raise InputError(f"blocked must be true or false for each of the {shape[1]} by {shape[0]} tiles")
