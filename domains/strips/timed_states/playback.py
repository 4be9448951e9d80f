"""The states along a timed plan."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from plansearch.errors import InputError, InvalidPlan
from plansearch.result import Plan

from ..grounding.temporal.footprints import Footprints
from ..pddl.atoms import Atom
from ..pddl.expressions import DURATION, Number, decimal_text
from ..pddl.lifted import TRUE, Action, DurativeAction, LiftedProblem, TimedChange, is_held
from ..pddl.rewriting import map_reads, substitute
from ..task.durations import SEPARATION
from ..task.numeric.states import joined
from ..task.origin import Origin
from ..task.temporal import TemporalTask, moment_of
from ..validator.events import Change, Event
from ..validator.history import History
from ..validator.steps import read_step
from ..validator.timed import Instant, Timeline
from .resuming import BEGUN, replay_resumed, with_begun
from .state import Clock, Running, TimedState, let_flow, read_time


def timed_plan(
    task: TemporalTask, goal_test: Callable[[Any], object] | None, origins: Sequence[Origin], lines: list[str]
) -> Plan:
    """The plan of these lines, if the validator and the test accept it. Raises `InvalidPlan` if not."""
    assert task.problem is not None
    outcome, states = replay_resumed(task.problem, lines, SEPARATION), TimedStates(task, origins, lines)
    if goal_test is not None and not goal_test(states[-1]):
        raise InvalidPlan("it fails the goal test")
    return Plan(lines, states, outcome.cost, outcome.metric)


class TimedStates(Sequence[TimedState]):
    """The state in which each step starts, and then the last state. They are worked out when first asked for.

    `origins` are the steps of the plan in `task`, in the order of the search.
    """

    def __init__(self, task: TemporalTask, origins: Sequence[Origin], lines: Sequence[str]) -> None:
        self.task, self.origins, self._lines = task, origins, lines
        assert task.problem is not None
        self._problem, self._moment = task.problem, moment_of(task.problem)

    def __len__(self) -> int:
        return len(self._lines) + 1

    def __getitem__(self, index: Any) -> Any:
        return self._states[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._states == list(other)

    def __repr__(self) -> str:
        return repr(self._states)

    def __reduce__(self) -> tuple[Any, ...]:
        return TimedStates, (self.task, self.origins, self._lines)

    def at(self, time: float) -> TimedState:
        if (now := read_time(time)) < self._moment.time:
            raise InputError(
                f"this plan begins at time {decimal_text(self._moment.time)}, so it has no state at {time}"
            )
        return next(self._play([(bisect_right(self._events, now, key=lambda event: event.time), now)]))

    @cached_property
    def _states(self) -> list[TimedState]:
        steps = [(place, one) for place, one in enumerate(self._events) if isinstance(one, Instant)]
        end = max([self._moment.time, *[one.time for _, one in steps]])
        stops = [(place, one.time) for place, one in steps if not one.is_end and not _is_begun(one)]
        return [*self._play(stops), self.at(end)]  # type: ignore[arg-type]

    @cached_property
    def _events(self) -> list[Instant | TimedChange]:
        """Of those at one time, the starts come last, but for the ends of steps that take no time."""
        problem, lines = with_begun(self._problem, self._lines)
        instants = [one for group in Timeline(problem, History(problem), lines[1:]).happenings() for one in group]

        def rank(event: Instant | TimedChange) -> tuple[Number, int]:
            if isinstance(event, TimedChange):
                return event.time, 1
            if _is_begun(event):
                return event.time, int(event.is_end)
            return event.time, 2 + event.is_end if event.time == event.run.start else 1

        return sorted([*problem.timed, *instants], key=rank)

    def _play(self, stops: Iterable[tuple[int, Number]]) -> Iterator[TimedState]:
        """For each stop, the state after so many events, at that time."""
        problem, world, now, done = self._problem, History(self._problem), self._moment.time, 0
        footprints, recent, running = Footprints(problem), list(self._moment.recent), dict[Any, Running]()
        changing = {one.target[0] for one in problem.assignments()}
        for count, time in stops:
            for event in [*self._events[done:count], None]:
                values, then = (
                    dict(world.values) if problem.domain.flows() else {},
                    time if event is None else event.time,
                )
                let_flow(values, running.values(), now, then)
                world.change((), (), values)
                if event is not None:
                    action, binding, used = self._apply(event, world, running)
                    if time - then < SEPARATION:
                        pattern = footprints.pattern(action, is_end=used)
                        recent.append((then, pattern.of(binding, lambda atom: None)))
                now = then
            done, is_shown = count, self.task.timeless.has_numbers
            clock = Clock(
                now,
                tuple(running.values()),
                tuple([change for change in problem.timed if change.time > now]),
                tuple([one for one in recent if now - one[0] < SEPARATION]),
                () if is_shown else tuple([item for item in world.values.items() if item[0][0] in changing]),
                has_begun=True,
            )
            yield TimedState(joined(_atoms(problem, world), world.values if is_shown else {}), clock)

    def _apply(
        self, event: Instant | TimedChange, world: History, running: dict[Any, Running]
    ) -> tuple[Action | DurativeAction, Any, bool]:
        """Returns the event's action, its binding, and whether it is the end."""
        if isinstance(event, TimedChange):
            world.apply(Event(event.event, {}, world).add_to(Change(), world), 0)
            return event.event, {}, False
        run, action = event.run, event.run.action

        def change(part: Action) -> Change:
            part = map_reads(part, lambda term: run.duration if term == DURATION else term)
            return Event(part, run.binding, world).add_to(Change(), world)

        if isinstance(action, Action):
            world.apply(change(action), 0)
        elif event.is_end:
            world.apply(change(action.end), 0)
            del running[run]
        else:
            world.apply(started := change(action.start), 0)
            scale = Fraction(run.duration, run.end - run.start) if run.end > run.start else 0
            flown = change(Action(action.name, action.parameters, TRUE, action.flows)).values if scale else {}
            rates = tuple([(term, (value - world.values[term]) * scale) for term, value in flown.items()])
            held = tuple([(atom[0].rpartition("#")[0], *atom[1:]) for atom in started.adds if is_held(atom[0])])
            fresh = Running(read_step(run.text).words, run.end, run.start, run.duration, held)
            running[run] = self._moment.running.get(action.name, fresh)._replace(rates=rates)
        return action, run.binding, event.is_end


def _atoms(problem: LiftedProblem, world: History) -> set[Atom]:
    atoms = {atom for atom in world.facts.true if not is_held(atom[0])}
    for rule in problem.domain.rules:
        atoms.update(substitute(rule.head.atom, binding) for binding in world.choices(rule.parameters, rule.head, {}))
    return atoms


def _is_begun(instant: Instant) -> bool:
    return instant.run.action.name.startswith(BEGUN)
