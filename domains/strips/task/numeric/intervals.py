"""The interval relaxation: bounds that hold in every reachable state (Scala, Haslum, Thiébaux and Ramírez 2016).

Each variable starts as its initial value. A bound that some operator can push goes to infinity at once, which ends
the ascent soon. A few rounds then draw the bounds in again, to what the operators' preconditions allow (Kuroiwa et
al. 2023). This needs no linearity, so it is also what the heuristics know of products and quotients.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import inf

from attrs import evolve

from plansearch.engine.limits import budget

from ...pddl.expressions import Number
from .ground import Amount, Bound, Interval, NumericTask, Update
from .polynomials import ONE, Factor, Monomial, Polynomial, ratio, variable

NARROWING_ROUNDS = 3


class Region:
    """The values within `bounds` at which each of the `constraints` is at least 0."""

    def __init__(self, bounds: Sequence[Interval], constraints: Iterable[Polynomial]) -> None:
        self._bounds = bounds
        self._narrowed: dict[Factor, Interval] = {}
        self._relations: list[Polynomial] = []
        for constraint in constraints:
            if len(constraint.variables) == 1 and constraint.is_linear:
                self._narrow(constraint)
            else:
                self._relations.append(constraint)

    def is_empty(self) -> bool:
        """True only if it is."""
        narrowed = self._narrowed.values()
        return any(low > high for low, high in narrowed) or any(self._top(each.terms) < 0 for each in self._relations)

    def highest(self, polynomial: Polynomial) -> Bound:
        """An upper bound. Adding a multiple of a constraint gives another, and may cancel an unbounded term."""
        if polynomial.is_constant:
            return polynomial.constant
        best = self._top(polynomial.terms)
        coefficients = dict(polynomial.terms)
        for relation in self._relations:
            shared = [(coefficients.get(factors, 0), own) for factors, own in relation.terms if factors]
            for multiple in {ratio(-mine, own) for mine, own in shared if mine * own < 0}:
                more = {factors: coefficients.get(factors, 0) + multiple * own for factors, own in relation.terms}
                best = min(best, self._top([term for term in (coefficients | more).items() if term[1]]))
        return best

    def lowest(self, polynomial: Polynomial) -> Bound:
        return polynomial.constant if polynomial.is_constant else -self.highest(-polynomial)

    def range_of(self, amount: Amount) -> Interval:
        """What an amount can be, its conditions met or not."""
        low, high = self.lowest(amount.dividend), self.highest(amount.dividend)
        if amount.divisor != ONE:
            low, high = operate("/", (low, high), (self.lowest(amount.divisor), self.highest(amount.divisor)))
        return (min(low, 0), max(high, 0)) if amount.conditions else (low, high)

    def range_of_sum(self, amounts: Iterable[Amount]) -> Interval:
        ranges = [self.range_of(amount) for amount in amounts]
        return sum(low for low, _ in ranges), sum(high for _, high in ranges)

    def interval(self, factor: Factor) -> Interval:
        if isinstance(factor, int):
            return self._narrowed.get(factor) or self._bounds[factor]
        if factor not in self._narrowed:
            self._narrowed[factor] = -self._top((-factor).terms), self._top(factor.terms)
        return self._narrowed[factor]

    def _narrow(self, constraint: Polynomial) -> None:
        ((number, slope),) = constraint.slopes
        (low, high), root = self.interval(number), ratio(-constraint.constant, slope)
        self._narrowed[number] = (max(low, root), high) if slope > 0 else (low, min(high, root))

    def _top(self, terms: Iterable[tuple[Monomial, Number]]) -> Bound:
        """The sum of each term's own upper bound."""
        budget.tick()
        top: Bound = 0
        for factors, own in terms:
            low, high = self.interval(factors[0]) if factors else (1, 1)
            for factor in factors[1:]:
                low, high = _product((low, high), self.interval(factor))
            if len(factors) == 2 and factors[0] == factors[1]:  # a square is never negative
                low = max(low, 0)
            top += own * (high if own > 0 else low)
        return top


