"""The parts of `--fast`, on random small tasks and against plain interpreters."""

from itertools import accumulate, combinations
from types import SimpleNamespace
from unittest.mock import patch

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plansearch import Planner, estimator, search
from plansearch.domains.strips import Progression, action, make_task
from plansearch.domains.strips.fast import strategy as fast
from plansearch.domains.strips.fast.novelty import AtomNovelty
from plansearch.domains.strips.fast.shortening import shortened
from plansearch.domains.strips.heuristics import steps
from plansearch.domains.strips.heuristics.landmarks import discovery as chaining
from plansearch.domains.strips.heuristics.landmarks.discovery import LandmarkFinder
from plansearch.domains.strips.heuristics.relaxation.relaxed import RelaxedTask
from plansearch.domains.strips.spaces.progression import ProgressionSpace
from plansearch.domains.strips.task.literals import named, text
from plansearch.domains.strips.testing import tasks
from plansearch.engine.containers.nodes import Nodes, TrustedEvaluator
from plansearch.engine.containers.vector import IntVector
from plansearch.engine.space import Evaluator
from plansearch.problems.heuristics import resolve_heuristic
from plansearch.problems.rules import Preserve
from plansearch.problems.traits import Traits
from tests.domains.strips.brute_force import Ground, all_hold, best_plan, state_graph
from tests.domains.strips.test_search_properties import token_tasks

pytestmark = pytest.mark.usefixtures("unexplained")

STRIPS_TASKS = tasks(adl=False) | token_tasks()
ALL_TASKS = tasks() | token_tasks()


def errand(*extra):
    """Fetch a parcel from the shop, in either of two vans."""
    actions = [
        action("leave", ["at home"], ["at shop", "not at home"]),
        action("return", ["at shop"], ["at home", "not at shop"]),
        *[action(f"load {van}", ["at shop"], [f"in {van}"]) for van in "ab"],
        *[action(f"unload {van}", ["at home", f"in {van}"], ["delivered", f"not in {van}"]) for van in "ab"],
    ]
    return make_task(["at home"], ["delivered"], [*actions, *extra])


def landmarks_of(task):
    space, relaxed = ProgressionSpace(task), RelaxedTask(task)
    relaxed.load_state(space, space.start())
    return LandmarkFinder(relaxed).landmarks(task)


def numbers(task, names):
    return [[operator.name for operator in task.operators].index(f"({name})") for name in names]


@settings(max_examples=200)
@given(ALL_TASKS)
def test_fast_is_complete_and_anytime_ends_optimal(task):
    domain, best = Progression(task), best_plan(Ground(task))[0]
    first, last = search(domain, fast=True), search(domain, "anytime")
    if best is None:
        assert first.status == last.status == "unsolvable"
    else:
        assert domain.validate(first.actions) == pytest.approx(first.cost)
        assert first.cost >= last.cost - 1e-9
        assert last.optimal
        assert last.cost == pytest.approx(best)


@settings(max_examples=40)
@given(ALL_TASKS, st.sampled_from(["a*", "gbf", "lazy"]))
def test_the_landmark_count_serves_other_strategies(task, strategy):
    assert (search(Progression(task), strategy, "landmarks").cost is None) == (best_plan(Ground(task))[0] is None)


@settings(max_examples=200)
@given(STRIPS_TASKS)
def test_no_plan_avoids_a_landmark_or_reaches_one_before_its_enabler(task):
    ground, landmarks = Ground(task), landmarks_of(task)
    graph = state_graph(ground)
    where = [{state for state in graph if any(all_hold([each], state) for each in one.literals)} for one in landmarks]
    for number, landmark in enumerate(landmarks):
        if ground.start not in where[number]:
            before = {ground.start} | networkx.descendants(graph.subgraph(set(graph) - where[number]), ground.start)
            assert not any(map(ground.is_goal, before))
            last = {state for state in before if where[number].intersection(graph[state])}
            assert all(last <= where[other] for other, one in enumerate(landmarks) if number in one.enables)
        assert landmark.is_goal == set(landmark.literals).issubset(task.goal)


