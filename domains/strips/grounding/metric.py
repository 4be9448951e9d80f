"""Turning a metric into costs, and dropping the fluents that only add it up.

An operator costs what it adds to the metric. If the interval relaxation shows that this is never negative, a
cheapest plan is a best one. Any other metric remains the task's `objective`.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from attrs import evolve

from plansearch.engine.limits import budget

from ..pddl.expressions import ADDITIVE, Number, rounded
from ..pddl.lifted import TRUE, LiftedProblem
from ..pddl.strata import closure
from ..task.ground import Operator, Task
from ..task.numeric.ground import Amount, NumericOperator, NumericTask, Update, as_kind, gains
from ..task.numeric.intervals import Bounds, bounded, by_variable
from ..task.numeric.polynomials import ONE, ZERO, Polynomial, variable
from .scaling import rewritten

Charges = tuple[Amount, ...]


def with_costs(task: NumericTask) -> NumericTask:
    """The task with its `objective` added to the operators' costs if that can be done, and else with unit costs."""
    if task.objective is None:
        return task
    charges = _charges(task, task.objective)
    if charges is not None and not all(map(_is_fixed, charges)):
        task = bounded(task)
    priced = [None] if charges is None else list(_priced(task, charges))
    if None in priced:
        return evolve(task, operators=tuple([evolve(one, cost=1) for one in task.operators]), general_costs=False)
    return evolve(task, operators=tuple(filter(None, priced)), objective=None)


def without_counters(task: NumericTask, spared: set[str]) -> NumericTask:
    """The task without the functions that are only ever written to, unless they are `spared`."""
    read = _functions_read(task) | spared
    kept = [number for number, each in enumerate(task.variables) if each.term[0] in read]
    if len(kept) == len(task.variables):
        return task
    numbers = {old: new for new, old in enumerate(kept)}

    def renumbered(polynomial: Polynomial) -> Polynomial:
        return polynomial.substituted(lambda number: variable(numbers[number]))

    moved = cache(lambda amount: rewritten(amount, renumbered))

    def operator(one: NumericOperator) -> NumericOperator:
        updates = [(numbers[number], moved(amount)) for number, amount in one.updates if number in numbers]
        return evolve(one, updates=tuple(updates), charges=tuple(map(moved, one.charges)))

    return evolve(
        task,
        variables=tuple([task.variables[number] for number in kept]),
        operators=tuple(map(operator, task.operators)),
        comparisons={atom: renumbered(polynomial) for atom, polynomial in task.comparisons.items()},
        objective=task.objective and moved(task.objective),
    )


def as_classical(task: NumericTask) -> Task | None:
    """The task as a classical one, if its numbers only make fixed costs."""
    if task.variables or task.objective is not None or any(one.charges for one in task.operators):
        return None
    return as_kind(Task, task, operators=tuple([as_kind(Operator, one) for one in task.operators]))


def functions_in_states(problem: LiftedProblem) -> set[str]:
    """Those that change, and that some instance of an action may read or may change only under a condition."""
    assignments = list(problem.domain.assignments())
    read = [*problem.terms_read(), *[one.target for one in assignments if one.operator not in ADDITIVE]]
    guarded = [effect for action in problem.domain.actions for effect in action.effects if effect.condition != TRUE]
    read += [one.target for effect in guarded for one in effect.assignments]
    return {term[0] for term in read} & {one.target[0] for one in assignments}


def cost_unit(task: NumericTask) -> Number:
    """A number of which the cost of every plan is a whole multiple, or 0 if there is none that a double holds."""
    charges = {amount for one in task.operators for amount in one.charges}
    if not all(amount.divisor == ONE and task.is_whole(amount.dividend) for amount in charges):
        return 0
    parts: list[Number] = [Fraction(str(cost)) for cost in {one.cost for one in task.operators if not one.charges}]
    parts += [amount.dividend.content() for amount in charges]
    unit = Polynomial(tuple([((), part) for part in parts])).content()
    return unit if unit.denominator < 10**12 else 0


def _charges(task: NumericTask, objective: Amount) -> list[Charges] | None:
    """What each operator adds to the objective, if that can be said."""
    counted = set(objective.variables)

    @cache
    def added(updates: tuple[Update, ...]) -> Charges | None:
        budget.tick()
        found = gains(objective.dividend, by_variable(updates))
        return None if found is None else tuple([amount for amount in found if amount.dividend != ZERO])

    charges = [added(tuple([update for update in one.updates if update[0] in counted])) for one in task.operators]
    return [each or () for each in charges] if objective.is_plain and None not in charges else None


def _is_fixed(charges: Charges) -> bool:
    return all(each.is_plain and each.dividend.is_constant and each.dividend.constant > 0 for each in charges)


def _priced(task: NumericTask, charges: list[Charges]) -> Iterator[NumericOperator | None]:
    """Each operator that may apply, with its cost; or None for one that may make the metric better."""
    bounds = cache(lambda: Bounds(task))
    for operator, own in zip(task.operators, charges, strict=True):
        budget.tick()
        if _is_fixed(own):
            yield evolve(operator, cost=operator.cost + rounded(sum(each.dividend.constant for each in own)))
        elif not (region := bounds().region(operator.preconditions)).is_empty():
            least = region.range_of_sum(own)[0]
            yield None if isinstance(least, float) or least < 0 else evolve(operator, cost=rounded(least), charges=own)


def _functions_read(task: NumericTask) -> set[str]:
    """Those that a comparison or a cost depends on."""
    names = [each.term[0] for each in task.variables]
    amounts = {amount for one in task.operators for amount in one.charges} | {task.objective or Amount(ZERO)}
    sides: list[Amount | Polynomial] = [*amounts, *task.comparisons.values()]
    read = {names[number] for side in sides for number in side.variables}
    updates = {update for one in task.operators for update in one.updates}
    feeds = {(names[source], names[number]) for number, amount in updates for source in amount.variables}
    read |= {each.term[0] for each in task.variables if each.defined is not None}
    return closure(read, lambda name: [source for source, target in feeds if target == name])
