"""How long a durative action takes. Times are whole ticks, so that they add up exactly."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import inf

from ..pddl.atoms import Atom
from ..pddl.expressions import DURATION, Arithmetic, Expression, Number, decimal_text, evaluate, exact, terms_in
from ..pddl.lifted import Comparison, Condition, DurativeAction, LiftedProblem, Or, comparisons_in
from ..pddl.rewriting import Binding, conjuncts, substitute

SEPARATION = Fraction(1, 1000)
"""The time that our plans leave between events that interfere."""
TICKS = 10**9  # in one unit of time
GAP = int(SEPARATION * TICKS)
INSTANT = GAP // 2
"""What an action without duration takes: its end then follows its start, and VAL still takes it for 0."""
LONG = 10**6  # stands for a missing upper bound on a duration

Span = tuple[int, float]
"""The least and the most ticks that a step may take."""


class Duration:
    """The bounds on an action's duration, as expressions in the state before its start.

    If a condition or an effect reads `?duration`, or a number flows, the planner must know it when it applies the step.
    It is then `chosen`: the longest allowed, since that does the most. If it `is_free`, a plan may later shorten it.
    Any other duration is for the timetable to pick.
    """

    def __init__(self, action: DurativeAction) -> None:
        self.until_full, is_sooner = _until_full(action)
        self.bounds = (*(self.until_full if is_sooner else ()), *action.duration)
        self.lower = [bound.right for bound in self.bounds if bound.operator != "<="]
        self.upper = [bound.right for bound in self.bounds if bound.operator != ">="]
        self.is_read = bool(action.flows) or DURATION in _terms_read(action)
        self.is_free = self.is_read and all(bound.operator != "=" for bound in action.duration)
        self._stated = action.duration
        self.chosen: Expression = [*(self.upper if self.is_read else ()), *self.lower, SEPARATION][0]
        if self.is_read and not self.upper and all(isinstance(bound, Number) for bound in self.lower):
            # A bound below 1 only says that it takes some time. Any other is the best for a mere drain.
            is_open = all(isinstance(bound, Number) and bound < 1 for bound in self.lower)
            self.chosen = LONG if is_open or _fills(action) else self.chosen
        self.chosen = next((bound.right for bound in self.bounds if bound.operator == "="), self.chosen)

    def terms(self) -> list[Atom]:
        """Those that the span depends on."""
        return [term for bound in (*self.until_full, *self._stated) for term in terms_in(bound.right)]

    def conditions(self) -> list[Condition]:
        """That the bounds have values and leave some duration."""
        lower, upper = [*self.lower, 0], self.upper
        if self.is_read:
            lower, upper = [*self.lower, SEPARATION, self.chosen], [*self.upper, self.chosen]
        pairs = [(low, high) for low in lower for high in upper if low != high]
        needed = [
            pair
            for pair in pairs
            if not (isinstance(pair[0], Number) and isinstance(pair[1], Number) and pair[0] <= pair[1])
        ]
        # A bound that meets no other is tested both ways, which keeps its value in the states.
        alone = [] if upper else [low for low in self.lower if not isinstance(low, Number)]
        tested = [Or((Comparison("<", low, 0), Comparison(">=", low, 0))) for low in alone]
        return [*[Comparison("<=", *pair) for pair in dict.fromkeys(needed)], *tested]

    def span(self, values: Mapping[Atom, Number], binding: Binding, *, hopeful: bool = False) -> Span:
        """In a state where the conditions hold. It is rounded to thousandths, unless an effect would then be off."""

        def value_of(bound: Expression) -> Number:
            return evaluate(bound, lambda term: values[substitute(term, binding)])

        if self.is_read and not (hopeful and self.is_free):
            ticks = round(value_of(self.chosen) * TICKS)
            with suppress(KeyError, ZeroDivisionError):
                ticks = min([ticks, *[round(value_of(bound.right) * TICKS) for bound in self.until_full]])
            return ticks, ticks
        bounds = [(bound.operator, _to_thousandths(value_of(bound.right))) for bound in self._stated]
        least = max([GAP, *[ticks for operator, ticks in bounds if operator != "<="]])
        most = min([ticks for operator, ticks in bounds if operator != ">="], default=inf)
        return (least, most) if most else (INSTANT, INSTANT)

    def shortest(self, values: Mapping[Atom, Number], binding: Binding, changing: set[str]) -> Number | None:
        """No step is shorter in any state, be its duration exact or rounded. None if it never has a duration."""
        bounds: list[Number] = [0]
        for bound in self.lower:
            if changing.isdisjoint(term[0] for term in terms_in(bound)):
                try:
                    bounds.append(evaluate(bound, lambda term: values[substitute(term, binding)]))
                except (KeyError, ZeroDivisionError):
                    return None
        grain = Fraction(1, TICKS) if self.is_read else SEPARATION
        return least if isinstance(least := max(bounds), int) else exact(least // grain * grain)


def varying(problem: LiftedProblem) -> set[str]:
    """The actions whose duration depends on the state."""
    changed = {one.target[0] for one in problem.assignments()}
    actions = problem.domain.durative_actions
    return {one.name for one in actions if any(term[0] in changed for term in Duration(one).terms())}


def time_text(ticks: int) -> str:
    """With three decimals, or as many more as it has."""
    whole, _, decimals = decimal_text(Fraction(ticks, TICKS)).partition(".")
    return f"{whole}.{decimals:0<3}"


def _until_full(action: DurativeAction) -> tuple[list[Comparison], bool]:
    """The duration that fills a number up to its limit, if any, and whether no upper bound would fill less from 0."""
    if any(bound.operator == "=" for bound in action.duration):
        return [], False
    uppers = [bound.right for bound in action.duration if bound.operator == "<="]
    limits = [one for one in conjuncts(action.invariant) if isinstance(one, Comparison) and not one.negated]
    for flow, limit in product([one for effect in action.flows for one in effect.assignments], limits):
        filled, most = (limit.left, limit.right) if limit.operator[0] == "<" else (limit.right, limit.left)
        rate, is_plain = flow.value, limit.operator != "=" and DURATION not in (*terms_in(flow.value), *terms_in(most))
        overfills = all(
            isinstance(upper, Number) and isinstance(rate, Number) and isinstance(most, Number) and upper * rate >= most
            for upper in uppers
        )
        if flow.operator == "increase" and filled == flow.target and is_plain:
            return [Comparison("=", DURATION, Arithmetic("/", (Arithmetic("-", (most, filled)), rate)))], overfills
    return [], False


def _fills(action: DurativeAction) -> bool:
    """Whether it adds the more to some number, the longer it lasts."""
    changes = [one for one in (*action.start.assignments, *action.end.assignments) if DURATION in terms_in(one.value)]
    changes += [one for effect in action.flows for one in effect.assignments]
    return any(one.operator == "increase" for one in changes)


def _to_thousandths(time: Number) -> int:
    return round(time / SEPARATION) * GAP


def _terms_read(action: DurativeAction) -> set[tuple[str, ...]]:
    effects = (*action.start.effects, *action.end.effects)
    needs = (action.start.precondition, action.invariant, action.end.precondition)
    compared = [term for one in comparisons_in(*needs, *[one.condition for one in effects]) for term in one.terms()]
    return {*compared, *[term for effect in effects for one in effect.assignments for term in terms_in(one.value)]}
