"""Numeric fluents as users meet them."""

import pickle
from fractions import Fraction
from itertools import islice, pairwise
from pathlib import Path
from unittest.mock import patch

import pytest
from attrs import evolve

from plansearch import InputError, Planner, Status, estimator, optimal_plans, plans, search
from plansearch.domains.strips import (
    PlanningGraph,
    Progression,
    Regression,
    Task,
    load,
    loads,
    numeric_domain,
    replanning,
)
from plansearch.domains.strips.explaining.numbers import Numbers
from plansearch.domains.strips.grounding import grounder
from plansearch.domains.strips.numeric import improving
from plansearch.verify import check_heuristic
from tests.domains.strength import counts

TANKER = Path(__file__).parents[3] / "examples/pddl/tanker"


def task_of(actions, initial, goal, metric="", objects=""):
    """Each action is its name, precondition and effect. `initial` has values by term."""
    body = " ".join(f"(:action {name} :precondition {needs or '()'} :effect {does})" for name, needs, does in actions)
    values = " ".join(f"(= ({term}) {value})" for term, value in initial.items())
    return loads(
        f"(define (domain d) (:constants {objects}) (:predicates (p) (q)) (:functions (x) (y) (z) (v ?o)) {body})",
        f"(define (problem p) (:domain d) (:init {values}) (:goal {goal}) {metric and f'(:metric {metric})'})",
    )


def solve(*arguments, objects="", **options):
    return search(Progression(task_of(*arguments, objects=objects)), **options)


@pytest.fixture(scope="module")
def tanker():
    return Progression(load(TANKER / "domain.pddl", TANKER / "problem.pddl"))


def test_decimals_add_up_to_one_state():
    actions = [(f"add{tenths}", "", f"(increase (x) 0.{tenths})") for tenths in (1, 2, 3)]
    domain = Progression(task_of(actions, {"x": 0}, "(= (x) 0.3)"))
    tenth, _, three = [state for _, state, _ in domain.successors(domain.initial_state())]
    assert three in [state for _, state, _ in domain.successors(tenth)]
    assert three["x"] == Fraction(3, 10)
    assert domain.is_goal(three)


@pytest.mark.parametrize(
    ("effect", "start", "goal", "steps"),
    [
        ("(increase (x) (/ 1 3))", 0, "(= (x) 1)", 3),
        ("(scale-down (x) 3)", 1, "(= (* 243 (x)) 1)", 5),
        ("(assign (x) (+ 1 (/ 1 (x))))", 1, "(= (* 5 (x)) 8)", 4),
        ("(assign (x) (+ 1 (* 1000 (x))))", 1, "(= (- (x) (* 1001001 1000000000000)) 1001001001)", 6),
        ("(scale-up (x) (x))", 2, "(> (x) (* 1000000000000 1000000000000))", 7),
        ("(decrease (x) 0.000001)", 0, "(< (x) -0.000003)", 4),
        ("(forall (?o) (increase (x) 1))", 0, "(= (x) 6)", 3),
        ("(and (assign (x) (y)) (assign (y) (+ (x) (y))))", 1, "(= (x) 8)", 5),
    ],
)
@pytest.mark.parametrize("fast", [False, True])
def test_arithmetic_is_exact(effect, start, goal, steps, fast):
    result = solve([("go", "", effect)], {"x": start, "y": 1}, goal, objects="a b", fast=fast, max_expansions=50)
    assert result.cost == steps


@pytest.mark.parametrize(
    ("needs", "does"),
    [
        ("(>= (z) 0)", "(p)"),
        ("(not (>= (z) 0))", "(p)"),
        ("(>= (/ 1 (x)) 0)", "(p)"),
        ("", "(and (p) (increase (z) 1))"),
        ("", "(and (p) (assign (y) (/ 1 (x))))"),
        ("", "(and (p) (assign (y) 1) (increase (y) 1))"),
    ],
)
def test_an_undefined_value_or_a_clash_stops_an_action(needs, does):
    actions = [("go", needs, does), ("never", "(q)", "(and (q) (assign (z) 0) (assign (x) 1))")]
    assert solve(actions, {"x": 0, "y": 0}, "(p)", explain=False).status == Status.UNSOLVABLE


def test_an_assignment_defines_a_value():
    result = solve([("set", "", "(assign (z) 0)"), ("add", "", "(increase (z) 1)")], {}, "(>= (z) 0.5)")
    assert result.actions == ["(set)", "(add)"]
    assert [dict(state.numbers) for state in result.states] == [{}, {("z",): 0}, {("z",): 1}]


