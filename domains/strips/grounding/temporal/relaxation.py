"""A problem that has a plan if the one with durative actions has any, however they overlap."""

from attrs import evolve

from ...pddl.expressions import DURATION, Arithmetic, Expression
from ...pddl.lifted import FALSE, TRUE, Action, Comparison, Condition, DurativeAction, Effect, LiftedProblem, Literal
from ...pddl.rewriting import conjuncts
from ...pddl.strata import names_in
from ...task.durations import SEPARATION, Duration
from ...task.origin import Part
from ...task.temporal import moment_of
from .compiling import as_part, running, surely_broken, without_time
from .regression import all_of, any_of, changed_names


def relaxed(problem: LiftedProblem) -> LiftedProblem:
    """Each event is a step that deletes nothing. It needs only basic atoms, and what never changes."""
    domain = problem.domain
    derived = domain.derived
    changing = changed_names(problem.events()) | derived | {DURATION[0], *[one.target[0] for one in domain.flows()]}

    def is_kept(part: Condition) -> bool:
        is_basic_atom = isinstance(part, Literal) and not part.negated and part.atom[0] not in derived
        return is_basic_atom or changing.isdisjoint(names_in(part))

    def weakened(*conditions: Condition) -> Condition:
        return all_of(filter(is_kept, conjuncts(all_of(conditions))))

    def fixed(condition: Condition) -> Condition:
        return all_of(part for part in conjuncts(condition) if changing.isdisjoint(names_in(part)))

    def step(event: Action, part: Part, needs: Condition = TRUE, *gives: Literal) -> Action:
        effects = [Effect(_adds(effect), weakened(effect.condition), effect.parameters) for effect in event.effects]
        precondition = all_of([weakened(event.precondition), needs])
        return as_part(Action(event.name, event.parameters, precondition, (*effects, Effect(gives))), part)

    def may_be_zero(bound: Expression) -> bool:
        if isinstance(bound, tuple) and bound[0] not in changing:
            return any(term[0] == bound[0] and value <= SEPARATION for term, value in problem.values.items())
        return isinstance(bound, tuple | Arithmetic) or bound <= SEPARATION

    def unless_instant(action: DurativeAction, needs: Condition) -> Condition:
        """A step that takes no time needs no invariant."""
        if not all(map(may_be_zero, lower := Duration(action).lower)):
            return needs
        return any_of([needs, weakened(*[Comparison("<=", bound, SEPARATION) for bound in lower])])

    steps = [step(action, Part.WHOLE) for action in (*domain.actions, *[one.event for one in problem.timed])]
    begun = {origin.schema for origin in moment_of(problem).begun}
    for action in domain.durative_actions:
        is_futile = not set(surely_broken(action.start)).isdisjoint(conjuncts(action.invariant))
        invariant = FALSE if is_futile else weakened(action.invariant)
        if action.name not in begun:  # a start must have its end
            needs = all_of([unless_instant(action, fixed(invariant)), fixed(action.end.precondition)])
            steps.append(step(action.start, Part.START, needs, running(action)))
        steps.append(step(action.end, Part.END, all_of([running(action), unless_instant(action, invariant)])))
    timeless = without_time(problem, steps, domain.durative_actions)
    return evolve(timeless, domain=evolve(timeless.domain, rules=()), goal=weakened(problem.goal), metric=None)


def _adds(effect: Effect) -> tuple[Literal, ...]:
    return tuple(literal for literal in effect.literals if not literal.negated)
