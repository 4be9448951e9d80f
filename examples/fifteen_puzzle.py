"""The 15-puzzle and its smaller kin, as machine code and with pattern databases. docs/write-a-domain.md explains it."""

from math import isqrt

from plansearch import admissible, replaced


def neighbours(width):
    """For each cell, the cells beside it."""
    cells = [divmod(cell, width) for cell in range(width * width)]
    return tuple(tuple(cells.index(b) for b in cells if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1) for a in cells)


class Puzzle:
    """A state says in which cell each tile is, beginning with the gap. In the goal, tile t is in cell t."""

    def __init__(self, tiles="8 0 6 5 4 7 2 3 1"):
        board = [int(tile) for tile in tiles.split()]
        self.start = tuple(board.index(tile) for tile in range(len(board)))
        self.goal = tuple(range(len(board)))
        self.width = isqrt(len(board))
        self.neighbours = neighbours(self.width)
        places = [divmod(cell, self.width) for cell in self.goal]
        self.distance = tuple(tuple(abs(a - c) + abs(b - d) for c, d in places) for a, b in places)

    def initial_state(self):
        return self.start

    def successors(self, cells):
        gap = cells[0]
        for cell in self.neighbours[gap]:
            tile = cells.index(cell)
            yield f"slide {tile}", replaced(replaced(cells, 0, cell), tile, gap), 1

    def is_goal(self, cells):
        return cells == self.goal

    @admissible
    def heuristic(self, cells):
        """The Manhattan distance of every tile from its place."""
        return sum(self.distance[tile][cells[tile]] for tile in range(1, len(cells)))