class Bounds:
    """What the `intervals` of a task's variables allow."""

    def __init__(self, task: NumericTask) -> None:
        self.inequalities = dict(task.inequalities())
        self.intervals = [each.interval or (-inf, inf) for each in task.variables]

    def comparing(self, literals: Iterable[int]) -> tuple[int, ...]:
        """Those of the literals that compare numbers."""
        return tuple([literal for literal in literals if literal in self.inequalities])

    def region(self, literals: Iterable[int] = ()) -> Region:
        """Where these literals may hold."""
        return Region(self.intervals, [self.inequalities[each].polynomial for each in self.comparing(literals)])

    def allows(self, literal: int) -> bool:
        """False only if the literal of a comparison holds in no reachable state."""
        inequality = self.inequalities[literal]
        highest = self.region().highest(inequality.polynomial)
        return highest > 0 if inequality.strict else highest >= 0


def bounded(task: NumericTask) -> NumericTask:
    """The task with an interval for each variable."""
    if all(each.interval for each in task.variables):
        return task
    pairs = zip(task.variables, _FixedPoint(task).intervals, strict=True)
    return evolve(task, variables=tuple([evolve(each, interval=interval) for each, interval in pairs]))


class _FixedPoint(Bounds):
    """Works the intervals out."""

    def __init__(self, task: NumericTask) -> None:
        super().__init__(task)
        self._start: list[Interval] = [(each.initial, each.initial) for each in task.variables]
        self.intervals = list(self._start)
        distinct = dict.fromkeys([(self.comparing(one.preconditions), one.updates) for one in task.operators])
        self._steps = [(literals, by_variable(updates)) for literals, updates in distinct if updates]
        while self._widen():
            pass
        for _ in range(NARROWING_ROUNDS):
            if not self._narrow():
                break

    def _widen(self) -> bool:
        before = list(self.intervals)
        for literals, changes in self._steps:
            if any(self.intervals[number] != (-inf, inf) for number in changes):
                for number, (least, most) in self._reach(literals, changes).items():
                    low, high = self.intervals[number]
                    self.intervals[number] = (-inf if least < low else low, inf if most > high else high)
        return self.intervals != before

    def _narrow(self) -> bool:
        before, found = self.intervals, list(self._start)
        for literals, changes in self._steps:
            for number, (least, most) in self._reach(literals, changes).items():
                found[number] = (min(found[number][0], least), max(found[number][1], most))
        self.intervals = [(max(a, c), min(b, d)) for (a, b), (c, d) in zip(before, found, strict=True)]
        return self.intervals != before

    def _reach(self, literals: Sequence[int], changes: Mapping[int, list[Amount]]) -> dict[int, Interval]:
        """How low a step can leave each variable by lowering it, and how high by raising it."""
        region, reach = self.region(literals), {}
        for number, amounts in () if region.is_empty() else changes.items():
            (fall, rise), (low, high) = region.range_of_sum(amounts), region.interval(number)
            low, high = low + fall, high + rise
            if len(amounts) == 1 and amounts[0].divisor == ONE:
                after = variable(number) + amounts[0].dividend
                low, high = region.lowest(after) if fall < 0 else low, region.highest(after) if rise > 0 else high
            reach[number] = (low if fall < 0 else inf, high if rise > 0 else -inf)
        return reach


def by_variable(updates: Iterable[Update]) -> dict[int, list[Amount]]:
    changes: dict[int, list[Amount]] = {}
    for number, amount in updates:
        changes.setdefault(number, []).append(amount)
    return changes


def operate(operator: str, one: Interval, other: Interval) -> Interval:
    """One of `OPERATIONS` on intervals."""
    if operator in "+-":
        low, high = other if operator == "+" else (-other[1], -other[0])
        return one[0] + low, one[1] + high
    return _product(one, other if operator == "*" else _reciprocal(*other))


def _product(one: Interval, other: Interval) -> Interval:
    corners = [a * b if a and b else 0 for a in one for b in other]
    return min(corners), max(corners)


def _reciprocal(low: Bound, high: Bound) -> Interval:
    """Of the values other than 0."""
    if low < 0 < high:
        return -inf, inf

    def inverse(bound: Bound, at_zero: float) -> Bound:
        return 0 if isinstance(bound, float) else 1 / Fraction(bound) if bound else at_zero

    return inverse(high, -inf), inverse(low, inf)
