"""The strategies, and how a user's choice becomes one."""

from collections.abc import Callable
from typing import Any

from plansearch.errors import InputError
from plansearch.protocols import Frontier, Node, Strategy
from plansearch.strategies.anytime import ANYTIME
from plansearch.strategies.base import Method, Setup
from plansearch.strategies.best_first import (
    A_STAR,
    BREADTH_FIRST,
    DEPTH_FIRST,
    GREEDY,
    LAZY,
    UNIFORM_COST,
    BestFirst,
    beam,
    fast_setup,
    weighted_a_star,
)
from plansearch.strategies.custom import PriorityFrontier, wrap
from plansearch.strategies.deepening import IDA_STAR
from plansearch.user_code.loading import is_reference, load_reference
from plansearch.wording import did_you_mean

__all__ = [
    "A_STAR",
    "GREEDY",
    "LAZY",
    "BestFirst",
    "Method",
    "PriorityFrontier",
    "Setup",
    "StrategyChoice",
    "fast_setup",
    "named_strategies",
    "resolve_strategy",
    "weighted_a_star",
]

StrategyChoice = str | Method | Strategy | type[Strategy] | type[Frontier] | Callable[[Node], Any]
DEFAULT_WEIGHT = 2.0
DEFAULT_WIDTH = 1000


def named_strategies(weight: float | None = None, width: int | None = None) -> dict[str, Method]:
    """The built-in strategies by name, with the weight of `wastar` and the width of `beam`."""
    weighted, narrow = weighted_a_star(weight or DEFAULT_WEIGHT), beam(width or DEFAULT_WIDTH)
    methods = [
        BREADTH_FIRST,
        DEPTH_FIRST,
        UNIFORM_COST,
        GREEDY,
        LAZY,
        A_STAR,
        weighted,
        IDA_STAR,
        narrow,
        ANYTIME,
    ]
    return {method.name: method for method in methods}


def resolve_strategy(choice: StrategyChoice, weight: float | None = None, width: int | None = None) -> Method:
    """The strategy meant by a name, `FILE.py:NAME` or a user's object."""
    if isinstance(choice, str) and is_reference(choice):
        choice = load_reference(choice)
    if not isinstance(choice, str):
        return choice if isinstance(choice, Method) else wrap(choice)
    named = named_strategies(weight, width)
    known = {**named, "astar": A_STAR}
    if choice.lower() not in known:
        hint = did_you_mean(choice.lower(), known)
        raise InputError(f"there is no strategy {choice} (choose from {', '.join(named)}, or FILE.py:NAME){hint}")
    return known[choice.lower()]
