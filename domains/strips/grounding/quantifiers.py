"""Rewriting conditions so that a quantifier has fewer instances."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count

from attrs import evolve

from plansearch.engine.limits import budget

from ..pddl.lifted import (
    EQUALS,
    ROOT_TYPE,
    And,
    Condition,
    Exists,
    Forall,
    Leaf,
    LiftedProblem,
    Literal,
    Or,
    Rule,
    atoms_in,
)
from ..pddl.rewriting import bound, instance, normal_form


def split(condition: Condition) -> Condition:
    """A condition in normal form, with each `exists` over independent conjuncts as several, and so for `forall`.

    Two independent variables then take 2n instances, not n².
    """
    if isinstance(condition, Leaf):
        return condition
    if isinstance(condition, And | Or):
        return type(condition)(tuple(map(split, condition.parts)))
    assert isinstance(condition, Exists | Forall)
    junction = And if isinstance(condition, Exists) else Or
    own = {parameter.name for parameter in condition.parameters}
    groups: list[tuple[set[str], list[Condition]]] = [({name}, []) for name in sorted(own)]
    body = split(condition.body)
    for part in _operands(body, junction):
        budget.tick()
        names = own.intersection([term for atom in atoms_in(part) for term in atom[1:]])
        linked = [group for group in groups if not names.isdisjoint(group[0])]
        groups = [group for group in groups if names.isdisjoint(group[0])]
        groups.append(
            (names.union(*[each for each, _ in linked]), [*[one for _, parts in linked for one in parts], part])
        )
    if sum(bool(names) for names, _ in groups) < 2:
        return evolve(condition, body=normal_form(body))
    quantified = [
        evolve(
            condition,
            parameters=tuple([one for one in condition.parameters if one.name in names]),
            body=junction(tuple(parts)),
        )
        for names, parts in groups
    ]
    return junction(tuple([each if each.parameters else each.body for each in quantified]))


def unfolded(problem: LiftedProblem, predicates: Collection[str]) -> LiftedProblem:
    """The problem with the bodies of these derived predicates, of which none is recursive, in place of their atoms."""
    domain, rules = problem.domain, dict[str, list[Rule]]()
    for rule in domain.rules:
        if rule.predicate in predicates:
            rules.setdefault(rule.predicate, []).append(rule)
    unfold = _Unfolding(rules)
    actions = [
        evolve(
            action,
            precondition=unfold(action.precondition),
            effects=tuple([evolve(effect, condition=unfold(effect.condition)) for effect in action.effects]),
        )
        for action in domain.actions
    ]
    others = [evolve(rule, body=unfold(rule.body)) for rule in domain.rules if rule.predicate not in rules]
    return evolve(
        problem, domain=evolve(domain, actions=tuple(actions), rules=tuple(others)), goal=unfold(problem.goal)
    )


class _Unfolding:
    """Each quantified variable gets a new name, so that none captures an argument."""

    def __init__(self, rules: Mapping[str, Sequence[Rule]]) -> None:
        self._rules, self._numbers = rules, count()

    def __call__(self, condition: Condition) -> Condition:
        return normal_form(self._rewritten(normal_form(condition), {}))

    def _rewritten(self, condition: Condition, names: Mapping[str, str]) -> Condition:
        budget.tick()
        if isinstance(condition, And | Or):
            return type(condition)(tuple([self._rewritten(part, names) for part in condition.parts]))
        if isinstance(condition, Exists | Forall):
            fresh = {parameter.name: self._new_name() for parameter in condition.parameters}
            parameters = tuple([evolve(parameter, name=fresh[parameter.name]) for parameter in condition.parameters])
            return type(condition)(parameters, self._rewritten(condition.body, {**names, **fresh}))
        assert isinstance(condition, Leaf)
        leaf = instance(condition, names)
        if not isinstance(leaf, Literal) or leaf.atom[0] not in self._rules:
            return leaf
        bodies = [self._body(rule, leaf.atom[1:]) for rule in self._rules[leaf.atom[0]]]
        return normal_form(bodies[0] if len(bodies) == 1 else Or(tuple(bodies)), condition.negated)

    def _body(self, rule: Rule, arguments: Sequence[str]) -> Condition:
        """A rule also asks that its arguments be of its parameters' types."""
        parts = [self._rewritten(normal_form(rule.body), bound(rule.parameters, arguments))]
        for parameter, term in zip(rule.parameters, arguments, strict=True):
            if ROOT_TYPE not in parameter.types:
                member = evolve(parameter, name=self._new_name())
                parts.append(Exists((member,), Literal((EQUALS, member.name, term))))
        return And(tuple(parts))

    def _new_name(self) -> str:
        return f"?{next(self._numbers)} unfolded"


def _operands(condition: Condition, junction: type[And] | type[Or]) -> Iterator[Condition]:
    if isinstance(condition, And | Or) and isinstance(condition, junction):
        for part in condition.parts:
            yield from _operands(part, junction)
    else:
        yield condition
