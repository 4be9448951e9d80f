"""Heuristics that ignore deletes."""
