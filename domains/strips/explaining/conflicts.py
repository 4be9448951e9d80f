"""Goals that cannot hold together, and the mutex, the used-up fact or the number behind that."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, filterfalse, islice

from attrs import evolve, frozen

from plansearch.engine.limits import budget
from plansearch.result import Status

from ..pddl.atoms import atom_text
from ..pddl.expressions import TOTAL_COST, expression_text
from ..pddl.lifted import Action, And, Comparison, Condition, LiftedProblem, Literal
from ..pddl.rewriting import conjuncts
from ..pddl.strata import names_in
from ..task.ground import ConditionalEffect, Operator, Task
from .formulas import MAX_LISTED, added_predicates, listing, on_line, with_actions, with_goals, without_effects
from .reach import Reach
from .trials import PER_TRIAL, Trials

SHRINKING, BLAMING = 300_000, 150_000  # the work for each
MAX_GROUP = 200


@frozen
class Conflict:
    """Goals that are proved never to hold together. They are `minimal` if a plan was found without each one."""

    goals: list[Condition]
    minimal: bool = False


def smallest_conflict(problem: LiftedProblem, goals: Sequence[Condition], trials: Trials) -> Iterator[Conflict]:
    """Ever smaller conflicts among `goals`, which are one. The last is the smallest, if the work sufficed."""
    limit = trials.work + SHRINKING
    verdicts: dict[frozenset[Condition], Status] = {frozenset(): Status.SOLVED}

    def verdict(subset: Sequence[Condition]) -> Status:
        key = frozenset(subset)
        if any(status is Status.SOLVED and key <= other for other, status in verdicts.items()):
            return Status.SOLVED
        if key not in verdicts and trials.work < limit:
            verdicts[key] = trials.solve(trials.ground(with_goals(problem, subset)), PER_TRIAL)
        return verdicts.get(key, Status.INCOMPLETE)

    # Drop halves, then quarters, and at last single goals, as in delta debugging (Zeller and Hildebrandt 2002).
    kept, size = list(goals), len(goals)
    while size > 1:
        size = (size + 1) // 2
        for part in [kept[start : start + size] for start in range(0, len(kept), size)][::-1]:
            rest = [goal for goal in kept if goal not in part]
            if verdict(rest) is Status.UNSOLVABLE:
                yield Conflict(kept := rest)
    # No goal can be dropped now, but another set may still be smaller.
    for subset in (list(one) for size in range(1, len(kept)) for one in combinations(goals, size)):
        budget.tick()
        if trials.work >= limit:
            break
        if verdict(subset) is Status.UNSOLVABLE:
            kept = subset
            break
    yield Conflict(kept, all(verdict(rest) is Status.SOLVED for rest in combinations(kept, len(kept) - 1)))


def used_up(task: Task, problem: LiftedProblem, suspects: Collection[str], trials: Trials) -> str | None:
    """A sentence on facts of the `suspects` that nothing gives back, and without whose loss there would be a plan."""
    domain = problem.domain
    changes: list[Operator | ConditionalEffect] = [*task.operators]
    changes += [effect for operator in task.operators for effect in operator.conditional_effects]
    lost = {atom for one in changes for atom in one.deletes}.difference(*[one.adds for one in changes])
    facts = [task.atoms[atom] for atom in task.initial if atom in lost and task.atoms[atom][0] in suspects]
    added = added_predicates(domain)

    def lasting(predicate: str) -> tuple[str, LiftedProblem]:
        actions = [
            without_effects(each, lambda one: one.negated and one.atom[0] == predicate) for each in domain.actions
        ]
        own = listing([atom_text(fact) for fact in facts if fact[0] == predicate])
        takers = listing([one.name + on_line(one.line) for one in domain.actions if one not in actions], 2)
        remedy = f"{_those(problem)} could be reached if {takers} did not delete {predicate}"
        return f"Once used up, {own} can never come back; {remedy}.", with_actions(problem, actions)

    predicates = sorted(dict.fromkeys(fact[0] for fact in facts), key=added.__contains__)
    return trials.first_solved(map(lasting, predicates), BLAMING)


def missing_values(problem: LiftedProblem, trials: Trials) -> str | None:
    """A sentence on a few terms of one function that `:init` forgets, and with whose values there would be a plan."""
    stated = problem.values.values()

    def completions() -> Iterator[tuple[str, LiftedProblem]]:
        for function in problem.domain.functions:
            missing = list(islice(filterfalse(problem.values.__contains__, problem.terms_of(function)), MAX_LISTED + 1))
            if 0 < len(missing) <= MAX_LISTED and missing != [TOTAL_COST]:
                cause = f"No value is given in :init to {listing([atom_text(term) for term in missing])}"
                for value in dict.fromkeys([max(stated, default=1), min(stated, default=0)]):
                    remedy = f"with {expression_text(value)}, for example, {_those(problem)} could be reached"
                    yield (
                        f"{cause}; {remedy}.",
                        evolve(problem, values={**problem.values, **dict.fromkeys(missing, value)}),
                    )

    return trials.first_solved(completions(), BLAMING)


def unmet_comparisons(problem: LiftedProblem, trials: Trials) -> str | None:
    """A sentence on the preconditions that compare one function, and without which there would be a plan."""
    actions = problem.domain.actions
    tests = [(one, part) for one in actions for part in conjuncts(one.precondition) if isinstance(part, Comparison)]
    functions = dict.fromkeys(term[0] for _, test in tests for term in test.terms())
    groups = [(pair,) for pair in tests] + [
        tuple(one for one in tests if name in names_in(one[1])) for name in functions
    ]

    def lenient(group: Sequence[tuple[Action, Comparison]]) -> tuple[str, LiftedProblem]:
        needs = {
            one: And(tuple(part for part in conjuncts(one.precondition) if (one, part) not in group)) for one in actions
        }
        named = listing([f"{test} in {action.name}{on_line(test.line)}" for action, test in group], 2)
        sentence = f"What stands in the way is {named}; otherwise {_those(problem)} could be reached."
        return sentence, with_actions(problem, [evolve(one, precondition=needs[one]) for one in actions])

    return trials.first_solved(map(lenient, dict.fromkeys(groups)), 2 * BLAMING)


def mutex_group(pair: Sequence[Literal], reach: Reach) -> str | None:
    """A sentence on a larger set of facts around the pair, of which every two are mutex."""
    if any(literal.negated for literal in pair):
        return None
    group, names = list(pair), set(pair[0].atom[1:]) & set(pair[1].atom[1:])
    for atom in sorted(reach.atoms(), key=lambda atom: -len(names.intersection(atom[1:]))):
        budget.tick()
        if len(group) < MAX_GROUP and all(reach.are_mutex(Literal(atom), member) for member in group):
            group.append(Literal(atom))
    predicates = {literal.atom[0] for literal in group}
    movers = [
        action.name + on_line(action.line)
        for action in reach.problem.domain.actions
        if any(not effect.negated and effect.atom[0] in predicates for effect in action.literals)
    ]
    return f"At most one of {listing(group)} holds at a time; see {listing(movers, 2)}." if movers else None


def _those(problem: LiftedProblem) -> str:
    return "that goal" if len(conjuncts(problem.goal)) == 1 else "those goals"
