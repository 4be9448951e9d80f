"""The heuristic of `--fast`, `corners`."""
