"""From a sequence of steps to a timed plan."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from math import inf
from typing import Any

from plansearch.errors import InputError, InvalidPlan
from plansearch.problems.objective import Objective
from plansearch.result import Plan

from ..fast.shortening import shortened, twins_in
from ..grounding.temporal.compiling import MINIMIZE_TIME
from ..pddl.atoms import Atom
from ..pddl.expressions import Number
from ..pddl.lifted import DurativeAction
from ..spaces.progression import ProgressionSpace
from ..spaces.temporal.space import TimetableSpace
from ..spaces.temporal.steps import Step, Steps
from ..spaces.temporal.timetable import Timetable
from ..spaces.trajectory import Trajectory, follow
from ..task.durations import TICKS, Duration, time_text
from ..task.numeric.polynomials import ratio
from ..task.origin import Origin, Part
from .reordering import Reordering
from .stretching import Times, stretched

MAX_TIME = 10**15
CHECK_WORK, STRETCH_WORK = 400_000, 2_000_000  # for each step of a plan

Certifier = Callable[[Sequence[Origin], list[str]], Plan]
"""Makes the plan of some steps and their lines, or raises `InvalidPlan`."""


class Unschedulable(RuntimeError):
    """Time does not allow this order of events."""


class Scheduler:
    """For the plans of a task without time."""

    def __init__(self, steps: Steps, objective: Objective, certify: Certifier, has_goal_test: bool) -> None:
        self.steps, self._objective, self._certify, self._work = steps, objective, certify, 0
        domain = steps.problem.domain
        self.free = {action.name for action in domain.durative_actions if Duration(action).is_free}
        """The actions whose duration may turn out shorter than a timetable has it."""
        self.may_fail = bool(domain.flows() or self.free or has_goal_test)
        """Whether a sequence with a timetable may still be no plan."""

    def plan(self, trajectory: Trajectory) -> Plan:
        """The timed plan, less its needless steps. Raises `Unschedulable` if there is none."""
        inner, _, operators = trajectory.path

        def loss(kept: Sequence[int]) -> float:
            with suppress(Unschedulable):
                return self._loss(next(self._plans(inner, kept)))
            return inf

        is_judged = self.may_fail or self.steps.problem.metric not in (None, MINIMIZE_TIME)
        (space := TimetableSpace(inner, self.steps)).fee_weight, space.time_weight = 0, 1
        judge, twins, length = cache(loss if is_judged else Reordering(space).value), twins_in(inner.task), inf
        while len(operators) < length:
            length, operators = len(operators), shortened(inner, operators, judge=judge, twins=twins)
        return min(self._plans(inner, operators), key=self._loss)

    def approves(self, trajectory: Trajectory) -> tuple[bool, float]:
        """Whether it has a timed plan, and the work that is due."""
        inner, _, operators = trajectory.path
        with suppress(Unschedulable):
            return bool(next(self._plans(inner, operators))), self.paid()
        return False, self.paid()

    def paid(self) -> int:
        """The work since the last call."""
        work, self._work = self._work, 0
        return work

    def _loss(self, plan: Plan) -> float:
        return self._objective.loss(self._objective.value(plan))

    def _plans(self, space: ProgressionSpace, operators: Sequence[int]) -> Iterator[Plan]:
        """With each step as early as it can be, and then with the times that the numbers ask for. At least one."""
        origins = [space.task.operators[operator].origin for operator in operators]
        runs, events = _runs(self.steps, space, origins)
        earliest, fault = _earliest(self.steps, runs, events), None
        self._work += CHECK_WORK * len(runs)
        try:
            yield self._certify(origins, self._lines(runs, earliest))
        except InvalidPlan as error:
            fault = (Unschedulable if self.may_fail else RuntimeError)(f"the search found an illegal plan: {error}")
        if (fault and self.may_fail) or any(origin.schema in self.free for origin in origins):
            self._work += STRETCH_WORK * len(runs)
            if times := stretched(self.steps, runs, events, earliest):
                with suppress(InvalidPlan):
                    yield self._certify(origins, self._lines(runs, times))
                    return
        if fault:
            raise fault

    def _lines(self, runs: Sequence[tuple[Origin, Step]], times: Sequence[Times]) -> list[str]:
        """In the order of their times."""
        lines, steps = [], self.steps
        for (origin, _), (begin, end) in sorted(zip(runs, times, strict=True), key=lambda pair: pair[1][0]):
            if origin not in steps.timed and origin not in steps.begun:
                duration = f" [{time_text(end - begin)}]" * isinstance(steps.actions[origin.schema], DurativeAction)
                lines.append(f"{time_text(begin)}: {origin.name}{duration}")
        return lines


def _earliest(steps: Steps, runs: Sequence[tuple[Origin, Step]], events: Sequence[tuple[int, Part]]) -> list[Times]:
    table = Timetable(steps, runs, events)
    table.resize(len(events))
    for place, (run, _) in enumerate(events):
        table.put(place, place, table.least[run], table.most[run])
    if not table.schedule():
        raise Unschedulable("the search found an order of events that cannot be scheduled")
    if table.makespan * table.unit > MAX_TIME * TICKS or table.makespan >= table.units(inf):
        limit = min(MAX_TIME, table.units(inf) * table.unit // TICKS)
        raise InputError(f"the plan would end after the limit of {limit:,} on times")
    firsts = {run: place for place, (run, _) in reversed(list(enumerate(events)))}
    return [(table.begins[place] * table.unit, table.ends[place] * table.unit) for place in sorted(firsts.values())]


def _runs(
    steps: Steps, space: ProgressionSpace, origins: Sequence[Origin]
) -> tuple[list[tuple[Origin, Step]], list[tuple[int, Part]]]:
    """Each step as its own states make it, and for each event its step. Few steps need to see their states."""
    size, path = space.size(), follow(space, origins)[0]
    state: Callable[[int], Any] = cache(lambda place: space.decode(path[place]))

    def truth(place: int, atom: Atom) -> bool | None:
        return atom in state(place) if steps.is_known(atom) else None

    runs, events, running = list[tuple[Origin, Step]](), [], dict[Origin, int]()
    for place, origin in enumerate(origins):
        whole = origin._replace(part=Part.WHOLE)
        if origin.part is Part.END and whole in running:
            events.append((running.pop(whole), Part.END))
            continue
        last = None
        if origin.part is Part.START:
            running[whole] = len(runs)
            last = partial(truth, origins.index(origin._replace(part=Part.END), place))
        step = steps.of(whole, partial(truth, place), last)
        events.append((len(runs), origin.part))
        span = step.span or steps.span(whole, _values(space, path[place], steps.terms_of_span(whole)))
        runs.append((whole, step._replace(span=span)))
    space.truncate(size)
    return runs, events


def _values(space: Any, state: int, terms: Sequence[Atom]) -> dict[Atom, Number]:
    """Of those terms that are variables. To decode the whole state would take far longer."""
    pairs = zip(space.task.variables, space.values(state), strict=True) if space.task.has_numbers else ()
    return {each.term: ratio(value, each.scale) for each, value in pairs if each.term in terms}
