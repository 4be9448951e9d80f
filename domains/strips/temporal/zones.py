"""The search over start and end events: a space that refuses the orders which the durations do not allow.

The events so far, in their order, make a simple temporal network, as in CRIKEY (Coles et al. 2008). The future
depends only on a small part of it, the *zone*: how far apart the last event and the starts of the running actions can
be (Dill 1989). So paths with one zone can share a state, and with nothing running there is just one zone.
"""

import json
from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

from plansearch.engine.containers.vector import IntVector
from plansearch.engine.limits import budget
from plansearch.engine.space import Evaluator, Space

from ..numeric.states import split
from ..pddl.expressions import evaluate, terms_in
from ..pddl.lifted import Action, And, DurativeAction, LiftedProblem
from ..pddl.rewriting import substitute
from ..pddl.strata import names_in, supports
from .compiling import Part, Step
from .durations import GAP, Duration, Span
from .regression import changed_names

CLOCKS = "<clocks>"
"""A decoded state has its zone as the argument of an atom with this predicate."""


class Timer(NamedTuple):
    """A running action, and the least and most ticks that it may take."""

    step: str
    least: int
    most: float
    is_instant: bool = False
    """Whether nothing may come between its start and its end."""

    @staticmethod
    def of(step: str, span: Span) -> "Timer":
        """An action without duration is given a slot in which it lies clear of the events on both sides."""
        return Timer(step, 2 * GAP, 2 * GAP, True) if span[1] < GAP else Timer(step, *span)


class Zone(NamedTuple):
    """`bounds[a][b]` is the least time from a to b, which are the starts of the `timers` and then the last event."""

    timers: tuple[Timer, ...] = ()
    bounds: tuple[tuple[float, ...], ...] = ((0,),)
    uses: tuple[tuple[str, bool], ...] = ()
    """The names that were read or changed since time last had to pass, and whether they were changed."""

    def after(self, uses: Sequence[tuple[str, bool]], starting: Timer | None = None, ending: str = "") -> "Zone | None":
        """The zone after one more event, or None if that cannot come before the running actions must end."""
        if any(timer.is_instant and timer.step != ending for timer in self.timers):
            return None
        clashes = any((name, True) in self.uses or (changes and (name, False) in self.uses) for name, changes in uses)
        bounds, timers = self.bounds, self.timers
        into = [row[-1] + GAP * clashes for row in bounds]
        kept = [index for index, timer in enumerate(timers) if timer.step != ending]
        for index, timer in enumerate(timers):
            if timer.step == ending:
                into = [max(least, row[index] + timer.least) for least, row in zip(into, bounds, strict=True)]
        out = [
            max([row[b] - timer.most for row, timer in zip(bounds, timers, strict=False)], default=-inf)
            for b in range(len(bounds))
        ]
        if any(there + back > 0 for there, back in zip(into, out, strict=True)):
            return None
        if not kept and not starting:
            return IDLE
        new = 2 if starting else 1  # The event is the last one, and may also be a start.
        rows = [(*[max(bounds[a][b], into[a] + out[b]) for b in kept], *[into[a]] * new) for a in kept]
        rows += [(*[out[b] for b in kept], *[0] * new)] * new
        running = (*[timers[index] for index in kept], *([starting] if starting else []))
        return Zone(running, tuple(rows), tuple(sorted({*uses, *(() if into[-1] >= GAP else self.uses)})))


IDLE = Zone()


