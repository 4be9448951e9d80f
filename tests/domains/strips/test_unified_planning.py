"""The engines, driven by the real library, on problems built with its API and checked by its validator."""

import io
import threading
from fractions import Fraction
from functools import reduce
from itertools import pairwise, permutations
from pathlib import Path

import pytest
from attrs import evolve

from plansearch import InputError, admissible
from plansearch.domains.strips.unified import register
from plansearch.engine.limits.budget import LimitReached
from plansearch.searching import load_and_search

up = pytest.importorskip("unified_planning.shortcuts")
Outcome = pytest.importorskip("unified_planning.engines").PlanGenerationResultStatus

EXAMPLES = Path(__file__).parents[3] / "examples" / "pddl"
Place = up.UserType("Place")
Port = up.UserType("Port", Place)
at = up.Fluent("at", where=Place)
seen = up.Fluent("seen", where=Place)
fare = up.Fluent("fare", up.RealType(), origin=Place, end=Place)


@pytest.fixture(autouse=True, scope="module")
def registered():
    up.get_environment().credits_stream = None
    register()
    register()


def tour(size=5, cost=lambda go: fare(go.origin, go.end)):
    """See every place. The names differ by case alone, or hold what PDDL forbids."""
    problem = up.Problem("tour")
    problem.add_fluent(at, default_initial_value=False)
    problem.add_fluent(seen, default_initial_value=False)
    problem.add_fluent(fare)
    names = ["a", "A", "the (old) town", *(f"?{number}" for number in range(size - 3))]
    places = [up.Object(name, Port if number % 2 else Place) for number, name in enumerate(names)]
    problem.add_objects(places)
    for one, other in permutations(range(size), 2):
        problem.set_initial_value(fare(places[one], places[other]), (7 * one + 11 * other * other) % 13 + 1)
    go = up.InstantaneousAction("go to", origin=Place, end=Place)
    go.add_precondition(at(go.origin))
    go.add_effect(at(go.origin), False)
    go.add_effect(at(go.end), True)
    go.add_effect(seen(go.end), True)
    problem.add_action(go)
    problem.set_initial_value(at(places[0]), True)
    anywhere = up.Variable("anywhere", Place)
    problem.add_goal(up.Forall(seen(anywhere), anywhere))
    problem.add_quality_metric(up.MinimizeActionCosts({go: cost(go)}))
    return problem


def solve(problem, name="plansearch-opt", params=None, **keywords):
    with up.OneshotPlanner(name=name, params=params) as planner:
        return planner.solve(problem, **keywords)


def checked_cost(problem, plan):
    with up.PlanValidator(name="sequential_plan_validator") as validator:
        validator.skip_checks = True
        verdict = validator.validate(problem, plan)
    assert verdict.status.name == "VALID"
    return sum(verdict.metric_evaluations.values()) if verdict.metric_evaluations else len(plan.actions)


def cheapest_tour(problem):
    places = problem.all_objects
    price = {pair: problem.initial_value(fare(*pair)).constant_value() for pair in permutations(places, 2)}
    for via, one, other in permutations(places, 3):
        price[one, other] = min(price[one, other], price[one, via] + price[via, other])
    routes = ((places[0], *order) for order in permutations(places) if order[0] != places[0])
    return min(sum(map(price.get, pairwise(route))) for route in routes)


def test_the_optimal_engine_is_chosen_by_kind_and_is_optimal():
    problem, output = tour(), io.StringIO()
    with up.OneshotPlanner(problem_kind=problem.kind, optimality_guarantee="SOLVED_OPTIMALLY") as planner:
        result = planner.solve(problem, output_stream=output)
    assert (result.engine_name, result.status) == ("plansearch-opt", Outcome.SOLVED_OPTIMALLY)
    assert checked_cost(problem, result.plan) == cheapest_tour(problem) == int(result.metrics["cost"])
    assert "expanded" in output.getvalue()


@pytest.mark.parametrize("params", [None, {"strategy": "wastar", "heuristic": "hadd", "weight": 3}])
def test_the_fast_engine_claims_no_more_than_a_plan(params):
    problem = tour()
    result = solve(problem, "plansearch", params)
    assert result.status == Outcome.SOLVED_SATISFICING
    assert checked_cost(problem, result.plan) == int(result.metrics["cost"])


