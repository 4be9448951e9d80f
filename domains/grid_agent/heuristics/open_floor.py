"""Estimates that picture the floor without obstacles."""

import math

from plansearch.engine.containers.vector import ints

from ..space import FloorEvaluator, FloorSpace

AT_GOAL = 16
DIAGONAL_EXTRA = 2**0.5 - 1


class Euclidean(FloorEvaluator):
    """`euclidean`: the straight distance to the goal."""

    def estimate(self, dx: int, dy: int, heading: int) -> float:
        return math.sqrt(dx * dx + dy * dy)


class WalksAndTurns(FloorEvaluator):
    """`turns`: the least that the walks can cost, plus the least that the turns can cost.

    Each part is exact for a problem in which the other kind of action is free, so the sum is consistent. The
    turns depend only on the heading and on the *bearing* of the goal, counted clockwise from north in sixteenths:
    even along one of the eight headings, odd between two of them.
    """

    def __init__(self, space: FloorSpace) -> None:
        FloorEvaluator.__init__(self, space)
        tiles = b"".join(space.floor.rows)
        self._cheapest_tile = next(cost for cost in range(1, 10) if cost in tiles)
        self._turns = ints(8 * (AT_GOAL + 1))
        for index in range(8 * (AT_GOAL + 1)):
            self._turns[index] = self._fewest_turns(index % 8, index // 8)

    def estimate(self, dx: int, dy: int, heading: int) -> float:
        longer, shorter = max(abs(dx), abs(dy)), min(abs(dx), abs(dy))
        walks = longer + shorter * (DIAGONAL_EXTRA if self.space.turn == 1 else 1.0)
        return walks * self._cheapest_tile + self.turning_cost(dx, dy, heading)

    def turning_cost(self, dx: int, dy: int, heading: int) -> float:
        return self._turns[8 * _bearing(dx, dy) + heading] * self.space.turn_cost

    def _fewest_turns(self, heading: int, bearing: int) -> int:
        """The headings of a route form an arc. That must hold the bearing, or span more than a half turn."""
        turn, fewest = self.space.turn, 16
        for left in range(0, 9, turn):
            for right in range(0, 9, turn):
                if (
                    bearing == AT_GOAL
                    or left + right > 4
                    or (bearing - 2 * (heading - left)) % 16 <= 2 * (left + right)
                ):
                    for end in range(-left, right + 1, turn):
                        if self.space.goal_heading < 0 or self.space.goal_heading == (heading + end) % 8:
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
