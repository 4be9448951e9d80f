"""`policy`, `Policy` and `evaluate` on models whose answers are known."""

import pickle
from decimal import FloatOperation, localcontext
from fractions import Fraction
from itertools import count
from math import inf, nan
from statistics import fmean

import pytest

from plansearch import (
    DomainError,
    FunctionDomain,
    InputError,
    InvalidPlan,
    LimitError,
    Planner,
    StochasticDomain,
    admissible,
    batched,
    evaluate,
    policy,
    search,
)
from tests.policies.oracle import Table

STRATEGIES = [None, "vi", "pi", "lao*", "lrtdp"]
TRY = [(0.001, "goal", 1), (0.999, 0, 1)]
JUMP = [(0.9, "goal", 1), (0.1, "dead", 1)]


def table(moves, **members):
    return Table(moves, {"goal"}, **members)


def lake(rows):
    size, ways = len(rows), [(0, 1), (1, 0), (0, -1), (-1, 0)]

    def moved(x, y, way):
        return min(max(x + ways[way % 4][0], 0), size - 1) + size * min(max(y + ways[way % 4][1], 0), size - 1)

    ice = [(x, y) for y in range(size) for x in range(size) if rows[y][x] != "H"]
    moves = {x + size * y: {w: [(1 / 3, moved(x, y, w + e), 1) for e in (-1, 0, 1)] for w in range(4)} for x, y in ice}
    return Table(moves, {size * size - 1})


def fork(length, step, jump_cost):
    """A jump and a long way have the same chance. The way's steps lead on by these chances, and it may start over."""
    way = {n: {"on": [(chance, n + 1, 1) for chance in step]} for n in range(1, length)}
    way[length] = {"on": [(0.25, "goal", 1), (0.25, "dead", 1), (0.5, 1, 1)]}
    return table({0: {"jump": [(0.5, "goal", jump_cost), (0.5, "dead", jump_cost)], "walk": [(1, 1, 1)]}, **way})


def ladder(rungs, top, costs=(1,)):
    """Each step goes up or back to the foot."""
    steps = [*range(rungs), top]
    return {rung: {c: [(0.5, steps[rung + 1], c), (0.5, 0, c)] for c in costs} for rung in range(rungs)}


class Endless:
    """Steps right on the whole line, which sometimes go left."""

    def __init__(self, goal):
        self.goal = goal

    def initial_state(self):
        return 0

    def is_goal(self, state):
        return state == self.goal

    def actions(self, state):
        return ["step", "away"]

    def outcomes(self, state, action):
        return [(0.5, state + 1, 1), (0.5, state, 1)] if action == "step" else [(1, state - 1, 1)]


WORKED = {
    "a rare success": (table({0: {"try": TRY}}), 1, 1000),
    "waiting reaches no goal": (table({0: {"wait": [(1, 0, 0)], "try": TRY}}), 1, 1000),
    "safe before cheap": (table({0: {"jump": JUMP, "walk": [(1, "goal", 50)]}}), 1, 50),
    "only the runs that succeed": (table({0: {"jump": [(0.9, "goal", 1), (0.1, "dead", 99)]}}), 0.9, 1),
    "a risk too small for a float": (
        table({0: {"jump": [(1, "goal", 1), (1e-30, "dead", 1)], "walk": [(1, "goal", 50)]}}),
        1,
        50,
    ),
    "chances that are equal but for rounding": (
        table({0: {"a": [(0.1, "goal", 9), (0.2, "goal", 9), (0.7, 1, 0)], "b": [(0.3, "goal", 5), (0.7, 1, 0)]}}),
        0.3,
        5,
    ),
    "an infinite cost": (table({0: {"a": [(0.5, "goal", 1), (0.5, "goal", inf)], "b": JUMP}}), 0.9, 1),
    "a start at the goal": (Table({}, {0}), 1, 0),
    "runs of 2¹⁵⁰ steps": (table(ladder(150, "goal", (2, 1, 3))), 1, 2**151 - 2),
    "a discount needs no goal": (table({0: {"a": [(1, 0, 1)], "b": [(1, 0, 2)]}}, discount=0.9, maximize=True), 0, 20),
    "gains and losses that cancel round a cycle": (
        table(
            {0: {"on": [(1, 1, 0.1)]}, 1: {"on": [(1, 2, 0.2)]}, 2: {"on": [(1, 0, -0.3)], "out": [(1, "goal", 1)]}},
            maximize=True,
        ),
        1,
        1.3,
    ),
}


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("case", WORKED)
def test_worked_values(case, strategy):
    domain, success, value = WORKED[case]
    found = policy(domain, strategy)
    assert (found.status, found.optimal, bool(found), found.success) == ("solved", True, True, success)
    assert found.value == pytest.approx(value, rel=1e-12)
    assert found.gap <= 1e-6


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_frozen_lake(strategy):
    found = policy(lake(["SFFF", "FHFH", "FFFH", "HFFG"]), strategy)
    assert found.optimal
    assert found.success == pytest.approx(14 / 17, rel=1e-12)