def test_static_comparisons_and_counters_leave_a_classical_task():
    actions = [("light", "(< (y) 5)", "(and (p) (increase (x) (* 2 (y))))"), ("heavy", "(> (y) 5)", "(p)")]
    task = task_of(actions, {"x": 10, "y": 1.5}, "(p)", "minimize (+ (x) (* 0.5 (total-time)))")
    assert type(task) is Task
    result = search(Regression(task))
    assert (result.actions, result.cost, result.metric, result.optimal) == (["(light)"], 3.5, 13.5, True)


def test_an_endless_profit_is_improved_but_not_called_optimal():
    result = solve([("earn", "", "(increase (x) 1)")], {"x": 0}, "(>= (x) 1)", "maximize (x)", max_expansions=6)
    assert result.metric == result.cost > 1
    assert (result.status, result.optimal, result.lower_bound) == (Status.SOLVED, False, 0)
    assert any("Not proved optimal" in note for note in result.notes)


def test_the_fewest_steps_are_not_called_the_best_metric():
    actions = [("direct", "", "(p)"), ("rebate", "(not (q))", "(and (q) (decrease (x) 1))")]
    arguments = actions, {"x": 0}, "(p)", "minimize (x)"
    shortest, best = solve(*arguments, strategy="a*"), solve(*arguments)
    assert (shortest.metric, shortest.optimal, best.metric, best.optimal) == (0, False, -1, True)


def test_a_best_profit_is_proved_although_losses_have_no_end():
    actions = [
        ("out", "(not (p))", "(and (p) (decrease (x) 2))"),
        ("back", "(p)", "(and (not (p)) (decrease (x) 2))"),
        ("collect", "(and (p) (not (q)))", "(and (q) (increase (x) 5))"),
    ]
    result = solve(actions, {"x": 0}, "(not (p))", "maximize (x)")
    assert (result.actions, result.metric, result.optimal) == (["(out)", "(collect)", "(back)"], 1, True)


@pytest.mark.parametrize("effect", ["(and (increase (x) (y)) (increase (y) 1))", "(scale-up (x) 1000.5)"])
def test_an_endless_profit_does_not_use_up_the_time_limit(effect, monkeypatch):
    monkeypatch.setattr(improving, "MAX_MORE_STEPS", 50)
    result = solve([("earn", "", effect)], {"x": 1, "y": 1}, "(>= (x) 2)", "maximize (x)", time_limit=600)
    assert (result.status, result.optimal) == (Status.SOLVED, False)
    assert not any("time limit" in note for note in result.notes)


def test_ever_longer_fractions_count_as_work():
    impatient = evolve(improving.IMPROVING.strategy, max_work=100_000_000)
    actions = [("approach", "", "(assign (x) (/ (+ (x) 2) 2))")]
    result = solve(actions, {"x": 0}, "(< (x) 1.8)", "maximize (x)", strategy=impatient, max_expansions=5000)
    assert (result.metric, result.stats.expanded < 5000) == (1.75, True)


def test_a_cycle_that_earns_for_ever_is_named_and_not_followed():
    actions = [
        ("out", "(and (not (p)) (>= (y) 2))", "(and (p) (decrease (y) 2) (decrease (x) 1))"),
        ("back", "(p)", "(and (not (p)) (increase (y) 3) (increase (x) 2))"),
    ]
    result = solve(actions, {"x": 0, "y": 2}, "(p)", "maximize (x)")
    assert (result.actions, result.metric, result.optimal) == (["(out)", "(back)", "(out)"], 0, False)
    assert "The metric has no best value: each repeat of steps 1 to 2 improves it." in result.notes


@pytest.mark.parametrize(
    ("needs", "effect", "goal", "metric", "best"),
    [
        ("(>= (y) 1)", "(and (increase (x) 1) (decrease (y) 1))", "(and)", "(x)", 9),
        ("", "(and (increase (x) 1) (decrease (y) 1))", "(>= (y) 0)", "(x)", 9),
        ("", "(when (< (x) 9) (increase (x) 1))", "(and)", "(x)", 9),
        ("(or (< (x) 9) (p))", "(increase (x) 1)", "(and)", "(x)", 9),
        ("", "(increase (x) 1)", "(or (<= (x) 9) (< (* 2 (x)) 5))", "(x)", 9),
        ("(< (* (- (x) 4) (- (x) 4)) 25)", "(increase (x) 1)", "(and)", "(x)", 9),
        ("(< (x) 1.7)", "(assign (x) (/ (+ (x) 2) 2))", "(and)", "(x)", 1.75),
        ("", "(increase (x) 1)", "(and)", "(* (x) (- 10 (x)))", 25),
    ],
)
def test_a_cycle_that_must_end_is_followed_to_its_end(needs, effect, goal, metric, best):
    result = solve([("earn", needs, effect)], {"x": 0, "y": 9}, goal, f"maximize {metric}", max_expansions=30_000)
    assert (result.metric, any("no best value" in note for note in result.notes)) == (best, False)


