"""Keeping and showing what came of it."""
