"""Exact geometry of walls, on integers."""
