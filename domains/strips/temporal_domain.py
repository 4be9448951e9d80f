"""A task with time as a domain."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, cast

from attrs import evolve

from plansearch.engine.space import Evaluator, Space
from plansearch.problems.heuristics import Heuristic
from plansearch.problems.objective import Claims, Objective
from plansearch.problems.rules import Ends, Path, Preserve, Rules
from plansearch.problems.traits import Traits
from plansearch.result import Plan
from plansearch.scene import Activity
from plansearch.strategies import LAZY, Setup
from plansearch.user_code.other_ends import OtherEndsSpace

from .domain import Progression
from .grounding.grounder import ground
from .grounding.temporal.compiling import (
    MINIMIZE_TIME,
    RUNNING,
    compiled,
    envelopes,
    everything,
    overlapping,
    splittings,
    surely_broken,
)
from .grounding.temporal.grounder import ground_temporal, temporal_task
from .pddl.atoms import atom_text
from .pddl.lifted import LiftedProblem
from .pddl.rewriting import conjuncts
from .replanning import Replanner
from .spaces.temporal.space import Timeless, TimetableSpace
from .spaces.temporal.steps import Steps
from .spaces.trajectory import Trajectory
from .task.durations import Duration, varying
from .task.ground import Task
from .task.literals import Literals
from .task.numeric.states import joined
from .task.temporal import HOPEFUL, TemporalTask
from .temporal.scheduling import Scheduler
from .temporal.strategy import BEST_PLAN, FAST
from .temporal.timetables import Timetables
from .timed_states.playback import TimedStates, timed_plan
from .timed_states.resuming import replay_resumed, resumed, unsupported
from .timed_states.state import Clock, OnClock, TimedState
from .timelines import timeline

NO_PROOF = "A plan may still exist: there is no proof, since the search does not try every way for actions to overlap."
WHAT_IS_CHECKED = "This is the task without time, as a heuristic sees it: costs add up, and are not makespans."


class TemporalProgression(Progression):
    """What `Progression` gives for a task with durative actions.

    Its states, successors and `operators` are those of the task without time, where a step costs its duration. The
    actions of a result are the lines of a timed plan, such as `0.000: (move a b) [5.000]`.
    """

    task: TemporalTask
    default_heuristic, a_star_heuristic = "hff", None
    fast = FAST

    def __init__(self, task: TemporalTask, goal_test: Callable[[Any], object] | None = None) -> None:
        self.task, self._goal_test = task, goal_test
        self.unit_costs = False
        self._problem = cast(LiftedProblem, task.problem)
        self.ends = Ends(built_ins_apply=goal_test is None)

    @cached_property
    def initial(self) -> Literals:
        """The state at the start."""
        return self.initial_state()

    @cached_property
    def heuristics(self) -> Sequence[Heuristic]:
        """Those of the task without time. None is a bound on the makespan."""
        usable = [each for each in self.timeless.heuristics if not (self.task.has_timetables and each.path_dependent)]
        return [_without_time(each) for each in usable]

    @cached_property
    def refusals(self) -> Mapping[str, str]:
        """By name, why each other heuristic does not fit."""
        unfit = [each.name for each in self.timeless.heuristics if self.task.has_timetables and each.path_dependent]
        return {
            **self.timeless.refusals,
            **{name: f"{name} cannot handle overlap, timed literals or flows" for name in unfit},
        }

    @property
    def default_setup(self) -> Setup:
        """A new one each time, so that a `Planner` chooses again: a start with running steps takes other heuristics."""
        return Setup(BEST_PLAN)

    @property
    def first_setup(self) -> Setup:
        """The quickest way to some plan in this space."""
        return Setup(LAZY, ["hff-steps"]) if self.task.has_timetables else self.timeless.fast

    @property
    def notes(self) -> Sequence[str]:
        """What the reader has to say about the task, and which actions cannot succeed."""
        defeats = [
            f"The action {action.name} on line {action.line} is never used: "
            f"it needs {literal} over all, but its own start makes that false."
            for action in self._problem.domain.durative_actions
            for literal in surely_broken(action.start)
            if literal in conjuncts(action.invariant)
        ]
        lost = [
            f"The running {atom_text(one.words)} needs {literal} over all, which is false; with_running can abort it."
            for one, literal in unsupported(self._problem)
        ]
        return (*self._problem.notes, *defeats, *lost)

    @cached_property
    def objective(self) -> Objective:
        """The metric, or else the makespan. Neither follows from the summed durations that a search sees."""
        return evolve(super().objective, value_at=None)

    @cached_property
    def claims(self) -> Claims:
        """Only grounding can prove that there is no plan."""
        limited = [
            f"Of the durations that {action.name} may have, not all were tried, since its effects depend on that."
            for action in self._problem.domain.durative_actions
            if Duration(action).is_free
        ]
        doubt = " ".join([NO_PROOF, *limited])
        return Claims(
            why_not_optimal="Not proved optimal: the durative actions may have a better schedule.",
            why_not_unsolvable="" if self.task.unsolvable else doubt,
            why_not_mapped="lists of plans and tables of costs cannot handle this task's durative actions; use search",
            what_is_checked=WHAT_IS_CHECKED,
        )

    def space(self, preserve: Preserve, earlier: Space | None = None) -> Space:  # type: ignore[override]
        """That of the task without time, with timetables if it needs them."""
        test = self._goal_test
        inner = self.timeless.space(self._at_least(preserve), earlier)
        tested = inner if test is None else OtherEndsSpace(inner, None, _when_idle(test))
        if not self.task.has_timetables:
            return tested
        space, task = TimetableSpace(inner, self.scheduler.steps), self._task_behind(preserve)
        origins, space.goal_test = space.origins, None if test is None else tested.is_goal
        space.approves = lambda steps: self.scheduler.approves(Trajectory(task, [origins[step] for step in steps]))
        return space

    def successor_filter(self, space: Any) -> None:
        """There is none for time."""

    @cached_property
    def scheduler(self) -> Scheduler:
        certify, steps = partial(timed_plan, self.task, self._goal_test), Steps(self._problem, self.task.split)
        return Scheduler(steps, self.objective, certify, self._goal_test is not None)

    @cached_property
    def timetables(self) -> Timetables:
        def reduced(task: Task) -> Task:
            return task if self._needs_all_steps else Progression(task).space(Preserve.SOME_PLAN).task

        return Timetables(self.task, self.scheduler, reduced)

    def splittings(self) -> Iterator["TemporalProgression"]:
        """This domain, and then those in which more actions are split."""
        yield (domain := self)
        while domain.task.further:
            yield (domain := TemporalProgression(ground_temporal(self._problem, domain.task.further), self._goal_test))

    def variants(self, plan: Plan | None) -> list["TemporalProgression"]:
        """The splitting of a plan, and then wider ones in which to look for a better plan."""
        task = self.task if plan is None else cast(TimedStates, plan.states).task
        wider = [overlapping(self._problem, task.split)]
        wider += [one for one in splittings(self._problem) if HOPEFUL in one and one >= task.split][:1]
        others = [ground_temporal(self._problem, [one]) for one in dict.fromkeys(wider) if one != task.split]
        return [self if each is self.task else TemporalProgression(each, self._goal_test) for each in (task, *others)]

    def without_time(self, *, whole_metric: bool = False) -> Traits:
        """The task without time. Under the `whole_metric`, the summed durations stand for the makespan."""
        task, test = self.task.timeless, self._goal_test
        if whole_metric and self._problem.metric not in (None, MINIMIZE_TIME):
            task = ground(compiled(self._problem, self.task.split, whole_metric=True))
        timeless = Progression(self.scheduler.steps.usable(task))
        return Traits(timeless).with_ends(None, test and _when_idle(test))

    def with_ends(self, start: Any, goal: Any) -> Rules:
        """The task from another state, on that state's clock, or to another goal."""
        task, test = self.task, goal if callable(goal) else self._goal_test if goal is None else None
        clock = start.clock if isinstance(start, TimedState) else Clock()
        if clock.hidden and not start.numbers:
            start = joined(start, {**self._problem.values, **dict(clock.hidden)})
        wanted = [] if callable(goal) else goal
        is_plain = not (self.task.has_timetables or clock.running or task.unsolvable)
        posed = self._replanner.posed(start, wanted) if is_plain else None
        ends = self._replanner.lifted(start, wanted) if posed is None else cast(LiftedProblem, posed.problem)
        problem = self._problem if goal is None else evolve(self._problem, goal=ends.goal)
        if start is not None:
            values = {term: value for term, value in ends.values.items() if term[0] in problem.domain.functions}
            initial = tuple(atom for atom in ends.initial if atom[0] in problem.domain.predicates)
            problem = resumed(evolve(problem, initial=initial, values=values), clock)
        if test is not None and envelopes(problem):  # Nothing can tell whether such a goal needs overlap.
            return TemporalProgression(ground_temporal(problem, [everything(problem)]), test)
        if posed is None or posed.unsolvable:
            return TemporalProgression(ground_temporal(problem), test)
        return TemporalProgression(temporal_task(problem, posed, task.split, task.further), test)

    def finish(self, path: Path, preserve: Preserve) -> Plan:
        """The steps of the path, scheduled."""
        space: Any = path.space.inner if isinstance(path.space, OtherEndsSpace) else path.space
        if isinstance(space, TimetableSpace):
            origins = [space.origins[step] for step in space.sequence(path.states[-1])]
        else:
            origins = [space.task.operators[step].origin for step in space.operators_along(path.states, path.actions)]
        return self.scheduler.plan(Trajectory(self._task_behind(preserve), origins))

    def validate(self, actions: Sequence[str]) -> float:
        """The cost of a timed plan, beside what already runs. Raises `InvalidPlan` at the first step that fails."""
        return replay_resumed(self._problem, list(actions)).cost

    def verify(self, plan: Plan) -> None:
        """`finish` has done that."""

    def describe(self, state: Any) -> str:
        """A state as PDDL writes it."""
        return self.timeless.describe(state)

    def timeline(self, actions: Sequence[str]) -> list[Activity]:
        """The bars of a Gantt chart."""
        return timeline(self._problem, actions)

    @cached_property
    def timeless(self) -> Progression:
        """The task without time."""
        return Progression(self.task.timeless)

    def _at_least(self, preserve: Preserve) -> Preserve:
        return Preserve.STATES if self._goal_test or (self.task.has_timetables and self._needs_all_steps) else preserve

    def _task_behind(self, preserve: Preserve) -> Task:
        return self.timeless._task_for(self._at_least(preserve))

    @cached_property
    def _needs_all_steps(self) -> bool:
        """A simplified task may lack those that make a duration shorter, and timed changes that only do harm."""
        return bool(varying(self._problem) or self.scheduler.steps.timed)

    @cached_property
    def _public_space(self) -> Space:
        return OnClock(
            self._problem, self.timeless.space(Preserve.STATES), self._goal_test and _when_idle(self._goal_test)
        )

    @cached_property
    def _whole(self) -> Task:
        return self.timeless._whole

    @cached_property
    def _replanner(self) -> Replanner:
        return Replanner(self.task.timeless)


def _without_time(heuristic: Heuristic) -> Heuristic:
    def work(space: Any) -> float:
        return heuristic.work(space.inner if isinstance(space, TimetableSpace) else space)

    adapted = evolve(heuristic, build=partial(_evaluator, heuristic), work=work, setup_work=lambda space: 0)
    return evolve(adapted, admissible=False, consistent=False, two_stage=False)


def _evaluator(heuristic: Heuristic, domain: TemporalProgression, space: Any) -> Evaluator:
    if isinstance(space, TimetableSpace):
        return Timeless(heuristic.build(domain.timeless, space.inner), space)
    return heuristic.build(domain.timeless, space)


def _when_idle(test: Callable[[Any], object]) -> Callable[[Any], object]:
    return lambda state: not any(atom[0].startswith(RUNNING) for atom in state) and test(state)
