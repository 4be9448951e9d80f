"""Action costs. Any arithmetic on static fluents is allowed, so they are worked out operator by operator."""

from collections.abc import Mapping
from fractions import Fraction
from math import prod
from typing import Any

from attrs import evolve

from plansearch.engine.costs import tidy
from plansearch.engine.limits import budget
from plansearch.errors import InputError

from ..pddl.atoms import Atom
from ..pddl.expressions import Number, exact
from ..pddl.formulas import MAX_COST
from ..pddl.lifted import MINIMIZE_COST, LiftedProblem
from ..task.ground import Task
from .translation import Translation, bound


class Undefined(Exception):
    """A cost has no value, so its action does not apply."""


def priced(task: Task, problem: LiftedProblem, translation: Translation) -> Task:
    """The ground task of `problem`, with the costs that the metric of its source asks for."""
    metrics = translation.source.quality_metrics
    if len(metrics) > 1:
        raise InputError("more than one quality metric is not supported")
    if not metrics or not metrics[0].is_minimize_action_costs():
        return task
    operators = []
    values: dict[Atom, Number] = {}
    for operator in task.operators:
        budget.tick()
        try:
            cost = _cost(*translation.step(operator.name), metrics[0], translation.source)
        except (Undefined, ZeroDivisionError):
            continue
        values[tuple(operator.name[1:-1].split())] = exact(cost)
        operators.append(evolve(operator, cost=cost))
    # For the validator, each action costs a function that has the action's own name and parameters.
    actions = [
        evolve(action, costs=((action.name, *[parameter.name for parameter in action.parameters]),))
        for action in problem.domain.actions
    ]
    domain = evolve(problem.domain, actions=tuple(actions), functions={one.name: one.parameters for one in actions})
    problem = evolve(problem, domain=domain, values=values, metric=MINIMIZE_COST)
    return evolve(task, operators=tuple(operators), general_costs=True, problem=problem)


def _cost(action: Any, objects: list[Any], metric: Any, source: Any) -> float:
    expression = metric.get_action_cost(action)
    if expression is None:
        raise InputError(f"the metric gives the action {action.name} no cost, and has no default")
    cost = _evaluate(expression, dict(zip(action.parameters, objects, strict=True)), source)
    if not 0 <= cost <= MAX_COST:
        step = f"{action.name}({', '.join(map(str, objects))})"
        raise InputError(f"a cost must be between 0 and {MAX_COST:,}, but {step} costs {cost}")
    return tidy(float(cost))


def _evaluate(expression: Any, binding: Mapping[Any, Any], source: Any) -> Any:
    if expression.is_constant():
        return expression.constant_value()
    if expression.is_parameter_exp():
        return bound(expression.parameter(), binding)
    parts = [_evaluate(part, binding, source) for part in expression.args]
    if expression.is_fluent_exp():
        value = source.initial_value(expression.fluent()(*parts))
        if value is None:
            raise Undefined
        return value.constant_value()
    if expression.is_plus() or expression.is_times():
        return sum(parts) if expression.is_plus() else prod(parts)
    if expression.is_minus() or expression.is_div():
        return parts[0] - parts[1] if expression.is_minus() else Fraction(parts[0]) / parts[1]
    raise InputError(f"the cost {expression} is not supported")
