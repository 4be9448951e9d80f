"""The search loops."""
