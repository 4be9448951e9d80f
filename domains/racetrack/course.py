"""The function names of Dana Nau's course at the University of Maryland, so that students' files carry over."""

import sys
from collections.abc import Sequence
from os import PathLike
from typing import Any

from plansearch.errors import InputError
from plansearch.files import FilePath
from plansearch.problems.heuristics import HeuristicChoice
from plansearch.searching import search
from plansearch.view.terminal.text import verdict
from plansearch.wording import brief

from .domain import Racetrack
from .model import Segments, State, Track
from .validator import touches_any

Edge = Sequence[Sequence[float]]


def intersect(edge: Edge, other: Edge) -> bool:
    """Whether two segments share a point.

    >>> intersect([(0, 0), (1, 1)], [(0, 1), (1, 0)])
    True
    """
    return crash(edge, [other])


def crash(move: Edge, walls: Sequence[Edge]) -> bool:
    """Whether the segment `move` shares a point with any wall. Coordinates may be floats here."""
    return touches_any(move, walls)


def next_states(state: State, walls: Segments) -> list[State]:
    """The states that are one safe move away."""
    (x, y), (u, v) = state
    velocities = [(u + du, v + dv) for du in (0, -1, 1) for dv in (0, -1, 1)]
    return [((x + u, y + v), (u, v)) for u, v in velocities if not crash([(x, y), (x + u, y + v)], walls)]


children = next_states  # the course has used both names


def goal_test(state: State, f_line: Edge) -> bool:
    """Whether the car stands on the finish line."""
    position, velocity = state
    return tuple(velocity) == (0, 0) and intersect([position, position], f_line)


def main(
    problem: Track | Sequence[Any],
    strategy: str,
    h: HeuristicChoice | None = None,
    verbose: int = 0,
    draw: int | FilePath = 0,
    title: str = "",
) -> list[State] | None:
    """Solve `[start, finish, walls]`, which may begin with a title, and return the list of states, or None.

    `draw=1` shows the picture, and `draw=FILE` writes it. The strategy "none" only draws the track.
    """
    from plansearch.view import drawing
    from plansearch.view.recording import Recording

    own_title, track = _titled_track(problem)
    domain, recording, title = Racetrack(track), Recording(), title or own_title
    if isinstance(draw, str | PathLike):
        drawing.check_drawing_file(draw)
    result = None
    if not (isinstance(strategy, str) and strategy.lower() == "none"):
        result = search(domain, strategy, h, verbose=verbose, observer=[recording] if draw else [])
        if result.states is None:
            print(verdict(result), file=sys.stderr)
    shown = domain if result is None else result
    if isinstance(draw, str | PathLike):
        drawing.draw(shown, draw, recording=recording, title=title)
    elif draw:
        drawing.show(shown, recording, title)
    return None if result is None or result.states is None else list(result.states)


def _titled_track(problem: Track | Sequence[Any]) -> tuple[str, Track]:
    match problem:
        case Track():
            return "", problem
        case [str(title), start, finish, walls]:
            return title, Track(start, finish, walls)
        case [start, finish, walls]:
            return "", Track(start, finish, walls)
    raise InputError(f"a problem is [start, finish, walls], perhaps after a title, not {brief(problem)}")
