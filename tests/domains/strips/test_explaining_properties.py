"""All that is said of a task without a plan, against brute force on generated tasks."""

import re
from itertools import combinations

import pytest
from attrs import evolve
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from plansearch import Status, search
from plansearch.domains.strips import Progression, loads, validate
from plansearch.domains.strips.explaining.reach import Reach
from plansearch.domains.strips.grounding.grounder import ground
from plansearch.domains.strips.grounding.temporal.grounder import ground_temporal
from plansearch.domains.strips.numeric.testing import problems as numeric_problems
from plansearch.domains.strips.pddl.lifted import And, Comparison, Effect, Literal
from plansearch.domains.strips.pddl.rewriting import conjuncts, instance
from plansearch.domains.strips.testing import tasks
from tests.domains.strips.brute_force import Lifted, Numeric, state_graph
from tests.domains.strips.durative import random_texts
from tests.domains.strips.test_explaining import said

pytestmark = pytest.mark.usefixtures("only_counted_work")
MAX_STATES = 100


@st.composite
def unsolvable_tasks(draw):
    """A generated task whose goal has grown until no state satisfies it."""
    task = draw(st.one_of(tasks(), tasks(adl=True)))
    problem, world = task.problem, Lifted(task.problem)
    states, goals = list(state_graph(world)), conjuncts(problem.goal)
    for atom in draw(st.permutations(sorted(set().union(*states)))):
        if any(world.holds(And(tuple(goals)), state, {}) for state in states):
            goals.append(Literal(atom, draw(st.booleans())))
    return ground(evolve(problem, goal=And(tuple(goals))))


def formulas_in(sentence):
    """The outermost parentheses."""
    depth, found = 0, []
    for place, letter in enumerate(sentence):
        if letter == "(" and (depth := depth + 1) == 1:
            start = place
        elif letter == ")" and (depth := depth - 1) == 0:
            found.append(sentence[start : place + 1])
    return found


def as_literal(text):
    words = re.findall(r"[^\s()]+", text)
    return Literal(tuple(words[1:]), True) if words[0] == "not" else Literal(tuple(words))


def repaired(problem, repair):
    if repair.kind == "goal":
        return evolve(problem, goal=And(tuple(one for one in conjuncts(problem.goal) if str(one) != repair.atom)))
    if repair.kind == "init":
        return evolve(problem, initial=(*problem.initial, as_literal(repair.atom).atom))
    more = (Effect((as_literal(repair.atom),)),)
    actions = [evolve(one, effects=one.effects + more * (one.name == repair.action)) for one in problem.domain.actions]
    return evolve(problem, domain=evolve(problem.domain, actions=tuple(actions)))


@settings(max_examples=40)
@given(unsolvable_tasks())
def test_all_that_is_said_is_so_by_brute_force(task):
    problem, result = task.problem, search(Progression(task))
    if result.status is Status.SOLVED:
        return
    world = Lifted(problem)
    states, goals = list(state_graph(world)), {str(goal): goal for goal in conjuncts(problem.goal)}

    def can_hold(conditions):
        return any(world.holds(And(tuple(conditions)), state, {}) for state in states)

    verdict, _, others = result.notes[0].partition("Nor can")
    conflict = [goals[text] for text in formulas_in(verdict)]
    assert not can_hold(conflict)
    assert not any(can_hold([goals[text]]) for text in formulas_in(others))
    if len(conflict) > 1:
        assert "though" in verdict
        assert all(map(can_hold, combinations(conflict, len(conflict) - 1)))
    for note in result.notes[1:]:
        assert not any(can_hold([as_literal(text)]) for text in formulas_in(note.partition("lacks")[2]))
        if note.startswith("At most one") or note.endswith("never hold together."):
            rivals = map(as_literal, formulas_in(note.split("needs")[-1]))
            assert not any(map(can_hold, combinations(rivals, 2)))
    for repair in result.repairs:
        changed = Lifted(repaired(problem, repair))
        assert any(map(changed.is_goal, state_graph(changed)))


@settings(max_examples=40)
@given(numeric_problems(), st.randoms())
def test_all_that_is_said_of_numbers_is_so_by_brute_force(problem, random):
    problem = evolve(problem, metric=None)
    world = Numeric(problem)
    assume(graph := state_graph(world, MAX_STATES))
    tests = [
        instance(part, binding)
        for one in problem.domain.actions
        for part in conjuncts(one.precondition)
        if isinstance(part, Comparison)
        for binding in world.bindings(one.parameters, {})
    ]
    tests += [Literal(atom) for atom in sorted({atom for state in graph for atom in state if atom[0] != "="})]
    tests += [evolve(one, negated=not one.negated) for one in tests]
    random.shuffle(tests)

    def can_hold(conditions):
        return any(world.holds(And(tuple(conditions)), state, {}) for state in graph)

    reach = Reach(ground(problem), problem)
    reach.heed_mutexes()
    assert all(reach.is_possible(one) for one in tests if can_hold([one]))
    goals = conjuncts(problem.goal)
    while tests and can_hold(goals):
        goals.append(tests.pop())
    assume(not can_hold(goals))
    problem, by_text = evolve(problem, goal=And(tuple(goals))), {str(goal): goal for goal in goals}
    notes, repairs = said(ground(problem))
    verdict, _, others = notes[0].partition("Nor can")
    assert not can_hold([by_text[text] for text in formulas_in(verdict)])
    assert not any(can_hold([by_text[text]]) for text in formulas_in(others))
    for repair in repairs:
        changed = Numeric(repaired(problem, repair))
        states = state_graph(changed, MAX_STATES)
        assert states is None or any(map(changed.is_goal, states))


@pytest.mark.parametrize("seed", range(20))
def test_all_that_is_said_of_durative_actions_holds_in_the_files(seed):
    """Each repair is typed into the text. What is called impossible is sought with every action split."""
    domain, problem = random_texts(seed)
    task = loads(domain, problem)
    result = search(Progression(task), fast=True, max_expansions=500)
    goals = [str(goal) for goal in conjuncts(task.problem.goal)]

    def with_goals(kept):
        return f"{problem.partition('(:goal')[0]}(:goal (and {' '.join(kept)})))"

    lost = [text for note in result.notes if note.startswith("The goal") for text in formulas_in(note)]
    assert bool(lost) == (result.status is Status.UNSOLVABLE)
    lost += [text for note in result.notes for text in formulas_in(note.partition("lacks")[2])]
    for text in lost:
        split = ground_temporal(loads(domain, with_goals([text])).problem, [frozenset("abcd")])
        assert not search(Progression(split), "bf", max_expansions=300, explain=False)
    for repair in result.repairs:
        effect = rf"(?s)(:durative-action {repair.action} .*?:effect \(and)"
        changed = loads(
            re.sub(effect, rf"\1 (at end {repair.atom})", domain) if repair.kind == "effect" else domain,
            with_goals([goal for goal in goals if goal != repair.atom])
            if repair.kind == "goal"
            else problem.replace("(:init", f"(:init {repair.atom * (repair.kind == 'init')}"),
        )
        found = search(Progression(changed), fast=True, explain=False)
        assert validate(changed.problem, found.actions) == found.cost
