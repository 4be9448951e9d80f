"""The ground task."""
