"""The searches for a better schedule, in the timetables of one splitting.

Beams of growing width suit small tasks. For large tasks, a part of a good plan is taken away and planned again (Shaw
1998). Annealing finds the best order of the steps, as in a job shop. In lenient timetables, a plan that is late is one
more plan to improve.
"""

from collections.abc import Iterable, Sequence
from itertools import count
from math import inf
from random import Random
from typing import Any, cast

from plansearch.engine.space import Evaluator, Space
from plansearch.errors import InputError
from plansearch.problems.heuristics import Heuristic
from plansearch.problems.rules import Path, Preserve, Rules
from plansearch.problems.traits import Traits
from plansearch.result import Plan
from plansearch.runs.query import Query
from plansearch.runs.race import Turns, within
from plansearch.strategies.base import Method
from plansearch.strategies.best_first import beam
from plansearch.strategies.improvers import Improver, restarting_lazily, widening

from ..spaces.temporal.space import TimetableSpace
from ..task.origin import Origin, Part
from .estimate import Estimate
from .metric import value_at_start
from .reordering import Reordering
from .scheduling import Unschedulable
from .timetables import Timetables

ROUND_WORK = 500_000  # of a small search
MAX_MORE_STEPS = 200  # where a profit seems to have no end
LONG = 200  # steps
ROUNDING = 1e-9  # a value must fall by more than this share
LEEWAY = 0.1  # the share by which a rough value may be worse than the best, and the plan still be tried
DRIFT = 0.025  # the share by which the repairs let their plan get worse, on average
CYCLE, REHEAT = 100, 0.25  # after so many repairs in vain, they begin again from the best plan and drift more
MAX_RELEASED = 5  # goals that one repair takes away
BATCH, BATCH_GROWTH = 3, 0.1  # goals that it plans for at once, at most; and how many more after each try in vain
BY_DEADLINE = 0.85  # the share of the repairs that take the most urgent goals first
MAX_DETOUR = 100  # the states that a repair may try for each step that it lacks


class Sequences(Rules):
    """A timetable space as a problem. A plan is a list of operators, and costs what it adds to the start's value."""

    def __init__(self, space: TimetableSpace) -> None:
        self._space = space

    def space(self, preserve: Preserve, earlier: Space | None = None) -> Space:
        return self._space

    def finish(self, path: Path, preserve: Preserve) -> Plan:
        space = self._space
        return Plan(space.sequence(path.states[-1]), (), space.value(path.states[-1]) - space.value(path.states[0]))


def guide_by(estimate: Evaluator) -> list[Heuristic]:
    def work(space: TimetableSpace) -> float:
        return 2 * space.work_per_step() + 40 * len(space.origins)

    return [Heuristic("schedule", "a scheduled relaxed plan", lambda *_: estimate, safe=True, work=work)]


