"""Tiles as images."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgba_array

from plansearch.scene import Tiles

MAX_PIXELS_A_SIDE = 2048


def tile_image(tiles: Tiles) -> Any:
    """RGBA bytes, one pixel a tile; of a very large map, one pixel for every few."""
    step = -(-max(len(tiles.rows), len(tiles.rows[0])) // MAX_PIXELS_A_SIDE)
    colours = np.round(255 * to_rgba_array([colour for _, colour in tiles.palette])).astype(np.uint8)
    return colours[np.array([np.frombuffer(row, np.uint8)[::step] for row in tiles.rows[::step]])]


def tile_legend(tiles: Tiles) -> dict[str, str]:
    """The colour of each kind of tile that occurs."""
    return {
        label: colour for index, (label, colour) in enumerate(tiles.palette) if any(index in row for row in tiles.rows)
    }
