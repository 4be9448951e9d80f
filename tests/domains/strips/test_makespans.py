"""Short makespans, other metrics with time, and their bounds."""

from random import Random

import pytest

from plansearch import search
from plansearch.domains.strips import Progression, loads
from tests.domains.strips.durative import solved

SHOP = """(define (domain shop) (:types step tool)
  (:predicates (ready ?s - step) (then ?s ?n - step) (uses ?s - step ?t - tool) (free ?t - tool))
  (:functions (mins ?s - step))
  (:durative-action work :parameters (?s ?n - step ?t - tool) :duration (= ?duration (mins ?s))
    :condition (at start (and (ready ?s) (then ?s ?n) (uses ?s ?t) (free ?t)))
    :effect (and (at start (not (ready ?s))) (at start (not (free ?t))) (at end (free ?t)) (at end (ready ?n)))))"""


def shop(jobs):
    """Each job is a list of tools and minutes."""
    steps = " ".join(f"j{j}s{s}" for j, job in enumerate(jobs) for s in range(len(job) + 1))
    tools = sorted({f"t{tool}" for job in jobs for tool, _ in job})
    init = [f"(free {tool})" for tool in tools] + [f"(ready j{j}s0)" for j in range(len(jobs))]
    for j, job in enumerate(jobs):
        for s, (tool, mins) in enumerate(job):
            init.append(f"(then j{j}s{s} j{j}s{s + 1}) (uses j{j}s{s} t{tool}) (= (mins j{j}s{s}) {mins})")
    goal = " ".join(f"(ready j{j}s{len(job)})" for j, job in enumerate(jobs))
    problem = f"(:objects {steps} - step {' '.join(tools)} - tool) (:init {' '.join(init)}) (:goal (and {goal}))"
    return Progression(loads(SHOP, f"(define (problem p) {problem})"))


def shortest_schedule(jobs, job_times, tool_times):
    """By trying every order."""
    ends = []
    for j, job in enumerate(jobs):
        if job:
            tool, mins = job[0]
            end = max(job_times.get(j, 0), tool_times.get(tool, 0)) + mins
            rest = [*jobs[:j], job[1:], *jobs[j + 1 :]]
            ends.append(shortest_schedule(rest, {**job_times, j: end}, {**tool_times, tool: end}))
    return min(ends, default=max(job_times.values(), default=0))


@pytest.mark.parametrize("seed", range(3))
def test_a_small_shop_gets_its_shortest_schedule(seed):
    random = Random(seed)
    jobs = [[(tool, random.randint(1, 9)) for tool in random.sample(range(3), 3)] for _ in range(3)]
    result, best = search(shop(jobs)), shortest_schedule(jobs, {}, {})
    assert result.bound <= best <= result.value < best + 0.01


def test_steps_that_share_a_crew_overlap():
    effect = "(at start (increase (x) 1)) (at end (decrease (x) 1)) (at end ({}))"
    actions = [(name, 4, "(at start (< (x) 2))", effect.format(atom)) for name, atom in zip("abc", "pqr", strict=True)]
    assert solved(actions, "(p) (q) (r)").cost == 8.001


def test_time_is_weighed_against_fees():
    effect = "(at end ({})) (at end (increase (x) {}))"
    actions = [("a", 9, "", effect.format("p", 0)), ("b", 2, "", effect.format("p", 1)), ("c", 9, "", "(at end (q))")]
    metric = "(:metric minimize (+ (total-time) (* 2 (x))))"
    assert [solved(actions, goal, "", metric).value for goal in ("(p)", "(p) (q)")] == [4, 9]


def test_a_bound_has_no_more_decimals_than_a_plan():
    result = solved([("walk", "(= ?duration (/ 20 3))", "", "(at end (p))")], "(p)")
    assert (result.cost, result.bound) == (6.667, 6.666)


def test_a_profit_is_fitted_into_idle_time():
    sell = (
        "sell",
        2,
        "(at start (not (r))) (over all (s))",
        "(at start (r)) (at end (not (r))) (at end (increase (x) 1))",
    )
    actions, metric = [("a", 9, "", "(at end (p))"), sell], "(:metric minimize (- (total-time) (x)))"
    assert solved(actions, "(p)", "(s) (at 20 (not (s)))", metric, time_limit=60, max_expansions=2000).metric == 5


def test_a_makespan_has_its_bound_for_a_lower_bound():
    result = solved([("a", 3, "", "(at end (q))"), ("b", 2, "(at start (q))", "(at end (p))")], "(p)")
    assert (result.cost, result.bound, result.lower_bound) == (5.001, 5, 5)