class Improvement:
    """The searches on one splitting of the task. They share the best plan, and take over the incumbent's."""

    def __init__(self, query: Query, timetables: Timetables) -> None:
        self._query, self._timetables, self._random = query, timetables, Random(0)
        self._space = timetables.space()
        self._reordering = Reordering(self._space, timetables.prices.profits)
        self._operators = {origin: number for number, origin in enumerate(self._space.origins)}
        self._deadlines = _deadlines(self._space)
        self._plan: list[int] = []
        self._tried: dict[tuple[int, ...], float] = {}
        self._value, self._gains = inf, 0
        self._share = self._mean_duration = 1.0  # of the best plan; the first is its makespan over its summed durations

    def begin_with(self, origins: Iterable[Origin]) -> bool:
        """Take these steps for the best plan, where there is no incumbent. Returns whether they have a timetable."""
        return self._offer(self._polished([self._operators[one] for one in origins if one in self._operators])) < inf

    def beams(self) -> Turns:
        """First with only the operators that the relaxed plan suggests."""
        yield from self._whole_plans(widening, greed=1.5, is_focused=True)
        yield from self._whole_plans(widening, greed=1.5, is_focused=False)

    def restarts(self) -> Turns:
        """Unlike a beam, these can back out of a dead end."""
        return self._whole_plans(restarting_lazily, greed=1, is_focused=False)

    def repairs(self) -> Turns:
        """A walk among plans that are nearly as good as the best. Each repair has weights of its own."""
        estimate, random = self._timetables.estimate(space := self._timetables.space()), self._random
        space.focus, guides = estimate, guide_by(estimate)
        plan, value, best, tries = self._plan, inf, inf, 0
        while True:
            self._take([])
            if self._value < best or tries % CYCLE == 0:
                tries = 0 if self._value < best else tries
                plan, value, best = self._plan, self._value, self._value
            tries, space.prefix, found = tries + 1, self._ruined(plan), list[list[int]]()
            self._weigh(estimate, 2 ** random.uniform(-1, 2), thrift=random.choice([0, 0.3, 1]))
            estimate.greed, estimate.caution = random.uniform(1.3, 3), random.random()
            outlay = value + self._reordering.profit(plan)
            estimate.ceiling, width = outlay * random.uniform(1.1, 1.5), int(tries ** random.uniform(0, 0.45))
            most = MAX_DETOUR * (len(plan) - len(space.prefix) + 5) * width * guides[0].work(space)
            batch = random.randint(1, BATCH + int(BATCH_GROWTH * tries))
            yield from within(most, self._completing(space, batch, beam(width), guides, found))
            if found:
                repaired = self._polished(found[0])
                heat = DRIFT + (REHEAT * (1 - tries % CYCLE / CYCLE) ** 2 if tries > CYCLE else 0)
                if (reached := self._offer(repaired)) <= value + outlay * heat * random.expovariate(1):
                    plan, value = repaired, reached
            yield ROUND_WORK + self._paid()

    def _completing(
        self, space: TimetableSpace, batch: int, method: Method, guides: Sequence[Heuristic], found: list[list[int]]
    ) -> Turns:
        """The space's prefix, a few goals at a time. A search for many dithers between them."""
        reached = set(self._reordering.applicable(space.prefix)[1])
        missing = [literal for literal in space.inner.task.goal if literal not in reached]
        self._random.shuffle(missing)
        if self._random.random() < BY_DEADLINE:
            missing.sort(key=lambda literal: self._deadlines.get(literal, inf))
        for done in range(batch, max(len(missing), 1) + batch, batch):
            space.waive(missing[done:])
            plans = list[Plan]()
            yield from method.turns(self._query.aside(Traits(Sequences(space)), plans.append), guides)
            if not plans:
                return
            space.prefix = plans[0].actions
        found.append(space.prefix)

    def annealing(self) -> Turns:
        """Ever longer runs from the best plan."""
        for runs in count(1):
            self._take([])
            heat = self._space.time_weight * self._mean_duration * 2 ** self._random.uniform(-4, 0.5)
            reordered = self._reordering.annealed(self._plan, 5 * runs * _sweep(self._plan), heat)
            self._offer(self._reordering.shortened(reordered))
            yield ROUND_WORK + self._paid()

    def _whole_plans(self, search: Improver, greed: float, is_focused: bool) -> Turns:
        space = self._timetables.space(approved=self._timetables.scheduler.may_fail)
        estimate, found = self._timetables.estimate(space), list[Plan]()
        estimate.greed = greed
        if is_focused:
            space.focus = estimate
        estimate.counts_past = search is widening  # a weight on the estimate must not fall on the work done
        self._take(found)
        self._weigh(estimate, 1, thrift=0)
        for work in search(self._query.aside(Traits(Sequences(space)), found.append), guide_by(estimate)):
            self._take(found)
            estimate.ceiling = (self._value + self._reordering.profit(self._plan)) * (1 - ROUNDING)
            yield work + self._paid()
        self._take(found)

    def _weigh(self, estimate: Estimate, pace: float, thrift: float) -> None:
        """At a `pace` of 1, a step's duration counts for as much of the makespan as it does in the best plan."""
        estimate.pace = max(self._space.time_weight, 1e-3) * pace * self._share
        estimate.max_steps = 3 * len(self._plan) + MAX_MORE_STEPS // 4
        estimate.toll, estimate.thrift = estimate.pace * self._mean_duration / 5, thrift * self._share / estimate.pace

    def _ruined(self, plan: list[int]) -> list[int]:
        """What is left without the steps after some time, or those of some objects, or those for some goals."""
        random, reordering, origins, table = self._random, self._reordering, self._space.origins, self._space.table
        if not plan:
            return plan
        reordering.value(plan)
        begins, ends, way = list(table.begins[: len(plan)]), list(table.ends[: len(plan)]), random.randrange(6)
        cut, late = random.choice(begins), [place for place in range(len(plan)) if table.is_late[place]]
        if way == 0:
            return reordering.applicable([step for step, begin in zip(plan, begins, strict=True) if begin < cut])[0]
        kept = list(plan)
        if way == 1:
            names = {random.choice(origins[step].arguments or ("",)) for step in random.choices(plan, k=2)}
            is_gone = [not names.isdisjoint(origins[step].arguments) for step in plan]
            kept = [step for step, begin, gone in zip(plan, begins, is_gone, strict=True) if begin < cut or not gone]
        elif way < 4:
            del kept[random.choice(late) if late else ends.index(max(ends))]
        kept, reached = reordering.applicable(kept)
        released = 0 if way == 1 else random.randint(len(kept) == len(plan), MAX_RELEASED)
        return reordering.shortened(kept, random.sample(reached, max(len(reached) - released, 0)))

    def _polished(self, plan: list[int]) -> list[int]:
        reordering, heat = self._reordering, self._space.time_weight * self._mean_duration / 30
        return reordering.shortened(reordering.annealed(reordering.shortened(plan), 2 * _sweep(plan), heat))

    def _take(self, found: list[Plan]) -> None:
        """The plans that a search has found, and the incumbent if it is new and can be had with this splitting."""
        incumbent = self._query.incumbent
        if incumbent.plan is not None and incumbent.gains > self._gains:
            self._gains, known, states = incumbent.gains, self._operators, cast(Any, incumbent.plan).states
            origins = [part for origin in states.origins for part in _parts(origin, known)]
            value = self._reordering.value(plan := [known[origin] for origin in origins if origin in known])
            self._keep(plan, max(value, self._loss(incumbent.plan)))
        while found:
            self._offer(self._polished(found.pop().actions))

    def _offer(self, plan: list[int]) -> float:
        """Returns the plan's value. Where numbers depend on the times, a timetable may be off either way."""
        value, leeway = self._reordering.value(plan), LEEWAY if self._timetables.scheduler.free else -ROUNDING
        table = self._space.table
        best = inf if table.is_lenient else self._value  # any plan that is on time beats those that are late
        if value - leeway * abs(value) < best and not table.lateness and tuple(plan) not in self._tried:
            try:
                self._query.offer_plan(timed := self._timetables.plan_of(plan))
                self._tried[tuple(plan)] = max(value, self._loss(timed))
            except (Unschedulable, InputError):  # The latter is for a plan that takes too long.
                self._tried[tuple(plan)] = inf
        self._keep(plan, value := self._tried.get(tuple(plan), value))
        return value

    def _loss(self, plan: Plan) -> float:
        """In the terms of the timetables, if theirs are rough and can be compared."""
        objective, scheduler = self._query.incumbent.objective, self._timetables.scheduler
        if not (scheduler.may_fail and self._timetables.prices.is_exact):
            return -inf
        return objective.loss(objective.value(plan)) - objective.loss(value_at_start(scheduler.steps.problem))

    def _keep(self, plan: list[int], value: float) -> None:
        """The table must be the plan's."""
        if value < self._value:
            table, size = self._space.table, len(plan)
            busy = max(sum(table.ends[:size]) - sum(table.begins[:size]), 1)
            self._plan, self._value, self._mean_duration = plan, value, self._space.scale * busy / max(size, 1)
            self._reordering.max_steps = self._reordering.max_steps or size + MAX_MORE_STEPS
            self._share = min(max(table.makespan - table.now, 1) / busy, 1)

    def _paid(self) -> float:
        """The work outside the loops since the last call."""
        work, self._reordering.work = self._reordering.work, 0
        return work + self._timetables.scheduler.paid()


def _deadlines(space: TimetableSpace) -> dict[int, float]:
    """For each positive literal, when the last window of a step that gives it closes."""
    table, deadlines = space.table, dict[int, float]()
    for operator, step in zip(space.inner.task.operators, table.step_of, strict=True):
        close = min([until for window in table.steps[step].windows for _, until in window.intervals[-1:]], default=inf)
        for atom in operator.adds:
            deadlines[2 * atom] = max(close, deadlines.get(2 * atom, close))
    return deadlines


def _sweep(plan: list[int]) -> int:
    """A move for each step. A move goes through the whole plan, so a long one gets fewer, or it would hog the race."""
    return min(len(plan), LONG**2 // max(len(plan), 1))


def _parts(origin: Origin, known: dict[Origin, int]) -> list[Origin]:
    is_split = origin.part is Part.WHOLE and origin not in known
    return [origin._replace(part=part) for part in (Part.START, Part.END)] if is_split else [origin]
