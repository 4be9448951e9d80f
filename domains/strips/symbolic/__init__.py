"""Search on sets of states, held as decision diagrams."""
