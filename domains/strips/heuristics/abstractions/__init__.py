"""Abstraction heuristics, summed under saturated cost partitioning."""
