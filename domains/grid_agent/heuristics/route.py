"""The default heuristic, which knows the obstacles and the tile costs."""

import math

from plansearch.engine.containers.buckets import BucketQueue
from plansearch.engine.containers.vector import filled
from plansearch.engine.limits import budget

from ..space import FloorSpace
from .open_floor import WalksAndTurns

INFINITY = float("inf")


class Route(WalksAndTurns):
    """`route`: as `turns`, but with the true cost of the walks if turning were free.

    That comes from Dijkstra's algorithm over tiles, without headings, backward from the goal. It pauses as soon as
    the tile in question is settled, so a short trip on a large map stays cheap. No step costs less than 1, so the
    tiles whose costs have the same whole part cannot improve each other, and share a bucket.
    """

    def __init__(self, space: FloorSpace) -> None:
        WalksAndTurns.__init__(self, space)
        self._costs = filled("d", len(self.space.tiles), INFINITY)
        self._settled = filled("B", len(self.space.tiles))
        self._queue = BucketQueue()
        self._lower(self.space.tile_at(space.goal_x, space.goal_y), 0.0)

    def evaluate(self, state: int, parent: int, action: int) -> float:
        tile = self.space.tile(state)
        while not self._settled[tile] and (nearest := self._queue.pop()) >= 0:
            if not self._settled[nearest]:
                self._settle(nearest)
        dx, dy = self.space.goal_x - self.space.x(state), self.space.goal_y - self.space.y(state)
        walks: float = self._costs[tile]
        return walks + self.turning_cost(dx, dy, self.space.heading(state))

    def _settle(self, tile: int) -> None:
        budget.tick()
        self._settled[tile] = True
        for index in range(8 // self.space.turn):
            heading = index * self.space.turn
            if self.space.can_walk(tile, heading):  # and so the other way too
                self._lower(tile + self.space.steps[heading], self._costs[tile] + self.space.entry_cost(tile, heading))

    def _lower(self, tile: int, cost: float) -> None:
        if cost < self._costs[tile]:
            self._costs[tile] = cost
            self._queue.push(tile, math.floor(cost), 0.0)
