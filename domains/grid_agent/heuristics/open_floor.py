"""Estimates that picture the floor without obstacles."""

import math
from array import array
from functools import cache

from plansearch.engine.containers.vector import IntVector
from plansearch.engine.space import Evaluator

from ..space import FloorSpace

INFINITY = float("inf")
AT_GOAL = 16
HALF_TURN = 4


class FloorEvaluator(Evaluator):
    """The base of the grid agent's heuristics: the least `estimate` over the goals.

    One that looks `to_start` estimates the cost from the start instead. Played backward, that is a way to the start
    with every heading reversed.
    """

    def __init__(self, space: FloorSpace, to_start: bool = False) -> None:
        self.space, self.tiles, self.to_start = space, space.tiles, to_start
        self._reversal = HALF_TURN if to_start else 0
        self.ends = IntVector()  # x and y of each
        self.restart()

    def restart(self) -> bool:
        self.ends.size = 0
        for tile in (self.space.start_tile,) if self.to_start else self.space.goal_tiles:
            self.ends.append(self.tiles.x(tile))
            self.ends.append(self.tiles.y(tile))
        self.end_heading = (self.space.start_heading + HALF_TURN) % 8 if self.to_start else self.space.goal_heading
        return True

    def evaluate(self, state: int, parent: int, action: int) -> float:
        tile, heading = self.space.tile(state), (self.space.heading(state) + self._reversal) & 7
        x, y, least = self.tiles.x(tile), self.tiles.y(tile), INFINITY
        for index in range(0, self.ends.size, 2):
            least = min(least, self.estimate(self.ends.items[index] - x, self.ends.items[index + 1] - y, heading))
        return least

    def estimate(self, dx: int, dy: int, heading: int) -> float:
        """For one goal, which lies that far away."""
        raise NotImplementedError


class Euclidean(FloorEvaluator):
    """`euclidean`: the straight distance to the goal, scaled down if a tile costs less than 1."""

    def estimate(self, dx: int, dy: int, heading: int) -> float:
        return math.sqrt(dx * dx + dy * dy) * min(self.tiles.cheapest, 1.0)


class Turns(FloorEvaluator):
    """The least that the turns can cost.

    That depends only on the heading and on the *bearing* of the goal, counted clockwise from north in sixteenths:
    even along one of the eight headings, odd between two of them.
    """

    def restart(self) -> bool:
        FloorEvaluator.restart(self)
        self._turns = _table_of_turns(self.tiles.turn, self.end_heading)
        return True

    def estimate(self, dx: int, dy: int, heading: int) -> float:
        return self._turns[8 * _bearing(dx, dy) + heading] * self.space.turn_cost


class WalksAndTurns(Turns):
    """`turns`: the least that the walks can cost, plus the least that the turns can cost.

    Each part is exact for a problem in which the other kind of action is free, so the sum is consistent.
    """

    def estimate(self, dx: int, dy: int, heading: int) -> float:
        return self.tiles.open_floor_cost(dx, dy) + Turns.estimate(self, dx, dy, heading)


@cache
def _table_of_turns(turn: int, end_heading: int) -> "array[int]":
    return array("i", [_fewest_turns(turn, index % 8, index // 8, end_heading) for index in range(8 * (AT_GOAL + 1))])


def _fewest_turns(turn: int, heading: int, bearing: int, end_heading: int) -> int:
    """The headings of a route form an arc. That must hold the bearing, or span more than a half turn."""
    fewest = 16
    for left in range(0, 9, turn):
        for right in range(0, 9, turn):
            holds_bearing = (bearing - 2 * (heading - left)) % 16 <= 2 * (left + right)
            if bearing == AT_GOAL or holds_bearing or left + right > HALF_TURN:
                for end in range(-left, right + 1, turn):
                    if end_heading < 0 or end_heading == (heading + end) % 8:
                        fewest = min(fewest, 2 * (left + right) - abs(end))
    return fewest // turn


def _bearing(dx: int, dy: int) -> int:
    if dx == 0 and dy == 0:
        return AT_GOAL
    quarters = 0
    while dx < 0 or dy >= 0:  # turn it to lie from north up to east
        dx, dy = dy, -dx
        quarters += 1
    return 4 * quarters + (dx > 0) + (dx >= -dy) + (dx > -dy)
