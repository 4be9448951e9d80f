"""A planning toolkit: one search core, explicit domain protocols, and heuristics that can be tested."""

from plansearch.errors import DomainError, InputError, InvalidPlan, LimitError
from plansearch.native import jit, replaced
from plansearch.plugins import DomainPlugin, Option
from plansearch.problems.functions import FunctionDomain
from plansearch.problems.graphs import ExploredGraph, GraphDomain
from plansearch.problems.heuristics import Heuristic, admissible, batched, estimator
from plansearch.protocols import Domain, Event, EventKind, Frontier, HeuristicDomain, Node, Observer, Strategy
from plansearch.questions.cheapest import plans
from plansearch.questions.optimal import OptimalPlans, optimal_plans
from plansearch.questions.tables import CostTable, costs_to_go, distances, load_table
from plansearch.result import Repair, Result, Stats, Status
from plansearch.searching import Planner, search
from plansearch.strategies import PriorityFrontier
from plansearch.version import VERSION

__version__ = VERSION
__all__ = [
    "CostTable",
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
    "LimitError",
    "Node",
    "Observer",
    "OptimalPlans",
    "Option",
    "Planner",
    "PriorityFrontier",
    "Repair",
    "Result",
    "Stats",
    "Status",
    "Strategy",
    "admissible",
    "batched",
    "costs_to_go",
    "distances",
    "estimator",
    "jit",
    "load_table",
    "optimal_plans",
    "plans",
    "replaced",
    "search",
]
