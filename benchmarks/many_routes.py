"""Many queries on one map, against pyastar2d, and on one graph, against rustworkx and networkx.

    python benchmarks/many_routes.py 16room_000.map

The map is Moving AI's, with rooms 16 tiles apart. Times are CPU seconds. Ours count all preparation, from the array of
costs or the networkx graph on, and end with validated plans; the peers get their own form of the input for free.
"""

import argparse
import gc
from math import isclose
from pathlib import Path
from random import Random
from time import process_time

import networkx as nx
import numpy as np
import pyastar2d
import rustworkx as rx
from measuring import print_table

from plansearch import GraphDomain, Planner, distances, search
from plansearch.domains.grid_agent import Floor, GridAgent
from plansearch.domains.grid_agent.reader import read_map

ROOM, FAR, NODES = 16, 400, 40_000


def compare(name, peer, theirs, ours, rounds=2):
    seconds, answers = {theirs: [], ours: []}, {}
    for contender in [theirs, ours] * rounds:
        gc.collect()
        began = process_time()
        answers[contender] = contender()
        seconds[contender].append(process_time() - began)
    assert all(isclose(a, b) for a, b in zip(answers[theirs], answers[ours], strict=True))
    their_best, our_best = min(seconds[theirs]), min(seconds[ours])
    return name, peer, f"{their_best:.3f}", f"{our_best:.3f}", f"{their_best / our_best:.1f}"


def on_map(name, costs, trips):
    def theirs():
        paths = (pyastar2d.astar_path(costs, start[::-1], goal[::-1]) for start, goal in trips)
        return [len(path) - 1 for path in paths]

    def ours():
        planner = Planner(GridAgent(Floor(costs, *trips[0]), turn_cost=0))
        return [planner.search((*start, "north"), goal).cost for start, goal in trips]

    return compare(name, "pyastar2d", theirs, ours)


def map_rows(file, random):
    costs = np.where(read_map(file).rows.to_numpy(), 1, np.inf).astype(np.float32)
    free = [(x, y) for y, x in np.argwhere(costs == 1).tolist()]
    far, near = [], []
    while len(far) < 400:
        start, goal = random.sample(free, 2)
        if abs(start[0] - goal[0]) + abs(start[1] - goal[1]) >= FAR:
            far.append((start, goal))
    while len(near) < 4000:
        start = random.choice(free)
        goal = tuple(part - part % ROOM + random.randrange(1, ROOM) for part in start)
        if goal != start and costs[goal[::-1]] == 1:
            near.append((start, goal))
    return [on_map("400 far queries", costs, far), on_map("4,000 queries within a room", costs, near)]


def graph_rows(name, graph, random):
    for _, _, attributes in graph.edges(data=True):
        attributes["weight"] = random.uniform(1, 10)
    nodes, copy = list(graph), rx.PyGraph()
    numbers = dict(zip(nodes, copy.add_nodes_from(nodes), strict=True))
    copy.add_edges_from([(numbers[a], numbers[b], weight) for a, b, weight in graph.edges(data="weight")])
    trips = [random.sample(nodes, 2) for _ in range(100)]
    gc.freeze()  # collections over so large a graph would be charged to whoever runs next

    def with_rustworkx():
        """Its quickest call, which finds the cost and not the path."""
        ends = [(numbers[a], numbers[b]) for a, b in trips]
        return [rx.dijkstra_shortest_path_lengths(copy, a, float, goal=b)[b] for a, b in ends]

    def with_planner():
        planner = Planner(GraphDomain(graph, *trips[0]))
        return [planner.search(a, b).cost for a, b in trips]

    def singly():
        return [search(GraphDomain(graph, a, b)).cost for a, b in trips[:10]]

    def with_networkx():
        return [nx.single_source_dijkstra(graph, a, b)[0] for a, b in trips[:10]]

    def from_both_ends():
        return [search(GraphDomain(graph, a, b), "bidirectional").cost for a, b in trips[:10]]

    def with_networkx_from_both_ends():
        return [nx.bidirectional_dijkstra(graph, a, b)[0] for a, b in trips[:10]]

    def all_distances():
        return [max(distances(GraphDomain(graph, *trips[0])).values())]

    def all_distances_with_networkx():
        return [max(nx.single_source_dijkstra_path_length(graph, trips[0][0]).values())]

    return [
        compare(f"100 queries on {name}", "rustworkx", with_rustworkx, with_planner),
        compare(f"10 single queries on {name}", "networkx", with_networkx, singly),
        compare(f"the same from both ends, on {name}", "networkx", with_networkx_from_both_ends, from_both_ends),
        compare(f"all distances on {name}", "networkx", all_distances_with_networkx, all_distances),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("map", type=Path)
    random = Random(1)
    rows = map_rows(parser.parse_args().map, random)
    rows += graph_rows("a lattice", nx.grid_2d_graph(200, NODES // 200), random)
    rows += graph_rows("a random graph", nx.random_regular_graph(4, NODES, seed=1), random)
    print_table("Many routes", ["Task", "Peer", "Peer, seconds", "Ours, seconds", "Ratio"], rows)


if __name__ == "__main__":
    main()
