"""The strategies, and how a user's choice becomes one."""

from plansearch.strategies.base import Method
from plansearch.strategies.best_first import A_STAR, GREEDY, LAZY, BestFirst, beam, weighted_a_star
from plansearch.strategies.choosing import Choice, choose, configured, named_strategies, resolve_strategy
from plansearch.strategies.custom import PriorityFrontier
from plansearch.strategies.setups import Setup, StrategyChoice

__all__ = [
    "A_STAR",
    "GREEDY",
    "LAZY",
    "BestFirst",
    "Choice",
    "Method",
    "PriorityFrontier",
    "Setup",
    "StrategyChoice",
    "beam",
    "choose",
    "configured",
    "named_strategies",
    "resolve_strategy",
    "weighted_a_star",
]
