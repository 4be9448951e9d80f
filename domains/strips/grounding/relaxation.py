"""Relaxing conditions into conjunctive queries.

A relaxation may only say yes too often. It takes a negated fluent, a comparison and a universal condition to be true,
and so too whatever would make the queries too many or too wide. Instantiation later tests the real condition.
"""

from ..pddl.lifted import Comparison, Condition, Exists, Forall, Literal, Or
from ..pddl.rewriting import conjuncts, needs_of
from .database import Body, Database, Scope

MAX_QUERIES = 16
MAX_QUERY_VARIABLES = 60


def relax(condition: Condition, scope: Scope, database: Database) -> list[Body]:
    """Queries of which one matches wherever `condition`, which is in normal form, can come to hold."""
    if isinstance(condition, Forall | Comparison):
        return [Body()]
    if isinstance(condition, Exists):
        variables, inner = database.declare(condition.parameters, scope)
        return [body + Body(variables=tuple(variables)) for body in relax(condition.body, inner, database)]
    if isinstance(condition, Or):
        bodies = [body for part in condition.parts for body in relax(part, scope, database)]
        return [Body()] if Body() in bodies else bodies
    needs = needs_of(condition)
    required = [database.match(one.atom, scope) for one in needs if not one.negated]
    static = [one for one in needs if one.atom[0] not in database.fluents]
    forbidden = [database.match(one.atom, scope) for one in static if one.negated]
    bodies = [Body(tuple(required), tuple(forbidden))]
    for part in conjuncts(condition):
        if not isinstance(part, Literal):
            bodies = _combine(bodies, relax(part, scope, database))
    return bodies


def _combine(bodies: list[Body], others: list[Body]) -> list[Body]:
    """Each body with each of the others, or the bodies alone where that would be too much."""
    if len(bodies) > 1 and len(others) > 1 and len(bodies) * len(others) > MAX_QUERIES:
        return bodies
    combined = [body + other for body in bodies for other in others]
    return bodies if any(len(body.variables) > MAX_QUERY_VARIABLES for body in combined) else combined