def test_a_better_chance_is_found_at_the_end_of_a_very_long_run():
    moves = ladder(120, "top") | {"top": {"go": [(0.7, "goal", 0), (0.3, "dead", 0)]}}
    moves[0]["gamble"] = [(0.5, "goal", 1), (0.5, "dead", 1)]
    found = policy(table(moves))
    assert (found.optimal, found.success, found[0]) == (True, 0.7, 1)


def test_a_success_that_is_not_sure_is_not_1():
    assert 0.999 < policy(table({0: {"a": [(1, "goal", 1), (1e-30, "dead", 1)]}})).success < 1


def test_a_chance_too_small_for_a_float_is_not_called_none():
    moves = {state: {"on": [(1e-100, state + 1, 1), (1, "dead", 1)]} for state in range(5)}
    with pytest.raises(DomainError, match="too small"):
        policy(Table(moves, {5}))


def test_a_policy_is_a_mapping_of_the_states_that_have_a_chance():
    domain = table({0: {"a": [(0.5, 1, 2), (0.5, 2, 2)]}, 1: {"b": JUMP}, 2: {"spin": [(1, 2, 1)]}, 3: {"c": JUMP}})
    found = policy(domain)
    assert isinstance(domain, StochasticDomain)
    assert found == {0: "a", 1: "b"} == pickle.loads(pickle.dumps(found))
    assert [found.value_of(state) for state in (0, 1, 2, "goal")] == [3, 1, inf, 0]
    assert (found.success_of(1), found.chances(1), found.chances(2)) == (0.9, {"goal": 0.9, "dead": 0.1}, {})
    assert found.verdict() == "Solved: success 0.45, value 3, optimal."
    with pytest.raises(KeyError):
        found.value_of(3)
    with pytest.raises(TypeError):
        found[0] = "b"


def test_runs_bear_out_the_figures():
    found = policy(lake(["SFFF", "FHFH", "FFFH", "HFFG"]))
    runs = [found.run(seed) for seed in range(300)]
    won = [run for run in runs if run.status == "solved"]
    assert len(won) / len(runs) == pytest.approx(found.success, abs=0.07)
    assert fmean(run.value for run in won) == pytest.approx(found.value, rel=0.15)
    assert all(run.states[-1] == 15 and len(run.actions) == run.cost for run in won)
    assert all("no way to a goal" in run.notes[0] for run in runs if run.status != "solved")
    assert found.run(7).states == runs[7].states


def test_an_endless_run_stops_when_the_discount_leaves_nothing():
    run = policy(WORKED["a discount needs no goal"][0]).run()
    assert (run.status, run.value) == ("incomplete", pytest.approx(20))
    assert len(run.actions) < 1000


@pytest.mark.parametrize("strategy", [None, "lao*", "lrtdp"])
def test_only_the_states_that_matter_are_met(strategy):
    blind = policy(Endless(20), strategy)
    guided = policy(Endless(20), strategy, admissible(lambda state: 2 * abs(20 - state)))
    assert (blind.value, blind.optimal, guided.value, guided.optimal) == (40, True, 40, True)
    assert guided.stats.expanded == 20


def test_a_batched_heuristic_and_another_start():
    found = policy(Endless(20), heuristic=admissible(batched(lambda states: [abs(20 - s) for s in states])), start=15)
    assert (found.value, found.optimal, found.run().states[0]) == (10, True, 15)


