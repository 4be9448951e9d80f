"""Predicates and functions that nothing sets or nothing reads, and parameters and objects that nothing uses."""

from collections.abc import Iterator

from plansearch.plugins import Finding

from ..pddl.atoms import Atom, atom_text
from ..pddl.expressions import TOTAL_COST, terms_in
from ..pddl.lifted import ROOT_TYPE, Action, And, Domain, DurativeAction, LiftedProblem, atoms_in, literals_in
from ..task.ground import Task


def unset_and_unread(domain: Domain, problem: LiftedProblem | None) -> Iterator[Finding]:
    conditions = [*domain.conditions(), *([problem.goal] if problem else [])]
    changed = domain.changing_predicates()
    given = domain.derived | {one.atom[0] for action in domain.events() for one in action.literals if not one.negated}
    given |= {atom[0] for atom in problem.initial} if problem else set()
    read = {literal.atom[0] for literal in literals_in(*conditions)}
    needed = {literal.atom[0] for literal in literals_in(*conditions) if not literal.negated}
    for name in domain.predicates:
        line = domain.lines.get(("predicate", name), 0)
        if name not in read | changed | given and problem is not None:
            yield Finding(domain.file, line, "unused-predicate", f"the predicate {name} is never used")
        elif name not in read | changed and problem is None:
            yield Finding(domain.file, line, "unused-predicate", f"no action uses the predicate {name}")
        elif problem is not None and name in needed - given:
            message = f"the predicate {name} is needed, but is not in :init, and no action adds it"
            yield Finding(domain.file, line, "never-set", message)
        elif problem is not None and name not in read:
            message = f"the predicate {name} is set, but no condition or goal reads it"
            yield Finding(domain.file, line, "never-read", message)
    if problem is not None:
        yield from _unset_and_unread_functions(problem)


def _unset_and_unread_functions(problem: LiftedProblem) -> Iterator[Finding]:
    domain = problem.domain
    read = {term[0] for term in (*problem.terms_read(), *(problem.metric.terms() if problem.metric else ()))}
    changed = domain.changing_functions()
    given = {term[0] for term in problem.values} | domain.changing_functions("assign")
    for name in domain.functions.keys() - {TOTAL_COST[0]}:
        line = domain.lines.get(("function", name), 0)
        if name in (read | changed) - given:
            message = f"the function {name} is needed, but has no value in :init, and no action assigns one"
            yield Finding(domain.file, line, "never-set", message)
        elif name not in read:
            message = f"no condition, effect or metric reads the function {name}"
            yield Finding(domain.file, line, "never-read", message)


def unopened_windows(problem: LiftedProblem) -> Iterator[Finding]:
    """Timed literals that delete what cannot have been true before."""
    added = {one.atom[0] for action in problem.domain.events() for one in action.literals if not one.negated}
    opened = set(problem.initial)
    for change in problem.timed:
        for literal in change.effect.literals:
            # To state at time 0 what is false, as some generators do, is no slip.
            if literal.negated and change.time and literal.atom not in opened and literal.atom[0] not in added:
                message = f"a timed literal deletes {atom_text(literal.atom)}, but nothing makes it true before"
                yield Finding(problem.file, literal.line, "never-set", message)
            if change.time or not literal.negated:
                opened.add(literal.atom)


def unused_parameters(domain: Domain) -> Iterator[Finding]:
    """Those of a type that no predicate takes are left alone: they ask that there be a machine, say."""
    taken = {name for places in domain.predicates.values() for place in places for name in place.types}
    taken |= {ROOT_TYPE}
    for action in domain.actions_by_name().values():
        used = {term for atom in _atoms_of(action) for term in atom[1:]}
        for parameter in action.parameters:
            above = {kind for name in parameter.types for kind in domain.types[name] - {ROOT_TYPE}} or {ROOT_TYPE}
            if parameter.name not in used and not taken.isdisjoint(above):
                message = f"{action.name} never uses its parameter {parameter.name}"
                yield Finding(domain.file, parameter.line, "unused-parameter", message)


def unused_objects(task: Task, problem: LiftedProblem) -> Iterator[Finding]:
    """Those that the files name only to declare them, and that take part in no action that can apply."""
    domain = problem.domain
    atoms = [*problem.initial, *problem.values, *task.atoms, *atoms_in(And((problem.goal, *domain.conditions())))]
    atoms += [atom for action in domain.events() for atom in _atoms_of(action)]
    used = {name for atom in atoms for name in atom[1:]}
    used.update(name for operator in task.operators for name in operator.origin.arguments)
    # A constant may be there for other problems.
    for name in problem.objects.keys() - used - domain.constants.keys():
        line = problem.lines.get(("object", name), 0)
        yield Finding(problem.file, line, "unused-object", f"the object {name} is in no fact, goal or possible step")


def _atoms_of(action: Action | DurativeAction) -> Iterator[Atom]:
    if isinstance(action, DurativeAction):
        yield from atoms_in(And((*action.duration, action.invariant)))
        yield from (*_atoms_of(action.start), *_atoms_of(action.end))
        return
    yield from atoms_in(action.precondition)
    yield from (cost for cost in action.costs if isinstance(cost, tuple))
    for effect in action.effects:
        yield from atoms_in(And((effect.condition, *effect.literals)))
        for assignment in effect.assignments:
            yield from (assignment.target, *terms_in(assignment.value))
