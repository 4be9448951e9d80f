"""`plansearch lint strips`: each slip is found at its line, and sound models get no word."""

from pathlib import Path

import pytest
from hypothesis import given, settings

from plansearch.domains.strips import loads
from plansearch.domains.strips.linting import lint
from plansearch.domains.strips.pddl.reader import read_task
from plansearch.domains.strips.testing import tasks
from tests.domains.strips.brute_force import Lifted, state_graph
from tests.domains.strips.durative import texts

EXAMPLES = Path(__file__).parents[3] / "examples" / "pddl"


@pytest.fixture
def findings(cli, tmp_path):
    """Those of an example with pieces of its text replaced, as (file, line, check, message)."""

    def run(*replacements, files=("domain", "problem"), model="courier"):
        for name in files:
            text = (EXAMPLES / model / f"{name}.pddl").read_text()
            for old, new in replacements:
                text = text.replace(old, new, 1)
            (tmp_path / f"{name}.pddl").write_text(text)
        outcome = cli("lint", "strips", *[tmp_path / f"{name}.pddl" for name in files], "--json")
        found = [
            (Path(one["file"]).stem, one["line"], one["check"], one["message"]) for one in outcome.json["findings"]
        ]
        assert outcome.exit_code == bool(found)
        return found

    return run


@pytest.mark.parametrize("model", ["blocks", "courier", "lamps", "logistics", "robots", "tanker"])
@pytest.mark.parametrize("files", [["domain"], ["domain", "problem"]])
def test_sound_models_get_no_finding(cli, model, files):
    outcome = cli("lint", *[EXAMPLES / model / f"{name}.pddl" for name in files])
    assert (outcome.exit_code, outcome.stdout) == (0, "No findings.\n")


@pytest.mark.parametrize("files", [["domain"], ["domain", "problem"]])
@pytest.mark.parametrize(
    ("delete", "line"),
    [("(not (robot-in ?a))", 6), ("(not (lies ?p ?r))", 10), ("(not (hand-free))", 10), ("(not (holding ?p))", 14)],
)
def test_each_forgotten_delete_is_found(findings, delete, line, files):
    found = findings((delete, ""), files=files)
    assert [one[:3] for one in found if delete in one[3]] == [("domain", line, "forgotten-delete")]
    assert len(found) == 1 or files == ["domain"]


def test_actions_that_cannot_be_reached_say_what_they_lack(findings):
    grab, release = findings(("dock) (hand-free)", "dock)"))
    assert grab[1:3] == (10, "never-applies")
    assert grab[3] == "grab can never apply in this problem: (grab p1 dock), for one, lacks (hand-free)"
    assert release[1:3] == (14, "never-applies")


def test_preconditions_that_exclude_each_other_are_found(findings):
    (found,) = findings(("(robot-in ?r) (holding ?p))", "(robot-in ?r) (holding ?p) (hand-free))"))
    assert found[3].endswith("needs (holding p1) and (hand-free), which never hold together")
    (found,) = findings(("(door ?a ?b))", "(door ?a ?b) (not (door ?a ?b)))"), files=["domain"])
    assert found[3] == "go can never apply: it needs both (door ?a ?b) and (not (door ?a ?b))"


def test_what_is_unset_unread_or_unused_is_found(findings):
    found = findings(
        ("(hand-free))", "(hand-free) (tired) (open) (spare))"),
        ("(?a ?b - room)", "(?a ?b ?c - room)"),
        ("(robot-in ?b)", "(robot-in ?b) (when (open) (tired))"),
        ("p2 - parcel", "p2 p3 - parcel"),
    )
    assert [one[:3] for one in found] == [
        ("domain", 5, "never-set"),
        ("domain", 5, "unused-predicate"),
        ("domain", 5, "never-read"),
        ("domain", 7, "unused-parameter"),
        ("problem", 2, "unused-object"),
    ]


def test_numbers_that_are_unset_unread_or_out_of_reach_are_found(findings):
    (found,) = findings(("(>= (load) 1)", "(>= (load) 5)"), model="tanker")
    assert found[3] == "pour can never apply in this problem: (pour north), for one, lacks (>= (load) 5)"
    found = findings(("(= (capacity) 3)", ""), ("(:functions", "(:functions (spare)"), model="tanker")
    assert [one[2] for one in found] == ["never-read", "never-set", "never-applies", "never-applies"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("(at start (not (in ?r ?a)))", "", [(9, "forgotten-delete")]),
        ("(at start (not (holds ?r ?p)))", "", [(21, "forgotten-delete")]),
        ("(at end (holds ?r ?p))", "", [(6, "never-set"), (21, "never-applies")]),
        ("(?r - robot ?a ?b - room)", "(?r - robot ?a ?b ?c - room)", [(10, "unused-parameter")]),
        ("(at start (free ?r))", "(at start (free ?r)) (at start (not (free ?r)))", [(15, "never-applies")]),
        ("(at start (free ?r))", "(at start (free ?r)) (at end (not (free ?r)))", []),
        ("tea mail -", "tea mail cake -", [(3, "unused-object")]),
    ],
)
def test_slips_in_durative_actions_are_found(findings, old, new, expected):
    assert [one[1:3] for one in findings((old, new), model="robots")] == expected


