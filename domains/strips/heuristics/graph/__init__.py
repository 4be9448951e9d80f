"""The planning graph, and the textbook's heuristics on it."""
