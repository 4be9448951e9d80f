"""Classical planning: PDDL in, progression and regression, validated plans out. See docs/strips.md."""

from .building import action, make_task
from .domain import Progression, Regression
from .heuristics.graph.planning_graph import PlanningGraph
from .reader import load, loads
from .task.ground import Task
from .validator.sequential import validate

__all__ = ["PlanningGraph", "Progression", "Regression", "Task", "action", "load", "loads", "make_task", "validate"]
