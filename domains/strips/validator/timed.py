"""Replaying a plan whose steps have times, by PDDL 2.1 (Fox and Long 2003).

The events of one time make a happening: all are tested in the state before it, and take effect together. A durative
action's invariant must hold after each happening from its start on, until its end, and all the time between
happenings while numbers flow. A timed literal is an event that the problem adds to every plan.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import groupby, pairwise
from operator import attrgetter

from attrs import define, frozen

from plansearch.engine.limits import budget
from plansearch.errors import InvalidPlan

from ..pddl.atoms import Atom, atom_text
from ..pddl.expressions import DURATION, Expression, Number, decimal_text
from ..pddl.lifted import TRUE, Action, Comparison, Condition, DurativeAction, LiftedProblem
from ..pddl.rewriting import Binding, map_reads, map_terms
from .events import Change, Event, Footprint, conflict
from .flows import Stretch
from .history import History
from .steps import look_up, read_step
from .world import Undefined

TOLERANCE = Fraction(1, 1000)
"""By how much a written duration may be off."""
ROUNDING = Fraction(1, 10**8)
"""A duration that is this near to the computed one stands for it, as 3.333333333 does for 10/3."""


@define(eq=False)
class Run:
    """One step of the plan or, with the number 0, a timed change."""

    number: int
    text: str
    action: Action | DurativeAction
    binding: Binding
    start: Number
    end: Number
    duration: Number
    """What `?duration` stands for."""


@frozen
class Instant:
    """When a step starts, or ends."""

    time: Number
    run: Run
    is_end: bool = False


class Timeline:
    """A timed plan on its way through a world. Events that interfere must be apart, and by `separation` at least."""

    def __init__(self, problem: LiftedProblem, world: History, steps: Sequence[str], separation: Number = 0) -> None:
        self._world, self._separation = world, separation
        planned = list(_instants(problem, steps))
        timed = [Instant(one.time, Run(0, "", one.event, {}, one.time, one.time, 0)) for one in problem.timed]
        self.makespan = max([instant.time for instant in planned], default=0)
        self._instants = sorted(timed + planned, key=attrgetter("time"))
        self._rates: dict[Run, dict[Atom, Number]] = {}
        self._running: dict[Run, DurativeAction] = {}
        self._recent: deque[tuple[Instant, Footprint]] = deque()

    def happenings(self, count: Callable[[Number], None] = lambda cost: None) -> Iterator[list[Instant]]:
        """Apply each happening, and yield the steps' part in it. `count` gets the cost of each of their events."""
        happenings = [(time, list(group)) for time, group in groupby(self._instants, attrgetter("time"))]
        for index, (time, instants) in enumerate(happenings):
            if self._rates:
                self._flow(happenings[index - 1][0], time, {one.run for one in instants if one.is_end})
            while self._recent and time - self._recent[0][0].time >= self._separation:
                self._recent.popleft()
            next_is_near = index + 1 < len(happenings) and happenings[index + 1][0] - time < self._separation
            is_crowded = bool(self._recent) or len(instants) > 1 or next_is_near
            events = [self._test(instant, is_crowded) for instant in instants]
            # They do not interfere, so in turn they have the effect that they have together.
            for instant, event in zip(instants, events, strict=True):
                number = instant.run.number
                with _blaming(instant.run):
                    self._world.apply(event.add_to(Change(), self._world), number, None if number else time)
                if number:
                    count(event.cost)
            self._update_rates(time)
            for run in self._running:
                if run.start < time or not self._rates:  # Else the state at its very start is gone at once.
                    self._check_invariant(run, f" after time {_text(time)}")
            yield [instant for instant in instants if instant.run.number]

    def _test(self, instant: Instant, is_crowded: bool) -> Event:
        """The event, if it can take place in this state."""
        budget.tick()
        run, action, role = instant.run, instant.run.action, "precondition"
        bounds: Sequence[Comparison] = ()
        with _blaming(run):
            if isinstance(action, DurativeAction):
                if instant.is_end:
                    del self._running[run]
                else:
                    self._check_duration(run, action)
                    self._running[run], bounds = action, action.duration
                role = "at end condition" if instant.is_end else "at start condition"
                action = map_reads(action.end if instant.is_end else action.start, _with_duration(run))
            event = Event(action, run.binding, self._world)
            if not event.applies(self._world):
                moment = f" at time {_text(instant.time)}" if instant.is_end else ""
                raise self._world.failure(role, action.precondition, run.binding, moment)
        if is_crowded:
            self._check_interference(instant, event.footprint(self._world, bounds))
        return event

    def _check_duration(self, run: Run, action: DurativeAction) -> None:
        for bound in action.duration:
            try:
                value = self._world.value(bound.right, run.binding)
            except Undefined as error:
                raise InvalidPlan(f"its duration reads {atom_text(*error.args)}, which has no value") from None
            except ZeroDivisionError:
                raise InvalidPlan("its duration divides by zero") from None
            excess = Fraction(run.duration - value)
            faults = {"=": abs(excess) >= TOLERANCE, "<=": excess > TOLERANCE, ">=": -excess > TOLERANCE}
            if faults[bound.operator]:
                limit = {"=": "", ">=": "at least ", "<=": "at most "}[bound.operator]
                raise InvalidPlan(f"its duration must be {limit}{_text(value)}, not {_text(run.duration)}")
            if -ROUNDING < excess < ROUNDING:
                run.duration = value

    def _check_interference(self, instant: Instant, used: Footprint) -> None:
        for other, its in self._recent:
            follows_own_start = other.run is instant.run and other.time < instant.time
            if not follows_own_start and (other.run.number or instant.run.number) and (variable := conflict(used, its)):
                blamed, rival = (instant, other) if instant.run.number else (other, instant)
                who = f"step {rival.run.number}, {rival.run.text}," if rival.run.number else "a timed literal"
                who = "its own start" if rival.run is blamed.run else who
                cause = f"at time {_text(blamed.time)} it interferes with {who} over {atom_text(variable[0])}"
                least = f"at least {_text(self._separation)} " if self._separation else ""
                raise InvalidPlan(f"{cause}; they must be {least}apart").at(blamed.run.number, blamed.run.text)
        self._recent.append((instant, used))

    def _invariant(self, run: Run) -> Condition:
        return map_terms(self._running[run].invariant, _with_duration(run))

    def _check_invariant(self, run: Run, moment: str) -> None:
        invariant = self._invariant(run)
        if not self._world.holds(invariant, run.binding):
            raise self._world.failure("over all condition", invariant, run.binding, moment).at(run.number, run.text)

    def _update_rates(self, time: Number) -> None:
        """Those of the steps that run from now on."""
        self._rates = {run: rates for run, rates in self._rates.items() if run in self._running}
        for run, action in self._running.items():
            if action.flows and run.start == time:
                in_one_unit = map_reads(Action(action.name, action.parameters, TRUE, action.flows), _with_duration(run))
                with _blaming(run):
                    after = Event(in_one_unit, run.binding, self._world).add_to(Change(), self._world).values
                # Where the written duration stands for an exact one, so does the amount that flows.
                scale = Fraction(run.duration, run.end - run.start)
                self._rates[run] = {term: (new - self._world.values[term]) * scale for term, new in after.items()}

    def _flow(self, start: Number, end: Number, ending: Collection[Run]) -> None:
        """Let the numbers flow from one happening to the next."""
        stretch = Stretch(self._world, self._rates.values(), start, end)
        for run, rates in self._rates.items():
            self._world.credit(rates, run.number)
        for run in self._running:
            for since, until in pairwise([start, *stretch.crossings(self._invariant(run), run.binding), end]):
                stretch.go_to(middle := Fraction(since + until, 2))
                self._check_invariant(run, f" after time {_text(since)}, as at {_text(middle)}")
                if until < end or run not in ending:
                    stretch.go_to(until)
                    self._check_invariant(run, f" at time {_text(until)}")
        stretch.go_to(end)


