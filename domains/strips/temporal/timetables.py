"""The timetable spaces of one splitting, priced by the metric as far as that can be done."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Protocol

from plansearch.problems.rules import Ends
from plansearch.problems.traits import Traits
from plansearch.result import Plan
from plansearch.strategies import Setup

from ..spaces.temporal.space import TimetableSpace, timetable_for
from ..spaces.trajectory import Trajectory, space_for
from ..task.ground import Task
from ..task.temporal import TemporalTask
from .estimate import Estimate, relaxation
from .metric import Prices, prices_of
from .scheduling import Scheduler


class Timetables:
    """`reduced` gives the part of a task that a search needs."""

    def __init__(self, task: TemporalTask, scheduler: Scheduler, reduced: Callable[[Task], Task]) -> None:
        self.scheduler, self.prices = scheduler, prices_of(scheduler.steps.problem, task)
        usable = scheduler.steps.usable(self.prices.task)
        self._task = usable if self.prices.profits else reduced(usable)
        self._origins = [operator.origin for operator in self._task.operators]
        self._table, self._relaxed = timetable_for(scheduler.steps, self._origins), relaxation(self._task)

    def space(self, *, approved: bool = False) -> TimetableSpace:
        """A new one. Unless it is `approved`, a plan in it may turn out to be none."""
        space = TimetableSpace(space_for(self._task), self.scheduler.steps, self._table)
        space.fee_weight, space.time_weight = self.prices.fee_weight, self.prices.time_weight
        if approved:
            space.approves = lambda operators: self.scheduler.approves(self._trajectory(operators))
        return space

    def lenient(self) -> "Timetables":
        """The same with deadlines that may be missed, at a price. Besides that, only the makespan counts."""
        other = copy(self)
        other.prices = Prices(self.prices.task, fee_weight=0, time_weight=1)
        other._table = timetable_for(self.scheduler.steps, self._origins)
        other._table.is_lenient = True
        return other

    def estimate(self, space: TimetableSpace) -> Estimate:
        """A new heuristic for one of the spaces."""
        return Estimate(space, self._relaxed)

    def plan_of(self, operators: Sequence[int]) -> Plan:
        return self.scheduler.plan(self._trajectory(operators))

    def _trajectory(self, operators: Sequence[int]) -> Trajectory:
        return Trajectory(self.prices.task, [self._origins[operator] for operator in operators])


class Splitting(Protocol):
    """What the searches need of a domain with time."""

    task: TemporalTask
    ends: Ends

    @cached_property
    def scheduler(self) -> Scheduler: ...
    @cached_property
    def timetables(self) -> Timetables: ...
    @property
    def first_setup(self) -> Setup: ...
    def splittings(self) -> Iterable["Splitting"]: ...
    def variants(self, plan: Plan | None) -> Sequence["Splitting"]: ...
    def without_time(self, *, whole_metric: bool = False) -> Traits: ...
