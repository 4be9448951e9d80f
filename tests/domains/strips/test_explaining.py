"""Why there is no plan: the causes are true, the repairs work, and the slip comes first."""

import re
from pathlib import Path

import pytest
from attrs import evolve

from plansearch import Repair, Status, search
from plansearch.domains.strips import Progression, Regression, action, loads, make_task
from plansearch.domains.strips.explaining import explanation, trials
from plansearch.domains.strips.grounding.grounder import ground
from plansearch.engine.limits import budget
from tests.domains.strips.durative import cellar

pytestmark = pytest.mark.usefixtures("only_counted_work")
EXAMPLES = Path(__file__).parents[3] / "examples" / "pddl"


def slipped(old, new="", model="courier"):
    """An example with one piece of its text replaced."""
    texts = [(EXAMPLES / model / f"{name}.pddl").read_text() for name in ("domain", "problem")]
    assert "".join(texts).count(old) == 1
    return loads(*[text.replace(old, new) for text in texts])


def explained(task, direction=Progression):
    result = search(direction(task))
    assert result.status is Status.UNSOLVABLE
    return result


def said(task):
    """The notes and the repairs, whether or not a search could prove the verdict."""
    items = list(explanation.explain(task))
    return [one for one in items if isinstance(one, str)], [one for one in items if isinstance(one, Repair)]


def tiny(actions, init, goal, predicates="(a) (b) (c) (d) (e)"):
    return loads(
        f"(define (domain d) (:predicates {predicates}) {actions})",
        f"(define (problem p) (:domain d) (:objects x y z) (:init {init}) (:goal {goal}))",
    )


@pytest.mark.parametrize("direction", [Progression, Regression])
@pytest.mark.parametrize(
    ("old", "new", "first"),
    [
        ("dock) (hand-free)", "dock)", Repair("init", "(hand-free)")),
        ("(door lab hall)", "", Repair("init", "(door lab hall)")),
        ("(door hall lab)", "", Repair("init", "(door hall lab)")),
        ("(lies p2 dock)", "", Repair("init", "(lies p2 dock)")),
        ("(hand-free) (not (holding", "(not (holding", Repair("effect", "(hand-free)", "release")),
        ("(and (holding ?p) (not", "(and (not", Repair("effect", "(holding ?p)", "grab")),
        ("(robot-in ?b)", "", Repair("effect", "(robot-in ?b)", "go")),
        ("(lies p2 lab)", "(lies p1 hall)", Repair("goal", "(lies p1 hall)")),
    ],
)
def test_the_first_repair_undoes_the_slip(old, new, first, direction):
    assert explained(slipped(old, new), direction).repairs[0] == first


def test_the_chain_leads_from_the_goal_to_the_missing_fact():
    assert explained(slipped("(door hall lab)")).notes[:5] == (
        "The goal (lies p1 lab) on line 5 can never hold. Nor can (lies p2 lab).",
        "(release p1 lab) on line 14 would give it, but lacks (robot-in lab).",
        "(go hall lab) on line 6 would give that, but lacks (door hall lab).",
        "(door hall lab) is not in :init, and no action adds it.",
        "There is a plan if you add (door hall lab) to :init.",
    )


def test_a_long_chain_is_told_by_its_ends():
    steps = [action(f"step {number}", [f"p{number}"], [f"p{number + 1}"]) for number in range(20)]
    result = explained(make_task([], ["p20"], steps))
    assert result.notes[3:5] == (
        "15 steps further back, (p3) is lacking.",
        "(step 2) would give that, but lacks (p2).",
    )
    assert result.repairs[0] == Repair("init", "(p0)")


def test_a_forgotten_delete_is_a_repair():
    result = explained(tiny("(:action use :precondition (a) :effect (b))", "(a)", "(and (b) (not (a)))"))
    assert result.notes[1] == "(a) is in :init, and no action deletes it."
    assert result.repairs[0] == Repair("effect", "(not (a))", "use")


def test_the_chain_passes_through_rules_and_quantifiers():
    model = "(:derived (a) (forall (?o) (imply (wet ?o) (dried ?o)))) (:action dry :parameters (?o) :precondition"
    model += " (near ?o) :effect (dried ?o))"
    result = explained(tiny(model, "(wet x) (wet y) (near x)", "(a)", "(a) (wet ?o) (dried ?o) (near ?o)"))
    assert result.notes[1:4] == (
        "The rule for a on line 1 would give it, but lacks (dried y).",
        "(dry y) on line 1 would give that, but lacks (near y).",
        "(near y) is not in :init, and no action adds it.",
    )


