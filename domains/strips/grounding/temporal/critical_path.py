"""How early each atom can hold if nothing is ever deleted: a bound on the makespan, and a proof for missed deadlines.

This is hmax with times (Haslum and Geffner 2001) on the `relaxed` problem, so it holds however the steps overlap. It
leaves no time between events, since another planner's plan may leave as little as it likes.
"""

from collections import defaultdict
from functools import cached_property
from heapq import heappop, heappush
from math import inf
from typing import Any, NamedTuple, cast

from plansearch.engine.limits import budget

from ...pddl.atoms import Atom
from ...pddl.expressions import Number
from ...pddl.lifted import DurativeAction, LiftedProblem, Literal
from ...pddl.rewriting import instance, needs_of, substitute
from ...task.durations import Duration
from ...task.origin import Origin, Part
from ...task.temporal import moment_of
from ..grounder import ground, whole
from .compiling import running
from .relaxation import relaxed
from .timed import Calendar


class Miss(NamedTuple):
    """A step needs a literal at `needed` or later, and its last window `closes` too soon for that."""

    step: Origin
    literal: Literal
    needed: Number
    closes: Number


class CriticalPath:
    """`times` has the atoms that can be reached. Without `deadlines`, a step may come after its last window.

    With `ties`, an event may also come at the very time at which its window closes, as unified-planning allows.
    """

    def __init__(self, problem: LiftedProblem, *, deadlines: bool = True, ties: bool = False) -> None:
        self._ties = ties
        self._problem, self._deadlines, self._calendar = problem, deadlines, Calendar(problem)
        self._actions, self._moment = problem.domain.actions_by_name(), moment_of(problem)
        self._timed = {change.event.name: change.time for change in problem.timed}
        self._changing = {one.target[0] for one in problem.assignments()}
        self._durations = {action.name: Duration(action) for action in problem.domain.durative_actions}
        self._windows = {name: self._calendar.timed_conditions(action) for name, action in self._actions.items()}
        self._task = whole(ground(relaxed(problem)))
        self.times: dict[Atom, Number] = {}
        self.supporters: dict[Atom, tuple[Origin, list[Atom]]] = {}
        self.misses: dict[Origin, Miss] = {}
        self._explore()

    @cached_property
    def goals(self) -> list[Atom]:
        return self._basic(self._task.goal)

    @cached_property
    def expired(self) -> list[Literal]:
        """The goals that are false after the last timed change, and that no action makes true."""
        timed = [one for one in needs_of(self._problem.goal) if self._calendar.is_timed(one)]
        return [one for one in timed if all(end < inf for _, end in self._calendar.windows(one, joined=True))]

    @cached_property
    def end(self) -> Number | None:
        """No plan ends sooner. None if there is no plan. A goal that the clock brings needs no step."""
        if (self._deadlines and self.expired) or not all(atom in self.times for atom in self.goals):
            return None
        given = {one.atom for change in self._problem.timed for one in change.effect.literals if not one.negated}
        times = [self.times[atom] for atom in self.goals if atom not in given]
        return max([self._moment.time, *self._moment.begun.values(), *times])

    def _explore(self) -> None:
        """Dijkstra's algorithm, on a rule for each effect. One that needs nothing waits for the empty atom."""
        task, rules, readers = self._task, [], defaultdict(list)
        for operator in task.operators:
            budget.tick()
            effects = [(one.conditions, one.adds) for one in operator.conditional_effects]
            for conditions, adds in [((), operator.adds), *effects]:
                needs = self._basic((*operator.preconditions, *conditions)) or [()]
                rules.append((operator.origin, needs, [task.atoms[atom] for atom in adds]))
                for atom in needs:
                    readers[atom].append(len(rules) - 1)
        missing = [len(needs) for _, needs, _ in rules]
        waiting = sorted([(self._moment.time, atom, -1) for atom in ((), *[task.atoms[one] for one in task.initial])])
        while waiting:
            time, atom, supporter = heappop(waiting)
            if atom in self.times:
                continue
            self.times[atom] = time
            if supporter >= 0:
                self.supporters[atom] = rules[supporter][:2]
            for rule in readers[atom]:
                budget.tick()
                missing[rule] -= 1
                origin, needs, gifts = rules[rule]
                new = [] if missing[rule] else [one for one in gifts if one not in self.times]
                if new and (given := self._earliest(origin, needs, time)) is not None:
                    for one in new:
                        heappush(waiting, (given, one, rule))

    def _earliest(self, origin: Origin, needs: list[Atom], time: Number) -> Number | None:
        """Of an event whose needs hold from `time` on. None if it cannot happen."""
        if origin.schema in self._timed:
            return max(time, self._timed[origin.schema])
        action = self._actions[origin.schema]
        binding, begin, least = origin.binding(action), time, cast(Number | None, 0)
        if isinstance(action, DurativeAction):
            least = self._durations[action.name].shortest(self._problem.values, binding, self._changing)
        if isinstance(action, DurativeAction) and origin.part is Part.END:
            literals = [one for one in needs_of(action.invariant) if not one.negated]
            held = {substitute(one.atom, binding) for one in (running(action), *(literals if least else ()))}
            begin = max([self.times[atom] for atom in needs if atom in held], default=self._moment.time)
        if least is None:
            return None
        conditions = [
            (instance(one, binding), part)
            for one, part in self._windows[action.name]
            if least or part is not Part.WHOLE
        ]
        times = self._in_windows(origin._replace(part=Part.WHOLE), conditions, begin, max(time, begin + least), least)
        return times and times[origin.part is Part.END]

    def _in_windows(
        self, step: Origin, conditions: list[tuple[Literal, Part]], begin: Any, end: Any, least: Number
    ) -> tuple[Number, Number] | None:
        """A step's start and end, put off until its conditions may hold."""
        for literal, part in conditions:
            windows, last = self._calendar.windows(literal, joined=True), begin if part is Part.START else end
            if not windows:
                return None
            # An event interferes with a change at its very time. An invariant may end then.
            may_tie = self._ties or part is Part.WHOLE
            fitting = [since for since, until in windows if last < until or (last == until and may_tie)]
            if not fitting and self._deadlines:
                self.misses[step] = Miss(step, literal, last, cast(Number, windows[-1][1]))
                return None
            if fitting and fitting[0] > (end if part is Part.END else begin):
                begin = begin if part is Part.END else fitting[0]
                return self._in_windows(step, conditions, begin, max(end, fitting[0], begin + least), least)
        return begin, end

    def _basic(self, literals: tuple[int, ...]) -> list[Atom]:
        task = self._task
        return [
            task.atoms[one >> 1] for one in dict.fromkeys(literals) if not one & 1 and one >> 1 < task.first_derived
        ]
