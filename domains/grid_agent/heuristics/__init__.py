"""The grid agent's heuristics by name."""

from plansearch.problems.heuristics import Heuristic

from ..space import FloorSpace
from .open_floor import Euclidean, WalksAndTurns
from .route import Route

WORK_PER_TILE = 100


def _sweep_work(space: FloorSpace) -> float:
    """`route` searches about a square with the start and a goal at its corners."""
    (x, y), (goal_x, goal_y) = space.floor.start, space.floor.goals[0]
    return WORK_PER_TILE * min(max(abs(goal_x - x), abs(goal_y - y)) ** 2, space.tiles.size)


DEFAULT = Heuristic(
    "route",
    "the cheapest walks round the obstacles, and the fewest turns",
    lambda _, space: Route(space),
    admissible=True,
    consistent=True,
    setup_work=_sweep_work,
)
WALKS = Heuristic(
    "walks",
    "the cheapest walks round the obstacles; the default with --slip",
    lambda _, space: Route(space, with_turns=False),
    admissible=True,
    consistent=True,
    setup_work=_sweep_work,
)
HEURISTICS = (
    DEFAULT,
    WALKS,
    Heuristic(
        "turns",
        "the walks and turns needed if nothing were blocked",
        lambda _, space: WalksAndTurns(space),
        admissible=True,
        consistent=True,
    ),
    Heuristic(
        "euclidean",
        "the straight distance to the goal",
        lambda _, space: Euclidean(space),
        admissible=True,
        consistent=True,
    ),
)


def _from_start(_: object, space: FloorSpace) -> Route:
    return Route(space, to_start=True)


FROM_START = Heuristic("route from the start", "`route`, backward", _from_start, admissible=True, consistent=True)
# A slip is a walk too, but it may save a turn.
SLIPPERY_HEURISTICS = tuple(each for each in HEURISTICS if each.name in ("walks", "euclidean"))