@settings(max_examples=150)
@given(tasks())
def test_no_plan_avoids_a_landmark_under_conditional_effects_and_axioms(task):
    ground = Ground(task)
    graph = state_graph(ground)
    for landmark in landmarks_of(task):
        without = {state for state in graph if not any(all_hold([each], state) for each in landmark.literals)}
        if ground.start in without:
            avoiding = {ground.start} | networkx.descendants(graph.subgraph(without), ground.start)
            assert not any(map(ground.is_goal, avoiding))


def test_landmarks_include_choices():
    task = errand()
    found = {" or ".join(sorted(text(named(task, [each])) for each in one.literals)) for one in landmarks_of(task)}
    assert found == {"(delivered)", "(at home)", "(in a) or (in b)", "(at shop)"}


def test_a_landmark_behind_a_wide_choice_is_found():
    ways = [action(f"enter{n}", ["key"], [f"door{n}"]) for n in range(6)]
    ends = [action(f"end{n}", [f"door{n}"], ["done"]) for n in range(6)]
    task = make_task([], ["done"], [action("fetch", [], ["key"]), *ways, *ends])
    assert {text(named(task, one.literals)) for one in landmarks_of(task)} == {"(done)", "(key)"}


def test_a_landmark_counts_again_while_it_is_false_and_still_needed():
    domain = Progression(errand())
    space = domain.space(Preserve.STATES)
    evaluator = resolve_heuristic(Traits(domain), "landmarks").build(domain, space)
    plan = numbers(domain.task, ["leave", "return", "leave", "load a", "return", "unload a"])
    path = list(accumulate(plan, space.result, initial=space.start()))
    assert list(map(evaluator.evaluate, path, [-1, *path], [-1, *plan])) == [3, 3, 3, 3, 2, 1, 0]


def test_hff_steps_ignores_costs():
    domain = Progression(errand(action("courier", [], ["delivered"], 100)))
    assert [estimator(domain, name)(domain.initial) for name in ("hff", "hff-steps")] == [3, 1]


def space_with_atoms(count):
    return ProgressionSpace(make_task([], ["p0"], [action("set", [], [f"p{atom}" for atom in range(count)])]))


@given(st.lists(st.tuples(st.sets(st.sampled_from([0, 1, 2, 63, 64, 130])), st.integers(0, 2))), st.booleans())
def test_novelty_is_the_size_of_the_smallest_new_set(states, pairs):
    space, seen = space_with_atoms(131), set()
    with patch("plansearch.domains.strips.fast.novelty.MAX_PAIR_BITS", 1000 * pairs):
        novelty = AtomNovelty(space)
    for atoms, part in states:
        sets = {(part, each) for size in range(1, 2 + pairs) for each in combinations(sorted(atoms), size)}
        assert novelty.of(space.state_of(atoms), part) == min((len(each) for _, each in sets - seen), default=3)
        seen |= sets


def test_full_novelty_tables_are_forgotten():
    novelty = AtomNovelty(space := space_with_atoms(10), max_bytes=60)
    assert [novelty.of(space.state_of([3]), part) for part in (0, 0, 1, 0)] == [1, 3, 1, 1]


@settings(max_examples=200)
@given(ALL_TASKS, st.lists(st.integers(0, 50), min_size=5, max_size=20))
def test_a_shortened_plan_is_a_plan_and_a_subsequence(task, choices):
    space = ProgressionSpace(task)
    state, walk, plan = space.start(), [], None
    for choice in choices:
        space.actions(state, applicable := IntVector())
        if len(applicable):
            walk.append(applicable.to_array()[choice % len(applicable)])
            state = space.result(state, walk[-1])
        plan = list(walk) if space.is_goal(state) else plan
    if plan is not None:
        short, rest = shortened(space, plan), iter(plan)
        assert all(step in rest for step in short)
        cost = Progression(task).validate([task.operators[step].name for step in short])
        assert cost == pytest.approx(sum(task.operators[step].cost for step in short))


