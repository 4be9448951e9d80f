"""Durative actions: reading, validating, planning and scheduling."""

import pickle
import re
from pathlib import Path

import pytest

from plansearch import InputError, InvalidPlan, Planner, Status, costs_to_go, distances, optimal_plans, plans, search
from plansearch.domains.strips import Progression, Regression, load, loads, validate
from plansearch.domains.strips.grounding.temporal.grounder import ground_temporal
from plansearch.domains.strips.pddl.reader import read_task
from plansearch.domains.strips.pddl.writer import domain_text, problem_text
from tests.domains.strips.durative import CELLAR, cellar, random_texts, texts

ROBOTS = [Path(__file__).parents[3] / "examples/pddl/robots" / name for name in ("domain.pddl", "problem.pddl")]


def solved(*arguments, **options):
    return search(Progression(loads(*texts(*arguments))), **options)


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ("0: (strike m0) [5]|3.001: (mend f0 m0) [2]", "over all condition (light m0) is false after time 5"),
        ("1: (strike m0) [5]|0: (mend f0 m0) [2]", "step 2, 0: (mend f0 m0) [2]: the over all condition"),
        ("0: (strike m0) [5]|0: (mend f0 m0) [2]|1: (mend f0 m0) [2]", "at start condition (free) is false"),
        ("0: (strike m0) [5.01]", "its duration must be 5, not 5.01"),
        ("0: (strike m0) [5.001]", "its duration must be 5, not 5.001"),
        ("(strike m0)", "needs a time and a duration"),
        ("0: (strike m0) [5]", "the goal (mended f0) is false"),
    ],
)
def test_a_faulty_timed_plan_is_named(plan, message):
    with pytest.raises(InvalidPlan, match=re.escape(message)):
        validate(read_task(*cellar(1, 1)), plan.split("|"))


