"""Racetrack as a domain."""

from collections.abc import Sequence
from math import hypot
from typing import Any

from plansearch.engine.space import Space
from plansearch.errors import InputError
from plansearch.problems.heuristics import Heuristic
from plansearch.problems.packed import PackedDomain
from plansearch.problems.rules import Preserve
from plansearch.scene import Lines, Scene
from plansearch.strategies import Setup
from plansearch.wording import brief

from .fast import WEIGHTED_THEN_BEAMS
from .geometry.walls import WallIndex
from .heuristics import DEFAULT, FAST, HEURISTICS
from .model import Acceleration, Point, State, Track
from .space import TrackSpace
from .validator import accelerations_along, replay


class Racetrack(PackedDomain[State, Acceleration]):
    """Drive from rest at the start to rest on the finish line, in the fewest moves.

    A state is `((x, y), (u, v))`, and an action an `Acceleration`.
    """

    heuristics: Sequence[Heuristic] = HEURISTICS
    default_heuristic = DEFAULT
    fast = Setup(WEIGHTED_THEN_BEAMS, [FAST])
    unit_costs = True
    fixed = ("track",)

    def __init__(self, track: Track) -> None:
        if not isinstance(track, Track):
            raise InputError(f"Racetrack takes load(file) or Track(start, finish, walls), not {brief(track)}")
        self.track = track
        self.heuristic_arguments = (list(track.finish), [list(wall) for wall in track.walls])  # as in the course

    def space(self, preserve: Preserve, earlier: Space | None = None) -> TrackSpace:
        """The rules, compiled."""
        return TrackSpace(self.track.start, self.track.finish, WallIndex(self.track.walls))

    def validate(self, actions: Sequence[str]) -> float:
        """The number of moves of a legal plan. Raises `InvalidPlan` at the first move that fails."""
        return replay(self.track, actions)

    def actions_along(self, path: Sequence[Any]) -> list[Acceleration]:
        """The moves that pass through a list of points, or of states."""
        return accelerations_along(self.track, path)

    def describe(self, state: State) -> str:
        """A state in words."""
        return f"{state[0]} at velocity {state[1]}"

    def position(self, state: State) -> Point:
        """Where the car is."""
        return state[0]

    def scene(self) -> Scene:
        """The walls and the finish line; a plan is coloured by speed."""
        track = self.track
        xs, ys = zip(*(point for segment in (track.finish, *track.walls) for point in segment), strict=True)
        return Scene(
            lower=(min(xs), min(ys)),
            upper=(max(xs), max(ys)),
            start=track.start,
            lines=[Lines("wall", track.walls, "#30343a"), Lines("finish", [track.finish], "#1a9850", 5)],
            shade=lambda state: hypot(*state[1]),
            shade_label="speed",
        )
