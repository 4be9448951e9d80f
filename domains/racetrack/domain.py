"""Racetrack as a domain."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from math import hypot
from typing import TYPE_CHECKING, Any

from plansearch.engine.space import Space
from plansearch.errors import InputError
from plansearch.problems.heuristics import Heuristic
from plansearch.problems.packed import PackedDomain
from plansearch.problems.rules import Preserve, Rules
from plansearch.problems.uncertain import MayBeUncertain
from plansearch.result import Stats
from plansearch.scene import Lines, Scene
from plansearch.strategies import Setup
from plansearch.wording import brief

from .fast import WEIGHTED_THEN_BEAMS
from .geometry.walls import WallIndex
from .heuristics import DEFAULT, FAST, FOR_PLANS_ONLY, HEURISTICS, UNCERTAIN
from .model import (
    Acceleration,
    Crash,
    Point,
    State,
    Track,
    as_finish,
    as_state,
    as_steering_error,
    check_start,
    with_checked_ends,
)
from .reach import is_blocked, reachable_area, why_no_plan
from .space import ACCELERATIONS, TrackSpace
from .validator import accelerations_along, landings, replay

if TYPE_CHECKING:
    from plansearch.engine.choices import Choices


class Racetrack(MayBeUncertain, PackedDomain[State, Acceleration]):
    """Drive from rest at the start to rest on the finish line, in the fewest moves.

    A state is `((x, y), (u, v))`, and an action an `Acceleration`. With a `steering_error` the problem is one for
    `policy`, and a run may end in a `Crash`.
    """

    heuristics: Sequence[Heuristic] = HEURISTICS
    default_heuristic = DEFAULT
    fast = Setup(WEIGHTED_THEN_BEAMS, [FAST], improving=[FAST, "nmoves"])
    opening = 12  # its states are cheap, and seekers must first find their way round the corners
    unit_costs = True
    fixed = ("track", "velocity", "steering_error")

    def __init__(self, track: Track, steering_error: float = 0) -> None:
        if not isinstance(track, Track):
            raise InputError(f"Racetrack takes load(file) or Track(start, finish, walls), not {brief(track)}")
        self.track, self.steering_error = track, as_steering_error(steering_error)
        if self.is_uncertain:
            self.heuristics, self.default_heuristic, self.refusals = UNCERTAIN, "lucky", FOR_PLANS_ONLY
            self.fast_heuristic = "careful"
        self.velocity: Point = (0, 0)  # at the start; `with_ends` may give another
        self._last_start = track.start
        self.heuristic_arguments = (list(track.finish), [list(wall) for wall in track.walls])  # as in the course

    def space(self, preserve: Preserve, earlier: Space | None = None) -> TrackSpace:
        """The rules, compiled."""
        start = self.track.start, self.velocity
        if not isinstance(earlier, TrackSpace):
            return TrackSpace(start, self.track.finish, WallIndex(self.track.walls))
        earlier.set_ends(start, self.track.finish)
        return earlier

    @property
    def is_uncertain(self) -> bool:
        """Whether the car has a steering error."""
        return self.steering_error > 0

    def choices(self) -> "Choices":
        """The rules of the unreliable car, compiled."""
        from .steering import SteeringChoices

        return SteeringChoices(self.space(Preserve.STATES), self.steering_error)

    def actions(self, state: State | Crash) -> list[Acceleration]:
        """All nine moves, however reckless, unless the car has crashed."""
        return [] if state[1] is None else list(ACCELERATIONS)

    def outcomes(self, state: State, action: Acceleration) -> Iterator[tuple[float, State | Crash, int]]:
        """Yield `(probability, next_state, cost)`, by a statement of the rules that shares nothing with `choices`."""
        if action not in self.actions(state):
            raise InputError(f"the action {brief(action)} does not apply in the state {brief(state)}")
        return iter(landings(self.track, self.steering_error, state, action))

    def with_ends(self, start: Any, goal: Any) -> Rules:
        """The same walls, from another state or to another finish line."""
        if callable(goal):
            return Rules.with_ends(self.with_ends(start, None), None, goal)
        position, velocity = (self.track.start, self.velocity) if start is None else as_state(start)
        finish = self.track.finish if goal is None else as_finish(goal)
        if self._walls.crashes(*self._last_start, *position):  # else the walls enclose this one too
            check_start(self._walls, position)
        self._last_start = position
        if goal is not None and is_blocked(self._walls, finish):
            raise InputError(f"the finish line from {finish[0]} to {finish[1]} lies on a wall, or off the track")
        other = copy(self)
        arguments = list(finish), self.heuristic_arguments[1]
        track = with_checked_ends(self.track, position, finish)
        vars(other).update(track=track, velocity=velocity, heuristic_arguments=arguments)
        return other

    def explain(self, proof: Stats) -> Iterator[str]:
        """Whether the finish is walled off."""
        yield why_no_plan(self.space(Preserve.STATES))

    def validate(self, actions: Sequence[str]) -> float:
        """The number of moves of a legal plan. Raises `InvalidPlan` at the first move that fails."""
        return replay(self.track, actions, self.velocity)

    def actions_along(self, path: Sequence[Any]) -> list[Acceleration]:
        """The moves that pass through a list of points, or of states."""
        return accelerations_along(self.track, path, self.velocity)

    def describe(self, state: State | Crash) -> str:
        """A state in words."""
        return f"a crash on the way to {state[0]}" if state[1] is None else f"{state[0]} at velocity {state[1]}"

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
            shade=lambda state: hypot(*state[1] or (0, 0)),
            shade_label="speed",
            reachable=lambda: reachable_area(self.space(Preserve.STATES)),
        )

    @cached_property
    def _walls(self) -> WallIndex:
        return WallIndex(self.track.walls)
