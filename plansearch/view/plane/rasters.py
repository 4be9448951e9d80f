"""Tiles and areas as images."""

from typing import Any

import numpy as np
from matplotlib.colors import to_hex, to_rgba_array

from plansearch.scene import Area, Tiles
from plansearch.view.recording import Recording
from plansearch.view.style import EXPLORED_OPACITY, EXPLORED_TILE

MAX_PIXELS_A_SIDE = 2048


def tile_image(tiles: Tiles) -> Any:
    """RGBA bytes, one pixel a tile; of a very large map, one pixel for every few."""
    step = -(-max(len(tiles.rows), len(tiles.rows[0])) // MAX_PIXELS_A_SIDE)
    colours = np.round(255 * to_rgba_array([colour for _, colour in tiles.palette])).astype(np.uint8)
    return colours[np.array([np.frombuffer(row, np.uint8)[::step] for row in tiles.rows[::step]])]


def area_image(area: Area, colour: str) -> tuple[Any, tuple[float, float, float, float]]:
    """RGBA bytes, and the least x and y that they cover with their width and height.

    On a very large area a pixel stands for a few squares, and is filled if any is.
    """
    mask = np.array([np.frombuffer(row, np.uint8) if isinstance(row, bytes | bytearray) else row for row in area.mask])
    step = -(-max(mask.shape) // MAX_PIXELS_A_SIDE)
    for axis in (0, 1):
        mask = np.logical_or.reduceat(mask, range(0, mask.shape[axis], step), axis)
    image = np.full((*mask.shape, 4), np.round(255 * to_rgba_array(colour)[0]), np.uint8)
    image[~mask, 3] = 0
    return image, (area.origin[0] - 0.5, area.origin[1] - 0.5, step * mask.shape[1], step * mask.shape[0])


def tile_legend(tiles: Tiles) -> dict[str, str]:
    """The colour of each kind of tile that occurs."""
    return {
        label: colour for index, (label, colour) in enumerate(tiles.palette) if any(index in row for row in tiles.rows)
    }


def explored_colours(tiles: Tiles, recording: Recording) -> list[str]:
    """The colours that the explored tiles take, as each kind shows through."""
    size = recording.cell_size
    kinds = {
        kind
        for x, y in recording.cells
        for row in tiles.rows[y * size : (y + 1) * size]
        for kind in row[x * size : (x + 1) * size]
    }
    below = to_rgba_array([tiles.palette[kind][1] for kind in sorted(kinds)])
    return [to_hex(each) for each in below + EXPLORED_OPACITY * (to_rgba_array(EXPLORED_TILE) - below)]
