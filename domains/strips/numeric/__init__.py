"""Numeric fluents: the ground task, its space and its heuristics. See docs/numbers.md."""
