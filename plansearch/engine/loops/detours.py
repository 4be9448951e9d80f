"""Every path to a goal that visits no state twice, cheapest first (Yen 1971; Lawler 1972).

The paths not yet given fall into classes: those that follow a given path for some steps, and then take another
edge. A class waits under a lower bound, and its best path is looked for only when its turn comes (Kurz and Mutzel
2016). Costs are *extras*: what an edge adds to the cheapest way to a goal (Eppstein 1998). Most are 0, so a search
for a class's best path usually walks straight to the goal.
"""

from collections.abc import Collection, Iterator
from heapq import heappop, heappush
from itertools import count

from plansearch.engine import costs
from plansearch.engine.containers.buckets import BucketQueue
from plansearch.engine.containers.graph import Graph
from plansearch.engine.containers.vector import filled, ints
from plansearch.engine.limits import budget

INFINITY = float("inf")


def simple_paths(graph: Graph, start: int, goals: Collection[int]) -> Iterator[tuple[float, list[int]]]:
    """The cost and the edges of each path in `graph` as it is now. Goals must have no edges."""
    detours, ages = Detours(graph, start, goals), count(0, -1)
    # A class is its extra, its age, a path, the steps shared with that, whether it is the class's own best, and
    # the edges that are barred after those steps.
    waiting: list[tuple[float, int, list[int], int, bool, frozenset[int]]] = [(0.0, 0, [], 0, False, frozenset())]
    while waiting:
        bound, _, path, shared, is_best, barred = heappop(waiting)
        if not is_best:
            extra, path = detours.best(path[:shared], barred)
            if extra > bound:
                if extra < INFINITY:
                    heappush(waiting, (extra, next(ages), path, shared, True, barred))
                continue
        yield detours.least_cost + bound, path
        for extra, steps, edges in detours.branches(path, shared, barred):
            heappush(waiting, (extra, next(ages), path, steps, False, edges))


class Detours:
    def __init__(self, graph: Graph, start: int, goals: Collection[int]) -> None:
        self._graph, self._start = graph, start
        self._to_goal = graph.towards(goals)
        self.least_cost = self._to_goal.g(start)
        size = self._to_goal.size
        self._stamp = 0
        self._seen, self._settled, self._via = filled("q", size), filled("q", size), ints(size)
        self._extras = filled("d", size)

    def best(self, prefix: list[int], barred: frozenset[int]) -> tuple[float, list[int]]:
        """The cheapest path that begins with `prefix` and then takes none of `barred`, and its extra."""
        graph, queue = self._graph, BucketQueue()
        spur = self._follow(prefix, len(prefix))
        if self.least_cost < INFINITY:
            queue.push(spur, self._extras[spur], 0.0)
        while (state := queue.pop()) >= 0:
            budget.tick()
            if self._settled[state] == self._stamp and state != spur:
                continue
            self._settled[state] = self._stamp
            if self._to_goal.parent.items[state] < 0:
                return self._extras[state], prefix + self._edges_between(spur, state)
            for edge in range(graph.first.items[state], graph.end.items[state]):
                child, extra = graph.target.items[edge], self._extras[state] + self._extra(edge)
                known = self._extras[child] if self._seen[child] == self._stamp else INFINITY
                if extra < known and self._settled[child] != self._stamp and (state != spur or edge not in barred):
                    self._seen[child], self._extras[child], self._via[child] = self._stamp, extra, edge
                    queue.push(child, extra, self._to_goal.g(child))
        return INFINITY, prefix

    def branches(self, path: list[int], shared: int, barred: frozenset[int]) -> list[tuple[float, int, frozenset[int]]]:
        """The classes into which the rest of a class falls, now that `path` is taken out of it.

        Each is a bound on its extra, the steps that it shares with `path`, and the edges that it bars.
        """
        graph, found = self._graph, []
        state = self._follow(path, shared)
        for steps in range(shared, len(path)):
            taken, least = path[steps], INFINITY
            for edge in range(graph.first.items[state], graph.end.items[state]):
                is_free = edge != taken and self._settled[graph.target.items[edge]] != self._stamp
                if is_free and (steps > shared or edge not in barred):
                    least = min(least, self._extra(edge))
            if least < INFINITY:
                edges = barred.union([taken]) if steps == shared else frozenset([taken])
                found.append((self._extras[state] + least, steps, edges))
            state = self._take(taken)
        return found

    def _follow(self, path: list[int], steps: int) -> int:
        """Begin anew, with the states of the first steps settled. Returns the last of them."""
        self._stamp += 1
        state = self._start
        self._settled[state], self._extras[state] = self._stamp, 0.0
        for step in range(steps):
            state = self._take(path[step])
        return state

    def _take(self, edge: int) -> int:
        child = self._graph.target.items[edge]
        self._settled[child] = self._stamp
        self._extras[child] = self._extras[self._graph.source.items[edge]] + self._extra(edge)
        return child

    def _extra(self, edge: int) -> float:
        child = self._graph.target.items[edge]
        if self._to_goal.g(child) == INFINITY:
            return INFINITY
        least = self._to_goal.g(self._graph.source.items[edge])
        through = self._to_goal.g_via(child, self._graph.cost.items[edge])
        return through - least if costs.cheaper(least, through) else 0.0

    def _edges_between(self, spur: int, state: int) -> list[int]:
        edges = []
        while state != spur:
            edges.append(self._via[state])
            state = self._graph.source.items[self._via[state]]
        edges.reverse()
        return edges
