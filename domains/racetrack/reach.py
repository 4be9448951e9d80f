"""Where a car can get to, and why not to the finish."""

from plansearch.engine.containers.vector import IntVector
from plansearch.scene import Area

from .geometry.walls import WallIndex
from .heuristics.regions.partition import Regions
from .space import TrackSpace

MAX_POINTS = 1 << 24  # 4,096 a side
MAX_STATES = 200_000


def why_no_plan(space: TrackSpace) -> str:
    """The cause, once a search has proved that there is no plan."""
    _, velocity = space.start_state()
    if is_blocked(space.walls, space.finish()):
        return "The finish is walled off: each of its points lies on a wall, or outside the walls."
    if space.is_walled_off():
        return "The finish is walled off: every way to it from the start touches a wall."
    if velocity != (0, 0):
        return f"The finish is not walled off, but from the velocity {velocity} no moves reach it without a crash."
    return "The finish is not walled off, but no straight moves between grid points fit through the gaps on the way."


def is_blocked(walls: WallIndex, finish: tuple[tuple[int, int], tuple[int, int]]) -> bool:
    """Whether every point of a finish line is on a wall, or not inside the walls' bounding box."""
    (left, bottom), (right, top) = finish
    xs = range(max(left, walls.left + 1), min(right + 1, walls.right))
    ys = range(max(bottom, walls.bottom + 1), min(top + 1, walls.top))
    return all(walls.crashes(x, y, x, y) for x in xs for y in ys)


def reachable_area(space: TrackSpace) -> Area | None:
    """Grid points that the car can reach; None on a track that is too large.

    They are those of the first states of a breadth-first search, and all to which a car at rest among those can creep.
    So only a slit that is far from the start of a large track can hide any.
    """
    import numpy as np

    walls = space.walls
    if (walls.right - walls.left + 1) * (walls.top - walls.bottom + 1) > MAX_POINTS:
        return None
    state, actions = space.start(), IntVector()
    while state < space.size() < MAX_STATES:
        actions.size = 0
        space.actions(state, actions)
        for action in actions.to_array():
            space.result(state, action)
        state += 1
    xs, ys, us, vs = np.array([(*point, *velocity) for point, velocity in map(space.decode, range(space.size()))]).T
    xs, ys, at_rest = xs - walls.left, ys - walls.bottom, (us == 0) & (vs == 0)
    rooms = Regions(walls, [])  # without corners, only walls divide the regions
    owners = np.asarray(rooms.owners).reshape(rooms.columns, rooms.rows)
    mask = np.isin(owners, np.unique(owners[xs[at_rest], ys[at_rest]]))
    mask[xs, ys] = True
    return Area(mask.T, (walls.left, walls.bottom))
