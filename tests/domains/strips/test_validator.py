"""The validator's verdicts, and tasks built in Python."""

import re
from pathlib import Path

import pytest

from plansearch import InputError, InvalidPlan
from plansearch.domains.strips.building import action, make_task
from plansearch.domains.strips.reader import read
from plansearch.domains.strips.validator.sequential import validate
from tests.domains.strips.brute_force import Ground, best_plan

EXAMPLES = Path(__file__).parents[3] / "examples" / "pddl"
DATA = Path(__file__).parent / "data"
SUSSMAN = ["(unstack c a)", "(put-down c)", "(pick-up b)", "(stack b c)", "(pick-up a)", "(stack a b)"]
TO_THE_CELLAR = ["(flip main)", "(walk hall kitchen)", "(flip stairs)", "(flip cooker)", "(walk kitchen cellar)"]


def problem(name):
    folder = EXAMPLES / name if (EXAMPLES / name).exists() else DATA / name
    return read(folder / "domain.pddl", folder / "problem.pddl")


@pytest.mark.parametrize(
    "spelling", ["(unstack c a)", " ( UNSTACK  C\tA ) ; first", "0.000: (unstack c a) [1.000]", "step  0: UNSTACK C A"]
)
def test_a_step_may_be_spelt_as_other_planners_do(spelling):
    assert validate(problem("blocks"), [spelling, *SUSSMAN[1:]]) == 6


def test_derived_facts_come_and_go():
    assert validate(problem("lamps"), TO_THE_CELLAR) == 5


@pytest.mark.parametrize(
    ("name", "plan", "message"),
    [
        ("blocks", SUSSMAN[:1] + SUSSMAN[2:], "step 2, (pick-up b): the precondition (hand-empty) is false"),
        ("blocks", SUSSMAN[:4], "the goal (on a b) is false after the last step, number 4"),
        ("blocks", [], "the goal (on a b) is false and the plan is empty"),
        ("blocks", ["(unstak c a)"], "there is no action unstak; did you mean unstack?"),
        ("blocks", ["(unstack c)"], "does not fit (unstack ?upper ?lower)"),
        ("blocks", ["(unstack c z)"], "there is no object z"),
        ("blocks", ["(unstack c a) (put-down c)"], "expected one action"),
        ("blocks", ["(unstack c a"], "expected one action"),
        ("blocks", ["( )"], "expected one action"),
        ("logistics", ["(drive jet north market)"], "jet is not of type truck"),
        ("logistics", ["(fly jet north north)"], "the precondition (not (= north north)) is false"),
        ("lamps", ["(flip main)", "(flip main)", "(walk hall kitchen)"], "the precondition (lit kitchen) is false"),
        ("lamps", ["(flip stairs)"], "(exists (?r - room) (and (at ?r) (in stairs ?r))) is false"),
        ("lamps", TO_THE_CELLAR[:3] + TO_THE_CELLAR[4:], "the goal (imply (lit kitchen) (at kitchen)) is false"),
        ("undefined-cost-value", ["(sail s t)"], "its cost (fare s t) has no value"),
    ],
)
def test_the_first_fault_is_named(name, plan, message):
    with pytest.raises(InvalidPlan, match=re.escape(message)):
        validate(problem(name), plan)


def test_the_textbook_task_in_python():
    task = make_task(
        initial=["P", "Q"],
        goal=["P", "Q", "R", "S"],
        actions=[
            action("O1", needs=["P"], effects=["R", "not S"]),
            action("O2", needs=["Q"], effects=["S"]),
            action("O3", needs=["P"], effects=["M"]),
            action("O4", needs=["R", "S"], effects=["P", "Q", "R", "S"]),
            action("O5", needs=["R", "S"], effects=["P"]),
        ],
    )
    assert best_plan(Ground(task)) == (2, ["(o1)", "(o2)"])
    assert not task.general_costs
    with pytest.raises(InvalidPlan, match=re.escape("the goal (s) is false")):
        validate(task.problem, ["(o2)", "(o1)"])


def test_schemas_ground_actions_and_costs_in_python():
    task = make_task(
        {("at", "a"), "(road a b)", "road b c"},
        "at c",
        [
            action("walk ?from ?to", ["at ?from", "road ?from ?to"], ["at ?to", "(not (at ?from))"], cost=2),
            action("fly a c", "at a", ["at c", "not at a"], cost=3.5),
        ],
    )
    assert best_plan(Ground(task)) == (3.5, ["(fly a c)"])
    assert validate(task.problem, ["(fly a c)"]) == 3.5
    assert validate(task.problem, ["(walk a b)", "(walk b c)"]) == 4


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: action("go", cost=-1), "not -1"),
        (lambda: action("go", cost=float("nan")), "not nan"),
        (lambda: action("go ?from home"), "all objects, or all different variables"),
        (lambda: action("go ?from", ["at ?form"]), "did you mean ?from?"),
        (lambda: action("go", [3]), "but found 3"),
        (lambda: action("go", ["-p"]), "but found '-p'"),
        (lambda: action("go", "p, q"), "but found 'p, q'"),
        (lambda: action("go", ["or p q"]), "expected a literal"),
        (lambda: action("go", ("at", "home")), "in a list"),
        (lambda: make_task(["p", "not p"], [], []), "both (p) and its negation"),
        (lambda: make_task(["at a"], ["at a b"], []), "differ in their number of arguments"),
        (lambda: make_task([], [], [action("go"), action("GO")]), "2 actions named go"),
        (lambda: make_task([], [], [action("go ?to"), action("go home")]), "an instance of the schema go"),
        (lambda: make_task([], [], ["go"]), "the result of action(...)"),
    ],
)
def test_a_faulty_task_in_python_is_refused(build, message):
    with pytest.raises(InputError, match=re.escape(message)):
        build()
