"""The first plan of a task with time, and when to stop looking for better ones."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import inf
from typing import cast

from attrs import frozen

from plansearch.problems.heuristics import Heuristic, resolve_heuristic
from plansearch.problems.rules import Preserve
from plansearch.problems.traits import Traits
from plansearch.runs.query import Query
from plansearch.runs.race import Entrant, Turns, next_of, race, within
from plansearch.strategies import LAZY, Setup
from plansearch.strategies.anytime import Anytime
from plansearch.strategies.base import Method
from plansearch.strategies.improvers import Improver, widening
from plansearch.strategies.setups import fast_setup

from ..spaces.temporal.space import TimetableSpace
from ..spaces.trajectory import Trajectory
from ..task.temporal import HOPEFUL, moment_of
from .improving import SETUP_WORK, improve_schedule, prove_bound
from .metric import value_at_start
from .scheduling import Unschedulable
from .searches import Improvement, Sequences, guide_by
from .timetables import Splitting

HEAD_START = 1_000_000  # for each operator: the work after which one more search joins
PLAIN_FAVOUR = 8  # times as much for a large task without timetables: overlap is seldom needed, and dear to ground
LATECOMER_HANDICAP = 2
ANNEALING_HANDICAP = 2  # against the repairs, while the plan is late
SMALL = 500  # operators: such a task is cheap to ground again, as for its bound
# Without a gain, the default works half as long again as it had, and this much more for each step of its plan.
PATIENCE, MIN_STEPS, MAX_STEPS = 70_000_000, 8, 40
GAIN = 0.005  # of what the plan adds to the value of its start
HOPE = 1_000_000_000  # the work of a search in a hopeful splitting, which seldom ends by itself


@frozen(kw_only=True)
class Scheduling(Method):
    """A first plan. The ways to search the task join one by one, and take turns: one without a plan may never end."""

    def default_heuristics(self, traits: Traits) -> Sequence[Heuristic]:
        return [resolve_heuristic(traits, name) for name in traits.domain.first_setup.heuristics]

    def turns(self, query: Query, heuristics: Sequence[Heuristic]) -> Turns:
        domain = query.traits.domain
        is_default = [one.name for one in heuristics] == [one.name for one in self.default_heuristics(query.traits)]
        searches = self._searches(query, () if is_default else heuristics)
        entrants, head_start = [Entrant(next(searches))], HEAD_START * (5 + len(domain.task.operators))
        is_small = len(domain.task.operators) <= SMALL
        wait: float = head_start * (1 if is_small or domain.task.has_timetables else PLAIN_FAVOUR)
        for work in race(entrants):
            if query.incumbent.offers:
                if is_small:
                    prove_bound(query)
                return
            yield work
            wait -= work
            if (wait < 0 or not entrants) and (new := next(searches, None)):
                entrants.append(Entrant(new, LATECOMER_HANDICAP, next_of(entrants).clock if entrants else 0))
                wait = head_start
        query.incumbent.raise_bound(inf)

    def _searches(self, query: Query, chosen: Sequence[Heuristic]) -> Iterator[Turns]:
        for domain in cast(Splitting, query.traits.domain).splittings():
            for search in self._ways(query, domain, chosen):
                charged = _charged(search, domain)
                yield (
                    within(HOPE * (1 + len(domain.task.operators) // 10), charged)
                    if HOPEFUL in domain.task.split
                    else charged
                )

    def _ways(self, query: Query, domain: Splitting, chosen: Sequence[Heuristic]) -> Iterator[Turns]:
        """The quickest first. Only a domain's own search takes the user's heuristic, or has states to be seen."""
        is_free = domain.task.has_timetables and domain.ends.built_ins_apply and not domain.task.unsolvable
        if is_free and not chosen and query.preserve is not Preserve.STATES:
            problem = domain.scheduler.steps.problem
            if not problem.timed:
                is_split = len(domain.task.split) > len(moment_of(problem).begun)
                yield from [] if is_split else [_ignoring_time(query, domain)]
                yield _greedy(query, domain, sees_time=False)
            yield _meeting_deadlines(query, domain) if problem.timed else _greedy(query, domain, sees_time=True)
            if HOPEFUL in domain.task.split:  # It counts past steps, and so backs out of a false hope.
                yield _weighing(query, domain, LAZY.turns, is_focused=False)
            yield _weighing(query, domain, widening, is_focused=True)
        yield self._search(query, domain, chosen)

    def _search(self, query: Query, domain: Splitting, chosen: Sequence[Heuristic]) -> Turns:
        traits = query.traits if domain is query.traits.domain else Traits(domain)
        heuristics = [resolve_heuristic(traits, one.name) if one.built_in else one for one in chosen]
        aside = query.aside(traits, query.offer_plan)
        yield from domain.first_setup.strategy.turns(aside, heuristics or self.default_heuristics(traits))


def _ignoring_time(query: Query, domain: Splitting) -> Turns:
    """A plan that cannot be scheduled ends it."""
    with suppress(Unschedulable):
        yield from _timeless(query, domain, lambda steps: query.offer_plan(domain.scheduler.plan(steps)))


def _timeless(query: Query, domain: Splitting, take: Callable[[Trajectory], object]) -> Turns:
    setup = fast_setup(traits := domain.without_time())
    aside = query.aside(traits, lambda plan: take(cast(Trajectory, plan.states)))
    yield from setup.strategy.turns(aside, setup.heuristics_for(traits))


def _meeting_deadlines(query: Query, domain: Splitting) -> Turns:
    """A greedy search may see a miss only long after its cause. So a plan that ignores the deadlines is repaired too.

    The repairs would go on for ever, and so end with that search.
    """

    def catching_up() -> Turns:
        found = list[Trajectory]()
        yield from _timeless(query, domain, found.append)
        if found and (lenient := Improvement(query, domain.timetables.lenient())).begin_with(found[0].origins):
            yield from race([Entrant(lenient.repairs()), Entrant(lenient.annealing(), ANNEALING_HANDICAP)])

    greedy = Entrant(_greedy(query, domain, sees_time=True), is_decisive=True)
    return race([greedy, Entrant(catching_up(), clock=SETUP_WORK * (SMALL + len(domain.task.operators)))])


def _charged(turns: Turns, domain: Splitting) -> Turns:
    return (work + domain.scheduler.paid() for work in turns)


def _greedy(query: Query, domain: Splitting, *, sees_time: bool) -> Turns:
    """It counts steps, and comes back to the same facts only for a shorter makespan."""
    space = domain.timetables.space(approved=True)
    space.fee_weight, space.time_weight, space.is_thorough = 0, 0, False
    guide = (
        domain.timetables.estimate(space)
        if sees_time
        else resolve_heuristic(Traits(domain), "hff-steps").build(domain, space)
    )
    yield from LAZY.turns(_aside(query, domain, space), guide_by(guide))


def _weighing(query: Query, domain: Splitting, search: Improver, *, is_focused: bool) -> Turns:
    """It sees the makespan, and so suits tight deadlines."""
    estimate = domain.timetables.estimate(space := domain.timetables.space(approved=True))
    spans = sorted(space.table.least)
    space.fee_weight, space.time_weight = 0, 1
    if is_focused:
        space.focus = estimate
    estimate.greed, estimate.toll = 2, max(spans[len(spans) // 2] if spans else 0, 1) * space.scale / 2
    yield from search(_aside(query, domain, space), guide_by(estimate))


def _aside(query: Query, domain: Splitting, space: TimetableSpace) -> Query:
    return query.aside(Traits(Sequences(space)), lambda plan: query.offer_plan(domain.timetables.plan_of(plan.actions)))


@frozen(kw_only=True)
class WhileItGains(Anytime):
    """As "anytime", but it stops soon after its last gain."""

    def turns(self, query: Query, heuristics: Sequence[Heuristic]) -> Turns:
        incumbent, spent, fruitful, best = query.incumbent, 0.0, 0.0, inf
        start = incumbent.objective.loss(value_at_start(cast(Splitting, query.traits.domain).scheduler.steps.problem))
        for work in Anytime.turns(self, query, heuristics):
            yield work
            spent += work * bool(incumbent.offers)
            if (loss := incumbent.objective.loss(incumbent.value)) + GAIN * abs(loss - start) < best:
                best, fruitful = loss, spent
            steps = min(max(len(incumbent.plan.actions) if incumbent.plan else 0, MIN_STEPS), MAX_STEPS)
            if spent > 1.5 * fruitful + PATIENCE * steps:
                return


FIRST_PLAN = Scheduling(
    name="schedule", summary="a first plan, with each step as early as it can be", preserves=Preserve.SOME_PLAN
)
BEST_PLAN = WhileItGains(
    name="schedule-best", summary="as schedule, and then better plans while it finds any", preserves=Preserve.SOME_PLAN
)
FAST = Setup(FIRST_PLAN, improvers=[improve_schedule])
