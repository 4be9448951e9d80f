"""Where the library's model goes beyond PDDL: epsilon, very short durations, and variables that are not objects."""

from fractions import Fraction
from random import Random

import pytest

from tests.domains.strips.test_unified_planning import (
    Outcome,
    Place,
    cellar,
    checked_cost,
    checked_makespan,
    registered,  # noqa: F401
    solve,
    tour,
    up,
)


def jobs(durations, order=(), epsilon=None):
    """A duration is a number, or the bounds of an open interval. In each pair of `order`, one job needs the other."""
    problem = up.Problem("jobs")
    problem.epsilon = epsilon
    for number, duration in enumerate(durations):
        done, job = problem.add_fluent(f"done{number}", default_initial_value=False), up.DurativeAction(f"job{number}")
        job.set_open_duration_interval(*duration) if isinstance(duration, tuple) else job.set_fixed_duration(duration)
        job.add_effect(up.EndTiming(), done, True)
        problem.add_action(job)
        problem.add_goal(done)
    for first, second in order:
        problem.actions[second].add_condition(up.StartTiming(), problem.fluents[first])
    return problem


def timed_plan(problem):
    plan = solve(problem, "plansearch").plan
    checked_makespan(problem, plan)
    assert not problem.epsilon or plan.extract_epsilon(problem) >= problem.epsilon
    return plan


