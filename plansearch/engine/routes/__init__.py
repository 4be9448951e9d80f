"""Exact costs to a goal on a network that fits in memory, such as a map or a graph, for one query after another."""
