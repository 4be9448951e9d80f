"""The rules of the grid agent, on packed states.

The tiles lie row by row in one array, inside a border of blocked ones, so that a step is an addition and needs
no test for the edge. A state is `8 * tile + heading`, with headings counted clockwise from north in eighths.
"""

from array import array
from typing import Any

from plansearch.engine import costs
from plansearch.engine.containers.vector import IntVector
from plansearch.engine.space import Evaluator, PackedSpace
from plansearch.errors import InputError
from plansearch.wording import brief

from .model import ACTIONS, HEADINGS, STEPS, Floor, State

WALK, LEFT, RIGHT = range(3)
DIAGONAL = 2**0.5


class FloorSpace(PackedSpace):
    def __init__(self, floor: Floor, headings: int, turn_cost: float) -> None:
        PackedSpace.__init__(self, 1, near_bits=4)
        self.floor = floor
        self.turn = 8 // headings
        self.turn_cost = turn_cost
        self.goal_x, self.goal_y = floor.goal
        self.goal_heading = HEADINGS.index(floor.goal_facing) if floor.goal_facing else -1
        self.stride = floor.width + 1
        border = bytes(self.stride + 1)
        self.tiles = bytearray(border + b"\0".join(floor.rows) + border)
        self.steps = array("i", [dx + dy * self.stride for dx, dy in STEPS])

    def start(self) -> int:
        return self.encode((*self.floor.start, self.floor.facing))

    def is_goal(self, state: int) -> bool:
        on_goal = self.tile(state) == self.tile_at(self.goal_x, self.goal_y)
        return on_goal and (self.goal_heading < 0 or self.goal_heading == self.heading(state))

    def actions(self, state: int, out: IntVector) -> None:
        if self.can_walk(self.tile(state), self.heading(state)):
            out.append(WALK)
        out.append(LEFT)
        out.append(RIGHT)

    def result(self, state: int, action: int) -> int:
        tile, heading = self.tile(state), self.heading(state)
        if action == WALK:
            return self._intern(tile + self.steps[heading], heading)
        return self._intern(tile, (heading + (self.turn if action == RIGHT else -self.turn)) & 7)

    def cost(self, state: int, action: int) -> float:
        if action != WALK:
            return self.turn_cost
        heading = self.heading(state)
        return self.entry_cost(self.tile(state) + self.steps[heading], heading)

    def can_walk(self, tile: int, heading: int) -> bool:
        return self._is_free(tile, heading) and (
            heading % 2 == 0 or (self._is_free(tile, heading - 1) and self._is_free(tile, heading + 1))
        )

    def entry_cost(self, tile: int, heading: int) -> float:
        return self.tiles[tile] * (DIAGONAL if heading % 2 else 1.0)

    def encode(self, state: Any) -> int:
        x, y, heading = state
        if not (0 <= x < self.floor.width and 0 <= y < self.floor.height and heading in HEADINGS[:: self.turn]):
            raise InputError(f"{brief(state)} is not a state of this floor")
        return self._intern(self.tile_at(x, y), HEADINGS.index(heading))

    def decode(self, state: int) -> State:
        return self.x(state), self.y(state), HEADINGS[self.heading(state)]

    def label(self, state: int, action: int, child: int) -> tuple[str, float]:
        return ACTIONS[action], costs.tidy(self.cost(state, action))

    def tile(self, state: int) -> int:
        return self.store.words.items[state] >> 3

    def heading(self, state: int) -> int:
        return self.store.words.items[state] & 7

    def x(self, state: int) -> int:
        return self.tile(state) % self.stride - 1

    def y(self, state: int) -> int:
        return self.tile(state) // self.stride - 1

    def tile_at(self, x: int, y: int) -> int:
        return (y + 1) * self.stride + x + 1

    def _is_free(self, tile: int, heading: int) -> bool:
        return self.tiles[tile + self.steps[heading & 7]] != 0

    def _intern(self, tile: int, heading: int) -> int:
        self.store.key[0] = 8 * tile + heading
        return self.store.intern()


class FloorEvaluator(Evaluator):
    """The base of the grid agent's heuristics, which see a state as its heading and the way to the goal."""

    def __init__(self, space: FloorSpace) -> None:
        self.space = space

    def evaluate(self, state: int, parent: int, action: int) -> float:
        dx, dy = self.space.goal_x - self.space.x(state), self.space.goal_y - self.space.y(state)
        return self.estimate(dx, dy, self.space.heading(state))

    def estimate(self, dx: int, dy: int, heading: int) -> float:
        raise NotImplementedError