def test_a_recursive_rule_is_followed_to_its_base_case():
    model = "(:derived (live ?n) (or (source ?n) (exists (?m) (and (live ?m) (on ?m ?n)))))"
    model += "(:action close :parameters (?m ?n) :precondition (wire ?m ?n) :effect (on ?m ?n))"
    result = explained(tiny(model, "(wire x y)", "(live y)", "(live ?n) (source ?n) (on ?m ?n) (wire ?m ?n)"))
    assert any(re.fullmatch(r"\(source .\) is not in :init, and no action adds it.", note) for note in result.notes)


def test_the_chain_is_not_led_to_a_repair_that_puts_a_thing_in_two_places():
    notes, repairs = said(
        driven("", "(seen z)", "(:action look :parameters (?p) :precondition (at ?p) :effect (seen ?p))")
    )
    assert repairs[0] == Repair("init", "(at z)")
    assert "(length y z) has no value in :init, and no action assigns one." in notes


def test_preconditions_that_exclude_each_other_are_named():
    actions = "(:action flip :precondition (a) :effect (and (b) (not (a))))"
    actions += "(:action both :precondition (and (a) (b)) :effect (c))"
    assert "needs (a) and (b), which never hold together" in explained(tiny(actions, "(a)", "(c)")).notes[1]


def test_an_action_that_needs_what_it_gives_is_named():
    notes = explained(tiny("(:action fill :precondition (a) :effect (a))", "", "(a)")).notes
    assert notes[1] == "(a) is not in :init; (fill) on line 1 would add it, but itself needs (a)."


def test_a_cost_without_a_value_is_named():
    task = loads(
        """(define (domain d) (:predicates (done)) (:functions (total-cost) (price))
           (:action buy :effect (and (done) (increase (total-cost) (price)))))""",
        "(define (problem p) (:domain d) (:init) (:goal (done)) (:metric minimize (total-cost)))",
    )
    assert explained(task).notes[1] == "(buy) on line 2 would give it, but reads (price), which has no value."


def test_a_conflict_that_no_pair_shows_is_shrunk_by_search():
    actions = """(:action pay :parameters (?coin ?thing) :precondition (has ?coin)
                  :effect (and (bought ?thing) (not (has ?coin)))) (:action look :effect (a))"""
    goal = "(and (bought x) (a) (bought y) (bought z))"
    result = explained(tiny(actions, "(has x) (has y)", goal, "(a) (has ?o) (bought ?o)"))
    assert result.notes[:2] == (
        "The goals (bought x), (bought y) and (bought z) on line 1 can never hold together, "
        "though any fewer of them can.",
        "Once used up, (has x) and (has y) can never come back; those goals could be reached if pay on line 1 did not "
        "delete has.",
    )
    assert result.repairs[0] == Repair("init", "(has z)")


def driven(init, goal="(at z)", more=""):
    """A van that burns fuel on the road from x through y to z."""
    return loads(
        f"""(define (domain d) (:predicates (at ?p) (road ?a ?b) (pump ?p) (seen ?p))
            (:functions (fuel) (length ?a ?b)) (:action drive :parameters (?a ?b)
             :precondition (and (at ?a) (road ?a ?b) (>= (fuel) (length ?a ?b)))
             :effect (and (not (at ?a)) (at ?b) (decrease (fuel) (length ?a ?b)))) {more})""",
        f"""(define (problem p) (:domain d) (:objects x y z)
            (:init (at x) (road x y) (road y z) (= (fuel) 5) (= (length x y) 3) {init}) (:goal {goal}))""",
    )


REFUEL = "(:action refuel :parameters (?p) :precondition (and (at ?p) (pump ?p)) :effect (assign (fuel) 9))"


def test_a_comparison_that_is_never_met_is_named_with_its_values():
    notes, repairs = said(driven("(= (length y z) 7.5)", more=REFUEL))
    assert tuple(notes[1:4]) == (
        "(drive y z) on line 2 would give it, but lacks (>= (fuel) (length y z)).",
        "(fuel) stays between 0 and 5, and (length y z) is 7.5. "
        "(refuel y) on line 4 would change (fuel), but lacks (pump y).",
        "(pump y) is not in :init, and no action adds it.",
    )
    assert [repair.atom for repair in repairs] == ["(pump y)", "(pump ?b)", "(at z)"]
    assert said(driven(""))[0][2] == "(length y z) has no value in :init, and no action assigns one."
    assert said(driven("", "(> (fuel) 5)"))[0][0] == "The goal (> (fuel) 5) on line 2 can never hold."


