"""What the walks to the goals cost if turning is free."""

from plansearch.engine.routes.router import Router

from .shortcut import Shortcut
from .tiles import TileNetwork


class Walks:
    """With `backward` false, the walks from the ends. With `one_route`, mostly the tiles of one are asked about."""

    def __init__(self, tiles: TileNetwork, backward: bool, one_route: bool) -> None:
        self.router, self.shortcut = Router(tiles, backward), Shortcut(tiles)
        if one_route and tiles.is_symmetric:
            self.router.first_purchase = self.shortcut.prepare

    def aim(self, ends: tuple[int, ...], other_end: int) -> None:
        self.router.aim(ends, other_end)
        self.shortcut.forget()
        if len(ends) == 1 and not self.router.is_cut_off(other_end):
            self.shortcut.find(other_end, ends[0])

    def cost(self, tile: int) -> float:
        return self.shortcut.cost(tile) if self.shortcut.holds(tile) else self.router.cost(tile)

    def next_tile(self, tile: int) -> int:
        """The neighbour on a cheapest way between `tile` and the ends; -1 at an end, or if there is no way."""
        return self.shortcut.next_tile(tile) if self.shortcut.holds(tile) else self.router.next_node(tile)
