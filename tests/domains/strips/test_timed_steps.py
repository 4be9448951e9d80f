"""Durative steps at the edges: without a duration, an agent, or a true invariant, or that must overlap."""

import pytest

from plansearch import Status, search
from plansearch.domains.strips import Progression, loads
from plansearch.domains.strips.timed_states.playback import TimedStates
from tests.domains.strips.durative import solved, texts


def test_a_false_static_invariant_is_a_proof_though_the_duration_is_computed():
    actions = [("a", "(= ?duration (/ (+ 6 (x)) 2))", "(over all (s))", "(at end (p))")]
    assert solved(actions, "(p)", explain=False).status is Status.UNSOLVABLE
    instant = [("a", "(= ?duration (/ (x) 2))", *actions[0][2:])]
    assert solved(instant, "(p)", explain=False).status is Status.INCOMPLETE


def test_a_running_step_whose_invariant_is_gone_is_named():
    domain = Progression(loads(*texts([("a", 3, "(over all (s))", "(at end (p))")], "(p)", "(s)")))
    result = search(domain, start=search(domain).state_at(1) - {"(S)"}, explain=False)
    assert not result
    assert "The running (a) needs (s) over all, which is false" in result.notes[0]


def test_the_chart_of_one_unnamed_agent_takes_no_place_for_a_row():
    drive = "(:durative-action drive :parameters (?a ?b - place) :duration (= ?duration 1) :condition () :effect ())"
    rest = "(:durative-action rest :parameters (?a - place) :duration (= ?duration 1) :condition () :effect ())"
    domain = f"(define (domain d) (:types place) (:predicates (dock ?p - place)) {drive} {rest})"
    problem = "(define (problem p) (:domain d) (:objects a b c - place) (:init (dock a)) (:goal (dock a)))"
    plan = ["0: (rest a) [1]", "2: (drive a b) [1]", "4: (drive b c) [1]", "6: (drive c a) [1]"]
    assert {bar.row for bar in Progression(loads(domain, problem)).timeline(plan)} == {""}


@pytest.mark.parametrize("options", [{}, {"fast": True}, {"strategy": "a*"}])
@pytest.mark.parametrize(("far", "init"), [("(far ?a ?b)", ""), ("(/ 4 (far ?a ?b))", "(= (far a a) 0)")])
def test_a_split_step_whose_duration_is_undefined_is_left_out(far, init, options):
    domain = f"""(define (domain d) (:predicates (at ?p) (moving) (shot)) (:functions (far ?a ?b) (light))
      (:durative-action go :parameters (?a ?b) :duration (= ?duration {far}) :condition (at start (at ?a))
        :effect (and (at start (not (at ?a))) (at start (moving)) (at end (not (moving))) (at end (at ?b))))
      (:durative-action film :parameters () :duration (= ?duration 1)
        :condition (and (at start (> (light) 0)) (over all (moving))) :effect (at end (shot))))"""
    problem = f"""(define (problem p) (:domain d) (:objects a b) (:metric minimize (total-time))
      (:init (at a) (= (far a b) 2) {init} (= (light) 1) (at 9 (= (light) 0))) (:goal (and (at b) (shot))))"""
    assert search(Progression(loads(domain, problem)), **options).cost == 2


def test_overlap_is_soon_tried_beside_a_small_search_that_never_ends():
    outer = ("outer", 2, "(at start (s))", "(at end (increase (x) 1))")
    inner = ("inner", 1, "", "(at start (not (s))) (at start (assign (x) 1)) (at end (p))")
    assert solved([outer, inner], "(p) (= (x) 2)", "(s)", fast=True, max_expansions=200_000).cost == 2


@pytest.mark.parametrize("effect", ["(decrease (x) (* #t 1))", "(at end (increase (x) ?duration))"])
def test_a_step_that_takes_no_time_starts_before_it_ends(effect):
    task = loads(*texts([("a", "(= ?duration (y))", "", f"(at start (p)) (at end (q)) {effect}")], "(q) (= (x) 0)"))
    before, after = TimedStates(task, (), ["0.000: (a) [0.000]"])
    assert (("p",) in before, ("p",) in after, ("q",) in after, after.running) == (False, True, True, {})
