"""From a problem with durative actions to one without.

A durative action is *compressed* into one step that does what its start and then its end do, or *split* into a step
for each (Long and Fox 2003). Between the two, an atom says that it runs, and no step may break its invariant. Every
plan of the result is a legal order of events; whether the durations allow it is for a timetable to say.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import product

from attrs import evolve

from ...pddl.atoms import Atom
from ...pddl.expressions import ADDITIVE, DURATION, TOTAL_TIME, Expression, replacing, terms_in
from ...pddl.lifted import (
    FALSE,
    TRUE,
    Action,
    And,
    Assignment,
    Condition,
    DurativeAction,
    Effect,
    Forall,
    LiftedProblem,
    Literal,
    Metric,
    Parameter,
    is_held,
    literals_in,
)
from ...pddl.rewriting import conjuncts, map_reads, map_terms, needs_of, substitute
from ...pddl.strata import names_in
from ...task.durations import Duration
from ...task.origin import DerivedAction, Origin, Part
from ...task.temporal import HOPEFUL, moment_of
from .flows import without_flows
from .regression import After, Inexpressible, all_of, any_of, changed_names, fresh, makes, negation, renamed, unifies
from .timed import Calendar

BUSY_TIME: Atom = ("<busy-time>",)
"""The sum of the durations so far. The task without time takes it for the cost, since the makespan is no sum."""
RUNNING = "<running>"
MINIMIZE_TIME = Metric(TOTAL_TIME)


def splittings(problem: LiftedProblem) -> list[frozenset[str]]:
    """Which actions to split, in the order in which to try: those that must be, the envelopes too, and then all.

    Where numbers depend on the timing, the `HOPEFUL` ones come last.
    """
    has_flows, has_choice = (
        problem.domain.flows(),
        any(Duration(one).is_free for one in problem.domain.durative_actions),
    )
    problem = without_flows(Calendar(problem).untimed())
    actions = problem.domain.durative_actions
    needed = {action.name for action in actions if not _is_compressible(action, problem)}
    needed |= {origin.schema for origin in moment_of(problem).begun}
    options = [_widened(problem, one) for one in (needed, needed | envelopes(problem))] + [everything(problem)]
    hopeful = [options[1]] * has_choice + [options[2]] * bool(has_flows)
    return list(dict.fromkeys([*options, *[one | {HOPEFUL} for one in hopeful]]))


def everything(problem: LiftedProblem) -> frozenset[str]:
    return frozenset(action.name for action in problem.domain.durative_actions)


def _widened(problem: LiftedProblem, split: Collection[str]) -> frozenset[str]:
    """Some actions can be split only if all are: only a literal can be guarded through a compressed step."""
    actions = without_flows(problem).domain.durative_actions
    is_hard = any(action.name in split and _compound_invariant(action, problem) != TRUE for action in actions)
    return everything(problem).union(split) if is_hard else frozenset(split)


def envelopes(problem: LiftedProblem) -> set[str]:
    """The actions that give, only while they run, something that a condition asks for: a match gives light."""
    literals = literals_in(*problem.domain.conditions())
    asked = {(one.atom[0], one.negated) for one in literals if not is_held(one.atom[0])}
    return {action.name for action in problem.domain.durative_actions if asked & _temporary(action)}


def overlapping(problem: LiftedProblem, split: frozenset[str]) -> frozenset[str]:
    """These, and the actions that share a number while they run, such as a crew. Compressed, they would take turns."""
    read = {term[0] for term in problem.terms_read()}

    def changed(*effects: Effect) -> set[str]:
        return {one.target[0] for effect in effects for one in effect.assignments if one.operator in ADDITIVE} & read

    wanted = split.union(
        action.name
        for action in problem.domain.durative_actions
        if changed(*action.flows) or changed(*action.start.effects) & changed(*action.end.effects)
    )
    return _widened(problem, wanted)


def compiled(problem: LiftedProblem, split: Collection[str], *, whole_metric: bool = False) -> LiftedProblem:
    """The problem in which the actions of these names are split, and the others compressed.

    A metric that has `total-time` becomes the `BUSY_TIME`. With `whole_metric`, only that term of it does.
    """
    problem = without_flows(Calendar(problem).untimed(), split)
    domain, begun = problem.domain, {origin.schema for origin in moment_of(problem).begun}
    guarded = [action for action in domain.durative_actions if action.name in split]
    steps = [_guard(action, [action], guarded, problem) for action in domain.actions]
    functions, changing = dict(domain.functions), domain.changing_functions()
    for action in domain.durative_actions:
        if action.name in split:
            start, end = _split(action, problem)
            made = [_guard(start, [start], guarded, problem), _guard(end, [end], guarded, problem, ending=action)]
            functions[_remembered(action)[0]] = action.parameters
        else:
            events = _in_sequence(action, problem)
            made = [_guard(_compressed(*events), events, guarded, problem)]
        cost = Duration(action).chosen
        cost = cost if whole_metric or _is_static(cost, changing) else 1
        made = [_timed(made[0], cost), *made[1:]] if _counts_time(problem) else made
        steps += made[1:] if action.name in begun else made
    idle = [_for_all(action.parameters, negation(running(action))) for action in guarded]
    timeless = evolve(without_time(problem, steps, guarded), goal=all_of([problem.goal, *idle]))
    if _counts_time(problem):
        functions[BUSY_TIME[0]] = ()
        metric = problem.metric if whole_metric and problem.metric else MINIMIZE_TIME
        expression = replacing(metric.expression, lambda term: BUSY_TIME if term == TOTAL_TIME else term)
        timeless = evolve(
            timeless, metric=evolve(metric, expression=expression), values={**problem.values, BUSY_TIME: 0}
        )
    return evolve(timeless, domain=evolve(timeless.domain, functions=functions))


def _in_sequence(action: DurativeAction, problem: LiftedProblem) -> tuple[Action, Action]:
    """The start, and the end just after it, both in terms of the state before the start. Raises `Inexpressible`."""
    start, duration = _with_duration(action.start, action), Duration(action)
    after = After(start, problem.domain.rules)
    for first, second in product(start.assignments, action.end.assignments):
        if first.operator not in ADDITIVE or second.operator not in ADDITIVE:
            after.require_apart(first.target, second.target)
    end = after.event(evolve(action.end, precondition=And((action.invariant, action.end.precondition))))
    return start, _with_duration(evolve(end, precondition=all_of([*duration.conditions(), end.precondition])), action)


def _compressed(start: Action, end: Action) -> Action:
    effects = (*[kept for effect in start.effects for kept in _surviving(effect, end.effects)], *end.effects)
    return evolve(start, precondition=all_of([start.precondition, end.precondition]), effects=effects)


def _surviving(effect: Effect, later: Sequence[Effect]) -> Iterator[Effect]:
    """An effect of the start, less the adds that the end deletes: in one step, the add would win."""
    undone = {one: makes(later, Literal(one.atom, True)) for one in effect.literals if not one.negated}
    yield evolve(effect, literals=tuple(one for one in effect.literals if undone.get(one, FALSE) == FALSE))
    for literal, when in undone.items():
        if when not in (TRUE, FALSE):
            yield Effect((literal,), all_of([effect.condition, negation(when)]), effect.parameters)


def _split(action: DurativeAction, problem: LiftedProblem) -> tuple[Action, Action]:
    runs, duration = running(action), Duration(action)
    start = _with_duration(action.start, action)
    literals = all_of(part for part in conjuncts(action.invariant) if _is_basic(part, problem))
    needs = [start.precondition, *duration.conditions(), negation(runs), After(start, ()).condition(literals)]
    remembering = (Assignment("assign", _remembered(action), duration.chosen),) * (
        _later_duration(action, problem) != duration.chosen
    )
    start = evolve(
        start,
        precondition=all_of(needs),
        effects=(*start.effects, Effect((runs,), assignments=remembering)),
    )
    end = evolve(
        action.end,
        precondition=all_of([runs, action.invariant, action.end.precondition]),
        effects=(*action.end.effects, Effect((Literal(runs.atom, True),))),
    )
    end = map_reads(end, _duration_as(_later_duration(action, problem)))
    return as_part(start, Part.START), as_part(end, Part.END)


def as_part(event: Action, part: Part) -> Action:
    return DerivedAction.of(event, Origin(event.name, (), part))


def _guard(
    step: Action,
    events: Sequence[Action],
    split: Sequence[DurativeAction],
    problem: LiftedProblem,
    ending: DurativeAction | None = None,
) -> Action:
    """The step, forbidden where one of its events would break the invariant of a running action.

    The part of an invariant that is not a literal is tested one step late, by the precondition of whatever is next.
    """
    guards = []
    for action in split:
        parameters, binding = fresh(action.parameters)
        instance = substitute(running(action).atom, binding)
        late = map_terms(_compound_invariant(action, problem), _duration_as(_later_duration(action, problem)))
        literals = needs_of(renamed(action.invariant, binding))
        intact = all_of(negation(_breaks(event, literal)) for event in events for literal in literals)
        if action is ending:
            intact = any_of([unifies(instance, running(action).atom), intact])
        for condition in (intact, renamed(late, binding)):
            if condition != TRUE:
                guards.append(_for_all(parameters, any_of([Literal(instance, True), condition])))
    return evolve(step, precondition=all_of([step.precondition, *guards]))


def _breaks(event: Action, literal: Literal) -> Condition:
    added = makes(event.effects, Literal(literal.atom))
    return added if literal.negated else all_of([makes(event.effects, Literal(literal.atom, True)), negation(added)])


def surely_broken(event: Action) -> list[Literal]:
    """The literals that are false after the event, whatever its objects and the state."""
    opposites = [one.opposite for effect in event.effects if effect.is_plain for one in effect.literals]
    return [one for one in opposites if one.negated or makes(event.effects, one) == FALSE]


def _timed(step: Action, duration: Expression) -> Action:
    priced = Assignment("increase", BUSY_TIME, duration)
    return evolve(step, effects=(*step.effects, Effect((), assignments=(priced,))))


def without_time(problem: LiftedProblem, steps: Sequence[Action], split: Sequence[DurativeAction]) -> LiftedProblem:
    """The problem with these steps for its actions, and an atom for each split action that runs."""
    predicates = {**problem.domain.predicates, **{running(one).atom[0]: one.parameters for one in split}}
    domain = evolve(problem.domain, actions=tuple(steps), durative_actions=(), predicates=predicates)
    begun = [(RUNNING + origin.schema, *origin.arguments) for origin in moment_of(problem).begun]
    return evolve(problem, domain=domain, initial=(*problem.initial, *begun), notes=(), timed=())


def _counts_time(problem: LiftedProblem) -> bool:
    return problem.metric is None or TOTAL_TIME in terms_in(problem.metric.expression)


def _is_compressible(action: DurativeAction, problem: LiftedProblem) -> bool:
    try:
        _in_sequence(action, problem)
    except Inexpressible:
        return False
    return True


def _temporary(action: DurativeAction) -> set[tuple[str, bool]]:
    """The predicates, with their signs, that the start gives and the end takes back."""
    given = {(one.atom[0], one.negated) for one in action.start.literals}
    return given & {(one.atom[0], not one.negated) for one in action.end.literals}


def _compound_invariant(action: DurativeAction, problem: LiftedProblem) -> Condition:
    """The parts of the invariant that can change, and are not literals that effects can name."""
    parts = [part for part in conjuncts(action.invariant) if not _is_basic(part, problem)]
    changing = changed_names(problem.domain.events()) | problem.domain.derived if parts else set()
    return all_of(part for part in parts if not changing.isdisjoint(names_in(part)))


def _is_basic(condition: Condition, problem: LiftedProblem) -> bool:
    return isinstance(condition, Literal) and condition.atom[0] not in problem.domain.derived


def _is_static(expression: Expression, changing: set[str]) -> bool:
    return changing.isdisjoint(term[0] for term in terms_in(expression))


def running(action: DurativeAction) -> Literal:
    return Literal((RUNNING + action.name, *[parameter.name for parameter in action.parameters]))


def _remembered(action: DurativeAction) -> Atom:
    return (f"<duration>{action.name}", *[parameter.name for parameter in action.parameters])


def _later_duration(action: DurativeAction, problem: LiftedProblem) -> Expression:
    """What `?duration` is after the start: one that depends on the state is kept in a function."""
    duration = Duration(action)
    is_kept = duration.is_read and not _is_static(duration.chosen, problem.domain.changing_functions())
    return _remembered(action) if is_kept else duration.chosen


def _with_duration(event: Action, action: DurativeAction) -> Action:
    return map_reads(event, _duration_as(Duration(action).chosen))


def _duration_as(expression: Expression) -> Callable[[Atom], Expression]:
    return lambda term: expression if term == DURATION else term


def _for_all(parameters: tuple[Parameter, ...], condition: Condition) -> Condition:
    return Forall(parameters, condition) if parameters else condition