def test_a_heuristic_without_a_promise_proves_nothing_and_prunes_nothing():
    found = policy(Endless(3), heuristic=lambda state: inf)
    assert (found.status, found.success, found.optimal, found.bound) == ("solved", 1, False, 0)
    assert "not known to be admissible" in found.notes[0]


@pytest.mark.parametrize("strategy", [None, "lao*", "lrtdp"])
def test_a_broken_promise_is_noticed(strategy):
    found = policy(Endless(3), strategy, admissible(lambda state: 5 * abs(3 - state)))
    assert (found.value, found.optimal, found.bound) == (6, False, None)
    assert "is marked admissible, but it gives 15 for the state 0" in found.notes[0]


@pytest.mark.parametrize("heuristic", [None, admissible(lambda state: 100)])
def test_a_cycle_that_gains_is_an_error_only_if_a_goal_lies_beyond(heuristic):
    moves = {0: {"in": [(1, 1, 0)], "out": [(1, "goal", 1)]}, 1: {"spin": [(1, 1, 5)], "on": [(1, 2, 0)]}}
    assert policy(table(moves | {2: {"end": [(1, 3, 0)]}}, maximize=True), heuristic=heuristic).value == 1
    with pytest.raises(InputError, match="state 1 gains reward"):
        policy(table(moves | {2: {"end": [(1, "goal", 0)]}}, maximize=True), heuristic=heuristic)


def test_with_a_discount_a_state_without_a_way_to_a_goal_still_counts():
    domain = table({0: {"a": [(1, "goal", 9)], "b": [(1, 1, 1)]}, 1: {"spin": [(1, 1, 1)]}}, discount=0.5)
    found = policy(domain, heuristic=admissible(lambda state: inf if state == 1 else 0))
    assert (found.success, found.value, found.optimal) == (0, 2, True)


def test_a_domain_that_changes_its_answers_gets_no_proof():
    class Fickle(Table):
        def outcomes(self, state, action):
            self.calls = getattr(self, "calls", 0) + 1
            return [(1, "goal", self.calls)]

    found = policy(Fickle({0: {"a": None}}, {"goal"}))
    assert not found.optimal
    assert "the same answers at every call" in found.notes[0]


def test_a_limit_gives_the_best_policy_so_far():
    found = policy(Endless(3), "vi", max_expansions=300)
    assert (found.status, found.success, found.value, found.optimal, found.bound) == ("incomplete", 1, 6, False, 0)
    assert found.notes == ("The limit of 300 expansions ended the search.",)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_time_limit_ends_an_endless_search(strategy):
    found = policy(Endless(0.5), strategy, time_limit=0.02)
    assert (found.status, bool(found), found.optimal) == ("time-limit", False, False)


def test_an_interrupt_gives_the_bound_so_far():
    def tiring(state):
        if state == 9:
            raise KeyboardInterrupt
        return abs(20 - state)

    found = policy(Endless(20), heuristic=admissible(tiring))
    assert (found.status, bool(found), found.bound) == ("interrupted", False, 20)


def test_where_a_limit_leaves_no_way_to_a_goal_a_fast_search_finds_one():
    calls = count()

    def interrupted_once(state):
        if next(calls) == 9:
            raise KeyboardInterrupt
        return abs(20 - state)

    found = policy(Endless(20), heuristic=admissible(interrupted_once))
    assert (found.status, found.success, found.value, found.optimal) == ("interrupted", 1, 40, False)
    assert 20 <= found.bound <= 40


