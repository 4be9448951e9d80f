"""The race for a better schedule than the incumbent's. Beams end it once one has dropped nothing."""

from collections.abc import Sequence
from contextlib import suppress
from typing import cast

from attrs import evolve

from plansearch.errors import InputError
from plansearch.problems.heuristics import Heuristic
from plansearch.result import Plan
from plansearch.runs.query import Query
from plansearch.runs.race import Entrant, Turns, race
from plansearch.strategies.anytime import ANYTIME, Leader

from ..grounding.temporal.critical_path import CriticalPath
from ..pddl.expressions import rounded
from ..spaces.trajectory import Trajectory
from ..task.temporal import HOPEFUL
from .metric import best_value
from .scheduling import Unschedulable
from .searches import MAX_MORE_STEPS, Improvement
from .timetables import Splitting

SETUP_WORK = 100_000  # of an operator
TIMELESS_DELAY = 5  # set-ups
STEADY_HANDICAP = 0.2  # of the searches that find most of the late gains


def improve_schedule(query: Query, guides: Sequence[Heuristic]) -> Turns:
    """Under a metric that timetables cannot follow, the task without time leads."""
    incumbent, root = query.incumbent, cast(Splitting, query.traits.domain)
    variants, setup = root.variants(incumbent.plan), SETUP_WORK * len(root.task.operators)
    steady: list[Entrant] = []
    others, timeless_leads, delay = [Entrant(_bounding(query), clock=2 * setup)], True, 0
    for each in variants if root.ends.built_ins_apply else ():  # a goal that is a function has no heuristics
        improvement, prices = Improvement(query, each.timetables), each.timetables.prices
        timeless_leads = not (prices.is_exact or (prices.profits and query.options.time_limit))
        # The task without time is good for costs, but seldom earns its set-up where only the makespan counts.
        delay = TIMELESS_DELAY * setup if prices.is_exact and not prices.fee_weight else 0
        if prices.is_exact or prices.profits:
            is_long_shot = HOPEFUL in each.task.split and each is not variants[0]
            (others if is_long_shot else steady).append(Entrant(improvement.repairs()))
        others.insert(0, Entrant(improvement.beams(), is_decisive=prices.is_exact and each is variants[-1]))
        others += [Entrant(improvement.annealing()), Entrant(improvement.restarts())]
        yield SETUP_WORK * len(each.task.operators)
    timeless = _without_time(query, variants[0], has_prover=timeless_leads)
    (others if delay else steady).append(Entrant(timeless, clock=delay, is_decisive=timeless_leads))
    leader = Leader(incumbent, entrants := [*steady, *others])

    def review() -> None:
        leader.review()
        for each in steady:
            each.handicap = STEADY_HANDICAP

    yield from race(entrants, review)


def prove_bound(query: Query) -> None:
    problem = cast(Splitting, query.traits.domain).scheduler.steps.problem
    end = None if best_value(problem, 0) is None else CriticalPath(problem).end
    if end is not None and (bound := best_value(problem, end)) is not None:
        query.incumbent.bound_value(rounded(bound), is_cost=bound >= 0 and not query.incumbent.objective.maximize)


def _bounding(query: Query) -> Turns:
    prove_bound(query)
    yield 0


def _without_time(query: Query, domain: Splitting, *, has_prover: bool) -> Turns:
    """Plans with a smaller sum of durations, or else with a better metric in the task without time."""
    lengths = []

    def schedule(plan: Plan) -> None:
        lengths.append(len(plan.actions))
        with suppress(Unschedulable, InputError):  # The latter is for a plan that takes too long.
            if lengths[-1] <= lengths[0] + MAX_MORE_STEPS:
                query.offer_plan(domain.scheduler.plan(cast(Trajectory, plan.states)))

    inner = query.aside(domain.without_time(whole_metric=True), schedule)
    for work in evolve(ANYTIME, has_prover=has_prover).turns(inner, ANYTIME.default_heuristics(inner.traits)):
        if lengths and lengths[-1] > lengths[0] + MAX_MORE_STEPS:
            return
        yield work + domain.scheduler.paid()
