import json
from itertools import count
from math import inf, nan

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plansearch import FunctionDomain, GraphDomain, Heuristic, InputError, admissible, batched, search
from plansearch.domains.strips import Regression, action, make_task
from plansearch.verify import assert_admissible, assert_consistent, check_heuristic


def chain(length, cost=1):
    """The states count down to the goal, 0."""
    return FunctionDomain(length, lambda n: [n - 1] if n else [], lambda n: n == 0, cost=lambda a, b: cost)


def verdicts(report):
    return {name: finding.verdict for name, finding in report.properties.items()}


def test_a_perfect_heuristic_is_proved():
    report = check_heuristic(chain(5), lambda n: n)
    assert set(verdicts(report).values()) == {"proved"}
    assert (report.states, report.edges, report.informedness.mean) == (6, 5, 1)


def test_the_counterexample_is_the_one_with_the_cheapest_plan():
    example = check_heuristic(chain(9), lambda n: n + (n >= 3)).violations["admissible"]
    assert (example.state, example.h, example.true_cost, example.plan.states) == (3, 4, 3, [3, 2, 1, 0])


@st.composite
def graphs(draw):
    nodes = st.integers(0, 5)
    graph = nx.MultiDiGraph()
    graph.add_nodes_from(range(6))
    graph.add_weighted_edges_from(draw(st.lists(st.tuples(nodes, nodes, st.integers(0, 3)), min_size=4, max_size=14)))
    return GraphDomain(graph, 0, draw(st.sets(nodes, max_size=2)))


@settings(max_examples=150)
@given(graphs(), st.lists(st.sampled_from([0, 0, 1, 2, 4, inf]), min_size=6, max_size=6), st.integers(1, 7))
def test_verdicts_agree_with_the_definitions(domain, h, max_states):
    graph = domain.graph.subgraph({0} | nx.descendants(domain.graph, 0))
    goals, distances = domain.targets & set(graph), nx.floyd_warshall(graph)
    true = {node: min((distances[node][goal] for goal in goals), default=inf) for node in graph}
    holds = {
        "admissible": all(h[node] <= true[node] for node in graph),
        "consistent": all(h[a] <= cost + h[b] for a, b, cost in graph.edges(data="weight")),
        "goal_aware": all(h[goal] == 0 for goal in goals),
        "safe": all(true[node] == inf for node in graph if h[node] == inf),
        "sane": True,
    }
    report = check_heuristic(domain, lambda node: h[node], max_states=max_states)
    assert report.states == min(len(graph), max_states)
    if len(graph) <= max_states:
        assert verdicts(report) == {name: "proved" if held else "violated" for name, held in holds.items()}
    else:
        assert "proved" not in verdicts(report).values()
        assert not any(holds[name] for name in report.violations)
    if example := report.violations.get("admissible"):
        assert example.plan.cost < example.h
        assert example.plan.states[-1] in goals
        assert nx.is_path(graph, example.plan.states)
    json.dumps(report.to_json(), allow_nan=False)


@pytest.mark.parametrize("cost", [0.1, 1 / 3, 1e-7, 1e9 / 7, 2**53 - 1])
def test_rounding_is_no_violation(cost):
    assert set(verdicts(check_heuristic(chain(300, cost), lambda n: n * cost)).values()) == {"proved"}


def test_whole_numbers_compare_exactly():
    assert "admissible" in check_heuristic(chain(1, 10**12), lambda n: n * (10**12 + 1)).violations


def test_an_infinite_space_is_never_proved_but_may_be_refuted():
    plane = FunctionDomain((0, 0), lambda p: [(p[0] + 1, p[1]), (p[0], p[1] + 1)], lambda p: p == (200, 0))
    report = check_heuristic(plane, lambda p: abs(200 - p[0]) + p[1], max_states=2000)
    assert set(verdicts(report).values()) == {"no-counterexample"}
    assert "on 2,000 states" in str(report)
    # Breadth first alone would need 20,000 states to meet the goal.
    example = check_heuristic(plane, lambda p: 2 * abs(200 - p[0]) + p[1], max_states=2000).violations["admissible"]
    assert (example.state, example.true_cost) == ((199, 0), None)
    assert "at most 1" in example.reason


@pytest.mark.parametrize(
    ("answer", "reason"), [(nan, "not a number"), (None, "not a number"), ("1", "not a number"), (-1, "negative")]
)
def test_values_that_are_not_sane(answer, reason):
    report = check_heuristic(chain(3), admissible(lambda n: answer if n == 2 else 0))
    assert report.violations["sane"].state == 2
    assert reason in report.violations["sane"].reason
    assert (verdicts(report)["admissible"] == "proved") == (answer == -1)