ROADS = """(define (domain d) (:predicates (at ?x) (road ?x ?y)) (:functions (length ?x ?y) (fuel)) {})"""
DRIVE = """(:action drive :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b) {})
  :effect (and (not (at ?a)) (at ?b) {}))"""
SLOW_DRIVE = """(:durative-action drive :parameters (?a ?b) :duration (= ?duration (length ?a ?b))
  :condition (at start (and (at ?a) (road ?a ?b))) :effect (and (at start (not (at ?a))) (at end (at ?b))))"""


def unset(actions, init):
    init += " (at x) (road x y) (road y z) (= (length x y) 1)"
    problem = read_task(ROADS.format(actions), f"(define (problem p) (:objects x y z) (:init {init}) (:goal (at z)))")
    return [one.message for one in lint(problem.domain, problem) if one.check == "never-set"]


@pytest.mark.parametrize(
    "action",
    [
        DRIVE.format("(< (length ?a ?b) 9)", ""),
        DRIVE.format("(forall (?c) (imply (road ?a ?c) (< (length ?a ?c) 9)))", ""),
        DRIVE.format("", "(increase (total-cost) (length ?a ?b))"),
        DRIVE.format("", "(oneof () (decrease (fuel) (length ?a ?b)))"),
        SLOW_DRIVE,
    ],
)
@pytest.mark.parametrize("detour", ["", "(road x z) (= (length x z) 5)"])
def test_a_value_that_a_step_would_read_is_missed(action, detour):
    assert unset(action, detour) == ["the function length is needed, but :init gives no value to (length y z)"]
    assert unset(action, "(= (length y z) 1) (road y y)" if "forall" not in action else "(= (length y z) 1)") == []


def test_a_value_that_is_assigned_too_late_is_missed():
    fill = "(:action fill :precondition {} :effect (assign (fuel) 3))"
    drive = DRIVE.format("(> (fuel) 0)", "(decrease (fuel) 1)")
    assert "no value is given in :init to (fuel)" in unset(drive + fill.format("(at y)"), "(= (length y z) 9)")[0]
    assert unset(drive + fill.format("(at x)"), "") == []


def test_each_outcome_of_an_uncertain_action_counts(findings):
    slip = "(oneof (and (not (robot-in ?a)) (robot-in ?b)) (and))"
    assert findings(("(and (not (robot-in ?a)) (robot-in ?b))", slip)) == []
    assert findings(("(holding ?p) (not (lies ?p ?r))", "(oneof (and (holding ?p) (not (lies ?p ?r))) ())")) == []
    found = findings(("(and (not (robot-in ?a)) (robot-in ?b))", slip), ("dock) (hand-free)", "dock)"))
    assert [one[1:3] for one in found] == [(10, "never-applies"), (14, "never-applies")]


def test_bad_input_is_refused(cli):
    assert "takes DOMAIN.pddl [PROBLEM.pddl]" in cli("lint", "strips").stderr
    assert "has no lint" in cli("lint", "grid", "map.txt").stderr
    assert cli("lint", "strips", EXAMPLES / "courier" / "problem.pddl").exit_code == 2


@settings(max_examples=20)
@given(tasks(adl=True))
def test_an_action_that_never_applies_is_in_no_path(task):
    problem = task.problem
    idle = {one.message.split()[0] for one in lint(problem.domain, problem) if one.check == "never-applies"}
    assert idle.isdisjoint(name.strip("()").split()[0] for *_, name in state_graph(Lifted(problem)).edges)


def test_a_durative_action_that_defeats_itself_never_applies():
    actions = [("rash", 1, "(over all (p))", "(at start (not (p))) (at end (q))")]
    found = lint(loads(*texts(actions, "(q)", "(p)")).problem.domain)
    assert [one.message for one in found if one.check == "never-applies"] == [
        "rash can never apply: it needs (p) over all, but its own start makes that false"
    ]


def test_facts_that_the_goal_wants_together_lack_no_delete(cli, tmp_path):
    (tmp_path / "d.pddl").write_text("""(define (domain d) (:predicates (done ?s) (after ?s ?t))
      (:action do :parameters (?s ?t) :precondition (and (after ?s ?t) (done ?t)) :effect (done ?s)))""")
    (tmp_path / "p.pddl").write_text("""(define (problem p) (:domain d) (:objects begin cut weld)
      (:init (done begin) (after cut begin) (after weld begin)) (:goal (and (done cut) (done weld))))""")
    assert cli("lint", tmp_path / "d.pddl", tmp_path / "p.pddl").stdout == "No findings.\n"
