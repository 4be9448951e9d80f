"""Seeded random floors."""

from random import Random

from plansearch.errors import InputError

from .model import BLOCKED, FLOOR, PUDDLE, Floor
from .rasters import MAX_SIDE


def generate(seed: int, size: int = 32, blocked: float = 0.2, puddles: float = 0.1) -> Floor:
    """A square floor with those shares of blocked tiles and puddles, solvable from corner to corner."""
    if not 2 <= size <= MAX_SIDE:
        raise InputError(f"the size must be from 2 to {MAX_SIDE}, not {size}")
    if not (blocked >= 0 and puddles >= 0 and blocked + puddles <= 1):
        raise InputError("the shares of blocked tiles and puddles must lie from 0 to 1, and add up to at most 1")
    random, shares = Random(seed), (blocked, blocked + puddles, 1)
    rows = [bytearray(random.choices((BLOCKED, PUDDLE, FLOOR), cum_weights=shares, k=size)) for _ in range(size)]
    x = y = 0
    # Clearing a random staircase keeps a way open at any density.
    for dx, dy in random.sample([(1, 0), (0, 1)], counts=[size - 1, size - 1], k=2 * size - 2):
        x, y = x + dx, y + dy
        rows[y][x] = rows[y][x] or FLOOR
    rows[0][0] = rows[y][x] = FLOOR
    return Floor(rows, start=(0, 0), goal=(x, y), facing="east")
