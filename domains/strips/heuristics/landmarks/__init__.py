"""Heuristics from what every plan must do or reach."""