def test_a_metric_without_a_value_is_an_error():
    with pytest.raises(InputError, match=r"the metric reads \(z\), which :init gives no value"):
        task_of([("go", "", "(and (p) (scale-up (z) 2))")], {}, "(p)", "minimize (z)")


def test_free_steps_do_not_lead_a_star_astray():
    actions = [(f"up-{o}", "", f"(increase (v {o}) 1)") for o in "abc"] + [("pay", "", "(and (p) (increase (x) 1))")]
    initial = {"x": 0} | {f"v {o}": 0 for o in "abc"}
    goal = "(and (p) (forall (?o) (>= (v ?o) 50)))"
    assert solve(actions, initial, goal, "minimize (x)", objects="a b c", max_expansions=200).optimal


def test_bounds_prove_an_endless_task_unsolvable():
    actions = [("fill", "(<= (x) 7.5)", "(increase (x) 2.5)"), ("drain", "", "(decrease (x) 1)")]
    task = task_of(actions, {"x": 0}, "(> (x) 10)")
    assert Numbers(task, task.problem).interval(("x",)) == (float("-inf"), 10)
    assert search(Progression(task), max_expansions=10, explain=False).status == Status.UNSOLVABLE


def test_mutexes_prove_an_endless_task_unsolvable():
    actions = [
        ("left", "(>= (x) 1)", "(and (p) (not (q)) (decrease (x) 1))"),
        ("right", "(>= (x) 1)", "(and (q) (not (p)) (decrease (x) 1))"),
        ("charge", "", "(increase (x) 1)"),
    ]
    assert solve(actions, {"x": 0}, "(and (p) (q))", max_expansions=10, explain=False).status == Status.UNSOLVABLE


def test_a_huge_task_leaves_out_what_only_uses_up_fuel(monkeypatch):
    monkeypatch.setattr(grounder, "MAX_ROWS", 20)
    task = loads(
        "(define (domain d) (:predicates (next ?a ?b)) (:functions (fuel) (spent))"
        " (:action link :parameters (?a ?b ?c) :precondition (>= (fuel) 2)"
        "  :effect (and (next ?a ?b) (decrease (fuel) 2) (increase (spent) 0.5)))"
        " (:action fill :effect (and (increase (fuel) 1) (increase (spent) 1))))",
        "(define (problem p) (:domain d) (:objects a b c d) (:init (= (fuel) 0) (= (spent) 0))"
        " (:goal (next a b)) (:metric minimize (spent)))",
    )
    assert [one.name for one in task.operators] == ["(link a b a)", "(fill)"]
    assert search(Progression(task)).metric == 2.5
    assert search(Progression(task), goal=lambda state: ("next", "c", "d") in state).cost == 2.5


def test_the_heuristics_count_repetitions():
    actions = [("slow", "", "(increase (x) 2)"), ("other", "", "(increase (y) 1)")]
    domain = Progression(task_of(actions, {"x": 0, "y": 0}, "(and (>= (x) 7) (>= (x) 3) (>= (y) 2))"))
    names = "hmax", "lmcut", "hadd", "hff", "goal-distance"
    assert [estimator(domain, name)(domain.initial_state()) for name in names] == [4, 6, 8, 6, 15]


def test_bounds_hold_where_a_cheaper_action_takes_over():
    actions = [
        ("dear", "", "(and (increase (x) 1) (increase (z) 2))"),
        ("cheap", "(>= (x) 5)", "(and (increase (x) 1) (increase (z) 1))"),
    ]
    domain = Progression(task_of(actions, {"x": 0, "z": 0}, "(>= (x) 10)", "minimize (z)"))
    assert [estimator(domain, name)(domain.initial_state()) for name in ("hmax", "lmcut")] == [10, 15]
    assert search(domain).cost == 15


