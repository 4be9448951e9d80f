"""Continuous effects and free durations in the search."""

import pytest

from plansearch import search
from plansearch.domains.strips import Progression, loads
from tests.domains.strips.durative import solved, texts


def test_a_drain_may_end_at_a_strict_bound_but_not_pass_it():
    fly = ("fly", 3, "(over all (> (x) -6))", "(at end (p)) (decrease (x) (* #t {}))")
    assert solved([(*fly[:3], fly[3].format(2))], "(p)").cost == 3
    assert not solved([(*fly[:3], fly[3].format(2.001))], "(p)", explain=False)


def test_flows_overlap_where_they_must():
    actions = [
        ("burn", 10, "(over all (>= (x) -7))", "(at end (p)) (decrease (x) (* #t 1))"),
        ("fill", 2, "(at start (not (q))) (over all (<= (x) 2))", "(at start (q)) (increase (x) (* #t 2))"),
    ]
    assert solved(actions, "(p)").cost < 10.01


def test_an_invariant_is_checked_between_the_ends():
    gap = "(over all (or (> (x) -2) (< (x) -4)))"
    actions = [("dash", 3, gap, "(at end (p)) (decrease (x) (* #t 2))"), ("walk", 9, "", "(at end (p))")]
    assert solved(actions, "(p)", fast=True).actions == ["0.000: (walk) [9.000]"]


@pytest.mark.parametrize("bounds", ["(>= ?duration 1)", "(and (>= ?duration 1) (<= ?duration 20))"])
def test_a_battery_charges_as_long_as_it_must(bounds):
    actions = [("fill", bounds, "(over all (<= (x) 40))", "(increase (x) (* #t 4))")]
    assert solved(actions, "(>= (x) 30)", fast=True).actions == ["0.000: (fill) [7.500]"]
    assert solved(actions, "(>= (x) 40)", fast=True).actions == ["0.000: (fill) [10.000]"]


@pytest.mark.parametrize(("most", "steps"), [(100, 1), (4, 3)])
def test_a_charger_with_a_computed_rate_stops_when_full_or_at_its_bound(most, steps):
    fill = ("fill", f"(<= ?duration {most})", "(over all (<= (x) 40))", "(increase (x) (* #t (+ 4 (y))))")
    assert len(solved([fill], "(= (x) 40)", "", strategy="bf").actions) == steps


FILL = ("fill", "(and (>= ?duration 1) (<= ?duration 100))", "(at start (not (q)))", "(at start (q)) {}")


@pytest.mark.parametrize("effect", ["(increase (x) (* #t 3))", "(at end (increase (x) (* ?duration 3)))"])
@pytest.mark.parametrize("init", ["(s)", "(s) (at 9 (not (s)))"])
def test_a_free_duration_is_as_short_as_it_can_be(effect, init):
    use = ("use", 2, "(at start (>= (x) 10)) (at start (r)) (at end (s))", "(at end (p))")
    result = solved([(*FILL[:3], FILL[3].format(effect + " (at end (r))")), use], "(p)", init, fast=True)
    assert result.actions == ["0.000: (fill) [3.334]", "3.335: (use) [2.000]"]


@pytest.mark.parametrize("bounds", [FILL[1], "(>= ?duration 0)", "(>= ?duration 1)"])
@pytest.mark.parametrize("effect", ["(increase (x) (* #t 2))", "(at end (increase (x) (* ?duration 2)))"])
def test_a_free_duration_can_meet_a_number_exactly(bounds, effect):
    actions = [("fill", bounds, FILL[2], FILL[3].format(effect))]
    assert solved(actions, "(= (x) 9)", fast=True).actions == ["0.000: (fill) [4.500]"]


def test_a_condition_may_limit_a_free_duration():
    drive = ("drive", FILL[1], "(at start (<= (* 2 ?duration) 9)) (at end (>= ?duration 3))", "(at end (p))")
    assert solved([drive], "(p)", fast=True).actions == ["0.000: (drive) [3.000]"]


def charger(bounds, needs=""):
    effects = "(at start (not (q))) (at end (q)) (at end (increase (x) ?duration))"
    return "charge", bounds, f"(at start (q)) {needs}", effects


def user(amount, needs=""):
    return "use", 2, f"(at start (q)) (at start (>= (x) {amount})) {needs}", "(at end (p))"


TWO_WINDOWS = "(q) (at 1 (s)) (at 5 (not (s))) (at 10 (s)) (at 14 (not (s)))"


@pytest.mark.parametrize(
    ("actions", "init", "cost"),
    [
        ([charger("(>= ?duration 1)"), user(5000)], "(q)", 5002.001),
        ([charger(FILL[1]), user(7, "(over all (s))")], "(q) (s) (at 10 (not (s)))", 9.001),
        ([charger(FILL[1]), user(7, "(over all (s))")], TWO_WINDOWS, 12),
        ([charger(FILL[1], "(over all (s))"), user(7)], TWO_WINDOWS, 15.001),
    ],
    ids=["without a limit", "before a deadline", "for a later window", "in two windows"],
)
def test_a_step_that_can_repeat_charges_just_enough(actions, init, cost):
    assert solved(actions, "(p)", init, fast=True, max_expansions=3000, explain=False).cost == cost


def test_a_free_duration_serves_the_metric():
    harvest = (*FILL[:2], FILL[2] + " (over all (s))", FILL[3].format("(increase (x) (* #t 3))"))
    result = solved([harvest], "(q)", "(s) (at 10 (not (s)))", "(:metric maximize (x))", fast=True)
    assert (result.actions, result.metric) == (["0.000: (fill) [10.000]"], 30)


@pytest.mark.parametrize(
    ("needs", "start"),
    [
        ("(at start (>= (x) 10))", 10),
        ("(at start (> (x) 10)) (at start (< (x) 11))", 10.001),
        ("(at end (= (x) 20))", 15),
        ("(over all (>= (x) 7))", 7),
    ],
)
def test_a_step_waits_for_a_number_to_flow(needs, start):
    sun = (
        "sun",
        100,
        "(at start (not (q)))",
        "(at start (q)) (at start (s)) (at end (not (s))) (increase (x) (* #t 1))",
    )
    result = solved([sun, ("wash", 5, f"{needs} (over all (s))", "(at end (p))")], "(p)", fast=True)
    assert [step.start for step in result.steps] == [0, start]


def test_a_drain_waits_for_a_running_step_that_needs_the_number():
    actions = [("a", 3, "(over all (>= (x) 0))", "(at end (p))"), ("b", 3, "", "(at end (q)) (decrease (x) (* #t 1))")]
    domain = Progression(loads(*texts(actions, "(p) (q)")))
    rest = search(domain, start=search(domain, fast=True).state_at(2.5), max_expansions=100)
    assert rest.actions == ["3.000: (b) [3.000]"]
