"""Looking into the lifted model: its literals, their instances, and how sentences name its parts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse

from attrs import evolve

from ..pddl.expressions import terms_in
from ..pddl.lifted import Action, And, Condition, Domain, LiftedProblem, Literal, Not, comparisons_in, literals_in
from ..pddl.strata import closure
from ..task.ground import Operator, Task

Kind = tuple[str, bool]
"""A predicate, and whether it is negated."""
MAX_LISTED = 4


def without_effects(action: Action, is_dropped: Callable[[Literal], bool]) -> Action:
    """The action without some of what it adds and deletes."""
    effects = [evolve(one, literals=tuple(filterfalse(is_dropped, one.literals))) for one in action.effects]
    return evolve(action, effects=tuple(effects))


def added_predicates(domain: Domain) -> set[str]:
    return {one.atom[0] for action in domain.actions for one in action.literals if not one.negated}


def kinds_in(*conditions: Condition) -> set[Kind]:
    """The kinds of literal that the conditions need. A function that they read counts as a predicate."""
    kinds = {(literal.atom[0], literal.negated) for literal in literals_in(*conditions)}
    return kinds | {(term[0], False) for comparison in comparisons_in(*conditions) for term in comparison.terms()}


def kinds_behind(condition: Condition, domain: Domain) -> set[Kind]:
    """The kinds of literal that the condition needs, and that the actions and rules need which give those."""
    needs: dict[Kind, set[Kind]] = defaultdict(set)
    for action in domain.actions:
        for effect in action.effects:
            own = kinds_in(action.precondition, effect.condition)
            for literal in effect.literals:
                needs[literal.atom[0], literal.negated] |= own
            for assignment in effect.assignments:
                needs[assignment.target[0], False] |= own | {(term[0], False) for term in terms_in(assignment.value)}
    for rule in domain.rules:
        needs[rule.predicate, False] |= kinds_in(rule.body)
        needs[rule.predicate, True] |= kinds_in(Not(rule.body))
    return closure(kinds_in(condition), needs.__getitem__)


def with_goals(problem: LiftedProblem, goals: Iterable[Condition]) -> LiftedProblem:
    return evolve(problem, goal=And(tuple(goals)))


def with_actions(problem: LiftedProblem, actions: Iterable[Action]) -> LiftedProblem:
    return evolve(problem, domain=evolve(problem.domain, actions=tuple(actions)))


def operators_by_action(task: Task, domain: Domain) -> dict[str, list[Operator]]:
    """The instances of each action."""
    operators: dict[str, list[Operator]] = {action.name: [] for action in domain.actions}
    for operator in task.operators:
        operators[operator.origin.part.value + operator.origin.schema].append(operator)
    return operators


def on_line(line: int) -> str:
    """What follows a name to place it. A model that was built in Python has no lines."""
    return f" on line {line}" if line else ""


def listing(items: Sequence[object], most: int = MAX_LISTED) -> str:
    """`a, b and c`, or `a, b, c, d and 7 more`."""
    texts = [str(item) for item in items]
    if len(texts) > most + 1:
        texts[most:] = [f"{len(texts) - most} more"]
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))
