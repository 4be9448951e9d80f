"""Experiments: every problem with every configuration, each run in a process of its own. See docs/bench.md."""

from plansearch.bench.design.configurations import Configuration, combinations
from plansearch.bench.design.experiment import Experiment
from plansearch.bench.design.experiment_file import read_experiment
from plansearch.bench.results.report import Report, Summary
from plansearch.bench.results.results_file import read_rows
from plansearch.bench.results.rows import Row
from plansearch.bench.results.tables import write_table
from plansearch.bench.running import run

__all__ = [
    "Configuration",
    "Experiment",
    "Report",
    "Row",
    "Summary",
    "combinations",
    "read_experiment",
    "read_rows",
    "run",
    "write_table",
]
