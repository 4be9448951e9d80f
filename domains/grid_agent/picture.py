"""A floor as the views see it."""

from typing import Any

from attrs import evolve

from plansearch.engine.costs import MAX_COST
from plansearch.engine.routes.sweep import NO_NODE, Sweep
from plansearch.scene import Area, Ruler, Scale, Scene, Tiles

from .frame import Frame
from .model import FLOOR, HEADINGS, PUDDLE, STEPS, Floor
from .routes import straightened
from .space import FloorSpace

SHADES = ("#ffffff", "#eef5fb", "#d8e9f7", "#bcdaf1", "#9bc8e8", "#7db4dd", "#629fd0", "#4a88c0", "#3671ad")
WALL, WATER = ("blocked", "#30343a"), ("water", "#a5ded6")
UNKNOWN, MARGIN = ("unknown", "#a9aeb5"), ("within the radius", "#e4dff0")
NAMES = {FLOOR: "floor, ", PUDDLE: "puddle, "}
PALETTE = (WALL, *((f"{NAMES.get(cost, '')}cost {cost}", shade) for cost, shade in enumerate(SHADES, 1)))
WIDEST_LINEAR_SCALE = 200  # the greatest cost over the least
MOST_LISTED_COSTS = 4


def scene_of(floor: Floor) -> Scene:
    return Scene(
        lower=(-0.5, -0.5),
        upper=(floor.width - 0.5, floor.height - 0.5),
        start=floor.start,
        goal=floor.goal,
        tiles=_tiles(floor),
        y_down=True,
        heading=lambda state: STEPS[HEADINGS.index(state[2])],
        reachable=lambda: _reachable(floor),
        waypoints=lambda states: straightened(floor, states),
        rulers=_rulers(floor.frame) if floor.frame else None,
    )


def _tiles(floor: Floor) -> Tiles:
    """Blocked tiles are of kind 0. Whole costs up to 9 have a shade each."""
    import numpy as np

    tiles = Tiles(floor.rows.to_numpy(), PALETTE, ["", *"123456789"]) if floor.rows.are_digits else _shaded(floor)
    is_wall = np.equal(tiles.rows, 0)
    if floor.water is not None:
        tiles = _with_kind(tiles, WATER, (floor.water.to_numpy() > 0) & ~is_wall)
    if floor.frame is not None:
        if margin := floor.frame.margin:
            tiles = _with_kind(tiles, MARGIN, is_wall & ~margin.is_occupied)
        tiles = _with_kind(tiles, UNKNOWN, floor.frame.is_unknown & is_wall)
    return tiles


def _shaded(floor: Floor) -> Tiles:
    """A kind for each cost as it is written, on a continuous scale."""
    import numpy as np

    costs, (low, high) = floor.rows.to_numpy(), floor.rows.cost_range
    is_free, low, high = costs != floor.rows.wall, min(low, MAX_COST), min(high, MAX_COST)
    values, kinds = np.unique(_rounded(costs[is_free].astype(float)), return_inverse=True)
    rows = np.zeros(costs.shape, np.min_scalar_type(len(values) + 4))
    rows[is_free] = kinds + 1
    scale = Scale("cost", low, high, SHADES, is_logarithmic=low > 0 and high / low > WIDEST_LINEAR_SCALE)
    spread = np.log if scale.is_logarithmic else np.asarray
    places = np.interp(spread(values), spread([low, high]), [0, len(SHADES) - 1 if high > low else 0])
    stops = np.array([list(bytes.fromhex(shade[1:])) for shade in SHADES])
    channels = np.array([np.interp(places, range(len(SHADES)), channel) for channel in stops.T]).T.round()
    shades = ["#" + bytes(colour).hex() for colour in channels.astype(np.uint8)]
    marks, are_few = [f"{value:g}" for value in values], len(values) <= MOST_LISTED_COSTS
    labels = [f"cost {mark}" if are_few else "" for mark in marks]
    return Tiles(rows, [WALL, *zip(labels, shades, strict=True)], ["", *marks], None if are_few else scale)


def _rounded(costs: Any) -> Any:
    """To three digits, or to a whole number of up to five."""
    import numpy as np

    exponents = np.floor(np.log10(costs, out=np.zeros_like(costs), where=costs > 0)).clip(-300, 300)
    steps = 10 ** np.where(exponents < 5, np.minimum(exponents - 2, 0), exponents - 2)
    return np.round(costs / steps) * steps


def _with_kind(tiles: Tiles, entry: tuple[str, str], where: Any) -> Tiles:
    import numpy as np

    rows = np.where(where, len(tiles.palette), tiles.rows)
    return evolve(tiles, rows=rows, palette=[*tiles.palette, entry], marks=[*tiles.marks, ""])


def _rulers(frame: Frame) -> tuple[Ruler, Ruler]:
    """The picture keeps the image upright, so on a turned map the axes are not those of the world."""
    step = frame.resolution
    if frame.yaw:
        return Ruler("metres from the origin, along the image", step / 2, step), Ruler(
            "", (frame.height - 0.5) * step, -step
        )
    x, y = frame.metres(0, 0)
    return Ruler("x in metres", x, step), Ruler("y in metres", y, -step)


def _reachable(floor: Floor) -> Area:
    """A diagonal walk needs both tiles beside it, so eight headings reach no more than four."""
    import numpy as np

    space = FloorSpace(floor, 4, 0)
    sweep = Sweep(space.tiles)
    sweep.begin([space.start_tile], NO_NODE, False)
    sweep.finish()
    bordered = np.asarray(sweep.costs)[:-1].reshape(-1, space.tiles.stride)
    return Area(np.isfinite(bordered[1:-1, 1:]))
