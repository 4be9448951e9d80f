from math import inf, nan
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plansearch import InputError, InvalidPlan, estimator, search
from plansearch.domains.grid_agent import HEADINGS, Floor, GridAgent, generate, load
from plansearch.domains.grid_agent.testing import agents
from tests.domains.grid_agent.oracle import optimum

DATA = Path(__file__).parent / "data"
COSTS = {"round-the-puddle": 8, "through-the-puddle": 6, "turn-about": 5, "restaurant": 18, "costed-tiles": 13}


@pytest.mark.parametrize(("name", "cost"), [*COSTS.items(), ("walled-in", None)])
@pytest.mark.parametrize("heuristic", ["route", "turns", "euclidean"])
def test_known_costs(name, cost, heuristic):
    assert search(GridAgent(load(DATA / f"{name}.txt")), heuristic=heuristic).cost == cost


@given(agents())
def test_the_default_search_equals_dijkstra(agent):
    result = search(agent)
    assert (inf if result.cost is None else result.cost) == pytest.approx(optimum(agent))


@given(st.tuples(*[st.integers(0, 4)] * 4), st.sampled_from(HEADINGS[::2]), st.sampled_from([None, *HEADINGS[::2]]))
def test_turns_is_exact_on_an_open_floor(ends, facing, goal_facing):
    agent = GridAgent(Floor([[1] * 5] * 5, ends[:2], ends[2:], facing, goal_facing), turn_cost=3)
    assert estimator(agent, "turns")(agent.initial_state()) == optimum(agent)


@given(agents(turn_cost=0))
def test_route_is_exact_when_turns_are_free(agent):
    assert estimator(agent, "route")(agent.initial_state()) == pytest.approx(optimum(agent))


def test_a_diagonal_cuts_no_corner():
    agent = GridAgent(Floor([[1, 0], [1, 1]], (0, 0), (1, 1), "southeast"), headings=8, turn_cost=0)
    assert search(agent).cost == 2
    with pytest.raises(InvalidPlan, match=r"step 1, walk southeast from \(0, 0\): \(1, 0\) is blocked"):
        agent.validate(["walk"])


@pytest.mark.parametrize(
    ("actions", "reason"),
    [
        (["walk"], "off the map"),
        ([], "not at the goal"),
        (["Rotate Left"] * 2 + ["walk"] * 3, "facing west, not north"),
    ],
)
def test_the_validator_names_the_fault(actions, reason):
    with pytest.raises(InvalidPlan, match=reason):
        GridAgent(load(DATA / "turn-about.txt", goal_facing="N")).validate(actions)


@given(st.integers(), st.integers(2, 12), st.sampled_from([0, 0.4, 0.9]))
def test_generated_floors_repeat_and_have_a_plan(seed, size, blocked):
    floor = generate(seed, size, blocked)
    assert floor == generate(seed, size, blocked)
    assert search(GridAgent(floor), fast=True).status == "solved"


@pytest.mark.parametrize(
    ("rows", "start", "cause"),
    [
        ([".."], (0, 0), "rows of numbers"),
        ([["1", "1"]], (0, 0), "rows of numbers"),
        ([1, 1], (0, 0), "rows of numbers"),
        ([[1, 1], [1]], (0, 0), "all of one length"),
        ([[1, 1], [1, nan]], (0, 0), "the tile 1,1 has NaN"),
        ([[1, 1], [-2, 1]], (0, 0), "the tile 0,1 has the negative cost -2"),
        ([[inf, 1]], (0, 0), "the start 0,0 is on a blocked tile"),
        ([[1, 1]], (0.5, 0), "two whole numbers"),
        ([[1, 1]], (0, 0, "east"), "two whole numbers"),
    ],
)
def test_a_floor_names_what_it_cannot_take(rows, start, cause):
    with pytest.raises(InputError, match=cause):
        Floor(rows, start, (1, 0))


def test_an_agent_needs_a_floor():
    with pytest.raises(InputError, match=r"load\(file\)"):
        GridAgent("cafe.txt")


def test_a_goal_that_is_walled_off_is_said_to_be():
    agent = GridAgent(Floor([[1, 1, 0, 1], [1, 0, 1, 1]], (0, 0), (3, 0)), headings=8)
    assert search(agent).notes == ("The goal (3, 0) is walled off from the start (0, 0).",)
    assert search(agent, goal=[(3, 0), (2, 1)]).notes[0].startswith("Every goal is walled off")
    assert agent.scene().reachable().mask.tolist() == [[True, True, False, False], [True, False, False, False]]
