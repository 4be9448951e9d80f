"""Binding variables, and making new conditions and actions from old ones."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import TypeVar

from attrs import evolve

from plansearch.engine.limits import budget

from .atoms import Atom
from .expressions import Expression, replacing
from .lifted import Action, And, Assignment, Condition, Effect, Exists, Forall, Imply, Leaf, Literal, Not, Or, Parameter

Binding = Mapping[str, str]
"""For each of some variables, the term that stands in for it."""
AnyLeaf = TypeVar("AnyLeaf", bound=Leaf)
ObjectsOf = Callable[[tuple[str, ...]], Iterable[str]]


def bound(parameters: Iterable[Parameter], terms: Iterable[str]) -> Binding:
    return dict(zip([one.name for one in parameters], terms, strict=True))


def unbound(parameters: Iterable[Parameter], binding: Binding) -> Binding:
    """The binding without these variables."""
    hidden = [one.name for one in parameters]
    return {variable: term for variable, term in binding.items() if variable not in hidden}


def bindings(parameters: Sequence[Parameter], objects_of: ObjectsOf, outer: Binding) -> Iterator[Binding]:
    """Each way to bind the parameters as well."""
    for objects in product(*[objects_of(one.types) for one in parameters]):
        budget.tick()
        yield {**outer, **bound(parameters, objects)}


def unified(pattern: Atom, terms: Sequence[str | None], binding: Binding) -> Binding | None:
    """The binding, extended so that the pattern has these terms, if it can be. A term of None fits anything."""
    more = dict(binding)
    for own, term in zip(pattern, terms, strict=True):
        if term and (more.setdefault(own, term) if own[0] == "?" else own) != term:
            return None
    return more


def substitute(atom: Atom, binding: Binding) -> Atom:
    return tuple(map(binding.get, atom, atom))


def instance(leaf: AnyLeaf, binding: Binding) -> AnyLeaf:
    """The literal or comparison with terms in place of the bound variables."""
    if isinstance(leaf, Literal):
        return evolve(leaf, atom=substitute(leaf.atom, binding))
    left, right = (replacing(side, lambda term: substitute(term, binding)) for side in (leaf.left, leaf.right))
    return evolve(leaf, left=left, right=right)


def normal_form(condition: Condition, negated: bool = False) -> Condition:
    """The condition, or its negation, without `Not` and `Imply`, and with no `And` directly in another."""
    if isinstance(condition, Leaf):
        return condition.opposite if negated else condition
    budget.tick()
    if isinstance(condition, Not):
        return normal_form(condition.body, not negated)
    if isinstance(condition, Imply):
        return normal_form(Or((Not(condition.premise), condition.conclusion)), negated)
    if isinstance(condition, Exists | Forall):
        quantifier = Forall if isinstance(condition, Forall) != negated else Exists
        return quantifier(condition.parameters, normal_form(condition.body, negated))
    parts = [normal_form(part, negated) for part in condition.parts]
    if isinstance(condition, And) != negated:
        return And(tuple(conjuncts(And(tuple(parts)))))
    return Or(tuple(parts))


def map_leaves(condition: Condition, change: Callable[[Leaf], Condition]) -> Condition:
    """The condition with another in place of each literal and comparison."""
    if isinstance(condition, Leaf):
        return change(condition)
    if isinstance(condition, And | Or):
        return type(condition)(tuple([map_leaves(part, change) for part in condition.parts]))
    if isinstance(condition, Imply):
        return Imply(map_leaves(condition.premise, change), map_leaves(condition.conclusion, change))
    body = map_leaves(condition.body, change)
    return Not(body) if isinstance(condition, Not) else type(condition)(condition.parameters, body)


def map_terms(condition: Condition, replace: Callable[[Atom], Expression]) -> Condition:
    """The condition with an expression in place of each function term."""

    def change(leaf: Leaf) -> Condition:
        if isinstance(leaf, Literal):
            return leaf
        return evolve(leaf, left=replacing(leaf.left, replace), right=replacing(leaf.right, replace))

    return map_leaves(condition, change)


def map_reads(action: Action, replace: Callable[[Atom], Expression]) -> Action:
    """The action with an expression in place of each function term that it reads."""

    def change(effect: Effect) -> Effect:
        assignments = tuple(evolve(one, value=replacing(one.value, replace)) for one in effect.assignments)
        return evolve(effect, condition=map_terms(effect.condition, replace), assignments=assignments)

    return evolve(
        action, precondition=map_terms(action.precondition, replace), effects=tuple(map(change, action.effects))
    )


def map_assignments(action: Action, change: Callable[[Assignment], Assignment | None]) -> Action:
    """The action with another in place of each assignment, or without it."""
    effects = [evolve(one, assignments=tuple(filter(None, map(change, one.assignments)))) for one in action.effects]
    return evolve(action, effects=tuple(effect for effect in effects if effect.literals or effect.assignments))


def conjuncts(condition: Condition) -> list[Condition]:
    """The parts of a conjunction, however nested."""
    if isinstance(condition, And):
        return [conjunct for part in condition.parts for conjunct in conjuncts(part)]
    return [condition]


def needs_of(condition: Condition) -> list[Literal]:
    """The conjuncts that are literals."""
    return [part for part in conjuncts(condition) if isinstance(part, Literal)]
