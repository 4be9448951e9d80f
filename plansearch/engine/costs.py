"""How costs add up and compare.

A float cost is off by at most 2⁻⁵³ of itself, and costs are not negative, so their exact sum is off by no larger a
share. A search keeps what each addition rounds away and adds it back, so its sums stay that close however long the
path. One tolerance of a few units in the last place then covers all rounding. Whole numbers compare exactly, and so
do decimals while a total has at most 15 digits.
"""

import math

TOLERANCE = 2.0**-51
MAX_TOLERANCE = 0.25  # so that no difference between whole numbers is forgiven
HEURISTIC_TOLERANCE = 1e-9
MAX_COST = 2.0**53  # from here on, a double cannot hold every whole number


def cheaper(cost: float, other: float) -> bool:
    """Whether `cost` is less than `other` by more than rounding can explain."""
    return other - cost > _tolerance(other)


def ties(cost: float, other: float) -> bool:
    """Whether rounding can explain the difference."""
    return not (cheaper(cost, other) or cheaper(other, cost))


def just_above(cost: float) -> float:
    """A bound than which `cost` is `cheaper`, and nothing dearer is."""
    return max(cost + 2 * _tolerance(cost), math.nextafter(cost, math.inf))


def rounding_error(a: float, b: float) -> float:
    """Exactly what the float `a + b` lacks (Knuth's two-sum)."""
    total = a + b
    taken = total - a
    return (a - (total - taken)) + (b - taken)


def exceeds(estimate: float, cost: float) -> bool:
    """Whether `estimate` is above `cost` by more than a heuristic's own arithmetic can explain.

    Whole numbers that a float holds exactly have no excuse. Near 0, where relative error means nothing, 1e-12 is
    allowed.
    """
    is_exact = estimate == math.inf or (estimate % 1 == 0 and cost % 1 == 0 and abs(cost) < MAX_COST)
    return estimate - cost > (0.0 if is_exact else max(HEURISTIC_TOLERANCE * abs(estimate), 1e-12))


def differ(first: float, second: float) -> bool:
    """Whether two of a user's numbers that should be the same are not, by the measure of `exceeds`."""
    return exceeds(first, second) or exceeds(second, first)


def tidy(cost: float) -> float:
    """A whole float as an int, so that it prints as one."""
    return int(cost) if math.isfinite(cost) and cost == int(cost) else cost


def _tolerance(cost: float) -> float:
    return min(abs(cost) * TOLERANCE, MAX_TOLERANCE)
