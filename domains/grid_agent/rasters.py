"""The costs of a floor's tiles: from lists, from arrays, and from `.npy` files and images."""

from array import array
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from plansearch.errors import InputError
from plansearch.files import FilePath
from plansearch.wording import brief

MAX_SIDE = 8000
ARRAYS = (".npy", ".npz")  # of which the second is there to be refused by name
IMAGES = (".png", ".pgm", ".pbm", ".ppm", ".bmp", ".gif", ".tif", ".tiff", ".jpg", ".jpeg", ".webp")
RASTERS = (*ARRAYS, *IMAGES)
LOSSY = {"JPEG", "MPO", "WEBP", "jpeg", "tiff_jpeg", "webp"}  # Pillow's names of formats, and of a TIFF's compressions
TILE_COSTS = "a floor is rows of numbers, all of one length: what each tile costs, or 0 or inf if it is blocked"


class Rows(tuple[Sequence[float], ...]):
    """Checked costs, 0 where blocked: rows of bytes if all costs fit in one, and else arrays of doubles.

    Floors that differ only in start and goal share one, so that making them takes no look at the tiles.
    """

    @property
    def are_bytes(self) -> bool:
        return isinstance(self[0], bytes)

    @property
    def are_digits(self) -> bool:
        """Whether all costs are whole and at most 9, as in a text map."""
        return self.are_bytes and self.cost_range[1] <= 9

    @cached_property
    def cost_range(self) -> tuple[float, float]:
        """The least and the greatest cost of a free tile."""
        if not self.are_bytes:
            costs = self.to_numpy()
            return float(costs[costs > 0].min()), float(costs.max())
        kinds, rest = [], self.joined(b"").replace(b"\0", b"")
        while rest:
            kinds.append(rest[0])
            rest = rest.replace(rest[:1], b"")
        return min(kinds), max(kinds)

    def joined(self, separator: bytes) -> bytes:
        rows: Any = self
        return separator.join(rows)

    def to_numpy(self) -> Any:
        import numpy as np

        return np.frombuffer(self.joined(b""), np.uint8 if self.are_bytes else float).reshape(len(self), -1)


def as_rows(given: Any) -> Rows:
    """Any 2-D array of costs, copied and checked."""
    if isinstance(given, Rows):
        return given
    if hasattr(given, "__array__"):
        return _from_array(given)
    try:
        rows = [row if isinstance(row, bytes) else list(row) for row in given]
    except TypeError:
        raise InputError(TILE_COSTS) from None
    if not rows or any(len(row) != len(rows[0]) for row in rows):
        raise InputError("a floor needs rows, all of one length")
    _check_shape((len(rows), len(rows[0])))
    try:
        return Rows(map(bytes, rows))
    except (TypeError, ValueError):
        return _from_array([list(row) for row in rows])


def read_raster(file: FilePath) -> Rows:
    """The costs in a `.npy` file or an image."""
    return _from_array(_read_npy(file) if Path(file).suffix.lower() in ARRAYS else _read_image(file))


def _check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or 0 in shape:
        raise InputError(f"a floor needs rows and columns, not an array of the shape {shape}")
    if max(shape) > MAX_SIDE:
        raise InputError(f"the map is {shape[1]} by {shape[0]}; the limit is {MAX_SIDE} a side")


def _from_array(given: Any) -> Rows:
    import numpy as np

    try:
        cells = np.asanyarray(given)
        _check_shape(cells.shape)
        if cells.dtype.kind not in "biufO":
            raise InputError(f"{TILE_COSTS}; not {brief(cells.item(0))}")
        costs = np.array(np.ma.filled(cells, 0), dtype=float)  # a masked tile is blocked
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError):
        raise InputError(TILE_COSTS) from None
    if not (is_cost := costs >= 0).all():
        y, x = divmod(int(is_cost.argmin()), costs.shape[1])
        shown = "NaN" if np.isnan(costs[y, x]) else f"the negative cost {costs[y, x]:g}"
        raise InputError(f"the tile {x},{y} has {shown}; a cost is above 0, or 0 or inf if the tile is blocked")
    costs[costs == np.inf] = 0
    if costs.max() <= 255 and ((whole := costs.astype(np.uint8)) == costs).all():
        return Rows(row.tobytes() for row in whole)
    return Rows(array("d", row.tobytes()) for row in costs)


def _read_npy(file: FilePath) -> Any:
    from numpy.lib.format import open_memmap

    try:
        return open_memmap(file, "r")  # which reads the shape before the data, and never unpickles
    except Exception as error:  # a damaged header raises many kinds
        raise _unreadable("an array of numbers from numpy.save", error) from None


def _read_image(file: FilePath) -> Any:
    from PIL import Image

    try:
        with Image.open(file) as image:
            _check_shape(image.size[::-1])
            if LOSSY & {image.format, image.info.get("compression")}:
                raise InputError("a lossy image blurs black walls into grey, which is not blocked; save the map as PNG")
            if (layers := getattr(image, "n_frames", 1)) > 1:
                raise InputError(f"this file holds {layers} images; save the one that is the map by itself")
            return _costs_in(image)
    except Exception as error:  # as above
        raise _unreadable("an image", error) from None


def _costs_in(image: Any) -> Any:
    """White costs 1, half as bright costs 2, and black is blocked. A TIFF of floats or signed integers holds costs."""
    import numpy as np
    from PIL import Image

    if image.mode == "F" or (image.mode, image.format) == ("I", "TIFF"):
        return np.asarray(image)
    if image.mode.startswith("I"):
        white, levels = 65535, np.asarray(image)
        levels = np.where(levels == image.info.get("transparency", white), white, levels)
    else:
        paper = Image.new("RGBA", image.size, "white")
        white, levels = 255, np.asarray(Image.alpha_composite(paper, image.convert("RGBA")).convert("L"))
    return np.divide(white, levels, out=np.zeros(levels.shape), where=levels > 0, dtype=float)


def _unreadable(kind: str, error: Exception) -> Exception:
    is_clear = isinstance(error, InputError | MemoryError) or (isinstance(error, OSError) and error.errno)
    return error if is_clear else InputError(f"cannot read this as {kind} ({error})")
