"""Pictures of domains whose states have a place in the plane."""
