"""Finding what can matter to the goal before grounding, for a task that is too large to ground whole.

The goal demands some literals. An action is wanted with the arguments that make it give a demanded literal, and then
demands its own conditions; and so for rules. These are the magic sets of Bancilhon et al. (1986), with nothing but
objects passed down. Leaving out the other instances keeps a cheapest plan, as in `simplifying/relevance.py`.
"""

from collections.abc import Iterable, Mapping, Sequence
from math import prod

from plansearch.engine.limits import budget

from ..pddl.lifted import Action, Condition, Exists, Forall, LiftedProblem, Literal, Parameter, Rule, leaves
from .database import Body, Database
from .quantifiers import unfolded
from .relaxation import normal_form
from .tables import Table

MAX_PATTERNS = 500  # of one action or rule; beyond this, all of its instances are wanted
MAX_UNFOLDED_INSTANCES = 100_000  # of a derived predicate that keeps its atoms

Arguments = tuple[str | None, ...]
"""Objects, with None for any."""


class Focus:
    """The `problem` with its widest derived predicates unfolded, and which instances of its parts are wanted."""

    def __init__(self, problem: LiftedProblem) -> None:
        rules = problem.domain.rules
        wide = {rule.predicate for rule in rules if _instances(problem, rule.parameters) > MAX_UNFOLDED_INSTANCES}
        self._unfolded = {predicate for predicate in wide if not _is_recursive(predicate, rules)}
        self.problem = unfolded(problem, self._unfolded) if self._unfolded else problem
        self._schemas: list[Action | Rule] = [*self.problem.domain.actions, *self.problem.domain.rules]
        self._givers: dict[tuple[str, bool], list[tuple[int, Literal]]] = {}
        for number, schema in enumerate(self._schemas):
            for literal in _given(schema):
                self._givers.setdefault((literal.atom[0], literal.negated), []).append((number, literal))
        self._wanted: list[dict[Arguments, None]] = [{} for _ in self._schemas]
        self._demanded: set[tuple[str, bool, Arguments]] = set()
        self._waiting: list[tuple[str, bool, Arguments]] = []
        self._demand(normal_form(self.problem.goal), {})
        while self._waiting:
            self._supply(*self._waiting.pop())

    def pays(self) -> bool:
        """Whether it leaves out enough to make up for grounding again, as another start or goal then must."""
        whole = kept = 0
        for schema, patterns in zip(self._schemas, self._wanted, strict=True):
            size = _instances(self.problem, schema.parameters)
            free = [[one for one, name in zip(schema.parameters, each, strict=True) if not name] for each in patterns]
            whole, kept = whole + size, kept + min(size, sum(_instances(self.problem, each) for each in free))
        return bool(self._unfolded) or 2 * kept < whole

    def filters(self, number: int, variables: Sequence[int], database: Database) -> list[Body]:
        """Queries of which one matches each wanted instance. The rules are numbered after the actions."""
        tables: dict[tuple[int, ...], Table] = {}
        for pattern in self._wanted[number]:
            bound = {variable: name for variable, name in zip(variables, pattern, strict=True) if name}
            tables.setdefault(tuple(bound), Table(len(bound))).insert(database.terms(("", *bound.values()), {}))
        return [Body()] if () in tables else [Body(((table, list(bound)),)) for bound, table in tables.items()]

    def _demand(self, condition: Condition, binding: Mapping[str, str]) -> None:
        """Demand the literals of a condition in normal form."""
        if isinstance(condition, Exists | Forall):
            self._demand(condition.body, _without(binding, condition.parameters))
        elif isinstance(condition, Literal):
            predicate, *terms = condition.atom
            key = predicate, condition.negated, tuple([binding.get(term) if term[0] == "?" else term for term in terms])
            if key not in self._demanded:
                self._demanded.add(key)
                self._waiting.append(key)
        else:
            for part in getattr(condition, "parts", ()):
                self._demand(part, binding)

    def _supply(self, predicate: str, negated: bool, arguments: Arguments) -> None:
        for number, literal in self._givers.get((predicate, negated), ()):
            budget.tick()
            schema, patterns = self._schemas[number], self._wanted[number]
            if (binding := _unified(literal.atom[1:], arguments)) is None:
                continue
            if len(patterns) >= MAX_PATTERNS:
                binding = {}
            pattern = tuple([binding.get(parameter.name) for parameter in schema.parameters])
            is_new = pattern not in patterns
            patterns[pattern] = None
            if isinstance(schema, Rule):
                self._demand(normal_form(schema.body, negated), binding)
            elif is_new:
                self._demand_for(
                    schema, {one.name: name for one, name in zip(schema.parameters, pattern, strict=True) if name}
                )

    def _demand_for(self, action: Action, binding: Mapping[str, str]) -> None:
        self._demand(normal_form(action.precondition), binding)
        for effect in action.effects:  # it may help or harm, so its condition matters both ways
            for negated in (False, True):
                self._demand(normal_form(effect.condition, negated), binding)


def _given(schema: Action | Rule) -> list[Literal]:
    if isinstance(schema, Action):
        return [literal for effect in schema.effects for literal in effect.literals]
    head = (schema.predicate, *[parameter.name for parameter in schema.parameters])
    return [Literal(head), Literal(head, negated=True)]


def _unified(terms: Sequence[str], arguments: Arguments) -> dict[str, str] | None:
    """The objects that the variables among `terms` must be, or None if they cannot fit."""
    binding: dict[str, str] = {}
    for term, name in zip(terms, arguments, strict=True):
        if name and (binding.setdefault(term, name) if term[0] == "?" else term) != name:
            return None
    return binding


def _without(binding: Mapping[str, str], parameters: Iterable[Parameter]) -> dict[str, str]:
    hidden = {parameter.name for parameter in parameters}
    return {variable: name for variable, name in binding.items() if variable not in hidden}


def _instances(problem: LiftedProblem, parameters: Iterable[Parameter]) -> int:
    budget.tick()
    return prod([len(problem.objects_of(parameter.types)) for parameter in parameters])


def _is_recursive(predicate: str, rules: Sequence[Rule]) -> bool:
    used: set[str] = set()
    users = {predicate}
    while users:
        bodies = [rule.body for rule in rules if rule.predicate in users]
        users = {leaf.atom[0] for body in bodies for leaf, _ in leaves(body) if isinstance(leaf, Literal)} - used
        used |= users
    return predicate in used