@pytest.mark.parametrize("name", ["hmax", "lmcut", "hadd", "hff"])
@pytest.mark.parametrize("price", [1, 10**9])
def test_countless_repetitions_give_a_large_and_finite_estimate(name, price):
    names = [f"c{number}" for number in range(20)]
    actions = [(f"up-{c}", "", f"(and (increase (v {c}) 1) (increase (z) {price + n}))") for n, c in enumerate(names)]
    initial, goal = {"z": 0} | {f"v {c}": 0 for c in names}, f"(forall (?o) (>= (v ?o) {10**14}))"
    domain = Progression(task_of(actions, initial, goal, "minimize (z)", " ".join(names)))
    assert 10**12 < estimator(domain, name)(domain.initial_state()) <= 1.001 * 20 * 10**14 * (price + 10)


def test_looking_ahead_sorts_counters_without_a_search():
    names = [f"c{number}" for number in range(12)]
    actions = [(f"up-{c}", f"(< (v {c}) 15)", f"(increase (v {c}) 1)") for c in names]
    actions += [(f"down-{c}", f"(> (v {c}) 0)", f"(decrease (v {c}) 1)") for c in names]
    goal = " ".join(f"(< (v {one}) (v {other}))" for one, other in pairwise(names))
    initial = {f"v {c}": 15 - number for number, c in enumerate(names)}
    assert solve(actions, initial, f"(and {goal})", objects=" ".join(names), fast=True, max_expansions=3)


def test_novelty_finds_a_trade_that_first_costs_money():
    actions = [
        ("buy", "(and (not (p)) (>= (x) 5) (< (y) 20))", "(and (decrease (x) 5) (increase (y) 1))"),
        ("sell", "(and (p) (>= (y) 1))", "(and (increase (x) 6) (decrease (y) 1))"),
        ("out", "(and (not (p)) (>= (x) 7))", "(and (p) (decrease (x) 7))"),
        ("back", "(and (p) (>= (x) 7))", "(and (not (p)) (decrease (x) 7))"),
    ]
    assert solve(actions, {"x": 110, "y": 0}, "(>= (x) 200)", fast=True, max_expansions=100_000)


def test_the_default_and_fast_keep_their_strength(tanker):
    assert counts(tanker) == [(8.5, 18, 43), (22.3, 6, 11)]


@pytest.mark.parametrize("strategy", ["uc", "ida*", "anytime", "lazy", "gbf", "beam", "wastar"])
def test_the_general_strategies_take_numbers(tanker, strategy):
    result = search(tanker, strategy, max_cost=9)
    assert result.cost == tanker.validate(result.actions) == result.metric <= 9


def test_a_planner_takes_other_numbers_and_goals(tanker):
    planner, start = Planner(tanker), tanker.initial_state()
    first = planner.search()
    assert planner.search(start=first.states[-2]).actions == first.actions[-1:]
    assert planner.search(start=start.with_numbers({"distance spring north": 4.25})).cost == 8.825
    assert planner.search(goal=["at south"]).cost == 5
    watered = planner.search(goal=lambda state: state["water south"] == 1)
    assert (watered.cost, watered.metric, watered.states[-1]["water south"]) == (5.5, 5.5, 1)
    assert planner.search().cost == 8.5


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda state: ["at spring"], "the start has no numbers"),
        (lambda state: state.with_numbers({"feul": 1}), "there is no function feul; did you mean fuel"),
        (lambda state: state.with_numbers({"fuel": float("nan")}), "must be a finite number"),
        (lambda state: state | {("=", ("fuel",), 1)}, r"gives \(fuel\) two values"),
    ],
)
def test_a_faulty_start_is_refused(tanker, change, message):
    with pytest.raises(InputError, match=message):
        search(tanker, start=change(tanker.initial_state()))


def test_a_planner_prepares_once_for_starts_within_the_bounds(tanker):
    planner, states = Planner(tanker), search(tanker).states
    planner.search()
    with patch.object(replanning, "ground", None), patch.object(numeric_domain, "simplified", None):
        assert [len(planner.search(start=state).actions) for state in states] == list(range(len(states)))[::-1]


@pytest.mark.parametrize(
    ("goal", "cost"),
    [
        ("(>= (water south) 1)", 5.5),
        (["at south", ">= (WATER south) 1"], 5.5),
        (["(not (< (water south) 1))"], 5.5),
        ({("=", ("water", "south"), 1)}, 5.5),
    ],
)
def test_a_goal_may_compare_numbers(tanker, goal, cost):
    assert search(tanker, goal=goal).cost == cost


