"""Small weighted digraphs as domains, with exact distances from networkx."""

from math import inf

import networkx as nx
from hypothesis import strategies as st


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

    def true_costs(self):
        graph = nx.MultiDiGraph()
        graph.add_nodes_from(self.goals)
        graph.add_weighted_edges_from((b, a, cost) for a, b, cost in self.edges)
        return nx.multi_source_dijkstra_path_length(graph, self.goals)

    def optimum(self):
        return self.true_costs().get(self.start, inf)


NODES = 9
COSTS = st.sampled_from([st.integers(0, 9), st.sampled_from([0.0, 0.1, 0.2, 0.3, 0.7, 2**0.5, 5.5]), st.just(1)])


@st.composite
def digraphs(draw):
    node = st.integers(0, NODES - 1)
    edges = draw(st.lists(st.tuples(node, node, draw(COSTS)), min_size=8, max_size=30))
    return Digraph(edges, 0, draw(st.sets(st.integers(1, NODES - 1), min_size=1, max_size=2)))


@st.composite
def digraphs_with_estimates(draw):
    """Each estimate is its own share of the true cost: admissible, and seldom consistent."""
    graph = draw(digraphs())
    true_costs = graph.true_costs()
    shares = draw(st.lists(st.sampled_from([0, 1, 0.5]), min_size=NODES, max_size=NODES))
    return graph, [share and share * true_costs.get(node, inf) for node, share in enumerate(shares)]
