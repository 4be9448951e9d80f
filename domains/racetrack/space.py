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

from .geometry.walls import WallIndex
from .model import Acceleration, Point, Segment, State

OFFSET = 1 << 15
ACCELERATIONS = [Acceleration(du, dv) for du in (-1, 0, 1) for dv in (-1, 0, 1)]
# The order of successors breaks ties, and so decides which plan a greedy search finds.
COURSE_ORDER = array("i", [3 * (du + 1) + (dv + 1) for du in (0, -1, 1) for dv in (0, -1, 1)])


class TrackSpace(PackedSpace):
    def __init__(self, start: Point, finish: Segment, walls: WallIndex) -> None:
        PackedSpace.__init__(self, 1, near_bits=4)
        self.start_x, self.start_y = start
        self.walls = walls
        (self.finish_left, self.finish_bottom), (self.finish_right, self.finish_top) = sorted(finish)

    def start(self) -> int:
        return self._intern(self.start_x, self.start_y, 0, 0)

    def finish(self) -> Segment:
        """The finish line, lower end first."""
        return (self.finish_left, self.finish_bottom), (self.finish_right, self.finish_top)

    def is_goal(self, state: int) -> bool:
        return (
            self.part(state, 2) == 0
            and self.part(state, 3) == 0
            and self.finish_left <= self.part(state, 0) <= self.finish_right
            and self.finish_bottom <= self.part(state, 1) <= self.finish_top
        )

    def actions(self, state: int, out: IntVector) -> None:
        x, y, u, v = self.part(state, 0), self.part(state, 1), self.part(state, 2), self.part(state, 3)
        crashing = self.walls.crashing_moves(x, y, u, v)
        for rank in range(9):
            if not crashing >> COURSE_ORDER[rank] & 1:
                out.append(COURSE_ORDER[rank])

    def result(self, state: int, action: int) -> int:
        u, v = self.part(state, 2) + action // 3 - 1, self.part(state, 3) + action % 3 - 1
        return self._intern(self.part(state, 0) + u, self.part(state, 1) + v, u, v)

    def encode(self, state: Any) -> int:
        (x, y), (u, v) = state
        if max(abs(x) + abs(u), abs(y) + abs(v)) >= OFFSET - 1:
            raise InputError(f"the state {brief(state)} is far off any track")
        return self._intern(x, y, u, v)

    def decode(self, state: int) -> State:
        return (self.part(state, 0), self.part(state, 1)), (self.part(state, 2), self.part(state, 3))

    def label(self, state: int, action: int, child: int) -> tuple[Acceleration, float]:
        return ACCELERATIONS[action], 1

    def part(self, state: int, index: int) -> int:
        """x, y, u or v, for the index 0, 1, 2 or 3."""
        word, axis = self.store.words.items[state], index & 1
        speed = (word >> 4 + 14 * axis & 0x3FFF) << 2 | word >> 2 * axis & 3
        origin = word >> 32 + 16 * axis & 0xFFFF
        return speed - OFFSET if index >= 2 else origin + speed - 2 * OFFSET

    def _intern(self, x: int, y: int, u: int, v: int) -> int:
        origin = (y - v + OFFSET) << 16 | (x - u + OFFSET)
        coarse, fine = (v + OFFSET >> 2) << 14 | u + OFFSET >> 2, (v & 3) << 2 | u & 3
        self.store.key[0] = origin << 32 | coarse << 4 | fine
        return self.store.intern()


class TrackEvaluator(Evaluator):
    """The base of Racetrack's heuristics, which see a state as four numbers."""

    def __init__(self, space: TrackSpace) -> None:
        self.space = space

    def evaluate(self, state: int, parent: int, action: int) -> float:
        x, y = self.space.part(state, 0), self.space.part(state, 1)
        return self.estimate(x, y, self.space.part(state, 2), self.space.part(state, 3))

    def estimate(self, x: int, y: int, u: int, v: int) -> float:
        raise NotImplementedError
