"""Instantiating conditions with disjunctions and quantifiers.

A ground condition is a list of alternatives, each a set of literals: none for false, one empty set for true.
Conjunctions are multiplied out only while that stays small, since plain operators keep heuristics strong.
Beyond that, a helper atom stands for a disjunction, with an axiom for each alternative.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from plansearch.engine.limits import budget

from ..pddl.lifted import And, Comparison, Condition, Effect, Exists, Forall, Literal, Not, Or, Parameter
from ..pddl.rewriting import conjuncts, needs_of, normal_form
from ..task.effects import Change, make_operator
from ..task.ground import Axiom, Operator
from .database import Body, Database, Scope
from .joins import assign
from .quantifiers import split
from .relaxation import relax

if TYPE_CHECKING:
    from .numbers import Fluents

MAX_ALTERNATIVES = 16
HELPER = "<or>"

Alternatives = list[frozenset[int]]
Instantiator = Callable[[], Alternatives]
"""Gives a condition's alternatives under the current binding."""
Complete = Callable[[Operator], list[Operator]]
"""Gives the STRIPS part of an operator the rest, under the current binding."""


class Instances:
    """Binds `parameters` in turn to all the objects for which `condition`, in normal form, might hold."""

    def __init__(self, parameters: Sequence[Parameter], condition: Condition, scope: Scope, database: Database) -> None:
        self._variables, self.scope = database.declare(parameters, scope)
        self._binding = database.binding
        own = Body(variables=tuple(self._variables))
        bodies = relax(condition, self.scope, database)
        self._joins = [database.join(body + own, self._variables) for body in bodies]

    def __iter__(self) -> Iterator[None]:
        assign(self._binding, self._variables, (-1,) * len(self._variables))
        for values in sorted({values for join in self._joins for values in join.answers()}):
            budget.tick()
            assign(self._binding, self._variables, values)
            yield


class Conditions:
    """Instantiates the conditions of one task, and collects its axioms."""

    def __init__(self, database: Database) -> None:
        self.axioms: list[Axiom] = []
        self._database = database
        self._helpers: dict[frozenset[frozenset[int]], int] = {}
        rules = database.problem.domain.rules
        self._strata = {rule.predicate: rule.stratum for rule in rules}
        self._helper_strata: dict[int, int] = {}

    @cached_property
    def fluents(self) -> "Fluents":
        from .numbers import Fluents  # only a task with numbers pays for importing them

        return Fluents(self._database)

    def instantiator(self, condition: Condition, scope: Scope) -> Instantiator:
        """Prepare a condition that is in normal form."""
        return self._prepare(split(condition), scope)

    def at_most(self, count: int, alternatives: Alternatives) -> Alternatives:
        """The same condition in no more than `count` alternatives."""
        if len(alternatives) <= count:
            return alternatives
        common = frozenset.intersection(*alternatives)
        if common in alternatives:
            return [common]
        return [common | {2 * self._helper([literals - common for literals in alternatives])}]

    def define(self, head: int, alternatives: Alternatives, stratum: int) -> None:
        self.axioms += [Axiom(head, tuple(sorted(literals)), stratum) for literals in alternatives]

    def all_of(self, parts: Iterable[Alternatives], plain: tuple[int, ...]) -> Alternatives:
        """The conjunction of some conditions and some literals."""
        certain, choices, count = set(plain), [], 1
        for part in parts:
            if not part:
                return []
            if len(part) == 1:
                certain |= part[0]
            else:
                choices.append(part)
                count = min(count * len(part), MAX_ALTERNATIVES + 1)
        if count > MAX_ALTERNATIVES:
            certain.update(*[self.at_most(1, choice)[0] for choice in choices])
            choices = []
        product = [frozenset(certain)]
        for choice in choices:
            product = [literals | more for literals in product for more in choice]
        return [literals for literals in dict.fromkeys(product) if is_consistent(literals)]

    def _prepare(self, condition: Condition, scope: Scope) -> Instantiator:
        if isinstance(condition, Comparison):
            return self.fluents.comparison(condition, scope)
        if isinstance(condition, Exists | Forall):
            return self._quantifier(condition, scope)
        if isinstance(condition, Or):
            options = [self._prepare(part, scope) for part in condition.parts]
            return lambda: _any_of(option() for option in options)
        literals = self._database.literals(needs_of(condition), scope)
        compounds = [self._prepare(part, scope) for part in conjuncts(condition) if not isinstance(part, Literal)]

        def conjunction() -> Alternatives:
            plain = literals.condition()
            if plain is None:
                return []
            return self.all_of((part() for part in compounds), plain) if compounds else [frozenset(plain)]

        return conjunction

    def _quantifier(self, condition: Exists | Forall, scope: Scope) -> Instantiator:
        # Only a possible witness matters to `exists`, and only a possible counterexample to `forall`.
        universal = isinstance(condition, Forall)
        instances = Instances(condition.parameters, normal_form(condition.body, universal), scope, self._database)
        body = self._prepare(condition.body, instances.scope)
        if universal:
            return lambda: self.all_of((body() for _ in instances), ())
        return lambda: _any_of(body() for _ in instances)

    def _helper(self, alternatives: Alternatives) -> int:
        budget.tick()
        key = frozenset(alternatives)
        if key not in self._helpers:
            atoms = self._database.atoms
            stratum = max(self._stratum_of(literal) for literals in alternatives for literal in literals)
            self._helpers[key] = helper = len(atoms)
            self._helper_strata[helper] = stratum
            atoms.append((HELPER, str(len(self._helpers))))
            self.define(helper, alternatives, stratum)
        return self._helpers[key]

    def _stratum_of(self, literal: int) -> int:
        """The lowest stratum whose axioms may use the literal."""
        predicate = self._database.atoms[literal >> 1][0]
        if predicate in self._strata:
            return self._strata[predicate] + (literal & 1)
        return self._helper_strata.get(literal >> 1, 0)


