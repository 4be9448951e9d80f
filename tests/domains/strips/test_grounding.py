"""What the grounder and the simplifier keep, drop and make."""

import gc
from pathlib import Path

import pytest

from plansearch import search
from plansearch.domains.strips import Progression
from plansearch.domains.strips.grounding import grounder
from plansearch.domains.strips.reader import load, loads
from plansearch.domains.strips.simplifying.relevance import simplify
from plansearch.domains.strips.task.ground import UNREACHABLE
from plansearch.domains.strips.validator.sequential import validate
from plansearch.engine.limits.budget import Budget, LimitReached
from tests.domains.strips.brute_force import Ground, best_plan

EXAMPLES = Path(__file__).parents[3] / "examples" / "pddl"


def example(name):
    return load(EXAMPLES / name / "domain.pddl", EXAMPLES / name / "problem.pddl")


def task_of(predicates, body, initial, goal, objects=3):
    names = " ".join(f"o{number}" for number in range(objects))
    return loads(
        f"(define (domain d) (:constants {names}) (:predicates {predicates}) {body})",
        f"(define (problem p) (:domain d) (:init {initial}) (:goal {goal}))",
    )


def names(task):
    return [operator.name for operator in task.operators]


def test_the_textbook_task_stays_whole_until_it_is_simplified():
    task = example("textbook")
    assert task.atoms == (("p",), ("q",), ("r",), ("s",), ("m",))
    assert names(task) == ["(o1)", "(o2)", "(o3)", "(o4)", "(o5)"]
    simple = simplify(task)
    assert (simple.atoms, simple.static_facts) == ((("r",), ("s",)), {("p",), ("q",)})
    assert names(simple) == ["(o1)", "(o2)"]


def test_static_predicates_are_compiled_away_and_costs_looked_up():
    task = example("logistics")
    assert {atom[0] for atom in task.atoms} == {"at", "in"}
    assert ("road", "depot", "market") in task.static_facts
    costs = {operator.name: operator.cost for operator in task.operators}
    assert (costs["(drive van market harbour)"], costs["(fly jet north south)"]) == (60, 20)
    assert "(fly jet north north)" not in costs


@pytest.mark.parametrize(
    "precondition",
    [
        "(and (at ?a) (link ?a ?b) (link ?b ?c) (link ?c ?d))",
        "(and (at ?a) (link ?a ?b) (or (link ?b ?c) (and (link ?c ?b) (at ?d) (= ?a ?d) (= ?b ?d))) (link ?c ?d))",
        "(and (exists (?x) (and (at ?x) (= ?x ?a))) (not (imply (link ?a ?b) (not (link ?b ?c)))) (link ?c ?d))",
    ],
)
def test_joins_never_try_the_product_of_all_objects(precondition):
    links = " ".join(f"(link o{number} o{number + 1})" for number in range(600))
    action = f"(:action hop :parameters (?d ?b ?c ?a) :precondition {precondition} :effect (at ?d))"
    task = task_of("(at ?x) (link ?x ?y)", action, f"(at o0) {links}", "(at o600)", 601)
    assert names(task) == [f"(hop o{a + 3} o{a + 1} o{a + 2} o{a})" for a in range(0, 600, 3)]


SWITCHES = "(:action left :parameters (?x) :effect (l ?x)) (:action right :parameters (?x) :effect (r ?x))"


def test_a_small_disjunction_becomes_operators_of_one_name():
    finish = "(:action finish :precondition (forall (?x) (or (l ?x) (r ?x))) :effect (done))"
    task = task_of("(l ?x) (r ?x) (done)", SWITCHES + finish, "", "(done)", 3)
    assert names(task).count("(finish)") == 8
    assert not task.axioms


def test_a_large_conjunction_of_disjunctions_grows_linearly():
    finish = "(:action finish :precondition (forall (?x) (or (l ?x) (r ?x))) :effect (done))"
    task = task_of("(l ?x) (r ?x) (done)", SWITCHES + finish, "", "(done)", 200)
    assert (names(task).count("(finish)"), len(task.axioms)) == (1, 400)
    assert task.has_helper_atoms
    assert not task.has_derived_predicates


def test_a_wide_disjunction_gets_one_helper():
    finish = "(:action finish :precondition (exists (?x) (l ?x)) :effect (done))"
    task = task_of("(l ?x) (r ?x) (done)", SWITCHES + finish, "", "(done)", 200)
    assert (names(task).count("(finish)"), len(task.atoms) - task.first_helper) == (1, 1)


def test_effects_whose_conditions_decide_nothing_are_plain():
    effect = "(forall (?x) (and (when (wet ?x) (not (wet ?x))) (when (big ?x) (dry ?x))))"
    task = task_of("(wet ?x) (big ?x) (dry ?x)", f"(:action sun :effect {effect})", "(wet o0) (big o1)", "(dry o1)")
    assert not task.has_conditional_effects
    assert best_plan(Ground(task)) == (1, ["(sun)"])


