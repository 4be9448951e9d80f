"""Regression on the lifted model: what must hold before an event for a condition to hold after it.

Two different terms may name one object, so the results have equalities. The grounder settles those.
"""

from collections.abc import Iterable, Sequence
from itertools import count

from attrs import evolve

from ...pddl.atoms import Atom
from ...pddl.expressions import ASSIGNMENTS, Arithmetic, Expression, replacing
from ...pddl.lifted import (
    EQUALS,
    FALSE,
    TRUE,
    Action,
    And,
    Comparison,
    Condition,
    Effect,
    Exists,
    Literal,
    Not,
    Or,
    Parameter,
    Rule,
)
from ...pddl.rewriting import Binding, conjuncts, instance, map_leaves, substitute
from ...pddl.strata import supports

_FRESH = count()


class Inexpressible(Exception):
    """The state after the event cannot be stated in terms of the state before it."""


class After:
    """The state after an event, in terms of the state before it."""

    def __init__(self, event: Action, rules: Sequence[Rule]) -> None:
        self._event = event
        self.assumptions: list[Condition] = []
        """Inequalities on which the answers so far rest."""
        changed = changed_names([event])
        self._shaken = {name for name, bases in supports(rules).items() if not bases.isdisjoint(changed)}

    def condition(self, condition: Condition) -> Condition:
        return all_of(map_leaves(part, self._leaf) for part in conjuncts(condition))

    def expression(self, expression: Expression) -> Expression:
        return replacing(expression, self._term)

    def event(self, event: Action) -> Action:
        """One that comes next. Its precondition has the assumptions."""
        effects = [
            evolve(
                effect,
                condition=self.condition(effect.condition),
                assignments=tuple(evolve(one, value=self.expression(one.value)) for one in effect.assignments),
            )
            for effect in event.effects
        ]
        needs = self.condition(event.precondition)
        return evolve(event, precondition=all_of([needs, *self.assumptions]), effects=tuple(effects))

    def require_apart(self, term: Atom, other: Atom) -> None:
        """Assume that these are not the same function term."""
        same = unifies(term, other)
        own = {parameter.name for parameter in self._event.parameters}
        if same == TRUE or (same != FALSE and any(name[0] == "?" and name not in own for name in term + other)):
            raise Inexpressible
        self.assumptions.append(negation(same))

    def _leaf(self, leaf: Literal | Comparison) -> Condition:
        if isinstance(leaf, Comparison):
            return evolve(leaf, left=self.expression(leaf.left), right=self.expression(leaf.right))
        if leaf.atom[0] in self._shaken:
            raise Inexpressible
        added, deleted = (makes(self._event.effects, Literal(leaf.atom, negated)) for negated in (False, True))
        if leaf.negated:
            return all_of([negation(added), any_of([deleted, leaf])])
        return any_of([added, all_of([leaf, negation(deleted)])])

    def _term(self, term: Atom) -> Expression:
        value: Expression = term
        for effect in self._event.effects:
            for one in effect.assignments:
                if one.target == term and effect.is_plain:
                    operation = ASSIGNMENTS[one.operator]
                    value = Arithmetic(operation, (value, one.value)) if operation else one.value
                else:
                    self.require_apart(term, one.target)
        return value


def makes(effects: Iterable[Effect], literal: Literal) -> Condition:
    """When one of the effects adds the literal's atom, or deletes it if the literal is negated."""
    ways = []
    for effect in effects:
        parameters, binding = fresh(effect.parameters)
        for one in effect.literals:
            if one.negated == literal.negated:
                way = all_of([unifies(substitute(one.atom, binding), literal.atom), renamed(effect.condition, binding)])
                ways.append(Exists(parameters, way) if parameters and way != FALSE else way)
    return any_of(ways)


def changed_names(events: Iterable[Action]) -> set[str]:
    """The predicates and functions in the effects of these."""
    names = [[one.atom[0] for one in event.literals] + [one.target[0] for one in event.assignments] for event in events]
    return set().union(*names)


def unifies(atom: Atom, other: Atom) -> Condition:
    """When the two are the same."""
    if atom[0] != other[0]:
        return FALSE
    pairs = [pair for pair in zip(atom[1:], other[1:], strict=True) if pair[0] != pair[1]]
    return all_of(Literal((EQUALS, *pair)) if "?" in (pair[0][0], pair[1][0]) else FALSE for pair in pairs)


def fresh(parameters: Sequence[Parameter]) -> tuple[tuple[Parameter, ...], Binding]:
    """The parameters under names that nothing else has, and the renaming."""
    binding = {parameter.name: f"{parameter.name}#{next(_FRESH)}" for parameter in parameters}
    return tuple(evolve(parameter, name=binding[parameter.name]) for parameter in parameters), binding


def renamed(condition: Condition, binding: Binding) -> Condition:
    return map_leaves(condition, lambda leaf: instance(leaf, binding))


def all_of(conditions: Iterable[Condition]) -> Condition:
    parts = tuple(dict.fromkeys(part for condition in conditions for part in conjuncts(condition)))
    return FALSE if FALSE in parts else parts[0] if len(parts) == 1 else And(parts)


def any_of(conditions: Iterable[Condition]) -> Condition:
    parts = tuple(dict.fromkeys(condition for condition in conditions if condition != FALSE))
    return TRUE if TRUE in parts else parts[0] if len(parts) == 1 else Or(parts)


def negation(condition: Condition) -> Condition:
    if isinstance(condition, Literal):
        return condition.opposite
    return FALSE if condition == TRUE else TRUE if condition == FALSE else Not(condition)
