from random import Random

import pytest
from hypothesis import given, settings

from plansearch import InputError, Planner, search
from plansearch.domains.grid_agent import Floor, GridAgent
from plansearch.problems.rules import Preserve
from tests.domains.grid_agent.oracle import free_tiles, raster_agents


@settings(max_examples=25)
@given(raster_agents(12))
def test_a_planner_answers_as_a_fresh_problem_does(agent):
    planner, floor, random = Planner(agent), agent.floor, Random(0)
    tiles, goals = free_tiles(floor.rows), floor.goals
    for _ in range(30):
        start, goals = random.choice(tiles), random.choice([goals, *(random.choices(tiles, k=k) for k in (1, 1, 3))])
        other = Floor(floor.rows, start, goals, "west", floor.goal_facing, water=floor.water)
        fresh = search(GridAgent(other, agent.headings, agent.turn_cost), "uc")
        result = planner.search((*start, "west"), list(goals))
        assert (result.status, result.optimal, result.notes) == (fresh.status, fresh.optimal, fresh.notes)
        assert (result.cost or 0) == pytest.approx(fresh.cost or 0, rel=1e-14, abs=0)


def test_with_free_turns_a_planner_expands_only_the_plan():
    planner = Planner(GridAgent(Floor([[1] * 30] * 30, (0, 0), (29, 29)), turn_cost=0))
    result = planner.search()
    assert (result.cost, result.stats.generated) == (58, len(result.actions))
    assert planner.search(heuristic="euclidean").stats.generated > 1000


@pytest.mark.parametrize(
    ("ends", "cause"),
    [
        ({"start": (1, 0, "east")}, "the start 1,0 is on a blocked tile"),
        ({"start": (0, 0, "northeast")}, "needs --headings 8"),
        ({"start": (0, 0, 3)}, "no heading 3"),
        ({"start": (9, 9), "goal": bool}, "the start 9,9 is off the map"),
        ({"goal": [(0, 0), (-1, 0)]}, "the goal -1,0 is off the map"),
        ({"goal": []}, "empty"),
        ({"goal": "door"}, "two whole numbers"),
    ],
)
def test_bad_ends_are_refused(ends, cause):
    planner = Planner(GridAgent(Floor([[1, 0], [1, 1]], (0, 0), (1, 1), "south")))
    with pytest.raises(InputError, match=cause):
        planner.search(**ends)
    assert planner.search().cost == 3
    assert planner.search((1, 1), lambda state: state[0] == 0).cost == 2


def test_one_space_serves_tiles_and_tests_as_goals():
    agent = GridAgent(Floor([[1] * 5] * 5, (0, 0), (4, 0), "east"))
    space = agent.space(Preserve.CHEAPEST_PLAN)
    tested = agent.with_ends(None, bool).space(Preserve.CHEAPEST_PLAN, space)
    assert agent.space(Preserve.CHEAPEST_PLAN, tested) is space
    planner = Planner(agent)
    assert [planner.search(goal=goal).cost for goal in [None, lambda state: state[1] == 2, (1, 0)] * 2] == [4, 3, 1] * 2