def test_a_derived_predicate_of_static_facts_simplifies_to_plain_strips():
    body = """(:derived (path ?x ?y) (or (link ?x ?y) (exists (?z) (and (link ?x ?z) (path ?z ?y)))))
      (:action go :parameters (?x ?y) :precondition (and (at ?x) (path ?x ?y) (not (path ?y ?x))) :effect (at ?y))"""
    task = simplify(task_of("(at ?x) (link ?x ?y) (path ?x ?y)", body, "(at o0) (link o0 o1) (link o1 o2)", "(at o2)"))
    assert not task.axioms
    assert best_plan(Ground(task)) == (1, ["(go o0 o2)"])


@pytest.mark.parametrize("goal", ["(done)", "(= o0 o1)", "(or)", "(and (l o0) (not (l o0)))"])
def test_a_goal_out_of_reach_is_marked(goal):
    task = task_of("(l ?x) (r ?x) (done)", SWITCHES, "", goal)
    assert task.unsolvable
    assert [task.atoms[literal >> 1] for literal in task.goal] == [UNREACHABLE]
    assert best_plan(Ground(task)) == (None, None)
    assert simplify(task).unsolvable


def test_simplifying_sees_that_an_atom_is_never_deleted():
    assert simplify(task_of("(l ?x) (r ?x)", SWITCHES, "(l o0)", "(not (l o0))")).unsolvable


@pytest.mark.parametrize(("seconds", "megabytes", "status"), [(0.05, None, "time-limit"), (None, 1, "memory-limit")])
@pytest.mark.parametrize(
    "action",
    [
        ":parameters (?a ?b ?c ?d ?e ?f) :effect (done)",
        ":effect (forall (?a ?b ?c ?d ?e ?f) (done))",
        ":precondition (forall (?a ?b ?c ?d ?e) (or (= ?a ?b) (= ?b ?c) (= ?c ?d) (= ?d ?e) (done))) :effect (done)",
    ],
)
def test_limits_stop_a_grounding_that_would_never_end(action, seconds, megabytes, status):
    with pytest.raises(LimitReached, match=status), Budget(seconds, megabytes):
        task_of("(done)", f"(:action wide {action})", "", "(done)", 60)
    assert gc.isenabled()


def test_a_universal_delete_does_not_try_every_tuple_of_objects():
    domain = """(define (domain d) (:predicates (link ?a ?b ?c ?d) (mark ?a ?b ?c ?d))
      (:action reset :effect (forall (?a ?b ?c ?d) (and (not (link ?a ?b ?c ?d)) (not (mark ?d ?c ?b ?a))))))"""
    objects = " ".join(f"o{number}" for number in range(200))
    problem = f"(define (problem p) (:objects {objects}) (:init (link o1 o2 o3 o4) (mark o5 o6 o7 o8))"
    task = loads(domain, f"{problem} (:goal (not (mark o5 o6 o7 o8))))")
    assert validate(task.problem, ["(reset)"]) == 1
    assert [task.atoms[atom][0] for atom in task.operators[0].deletes] == ["link", "mark"]


def test_an_undefined_cost_stops_an_action_without_a_metric_too():
    task = loads(
        "(define (domain d) (:predicates (p ?x)) (:functions (total-cost) (fee ?x))"
        " (:action pay :parameters (?x) :effect (and (p ?x) (increase (total-cost) (fee ?x)))))",
        "(define (problem p) (:domain d) (:objects a b) (:init (= (fee a) 5)) (:goal (p a)))",
    )
    assert [(operator.name, operator.cost) for operator in task.operators] == [("(pay a)", 1)]


def test_independent_parts_of_an_exists_are_grounded_apart():
    both = "(:action go :precondition (exists (?a ?b ?c) (and (l ?a) (r ?b) (l ?c))) :effect (done))"
    task = task_of("(l ?x) (r ?x) (done)", SWITCHES + both, "", "(done)", 20)
    assert len(task.axioms) == 2 * 20


def test_a_huge_task_is_grounded_from_its_goal_and_whole_only_on_demand(monkeypatch):
    monkeypatch.setattr(grounder, "MAX_ROWS", 50)
    link = "(:action link :parameters (?a ?b ?c) :effect (and (next ?a ?b) (seen ?c)))"
    task = task_of("(next ?a ?b) (seen ?a)", link, "", "(next o0 o1)", 5)
    assert (task.partial, len(task.operators)) == (True, 1)
    domain = Progression(task)
    assert ("next", "o0", "o1") in search(domain).states[-1]
    assert len(domain.operators) == len(list(domain.successors(domain.initial_state()))) == 125
    assert search(domain, goal=["next o3 o2", "seen o4"]).actions == ["(link o3 o2 o4)"]
    assert search(domain, goal=lambda state: ("next", "o3", "o2") in state).cost == 1
