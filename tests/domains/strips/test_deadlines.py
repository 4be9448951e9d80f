"""Short makespans, timed changes and continuous effects in the search."""

from itertools import repeat
from math import inf
from random import Random

import pytest

from plansearch import Status, search
from plansearch.domains.strips import Progression, loads
from plansearch.domains.strips.temporal import strategy
from plansearch.domains.strips.timed_states.playback import TimedStates
from tests.domains.strips.durative import texts


def solved(*arguments, **options):
    return search(Progression(loads(*texts(*arguments))), **options)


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


def test_a_bound_has_no_more_decimals_than_a_plan():
    result = solved([("walk", "(= ?duration (/ 20 3))", "", "(at end (p))")], "(p)")
    assert (result.cost, result.bound) == (6.667, 6.666)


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


def test_a_deadline_that_seems_too_tight_is_named():
    job = "(at start (r)) (at end (not (r))) (at end ({}))"
    actions = [(name, 4, "(at start (not (r))) (over all (s))", job.format(atom)) for name, atom in ("ap", "bq")]
    result = solved(actions, "(p) (q)", "(s) (at 7 (not (s)))")
    assert result.status is Status.INCOMPLETE
    assert result.notes[0] == "There is a plan if you put off (at 7 (not (s))) until 9."


def test_a_profit_is_fitted_into_idle_time():
    sell = (
        "sell",
        2,
        "(at start (not (r))) (over all (s))",
        "(at start (r)) (at end (not (r))) (at end (increase (x) 1))",
    )
    actions, metric = [("a", 9, "", "(at end (p))"), sell], "(:metric minimize (- (total-time) (x)))"
    assert solved(actions, "(p)", "(s) (at 20 (not (s)))", metric, time_limit=60, max_expansions=2000).metric == 5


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


def test_a_makespan_has_its_bound_for_a_lower_bound():
    result = solved([("a", 3, "", "(at end (q))"), ("b", 2, "(at start (q))", "(at end (p))")], "(p)")
    assert (result.cost, result.bound, result.lower_bound) == (5.001, 5, 5)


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


def test_the_chart_of_one_unnamed_agent_takes_no_place_for_a_row():
    drive = "(:durative-action drive :parameters (?a ?b - place) :duration (= ?duration 1) :condition () :effect ())"
    rest = "(:durative-action rest :parameters (?a - place) :duration (= ?duration 1) :condition () :effect ())"
    domain = f"(define (domain d) (:types place) (:predicates (dock ?p - place)) {drive} {rest})"
    problem = "(define (problem p) (:domain d) (:objects a b c - place) (:init (dock a)) (:goal (dock a)))"
    plan = ["0: (rest a) [1]", "2: (drive a b) [1]", "4: (drive b c) [1]", "6: (drive c a) [1]"]
    assert {bar.row for bar in Progression(loads(domain, problem)).timeline(plan)} == {""}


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
