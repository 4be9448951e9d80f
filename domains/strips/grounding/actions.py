"""Grounding one action: its rules of reachability, and then its operators."""

from collections.abc import Iterable, Iterator, Sequence

from ..pddl.expressions import rounded
from ..pddl.lifted import Action, And, Comparison, Literal
from ..pddl.rewriting import conjuncts, normal_form
from ..task.effects import Change
from ..task.ground import Operator
from ..task.origin import origin_of
from .conditions import MAX_ALTERNATIVES, Complete, Conditions, Firings, completed
from .database import Body, Database, Filters, Match, Scope
from .relaxation import relax
from .schemas import LiftedLiterals, Schema
from .tables import Table


class ActionGrounder:
    """Adds an action's rules to the database. Ask for the operators once that is saturated and numbered."""

    def __init__(self, action: Action, database: Database, wanted: Filters) -> None:
        self._action, self._database = action, database
        variables, self._scope = database.declare(action.parameters, {})
        self._arguments: Match = (Table(len(variables)), variables)
        self._precondition = normal_form(action.precondition)
        self._plain = [literal for effect in action.effects if effect.is_plain for literal in effect.literals]
        self._guarded = [effect for effect in action.effects if effect.literals and not effect.is_plain]
        self._assigning = [effect for effect in action.effects if effect.assignments]
        self._prices = [
            (cost[0], (database.functions[cost[0]], database.terms(cost, self._scope)))
            for cost in action.costs
            if isinstance(cost, tuple)
        ]
        self._add_rules(wanted(variables))

    def operators(self, conditions: Conditions) -> list[Operator]:
        database = self._database
        if self._arguments[0].size == 0:
            return []
        parts = conjuncts(self._precondition)
        # The join has tested the static literals.
        fluent = [part for part in parts if isinstance(part, Literal) and part.atom[0] in database.fluents]
        compound = And(tuple([part for part in parts if not isinstance(part, Literal)]))
        # Without a metric every action costs 1, though an undefined price has still stopped it.
        costs, prices = (self._action.costs, self._prices) if database.problem.has_metric else ((1,), [])
        schema = Schema(
            database.literals(fluent, self._scope),
            *_adds_and_deletes(self._plain, self._scope, database),
            rounded(sum(cost for cost in costs if not isinstance(cost, tuple))),
            [(database.pattern(match), database.values[function]) for function, match in prices],
        )
        complete: Complete | None = None
        if compound.parts or self._guarded or self._assigning:
            complete = self._completion(compound, conditions)
        return schema.operators(origin_of(self._action), database.pattern(self._arguments), database.objects, complete)

    def _completion(self, compound: And, conditions: Conditions) -> Complete:
        database, scope = self._database, self._scope
        precondition = conditions.instantiator(compound, scope)
        firings = [Firings(effect, scope, database, conditions, MAX_ALTERNATIVES) for effect in self._guarded]
        atoms = [
            _adds_and_deletes(one.literals, each.scope, database)
            for one, each in zip(self._guarded, firings, strict=True)
        ]

        def changes() -> Iterator[Change]:
            for each, (adds, deletes) in zip(firings, atoms, strict=True):
                yield from [(literals, adds.atoms(()), deletes.atoms(())) for literals in each]

        if not self._assigning and not any(isinstance(part, Comparison) for part in compound.parts):
            return lambda plain: completed(plain, precondition(), changes())
        from .updates import assigning, sharing  # only a task with numbers pays for importing them

        # With two alternatives that both hold, an increase would count twice.
        numeric = [(effect, Firings(effect, scope, database, conditions, 1)) for effect in self._assigning]
        complete = assigning(precondition, changes, numeric, conditions)
        if self._guarded or not all(effect.is_plain for effect in self._assigning):
            return complete
        return sharing(complete, compound.parts, self._assigning, scope, conditions.fluents)

    def _add_rules(self, filters: Sequence[Body]) -> None:
        database = self._database
        priced = Body(tuple([match for _, match in self._prices]), (), tuple(self._arguments[1]))
        heads = [self._arguments, *self._added(self._plain, self._scope)]
        for body in relax(self._precondition, self._scope, database):
            for wanted in filters:
                database.add_rule(body + priced + wanted, heads)
        for effect in self._guarded:
            variables, scope = database.declare(effect.parameters, self._scope)
            if heads := self._added(effect.literals, scope):
                applied = Body((self._arguments,), (), tuple(variables))
                for body in relax(normal_form(effect.condition), scope, database):
                    database.add_rule(body + applied, heads)

    def _added(self, literals: Iterable[Literal], scope: Scope) -> list[Match]:
        return [self._database.match(literal.atom, scope) for literal in literals if not literal.negated]


def _adds_and_deletes(
    literals: Sequence[Literal], scope: Scope, database: Database
) -> tuple[LiftedLiterals, LiftedLiterals]:
    return (
        database.literals([literal for literal in literals if not literal.negated], scope),
        database.literals([literal for literal in literals if literal.negated], scope),
    )
