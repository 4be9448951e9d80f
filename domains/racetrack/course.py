"""The function names of Dana Nau's course at the University of Maryland, so that students' files carry over."""

import sys
from collections.abc import Sequence
from typing import Any

from plansearch.errors import InputError
from plansearch.problems.heuristics import HeuristicChoice
from plansearch.searching import search
from plansearch.view.drawing import show
from plansearch.view.recording import Recording
from plansearch.view.terminal.text import verdict
from plansearch.wording import brief

from .domain import Racetrack
from .model import Segments, State, Track
from .space import ACCELERATIONS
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


def children(state: State, walls: Segments) -> list[State]:
    """The states that are one safe move away."""
    (x, y), (u, v) = state
    velocities = [(u + du, v + dv) for du, dv in ACCELERATIONS]
    return [((x + u, y + v), (u, v)) for u, v in velocities if not crash([(x, y), (x + u, y + v)], walls)]


def main(
    problem: Track | Sequence[Any],
    strategy: str,
    h: HeuristicChoice | None,
    verbose: int = 0,
    draw: int = 0,
    title: str = "",
) -> list[State] | None:
    """Solve `[start, finish, walls]` and return the list of states, or None. `draw=1` shows the picture."""
    if not isinstance(problem, Track) and len(problem) != 3:
        raise InputError(f"a problem is [start, finish, walls], not {brief(problem)}")
    track = problem if isinstance(problem, Track) else Track(*problem)
    recording = Recording()
    result = search(Racetrack(track), strategy, h, verbose=verbose, observer=[recording] if draw else [])
    if result.states is None:
        print(verdict(result), file=sys.stderr)
    if draw:
        show(result, recording, title)
    return None if result.states is None else list(result.states)
