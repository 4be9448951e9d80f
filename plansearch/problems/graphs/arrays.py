"""A graph copied to arrays, in compressed sparse rows: the edges of a node lie side by side."""

import math
from typing import Any

from plansearch.engine.containers.groups import Groups
from plansearch.engine.containers.vector import FloatVector, IntVector, ints
from plansearch.engine.costs import MAX_COST
from plansearch.engine.limits import budget
from plansearch.engine.routes.network import Neighbours, Network
from plansearch.problems.graphs.edges import Edges, as_cost, layers_of

INFINITY = float("inf")
DEAREST = MAX_COST
MAX_WHOLE_COST = 2.0**21  # times 2³¹ nodes is still exact
BYTES_PER_NODE = 100.0


class GraphArrays(Network):
    """The edges out of node n have the numbers from `first_out[n]` up to `first_out[n + 1]`.

    `edges_in` lists the same numbers by head, from `first_in[n]` on.
    """

    def __init__(self, graph: Any, weight: Any) -> None:
        budget.charge(BYTES_PER_NODE * len(graph))
        self.nodes = list(graph)
        self.numbers = dict(zip(self.nodes, range(len(self.nodes)), strict=True))
        self.weights: list[Any] = []  # as the user wrote them: a plan's cost keeps their type
        self.tails, self.heads, self.edge_costs = IntVector(), IntVector(), FloatVector()
        self._copy_edges(Edges(graph, weight))
        by_head = Groups(self.heads, len(self.nodes))
        self.first_in, self.edges_in = by_head.starts, by_head.members
        degree = 0
        for node in range(len(self.nodes)):
            degree = max(degree, self.first_out[node + 1] - self.first_out[node])
            degree = max(degree, self.first_in[node + 1] - self.first_in[node])
        is_symmetric = not graph.is_directed() and len(layers_of(graph)) == 1
        Network.__init__(self, len(self.nodes), degree, is_symmetric, is_symmetric, self._has_whole_costs())

    def list_edges(self, node: int, backward: bool, out: Neighbours) -> int:
        backward = backward and not self.is_symmetric
        first = self.first_in[node] if backward else self.first_out[node]
        count = (self.first_in[node + 1] if backward else self.first_out[node + 1]) - first
        for index in range(count):
            edge = self.edges_in[first + index] if backward else first + index
            out.ends[index] = self.tails.items[edge] if backward else self.heads.items[edge]
            out.costs[index] = self.edge_costs.items[edge]
        return count

    def _has_whole_costs(self) -> bool:
        for edge in range(self.edge_costs.size):
            cost = self.edge_costs.items[edge]
            if cost > MAX_WHOLE_COST or cost != math.floor(cost):
                return False
        return True

    def _copy_edges(self, edges: Edges) -> None:
        self.first_out = ints(len(self.nodes) + 1)
        for tail, node in enumerate(self.nodes):
            for _, neighbour, weight in edges.out_of(node):
                budget.tick()
                if (cost := as_cost(weight, node, neighbour)) < INFINITY:
                    self.tails.append(tail)
                    self.heads.append(self.numbers[neighbour])
                    self.edge_costs.append(min(cost, DEAREST))
                    self.weights.append(weight)
            self.first_out[tail + 1] = self.heads.size
