"""Small weighted digraphs as domains, with exact distances from networkx."""

from fractions import Fraction
from math import inf

import networkx as nx
from hypothesis import strategies as st


def exact(costs):
    """The sum of the decimals that these floats stand for."""
    return sum(Fraction(str(cost)) for cost in costs)


class Digraph:
    def __init__(self, edges, start=0, goals=(1,)):
        self.edges, self.start, self.goals = edges, start, set(goals)

    def __repr__(self):
        return f"Digraph({self.edges}, {self.start}, {self.goals})"

    def initial_state(self):
        return self.start

    def successors(self, state):
        return [(f"{a}>{b}:{cost}", b, cost) for a, b, cost in self.edges if a == state]

    def is_goal(self, state):
        return state in self.goals

    def goal_states(self):
        return self.goals

    def predecessors(self, state):
        return [(f"{a}>{b}:{cost}", a, cost) for a, b, cost in self.edges if b == state]

    def every_plan(self):
        """The exact cost and the actions of each, cheapest first. Edges that are equal in all are one action."""
        graph = nx.MultiDiGraph()
        graph.add_nodes_from([self.start, *self.goals])
        graph.add_edges_from((a, b, cost) for a, b, cost in self.edges if a not in self.goals)
        paths = [path for goal in self.goals for path in nx.all_simple_edge_paths(graph, self.start, goal)]
        return sorted((exact(c for *_, c in path), [f"{a}>{b}:{c}" for a, b, c in path]) for path in paths)

    def true_costs(self):
        graph = nx.MultiDiGraph()
        graph.add_nodes_from(self.goals)
        graph.add_weighted_edges_from((b, a, cost) for a, b, cost in self.edges)
        return nx.multi_source_dijkstra_path_length(graph, self.goals)

    def optimum(self):
        return self.true_costs().get(self.start, inf)


NODES = 9
FRACTIONS = st.sampled_from([0.0, 0.1, 0.2, 0.3, 0.7, 2**0.5, 5.5])
LARGE_AND_SMALL = st.sampled_from([10**12, 10**12 + 0.5, 10**12 + 0.01, 0, 0.01, 0.02, 0.5, 1, 1.5])
COSTS = st.sampled_from([st.integers(0, 9), FRACTIONS, st.just(1)])


@st.composite
def digraphs(draw, costs=None, max_edges=30):
    node = st.integers(0, NODES - 1)
    edges = draw(
        st.lists(st.tuples(node, node, draw(COSTS) if costs is None else costs), min_size=8, max_size=max_edges)
    )
    return Digraph(edges, 0, draw(st.sets(st.integers(1, NODES - 1), min_size=1, max_size=2)))


@st.composite
def digraphs_with_estimates(draw, **options):
    """Each estimate is its own share of the true cost: admissible, and seldom consistent."""
    graph = draw(digraphs(**options))
    true_costs = graph.true_costs()
    shares = draw(st.lists(st.sampled_from([0, 1, 0.5]), min_size=NODES, max_size=NODES))
    return graph, [share and share * true_costs.get(node, inf) for node, share in enumerate(shares)]
