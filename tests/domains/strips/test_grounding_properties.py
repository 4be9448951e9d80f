"""The grounder, the simplifier, the writer and the validator against brute force, on generated problems."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plansearch.domains.strips.grounding import conditions, focus, grounder, relaxation
from plansearch.domains.strips.grounding.grounder import ground, whole
from plansearch.domains.strips.pddl.reader import read_task
from plansearch.domains.strips.pddl.writer import domain_text, problem_text
from plansearch.domains.strips.simplifying.relevance import simplify
from plansearch.domains.strips.testing import problems
from plansearch.domains.strips.validator.sequential import validate
from plansearch.errors import InvalidPlan
from tests.domains.strips.brute_force import Ground, Lifted, best_plan, state_graph

pytestmark = pytest.mark.usefixtures("unexplained")

any_problem = st.booleans().flatmap(lambda adl: problems(adl=adl))


def behaviour(interpreter, decode=lambda state: state):
    graph = state_graph(interpreter)
    edges = {
        (decode(one), name, decode(other), cost) for one, other, name, cost in graph.edges(keys=True, data="weight")
    }
    return decode(interpreter.start), edges, {decode(state) for state in graph if interpreter.is_goal(state)}


def assert_well_formed(task):
    def assert_literals(literals):
        atoms = [literal >> 1 for literal in literals]
        assert atoms == sorted(set(atoms))
        assert all(0 <= atom < len(task.atoms) for atom in atoms)

    assert_literals(task.goal)
    assert list(task.initial) == sorted(set(task.initial))
    assert task.static_facts.isdisjoint(task.atoms)
    assert task.axioms or task.first_derived == task.first_helper == len(task.atoms)
    assert all((name == "<or>") == (atom >= task.first_helper) for atom, (name, *_) in enumerate(task.atoms))
    for operator in task.operators:
        assert_literals(operator.preconditions)
        for effect in (operator, *operator.conditional_effects):
            assert all(atom < task.first_derived for atom in effect.adds + effect.deletes + task.initial)
            assert list(effect.adds) == sorted(set(effect.adds))
            assert list(effect.deletes) == sorted(set(effect.deletes) - {*effect.adds, *operator.adds})
        for effect in operator.conditional_effects:
            assert effect.conditions
            assert_literals(sorted(effect.conditions + operator.preconditions))
    strata = {axiom.head: axiom.stratum for axiom in task.axioms}
    assert [axiom.stratum for axiom in task.axioms] == sorted(strata[axiom.head] for axiom in task.axioms)
    for axiom in task.axioms:
        assert axiom.head >= task.first_derived
        assert all(strata.get(literal >> 1, -1) + (literal & 1) <= axiom.stratum for literal in axiom.body)


@settings(max_examples=200)
@given(any_problem, st.sampled_from([1, conditions.MAX_ALTERNATIVES]))
def test_the_ground_task_has_the_state_space_of_naive_instantiation(problem, cap):
    # A low cap brings out the helper atoms and the coarser relaxations that only large tasks need.
    with patch.object(conditions, "MAX_ALTERNATIVES", cap), patch.object(relaxation, "MAX_QUERIES", cap):
        task = ground(problem)
    assert_well_formed(task)
    interpreter = Ground(task)
    assert behaviour(interpreter, interpreter.decode) == behaviour(Lifted(problem))


@settings(max_examples=200)
@given(any_problem, st.sampled_from([1, conditions.MAX_ALTERNATIVES]))
def test_simplifying_keeps_the_optimal_cost_and_its_plans_validate(problem, cap):
    with patch.object(conditions, "MAX_ALTERNATIVES", cap):
        task = simplify(ground(problem))
    assert_well_formed(task)
    cost, plan = best_plan(Ground(task))
    assert cost == best_plan(Lifted(problem))[0]
    if plan is not None:
        assert not task.unsolvable
        assert validate(problem, plan) == cost


@settings(max_examples=60)
@given(any_problem)
def test_a_written_problem_reads_back_with_the_same_meaning(problem):
    copy = read_task(domain_text(problem.domain), problem_text(problem))
    assert behaviour(Lifted(copy)) == behaviour(Lifted(problem))


@settings(max_examples=60)
@given(any_problem, st.data())
def test_the_validator_accepts_exactly_the_legal_plans(problem, data):
    interpreter = Lifted(problem)
    names = sorted({name for _, _, name in state_graph(interpreter).edges}) or ["(act1)"]
    plan = data.draw(st.lists(st.sampled_from(names), max_size=4))
    state, total, failure = interpreter.start, 0, None
    for number, step in enumerate(plan, 1):
        steps = {name: rest for name, *rest in interpreter.steps(state)}
        if step not in steps:
            failure = f"^step {number},"
            break
        state, total = steps[step][0], total + steps[step][1]
    if failure is None and interpreter.is_goal(state):
        assert validate(problem, plan) == total
    else:
        with pytest.raises(InvalidPlan, match=failure or "^the goal"):
            validate(problem, plan)


@settings(max_examples=100)
@given(problems(), st.sampled_from([0, 100]), st.sampled_from([1, 100]))
def test_a_partial_task_keeps_the_optimal_cost_and_can_be_made_whole(problem, widest, patterns):
    with (
        patch.object(grounder, "MAX_ROWS", 1),
        patch.multiple(focus, MAX_UNFOLDED_INSTANCES=widest, MAX_PATTERNS=patterns),
        patch.object(focus.Focus, "pays", lambda self: True),
    ):
        task = ground(problem)
    assert_well_formed(task)
    cost, plan = best_plan(Ground(task))
    assert cost == best_plan(Lifted(problem))[0]
    assert plan is None or validate(problem, plan) == cost
    interpreter = Ground(whole(task))
    assert behaviour(interpreter, interpreter.decode) == behaviour(Lifted(problem))
