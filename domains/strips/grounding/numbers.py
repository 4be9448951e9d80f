"""Instantiating expressions, comparisons and assignments, in the form that `task/numeric/ground.py` describes."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import NamedTuple, TypeVar

from ..pddl.atoms import Atom
from ..pddl.expressions import ASSIGNMENTS, TOTAL_TIME, Arithmetic, Expression, terms_in
from ..pddl.lifted import Assignment, Comparison
from ..pddl.rewriting import substitute
from ..task.numeric.ground import COMPARISON, DEFINED, Amount, Variable
from ..task.numeric.polynomials import ONE, Polynomial, constant, ratio, variable
from .database import Database, Scope

OUTCOMES = {"<": {-1}, "<=": {-1, 0}, "=": {0}, ">=": {0, 1}, ">": {1}}
"""The signs of `left - right` that make each comparison true."""

T = TypeVar("T")


class Value(NamedTuple):
    """`dividend / divisor`, which is defined where the literals in `needs` hold."""

    dividend: Polynomial
    divisor: Polynomial = ONE
    needs: frozenset[int] = frozenset()


class Addition(NamedTuple):
    """A ground assignment, as what it adds to its target. It may make the atoms in `adds` true."""

    target: int
    amount: Amount
    needs: frozenset[int]
    adds: tuple[int, ...]
    commutes: bool
    """Whether it is an increase or a decrease, of which a variable can take several at once."""


class Fluents:
    """Numbers the variables and the comparisons of one task. Static functions become constants."""

    def __init__(self, database: Database) -> None:
        problem = database.problem
        self._database, self._values = database, problem.values
        changed, self._assigned = problem.domain.changing_functions(), problem.domain.changing_functions("assign")
        self.variables = [Variable(term, value) for term, value in self._values.items() if term[0] in changed]
        self.static_values = {term: value for term, value in self._values.items() if term[0] not in changed}
        if problem.metric and TOTAL_TIME in terms_in(problem.metric.expression):
            self.variables.append(Variable(TOTAL_TIME, 0))
        self.atoms: dict[Polynomial, int] = {}
        self.numbers = {each.term: number for number, each in enumerate(self.variables)}

    def value(self, expression: Expression, binding: dict[str, str]) -> Value | None:
        """None if it is never defined."""
        if isinstance(expression, tuple):
            return self._look_up(substitute(expression, binding))
        if not isinstance(expression, Arithmetic):
            return Value(constant(expression))
        operands = [self.value(operand, binding) for operand in expression.operands]
        return reduce(lambda a, b: a and b and self._combined(expression.operator, a, b), operands)

    def comparison(self, comparison: Comparison, scope: Scope) -> Callable[[], list[frozenset[int]]]:
        """What gives a comparison's alternatives under the current binding."""
        difference = Arithmetic("-", (comparison.left, comparison.right))
        signs = {-1, 0, 1} - OUTCOMES[comparison.operator] if comparison.negated else OUTCOMES[comparison.operator]

        def alternatives(binding: dict[str, str]) -> list[frozenset[int]]:
            if (value := self.value(difference, binding)) is None:
                return []
            same_sign = value.dividend if signs == {0} else value.dividend * value.divisor
            return [value.needs.union(literals) for literals in self._with_sign(same_sign, signs)]

        return self.remembering(alternatives, terms_in(difference), scope)

    def assignment(self, assignment: Assignment, scope: Scope) -> Callable[[], Addition | None]:
        """What gives an assignment under the current binding, or None if it can never be carried out."""
        operation = ASSIGNMENTS[assignment.operator]
        after = Arithmetic(operation, (assignment.target, assignment.value)) if operation else assignment.value

        def addition(binding: dict[str, str]) -> Addition | None:
            target = substitute(assignment.target, binding)
            if (new := self.value(after, binding)) is None or self._look_up(target) is None:
                return None
            number = self.numbers[target]
            amount = Amount(new.dividend - variable(number) * new.divisor, new.divisor)
            defined = self.variables[number].defined
            adds = () if operation or defined is None else (defined,)
            return Addition(number, amount, new.needs, adds, operation in ("+", "-"))

        return self.remembering(addition, [assignment.target, *terms_in(assignment.value)], scope)

    def remembering(self, work: Callable[[dict[str, str]], T], terms: Iterable[Atom], scope: Scope) -> Callable[[], T]:
        """`work` on the current binding of the variables in `terms`. Many instances of an action agree on those."""
        names = list(dict.fromkeys([name for term in terms for name in term[1:] if name in scope]))
        places, binding, objects = [scope[name] for name in names], self._database.binding, self._database.objects
        known: dict[tuple[str, ...], T] = {}

        def current() -> T:
            items = binding.items
            key = tuple([objects[items[place]] for place in places])
            if key not in known:
                known[key] = work(dict(zip(names, key, strict=True)))
            return known[key]

        return current

    def _look_up(self, term: Atom) -> Value | None:
        if term in self.static_values:
            return Value(constant(self.static_values[term]))
        if term not in self.numbers:
            if term[0] not in self._assigned:
                return None
            self.numbers[term] = len(self.variables)
            self.variables.append(Variable(term, 0, self._new_atom(DEFINED)))
        number = self.numbers[term]
        defined = self.variables[number].defined
        return Value(variable(number), ONE, frozenset(() if defined is None else [2 * defined]))

    def _combined(self, operator: str, one: Value, other: Value) -> Value | None:
        needs = one.needs | other.needs
        if operator == "*":
            return Value(one.dividend * other.dividend, one.divisor * other.divisor, needs)
        if operator == "/":
            if not (nonzero := self._with_sign(other.dividend * other.dividend, {1})):
                return None
            dividend, divisor = one.dividend * other.divisor, one.divisor * other.dividend
            if divisor.is_constant:
                dividend, divisor = dividend.times(ratio(1, divisor.constant)), ONE
            return Value(dividend, divisor, needs.union(*nonzero))
        added = other.dividend if operator == "+" else -other.dividend
        if one.divisor == other.divisor:
            return Value(one.dividend + added, one.divisor, needs)
        return Value(one.dividend * other.divisor + added * one.divisor, one.divisor * other.divisor, needs)

    def _with_sign(self, polynomial: Polynomial, signs: set[int]) -> list[list[int]]:
        """The alternatives under which a polynomial has one of these signs."""
        if polynomial.is_constant:
            return [[]] if (polynomial.constant > 0) - (polynomial.constant < 0) in signs else []
        if 0 in signs:
            return [[self._literal(polynomial.times(-sign)) for sign in (-1, 1) if sign not in signs]]
        return [[self._literal(polynomial.times(-sign)) ^ 1] for sign in sorted(signs)]

    def _literal(self, polynomial: Polynomial) -> int:
        """That the polynomial is at least 0."""
        key = polynomial.primitive()
        if key not in self.atoms:
            self.atoms[key] = self._new_atom(COMPARISON)
        return 2 * self.atoms[key]

    def _new_atom(self, kind: str) -> int:
        atoms = self._database.atoms
        atoms.append((kind, str(len(atoms))))
        return len(atoms) - 1
