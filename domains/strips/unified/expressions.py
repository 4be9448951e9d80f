"""From the library's names and expressions to those of the lifted model.

Its names may hold any character and differ by case alone, so everything gets a numbered name here.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from plansearch.engine.limits import budget
from plansearch.errors import InputError

from ..pddl.atoms import Atom
from ..pddl.declarations import MAX_VARIABLES
from ..pddl.expressions import Arithmetic, Expression, exact
from ..pddl.lifted import (
    EQUALS,
    FALSE,
    TRUE,
    And,
    Comparison,
    Condition,
    Exists,
    Forall,
    Imply,
    Literal,
    Not,
    Or,
    Parameter,
)
from ..pddl.syntax import MAX_DEPTH

NO_TYPE = "empty"  # for one that only a quantifier mentions: it is not among the problem's, and has no objects
COMPARISONS = {"LT": "<", "LE": "<=", "EQUALS": "="}
OPERATIONS = {"PLUS": "+", "MINUS": "-", "TIMES": "*", "DIV": "/"}
NUMBERED = re.compile(r"\([pa]\d+(?: [^\s()]+)*\)|\b[pao]\d+\b|\?v\d+")

Scope = Mapping[Any, str]
"""The name of each parameter and variable that is in force."""


class Vocabulary:
    """The numbered name of each type, fluent, object and action of the problem `source`, and the way back."""

    def __init__(self, source: Any) -> None:
        self.types = _numbered("t", source.user_types)
        self.fluents = _numbered("p", source.fluents)
        self.objects = _numbered("o", source.all_objects)
        self.actions = _numbered("a", source.actions)
        self.parts = {name: part for kind in (self.fluents, self.objects, self.actions) for part, name in kind.items()}

    def declare(self, variables: Sequence[Any], outer: Scope) -> tuple[tuple[Parameter, ...], Scope]:
        """A new parameter for each variable, and the scope that has them too."""
        if len(variables) > MAX_VARIABLES:
            raise InputError(f"there are more variables than the limit of {MAX_VARIABLES}")
        names = _numbered("?v", variables, len(self.parts))
        self.parts |= {name: variable for variable, name in names.items()}
        return tuple(Parameter(name, (self._type_of(one),)) for one, name in names.items()), {**outer, **names}

    def atom(self, expression: Any, scope: Scope) -> Atom:
        """The atom, or the function term, of a fluent expression."""
        budget.tick()
        if expression.fluent() not in self.fluents:
            raise InputError(f"the fluent {expression.fluent().name} was never added to the problem")
        return (self.fluents[expression.fluent()], *[self._term(part, scope) for part in expression.args])

    def condition(self, expression: Any, scope: Scope, depth: int = 0) -> Condition:
        _check_depth(depth)
        if expression.is_fluent_exp():
            return Literal(self.atom(expression, scope))
        if expression.is_bool_constant():
            return TRUE if expression.is_true() else FALSE
        if expression.is_equals() and expression.arg(0).type.is_user_type():
            return Literal((EQUALS, *[self._term(part, scope) for part in expression.args]))
        if operator := COMPARISONS.get(expression.node_type.name):
            left, right = (self.number(side, scope, depth + 1) for side in expression.args)
            return Comparison(operator, left, right)
        if expression.is_exists() or expression.is_forall():
            parameters, inner = self.declare(expression.variables(), scope)
            quantifier = Exists if expression.is_exists() else Forall
            return quantifier(parameters, self.condition(expression.arg(0), inner, depth + 1))
        if expression.is_and() or expression.is_or():
            parts = tuple([self.condition(part, scope, depth + 1) for part in _chained(expression)])
            return And(parts) if expression.is_and() else Or(parts)
        if expression.is_not():
            body = self.condition(expression.arg(0), scope, depth + 1)
            return Literal(body.atom, not body.negated) if isinstance(body, Literal) else Not(body)
        if expression.is_implies() or expression.is_iff():
            one, other = (self.condition(part, scope, depth + 1) for part in expression.args)
            return Imply(one, other) if expression.is_implies() else And((Imply(one, other), Imply(other, one)))
        raise InputError(f"the condition {expression} is not supported")

    def number(self, expression: Any, scope: Scope, depth: int = 0) -> Expression:
        _check_depth(depth)
        if expression.is_int_constant() or expression.is_real_constant():
            return exact(expression.constant_value())
        if expression.is_fluent_exp():
            return self.atom(expression, scope)
        if operator := OPERATIONS.get(expression.node_type.name):
            operands = _chained(expression) if operator in "+*" else expression.args
            return Arithmetic(operator, tuple([self.number(part, scope, depth + 1) for part in operands]))
        raise InputError(f"the expression {expression} is not supported")

    def reworded(self, text: str) -> str:
        """A text of ours with the library's names for the numbered ones."""

        def replacement(match: re.Match[str]) -> str:
            names = match[0].strip("()").split()
            head, *arguments = [self.parts[name].name if name in self.parts else name for name in names]
            return f"{head}({', '.join(arguments)})" if arguments else str(head)

        return NUMBERED.sub(replacement, text.replace(":init", "the initial state"))

    def _type_of(self, variable: Any) -> str:
        if not variable.type.is_user_type():
            raise InputError(f"the variable {variable.name} is of type {variable.type}; only user types are supported")
        return self.types.get(variable.type, NO_TYPE)

    def _term(self, expression: Any, scope: Scope) -> str:
        if expression.is_object_exp():
            if expression.object() not in self.objects:
                raise InputError(f"the object {expression} was never added to the problem")
            return self.objects[expression.object()]
        # The library lets a parameter or a variable stray outside its action or its quantifier.
        variable = expression.parameter() if expression.is_parameter_exp() else expression.variable()
        if variable not in scope:
            raise InputError(f"{variable.name} is used outside the action or the quantifier that declares it")
        return scope[variable]


def _numbered(prefix: str, parts: Sequence[Any], first: int = 0) -> dict[Any, str]:
    return {part: f"{prefix}{number}" for number, part in enumerate(parts, first)}


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(f"an expression nests deeper than the limit of {MAX_DEPTH}")


def _chained(expression: Any) -> list[Any]:
    """The arguments, with a chain such as `a & b & c` made flat however long it is."""
    operands, waiting = [], list(reversed(expression.args))
    while waiting:
        operand = waiting.pop()
        if operand.node_type == expression.node_type:
            waiting += reversed(operand.args)
        else:
            operands.append(operand)
    return operands
