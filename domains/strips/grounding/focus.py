"""Finding what can matter to the goal before grounding, for a task that is too large to ground whole.

The goal demands some literals. An action is wanted with the arguments that make it give a demanded literal, and then
demands its own conditions; and so for rules. These are the magic sets of Bancilhon et al. (1986), with nothing but
objects passed down. Leaving out the other instances keeps a cheapest plan, as in `simplifying/relevance.py`.

A comparison, and the metric, demand that functions rise or fall. So an action that only uses up fuel is not wanted for
the fuel's sake.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import prod

from attrs import evolve

from plansearch.engine.limits import budget

from ..pddl.atoms import Atom
from ..pddl.expressions import TOTAL_TIME
from ..pddl.lifted import Action, Condition, LiftedProblem, Literal, Parameter, Rule, scoped_leaves
from ..pddl.rewriting import Binding, normal_form, unbound, unified
from ..pddl.strata import supports
from ..task.ground import Operator, Task
from .database import Body, Database
from .directions import FALL, RISE, Directions, Move
from .quantifiers import unfolded
from .tables import Table

MAX_PATTERNS = 500  # of one action or rule; beyond this, all of its instances are wanted
MAX_UNFOLDED_INSTANCES = 100_000  # of a derived predicate that keeps its atoms

Arguments = tuple[str | None, ...]
"""Objects, with None for any."""
Change = tuple[str, int]
"""A predicate and `ADDED` or `DELETED`, or a function and the way in which it moves."""
ADDED, DELETED = 2, 3


class Focus:
    """The `problem` with its widest derived predicates unfolded, and which instances of its parts are wanted."""

    def __init__(self, problem: LiftedProblem) -> None:
        rules = problem.domain.rules
        wide = {rule.predicate for rule in rules if _instances(problem, rule.parameters) > MAX_UNFOLDED_INSTANCES}
        self._unfolded = {name for name, bases in supports(rules).items() if name in wide - bases}
        self.problem = unfolded(problem, self._unfolded) if self._unfolded else problem
        self._schemas: list[Action | Rule] = [*self.problem.domain.actions, *self.problem.domain.rules]
        self._directions = Directions(problem)
        self._givers: dict[Change, list[tuple[int, Atom]]] = {}
        for number, schema in enumerate(self._schemas):
            for atom, way in self._given(schema):
                self._givers.setdefault((atom[0], way), []).append((number, atom))
        self._wanted: list[dict[Arguments, None]] = [{} for _ in self._schemas]
        self._demanded: set[tuple[Change, Arguments]] = set()
        self._waiting: list[tuple[Change, Arguments]] = []
        self._demand(normal_form(self.problem.goal), {})
        if metric := problem.metric:
            self._demand_all(self._directions.moving(metric.expression, [RISE if metric.maximize else FALL]), {})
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

    @staticmethod
    def without_twins(task: Task) -> Task:
        """The task with one of each set of operators that differ only in origin and in atoms that nothing reads.

        An action with many parameters mostly has many orders of the same arguments.
        """
        conditions = [task.goal, *[axiom.body for axiom in task.axioms], *[one.preconditions for one in task.operators]]
        conditions += [effect.conditions for one in task.operators for effect in one.conditional_effects]
        updates = [getattr(one, "updates", ()) for one in task.operators]
        conditions += [amount.conditions for own in updates for _, amount in own]
        read = {literal >> 1 for literal in set[int]().union(*conditions)}
        matters = read.union(range(task.first_helper, len(task.atoms))).__contains__  # the metric may read helpers
        kept: dict[object, Operator] = {}
        for one, own in zip(task.operators, updates, strict=True):
            budget.tick()
            changes = tuple(filter(matters, one.adds)), tuple(filter(matters, one.deletes)), one.conditional_effects
            kept.setdefault((one.preconditions, changes, own, one.cost), one)
        return evolve(task, operators=tuple(kept.values()))

    def _demand(self, condition: Condition, binding: Binding) -> None:
        """Demand the literals of a condition in normal form."""
        for leaf, quantified in scoped_leaves(condition):
            changes = [_change_to(leaf)] if isinstance(leaf, Literal) else self._directions.helping(leaf)
            self._demand_all(changes, unbound(quantified, binding))

    def _demand_all(self, changes: Iterable[Move], binding: Binding) -> None:
        for (name, *terms), way in changes:
            key = (name, way), tuple([binding.get(term) if term[0] == "?" else term for term in terms])
            if key not in self._demanded:
                self._demanded.add(key)
                self._waiting.append(key)

    def _supply(self, change: Change, arguments: Arguments) -> None:
        for number, atom in self._givers.get(change, ()):
            budget.tick()
            schema, patterns = self._schemas[number], self._wanted[number]
            if (binding := unified(atom[1:], arguments, {})) is None:
                continue
            if len(patterns) >= MAX_PATTERNS:
                binding = {}
            pattern = tuple([binding.get(parameter.name) for parameter in schema.parameters])
            is_new = pattern not in patterns
            patterns[pattern] = None
            if isinstance(schema, Rule):
                self._demand(normal_form(schema.body, change[1] == DELETED), binding)
            elif is_new:
                self._demand_for(
                    schema, {one.name: name for one, name in zip(schema.parameters, pattern, strict=True) if name}
                )

    def _demand_for(self, action: Action, binding: Binding) -> None:
        self._demand(normal_form(action.precondition), binding)
        for effect in action.effects:  # it may help or harm, so its condition matters both ways
            for negated in (False, True):
                self._demand(normal_form(effect.condition, negated), binding)
            for assignment in effect.assignments:
                self._demand_all(self._directions.read(assignment), binding)

    def _given(self, schema: Action | Rule) -> Iterator[Move]:
        if isinstance(schema, Rule):
            yield from [(schema.head.atom, ADDED), (schema.head.atom, DELETED)]
            return
        yield TOTAL_TIME, RISE
        yield from map(_change_to, schema.literals)
        yield from [(one.target, way) for one in schema.assignments for way in self._directions.given(one)]


def _change_to(literal: Literal) -> Move:
    return literal.atom, DELETED if literal.negated else ADDED


def _instances(problem: LiftedProblem, parameters: Iterable[Parameter]) -> int:
    budget.tick()
    return prod([len(problem.objects_of(parameter.types)) for parameter in parameters])