def test_a_heuristic_that_changes_its_mind_proves_nothing():
    calls = count()
    report = check_heuristic(chain(3), lambda n: n * (next(calls) < 4))
    assert "at first" in report.violations["sane"].reason
    assert "proved" not in verdicts(report).values()


def test_a_batched_heuristic_gets_batches_and_is_judged_state_by_state():
    sizes = []

    @batched
    def h(states):
        sizes.append(len(states))
        return [nan if n == 7 else n + (n == 900) for n in states]

    report = check_heuristic(chain(1000), h)
    assert (report.violations["admissible"].state, report.violations["sane"].state) == (900, 7)
    assert (max(sizes), len(sizes)) == (256, 8)


def test_a_batched_heuristic_must_not_depend_on_its_batch():
    assert "sane" in check_heuristic(chain(5), batched(lambda states: sorted(states))).violations


def test_a_path_dependent_heuristic_is_refused():
    with pytest.raises(InputError, match="depends on the path"):
        check_heuristic(chain(1), Heuristic("landmarks", "", None, path_dependent=True))


@pytest.mark.parametrize(
    ("limit", "stopped"), [({"time_limit": 0}, "time-limit"), ({"memory_limit": 1}, "memory-limit")]
)
def test_limits_end_the_check_with_a_report(limit, stopped):
    report = check_heuristic(chain(5), **limit)
    assert report.stopped == stopped
    assert "proved" not in verdicts(report).values()


def test_an_interrupt_keeps_what_was_found_but_passes_no_assertion():
    def h(n):
        if n == 5:
            raise KeyboardInterrupt
        return 1

    rising = FunctionDomain(0, lambda n: [n + 1], lambda n: n == 2)
    report = check_heuristic(rising, h)
    assert (report.stopped, report.states, report.violations["admissible"].state) == ("interrupted", 5, 2)
    with pytest.raises(KeyboardInterrupt):
        assert_consistent(rising, h)


def test_assertions_show_the_counterexample():
    def jumpy(n):
        return n if n == 3 else 0

    assert_admissible(chain(4), jumpy)
    with pytest.raises(AssertionError, match=r"jumpy is not consistent:\n  state: 3\n  h = 3, but it drops to 0"):
        assert_consistent(chain(4), jumpy)
    with pytest.raises(AssertionError, match="h = 2, but the true cost is 1"):
        assert_admissible(chain(4), lambda n: 2 * n)
    with pytest.raises(AssertionError, match="not sane"):
        assert_admissible(chain(4), lambda n: None)


def test_a_regression_plan_is_in_the_order_of_execution_and_ends_in_the_state():
    actions = [action("first", effects=["p"]), action("second", needs=["p"], effects=["q", "r"])]
    example = check_heuristic(Regression(make_task([], ["q", "r"], actions)), "sum-level").violations["admissible"]
    assert (example.h, example.plan.actions) == (4, ["(first)", "(second)"])
    assert [len(state) for state in example.plan.states] == [0, 1, 2]
    assert example.plan.states[-1] == example.state


def test_large_whole_numbers_are_shown_in_full():
    example = check_heuristic(chain(1, 1e12), lambda n: n * (1e12 + 1)).violations["admissible"]
    assert example.reason.startswith("h = 1000000000001, but the true cost is 1000000000000,")


def test_a_proof_without_a_goal_says_so():
    report = check_heuristic(FunctionDomain(3, range, lambda n: None), lambda n: 99)
    assert (report.goals, verdicts(report)["admissible"]) == (0, "proved")
    assert "No state was a goal" in str(report)
    assert "No state was a goal" not in str(check_heuristic(chain(0)))


def test_a_move_named_backward_does_not_reverse_the_plan():
    robot = GraphDomain(nx.path_graph(2), 0, 1)
    robot.backward = lambda place: place - 1
    assert check_heuristic(robot, lambda place: 2 - 2 * place).violations["admissible"].plan.states == [0, 1]


def test_a_check_inside_a_search_passes_ctrl_c_on():
    def impatient(state):
        raise KeyboardInterrupt

    result = search(chain(3), heuristic=lambda n: check_heuristic(chain(n), impatient).states)
    assert result.status == "interrupted"


@pytest.mark.parametrize("limits", [{"time_limit": "5m"}, {"time_limit": -1}, {"memory_limit": nan}])
def test_a_bad_limit_is_refused(limits):
    with pytest.raises(InputError, match="limit must be"):
        check_heuristic(chain(3), **limits)
