"""Racetrack's heuristics by name, and the classic ones as plain functions too."""

from attrs import evolve

from plansearch.problems.heuristics import Heuristic

from ..space import TrackEvaluator, TrackSpace
from .classic import Distance, MoveCount, StoppingDistance, WallDistance
from .corners.racing_line import RacingLine
from .functions import h_edist, h_esdist, h_nmoves, h_walldist
from .regions.choice import moves_without_walls, region_bound, table_work

HEURISTICS = (
    Heuristic(
        "regions",
        "the moves that each axis needs, if it waits for the other at every corner",
        lambda _, space: region_bound(space),
        admissible=True,
        consistent=True,
        setup_work=table_work,
        first_bound=moves_without_walls,
    ),
    Heuristic(
        "corners",
        "the time of a drive round the corners of the shortest route, braking for those ahead",
        lambda _, space: RacingLine(space),
        safe=True,
        path_dependent=True,
        work=lambda space: 1000,
    ),
    Heuristic(
        "nmoves",
        "the moves needed if there were no walls",
        lambda _, space: MoveCount(space),
        admissible=True,
        consistent=True,
        function=h_nmoves,
    ),
    Heuristic(
        "edist",
        "the straight distance to the finish",
        lambda _, space: Distance(space),
        safe=True,
        function=h_edist,
    ),
    Heuristic(
        "esdist",
        "edist and the braking distance",
        lambda _, space: StoppingDistance(space),
        safe=True,
        function=h_esdist,
    ),
    Heuristic(
        "walldist",
        "the distance round the walls, cached for every point",
        lambda _, space: WallDistance(space),
        function=h_walldist,
    ),
)
DEFAULT = "regions"
FAST = "corners"


def _lucky(_: object, space: TrackSpace) -> TrackEvaluator:
    from ..steering import LuckyMoveCount

    return LuckyMoveCount(space)


def _careful(_: object, space: TrackSpace) -> TrackEvaluator:
    from ..steering import CarefulDrive, LuckyMoveCount

    points = (space.walls.right - space.walls.left) * (space.walls.top - space.walls.bottom)
    return CarefulDrive(space) if points <= 1 << 24 else LuckyMoveCount(space)  # its table has every point


# An error can carry the car further than a plan could go, so the claims of those above do not hold for it.
FOR_PLANS_ONLY = {name: f"{name} assumes a car without a steering error" for name in (DEFAULT, FAST)}
UNCERTAIN = (
    Heuristic("lucky", "the moves needed without walls, if every steering error helps", _lucky, admissible=True),
    Heuristic("careful", "the moves round the walls at a low speed", _careful, safe=True),
    *(evolve(each, admissible=False, consistent=False) for each in HEURISTICS if each.name not in FOR_PLANS_ONLY),
)
