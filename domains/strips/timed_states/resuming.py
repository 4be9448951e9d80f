"""The problem that begins in the middle of a plan. What is left of each running step is an action of its own."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from attrs import evolve, fields

from plansearch.errors import InputError, InvalidPlan

from ..pddl.atoms import Atom, atom_text
from ..pddl.expressions import DURATION, Arithmetic, Number, decimal_text
from ..pddl.lifted import EQUALS, TRUE, Action, Comparison, DurativeAction, LiftedProblem, Literal
from ..pddl.rewriting import instance, map_assignments, map_reads, map_terms, needs_of
from ..task.durations import TICKS, Duration, time_text
from ..task.origin import Origin
from ..task.temporal import Moment, Resumed, moment_of
from ..validator.sequential import Outcome, replay
from ..validator.steps import Step, look_up, read_step
from .state import Clock, Running

BEGUN, NOW = "<begun>", "<now>"


def resumed(problem: LiftedProblem, clock: Clock) -> LiftedProblem:
    """The problem, whose start has the facts of a state, on that state's clock."""
    own = tuple(action for action in problem.domain.durative_actions if not action.name.startswith(BEGUN))
    schemas, rests, begun, running = {action.name: action for action in own}, [], {}, {}
    for number, one in enumerate(clock.running):
        try:
            action, binding = look_up(Step(one.words), schemas, problem)
            duration = one.duration or Fraction(Duration(action).span(problem.values, binding)[0], TICKS)
        except InvalidPlan as error:
            raise InputError(f"{atom_text(one.words)} cannot be running: {error}") from None
        except (KeyError, ZeroDivisionError):
            raise InputError(f"{atom_text(one.words)} cannot be running: its duration has no value") from None
        scale = 1 if one.start is None or one.end == one.start else Fraction(duration, one.end - one.start)
        rests.append(rest := _rest_of(action, f"{BEGUN}{number}", duration, one.end - clock.time, scale))
        begun[Origin(rest.name, tuple(binding.values()))], running[rest.name] = one.end, one
    problem = evolve(
        problem,
        domain=evolve(problem.domain, durative_actions=(*own, *rests)),
        initial=tuple(dict.fromkeys([*problem.initial, *[atom for one in clock.running for atom in one.held]])),
        timed=tuple(change for change in problem.timed if change.time > clock.time or not clock.has_begun),
    )
    shared = {each.name: getattr(problem, each.name) for each in fields(LiftedProblem)}
    return Resumed(**shared, moment=Moment(clock.time, begun, running, clock.recent))


def unsupported(problem: LiftedProblem) -> Iterator[tuple[Running, Literal]]:
    """The running steps, each with the basic literals of its invariant that are false at the start."""
    moment, actions = moment_of(problem), {action.name: action for action in problem.domain.durative_actions}
    for origin in moment.begun:
        for need in needs_of((action := actions[origin.schema]).invariant):
            literal = instance(need, origin.binding(action))
            is_basic = need.atom[0] not in (EQUALS, *problem.domain.derived)
            if is_basic and (literal.atom in problem.initial) == literal.negated:
                yield moment.running[origin.schema], literal


def replay_resumed(problem: LiftedProblem, lines: Sequence[str], separation: Number = 0) -> Outcome:
    """The validator's verdict on a plan, beside the steps that are under way at its start."""
    if (now := moment_of(problem).time) or moment_of(problem).begun:
        for number, line in enumerate(lines, 1):
            if (read_step(line).time or 0) < now:
                raise InvalidPlan(f"the time is already {decimal_text(now)}").at(number, line)
        problem, lines = with_begun(problem, lines)
        lines = [*lines[1:], lines[0]]
    return replay(problem, lines, separation)


def with_begun(problem: LiftedProblem, lines: Sequence[str]) -> tuple[LiftedProblem, list[str]]:
    """First a step that marks the clock, and last those that are under way."""
    moment, domain = moment_of(problem), problem.domain
    now = time_text(round(moment.time * TICKS))
    begun = [
        f"{now}: {one.name} [{time_text(round((end - moment.time) * TICKS))}]" for one, end in moment.begun.items()
    ]
    marked = evolve(domain, actions=(*domain.actions, Action(NOW, (), TRUE, ())))
    return evolve(problem, domain=marked), [f"{now}: ({NOW})", *lines, *begun]


def _rest_of(action: DurativeAction, name: str, duration: Number, left: Number, scale: Number) -> DurativeAction:
    def known(term: Atom) -> Any:
        return duration if term == DURATION else term

    start = Action(name, action.parameters, TRUE, ())
    flow = map_reads(evolve(start, effects=action.flows), known)
    flow = map_assignments(flow, lambda one: evolve(one, value=Arithmetic("*", (one.value, scale))))
    lasts, end = (Comparison("=", DURATION, left),), evolve(map_reads(action.end, known), name=name)
    return DurativeAction(name, action.parameters, lasts, start, map_terms(action.invariant, known), end, flow.effects)
