"""A `Planner` answers as a fresh problem does, whatever it was asked before."""

import gc
import pickle
import tracemalloc
from math import inf

import networkx as nx
import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from plansearch import FunctionDomain, GraphDomain, InputError, Planner, admissible, search
from plansearch.domains import grid_agent, racetrack, strips
from plansearch.domains.grid_agent.testing import agents
from plansearch.domains.racetrack.testing import tracks
from plansearch.domains.strips.grounding.grounder import ground
from plansearch.domains.strips.pddl.lifted import And, Literal
from plansearch.domains.strips.testing import tasks
from tests.digraphs import NODES, Digraph, digraphs
from tests.domains.strips.test_search_properties import directions, token_tasks
from tests.view.samples import EXAMPLES

FORWARD = [None, "uc", "a*", "idastar", "anytime"]
RANDOMS = st.randoms(use_true_random=True)
LOGISTICS = [EXAMPLES / "pddl/logistics" / name for name in ("domain.pddl", "problem.pddl")]
ENDLESS = FunctionDomain(1, lambda n: [2 * n, 2 * n + 1], lambda n: n == 5)


def assert_agree(domains, strategies, queries):
    """Each query is a start, a goal, and a problem that was made with them."""
    planners = [Planner(domain, strategy) for domain in domains for strategy in strategies]
    for start, goal, fresh in queries:
        expected = search(fresh, "uc", explain=False)
        for planner in planners:
            result = planner.search(start, goal, explain=False)
            assert (result.status, result.optimal) == (expected.status, expected.optimal)
            assert (result.cost or 0) == pytest.approx(expected.cost or 0, rel=1e-14)


def wander(domain, random):
    state = domain.initial_state()
    for _ in range(random.randrange(8)):
        state = random.choice([child for _, child, _ in domain.successors(state)] or [state])
    return state


@settings(max_examples=30)
@given(digraphs(), RANDOMS)
def test_python_domains_and_graphs(graph, random):
    network = nx.empty_graph(NODES, nx.MultiDiGraph)
    network.add_weighted_edges_from(graph.edges)
    ends = [(random.randrange(NODES), random.sample(range(NODES), random.randint(1, 2))) for _ in range(5)]
    queries = [(start, goals, Digraph(graph.edges, start, goals)) for start, goals in ends]
    assert_agree([graph, GraphDomain(network, 0, 1)], [*FORWARD, "bidirectional"], queries)


@settings(max_examples=15)
@given(agents(), RANDOMS)
def test_maps(agent, random):
    floor, queries = agent.floor, []
    tiles = [(x, y) for y, row in enumerate(floor.rows) for x, cost in enumerate(row) if cost]
    for start, goal in [random.choices(tiles, k=2) for _ in range(4)]:
        other = grid_agent.Floor(floor.rows, start, goal, "south", floor.goal_facing, water=floor.water)
        queries.append(((*start, "south"), goal, grid_agent.GridAgent(other, agent.headings, agent.turn_cost)))
    assert_agree([agent], [*FORWARD, "bidirectional"], queries)


@settings(max_examples=12)
@given(tracks(max_size=7), RANDOMS)
def test_tracks(track, random):
    width, height = max(end for wall in track.walls for end in wall)
    points = [(x, y) for x in range(1, width) for y in range(1, height)]
    points = [point for point in points if not racetrack.crash([point, point], track.walls)]
    queries = []
    for start, stop in [random.choices(points, k=2) for _ in range(4)]:
        fresh = racetrack.Racetrack(racetrack.Track(start, (stop, stop), track.walls))
        queries.append(((start, (0, 0)), (stop, stop), fresh))
    assert_agree([racetrack.Racetrack(track)], FORWARD, queries)


@settings(max_examples=30)
@given(tasks() | token_tasks(), RANDOMS)
def test_pddl_tasks(task, random):
    """Starts that the first one reaches, where most is reused, and others with any fact flipped."""
    problem, domain, queries = task.problem, strips.Progression(task), []
    derived = {rule.predicate for rule in problem.domain.rules}
    atoms = sorted({*problem.initial, *task.atoms[: task.first_helper]})
    atoms = [atom for atom in atoms if atom[0] in problem.domain.predicates.keys() - derived]
    for _ in range(6):
        start = wander(domain, random) ^ set(random.sample(atoms, min(random.choice([0, 0, 1, 2]), len(atoms))))
        posed = evolve(problem, initial=tuple(sorted(atom for atom in start if atom[0] not in derived)))
        goal = random.choices(atoms, k=2) if atoms and random.random() < 0.3 else None
        if goal:
            posed = evolve(posed, goal=And(tuple(map(Literal, goal))))
        queries.append((start, goal, strips.Progression(ground(posed))))
    is_plain = all(len(directions(fresh.task)) == 2 for *_, fresh in queries)
    assert_agree(directions(task) if is_plain else [domain], FORWARD, queries)


@pytest.mark.parametrize("fast", [False, True])
def test_replanning_along_a_plan_prepares_nothing_again(monkeypatch, fast):
    planner = Planner(strips.Progression(strips.load(*LOGISTICS)), fast=fast)
    plan = planner.search()
    monkeypatch.setattr("plansearch.domains.strips.replanning.ground", None)
    monkeypatch.setattr("plansearch.domains.strips.domain.Assumptions", None)
    with pytest.raises(InputError):
        planner.search([("nowhere",)])
    costs = [planner.search(state).cost for state in plan.states]
    assert costs[-1] == 0
    assert fast or costs == sorted(set(costs), reverse=True)


