"""Values that `:init` forgets, of functions that are not wholly without one."""

from collections.abc import Iterable, Iterator

from attrs import evolve

from plansearch.plugins import Finding
from plansearch.result import Status

from ..explaining.conflicts import missing_values
from ..explaining.formulas import listing
from ..explaining.trials import PER_TRIAL, Trials
from ..grounding.grounder import ground
from ..grounding.temporal.relaxation import relaxed
from ..pddl.atoms import Atom, atom_text
from ..pddl.expressions import DURATION
from ..pddl.lifted import (
    TRUE,
    Action,
    And,
    Comparison,
    Condition,
    Effect,
    Junction,
    LiftedProblem,
    Literal,
    Parameter,
    Quantifier,
    comparisons_in,
)
from ..pddl.rewriting import conjuncts, normal_form
from ..task.ground import Task

READ = "<read>"
GOAL = ("<goal>",)


def forgotten_values(problem: LiftedProblem, task: Task) -> Iterator[Finding]:
    """`task` is that of the problem, or of a relaxation."""
    domain = problem.domain
    assigned = domain.changing_functions("assign")
    given = {term[0] for term in problem.values}
    gappy = {name for name in given | assigned if any(term not in problem.values for term in problem.terms_of(name))}
    messages = []
    noted = sorted(_readings(problem, gappy - assigned)) if gappy - assigned else []
    for function in sorted(gappy - assigned):
        terms = [(function, *atom[1:]) for atom in noted if atom[0] == READ + function]
        missing = [term for term in terms if term not in problem.values]
        if not (task.unsolvable and GOAL in noted):
            missing = _unless_meant(missing, terms, problem)
        if missing:
            listed = listing([atom_text(term) for term in missing])
            messages.append(f"the function {function} is needed, but :init gives no value to {listed}")
    is_told = messages or any(term[0] not in given | assigned for term in problem.terms_read() - {DURATION})
    # Whether an assignment comes in time, or a gap is fatal, only a search can tell.
    if gappy and not is_told and not domain.is_uncertain:
        trials = Trials()
        if trials.solve(trials.ground(problem), PER_TRIAL) is not Status.SOLVED:
            messages += [cause[0].lower() + cause[1:-1] for cause in filter(None, [missing_values(problem, trials)])]
    for message in messages:
        yield Finding(problem.file, problem.lines.get(("section", ":init"), 0), "never-set", message)


def _unless_meant(missing: list[Atom], read: list[Atom], problem: LiftedProblem) -> list[Atom]:
    """A table often lacks its diagonal. If it is mostly gaps, or is read for every pair, they rule steps out."""

    def is_off_diagonal(term: Atom) -> bool:
        return len(set(term[1:])) == len(term) - 1

    missing, joined = list(filter(is_off_diagonal, missing)), set(filter(is_off_diagonal, read))
    if not missing or len(missing[0]) <= 2:
        return missing
    is_all = all(term in joined for term in filter(is_off_diagonal, problem.terms_of(missing[0][0])))
    return [] if is_all or 2 * len(missing) > len(joined) else missing


def _readings(problem: LiftedProblem, functions: set[str]) -> Iterable[Atom]:
    """What can be reached if numbers stop nothing: `GOAL`, and a `READ` atom for each term that something reads."""

    def noting(action: Action, *more: Condition) -> Action:
        read = [Effect((), And((action.precondition, *more, *[Comparison("=", 0, cost) for cost in action.costs])))]
        read += action.effects
        notes = [note for one in read for note in _notes(normal_form(one.condition), one.parameters, TRUE)]
        effects = [evolve(one, condition=_atoms_of(one.condition)) for one in action.effects]
        for effect in effects:
            amounts = And(tuple([Comparison("=", one.target, one.value) for one in effect.assignments]))
            notes += _notes(amounts, effect.parameters, effect.condition)
        notes = [note for note in notes if note.literals[0].atom[0] in predicates]
        return Action(action.name, action.parameters, _atoms_of(action.precondition), (*effects, *notes))

    domain = problem.domain
    predicates = {READ + name: domain.functions[name] for name in functions} | {GOAL[0]: ()}
    metric = [Comparison("=", 0, problem.metric.expression)] if problem.metric else []
    durative = [
        evolve(
            one,
            start=noting(one.start, one.invariant, *one.duration),
            invariant=_atoms_of(one.invariant),
            end=noting(one.end),
        )
        for one in domain.durative_actions
    ]
    ending = Action(READ, (), TRUE, (Effect((Literal(GOAL),), _atoms_of(problem.goal)),))
    actions = [*map(noting, domain.actions), noting(ending, problem.goal, *metric)]
    domain = evolve(
        domain, predicates={**domain.predicates, **predicates}, actions=tuple(actions), durative_actions=tuple(durative)
    )
    return ground(relaxed(evolve(problem, domain=domain, goal=TRUE))).atoms


def _notes(condition: Condition, parameters: tuple[Parameter, ...], guard: Condition) -> Iterator[Effect]:
    """An effect for each term in a condition in normal form. It fires where the atoms beside it let the term matter."""
    if isinstance(condition, Comparison):
        yield from [Effect((Literal((READ + term[0], *term[1:])),), guard, parameters) for term in condition.terms()]
    elif isinstance(condition, Quantifier):
        yield from _notes(condition.body, parameters + condition.parameters, guard)
    elif isinstance(condition, Junction):
        narrower = And((guard, _atoms_of(normal_form(condition, negated=not isinstance(condition, And)))))
        yield from (note for part in condition.parts for note in _notes(part, parameters, narrower))


def _atoms_of(condition: Condition) -> Condition:
    """The conjuncts that compare nothing."""
    return And(tuple([part for part in conjuncts(condition) if not any(comparisons_in(part))]))
