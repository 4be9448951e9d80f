"""What can be told of the metric of a problem with time, without a search."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from attrs import evolve

from ..grounding.grounder import ground, whole
from ..grounding.temporal.compiling import MINIMIZE_TIME, compiled
from ..pddl.atoms import Atom
from ..pddl.expressions import DURATION, TOTAL_COST, TOTAL_TIME, Arithmetic, Expression, Number, evaluate, replacing
from ..pddl.lifted import LiftedProblem
from ..task.ground import Task
from ..task.numeric.ground import NumericTask
from ..task.origin import Origin
from ..task.temporal import TemporalTask, moment_of

Slopes = dict[Atom, Number]


class Prices(NamedTuple):
    """A metric as a weighted sum of the makespan and the costs of a task, less the `profits` of some steps."""

    task: Task
    fee_weight: float = 0
    time_weight: float = 1
    profits: Mapping[Origin, float] = {}
    is_exact: bool = True


def prices_of(problem: LiftedProblem, task: TemporalTask) -> Prices:
    """For a metric that is no such sum, the makespan stands in."""
    weights, priced = slopes(problem), task.timeless
    if weights is None or (time_weight := float(weights.get(TOTAL_TIME, 0))) < 0:
        return Prices(priced, is_exact=False)
    if problem.metric is None or weights.keys() == {TOTAL_TIME}:
        return Prices(priced, 0, time_weight)
    if TOTAL_TIME in weights:
        fees = replacing(problem.metric.expression, lambda term: 0 if term == TOTAL_TIME else term)
        priced = ground(compiled(evolve(problem, metric=evolve(problem.metric, expression=fees)), task.split))
    if not isinstance(priced, NumericTask) or priced.objective is None:
        return Prices(priced, 1, time_weight)
    if (losses := _fixed_losses(priced)) is None:
        return Prices(task.timeless, is_exact=False)
    plain = whole(ground(compiled(evolve(problem, metric=None), task.split)))
    operators = [evolve(one, cost=max(losses.get(one.origin, 0), 0)) for one in plain.operators]
    profits = {origin: -loss for origin, loss in losses.items() if loss < 0}
    return Prices(evolve(plain, operators=tuple(operators), general_costs=True), 1, time_weight, profits, False)


def _fixed_losses(task: NumericTask) -> dict[Origin, float] | None:
    """How much worse each step makes the task's objective. None if that depends on the state."""
    assert task.objective is not None
    weights, losses = dict(task.objective.dividend.slopes), {}
    for operator in task.operators:
        changes = [(weights[number], amount) for number, amount in operator.updates if number in weights]
        if not all(amount.is_plain and amount.dividend.is_constant for _, amount in changes):
            return None
        losses[operator.origin] = float(sum([weight * amount.dividend.constant for weight, amount in changes]))
    return losses


def slopes(problem: LiftedProblem) -> Slopes | None:
    """How much worse the metric gets with each term that can change. None unless it is linear in them."""
    metric = problem.metric or MINIMIZE_TIME
    changing = {one.target[0] for one in problem.assignments()} | {TOTAL_TIME[0], TOTAL_COST[0]}

    def degree(expression: Expression) -> int:
        if not isinstance(expression, Arithmetic):
            return isinstance(expression, tuple) and expression[0] in changing
        first, *others = map(degree, expression.operands)
        return (
            first + sum(others) * (1 + (expression.operator == "/"))
            if expression.operator in "*/"
            else max(first, *others)
        )

    def value(unit: Atom | None) -> Number:
        return evaluate(metric.expression, lambda term: term == unit if term[0] in changing else problem.values[term])

    if degree(metric.expression) > 1:
        return None
    terms = [term for term in metric.terms() if term[0] in changing]
    return {term: Fraction(value(term) - value(None)) * (-1 if metric.maximize else 1) for term in terms}


def best_value(problem: LiftedProblem, makespan: Number) -> Number | None:
    """Of the plans that are no shorter than that, if nothing that happens can make the metric better."""
    if (weights := slopes(problem)) is None or weights.get(TOTAL_TIME, 0) < 0:
        return None
    changing = {one.target[0] for one in problem.assignments()}
    signed = changing | {term[0] for term, value in problem.values.items() if value < 0}

    def is_never_negative(expression: Expression) -> bool:
        if isinstance(expression, Arithmetic):
            return expression.operator != "-" and all(map(is_never_negative, expression.operands))
        return (
            expression == DURATION or expression[0] not in signed if isinstance(expression, tuple) else expression >= 0
        )

    changes = [(one.target[0], one.operator, one.value) for one in problem.assignments()]
    changes += [(TOTAL_COST[0], "increase", cost) for action in problem.events() for cost in action.costs]
    for term, weight in weights.items():
        for name, operator, value in changes:
            is_harm = operator == ("increase" if weight > 0 else "decrease") and is_never_negative(value)
            if name == term[0] and not is_harm:
                return None
    return _value_at(problem, makespan)


def value_at_start(problem: LiftedProblem) -> float:
    """0 if it has none."""
    with suppress(ZeroDivisionError):
        return float(_value_at(problem, moment_of(problem).time))
    return 0


def _value_at(problem: LiftedProblem, makespan: Number) -> Number:
    """Of a plan that ends then, and changes no number."""
    values = {**problem.values, TOTAL_TIME: makespan}
    return evaluate((problem.metric or MINIMIZE_TIME).expression, lambda term: values.get(term, 0))