def test_shortening_drops_a_detour_and_an_idle_step():
    task = errand()
    plan = numbers(task, ["leave", "return", "leave", "load b", "load a", "return", "unload a"])
    assert shortened(ProgressionSpace(task), plan) == numbers(task, ["leave", "load a", "return", "unload a"])
    assert shortened(ProgressionSpace(task), plan[-1:]) == plan[-1:]  # no plan, so none of it may be followed


def test_a_large_task_is_searched_without_mutexes(monkeypatch):
    monkeypatch.setattr("plansearch.domains.strips.domain.MAX_PRUNED_OPERATORS", 0)
    monkeypatch.delattr("plansearch.domains.strips.simplifying.mutexes.prune")
    assert search(Progression(errand()), fast=True).cost == 4


def test_anytime_starts_from_the_shortest_plan_and_ends_on_the_cheapest():
    costs = []
    domain = Progression(errand(action("courier", [], ["delivered"], 100)))
    result = search(domain, "anytime", on_plan=lambda found: costs.append(found.cost))
    assert (costs, result.optimal) == ([100, 4], True)


def test_anytime_and_a_planner_find_the_landmarks_once(monkeypatch):
    calls, chain = [], chaining._Chaining
    monkeypatch.setattr(chaining, "_Chaining", lambda *inputs: calls.append(inputs) or chain(*inputs))
    assert search(Progression(errand(action("courier", [], ["delivered"], 100))), "anytime").cost == 4
    assert len(calls) == 1
    planner, estimates = Planner(Progression(errand()), fast=True), []
    watcher = SimpleNamespace(kinds={"solution"}, observe=lambda event: estimates.append(event.h))
    for state in planner.search(heuristic="landmarks", observer=watcher).states:
        estimates.clear()
        planner.search(state, heuristic="landmarks", observer=watcher)
        assert estimates[-1] == 0  # none that the start has left behind is still counted
    assert len(calls) == 2


def test_facts_with_the_same_givers_share_one_exploration(monkeypatch):
    trials, trial = [], chaining._Trial
    monkeypatch.setattr(chaining, "_Trial", lambda *fields: trials.append(fields) or trial(*fields))
    walk = [action(f"go{n}", [f"at {n}"], [f"at {n + 1}", f"seen {n + 1}", f"not at {n}"]) for n in range(3)]
    assert len(landmarks_of(make_task(["at 0"], ["seen 1", "seen 2", "seen 3"], walk))) == 6
    assert len(trials) == 3


def test_the_landmark_count_breaks_ties_among_preferred_edges():
    class Table(Evaluator):
        def __init__(self, values):
            self.values = values

        def evaluate(self, state, parent, action):
            return self.values[state]

    space = ProgressionSpace(errand())
    home = space.start()
    shop = space.result(home, 0)
    nodes = Nodes([TrustedEvaluator(Table(values), False, True) for values in ([5, 5], [3, 2])])
    frontier = fast.queues(space, nodes)
    for state in (home, shop):
        nodes.cover(state)
        nodes.evaluate(state, -1, -1)
        frontier.push(state, state, 0, True)
    assert frontier.pop() == shop


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_equal_supporters_the_one_that_needs_less_is_preferred(order):
    stack = action("stack", ["holding", "vacant"], ["free", "not holding", "not vacant"])
    drop = action("drop", ["holding"], ["free", "not holding"])
    task = make_task(["holding", "vacant"], ["free"], [stack, drop][::order])
    space = ProgressionSpace(task)
    evaluator = steps.plan_length(space)
    assert evaluator.evaluate(space.start(), -1, -1) == 1
    assert list(map(evaluator.prefers, numbers(task, ["stack", "drop"]))) == [False, True]
