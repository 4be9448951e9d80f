"""The classic heuristics in the course's form, `h(state, finish, walls)`, for students' own to build on."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from ..geometry.walls import WallIndex
from ..model import Segment, Segments, State
from ..space import TrackEvaluator, TrackSpace
from .classic import Distance, MoveCount, StoppingDistance, WallDistance

Kind = Callable[[TrackSpace], TrackEvaluator]
Line = Sequence[Sequence[int]]


def h_edist(state: State, finish: Line, walls: Segments = ()) -> float:
    """The straight distance to the nearest point of the finish line. Not admissible."""
    return _estimate(Distance, state, finish, ())


def h_esdist(state: State, finish: Line, walls: Segments = ()) -> float:
    """`max(edist + b / 10, b)`, where b is the braking distance. Not admissible."""
    return _estimate(StoppingDistance, state, finish, ())


def h_walldist(state: State, finish: Line, walls: Segments) -> float:
    """The distance round the walls, with terms for braking. The first call on a track fills a cache."""
    return _estimate(WallDistance, state, finish, walls)


def h_nmoves(state: State, finish: Line, walls: Segments = ()) -> int:
    """The exact number of moves to stop on the finish line if there were no walls. Admissible."""
    return int(_estimate(MoveCount, state, finish, ()))


def _estimate(kind: Kind, state: State, finish: Line, walls: Segments) -> float:
    (x, y), (u, v) = state
    line, *others = (((ax, ay), (bx, by)) for (ax, ay), (bx, by) in (finish, *walls))
    return _evaluator(kind, line, tuple(others)).estimate(x, y, u, v)


@lru_cache(maxsize=8)
def _evaluator(kind: Kind, finish: Segment, walls: tuple[Segment, ...]) -> TrackEvaluator:
    return kind(TrackSpace((finish[0], (0, 0)), finish, WallIndex(walls)))
