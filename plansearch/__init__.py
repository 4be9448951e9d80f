"""A planning toolkit: one search core, explicit domain protocols, and heuristics that can be tested."""

from plansearch.errors import DomainError, InputError, InvalidPlan
from plansearch.native import jit, replaced
from plansearch.plugins import DomainPlugin, Option
from plansearch.problems.functions import FunctionDomain
from plansearch.problems.graphs import ExploredGraph, GraphDomain
from plansearch.problems.heuristics import Heuristic, admissible, estimator
from plansearch.protocols import Domain, Event, EventKind, Frontier, HeuristicDomain, Node, Observer, Strategy
from plansearch.result import Repair, Result, Stats, Status
from plansearch.searching import Planner, search
from plansearch.strategies import PriorityFrontier
from plansearch.version import VERSION

__version__ = VERSION
__all__ = [
    "Domain",
    "DomainError",
    "DomainPlugin",
    "Event",
    "EventKind",
    "ExploredGraph",
    "Frontier",
    "FunctionDomain",
    "GraphDomain",
    "Heuristic",
    "HeuristicDomain",
    "InputError",
    "InvalidPlan",
    "Node",
    "Observer",
    "Option",
    "Planner",
    "PriorityFrontier",
    "Repair",
    "Result",
    "Stats",
    "Status",
    "Strategy",
    "admissible",
    "estimator",
    "jit",
    "replaced",
    "search",
]