def test_costs_may_be_arithmetic():
    problem = tour(cost=lambda go: (fare(go.origin, go.end) * 3 + 4 - 4) / 2)
    assert checked_cost(problem, solve(problem).plan) == cheapest_tour(problem) * Fraction(3, 2)


def test_quantifiers_conditional_effects_and_assigned_conditions():
    problem = up.Problem("lights")
    lit, flag = up.Fluent("lit", where=Place), up.Fluent("flag")
    problem.add_fluent(lit, default_initial_value=True)
    problem.add_fluent(flag, default_initial_value=False)
    home, quay, dock = up.Object("home", Place), up.Object("quay", Port), up.Object("dock", Port)
    problem.add_objects([home, quay, dock])
    problem.set_initial_value(lit(dock), False)
    place, port = up.Variable("x", Place), up.Variable("x", Port)
    invert = up.InstantaneousAction("invert others", x=Place)
    invert.add_precondition(up.Implies(flag, up.Exists(lit(port), port)) & up.LE(1, 2))
    invert.add_effect(lit(place), ~lit(place), condition=up.Not(up.Equals(place, invert.x)), forall=[place])
    note = up.InstantaneousAction("note")
    note.add_effect(flag, up.Iff(lit(quay), lit(dock)))
    problem.add_actions([invert, note])
    problem.add_goal(reduce(up.And, [flag, *[lit(home), lit(quay)] * 100]))
    result = solve(problem)
    assert (result.status, checked_cost(problem, result.plan)) == (Outcome.SOLVED_SATISFICING, 3)
    problem.add_quality_metric(up.MinimizeSequentialPlanLength())
    assert solve(problem).status == Outcome.SOLVED_OPTIMALLY


def test_a_problem_that_the_library_read_from_pddl():
    from unified_planning.io import PDDLReader

    problem = PDDLReader().parse_problem(
        *(str(EXAMPLES / "logistics" / name) for name in ("domain.pddl", "problem.pddl"))
    )
    assert checked_cost(problem, solve(problem).plan) == 40


def test_anytime_plans_get_cheaper_until_one_is_proved_optimal():
    problem = tour(6)
    with up.AnytimePlanner(problem_kind=problem.kind, anytime_guarantee="INCREASING_QUALITY") as planner:
        *earlier, last = planner.get_solutions(problem)
    costs = [checked_cost(problem, result.plan) for result in earlier]
    assert {result.status for result in earlier} == {Outcome.INTERMEDIATE}
    assert costs == sorted(set(costs), reverse=True)
    assert (last.status, checked_cost(problem, last.plan)) == (Outcome.SOLVED_OPTIMALLY, cheapest_tour(problem))


def test_leaving_the_anytime_loop_ends_the_search():
    threads = set(threading.enumerate())
    solutions = up.AnytimePlanner(name="plansearch").get_solutions(tour(30))
    assert next(solutions).status == Outcome.INTERMEDIATE
    solutions.close()
    assert set(threading.enumerate()) <= threads  # those of earlier tests may have ended


def test_a_timeout_is_reported():
    assert solve(tour(), timeout=0).status == Outcome.TIMEOUT
    (result,) = up.AnytimePlanner(name="plansearch").get_solutions(tour(), timeout=0)
    assert (result.status, result.plan) == (Outcome.TIMEOUT, None)


@pytest.mark.parametrize(("limit", "outcome"), [("time-limit", "TIMEOUT"), ("incomplete", "SOLVED_SATISFICING")])
def test_the_best_plan_so_far_comes_with_a_status_that_the_library_allows(monkeypatch, limit, outcome):
    from plansearch.domains.strips.unified import engines

    def strike(_):
        raise LimitReached(limit)

    monkeypatch.setattr(
        engines, "load_and_search", lambda load, given: load_and_search(load, evolve(given, on_plan=strike))
    )
    problem = tour(20)
    result = solve(problem)
    assert result.status.name == outcome
    assert checked_cost(problem, result.plan) == int(result.metrics["cost"]) > int(result.metrics["lower_bound"])