def test_an_invariant_need_not_hold_at_the_two_ends():
    plan = ["3: (mend f0 m0) [2]", "0: (mend f1 m0) [2]", "0: (strike m0) [5]"]
    assert validate(read_task(*cellar(1, 2)), plan) == 5


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("(at start (free))", "(free)", "say when (free) must hold"),
        ("(at end (free))", "(over all (free))", "takes effect: (at start ...) or (at end ...)"),
        ("(at start (free))", "(at start (free) (free))", "put (and ...) around several"),
        ("(at start (free))", "(at start (fre))", "did you mean free?"),
        (":duration (= ?duration 5)", "", "has no :duration"),
        ("(= ?duration 5)", "5", "expected (= ?duration EXPRESSION)"),
        ("(= ?duration 5)", "(= ?duration -5)", "a duration cannot be negative"),
        (":condition (at", ":precondition (at", "did you mean :condition?"),
    ],
)
def test_a_slip_in_a_durative_action_is_named(old, new, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        loads(*cellar(1, 1, CELLAR.replace(old, new)))


def test_independent_steps_overlap():
    domain = Progression(load(*ROBOTS))
    result = pickle.loads(pickle.dumps(search(domain)))
    assert (result.cost, result.metric, result.optimal, result.bound) == (10.5, 10.5, False, 8.5)
    assert "2.000: (move hare gate office) [7.500]" in result.actions
    assert (result.states[0], len(result.states)) == (domain.initial_state(), 7)
    assert domain.is_goal(result.states[-1])
    assert repr(result.states) == repr(list(result.states))
    assert max(bar.start + bar.duration for bar in domain.timeline(result.actions)) == 10.5


@pytest.mark.parametrize("options", [{}, {"strategy": "a*"}, {"strategy": "anytime"}, {"heuristic": lambda state: 0}])
def test_actions_that_must_overlap(options):
    result = search(Progression(loads(*cellar(2, 4))), **options)
    assert (len(result.actions), result.optimal) == (6, False)
    assert "no plan costs less" not in " ".join(result.notes)


def test_too_little_time_is_incomplete_and_not_unsolvable():
    result = search(Progression(loads(*cellar(1, 3))))
    assert (result.status, "no proof" in " ".join(result.notes)) == (Status.INCOMPLETE, True)


def test_a_duration_that_was_not_varied_is_named():
    heat = ("heat", "(<= ?duration 9)", "(at start (not (p)))", "(at start (p)) (at end (assign (x) ?duration))")
    result = solved([heat], "(= (* (x) (x)) 4)", explain=False)
    assert (result.status, "durations that heat may have" in result.notes[-1]) == (Status.INCOMPLETE, True)


DELAYED = ("a", 2, "", "(at start (not (p))) (when (and (at start (p)) (at end (s))) (at end (increase (x) 1)))")


@pytest.mark.parametrize("split", ["", "a", "ab"])
def test_an_effect_at_the_end_reads_its_condition_at_the_start(split):
    problem = read_task(*texts([DELAYED, ("b", 1, "", "(at end (p))")], "(= (x) 2)", "(p) (s)"))
    copy = read_task(domain_text(problem.domain), problem_text(problem))
    result = search(Progression(ground_temporal(problem, [frozenset(split)])))
    assert sorted(line.split()[1] for line in result.actions) == ["(a)", "(a)", "(b)"]
    assert validate(copy, result.actions) == result.cost
    assert "<" not in domain_text(problem.domain) + repr(result.states)


@pytest.mark.parametrize(
    ("plan", "init", "total"),
    [
        ("0: (a) [2]", "(p)", 0),
        ("0: (a) [2]|3: (a) [2]", "(p) (s)", 1),
        ("0: (a) [2]|1: (a) [2]", "(p) (s)", 1),
        ("0: (a) [2]|0: (b) [1]|1.5: (a) [2]", "(p) (s)", 2),
    ],
)
def test_each_step_remembers_its_own_start(plan, init, total):
    problem = read_task(*texts([DELAYED, ("b", 1, "", "(at end (p))")], "", init, "(:metric minimize (x))"))
    assert validate(problem, plan.split("|")) == total


def test_no_note_names_what_a_step_remembers():
    result = solved([("a", 1, "", "(when (at start (p)) (at end (q)))")], "(q)")
    assert result.status is Status.UNSOLVABLE
    assert ("lacks (p)" in " ".join(result.notes), "<" in " ".join(result.notes)) == (True, False)


def test_a_goal_that_nothing_gives_is_unsolvable():
    result = solved([("a", 1, "(over all (p))", "(at end (q))")], "(q)")
    assert (result.status, "(q)" in " ".join(result.notes)) == (Status.UNSOLVABLE, True)


def test_an_action_that_breaks_its_own_invariant_is_not_used():
    actions = [("rash", 1, "(over all (p))", "(at start (not (p))) (at end (q))"), ("slow", 9, "", "(at end (q))")]
    result = solved(actions, "(q)", "(p)")
    assert result.actions == ["0.000: (slow) [9.000]"]
    assert "rash on line 1 is never used: it needs (p) over all" in result.notes[0]


SHIFT = """(define (domain shift) (:types worker job)
  (:predicates (fresh) (open) (free ?w - worker) (done ?j - job)) (:functions (hours))
  (:durative-action shift :parameters () :duration (= ?duration (hours)) :condition (at start (fresh))
    :effect (and (at start (not (fresh))) (at start (open)) (at end (not (open)))))
  (:durative-action work :parameters (?w - worker ?j - job) :duration (= ?duration 3)
    :condition (and (at start (free ?w)) (over all (open)))
    :effect (and (at start (not (free ?w))) (at end (free ?w)) (at end (done ?j)))))"""


def shift(workers, jobs, hours):
    objects = f"{' '.join(f'w{n}' for n in range(workers))} - worker {' '.join(f'j{n}' for n in range(jobs))} - job"
    init = f"(fresh) (= (hours) {hours}) " + " ".join(f"(free w{n})" for n in range(workers))
    return loads(
        SHIFT, f"(define (problem p) (:objects {objects}) (:init {init}) (:goal (forall (?j - job) (done ?j))))"
    )


def test_a_timetable_fits_parallel_work_before_a_deadline():
    result = search(Progression(shift(4, 16, 13)), fast=True, max_expansions=2500)
    assert (result.cost, len(result.actions)) == (13, 17)


def test_a_search_that_sees_states_overlaps_steps_and_keeps_the_heuristic():
    seen = []
    result = search(Progression(shift(2, 2, 4)), heuristic=lambda state: seen.append(state) or 0)
    assert result.cost == 4
    assert any(atom[0] == "<running>shift" for state in seen for atom in state)


def test_a_search_without_end_does_not_hold_up_the_next():
    """`count` makes the space endless, and `b` and `c` fit inside `a` only if each runs while the other does."""
    actions = [
        ("count", "(<= ?duration 1)", "", "(at end (increase (x) 1))"),
        ("a", 3, "(at start (not (s)))", "(at start (s)) (at start (p)) (at end (not (p)))"),
        ("b", 2, "(over all (p))", "(at start (increase (y) 1)) (at end (q))"),
        ("c", 2, "(over all (p)) (at start (not (q))) (at end (q)) (at end (>= (x) 0))", "(at end (r))"),
    ]
    assert solved(actions, "(r)", max_expansions=20_000).cost == 3


@pytest.mark.parametrize(
    ("actions", "goal", "cost"),
    [
        (
            [("a", 2, "(at end (q))", "(at start (p)) (at end (r))"), ("b", 1, "(at start (p))", "(at end (q))")],
            "(r)",
            2,
        ),
        ([("a", 3, "", "(at start (p)) (at end (not (p)))"), ("b", 3, "(over all (p))", "(at end (q))")], "(q)", 3),
        (
            [
                ("a", "(<= ?duration 9)", "", "(at start (p)) (at end (not (p)))"),
                ("b", 4, "(over all (p))", "(at end (q))"),
            ],
            "(q)",
            4,
        ),
        (
            [
                ("a", 3, "", "(at start (increase (x) 1)) (at end (decrease (x) 1))"),
                ("b", 2, "(over all (> (x) 0))", "(at end (q))"),
            ],
            "(q)",
            3,
        ),
        (
            [("a", "(= ?duration (/ (- 10 (x)) 3))", "", "(at end (increase (x) (* 3 ?duration)))")],
            "(= (x) 10)",
            3.333333333,
        ),
        ([("a", 0, "(at start (not (p)))", "(at start (p)) (at end (not (p))) (at end (q))")], "(q)", 0.0005),
    ],
    ids=["end needs another", "tight", "stretched", "borrowed number", "computed", "instant"],
)
def test_shapes_of_overlap_and_duration(actions, goal, cost):
    assert solved(actions, goal).cost == pytest.approx(cost)


def test_the_metric_and_max_cost_are_obeyed():
    actions = [
        ("a", 1, "", "(at end (p)) (at end (increase (x) 7))"),
        ("b", 5, "", "(at end (p)) (at end (increase (x) 2))"),
    ]
    assert solved(actions, "(p)").cost == 1
    assert solved(actions, "(p)", "", "(:metric minimize (x))").cost == 2
    both = [("a", 4, "", "(at end (p))"), ("b", 5, "", "(at end (q))")]
    assert [solved(both, "(p) (q)", max_cost=most).cost for most in (5, 4.9)] == [5, None]
    assert solved(both, "(p) (q)", max_cost=4).notes == ("The plans that were found cost more than 4. Others may not.",)
    assert "No plan costs" not in " ".join(solved(both, "(p) (q)", max_cost=6, strategy="uc").notes)


@pytest.mark.parametrize(
    ("metric", "value"),
    [
        ("maximize (x)", 7),
        ("minimize (- (x))", -7),
        ("maximize (- (x) (total-time))", 2),
        ("minimize (+ (total-time) (* 100 (- 7 (x))))", 5),
        ("minimize (+ (total-time) (y))", 6),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_default_looks_for_a_better_metric(metric, value, order):
    effect = "(at start (p)) (at end (increase (x) {})) (at end (increase (y) {}))"
    actions = [
        ("a", 1, "(at start (not (p)))", effect.format(2, 9)),
        ("b", 5, "(at start (not (p)))", effect.format(7, 1)),
    ]
    result = solved(actions[::order], "(p)", "", f"(:metric {metric})")
    assert (result.metric, result.optimal) == (value, False)


def test_a_profit_without_end_is_not_pursued_far():
    result = solved([("a", 1, "", "(at end (p)) (at end (increase (x) 1))")], "(p)", "", "(:metric maximize (x))")
    assert 1 < result.metric <= 201


def test_times_have_a_limit():
    actions = [("a", "(= ?duration (+ 9 (x)))", "", "(at end (p)) (at end (assign (x) (* 100000 ?duration)))")]
    assert 9 < solved(actions, "(p)", "", "(:metric maximize (x))").cost <= 10**15
    with pytest.raises(InputError, match="limit of 1,000,000,000,000,000 on times"):
        solved(actions, "(> (x) 1e40)")


@pytest.mark.parametrize("goal", [["mended f1"], lambda state: ("mended", "f1") in state])
def test_other_ends(goal):
    domain = Progression(loads(*cellar(2, 4)))
    result = Planner(domain).search(start=domain.initial_state() - {("unused", "m0")}, goal=goal)
    assert result.actions == ["0.000: (strike m1) [5.000]", "0.000: (mend f1 m1) [2.000]"]


def test_a_trace_shows_static_facts_once(capsys):
    solved(
        [("a", 1, "(over all (s))", "(at end (p))"), ("b", 1, "(at start (p))", "(at end (q))")],
        "(q)",
        "(s)",
        fast=True,
        verbose=2,
    )
    output = "".join(capsys.readouterr())
    assert (output.count("(s)"), "(p)" in output) == (1, True)


@pytest.mark.parametrize("question", [plans, optimal_plans, distances, costs_to_go, lambda one: Regression(one.task)])
def test_what_cannot_handle_durative_actions_says_so(question):
    with pytest.raises(InputError, match="durative actions"):
        list(question(Progression(load(*ROBOTS))))


def test_random_tasks_get_legal_schedules_under_every_splitting():
    """A search validates its plan, and raises if the order of events cannot be scheduled."""
    outcomes = []
    for seed in range(40):
        task = loads(*random_texts(seed))
        copy = read_task(domain_text(task.problem.domain), problem_text(task.problem))
        first = search(Progression(task), fast=True, max_expansions=200, explain=False)
        split = search(
            Progression(ground_temporal(task.problem, [frozenset("abcd")])),
            ["df", "schedule"][seed % 2],
            max_expansions=200,
        )
        assert not (split and first.status is Status.UNSOLVABLE)
        assert not split or validate(copy, split.actions) == split.cost
        outcomes.append(bool(split))
    assert 8 < sum(outcomes) < 40
