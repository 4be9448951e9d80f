"""The phases of grounding: explore, number the atoms, instantiate."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import product
from operator import attrgetter
from typing import TYPE_CHECKING

from attrs import evolve

from ..collector import collector_paused
from ..pddl.atoms import Atom
from ..pddl.lifted import LiftedProblem, Rule
from ..pddl.rewriting import normal_form
from ..task.ground import UNREACHABLE, Task
from .actions import ActionGrounder
from .conditions import Conditions, Instances
from .database import Body, Database, Filters
from .relaxation import relax

if TYPE_CHECKING:
    from .focus import Focus

MAX_ROWS = 300_000  # instances of one action or predicate, beyond which it is worth asking what matters


class _TooLargeError(Exception):
    """Ends an exploration that is better done with a focus."""


@collector_paused()
def ground(problem: LiftedProblem) -> Task:
    """The ground task of a problem, not yet simplified. It is `partial` if the whole would be far larger."""
    if problem.domain.is_uncertain:
        from .outcomes import determinised  # few runs need it

        # A focus would drop the outcomes that only do harm.
        return determinised(problem, lambda certain: _ground(Database(certain), None))

    @cache
    def focus() -> "Focus":
        from .focus import Focus  # few tasks are so large

        return Focus(problem)

    def give_up_if_focus_pays() -> None:
        if focus().pays():
            raise _TooLargeError

    with suppress(_TooLargeError):
        return _ground(Database(problem), None, give_up_if_focus_pays)
    return evolve(_ground(Database(focus().problem), focus(), is_huge=True), problem=problem, partial=True)


@collector_paused()
def whole(task: Task) -> Task:
    """The task with all its operators and atoms, however long they take."""
    return _ground(Database(task.problem), None, is_huge=True) if task.partial and task.problem else task


def _ground(
    database: Database, focus: "Focus | None", alarm: Callable[[], None] = lambda: None, *, is_huge: bool = False
) -> Task:
    def wanted(number: int) -> Filters:
        return lambda variables: focus.filters(number, variables, database) if focus else [Body()]

    domain = database.problem.domain
    actions = [ActionGrounder(action, database, wanted(number)) for number, action in enumerate(domain.actions)]
    for number, rule in enumerate(domain.rules, len(actions)):
        _explore_rule(rule, database, wanted(number))
    database.set_alarm(MAX_ROWS, alarm)
    database.saturate()
    task, conditions = _instantiate(database, actions, unsolvable=False)
    task = focus.without_twins(task) if focus else task
    if not database.problem.is_numeric:
        return task
    from .numeric import numeric_task  # only a task with numbers pays for importing them

    return numeric_task(task, database, conditions.fluents, is_huge=is_huge)


def _instantiate(database: Database, actions: list[ActionGrounder], *, unsolvable: bool) -> tuple[Task, Conditions]:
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
    task = Task(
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
    return task, conditions


def _number_atoms(database: Database, first: list[Atom]) -> int:
    """Number the basic atoms, after `first`, and then the derived ones. Returns where those begin."""
    domain = database.problem.domain
    derived = dict.fromkeys(rule.predicate for rule in domain.rules)
    database.atoms = first
    database.number_atoms(name for name in domain.predicates if name in database.fluents and name not in derived)
    first_derived = len(database.atoms)
    database.number_atoms(derived)
    return first_derived


def _explore_rule(rule: Rule, database: Database, wanted: Filters) -> None:
    variables, scope = database.declare(rule.parameters, {})
    own, head = Body(variables=tuple(variables)), (database.predicates[rule.predicate], variables)
    for body, only in product(relax(normal_form(rule.body), scope, database), wanted(variables)):
        database.add_rule(body + own + only, [head])


def _instantiate_rule(rule: Rule, database: Database, conditions: Conditions) -> None:
    instances = Instances(rule.parameters, rule.head, {}, database)
    heads = database.literals([rule.head], instances.scope)
    body = conditions.instantiator(normal_form(rule.body), instances.scope)
    for _ in instances:
        (atom,) = heads.atoms(())
        conditions.define(atom, body(), rule.stratum)