@pytest.mark.parametrize(("time_limit", "timeout"), [(0, None), (0, 100), (100, 0)])
def test_a_time_limit_in_params_holds_too(time_limit, timeout):
    params = {"time_limit": time_limit}
    results = [solve(tour(), name, params, timeout=timeout) for name in ("plansearch", "plansearch-opt")]
    results += up.AnytimePlanner(name="plansearch", params=params).get_solutions(tour(), timeout=timeout)
    assert [result.status for result in results] == [Outcome.TIMEOUT] * 3


def test_params_that_would_not_be_obeyed_are_refused():
    for name, param in [("plansearch-opt", "strategy"), ("plansearch", "on_plan"), ("plansearch", "timeout")]:
        with pytest.raises(InputError, match=f"in params, not {param}"):
            up.OneshotPlanner(name=name, params={param: 1})
    with pytest.raises(InputError, match="give only one"):
        solve(tour(3), params={"heuristic": "hmax"}, heuristic=lambda state: 0)


def test_the_anytime_engine_takes_a_callback():
    (result,) = up.AnytimePlanner(name="plansearch").get_solutions(tour(3), heuristic=lambda state: None)
    assert result.status == Outcome.UNSOLVABLE_INCOMPLETELY


@pytest.mark.parametrize("name", ["plansearch", "plansearch-opt"])
def test_unsolvable_is_proved(name):
    problem = tour(3)
    problem.add_goal(at(problem.object("a")) & at(problem.object("A")))
    assert solve(problem, name).status == Outcome.UNSOLVABLE_PROVEN


def test_a_callback_guides_the_search_and_is_trusted_only_if_marked():
    problem, values = tour(), []

    def unseen(state):
        assert state.get_value(fare(*problem.all_objects[:2])).constant_value() == 12
        values.append(sum(state.get_value(seen(place)).is_false() for place in problem.all_objects))
        return values[-1]

    assert solve(problem, heuristic=unseen).status == Outcome.SOLVED_SATISFICING
    assert (values[0], min(values)) == (5, 0)
    assert checked_cost(problem, solve(problem, "plansearch", heuristic=unseen).plan) >= cheapest_tour(problem)
    result = solve(problem, heuristic=admissible(unseen))
    assert (result.status, checked_cost(problem, result.plan)) == (Outcome.SOLVED_OPTIMALLY, cheapest_tour(problem))


def test_notes_speak_in_the_librarys_terms():
    problem = tour(3)
    (note,) = solve(problem, heuristic=lambda state: 0).log_messages
    assert note.message.endswith("mark it with the decorator `@plansearch.admissible`.")
    problem.add_goal(problem.add_fluent("rich", default_initial_value=False))
    assert [note.message for note in solve(problem).log_messages[:3]] == [
        "The goal rich can never hold.",
        "rich is not in the initial state, and no action adds it.",
        "There is a plan if you add the effect rich to go to.",
    ]


def test_dead_ends_on_a_callbacks_word_prove_nothing():
    assert solve(tour(), heuristic=lambda state: None).status == Outcome.UNSOLVABLE_INCOMPLETELY


def test_a_feature_beyond_the_engines_is_named():
    problem = tour()
    problem.add_state_invariant(~seen(problem.object("a")))
    assert not up.OneshotPlanner(name="plansearch").supports(problem.kind)
    with pytest.warns(UserWarning, match="cannot establish"):
        result = solve(problem)
    assert result.status == Outcome.UNSUPPORTED_PROBLEM
    assert "STATE_INVARIANTS" in result.log_messages[0].message


def jugs(goal):
    """Each jug holds from 0 to 3. To pour from a jug into itself changes nothing, and so keeps within the bounds."""
    problem, level = up.Problem("jugs"), up.Fluent("level", up.IntType(0, 3), where=Place)
    problem.add_fluent(level, default_initial_value=0)
    big, small = up.Object("big", Place), up.Object("small", Place)
    problem.add_objects([big, small])
    fill, pour = up.InstantaneousAction("fill"), up.InstantaneousAction("pour", a=Place, b=Place)
    fill.add_increase_effect(level(big), 2)
    pour.add_decrease_effect(level(pour.a), 1)
    pour.add_increase_effect(level(pour.b), 1)
    problem.add_actions([fill, pour])
    problem.add_goal(goal(level(big), level(small)))
    return problem, level(big), level(small)


