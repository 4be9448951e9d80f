"""What the route finder knows of a map or a graph."""

from plansearch.engine.containers.vector import filled, ints

SAMPLE = 64


class Neighbours:
    """Room for the edges of one node. Each search has its own, so that threads can share a network."""

    def __init__(self, degree: int) -> None:
        self.ends = ints(degree + 1)
        self.costs = filled("d", degree + 1)


class Network:
    """The nodes 0 to `size - 1`, each with at most `degree` edges either way."""

    def __init__(self, size: int, degree: int, is_two_way: bool, is_symmetric: bool, has_whole_costs: bool) -> None:
        self.size, self.degree = size, degree
        self.is_two_way = is_two_way  # whether each edge has an opposite
        self.is_symmetric = is_symmetric  # and whether that costs the same
        self.has_whole_costs = has_whole_costs  # so small that every sum of them is exact

    def list_edges(self, node: int, backward: bool, out: Neighbours) -> int:
        """Write the edges out of `node`, or into it, to `out`. Returns their number."""
        raise NotImplementedError

    def least_cost(self, node: int, other: int) -> float:
        """A lower bound on the cost between two nodes, either way, that obeys the triangle inequality."""
        return 0.0

    def typical_cost(self) -> float:
        """The median over a sample of the edges that are not free."""
        sample, out = [], Neighbours(self.degree)
        for node in range(0, self.size, self.size // SAMPLE + 1):
            for edge in range(min(self.list_edges(node, False, out), SAMPLE)):
                if out.costs[edge] > 0:
                    sample.append(out.costs[edge])
        return sorted(sample)[len(sample) // 2] if sample else 1.0
