"""A search as text."""