def test_numbers_keep_within_the_bounds_of_their_type():
    problem, big, _ = jugs(lambda big, small: up.Equals(big, 3))
    problem.add_quality_metric(up.MinimizeSequentialPlanLength())
    result = solve(problem)
    assert (result.status, checked_cost(problem, result.plan)) == (Outcome.SOLVED_OPTIMALLY, 3)
    levels = set()
    solve(problem, heuristic=lambda state: levels.add(state.get_value(big).constant_value()) or 0)
    assert levels == {0, 1, 2, 3}
    problem, *_ = jugs(lambda big, small: up.GE(big + small, 7))
    assert solve(problem).status == Outcome.UNSOLVABLE_PROVEN


def test_one_value_may_be_assigned_twice():
    problem, big, _ = jugs(lambda big, small: up.Equals(big, 3))
    problem.clear_actions()
    both = up.InstantaneousAction("both", a=Place, b=Place)
    both.add_precondition(up.Equals(both.a, both.b))
    both.add_effect(big.fluent()(both.a), 3)
    both.add_effect(big.fluent()(both.b), 3)
    problem.add_action(both)
    assert checked_cost(problem, solve(problem).plan) == 1


def test_a_final_value_gets_better_and_only_the_fast_engine_offers_that():
    problem, big, small = jugs(lambda big, small: up.GE(small, 1))
    problem.add_quality_metric(up.MaximizeExpressionOnFinalState(big + 2 * small))
    assert not up.OneshotPlanner(name="plansearch-opt").supports(problem.kind)
    *earlier, last = up.AnytimePlanner(name="plansearch").get_solutions(problem)
    values = [checked_cost(problem, result.plan) for result in earlier]
    assert values == sorted(set(values))
    assert (last.status, checked_cost(problem, last.plan)) == (Outcome.SOLVED_OPTIMALLY, 9)
    assert solve(problem, "plansearch").status == Outcome.SOLVED_SATISFICING


def test_costs_may_be_negative():
    problem = tour(3)
    go = problem.actions[0]
    go.add_precondition(~seen(go.end))
    problem.clear_quality_metrics()
    problem.add_quality_metric(up.MinimizeActionCosts({go: fare(go.origin, go.end) - 20}))
    result = solve(problem)
    assert checked_cost(problem, result.plan) == float(result.metrics["metric"]) == -40


def checked_makespan(problem, plan):
    with up.PlanValidator(name="up_time_triggered_validator") as validator:
        validator.skip_checks = True
        assert validator.validate(problem, plan).status.name == "VALID"
    return max(start + (duration or 0) for start, _, duration in plan.timed_actions)


def cellar(mending=Fraction(10, 3), burning=7):
    """Two fuses are mended one after the other, while a match burns. Then a bell is rung."""
    problem, mended = up.Problem("cellar"), up.Fluent("mended", where=Place)
    problem.add_fluent(mended, default_initial_value=False)
    light, rung = (problem.add_fluent(name, default_initial_value=False) for name in ("light", "rung"))
    unused, free = (problem.add_fluent(name, default_initial_value=True) for name in ("unused", "free"))
    fuses = [problem.add_object(name, Place) for name in ("one", "two")]
    burn, mend, ring = up.DurativeAction("burn"), up.DurativeAction("mend", fuse=Place), up.InstantaneousAction("ring")
    start, end = up.StartTiming(), up.EndTiming()
    burn.set_fixed_duration(burning)
    mend.set_closed_duration_interval(mending, 9)
    for action, resource in ((burn, unused), (mend, free)):
        action.add_condition(start, resource)
        action.add_effect(start, resource, False)
    burn.add_effect(start, light, True)
    burn.add_effect(end, light, False)
    mend.add_condition(up.OpenTimeInterval(start, end), light)
    mend.add_effect(end, free, True)
    mend.add_effect(end, mended(mend.fuse), True)
    ring.add_precondition(up.And(map(mended, fuses)))
    ring.add_effect(rung, True)
    problem.add_actions([burn, mend, ring])
    problem.add_goal(rung)
    problem.add_quality_metric(up.MinimizeMakespan())
    return problem


