"""To and from networkx: a graph as a domain, and a search as a graph. See docs/graphs.md."""

from plansearch.problems.graphs.domain import GraphDomain
from plansearch.problems.graphs.explored import ExploredGraph

__all__ = ["ExploredGraph", "GraphDomain"]
