"""Which deadline cannot be met, and how early the goal could be reached."""

from collections.abc import Mapping
from fractions import Fraction
from math import floor, log10

from attrs import evolve

from plansearch.result import Status

from ..grounding.temporal.critical_path import CriticalPath, Miss
from ..pddl.atoms import Atom, atom_text
from ..pddl.expressions import Number, decimal_text
from ..pddl.lifted import Effect, LiftedProblem, Literal, TimedChange
from ..task.origin import Origin, Part
from ..task.temporal import moment_of
from .formulas import kinds_in, listing
from .trials import PER_TRIAL, Trials

DELAYS = (1, 2, 5, 10, 20, 50, 100, 1000)  # in the second digit of the time that is left


def missed_deadline(problem: LiftedProblem) -> list[str]:
    """Notes for a problem without a plan. There are none if it would have no plan without its deadlines either."""
    strict, lenient = CriticalPath(problem), CriticalPath(problem, deadlines=False)
    if strict.end is not None or lenient.end is None:
        return []
    if strict.expired:
        goal = strict.expired[0]
        return [f"The goal {goal} is false after the last timed literal, and no action can make it true."]
    goal_atom = next(atom for atom in strict.goals if atom not in strict.times)
    miss, goal_text = _miss_behind(goal_atom, strict, lenient), atom_text(goal_atom)
    running = moment_of(problem).running.get(miss.step.schema)
    step = miss.step.name if running is None else f"the running {atom_text(running.words)}"
    return [
        f"The goal {goal_text} cannot be reached in time: {miss.literal} ends at {decimal_text(miss.closes, 12)}, "
        f"but {step} needs it at {decimal_text(miss.needed, 12)} at the earliest.",
        f"Without deadlines, {goal_text} could be reached at {decimal_text(lenient.times[goal_atom], 12)} "
        "at the earliest.",
    ]


def tight_deadlines(problem: LiftedProblem) -> str | None:
    """A repair for a problem that may have no plan: a few deadlines to put off, and until when."""
    asked = kinds_in(*problem.domain.conditions(), problem.goal)
    last = {one.atom: (one, change.time) for change in problem.timed for one in change.effect.literals}
    deadlines = {one: time for one, time in last.values() if (one.atom[0], not one.negated) in asked}
    trials = Trials()

    def helps(times: Mapping[Literal, Number]) -> bool:
        return trials.solve(trials.ground(_put_off(problem, deadlines, times)), PER_TRIAL) is Status.SOLVED

    def delayed(literals: list[Literal], steps: int) -> dict[Literal, Number]:
        left = max([*[deadlines[one] - moment_of(problem).time for one in literals], 1])
        return {one: deadlines[one] + steps * Fraction(10) ** (floor(log10(left)) - 1) for one in literals}

    late = list(deadlines)
    if not late or not helps(delayed(late, DELAYS[-1])):
        return None
    for one in deadlines:
        rest = [other for other in late if other != one]
        late = rest if rest and helps(delayed(rest, DELAYS[-1])) else late
    times = next(times for steps in DELAYS if helps(times := delayed(late, steps)))
    moves = [f"(at {decimal_text(deadlines[one])} {one}) until {decimal_text(times[one])}" for one in late]
    return f"There is a plan if you put off {listing(moves)}."


def _put_off(problem: LiftedProblem, old: Mapping[Literal, Number], new: Mapping[Literal, Number]) -> LiftedProblem:
    effects = {change.time: change.effect for change in problem.timed}
    for literal, time in new.items():
        before = effects[old[literal]]
        effects[old[literal]] = evolve(before, literals=tuple(one for one in before.literals if one != literal))
        after = effects.get(time, Effect(()))
        effects[time] = evolve(after, literals=(*after.literals, literal))
    return evolve(problem, timed=tuple(TimedChange(time, effects[time]) for time in sorted(effects)))


def _miss_behind(atom: Atom, strict: CriticalPath, lenient: CriticalPath) -> Miss:
    """Go back along the quickest way to a lost atom, to the step that lacks nothing but time."""
    origin: Origin
    lost = [atom]
    while lost:
        origin, needs = lenient.supporters[lost[0]]
        lost = [need for need in needs if need not in strict.times]
    return strict.misses[origin._replace(part=Part.WHOLE)]
