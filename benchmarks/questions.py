"""The questions beyond one plan, each against what one would use or write instead. Times are CPU seconds.

python benchmarks/questions.py
"""

import os
from collections import defaultdict
from functools import partial
from heapq import heappop, heappush
from itertools import islice, pairwise
from math import inf, isclose
from operator import itemgetter
from random import Random
from time import process_time

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the idle threads of NumPy's BLAS spin, and that counts as CPU time

import networkx as nx
import numpy as np
from measuring import print_table, side_by_side

from plansearch import GraphDomain, batched, distances, optimal_plans, plans, search


class Maze:
    """Walk ahead for 1 or turn for 1000, among scattered walls."""

    def __init__(self, size):
        random, self.goal = Random(1), (size - 1, size - 1)
        tiles = [(x, y) for x in range(size) for y in range(size)]
        self.free = {tile for tile in tiles if random.random() > 0.2} | {(0, 0), self.goal}

    def initial_state(self):
        return 0, 0, 1, 0

    def successors(self, state):
        x, y, dx, dy = state
        if (x + dx, y + dy) in self.free:
            yield "walk", (x + dx, y + dy, dx, dy), 1
        yield "left", (x, y, dy, -dx), 1000
        yield "right", (x, y, -dy, dx), 1000

    def is_goal(self, state):
        return state[:2] == self.goal


def turn(*cycles):
    order = list(range(24))
    for cycle in cycles:
        for sticker, following in zip(cycle, [*cycle[1:], cycle[0]], strict=True):
            order[following] = sticker
    return order


class Cube:
    """The 2 by 2 by 2 cube under quarter turns of three faces. A state lists where its 24 stickers are."""

    reversible = unit_costs = True
    solved = tuple(range(24))

    def __init__(self, scramble):
        faces = {
            "U": turn((0, 1, 3, 2), (4, 8, 16, 20), (5, 9, 17, 21)),
            "R": turn((4, 5, 7, 6), (1, 22, 13, 9), (3, 20, 15, 11)),
            "F": turn((8, 9, 11, 10), (2, 4, 13, 19), (3, 6, 12, 17)),
        }
        faces |= {f"{name}'": sorted(range(24), key=order.__getitem__) for name, order in faces.items()}
        self.moves = [(name, itemgetter(*order)) for name, order in faces.items()]
        self.start = self.solved
        for name in scramble.split():
            self.start = dict(self.moves)[name](self.start)

    def initial_state(self):
        return self.start

    def successors(self, state):
        for name, move in self.moves:
            yield name, move(state), 1

    def is_goal(self, state):
        return state == self.solved

    def goal_states(self):
        return [self.solved]


def best_paths_by_hand(domain):
    """Dijkstra's algorithm with every best parent, then back from the goals. Gives how many states they cover."""
    start, least, waiting = domain.initial_state(), inf, []
    best, parents, frontier = {start: 0}, defaultdict(list), [(0, start)]
    while frontier and frontier[0][0] <= least:
        g, state = heappop(frontier)
        if g > best[state]:
            continue
        if domain.is_goal(state):
            least = g
            waiting.append(state)
            continue
        for _, child, cost in domain.successors(state):
            known = best.get(child, inf)
            if g + cost < known:
                best[child], parents[child] = g + cost, [state]
                heappush(frontier, (g + cost, child))
            elif g + cost == known:
                parents[child].append(state)
    seen = set(waiting)
    while waiting:
        fresh = [parent for parent in parents[waiting.pop()] if parent not in seen]
        seen.update(fresh)
        waiting += fresh
    return len(seen)


def distances_by_hand(domain):
    start = domain.initial_state()
    best, frontier = {start: 0}, [(0, start)]
    while frontier:
        g, state = heappop(frontier)
        if g == best[state]:
            for _, child, cost in domain.successors(state):
                if g + cost < best.get(child, inf):
                    best[child] = g + cost
                    heappush(frontier, (g + cost, child))
    return len(best)


def both_ways_by_hand(domain):
    """Breadth first, a layer of the smaller side at a time, until the two meet. Gives the plan's length."""
    sides = [({end: None}, [end]) for end in (domain.initial_state(), *domain.goal_states())]
    for length in range(1, 99):
        (parents, layer), (other, _) = sides = sorted(sides, key=lambda side: len(side[1]))
        following = []
        for state in layer:
            for action, child, _ in domain.successors(state):
                if child not in parents:
                    parents[child] = state, action
                    following.append(child)
                    if child in other:
                        return length
        sides[0] = parents, following
    return None


def roads(side):
    graph, random = nx.grid_2d_graph(side, side), Random(0)
    nx.set_edge_attributes(graph, {edge: 1 + 9 * random.random() for edge in graph.edges}, "weight")
    return graph, (0, 0), (side - 1, side - 1)


def compare(name, peer, theirs, ours, rounds=5):
    (their_seconds, expected), (seconds, answer) = side_by_side(theirs, ours, rounds=rounds, clock=process_time)
    assert isclose(answer, expected), (answer, expected)
    return name, peer, f"{their_seconds:.3f}", f"{seconds:.3f}", f"{their_seconds / seconds:.1f}"


def questions():
    graph, maze, cube = roads(30), Maze(200), Cube("R U F' R R U' F R' U F F R' U")
    yield compare(
        "the 100 best paths, 900 nodes",
        "networkx's `shortest_simple_paths`",
        lambda: sum(
            nx.path_weight(graph[0], path, "weight") for path in islice(nx.shortest_simple_paths(*graph, "weight"), 100)
        ),
        lambda: sum(plan.cost for plan in islice(plans(GraphDomain(*graph)), 100)),
        rounds=1,
    )
    loop = "a hand-written loop"
    yield compare(
        "all best paths of a maze", loop, partial(best_paths_by_hand, maze), lambda: len(optimal_plans(maze).states)
    )
    yield compare("all its distances", loop, partial(distances_by_hand, maze), lambda: len(distances(maze)))
    name = f"a cube at depth {both_ways_by_hand(cube)}, `bidirectional`"
    yield compare(name, loop, partial(both_ways_by_hand, cube), lambda: search(cube, "bidirectional").cost)


def batches():
    """The network has random weights, so both searches are stopped after the same number of expansions."""
    random = np.random.default_rng(0)
    layers = [(random.normal(size=shape), random.normal(size=shape[1])) for shape in pairwise([24, 64, 64, 1])]
    cube = Cube("R U F' R R U' F R' U F F R' U")

    def network(states):
        values = np.array(states, float)
        for weights, biases in layers:
            values = np.maximum(values @ weights + biases, 0)
        return values[..., 0] / 1e4

    def expansions(strategy, heuristic):
        return search(cube, strategy, heuristic, max_expansions=8000).stats.expanded

    for strategy in ("a*", "beam"):
        one, many = (partial(expansions, strategy, heuristic) for heuristic in (network, batched(network)))
        yield compare(f"a NumPy network under `{strategy}`, batched", "state by state", one, many, rounds=3)


if __name__ == "__main__":
    print_table(
        "Other questions", ["Question", "Against", "Its seconds", "Ours", "Times faster"], [*questions(), *batches()]
    )
