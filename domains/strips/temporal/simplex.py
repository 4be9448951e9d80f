"""Linear programs in exact numbers, since the best times lie on the very limits that the validator tests."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil

from plansearch.engine.limits import budget

from ..task.numeric.polynomials import Polynomial, constant, variable


def minimize(cost: Polynomial, constraints: Sequence[Polynomial], size: int) -> list[Polynomial] | None:
    """The values of `size` variables at which neither they nor the constraints are negative, and the cost is least.

    Each in turn is then rounded up, if the others can make up for that. No slope of the cost may be negative.
    """
    forms = [variable(number) for number in range(size)]
    rows = [*forms, *constraints]
    if not _solve(cost, rows, forms):
        return None
    for number in range(size):
        if (value := forms[number].constant) != ceil(value):
            trial, more = list(forms), [*rows, variable(number) - constant(ceil(value))]
            if _solve(cost, more, trial):
                forms, rows = trial, more
    return [constant(form.constant) for form in forms]


def _solve(cost: Polynomial, rows: Sequence[Polynomial], forms: list[Polynomial]) -> bool:
    """The dual simplex method (Lemke 1954), with Bland's rule. Returns whether no row is left negative.

    `forms` give the variables in terms of the rows that are 0 at the current point, each known by its number.
    """
    while True:
        budget.check()
        point = [form.constant for form in forms]
        broken = next((number for number, row in enumerate(rows) if row.value(point) < 0), None)
        if broken is None:
            return True
        row, prices = rows[broken].substituted(forms.__getitem__), dict(cost.substituted(forms.__getitem__).slopes)
        ways = [(Fraction(prices.get(loose, 0), slope), loose, slope) for loose, slope in row.slopes if slope > 0]
        if not ways:
            return False
        _, loose, slope = min(ways)
        shift = (variable(broken) - row).times(Fraction(1, slope))
        for number, form in enumerate(forms):
            if share := dict(form.slopes).get(loose):
                forms[number] = form + shift.times(share)
