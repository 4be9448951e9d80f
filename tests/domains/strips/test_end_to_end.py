"""From PDDL to plans: the costs of known cases, and of generated tasks against brute force."""

from pathlib import Path

import pytest
from hypothesis import given, settings

from plansearch import Status, search
from plansearch.domains.strips import Progression, validate
from plansearch.domains.strips.plugin import DIRECTIONS
from plansearch.domains.strips.testing import tasks
from tests.domains.strips.brute_force import Lifted, best_plan, state_graph

pytestmark = pytest.mark.usefixtures("unexplained")

DATA = Path(__file__).parent / "data"
EXAMPLES = Path(__file__).parents[3] / "examples" / "pddl"
STRIPS_COSTS = {
    "add-after-delete": 2,
    "constants-without-objects": 2,
    "cost-from-function": 5,
    "crlf-and-tabs": 1,
    "either-in-parameter": 4,
    "empty-effects": 1,
    "empty-goal": 0,
    "empty-preconditions": 3,
    "equality-with-constant": 2,
    "goal-true-at-start": 0,
    "inequality": 2,
    "missing-requirements": 2,
    "mixed-case": 1,
    "negative-goal": 2,
    "negative-literal-in-init": 1,
    "negative-precondition": 2,
    "no-metric-unit-cost": 1,
    "non-ascii-comments": 1,
    "parameter-not-in-precondition": 2,
    "repeated-variable-in-declaration": 1,
    "same-object-two-parameters": 1,
    "static-goal-true": 1,
    "textbook": 2,
    "tight-spacing-and-comments": 1,
    "type-and-predicate-same-name": 2,
    "type-hierarchy": 3,
    "type-implicit-parent": 2,
    "type-implicit-parent-is-object": 2,
    "undefined-cost-value": 5,
    "utf8-bom": 1,
    "zero-cost-actions": 2,
}
ADL_COSTS = {
    "conditional-effects-simultaneous": 1,
    "derived-recursive": 1,
    "derived-stratified-negation": 2,
    "disjunctive-goal": 1,
    "forall-over-empty-type": 1,
    "forall-when-side-effect": 2,
    "imply-under-quantifiers": 3,
    "or-with-forall": 3,
}
EXAMPLE_COSTS = {"textbook": 2, "blocks": 6, "logistics": 40, "lamps": 5}
CASES = [
    *((DATA / name, cost, way) for name, cost in STRIPS_COSTS.items() for way in DIRECTIONS),
    *((DATA / name, cost, "progression") for name, cost in ADL_COSTS.items()),
    *((EXAMPLES / name, cost, "progression") for name, cost in EXAMPLE_COSTS.items()),
]


@pytest.mark.parametrize(("folder", "cost", "direction"), CASES, ids=lambda value: getattr(value, "name", None))
def test_known_optimal_costs_and_their_plan_files(cli, tmp_path, folder, cost, direction):
    inputs, plan = ("strips", folder / "domain.pddl", folder / "problem.pddl"), tmp_path / "plan"
    result = cli("solve", *inputs, "--direction", direction, "--json", "--plan-file", plan).json
    assert (result["cost"], result["optimal"]) == (cost, True)
    kind = "general" if "(:metric" in inputs[2].read_text().lower() else "unit"
    assert plan.read_text().splitlines() == [*result["plan"], f"; cost = {cost} ({kind} cost)"]
    assert cli("validate", *inputs, "--plan", plan).exit_code == 0


@settings(max_examples=150)
@given(tasks(adl=True))
def test_the_planner_agrees_with_brute_force_on_adl(task):
    cost, _ = best_plan(Lifted(task.problem))
    optimal, fast = search(Progression(task)), search(Progression(task), fast=True)
    assert optimal.cost == search(Progression(task), "anytime").cost == cost
    if cost is None:
        assert optimal.status == fast.status == Status.UNSOLVABLE
    else:
        assert optimal.optimal
        assert validate(task.problem, fast.actions) == fast.cost >= cost


@settings(max_examples=40)
@given(tasks(adl=True))
def test_a_users_heuristic_sees_only_true_states_of_the_lifted_task(task):
    seen = set()
    search(Progression(task), heuristic=lambda state: seen.add(state) or 0)
    assert seen <= set(state_graph(Lifted(task.problem)))


def test_validate_ends_a_question_with_its_own_mark(cli, tmp_path):
    (tmp_path / "plan").write_text("(pickup b)\n")
    blocks = EXAMPLES / "blocks"
    run = cli("validate", "strips", blocks / "domain.pddl", blocks / "problem.pddl", "--plan", tmp_path / "plan")
    assert run.stdout.endswith("did you mean pick-up?\n")
