"""A domain's own way to search, and the strategies that can be asked for by name."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from attrs import field, frozen

from plansearch.errors import InputError
from plansearch.problems.heuristics import Heuristic, HeuristicChoice, applies, resolve_heuristic
from plansearch.problems.traits import Traits
from plansearch.protocols import Frontier, Node, Strategy
from plansearch.strategies import best_first
from plansearch.strategies.base import Method
from plansearch.strategies.bidirectional import BIDIRECTIONAL
from plansearch.strategies.custom import wrap
from plansearch.strategies.deepening import IDA_STAR
from plansearch.strategies.improvers import GREEDY_AND_BEAMS, Improver, nearby, refitting, restarting, widening
from plansearch.user_code.loading import is_reference, load_reference
from plansearch.wording import did_you_mean

StrategyChoice = str | Method | Strategy | type[Strategy] | type[Frontier] | Callable[[Node], Any]
SINGLE_SEARCHES = (*best_first.STRATEGIES, IDA_STAR, BIDIRECTIONAL)
"""The strategies that a `Setup` may name. "anytime" is not one: it begins with a set-up."""


def resolve_among(choice: StrategyChoice, named: Sequence[Method]) -> Method:
    """The strategy meant by a name, `FILE.py:NAME` or a user's object."""
    if isinstance(choice, str) and is_reference(choice):
        choice = load_reference(choice)
    if not isinstance(choice, str):
        return choice if isinstance(choice, Method) else wrap(choice)
    wanted = choice.lower()
    for method in named:
        if wanted == method.name or wanted in method.aliases:
            return method
    names = dict.fromkeys(method.name for method in named)
    hint = did_you_mean(wanted, [*names, *(alias for method in named for alias in method.aliases)])
    hint = "; iterative deepening is idastar with the heuristic blind" if wanted in ("id", "ids", "iddfs") else hint
    listed = ", ".join(f"'{name}'" if " " in name else name for name in names)
    raise InputError(f"there is no strategy {choice} (choose from {listed}, or FILE.py:NAME){hint}")


def _strategy(choice: StrategyChoice) -> Method:
    return resolve_among(choice, SINGLE_SEARCHES)


def _heuristics(choices: HeuristicChoice | Iterable[HeuristicChoice]) -> tuple[HeuristicChoice, ...]:
    return tuple(choices) if isinstance(choices, Iterable) and not isinstance(choices, str) else (choices,)


@frozen
class Setup:
    """A strategy with its heuristics, by default the domain's own. A domain's `fast` and `default_setup` are such.

    In `fast`, `improvers` are the searches that look for better plans after the first, and `improving` names their
    heuristics if those are not the same.
    """

    strategy: Method = field(converter=_strategy)
    heuristics: tuple[HeuristicChoice, ...] = field(default=(), converter=_heuristics)
    improving: tuple[HeuristicChoice, ...] = field(default=(), converter=_heuristics)
    improvers: Sequence[Improver] = (widening, refitting, restarting, nearby)

    def heuristics_for(self, traits: Traits) -> Sequence[Heuristic]:
        """The heuristics, as they are for that domain."""
        named = [resolve_heuristic(traits, choice) for choice in self.heuristics]
        return [each for each in named if applies(each, traits)] or self.strategy.default_heuristics(traits)


OPTIMAL, GREEDY = Setup(best_first.A_STAR), Setup(GREEDY_AND_BEAMS)


def default_setup(traits: Traits) -> Setup:
    """The domain's best way to an optimal plan: by default, A*."""
    return setup if isinstance(setup := traits.default_setup, Setup) else OPTIMAL


def fast_setup(traits: Traits) -> Setup:
    """The domain's best way to any good plan: by default, greedy search beside beams."""
    return setup if isinstance(setup := traits.fast_setup, Setup) else GREEDY
