"""The rules of Racetrack, on packed states.

A state is one word of four 16-bit fields, each offset to be non-negative: where the car came from (x - u and
y - v), u and v. The nine successors of a state all came from one point, so they differ only in u and v, and mostly
only in the last two bits of each. Those four bits go to the end of the word, where the store keeps such states
together. An action is `3 * (du + 1) + (dv + 1)`, which is also its bit in `WallIndex.crashing_moves`.
"""

from array import array
from typing import Any

from plansearch.engine.containers.vector import IntVector
from plansearch.engine.space import Evaluator, PackedSpace
from plansearch.errors import InputError
from plansearch.wording import brief

from .geometry.enclosure import separates, walls_off
from .geometry.walls import WallIndex
from .model import MAX_SPEED, Acceleration, Segment, State

OFFSET = 1 << 15
ACCELERATIONS = [Acceleration(du, dv) for du in (-1, 0, 1) for dv in (-1, 0, 1)]
# The order of successors breaks ties, and so decides which plan a greedy search finds.
COURSE_ORDER = array("i", [3 * (du + 1) + (dv + 1) for du in (0, -1, 1) for dv in (0, -1, 1)])


def packed(origin_x: int, origin_y: int, u: int, v: int) -> int:
    """The word of four fields that are already offset. From the top: origins, then speeds' high bits, then low bits."""
    return origin_y << 48 | origin_x << 32 | (v >> 2) << 18 | (u >> 2) << 4 | (v & 3) << 2 | u & 3


def origin_in(word: int, axis: int) -> int:
    """Where the car came from, on axis 0 (x) or 1 (y)."""
    field = word >> 32 + 16 * axis & 0xFFFF
    return field - OFFSET


def speed_in(word: int, axis: int) -> int:
    """u for axis 0, v for axis 1."""
    high_bits, low_bits = word >> 4 + 14 * axis & 0x3FFF, word >> 2 * axis & 3
    return (high_bits << 2 | low_bits) - OFFSET


class TrackSpace(PackedSpace):
    def __init__(self, start: State, finish: Segment, walls: WallIndex) -> None:
        PackedSpace.__init__(self, 1, near_bits=4)
        self.walls = walls
        self.set_ends(start, finish)

    def set_ends(self, start: State, finish: Segment) -> None:
        """Pose another problem among the same walls."""
        (self.start_x, self.start_y), (self.start_u, self.start_v) = start
        (self.finish_left, self.finish_bottom), (self.finish_right, self.finish_top) = sorted(finish)

    def start(self) -> int:
        return self._intern(self.start_x, self.start_y, self.start_u, self.start_v)

    def start_state(self) -> State:
        """The start, decoded."""
        return (self.start_x, self.start_y), (self.start_u, self.start_v)

    def finish(self) -> Segment:
        """The finish line, lower end first."""
        return (self.finish_left, self.finish_bottom), (self.finish_right, self.finish_top)

    def is_walled_off(self) -> bool:
        """Whether every curve from the start to the finish touches a wall."""
        return walls_off(self.walls, (self.start_x, self.start_y), self.finish())

    def is_beyond_walls(self, x: int, y: int) -> bool:
        """The same for a point that is on no wall. A search meets no such point, but a user may ask about any."""
        return not self.walls.crashes(x, y, x, y) and separates(self.walls, self.start_x, self.start_y, x, y)

    def is_goal(self, state: int) -> bool:
        return (
            self.speed(state, 0) == 0
            and self.speed(state, 1) == 0
            and self.finish_left <= self.position(state, 0) <= self.finish_right
            and self.finish_bottom <= self.position(state, 1) <= self.finish_top
        )

    def actions(self, state: int, out: IntVector) -> None:
        x, y = self.position(state, 0), self.position(state, 1)
        crashing = self.walls.crashing_moves(x, y, self.speed(state, 0), self.speed(state, 1))
        for rank in range(9):
            if not crashing >> COURSE_ORDER[rank] & 1:
                out.append(COURSE_ORDER[rank])

    def result(self, state: int, action: int) -> int:
        u, v = self.speed(state, 0) + action // 3 - 1, self.speed(state, 1) + action % 3 - 1
        return self._intern(self.position(state, 0) + u, self.position(state, 1) + v, u, v)

    def encode(self, state: Any) -> int:
        (x, y), velocity = state
        u, v = velocity or (MAX_SPEED, 0)  # a `Crash` is like a car that can never stop
        if max(abs(x) + abs(u), abs(y) + abs(v)) >= OFFSET - 1:
            raise InputError(f"the state {brief(state)} is far off any track")
        return self._intern(x, y, u, v)

    def decode(self, state: int) -> State:
        return (self.position(state, 0), self.position(state, 1)), (self.speed(state, 0), self.speed(state, 1))

    def label(self, state: int, action: int, child: int) -> tuple[Acceleration, float]:
        return ACCELERATIONS[action], 1

    def position(self, state: int, axis: int) -> int:
        """x for axis 0, y for axis 1."""
        return origin_in(self.store.words.items[state], axis) + self.speed(state, axis)

    def speed(self, state: int, axis: int) -> int:
        """u for axis 0, v for axis 1."""
        return speed_in(self.store.words.items[state], axis)

    def _intern(self, x: int, y: int, u: int, v: int) -> int:
        self.store.key[0] = packed(x - u + OFFSET, y - v + OFFSET, u + OFFSET, v + OFFSET)
        return self.store.intern()


class TrackEvaluator(Evaluator):
    """The base of Racetrack's heuristics, which see a state as four numbers."""

    def __init__(self, space: TrackSpace) -> None:
        self.space = space

    def restart(self) -> bool:
        """Unless it keeps tables, an evaluator reads the ends from the space each time."""
        return True

    def evaluate(self, state: int, parent: int, action: int) -> float:
        x, y = self.space.position(state, 0), self.space.position(state, 1)
        return self.estimate(x, y, self.space.speed(state, 0), self.space.speed(state, 1))

    def estimate(self, x: int, y: int, u: int, v: int) -> float:
        raise NotImplementedError
