from math import inf
from random import Random

import pytest

from plansearch import Planner, search
from plansearch.domains.grid_agent import Floor, GridAgent
from plansearch.domains.grid_agent.shortcut import Shortcut
from plansearch.domains.grid_agent.tiles import TileNetwork
from plansearch.engine.routes.router import Router
from tests.domains.grid_agent.oracle import free_tiles


def scattered(random, cost, width=30, height=24):
    """Boxes, single tiles and slanted walls, and at times a lake."""
    rows = [[cost] * width for _ in range(height)]
    for _ in range(random.choice([0, 3, 12, 30])):
        x, y, (dx, dy) = random.randrange(width), random.randrange(height), random.choice([(0, 1), (1, 0), (1, 1)])
        for step in range(random.choice([1, 2, 6, 14])):
            rows[(y + step * dy) % height][(x + step * dx) % width] = 0
    lake = [[(x - 9) ** 2 + (y - 9) ** 2 < 30 for x in range(width)] for y in range(height)]
    return Floor(rows, *random.sample(free_tiles(rows), 2), water=random.choice([None, lake]))


@pytest.mark.parametrize("headings", [4, 8])
@pytest.mark.parametrize("cost", [1, 0.1, 1e12])
def test_the_corners_give_the_costs_of_the_tiles(headings, cost):
    landmarks = 0
    for random in map(Random, range(25)):
        floor = scattered(random, cost)
        tiles = TileNetwork(floor, headings)
        shortcut, router = Shortcut(tiles), Router(tiles)
        shortcut.prepare()
        if shortcut.sweep is None:
            continue
        free = [(y + 1) * tiles.stride + x + 1 for x, y in free_tiles(floor.rows)]
        for _ in range(40):
            tile, goal = random.choices(free, k=2)
            shortcut.find(tile, goal)
            router.aim((goal,), tile)
            assert shortcut.holds(tile) == (router.cost(tile) < inf)
            while tile >= 0 and shortcut.holds(tile):
                assert abs(shortcut.cost(tile) - router.cost(tile)) <= 1e-15 * router.cost(tile)
                tile = shortcut.next_tile(tile)
        landmarks += shortcut.sweep.landmarks.count
    assert landmarks > 20


@pytest.mark.parametrize("headings", [4, 8])
@pytest.mark.parametrize("strategy", ["a*", "ida*", "bidirectional"])
def test_a_planner_that_has_the_corners_answers_as_a_fresh_problem_does(headings, strategy, monkeypatch):
    prepared = []
    monkeypatch.setattr("plansearch.engine.routes.savings.Savings.buy", lambda _, buy, __: [prepared.append(buy())])
    random = Random(5)
    agent = GridAgent(scattered(random, 0.3), headings, turn_cost=0)
    planner, tiles = Planner(agent, strategy), free_tiles(agent.floor.rows)
    for _ in range(25):
        start, goals = random.choice(tiles), random.choices(tiles, k=random.choice([1, 1, 2]))
        fresh = search(agent, "uc", start=start, goal=goals)
        result = planner.search(start, goals)
        assert (result.status, result.optimal) == (fresh.status, fresh.optimal)
        assert (result.cost or 0) == pytest.approx(fresh.cost or 0, rel=1e-14)
    assert prepared


def test_a_floor_that_is_all_corners_gets_no_shortcut():
    rows = [[1 - x % 3 // 2 * (y % 3 // 2) for x in range(30)] for y in range(30)]
    shortcut = Shortcut(TileNetwork(Floor(rows, (0, 0), (0, 0)), 4))
    shortcut.prepare()
    assert shortcut.sweep is None
