"""Costs as whole numbers, which relaxed explorations can sort into buckets and subtract without rounding."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm

MAX_UNITS = 1 << 40
DEAREST_SHORT, MEDIAN_SHORT = 1 << 20, 1 << 10


def whole_costs(costs: Sequence[float]) -> tuple[list[int], float]:
    """Each cost as a whole number of some unit, and that unit. If none fits them all, they are rounded down."""
    exact = {cost: Fraction(str(cost)) for cost in set(costs)}
    denominator = lcm(*[value.denominator for value in exact.values()])
    unit = Fraction(gcd(*[int(value * denominator) for value in exact.values()]) or 1, denominator)
    unit = max(unit, max(exact.values(), default=unit) / MAX_UNITS)
    units = {cost: value // unit for cost, value in exact.items()}
    return [units[cost] for cost in costs], float(unit)


def short_costs(costs: Sequence[float]) -> tuple[list[int], float]:
    """As `whole_costs`, but rounded down to a unit so coarse that a plan's cost fits the 32 bits of a table's entry.

    The dearest cost becomes about 2²⁰ units, unless that would leave the median too few: a few huge costs, such as
    penalties, must not wipe out the others.
    """
    whole, unit = whole_costs(costs)
    positive = sorted(filter(None, whole)) or [0]
    step = max(1, min(positive[-1] // DEAREST_SHORT, positive[len(positive) // 2] // MEDIAN_SHORT))
    return [cost // step for cost in whole], unit * step
