"""The times of a sequence of steps as a linear program, as in COLIN (Coles et al. 2012).

A timetable does not see numbers. Here each is a linear function of the times, so a step can wait for a number to flow,
and a free duration is just as long as it must be. Disjunctions, conditional effects and products of times are left
out, and the validator has the last word.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from math import inf
from operator import add, mul, sub
from typing import NamedTuple

from ..grounding.temporal.footprints import Use
from ..pddl.atoms import Atom
from ..pddl.expressions import ASSIGNMENTS, DURATION, TOTAL_TIME, Arithmetic, Expression
from ..pddl.lifted import TRUE, Action, And, Assignment, Comparison, Condition, DurativeAction, Effect, Forall
from ..pddl.rewriting import Binding, bindings, conjuncts, normal_form, substitute
from ..spaces.temporal.steps import Step, Steps
from ..spaces.temporal.timetable import gap_between
from ..task.durations import GAP, SEPARATION
from ..task.numeric.polynomials import ZERO, Polynomial, constant, total, variable
from ..task.origin import Origin, Part
from .simplex import minimize

NOW = -1  # the variable for the time at which a number is read; 0 is the makespan
LEAST_MARGIN = constant(Fraction(1, 10**6))  # by which a strict comparison holds
HASTE = 1000  # of the makespan, against the sum of all times
METRIC_GRAIN, MAX_GAIN = 10**9, 10**9  # a metric counts in such parts of 1, and gains no more than that by the times
MAX_BRANCHES = 20  # programs that are solved to find the windows of the steps

Times = tuple[int, int]
"""When a step begins and ends, in ticks."""
Margin = tuple[Polynomial, bool]
"""By how much a comparison holds, and whether that must be more than 0."""


class Nonlinear(ArithmeticError):
    """A divisor depends on the times."""


class Choice(NamedTuple):
    """From `first` to `last`, a step must lie in one of these intervals of ticks."""

    first: Polynomial
    last: Polynomial
    intervals: Sequence[tuple[float, float]]

    def branches(self, point: Sequence[Polynomial]) -> list[Polynomial]:
        """Nothing if it does at that point. Otherwise one of these must hold: it is later, or it is sooner."""
        first, last = (time.substituted(point.__getitem__).constant * GAP for time in (self.first, self.last))
        place = max(place for place, (opens, _) in enumerate(self.intervals) if opens <= first)
        if last <= (closes := self.intervals[place][1]):
            return []
        return [self.first - _thousandths(self.intervals[place + 1][0]), _thousandths(closes) - self.last]


class Run(NamedTuple):
    """Its times are in thousandths."""

    step: Step
    action: Action | DurativeAction
    binding: Binding
    start: Polynomial
    end: Polynomial


def stretched(
    steps: Steps, runs: Sequence[tuple[Origin, Step]], events: Sequence[tuple[int, Part]], times: Sequence[Times]
) -> list[Times] | None:
    """The best times for the runs, each in the windows in which `times` has it, or else in later ones, if any."""
    try:
        program = Program(steps, runs, times)
        started = {number for number, part in events if part is not Part.END}
        for number, part in [*[(one, Part.START) for one in range(len(runs)) if one not in started], *events]:
            program.enter(program.runs[number], part)
        return program.solve()
    except (Nonlinear, ZeroDivisionError):
        return None


class Program:
    """Follows the events in their order, and collects what they ask of the times."""

    def __init__(self, steps: Steps, runs: Sequence[tuple[Origin, Step]], times: Sequence[Times]) -> None:
        self._steps, self._problem, self._size = steps, steps.problem, 1
        self._constraints: list[Polynomial] = []
        self._choices: list[Choice] = []
        self._values: dict[Atom, Polynomial] = {}
        self._events: list[tuple[Polynomial, Sequence[Use], Run | None, set[tuple[int, bool]]]] = []
        self._invariants: list[tuple[Run, list[Margin]]] = []
        self._due = steps.timed.keys() - {origin for origin, _ in runs}
        for time, used in steps.recent:
            self._order(_thousandths(time), list(used.items()), None)
        self._loss = self._variable()  # first, so that the times are rounded after it
        self.runs = [self._run(origin, step, own) for (origin, step), own in zip(runs, times, strict=True)]

    def enter(self, run: Run, part: Part) -> None:
        action = run.action
        if part is not Part.END:
            self._order(run.start, run.step.start, run)
            if isinstance(action, DurativeAction) and run.step.is_computed:
                self._require(self._margins(And(action.duration), run), run.start)
            self._happen(action if isinstance(action, Action) else action.start, run, run.start)
        if isinstance(action, DurativeAction) and part is not Part.END:
            self._flow(action.flows, run, run.start, 1)
            self._invariants.append((run, margins := list(self._margins(action.invariant, run))))
            self._require(margins, run.start, is_open=True)
        if isinstance(action, DurativeAction) and part is not Part.START:
            self._order(run.end, run.step.end, run)
            self._invariants = [one for one in self._invariants if one[0] is not run]
            self._require(self._margins(action.invariant, run), run.end, is_open=True)
            self._flow(action.flows, run, run.end, -1)
            self._happen(action.end, run, run.end)

    def solve(self) -> list[Times] | None:
        for origin in sorted(self._due, key=self._steps.timed.__getitem__):
            self._order(_thousandths(self._steps.timed[origin]), self._steps.usual(origin).start, None)
        self._require(self._margins(self._problem.goal, None), ZERO)
        self._follow_metric()
        cost = total([((number,), 1 if number else HASTE) for number in range(self._size)]) + self._loss.times(HASTE)
        if (point := self._in_windows(cost)) is None:
            return None

        def ticks(time: Polynomial) -> int:
            return round(time.substituted(point.__getitem__).constant * GAP)

        return [(ticks(run.start), ticks(run.start) + ticks(run.end - run.start)) for run in self.runs]

    def _follow_metric(self) -> None:
        """The simplex method takes no negative costs, so the loss is a variable, which the metric bounds from below."""
        metric = self._problem.metric
        if metric and set(metric.terms()) != {TOTAL_TIME}:
            self._values[TOTAL_TIME] = (_thousandths(self._steps.now) + variable(0)).times(SEPARATION)
            with suppress(Nonlinear, ZeroDivisionError):
                loss = self._value(metric.expression, None, {}).times(-1 if metric.maximize else 1)
                self._constraints.append(self._loss - (loss + constant(MAX_GAIN - loss.constant)).times(METRIC_GRAIN))

    def _in_windows(self, cost: Polynomial) -> list[Polynomial] | None:
        """With each step in its first window. If that fails, it branches on a step that overruns one."""
        linear = [one for one in self._constraints if one.is_linear]
        soonest = [_thousandths(one.intervals[0][1]) - one.last for one in self._choices]
        stack = [linear, linear + soonest] if soonest else [linear]
        for _ in range(MAX_BRANCHES):
            if stack and (point := minimize(cost, constraints := stack.pop(), self._size)):
                if not (ways := next(filter(None, [one.branches(point) for one in self._choices]), None)):
                    return point
                stack += [[*constraints, way] for way in ways]
        return None

    def _run(self, origin: Origin, step: Step, times: Times) -> Run:
        steps, (start, end) = self._steps, map(_thousandths, times)
        if origin not in steps.timed and origin not in steps.begun:
            least, most = (0, inf) if step.is_computed or step.span is None else step.span
            start = _thousandths(steps.now) + self._variable()
            end = (
                start + _thousandths(max(least, GAP * step.is_computed)) + (self._variable() if least < most else ZERO)
            )
            self._within(end - start, least, most)
            for part, intervals in step.windows:
                first, last = end if part is Part.END else start, start if part is Part.START else end
                left = [one for one in intervals if one[1] >= times[part is not Part.START]]
                self._within(first, left[0][0], inf)
                self._within(last, -inf, left[-1][1])
                self._choices += [Choice(first, last, left)] if len(left) > 1 else []
        if origin not in steps.timed:
            self._constraints.append(_thousandths(steps.now) + variable(0) - end)
        return Run(step, action := steps.actions[origin.schema], origin.binding(action), start, end)

    def _variable(self) -> Polynomial:
        self._size += 1
        return variable(self._size - 1)

    def _within(self, time: Polynomial, least: float, most: float) -> None:
        self._constraints += [time - _thousandths(least)] if least > 0 else []
        self._constraints += [_thousandths(most) - time] if most < inf else []

    def _order(self, time: Polynomial, uses: Sequence[Use], run: Run | None) -> None:
        """An event follows those that interfere with it. It notes all that it follows, and whether with a gap."""
        follows: set[tuple[int, bool]] = set()
        for place, (then, used, owner, before) in reversed(list(enumerate(self._events))):
            gaps = {gap_between(first, second) for one, first in used for other, second in uses if one == other}
            gap = True in gaps
            if gaps - {None} and not (run and owner is run) and {(place, gap), (place, True)}.isdisjoint(follows):
                self._constraints += [] if (time - then).is_constant else [time - then - constant(int(gap))]
                follows |= {(one, gap or parted) for one, parted in (*before, (place, gap))}
        self._events.append((time, uses, run, follows))

    def _happen(self, event: Action, run: Run, time: Polynomial) -> None:
        self._require(self._margins(event.precondition, run), time)
        changes = []
        for one, binding in self._assignments(event.effects, run):
            operation = ASSIGNMENTS[one.operator]
            new = Arithmetic(operation, (one.target, one.value)) if operation else one.value
            change = self._value(Arithmetic("-", (new, one.target)), run, binding)
            changes.append((substitute(one.target, binding), _at(time, change)))
        self._change(changes, time)

    def _flow(self, flows: Sequence[Effect], run: Run, time: Polynomial, sign: int) -> None:
        """A flow ends when its opposite begins."""
        elapsed, changes = (variable(NOW) - time).times(sign * SEPARATION), []
        for one, binding in self._assignments(flows, run):
            rate = self._value(one.value, run, binding).times(1 if one.operator == "increase" else -1)
            changes.append((substitute(one.target, binding), rate * elapsed))
        self._change(changes, time)

    def _change(self, changes: Sequence[tuple[Atom, Polynomial]], time: Polynomial) -> None:
        """An invariant that this touches must hold just before and just after."""
        for term, change in changes:
            self._values[term] = self._value(term, None, {}) + change
        for run, margins in self._invariants if changes else ():
            assert isinstance(run.action, DurativeAction)
            if (new := list(self._margins(run.action.invariant, run))) != margins:
                self._require([*margins, *new], time)
                margins[:] = new

    def _require(self, margins: Iterable[Margin], time: Polynomial, is_open: bool = False) -> None:
        """An invariant holds on an open interval, so a number that flows may touch a strict bound at its ends."""
        for margin, is_strict in margins:
            may_touch = not is_strict or (is_open and NOW in margin.variables)
            self._constraints.append(_at(time, margin) - (ZERO if may_touch else LEAST_MARGIN))

    def _margins(self, condition: Condition, run: Run | None, outer: Binding | None = None) -> Iterator[Margin]:
        binding = outer or (run.binding if run else {})
        for part in conjuncts(normal_form(condition)):
            if isinstance(part, Forall):
                for inner in bindings(part.parameters, self._problem.objects_of, binding):
                    yield from self._margins(part.body, run, inner)
            elif isinstance(part, Comparison) and not (part.negated and part.operator == "="):
                excess = self._value(Arithmetic("-", (part.left, part.right)), run, binding)
                signs = (1, -1) if part.operator == "=" else (1 if (">" in part.operator) != part.negated else -1,)
                yield from [(excess.times(sign), ("=" in part.operator) == part.negated) for sign in signs]

    def _assignments(self, effects: Sequence[Effect], run: Run) -> Iterator[tuple[Assignment, Binding]]:
        for effect in effects:
            if effect.assignments and effect.condition == TRUE:
                for binding in bindings(effect.parameters, self._problem.objects_of, run.binding):
                    yield from [(one, binding) for one in effect.assignments]

    def _value(self, expression: Expression, run: Run | None, binding: Binding) -> Polynomial:
        if isinstance(expression, Arithmetic):
            operation = {"+": add, "-": sub, "*": mul, "/": _divided}[expression.operator]
            return reduce(operation, [self._value(part, run, binding) for part in expression.operands])
        if not isinstance(expression, tuple):
            return constant(expression)
        if run and expression == DURATION:
            return (run.end - run.start).times(SEPARATION)
        term = substitute(expression, binding)
        return self._values[term] if term in self._values else constant(self._problem.values.get(term, 0))


def _at(time: Polynomial, value: Polynomial) -> Polynomial:
    return value.substituted(lambda number: time if number == NOW else variable(number))


def _divided(dividend: Polynomial, divisor: Polynomial) -> Polynomial:
    if not divisor.is_constant:
        raise Nonlinear
    return dividend.times(Fraction(1, divisor.constant))


def _thousandths(ticks: float) -> Polynomial:
    return constant(Fraction(int(ticks), GAP))
