"""The tiles of a floor and the walks between them, without headings.

The tiles lie row by row in one array, inside a border of blocked ones, so that a step is an addition and needs no test
for the edge. Headings count clockwise from north in eighths.
"""

from array import array

from plansearch.engine.costs import MAX_COST
from plansearch.engine.limits import budget
from plansearch.engine.routes.network import Neighbours, Network

from .model import STEPS, Floor
from .rasters import Rows

DIAGONAL = 2**0.5
DEAREST = MAX_COST
BLOCKED, LAND, WATER = range(3)


class TileNetwork(Network):
    def __init__(self, floor: Floor, headings: int) -> None:
        self.turn = 8 // headings
        self.stride = floor.width + 1
        self.steps = array("i", [dx + dy * (floor.width + 1) for dx, dy in STEPS])
        cheapest, dearest = floor.rows.cost_range
        self.cheapest = min(cheapest, DEAREST)
        self._are_bytes = floor.rows.are_bytes
        if self._are_bytes:
            self._whole_costs = self._bordered(floor.rows, 1)
        else:
            self._real_costs = memoryview(self._bordered(floor.rows, 8)).cast("d")
        size = (floor.height + 2) * self.stride + 1
        Network.__init__(self, size, headings, True, cheapest == dearest, self._are_bytes and headings == 4)
        self._terrain = bytearray(self.size) if floor.water is None else self._bordered(floor.water, 1)
        for tile in range(self.size):
            self._terrain[tile] = BLOCKED if self._cost(tile) == 0 else WATER if self._terrain[tile] else LAND

    def can_walk(self, tile: int, heading: int) -> bool:
        """Walks can always be retraced."""
        return self._is_alike(tile, heading) and (
            heading & 1 == 0 or (self._is_alike(tile, heading - 1) and self._is_alike(tile, heading + 1))
        )

    def is_free(self, tile: int) -> bool:
        return self._terrain[tile] != BLOCKED

    def is_corner(self, tile: int) -> bool:
        """Whether a free tile touches an obstacle only at its tip, so that walks round the obstacle bend here."""
        for heading in range(1, 8, 2):
            is_tip = not self._is_alike(tile, heading)
            if is_tip and self._is_alike(tile, heading - 1) and self._is_alike(tile, heading + 1):
                return True
        return False

    def entry_cost(self, tile: int, heading: int) -> float:
        cost = self.cheapest if self.is_symmetric else self._cost(tile)
        return min(cost * (DIAGONAL if heading & 1 else 1.0), DEAREST)

    def list_edges(self, node: int, backward: bool, out: Neighbours) -> int:
        count = heading = 0
        while heading < 8 and self.is_free(node):
            if self.can_walk(node, heading):
                out.ends[count] = node + self.steps[heading]
                out.costs[count] = self.entry_cost(node if backward else out.ends[count], heading)
                count += 1
            heading += self.turn
        return count

    def least_cost(self, node: int, other: int) -> float:
        return self.open_floor_cost(self.x(other) - self.x(node), self.y(other) - self.y(node))

    def open_floor_cost(self, dx: int, dy: int) -> float:
        """The least that it costs to walk that far."""
        longer, shorter = max(abs(dx), abs(dy)), min(abs(dx), abs(dy))
        if self.turn == 2:
            return (longer + shorter) * self.cheapest
        return (longer - shorter) * self.cheapest + shorter * min(self.cheapest * DIAGONAL, DEAREST)

    def x(self, tile: int) -> int:
        return tile % self.stride - 1

    def y(self, tile: int) -> int:
        return tile // self.stride - 1

    def tile_at(self, x: int, y: int) -> int:
        return (y + 1) * self.stride + x + 1

    def _cost(self, tile: int) -> float:
        return self._whole_costs[tile] if self._are_bytes else self._real_costs[tile]

    def _is_alike(self, tile: int, heading: int) -> bool:
        """Land leads to land, and water to water."""
        return self._terrain[tile + self.steps[heading & 7]] == self._terrain[tile]

    def _bordered(self, rows: Rows, item_size: int) -> bytearray:
        budget.charge(2.0 * item_size * self.stride * len(rows))
        border = bytes(item_size * (self.stride + 1))
        return bytearray().join([border, rows.joined(bytes(item_size)), border])