def test_a_start_may_lack_a_static_fact():
    domain = strips.Progression(strips.load(*(EXAMPLES / "pddl/courier" / path.name for path in LOGISTICS)))
    planner, start = Planner(domain), domain.initial_state()
    cost = planner.search().cost
    assert planner.search(start - domain.static_facts).status == "unsolvable"
    assert planner.search(start).cost == cost


@pytest.mark.parametrize("ends", [{"start": [("nowhere",)]}, {"goal": ["(at nobody nothing)"]}, {"goal": [("at",)]}])
def test_an_unknown_atom_is_refused(ends):
    with pytest.raises(InputError, match=f"the {next(iter(ends))} has"):
        search(strips.Progression(strips.load(*LOGISTICS)), **ends)


@given(digraphs(), st.sampled_from([0, 1, 2.5, 6]), st.sampled_from([*FORWARD, "bidirectional", "gbf", "df", "lazy"]))
def test_a_greatest_cost(graph, max_cost, strategy):
    result, optimum = search(graph, strategy, max_cost=max_cost), graph.optimum()
    assert result.status == (
        "unsolvable" if optimum == inf else "incomplete" if optimum > max_cost + 1e-9 else "solved"
    )
    assert (result.cost or 0) <= max_cost + 1e-9


def test_a_heuristic_for_the_old_goal_is_used_only_if_it_is_passed_again():
    to_nine = admissible(lambda n: 0 if n == 9 else inf if n > 9 else 1)
    line = FunctionDomain(0, lambda n: [n + 1], lambda n: n == 9, to_nine)
    for planner in (Planner(line), Planner(line, heuristic=to_nine)):
        assert planner.search(start=3).heuristic == planner.search(goal=9, heuristic=to_nine).heuristic != "blind"
        assert (planner.search(goal=12).cost, planner.search(goal=lambda n: n > 10).cost) == (12, 11)


def test_a_subclass_loses_its_own_heuristic_with_its_goal():
    class Wary(racetrack.Racetrack):
        @admissible
        def heuristic(self, state):
            return 7 * (state[0] in {(4, 6), (5, 6)})

    wary = Wary(racetrack.load(EXAMPLES / "tracks/bend.json"))
    result = search(wary, goal=(5, 7))
    assert (result.cost, result.heuristic, search(result.domain).cost) == (3, "regions", 3)
    assert Planner(wary).search(wary.initial_state()).heuristic == "heuristic"


def test_in_regression_a_heuristic_goes_with_the_start():
    roads = [
        strips.action(a + b, [f"at {a}"], [f"at {b}", f"not at {a}"]) for a, b in ["ab", "bg", "sc", "cg", "sa", "bs"]
    ]
    task = strips.make_task(["at a"], ["at g"], roads)
    planner = Planner(strips.Regression(task), heuristic=admissible(lambda literals: 3 * (("at", "c") in literals)))
    assert (planner.search().heuristic, planner.search([("at", "s")]).cost) == ("<lambda>", 2)
    domain = strips.Regression(strips.load(*LOGISTICS))
    with pytest.raises(InputError, match="a state of the world"):
        search(domain, start=domain.initial_state())


def test_a_goal_is_read_as_states_or_refused():
    plane = FunctionDomain((0, 0), lambda s: [(s[0] + 1, s[1]), (s[0], s[1] + 1)][: 6 - sum(s)], bool)
    assert [search(plane, goal=goal).cost for goal in [(2, 2), [(2, 2)], {(1, 1), (2, 2)}]] == [4, 4, 2]
    assert search(ENDLESS, goal=range(4, 6)).cost == 2
    for goal in ([2, 2], frozenset([(1, 1)]), ((1, 1), (2, 2)), [], iter([(1, 1)]), [[1, 1]]):
        with pytest.raises(InputError, match="goal"):
            search(plane, goal=goal)
    assert "none looks like (0, 0)" in search(plane, goal="door").notes[0]
    assert "lack a `return`" in search(plane, goal=lambda state: None).notes[0]


def test_a_limit_leaves_the_planners_options_as_they_are():
    graph = Digraph([(0, 2, 1), (2, 1, 1)])
    graph.heuristic_to_start = lambda node: 0  # unmarked: using it would bring a note
    assert Planner(graph, "bidirectional", "blind").search(time_limit=60).notes == ()


def test_it_is_usable_after_a_limit_and_after_an_exception():
    planner = Planner(ENDLESS)
    for limit in ({"time_limit": 0.01}, {"max_expansions": 3}, {"memory_limit": 1}):
        assert not planner.search(goal=0, **limit)
        assert planner.search(goal=11).states == [1, 2, 5, 11]
    with pytest.raises(ZeroDivisionError):
        planner.search(goal=lambda n: 1 // (n - 6) > 1)
    assert pickle.loads(pickle.dumps(Planner(Digraph([(0, 1, 2)])))).search().cost == planner.search().cost == 2


def test_its_memory_does_not_grow_with_the_queries():
    def held_after(queries):
        for start in queries:
            assert planner.search(start, 8 * start).cost == 3
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    planner = Planner(ENDLESS)
    tracemalloc.start()
    try:
        assert -held_after(range(1, 50)) + held_after(range(50, 550)) < 5000
    finally:
        tracemalloc.stop()