def _instants(problem: LiftedProblem, steps: Sequence[str]) -> Iterator[Instant]:
    actions = problem.domain.actions_by_name()
    time: Number = 0
    for number, text in enumerate(steps, 1):
        budget.tick()
        try:
            step = read_step(text)
            action, binding = look_up(step, actions, problem)
            if isinstance(action, DurativeAction) and (step.time is None or step.duration is None):
                raise InvalidPlan(
                    f"a durative action needs a time and a duration: 0.000: {atom_text(step.words)} [1.000]"
                )
        except InvalidPlan as error:
            raise error.at(number, text) from None
        time = time + 1 if step.time is None else step.time
        if isinstance(action, DurativeAction):  # A step that overlaps its like must remember for itself.
            binding = {**binding, **{name: f"{name}#{number}" for name in action.held()}}
        run = Run(number, text, action, binding, time, time + (step.duration or 0), step.duration or 0)
        yield Instant(time, run)
        if isinstance(action, DurativeAction):
            yield Instant(run.end, run, True)


@contextmanager
def _blaming(run: Run) -> Iterator[None]:
    try:
        yield
    except InvalidPlan as error:
        raise error.at(run.number, run.text) from None


def _with_duration(run: Run) -> Callable[[Atom], Expression]:
    return lambda term: run.duration if term == DURATION else term


def _text(time: Number) -> str:
    return decimal_text(time, 12)