@pytest.mark.parametrize("seed", range(12))
def test_an_epsilon_parts_all_events(seed):
    random = Random(seed)
    epsilon, count = random.choice([Fraction(1, 10**5), Fraction(1, 100), 1]), random.choice([3, 6, 15])
    durations = [epsilon * Fraction(random.randint(10, 60), 10) for _ in range(count)]
    timed_plan(jobs(durations, [sorted(random.sample(range(count), 2)) for _ in range(count // 2)], epsilon))


@pytest.mark.parametrize("epsilon", [None, Fraction(1, 10**5)])
def test_a_makespan_has_a_lower_bound_on_the_clock_of_the_library(epsilon):
    assert float(solve(jobs([2, 3, 4], [(0, 1)], epsilon), "plansearch").metrics["lower_bound"]) == 5


def test_events_coincide_where_an_epsilon_leaves_no_room():
    problem = cellar(mending=Fraction(21, 20), burning=Fraction(16, 5))
    problem.epsilon = 1
    assert checked_makespan(problem, timed_plan(problem)) < 6


def test_a_step_shorter_than_the_epsilon_is_not_used():
    problem = jobs([Fraction(1, 2)], epsilon=1)
    assert solve(problem, "plansearch").plan is None
    slow = up.DurativeAction("slow")
    slow.set_fixed_duration(5)
    slow.add_effect(up.EndTiming(), problem.fluents[0], True)
    problem.add_action(slow)
    assert checked_makespan(problem, timed_plan(problem)) == 5


@pytest.mark.parametrize("duration", [0, Fraction(1, 2000), Fraction(1, 10**12), (1, Fraction(10001, 10000))])
def test_a_duration_may_be_very_short_or_in_a_narrow_interval(duration):
    timed_plan(jobs([duration, duration, 1], [(0, 1)]))


def test_very_short_steps_fit_inside_each_other():
    problem = cellar(mending=Fraction(3, 10**5), burning=Fraction(7, 10**5))
    result = solve(problem, "plansearch")
    assert float(checked_makespan(problem, result.plan)) == float(result.metrics["cost"]) == 7e-5


def shortest(problem):
    problem.add_quality_metric(up.MinimizeSequentialPlanLength())
    assert up.OneshotPlanner(name="plansearch-opt").supports(problem.kind)
    result = solve(problem)
    assert result.status == Outcome.SOLVED_OPTIMALLY
    checked_cost(problem, result.plan)
    return [str(step) for step in result.plan.actions]


def test_parameters_and_variables_may_be_integers_and_booleans():
    problem, cell = up.Problem("lamps"), up.IntType(-1, 2)
    on = problem.add_fluent(up.Fluent("on", i=cell), default_initial_value=False)
    used = problem.add_fluent(up.Fluent("used", up.IntType(), how=up.BoolType(), where=Place), default_initial_value=0)
    home = problem.add_object("home", Place)
    switch, each = (
        up.InstantaneousAction("set", i=up.IntType(-1, 1), where=Place, to=up.BoolType()),
        up.Variable("j", cell),
    )
    switch.add_precondition(up.Exists(on(each) & up.Equals(each, switch.i), each))
    switch.add_effect(on(switch.i + 1), switch.to)
    switch.add_increase_effect(used(up.Not(switch.to), switch.where), switch.i + 2)
    problem.add_action(switch)
    problem.set_initial_value(on(-1), True)
    problem.add_goal(on(1) & ~on(0) & up.Equals(used(False, home), 3))
    assert shortest(problem) == ["set(-1, home, true)", "set(0, home, true)", "set(-1, home, false)"]
    problem.add_goal(up.LT(used(True, home), 0) | problem.add_fluent("never", default_initial_value=False))
    assert "used(True, home)" in str(solve(problem).log_messages)


def test_too_many_values_are_refused():
    problem = tour(3)
    problem.add_action(up.InstantaneousAction("pick", n=up.IntType(0, 10**30)))
    problem.clear_quality_metrics()
    assert "more values than the limit" in solve(problem).log_messages[0].message


def stock(goal):
    """Each place holds 2, until it is emptied. The bin takes 0 to 3."""
    problem, anywhere = up.Problem("stock"), up.Variable("anywhere", Place)
    held = problem.add_fluent(up.Fluent("held", up.IntType(), where=Place), default_initial_value=2)
    content = problem.add_fluent(up.Fluent("bin", up.IntType(0, 3)), default_initial_value=0)
    problem.add_objects([up.Object(name, Place) for name in "ab"])
    empty, gather = up.InstantaneousAction("empty", where=Place), up.InstantaneousAction("gather")
    empty.add_effect(held(empty.where), 0)
    problem.add_actions([empty, gather])
    problem.add_goal(up.GE(content, goal))
    return problem, gather, content, held(anywhere), [anywhere]


def test_a_sum_over_all_objects_keeps_within_bounds():
    for goal in (2, 3):
        problem, gather, content, held, variables = stock(goal)
        gather.add_increase_effect(content, held, forall=variables)
        assert len(shortest(problem)) == 2 if goal == 2 else solve(problem).plan is None


def test_a_universal_effect_may_assign_if_its_values_agree():
    problem, gather, content, held, variables = stock(2)
    gather.add_effect(content, held, forall=variables)
    assert shortest(problem) == ["gather"]
    problem.set_initial_value(held.fluent()(problem.object("a")), 3)
    assert solve(problem).status == Outcome.UNSOLVABLE_PROVEN


def other_classes():
    from unified_planning.model import ContingentProblem, htn, multi_agent, scheduling

    return [ContingentProblem, htn.HierarchicalProblem, multi_agent.MultiAgentProblem, scheduling.SchedulingProblem]


@pytest.mark.filterwarnings("ignore:We cannot establish")
@pytest.mark.parametrize("name", ["plansearch", "plansearch-opt"])
def test_an_engine_solves_just_what_it_supports(name):
    untimed = tour(3)
    untimed.clear_quality_metrics()
    untimed.add_quality_metric(up.MinimizeMakespan())
    for problem in [tour(3), untimed, cellar(), *[kind("p") for kind in other_classes()]]:
        is_supported = up.OneshotPlanner(name=name).supports(problem.kind)
        result = solve(problem, name)
        assert result.plan if is_supported else result.status == Outcome.UNSUPPORTED_PROBLEM


@pytest.mark.filterwarnings("ignore:We cannot establish")
def test_the_anytime_engine_refuses_other_classes_too():
    for kind in other_classes():
        (result,) = up.AnytimePlanner(name="plansearch").get_solutions(kind("p"))
        assert result.status == Outcome.UNSUPPORTED_PROBLEM