def test_a_comparison_that_fails_only_in_the_end_is_named_too():
    assert explained(driven("(= (length y z) 3)")).notes[1] == (
        "What stands in the way is (>= (fuel) (length ?a ?b)) in drive on line 3; otherwise that goal could be reached."
    )


def test_a_forgotten_value_is_named_though_an_action_could_assign_it():
    problem = driven("(= (length y z) 1) (pump y)", more=REFUEL).problem
    values = {term: value for term, value in problem.values.items() if term != ("fuel",)}
    assert explained(ground(evolve(problem, values=values))).notes[1] == (
        "No value is given in :init to (fuel); with 3, for example, that goal could be reached."
    )


def test_a_fact_that_a_durative_action_never_gives_back_gets_a_repair_but_no_verdict():
    work = """(:durative-action work :parameters (?o) :duration (= ?duration 1) :condition (at start (free))
               :effect (and (at start (not (free))) (at end (done ?o))))"""
    result = search(Progression(tiny(work, "(free)", "(and (done x) (done y))", "(free) (done ?o)")))
    assert result.status is Status.INCOMPLETE
    assert result.notes[0] == "There is a plan if you add the effect (at end (free)) to work on line 1."
    assert not any("can never" in note for note in result.notes)


def test_a_durative_task_that_has_a_plan_gets_no_repair():
    assert not list(explanation.explain(loads(*cellar(1, 1))))


def test_durative_actions_are_explained_in_their_own_words():
    notes, repairs = said(slipped("(at end (holds ?r ?p))", model="robots"))
    assert notes[1:4] == [
        "(drop hare tea office) on line 21 would give it, but lacks (holds hare tea).",
        "(holds hare tea) is not in :init, and no action adds it.",
        "There is a plan if you add the effect (at end (holds ?r ?p)) to grab on line 15.",
    ]
    assert repairs[0] == Repair("effect", "(holds ?r ?p)", "grab")
    assert explained(slipped("(lies mail gate)", model="robots")).repairs[0].atom.startswith("(lies mail")


def test_what_only_overlap_gives_is_not_said_to_be_lacking():
    actions = """(:durative-action outer :duration (= ?duration 3) :condition (at end (b))
                   :effect (and (at start (a)) (at end (not (a)))))
                 (:durative-action inner :duration (= ?duration 1) :condition (over all (a)) :effect (at end (b)))
                 (:durative-action last :duration (<= ?duration 1) :effect (at end (d))
                   :condition (and (at start (b)) (at start (c)) (at end (not (e))) (at start (< ?duration 1))))"""
    notes, repairs = said(tiny(actions, "", "(and (b) (d))"))
    assert notes[:3] == [
        "The goal (d) on line 1 can never hold.",
        "(last) on line 4 would give it, but lacks (c).",
        "(c) is not in :init, and no action adds it.",
    ]
    assert repairs


def test_a_limit_during_the_explanation_keeps_the_verdict_and_what_was_found(monkeypatch):
    def one_repair(*arguments):
        yield next(confirmed(*arguments))
        raise budget.LimitReached("time-limit")

    confirmed = explanation.confirmed
    monkeypatch.setattr(explanation, "confirmed", one_repair)
    result = explained(slipped("(door hall lab)"))
    assert result.notes[0].startswith("The goal (lies p1 lab)")
    assert result.notes[-3].endswith("lab) is not in :init, and no action adds it.")
    assert result.notes[-1] == "The explanation was cut short."
    assert result.repairs == (Repair("init", "(door hall lab)"),)
    assert search(Progression(loads(*cellar(1, 3)))).status is Status.INCOMPLETE


def test_with_no_time_for_repairs_the_cause_is_still_told(monkeypatch):
    monkeypatch.setattr(explanation, "LEAST_SECONDS", 0)
    notes, repairs = said(slipped("dock) (hand-free)", "dock)"))
    assert "(hand-free)" in notes[-2]
    assert (notes[-1], repairs) == ("The search for repairs ran out of time.", [])


def test_time_spent_waiting_for_the_processor_does_not_count(monkeypatch):
    monkeypatch.setattr(explanation, "LEAST_SECONDS", 1e-9)
    monkeypatch.setattr(trials, "process_time", lambda: 0)
    assert said(slipped("dock) (hand-free)", "dock)"))[1][0] == Repair("init", "(hand-free)")


def test_another_start_is_explained_as_itself():
    domain = Progression(slipped("two-parcels", "same"))
    result = search(domain, start=domain.initial - {("hand-free",)})
    assert result.repairs[0] == Repair("init", "(hand-free)")
