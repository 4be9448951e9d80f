"""The default heuristic, `regions`."""
