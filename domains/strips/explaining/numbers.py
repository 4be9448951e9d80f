"""Comparisons that can never be met, and the task that remains once the others are taken for granted."""

from collections.abc import Iterable
from functools import partial, reduce
from math import inf

from plansearch.engine.limits import budget

from ..pddl.atoms import Atom, atom_text
from ..pddl.expressions import COMPARISONS, Arithmetic, Expression, expression_text, terms_in
from ..pddl.lifted import Comparison, LiftedProblem
from ..task.ground import Axiom, ConditionalEffect, Operator, Task
from ..task.numeric.ground import Interval, NumericTask, as_kind
from ..task.numeric.intervals import Bounds, operate


class Numbers:
    """What is known of the values of ground expressions in all reachable states."""

    def __init__(self, task: Task, problem: LiftedProblem) -> None:
        self._values, domain = problem.values, problem.domain
        self._changed, self._assigned = domain.changing_functions(), domain.changing_functions("assign")
        self._intervals: dict[Atom, Interval] = {
            term: (value, value) for term, value in problem.values.items() if term[0] not in self._changed
        }
        for each in task.variables if isinstance(task, NumericTask) else ():
            self._intervals[each.term] = operate("/", each.interval or (-inf, inf), (each.scale, each.scale))

    def interval(self, expression: Expression) -> Interval:
        """Bounds on its values, in the user's units. A term that changes, and is not in the task, may be anything."""
        if isinstance(expression, Arithmetic):
            return reduce(partial(operate, expression.operator), map(self.interval, expression.operands))
        if isinstance(expression, tuple):
            return self._intervals.get(expression, (-inf, inf))
        return expression, expression

    def undefined(self, *expressions: Expression) -> Atom | None:
        """A term of the expressions that never has a value."""
        terms = (term for expression in expressions for term in terms_in(expression))
        return next((term for term in terms if term not in self._values and term[0] not in self._assigned), None)

    def allows(self, comparison: Comparison) -> bool:
        """False only if it holds in no reachable state."""
        if self.undefined(comparison.left, comparison.right):
            return False
        low, high = self.interval(Arithmetic("-", (comparison.left, comparison.right)))
        extremes = [low, high, *[0] * (low <= 0 <= high)]
        return any(COMPARISONS[comparison.operator](each, 0) != comparison.negated for each in extremes)

    def why_not(self, comparison: Comparison) -> str:
        """For one that is not allowed, a sentence with the values of its sides."""
        if term := self.undefined(comparison.left, comparison.right):
            return f"{atom_text(term)} has no value in :init, and no action assigns one."
        sides = [side for side in (comparison.left, comparison.right) if any(terms_in(side))]
        return f"{', and '.join(map(self._extent, sides)) or 'That is false'}."

    def _extent(self, side: Expression) -> str:
        name = expression_text(side)
        low, high = ("" if isinstance(bound, float) else expression_text(bound) for bound in self.interval(side))
        if low and self._changed.isdisjoint(term[0] for term in terms_in(side)):
            return f"{name} is {low}"
        if low and high:
            return f"{name} stays at {low}" if low == high else f"{name} stays between {low} and {high}"
        return f"{name} is never below {low}" if low else f"{name} is never above {high}" if high else f"{name} varies"


def without_numbers(task: Task) -> Task:
    """A classical task that can do all that this one can. It lacks only operators whose comparisons never hold."""
    if not isinstance(task, NumericTask):
        return task
    bounds, heads = Bounds(task), {axiom.head for axiom in task.axioms}
    numeric = set(range(task.first_helper, len(task.atoms))) - heads
    impossible = {literal for literal in bounds.inequalities if not bounds.allows(literal)}

    def literals(given: Iterable[int]) -> tuple[int, ...]:
        return tuple([literal for literal in given if literal >> 1 not in numeric])

    def atoms(given: Iterable[int]) -> tuple[int, ...]:
        return tuple([atom for atom in given if atom not in numeric])

    def operator(one: Operator) -> Operator:
        budget.tick()
        effects = [
            ConditionalEffect(literals(effect.conditions), atoms(effect.adds), effect.deletes)
            for effect in one.conditional_effects
            if impossible.isdisjoint(effect.conditions)
        ]
        return Operator(one.origin, literals(one.preconditions), atoms(one.adds), one.deletes, 1, tuple(effects))

    return as_kind(
        Task,
        task,
        operators=tuple([operator(one) for one in task.operators if impossible.isdisjoint(one.preconditions)]),
        axioms=tuple([Axiom(one.head, literals(one.body), one.stratum) for one in task.axioms]),
        goal=literals(task.goal),
    )