class ZoneSpace(Space):
    """A state is one of `inner`, the space of the compiled problem, and a zone."""

    def __init__(self, inner: Any, problem: LiftedProblem) -> None:
        self.inner, self._problem = inner, problem
        self.states: list[tuple[int, int]] = []
        self._ids: dict[tuple[int, int], int] = {}
        self._zones, self._zone_ids = [IDLE], {IDLE: 0}
        self._actions = problem.domain.actions_by_name()
        self._uses = {
            (action.name, part): _uses(action, part, problem) for action in self._actions.values() for part in Part
        }
        self._durations = {action.name: Duration(action) for action in problem.domain.durative_actions}
        changing = changed_names(problem.domain.events())
        self._varying = {
            action.name for action in problem.domain.durative_actions if changing & names_in(And(action.duration))
        }
        self._steps: dict[int, Step] = {}
        self._spans: dict[int, Span] = {}
        self._moves: dict[tuple[Any, ...], int] = {}
        self._listed = IntVector()

    def start(self) -> int:
        return self._id(self.inner.start(), 0)

    def is_goal(self, state: int) -> bool:
        return bool(self.inner.is_goal(self.states[state][0]))

    def actions(self, state: int, out: IntVector) -> None:
        inner, zone = self.states[state]
        self._listed.size = 0
        self.inner.actions(inner, self._listed)
        for action in self._listed.to_array():
            if zone == 0 or self._move(inner, zone, action) >= 0:
                out.append(action)

    def result(self, state: int, action: int) -> int:
        inner, zone = self.states[state]
        return self._id(self.inner.result(inner, action), self._move(inner, zone, action))

    def cost(self, state: int, action: int) -> float:
        return float(self.inner.cost(self.states[state][0], action))

    def size(self) -> int:
        return len(self.states)

    def truncate(self, size: int) -> None:
        for pair in self.states[size:]:
            del self._ids[pair]
        del self.states[size:]

    def encode(self, state: Any) -> int:
        clocks = [atom for atom in state if atom[0] == CLOCKS]
        zone = IDLE
        if clocks:
            timers, bounds, uses = json.loads(clocks[0][1])
            zone = Zone(tuple(Timer(*timer) for timer in timers), tuple(map(tuple, bounds)), tuple(map(tuple, uses)))
        return self._id(self.inner.encode(type(state)(frozenset(state).difference(clocks))), self._zone_id(zone))

    def decode(self, state: int) -> Any:
        inner, zone = self.states[state]
        atoms = self.inner.decode(inner)
        return type(atoms)(atoms | {(CLOCKS, json.dumps(self._zones[zone]))}) if zone else atoms

    def label(self, state: int, action: int, child: int) -> tuple[Any, float]:
        name, cost = self.inner.label(self.states[state][0], action, self.states[child][0])
        return name, cost

    def _move(self, inner: int, zone: int, action: int) -> int:
        """The zone that an action leads to, or -1. Compressed steps of one schema and duration share the work."""
        if action not in self._steps:
            self._steps[action] = Step.of(self.inner.task.operators[action].name)
        step = self._steps[action]
        span = self._spans.get(action) or self._span(inner, action, step)
        key = zone, step.name if step.part is Part.WHOLE else step, span
        if key not in self._moves:
            budget.tick()
            after = self._after(self._zones[zone], step, span)
            self._moves[key] = -1 if after is None else self._zone_id(after)
        return self._moves[key]

    def _after(self, zone: Zone | None, step: Step, span: Span) -> Zone | None:
        name = " ".join((step.name, *step.arguments))
        is_durative = step.name in self._durations
        if zone and step.part is not Part.END:
            zone = zone.after(self._uses[step.name, Part.START], Timer.of(name, span) if is_durative else None)
        if zone and step.part is not Part.START and is_durative:
            zone = zone.after(self._uses[step.name, Part.END], ending=name)
        return zone

    def _span(self, inner: int, action: int, step: Step) -> Span:
        span: Span = (0, 0)
        is_timed = step.part is not Part.END and step.name in self._durations
        varies = is_timed and step.name in self._varying
        if is_timed:
            names = [parameter.name for parameter in self._actions[step.name].parameters]
            binding = dict(zip(names, step.arguments, strict=True))
            values = {**self._problem.values, **split(self.inner.decode(inner))[1]} if varies else self._problem.values
            span = self._durations[step.name].span(
                lambda bound: evaluate(bound, lambda term: values[substitute(term, binding)])
            )
        if not varies:
            self._spans[action] = span
        return span

    def _id(self, inner: int, zone: int) -> int:
        number = self._ids.setdefault((inner, zone), len(self.states))
        if number == len(self.states):
            self.states.append((inner, zone))
        return number

    def _zone_id(self, zone: Zone) -> int:
        number = self._zone_ids.setdefault(zone, len(self._zones))
        if number == len(self._zones):
            self._zones.append(zone)
        return number


class ZoneEvaluator(Evaluator):
    """An evaluator of the inner space. It does not see the clocks."""

    def __init__(self, inner: Evaluator, space: ZoneSpace) -> None:
        self._inner, self._space = inner, space

    def evaluate(self, state: int, parent: int, action: int) -> float:
        return self._inner.evaluate(self._space.states[state][0], -1, -1)

    def prefers(self, action: int) -> bool:
        return self._inner.prefers(action)


def _uses(action: Action | DurativeAction, part: Part, problem: LiftedProblem) -> list[tuple[str, bool]]:
    """The changing predicates and functions that an event uses, and whether it changes them."""
    event = action if isinstance(action, Action) else action.end if part is Part.END else action.start
    bounds = action.duration if isinstance(action, DurativeAction) and part is not Part.END else ()
    read = names_in(And((event.precondition, *bounds, *[effect.condition for effect in event.effects])))
    read.update(term[0] for effect in event.effects for one in effect.assignments for term in terms_in(one.value))
    read.update(*[bases for name, bases in supports(problem.domain.rules).items() if name in read])
    changed = changed_names([event])
    return [(name, name in changed) for name in sorted((read | changed) & changed_names(problem.domain.events()))]