def test_a_function_as_the_goal_leaves_the_metric_its_value():
    profit = task_of([("earn", "", "(increase (x) 0.1)")], {"x": 0}, "(>= (x) 9)", "maximize (x)")
    result = search(Progression(profit), goal=lambda state: state["x"] >= Fraction(3, 10))
    assert (result.cost, result.metric, result.optimal) == (3, 0.3, False)


@pytest.mark.parametrize(
    ("goal", "cost"),
    [("(and (p) (q))", 2), ("(AND(p)\n(not (q)))", 1), (["(or (p) (q))", "not p"], 1), ("(not (and (p) (q)))", 0)],
)
def test_a_goal_may_be_pasted_from_a_problem_file(goal, cost):
    assert solve([("one", "", "(p)"), ("other", "", "(q)")], {}, "(p)", goal=goal).cost == cost


def test_a_state_serves_as_a_goal(tanker):
    last = search(tanker).states[-1]
    assert search(tanker, goal=last).states[-1] == last


def test_a_task_without_numbers_in_its_states_takes_them_in_its_ends():
    task = task_of([("go", "", "(and (p) (increase (x) (y)))")], {"x": 0, "y": 2}, "(p)", "minimize (x)")
    planner = Planner(Progression(task))
    assert planner.search(start=[("=", ("y",), 7)]).cost == 7
    assert planner.search(goal="(> (x) 4)").cost == 6
    assert planner.search().cost == 2


def test_plain_action_costs_stay_costs_in_other_ends():
    domain = Progression(task_of([("go", "", "(and (p) (increase (total-cost) (y)))")], {"y": 2}, "(p)"))
    with pytest.raises(InputError, match="the goal cannot read total-cost"):
        search(domain, goal="(> (total-cost) 4)")
    with pytest.raises(InputError, match=r"\(y\) is a cost"):
        search(domain, start=[("=", ("y",), -1)])


@pytest.mark.parametrize(
    ("goal", "message"),
    [("(>= (feul) 1)", "did you mean fuel"), ("(>= (fuel) 1", "never closed"), ("(> (fuel) 1) (at north)", "one cond")],
)
def test_a_faulty_goal_is_refused(tanker, goal, message):
    with pytest.raises(InputError, match=message):
        search(tanker, goal=goal)


def test_a_start_may_bring_numbers_into_play():
    task = loads(
        "(define (domain d) (:predicates (open) (done)) (:functions (x))"
        " (:action pay :precondition (and (open) (>= (x) 1)) :effect (and (done) (decrease (x) 1))))",
        "(define (problem p) (:domain d) (:init (= (x) 1)) (:goal (done)))",
    )
    assert Planner(Progression(task)).search(start=["open"]).actions == ["(pay)"]


def test_what_cannot_take_numbers_says_so(tanker):
    for attempt in (Regression, PlanningGraph, lambda _: search(tanker, heuristic="set-level")):
        with pytest.raises(InputError, match="cannot handle this task's numeric fluents"):
            attempt(tanker.task)


def test_plans_are_listed_and_counted_by_their_metric(tanker):
    first, second = islice(plans(tanker), 2)
    assert (first.metric, second.metric) == (8.5, tanker.validate(second.actions))
    assert set(first.states) <= optimal_plans(tanker).states
    profit = Progression(task_of([("earn", "", "(increase (x) 1)")], {"x": 0}, "(>= (x) 1)", "maximize (x)"))
    with pytest.raises(InputError, match="ranked by a sum of costs"):
        optimal_plans(profit)


def test_check_refutes_a_heuristic_and_shows_the_numbers(tanker):
    report = check_heuristic(tanker, lambda state: 9 * (state["water north"] == 0), max_states=2000)
    assert "(= (fuel) " in str(report)
    assert "admissible" in report.violations


def test_a_trace_shows_static_values_once(tanker, capsys):
    search(tanker, verbose=2, max_expansions=3)
    trace = capsys.readouterr().err
    assert trace.count("(= (capacity) 3)") == 1 < trace.count("(= (fuel) ")


def test_a_result_pickles_with_its_states(tanker):
    result = search(tanker)
    copy = pickle.loads(pickle.dumps(result))
    assert pickle.loads(pickle.dumps(copy.states[-1]))["water north"] == 2
    assert search(copy.domain).cost == result.cost
