"""From a problem of unified-planning to the lifted model, and from plans and states back.

That library's names may hold any character and differ by case alone, so everything gets a numbered name here.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, TypeVar

from unified_planning.plans import ActionInstance, SequentialPlan

from plansearch.engine.limits import budget
from plansearch.errors import InputError

from ..pddl.atoms import Atom
from ..pddl.declarations import MAX_VARIABLES
from ..pddl.lifted import (
    EQUALS,
    FALSE,
    TRUE,
    Action,
    And,
    Condition,
    Domain,
    Effect,
    Exists,
    Forall,
    Imply,
    LiftedProblem,
    Literal,
    Not,
    Or,
    Parameter,
)
from ..pddl.syntax import MAX_DEPTH

NUMBERED = re.compile(r"\([pa]\d+(?: [^\s()]+)*\)|\b[pao]\d+\b|\?v\d+")

T = TypeVar("T")
Scope = Mapping[Any, str]
"""The name of each parameter and variable that is in force."""


class Translation:
    """The two directions, for one problem `source`."""

    def __init__(self, source: Any) -> None:
        self.source = source
        self._types = {kind: f"t{number}" for number, kind in enumerate(source.user_types)}
        self._predicates = {one: f"p{number}" for number, one in enumerate(source.fluents) if one.type.is_bool_type()}
        self._fluents = {name: fluent for fluent, name in self._predicates.items()}
        self._names = {thing: f"o{number}" for number, thing in enumerate(source.all_objects)}
        self._objects = {name: thing for thing, name in self._names.items()}
        self._actions = {f"a{number}": action for number, action in enumerate(source.actions)}
        self._variables: dict[str, str] = {}

    def problem(self) -> LiftedProblem:
        """The lifted problem, without costs."""
        types = {name: frozenset(map(self._types.__getitem__, kind.ancestors)) for kind, name in self._types.items()}
        domain = Domain(
            "unified",
            {name: self._declare(fluent.signature, {})[0] for fluent, name in self._predicates.items()},
            tuple(self._action(name, action) for name, action in self._actions.items()),
            types=types,
        )
        objects = {name: types[self._types[thing.type]] for name, thing in self._objects.items()}
        goal = And(tuple([self._condition(part, {}) for part in self.source.goals]))
        return LiftedProblem("unified", domain, objects, tuple(self._initial_atoms()), goal)

    def step(self, operator_name: str) -> tuple[Any, list[Any]]:
        """The action and the objects that an operator stands for."""
        action, *arguments = operator_name[1:-1].split()
        return self._actions[action], [self._objects[name] for name in arguments]

    def plan(self, operator_names: Iterable[str]) -> Any:
        steps = [ActionInstance(*self.step(name)) for name in operator_names]
        return SequentialPlan(steps, self.source.environment)

    def atom(self, expression: Any, scope: Scope) -> Atom:
        """The atom of a Boolean fluent expression."""
        budget.tick()
        if expression.fluent() not in self._predicates:
            raise InputError(f"the fluent {expression.fluent().name} was never added to the problem")
        return (self._predicates[expression.fluent()], *[self._term(part, scope) for part in expression.args])

    def expression(self, atom: Atom) -> Any:
        """The fluent expression that an atom stands for."""
        return self._fluents[atom[0]](*[self._objects[name] for name in atom[1:]])

    def reworded(self, note: str) -> str:
        """A sentence of ours with the library's names for the numbered ones."""

        def own(name: str) -> str:
            part = self._fluents.get(name) or self._objects.get(name) or self._actions.get(name)
            return self._variables.get(name, name) if part is None else str(part.name)

        def replacement(match: re.Match[str]) -> str:
            head, *arguments = map(own, match[0].strip("()").split())
            return f"{head}({', '.join(arguments)})" if arguments else head

        return NUMBERED.sub(replacement, note).replace(":init", "the initial state")

    def _initial_atoms(self) -> Iterator[Atom]:
        stated = {
            self.atom(expression, {}): value.is_true()
            for expression, value in self.source.explicit_initial_values.items()
            if expression.fluent() in self._predicates
        }
        yield from (atom for atom, true in stated.items() if true)
        for fluent, default in self.source.fluents_defaults.items():
            if default.is_true():
                ranges = [[self._names[thing] for thing in self.source.objects(one.type)] for one in fluent.signature]
                for atom in product([self._predicates[fluent]], *ranges):
                    budget.tick()
                    if atom not in stated:
                        yield atom

    def _action(self, name: str, action: Any) -> Action:
        parameters, scope = self._declare(action.parameters, {})
        precondition = And(tuple([self._condition(part, scope) for part in action.preconditions]))
        effects = [part for effect in action.effects for part in self._effects(effect, scope)]
        return Action(name, parameters, precondition, tuple(effects))

    def _effects(self, effect: Any, outer: Scope) -> list[Effect]:
        """An assignment adds its atom where the value holds, and deletes it where the value does not."""
        parameters, scope = self._declare(effect.forall, outer)
        atom = self.atom(effect.fluent, scope)
        condition, value = self._condition(effect.condition, scope), self._condition(effect.value, scope)
        if value in (TRUE, FALSE):
            return [Effect((Literal(atom, value == FALSE),), condition, parameters)]
        return [
            Effect((Literal(atom),), And((condition, value)), parameters),
            Effect((Literal(atom, True),), And((condition, Not(value))), parameters),
        ]

    def _condition(self, expression: Any, scope: Scope, depth: int = 0) -> Condition:
        if depth > MAX_DEPTH:
            raise InputError(f"an expression nests deeper than the limit of {MAX_DEPTH}")
        if expression.is_fluent_exp():
            return Literal(self.atom(expression, scope))
        if expression.is_equals() and expression.arg(0).type.is_user_type():
            return Literal((EQUALS, *[self._term(part, scope) for part in expression.args]))
        if expression.is_bool_constant() or expression.is_equals() or expression.is_le() or expression.is_lt():
            return _truth(expression)
        if expression.is_exists() or expression.is_forall():
            parameters, inner = self._declare(expression.variables(), scope)
            quantifier = Exists if expression.is_exists() else Forall
            return quantifier(parameters, self._condition(expression.arg(0), inner, depth + 1))
        parts = tuple([self._condition(part, scope, depth + 1) for part in _operands(expression)])
        if expression.is_and() or expression.is_or():
            return And(parts) if expression.is_and() else Or(parts)
        if expression.is_not():
            return Not(*parts)
        if expression.is_implies():
            return Imply(*parts)
        if expression.is_iff():
            return And((Imply(*parts), Imply(*reversed(parts))))
        raise InputError(f"the condition {expression} is not supported")

    def _declare(self, variables: Sequence[Any], outer: Scope) -> tuple[tuple[Parameter, ...], Scope]:
        """A new parameter for each variable, and the scope that has them too."""
        if len(variables) > MAX_VARIABLES:
            raise InputError(f"there are more variables than the limit of {MAX_VARIABLES}")
        names = {f"?v{number}": one for number, one in enumerate(variables, len(self._variables))}
        self._variables |= {name: one.name for name, one in names.items()}
        parameters = tuple(Parameter(name, (self._type_of(one),)) for name, one in names.items())
        return parameters, {**outer, **{one: new.name for one, new in zip(variables, parameters, strict=True)}}

    def _type_of(self, variable: Any) -> str:
        if not variable.type.is_user_type():
            raise InputError(f"the variable {variable.name} is of type {variable.type}; only user types are supported")
        # A type that only a quantifier mentions is not among the problem's, and has no objects.
        return self._types.get(variable.type, "empty")

    def _term(self, expression: Any, scope: Scope) -> str:
        if expression.is_object_exp():
            if expression.object() not in self._names:
                raise InputError(f"the object {expression} was never added to the problem")
            return self._names[expression.object()]
        return bound(expression.parameter() if expression.is_parameter_exp() else expression.variable(), scope)


def bound(variable: Any, values: Mapping[Any, T]) -> T:
    """The value of a parameter or a variable. The library lets one stray outside its action or its quantifier."""
    if variable not in values:
        raise InputError(f"{variable.name} is used outside the action or the quantifier that declares it")
    return values[variable]


def _truth(expression: Any) -> Condition:
    constant = expression.simplify()
    if not constant.is_bool_constant():
        raise InputError(f"the numeric condition {expression} is not supported")
    return TRUE if constant.is_true() else FALSE


def _operands(expression: Any) -> list[Any]:
    """The arguments, with a chain such as `a & b & c` made flat however long it is."""
    chains = expression.is_and() or expression.is_or()
    operands, waiting = [], list(reversed(expression.args))
    while waiting:
        operand = waiting.pop()
        if chains and operand.node_type == expression.node_type:
            waiting += reversed(operand.args)
        else:
            operands.append(operand)
    return operands