def test_durative_actions_overlap_and_take_their_exact_time():
    problem = cellar()
    assert not up.OneshotPlanner(name="plansearch-opt").supports(problem.kind)
    results = [solve(problem, "plansearch"), *up.AnytimePlanner(name="plansearch").get_solutions(problem)]
    assert results[0].status == results[-1].status == Outcome.SOLVED_SATISFICING
    for result in results:
        assert checked_makespan(problem, result.plan) == float(result.metrics["cost"]) == 7
        assert {duration for *_, duration in result.plan.timed_actions} == {7, Fraction(10, 3), None}


def test_events_are_an_epsilon_apart_or_there_is_no_plan():
    problem = cellar(mending=3)
    problem.epsilon = Fraction(1, 4)
    assert solve(problem, "plansearch").plan.extract_epsilon(problem) == problem.epsilon
    problem.epsilon = 2
    result = solve(problem, "plansearch")
    assert (result.status, result.plan) == (Outcome.UNSOLVABLE_INCOMPLETELY, None)
    assert solve(cellar(burning=6), "plansearch").status == Outcome.UNSOLVABLE_INCOMPLETELY


def test_two_steps_do_not_set_one_fact_at_the_same_time():
    problem = tour(3)
    problem.clear_actions()
    problem.clear_quality_metrics()
    look = up.DurativeAction("look", where=Place)
    look.set_fixed_duration(1)
    look.add_effect(up.EndTiming(), seen(look.where), True)
    look.add_effect(up.EndTiming(), problem.add_fluent("tired", default_initial_value=False), True)
    problem.add_action(look)
    assert checked_makespan(problem, solve(problem, "plansearch").plan) == Fraction("1.002")


def test_a_durative_problem_that_the_library_read_from_pddl():
    from unified_planning.io import PDDLReader

    problem = PDDLReader().parse_problem(*(str(EXAMPLES / "robots" / name) for name in ("domain.pddl", "problem.pddl")))
    problem.set_initial_value(problem.fluent("speed")(problem.object("hare")), 7)
    assert checked_makespan(problem, solve(problem, "plansearch").plan) >= 3 + Fraction(30, 7)


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        (lambda place, _: up.Exists(at(place), up.Variable("n", up.IntType(0))), "which has infinitely many values"),
        (lambda place, _: up.Fluent("warm", where=Place)(place), "the fluent warm was never added"),
        (lambda place, _: at(up.Object("moon", Place)), "the object moon was never added"),
        (lambda place, _: at(up.Variable("stray", Place)), "stray is used outside"),
        (lambda place, go: at(go.origin), "origin is used outside"),
    ],
)
def test_a_slip_that_the_library_lets_through_is_named(goal, cause):
    problem = tour(3)
    problem.add_goal(goal(problem.object("a"), problem.actions[0]))
    result = solve(problem)
    assert result.status == Outcome.UNSUPPORTED_PROBLEM
    assert cause in result.log_messages[0].message


def test_a_cost_may_not_use_the_parameter_of_another_action():
    other = up.InstantaneousAction("fly", target=Place)
    result = solve(tour(3, cost=lambda go: fare(go.origin, other.target)))
    assert "target is used outside" in result.log_messages[0].message


def test_a_message_shows_a_state_under_the_problems_own_names():
    (message,) = solve(tour(3), heuristic=lambda state: 1).log_messages
    assert "seen(a) seen(A) seen(the (old) town)" in message.message


def test_what_is_ignored_or_misspelt_is_told():
    problem = tour(3)
    with pytest.warns(UserWarning, match="ignores warm_start_plan"):
        solve(problem, warm_start_plan=solve(problem).plan)
    with pytest.raises(InputError, match="did you mean hadd"):
        list(up.AnytimePlanner(name="plansearch", params={"heuristic": "had"}).get_solutions(problem))
