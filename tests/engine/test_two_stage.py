"""Two-stage A* under bounds and estimates that are admissible, but otherwise random."""

from math import inf
from random import Random

import networkx

from plansearch import search
from plansearch.engine.space import Evaluator
from plansearch.problems.heuristics import Heuristic

GOAL = 29


class Roads:
    def __init__(self, random):
        self.graph = networkx.gnp_random_graph(GOAL + 1, 0.12, seed=random, directed=True)
        for _, _, road in self.graph.edges(data=True):
            road["weight"] = random.randrange(10)
        self.exact = networkx.single_source_dijkstra_path_length(self.graph.reverse(), GOAL)

    def initial_state(self):
        return 0

    def is_goal(self, state):
        return state == GOAL

    def successors(self, state):
        return [(town, town, road["weight"]) for town, road in self.graph[state].items()]


class Erratic(Evaluator):
    def __init__(self, roads, space):
        self.exact, self.space, self.random = roads.exact, space, Random(0)

    def evaluate(self, state, parent, action):
        return self.random.choice([0, self.exact.get(self.space.decode(state), inf)])

    def bound(self, parent, action):
        return self.evaluate(self.space.result(parent, action), parent, action)


def test_it_reopens_states_and_stays_optimal():
    heuristic = Heuristic("erratic", "0 or exact", Erratic, admissible=True, path_dependent=True, two_stage=True)
    random, reopened = Random(0), 0
    for _ in range(200):
        roads = Roads(random)
        result = search(roads, heuristic=heuristic)
        assert result.cost == roads.exact.get(0)
        assert result.optimal or result.status == "unsolvable"
        assert (search(roads, heuristic=heuristic, max_expansions=4).lower_bound or 0) <= roads.exact.get(0, inf)
        reopened += result.stats.reopened
    assert reopened > 10
