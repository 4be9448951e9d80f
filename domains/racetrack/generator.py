"""Seeded random tracks of four kinds, each enclosed and solvable."""

import math
import random
from collections.abc import Callable, Iterable
from itertools import pairwise

from plansearch.errors import InputError

from .geometry.walls import WallIndex
from .model import MAX_COORDINATE, Point, Segment, Track

MIN_SIZE = 16
DEFAULT_SIZE = 100
MAX_MAZE_CELLS = 400  # a side; keeps the walls within their limit


def generate(kind: str = "circuit", size: int = DEFAULT_SIZE, seed: int = 0) -> Track:
    """A circuit, maze, spiral or field that fits in a square of side `size`. The same arguments give the same track.

    >>> generate("maze", 40, seed=1) == generate("maze", 40, seed=1)
    True
    """
    if kind not in KINDS:
        raise InputError(f"there is no kind of track {kind} (choose from {', '.join(KINDS)})")
    if not MIN_SIZE <= size <= MAX_COORDINATE:
        raise InputError(f"the size of a track runs from {MIN_SIZE} to {MAX_COORDINATE}, not {size}")
    return KINDS[kind](size, random.Random(f"{kind} {seed}"))


def _circuit(size: int, chance: random.Random) -> Track:
    """A jagged ring, with a wall across it between the start and the finish."""
    while True:
        rails, middle = _rails(size, chance)
        walls = [*_polygon(rails[0]), *_polygon(rails[1]), (rails[0][0], rails[1][0])]
        x, y = middle[0]
        start, finish = (x, y + 1), (x, y - 1)
        # Rounding can pinch a small ring shut, so a slow lap is tried.
        if _can_crawl([start, *middle[1:], finish], walls):
            return Track(start, ((x - 1, y - 1), (x + 1, y - 1)), walls)


def _rails(size: int, chance: random.Random) -> tuple[list[list[Point]], list[Point]]:
    """The inner and outer walls' corners, and the points midway between them."""
    count, half_width = min(max(size // 3, 8), 36), max(size / 18, 2.5)
    outermost = size / 2 - half_width
    radii = [outermost * chance.uniform(0.68, 1) for _ in range(count)]

    def ring(offset: float) -> list[Point]:
        polar = ((radius + offset, math.tau * index / count) for index, radius in enumerate(radii))
        return [(size // 2 + int(r * math.cos(angle)), size // 2 + int(r * math.sin(angle))) for r, angle in polar]

    return [ring(-half_width), ring(half_width)], ring(0)


def _maze(size: int, chance: random.Random) -> Track:
    """A random spanning tree of square cells, with a few more doors to make loops."""
    count = min(max(round(size**0.6 / 1.6), 3), MAX_MAZE_CELLS)
    lines = [index * size // count for index in range(count + 1)]
    doors = _spanning_tree(count, chance)
    walls = _polygon([(0, 0), (size, 0), (size, size), (0, size)])
    for i in range(count):
        for j in range(count):
            far = (lines[i + 1], lines[j + 1])
            for neighbour, near in (((i + 1, j), (lines[i + 1], lines[j])), ((i, j + 1), (lines[i], lines[j + 1]))):
                if count not in neighbour and ((i, j), neighbour) not in doors and chance.random() > 0.06:
                    walls.append((near, far))
    first, last = lines[1] // 2, (lines[-2] + size) // 2
    return Track((first, first), ((lines[-2] + 1, last), (size - 1, last)), walls)


def _spanning_tree(count: int, chance: random.Random) -> set[tuple[Point, Point]]:
    """The edges, lower cell first, of a random depth-first walk over a square of cells."""
    path, seen, edges = [(0, 0)], {(0, 0)}, set()
    while path:
        i, j = path[-1]
        around = ((i + 1, j), (i - 1, j), (i, j + 1), (i, j - 1))
        if fresh := [cell for cell in around if min(cell) >= 0 and max(cell) < count and cell not in seen]:
            cell = chance.choice(fresh)
            edges.add((min(cell, path[-1]), max(cell, path[-1])))
            seen.add(cell)
            path.append(cell)
        else:
            path.pop()
    return edges


def _spiral(size: int, chance: random.Random) -> Track:
    """A square spiral, from a corner to the middle. Each straight has its own width."""
    narrowest, widest = max(size // 13, 3), max(size // 8, 4)
    bounds = [0, size, size, 0]  # of what is left to wind through: left, top, right, bottom
    bounds[0] = entrance = chance.randint(narrowest, widest)
    wall = [(entrance, 0)]
    for turn in range(1, size):
        side = turn % 4
        if abs(bounds[side] - bounds[side - 2]) < widest + narrowest:
            break
        bounds[side] += chance.randint(narrowest, widest) * (1 if side in (0, 3) else -1)
        wall.append((wall[-1][0], bounds[side]) if side % 2 else (bounds[side], wall[-1][1]))
    x, y = (bounds[0] + bounds[2]) // 2, (bounds[1] + bounds[3]) // 2
    walls = [*_polygon([(0, 0), (size, 0), (size, size), (0, size)]), *pairwise(wall)]
    return Track((entrance // 2, entrance // 2), ((x, y), (x + 1, y)), walls)


def _field(size: int, chance: random.Random) -> Track:
    """Triangles, which may overlap, between opposite corners. A lane along the edge stays free."""
    reach = max(size // 16, 2)
    walls = _polygon([(0, 0), (size, 0), (size, size), (0, size)])
    for _ in range(min(size // 3, 40)):
        x, y = (chance.randint(reach + 3, size - reach - 3) for _ in range(2))
        walls += _polygon([(x + chance.randint(-reach, reach), y + chance.randint(-reach, reach)) for _ in range(3)])
    return Track((2, 2), ((size - 6, size - 2), (size - 2, size - 2)), walls)


def _polygon(corners: list[Point]) -> list[Segment]:
    return list(pairwise([*corners, corners[0]]))


def _can_crawl(points: Iterable[Point], walls: list[Segment]) -> bool:
    """Whether single steps along the lines between the points hit no wall. A car can stop after each such step."""
    index = WallIndex(walls)
    for (ax, ay), (bx, by) in pairwise(points):
        count = max(abs(bx - ax), abs(by - ay), 1)
        steps = ((ax + round((bx - ax) * n / count), ay + round((by - ay) * n / count)) for n in range(count + 1))
        if any(index.crashes(*one, *other) for one, other in pairwise(steps)):
            return False
    return True


KINDS: dict[str, Callable[[int, random.Random], Track]] = {
    "circuit": _circuit,
    "maze": _maze,
    "spiral": _spiral,
    "field": _field,
}
