"""The phases of grounding: explore, number the atoms, instantiate."""

from operator import attrgetter

from plansearch.errors import InputError

from ..collector import collector_paused
from ..pddl.atoms import Atom
from ..pddl.lifted import LiftedProblem, Literal, Rule
from ..task.ground import UNREACHABLE, Task
from .actions import ActionGrounder
from .conditions import Conditions, Instances
from .database import Body, Database
from .relaxation import normal_form, relax


@collector_paused()
def ground(problem: LiftedProblem) -> Task:
    """The ground task of a problem, not yet simplified."""
    if problem.is_numeric:
        raise InputError("numeric fluents are not supported", problem.domain.file or None)
    database = Database(problem)
    actions = [ActionGrounder(action, database) for action in problem.domain.actions]
    for rule in problem.domain.rules:
        _explore_rule(rule, database)
    database.saturate()
    return _instantiate(database, actions, unsolvable=False)


def _instantiate(database: Database, actions: list[ActionGrounder], *, unsolvable: bool) -> Task:
    problem = database.problem
    first_derived = _number_atoms(database, [UNREACHABLE] if unsolvable else [])
    first_helper = len(database.atoms)
    conditions = Conditions(database)
    goals = [frozenset([0])] if unsolvable else conditions.instantiator(normal_form(problem.goal), {})()
    if not goals:
        return _instantiate(database, actions, unsolvable=True)
    (goal,) = conditions.at_most(1, goals)
    operators = [operator for action in actions for operator in action.operators(conditions)]
    for rule in problem.domain.rules:
        _instantiate_rule(rule, database, conditions)
    return Task(
        problem.name,
        tuple(database.atoms),
        first_derived if conditions.axioms else first_helper,
        first_helper,
        tuple(operators),
        database.initial_atoms(),
        tuple(sorted(goal)),
        tuple(sorted(conditions.axioms, key=attrgetter("stratum"))),
        frozenset([atom for atom in problem.initial if atom[0] not in database.fluents]),
        general_costs=problem.has_metric,
        unsolvable=unsolvable,
        problem=problem,
    )


def _number_atoms(database: Database, first: list[Atom]) -> int:
    """Number the basic atoms, after `first`, and then the derived ones. Returns where those begin."""
    domain = database.problem.domain
    derived = dict.fromkeys(rule.predicate for rule in domain.rules)
    database.atoms = first
    database.number_atoms(name for name in domain.predicates if name in database.fluents and name not in derived)
    first_derived = len(database.atoms)
    database.number_atoms(derived)
    return first_derived


def _explore_rule(rule: Rule, database: Database) -> None:
    variables, scope = database.declare(rule.parameters, {})
    for body in relax(normal_form(rule.body), scope, database):
        database.add_rule(body + Body(variables=tuple(variables)), [(database.predicates[rule.predicate], variables)])


def _instantiate_rule(rule: Rule, database: Database, conditions: Conditions) -> None:
    head = Literal((rule.predicate, *[parameter.name for parameter in rule.parameters]))
    instances = Instances(rule.parameters, head, {}, database)
    heads = database.literals([head], instances.scope)
    body = conditions.instantiator(normal_form(rule.body), instances.scope)
    for _ in instances:
        (atom,) = heads.atoms(())
        conditions.define(atom, body(), rule.stratum)
