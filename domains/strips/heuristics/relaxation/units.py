"""Costs as whole numbers, which relaxed explorations can sort into buckets and subtract without rounding."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm

MAX_UNITS = 1 << 40


def whole_costs(costs: Sequence[float]) -> tuple[list[int], float]:
    """Each cost as a whole number of some unit, and that unit. If none fits them all, they are rounded down."""
    exact = {cost: Fraction(str(cost)) for cost in set(costs)}
    denominator = lcm(*[value.denominator for value in exact.values()])
    unit = Fraction(gcd(*[int(value * denominator) for value in exact.values()]) or 1, denominator)
    unit = max(unit, max(exact.values(), default=unit) / MAX_UNITS)
    units = {cost: value // unit for cost, value in exact.items()}
    return [units[cost] for cost in costs], float(unit)
