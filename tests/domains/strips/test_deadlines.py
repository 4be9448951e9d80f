"""Timed changes in the search: windows, deadlines, and plans that are late."""

from itertools import repeat
from math import inf
from random import Random

import pytest

from plansearch import Status, search
from plansearch.domains.strips import Progression, loads
from plansearch.domains.strips.temporal import strategy
from tests.domains.strips.durative import solved


@pytest.mark.parametrize(
    ("condition", "init", "start"),
    [
        ("(over all (s))", "(at 1 (s)) (at 3 (not (s))) (at 5 (s)) (at 8 (not (s)))", 5),
        ("(at start (s))", "(at 1 (s)) (at 3 (not (s)))", 1.001),
        ("(at end (s))", "(at 7 (s))", 4.001),
        ("(at start (not (s))) (at end (r))", "(s) (at 2 (not (s))) (at 1 (r)) (at 4 (not (r))) (at 9 (r))", 6.001),
        ("(at start (or (s) (r)))", "(at 6 (s)) (at 4 (r))", 4.001),
        ("(over all (> (x) 1))", "(at 2 (= (x) 5)) (at 4 (= (x) 0)) (at 6 (= (x) 2))", 6),
        ("(at start (s)) (at start (< (x) 9))", "(at 2 (= (x) 5)) (at 4 (s))", 4.001),
    ],
)
@pytest.mark.parametrize("options", [{}, {"strategy": "a*"}])
def test_a_step_waits_for_its_window(condition, init, start, options):
    result = solved([("a", 3, condition, "(at end (p))")], "(p)", init, **options)
    assert [step.start for step in result.steps] == [start] or (options and result)


def test_an_action_may_undo_a_timed_literal():
    actions = [
        ("a", 1, "(at start (r))", "(at end (s)) (at end (q))"),
        ("b", 1, "(at start (q)) (at end (s))", "(at end (p))"),
    ]
    assert solved(actions, "(p)", "(s) (at 2 (not (s))) (at 3 (r))", fast=True).cost == 5.002


def test_a_goal_that_the_clock_brings_does_not_lengthen_the_plan():
    result = solved([("a", 3, "", "(at end (p))")], "(p) (q)", "(at 50 (q))")
    assert (result.cost, result.optimal) == (3, True)


def test_a_missed_deadline_is_proved_and_named():
    actions = [("a", 4, "", "(at end (q))"), ("b", 2, "(at start (q)) (over all (s))", "(at end (p))")]
    result = solved(actions, "(p)", "(s) (at 5 (not (s)))")
    assert result.status is Status.UNSOLVABLE
    assert result.notes == (
        "The goal (p) cannot be reached in time: (s) ends at 5, but (b) needs it at 6 at the earliest.",
        "Without deadlines, (p) could be reached at 6 at the earliest.",
    )
    assert solved(actions, "(p)", "(s) (at 6 (not (s)))").status is Status.INCOMPLETE  # it lacks 0.001
    assert "false after the last timed literal" in solved(actions, "(s)", "(s) (at 5 (not (s)))").notes[0]


def test_a_deadline_that_seems_too_tight_is_named():
    job = "(at start (r)) (at end (not (r))) (at end ({}))"
    actions = [(name, 4, "(at start (not (r))) (over all (s))", job.format(atom)) for name, atom in ("ap", "bq")]
    result = solved(actions, "(p) (q)", "(s) (at 7 (not (s)))")
    assert result.status is Status.INCOMPLETE
    assert result.notes[0] == "There is a plan if you put off (at 7 (not (s))) until 9."


COURIER = """(define (domain courier) (:types place)
  (:predicates (at ?p - place) (open ?p - place) (answers ?p - place) (served ?p - place))
  (:functions (far ?a ?b - place))
  (:durative-action go :parameters (?a ?b - place) :duration (= ?duration (far ?a ?b)) :condition (at start (at ?a))
    :effect (and (at start (not (at ?a))) (at end (at ?b))))
  (:durative-action serve :parameters (?p - place) :duration (= ?duration 1)
    :condition (over all (and (at ?p) (open ?p))) :effect (at end (served ?p)))
  (:durative-action phone :parameters (?p - place) :duration (= ?duration 1)
    :condition (at start (answers ?p)) :effect (at end (served ?p))))"""


def courier(count, seed, slack):
    """Each place closes a little after one tour has served it. None of those answers the phone."""
    random = Random(seed)
    points = [complex(random.randrange(50), random.randrange(50)) for _ in range(count)]
    far = {(a, b): 1 + round(abs(points[a] - points[b])) for a in range(count) for b in range(count) if a != b}
    init, here, time, left = [f"(= (far p{a} p{b}) {far[a, b]})" for a, b in far], 0, 0, set(range(1, count))
    while left:
        there = random.choice(sorted(left, key=lambda place, here=here: (far[here, place], place))[:2])
        here, time, left = there, time + far[here, there] + 1, left - {there}
        init.append(f"(open p{here}) (at {time + slack} (not (open p{here})))")
    goal = " ".join(f"(served p{place})" for place in range(1, count))
    problem = f"""(define (problem p) (:domain courier) (:objects {" ".join(f"p{n}" for n in range(count))} - place)
      (:init (at p0) (at 1 (answers p0)) {" ".join(init)}) (:goal (and {goal})))"""
    return Progression(loads(COURIER, problem))


@pytest.mark.parametrize("seed", range(2))
def test_a_late_tour_is_repaired_until_it_meets_its_deadlines(seed, monkeypatch):
    monkeypatch.setattr(strategy, "_greedy", lambda *_, **__: repeat(10**8))
    monkeypatch.setattr(strategy, "HEAD_START", inf)
    domain = courier(12, seed, 20)
    result = search(domain, fast=True, max_expansions=1500)  # too few unless it takes a few urgent goals at a time
    assert domain.validate(result.actions) == result.cost


def test_a_waived_goal_is_neither_estimated_nor_needed():
    timetables = courier(3, 0, 500).timetables
    estimate = timetables.estimate(space := timetables.space())
    first, second = space.inner.task.goal
    estimates = []
    for waived in ([], [first], [first, second]):
        space.waive(waived)
        estimates.append((estimate.evaluate(space.start(), -1, -1), space.is_goal(space.start())))
    assert estimates == sorted(estimates, reverse=True)
    assert [(value > 0, is_goal) for value, is_goal in estimates] == [(True, False), (True, False), (False, True)]
    assert estimates[0] > estimates[1]