@pytest.mark.parametrize(
    ("outcomes", "fault"),
    [
        ([(0.5, 1, 1), (0.4, 2, 1)], "add up to 0.9"),
        ([(1.5, 1, 1), (-0.5, 2, 1)], "the probability -0.5"),
        ([(nan, 1, 1)], "the probability nan"),
        ([], "add up to 0"),
        (None, "the outcome None"),
        ([(1, 1)], "yield \\(probability, next_state, cost\\)"),
        ([(1, 1, -2)], "negative cost"),
    ],
)
def test_faulty_outcomes_name_the_state_and_the_action(outcomes, fault):
    for call in policy, lambda domain: evaluate(domain, {0: "hop"}):
        with pytest.raises(DomainError, match=f"the action 'hop' in the state 0 has .*{fault}"):
            call(table({0: {"hop": outcomes}}))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: policy(table({}, discount=0)), "a discount is a number above 0"),
        (lambda: policy(table({}, discount="0.9")), "a discount is a number above 0"),
        (lambda: policy(Endless), "pass an instance"),
        (lambda: policy(3), "no method initial_state"),
        (lambda: policy(table({}), "lrtpd"), "did you mean lrtdp"),
        (lambda: policy(table({0: {"a": [(1, [], 1)]}})), "unhashable"),
        (lambda: search(table({})), "policy"),
        (lambda: evaluate(table({}), 3), "a mapping or a function"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_users_decimal_settings_do_not_matter():
    with localcontext(prec=3, traps=[FloatOperation]):
        assert policy(table(ladder(30, "goal"))).value == 2**31 - 2


def test_evaluate_takes_a_function_or_a_mapping():
    domain = table({0: {"jump": JUMP, "try": [(Fraction(1, 4), "goal", 1), (0.75, 0, 1)], "wait": [(1, 0, 0)]}})
    assert tuple(evaluate(domain, {0: "jump"})) == (0.9, 1)
    assert tuple(evaluate(domain, lambda state: {0: "try"}[state])) == (1, 4)
    assert tuple(evaluate(domain, {0: "wait"})) == tuple(evaluate(domain, {})) == (0, None)
    assert evaluate(domain, {0: "jump"}).policy.run(0).states == [0, "goal"]
    with pytest.raises(InvalidPlan, match="'fly' does not apply in the state 0"):
        evaluate(domain, {0: "fly"})
    with pytest.raises(InvalidPlan, match="cannot give up"):
        evaluate(table({0: {"a": JUMP}}, discount=0.5), {})
    with pytest.raises(LimitError, match="limit of 50 expansions"):
        evaluate(Endless(1), lambda state: "away", max_expansions=50)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_certain_domain_has_its_optimal_plan_as_its_policy(strategy):
    domain = FunctionDomain(1, lambda n: [m for m in (n + 1, 3 * n) if m < 99], lambda n: n == 82)
    found = policy(domain, strategy)
    assert (found.value, found.optimal, found.run().states) == (5, True, search(domain).states)


@pytest.mark.parametrize(("strategy", "step"), [("vi", "sweep"), ("pi", "round"), ("lao*", "pass"), ("lrtdp", "trial")])
def test_a_trace_has_a_line_for_each_step_and_then_the_values(strategy, step, capsys):
    policy(table(ladder(3, "goal")), strategy, verbose=3)
    lines = capsys.readouterr().err.splitlines()
    assert lines[0].startswith(f"{step} 1: ")
    assert "    0  14" in lines
    assert lines[-1].startswith("solved: expanded 3")


@pytest.mark.parametrize("strategy", [None, "pi"])
@pytest.mark.parametrize("step", [[1], [0.1, 0.2, 0.7]])
@pytest.mark.parametrize(("jump_cost", "value"), [(1, 1), (10_000, 6001)])
def test_a_long_run_does_not_break_a_tie_in_chance(strategy, step, jump_cost, value):
    found = policy(fork(3000, step, jump_cost), strategy)
    assert (found.success, found.value, found.optimal) == (pytest.approx(0.5), pytest.approx(value), True)


def test_a_discounted_verdict_without_a_goal_names_no_success():
    assert policy(table({0: {"stay": [(1, 0, 1)]}}, discount=0.5)).verdict() == "Solved: value 2, optimal."


def test_a_planner_points_to_policy():
    with pytest.raises(InputError, match=r"use policy\(domain\)"):
        Planner(table({0: {"jump": JUMP}}))


def test_a_state_that_the_policy_lacks_points_to_start():
    with pytest.raises(KeyError, match="start="):
        policy(table({0: {"jump": JUMP}})).value_of(7)


def test_a_gamma_is_not_passed_over_in_silence():
    domain = table({0: {"jump": JUMP}})
    domain.gamma = vars(domain).pop("discount")
    assert "only a `discount`" in policy(domain).notes[0]
