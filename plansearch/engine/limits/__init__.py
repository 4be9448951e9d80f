"""Limits on time and memory."""