class Firings:
    """The instances of an effect, under the current binding of its action's parameters."""

    def __init__(self, effect: Effect, scope: Scope, database: Database, conditions: Conditions, most: int) -> None:
        """The condition of each has at `most` so many alternatives."""
        self._instances: Iterable[None] = [None]
        if effect.parameters:
            self._instances = instances = Instances(effect.parameters, _where_it_matters(effect), scope, database)
            scope = instances.scope
        self.scope, self._conditions, self._most = scope, conditions, most
        self._condition = conditions.instantiator(normal_form(effect.condition), scope)

    def __iter__(self) -> Iterator[frozenset[int]]:
        """Binds the effect's own parameters, and yields literals under which it then fires."""
        for _ in self._instances:
            yield from self._conditions.at_most(self._most, self._condition())


def _where_it_matters(effect: Effect) -> Condition:
    """Deletes matter only for atoms that can hold, so `(forall (?a ?b) (not (on ?a ?b)))` need not try all pairs."""
    if effect.assignments or not all(literal.negated for literal in effect.literals):
        return normal_form(effect.condition)
    return normal_form(And((effect.condition, Not(And(effect.literals)))))


def completed(plain: Operator, needed: Alternatives, changes: Iterable[Change]) -> list[Operator]:
    """The operator with further changes, once for each alternative of a further precondition."""
    alternatives = dict.fromkeys([literals.union(plain.preconditions) for literals in needed])
    possible = list(filter(is_consistent, alternatives))
    if not possible:
        return []
    changes = [*changes, (frozenset(), plain.adds, plain.deletes)]
    return [make_operator(plain.origin, literals, changes, plain.cost) for literals in possible]


def is_consistent(literals: frozenset[int]) -> bool:
    return literals.isdisjoint([literal ^ 1 for literal in literals])


def _any_of(parts: Iterable[Alternatives]) -> Alternatives:
    alternatives: Alternatives = []
    for part in parts:
        if frozenset() in part:
            return [frozenset()]
        alternatives += part
    return list(dict.fromkeys(alternatives))
