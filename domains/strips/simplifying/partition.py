"""Colour refinement: cells of vertices that no count of neighbours tells apart (McKay and Piperno 2014)."""

from collections.abc import Sequence

from plansearch.engine.containers.vector import IntVector, filled, ints
from plansearch.engine.limits import budget

from ..spaces.lists import Lists

ROLES = 16  # an edge is `ROLES * neighbour + role`
LOW_BITS = 0xFFFFFFFF
MULTIPLIER = 0x9E3779B1


class Partition:
    """The vertices of a cell lie side by side in one array. A new cell is cut from the end of an old one.

    Cells are numbered in a way that does not depend on the vertices' own numbers. So where an automorphism maps
    one sequence of `isolate` calls to another, it maps each cell to the one of the same number.
    """

    def __init__(self, edges: Lists, colours: Sequence[list[int]]) -> None:
        size = edges.size
        self._edges = edges
        self._vertices, self._place, self.cell_of = ints(size), ints(size), ints(size)
        self._start, self.sizes, self._parent = ints(size), ints(size), ints(size)
        for vertex in range(size):
            self._vertices[vertex] = self._place[vertex] = vertex
        self.sizes[0], self.count = size, 1
        self.singletons = IntVector()  # the cells that have come down to one vertex, in that order
        self._codes, self._touched = filled("Q", size), IntVector()
        self.work = 0
        for vertices in colours:
            self._split(0, vertices)
        self._refine(0)

    def members(self, cell: int) -> list[int]:
        self.work += 1000 + 100 * self.sizes[cell]
        return [self._vertices[self._start[cell] + index] for index in range(self.sizes[cell])]

    def first(self, cell: int) -> int:
        return self._vertices[self._start[cell]]

    def isolate(self, vertex: int) -> int:
        """Give a vertex a cell of its own, and refine. Returns a hash of all the splits."""
        first = self.count
        self._split(self.cell_of[vertex], [vertex])
        return self._refine(first)

    def undo(self, count: int, singleton_count: int) -> None:
        """Go back to when there were so many cells and singletons."""
        self.singletons.size = singleton_count
        while self.count > count:
            self.count -= 1
            cell, parent = self.count, self._parent[self.count]
            for place in range(self._start[cell], self._start[cell] + self.sizes[cell]):
                self.cell_of[self._vertices[place]] = parent
            self.sizes[parent] += self.sizes[cell]

    def _refine(self, splitter: int) -> int:
        """Split cells by their edges to each cell from `splitter` on, which takes in the new ones."""
        trace = 0
        while splitter < self.count:
            budget.tick()
            self._count_edges(splitter)
            alike: dict[int, list[int]] = {}
            for index in range(self._touched.size):
                vertex = self._touched.items[index]
                cell = self.cell_of[vertex]
                alike.setdefault(cell << 32 | self._codes[vertex] & LOW_BITS, []).append(vertex)
                self._codes[vertex] = 0
            self.work += 150 + 80 * self._touched.size + 200 * len(alike)
            for key in sorted(alike):
                trace = (trace * 31 + key + len(alike[key])) & LOW_BITS
                self._split(key >> 32, alike[key])
            splitter += 1
        return trace

    def _count_edges(self, cell: int) -> None:
        """Add to the code of each neighbour a number for each edge's role. Codes that clash only lose a split."""
        self._touched.size, roles = 0, ROLES
        for place in range(self._start[cell], self._start[cell] + self.sizes[cell]):
            vertex = self._vertices[place]
            self.work += 5 * self._edges.length(vertex)
            for index in range(self._edges.starts[vertex], self._edges.starts[vertex + 1]):
                neighbour, role = self._edges.items[index] // roles, self._edges.items[index] % roles
                if self.sizes[self.cell_of[neighbour]] > 1:
                    if not self._codes[neighbour]:
                        self._touched.append(neighbour)
                    mixed = (role + 1) * MULTIPLIER & LOW_BITS
                    self._codes[neighbour] += (mixed * mixed >> 20 & LOW_BITS) | 1

    def _split(self, cell: int, vertices: list[int]) -> None:
        if len(vertices) == self.sizes[cell]:
            return
        new = self.count
        self.count += 1
        for vertex in vertices:
            self.sizes[cell] -= 1
            place = self._start[cell] + self.sizes[cell]
            other = self._vertices[place]
            self._vertices[self._place[vertex]], self._place[other] = other, self._place[vertex]
            self._vertices[place], self._place[vertex], self.cell_of[vertex] = vertex, place, new
        self._start[new], self.sizes[new], self._parent[new] = self._start[cell] + self.sizes[cell], len(vertices), cell
        if self.sizes[new] == 1:
            self.singletons.append(new)
        if self.sizes[cell] == 1:
            self.singletons.append(cell)
