"""A floor as the views see it."""

from plansearch.engine.routes.sweep import NO_NODE, Sweep
from plansearch.scene import Area, Scene, Tiles

from .model import BLOCKED, FLOOR, HEADINGS, PUDDLE, STEPS, Floor
from .space import FloorSpace

SHADES = ("#ffffff", "#eef5fb", "#d8e9f7", "#bcdaf1", "#9bc8e8", "#7db4dd", "#629fd0", "#4a88c0", "#3671ad")
WALL, WATER = ("blocked", "#30343a"), ("water", "#a5ded6")
NAMES = {FLOOR: "floor, ", PUDDLE: "puddle, "}
PALETTE = (WALL, *((f"{NAMES.get(cost, '')}cost {cost}", shade) for cost, shade in enumerate(SHADES, 1)))


def scene_of(floor: Floor) -> Scene:
    return Scene(
        lower=(-0.5, -0.5),
        upper=(floor.width - 0.5, floor.height - 0.5),
        start=floor.start,
        goal=floor.goal,
        tiles=_with_water(_shaded(floor), floor),
        y_down=True,
        heading=lambda state: STEPS[HEADINGS.index(state[2])],
        reachable=lambda: _reachable(floor),
    )


def _shaded(floor: Floor) -> Tiles:
    """Costs up to 9 have a shade each. Any others fall into ranges with about as many tiles in each."""
    if floor.rows.are_digits:
        return Tiles([bytes(row) for row in floor.rows], PALETTE, ["", *"123456789"])  # type: ignore[arg-type]
    import numpy as np

    costs = floor.rows.to_numpy()
    free = np.sort(costs[costs != BLOCKED])
    lows = np.unique(free)
    if len(lows) > len(SHADES):
        lows = np.unique(free[np.arange(len(SHADES)) * len(free) // len(SHADES)])
    highs = [*free[np.searchsorted(free, lows[1:]) - 1], free[-1]]
    labels = [
        f"cost {low:.4g}" + (f" to {high:.4g}" if high > low else "") for low, high in zip(lows, highs, strict=True)
    ]
    shades = [SHADES[index * (len(SHADES) - 1) // max(len(lows) - 1, 1)] for index in range(len(lows))]
    ranges = np.searchsorted(lows, costs, side="right").astype(np.uint8)
    marks = ["", *(label.removeprefix("cost ").replace(" to ", "–") for label in labels)]
    return Tiles([row.tobytes() for row in ranges], [WALL, *zip(labels, shades, strict=True)], marks)


def _with_water(tiles: Tiles, floor: Floor) -> Tiles:
    if floor.water is None:
        return tiles
    water = len(tiles.palette)
    rows = [
        bytes(water if is_water and shade else shade for shade, is_water in zip(*pair, strict=True))
        for pair in zip(tiles.rows, floor.water, strict=True)
    ]
    return Tiles(rows, [*tiles.palette, WATER], tiles.marks)


def _reachable(floor: Floor) -> Area:
    """A diagonal walk needs both tiles beside it, so eight headings reach no more than four."""
    import numpy as np

    space = FloorSpace(floor, 4, 0)
    sweep = Sweep(space.tiles)
    sweep.begin([space.start_tile], NO_NODE, False)
    sweep.finish()
    bordered = np.asarray(sweep.costs)[:-1].reshape(-1, space.tiles.stride)
    return Area(np.isfinite(bordered[1:-1, 1:]))
