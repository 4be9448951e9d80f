"""Pictures of any other domain, as a graph of states."""
