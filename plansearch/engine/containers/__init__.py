"""Where a search keeps its states, its paths and what waits."""
