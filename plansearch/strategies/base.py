"""What all strategies have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from attrs import field, frozen

from plansearch.problems.heuristics import Heuristic, resolve_heuristic
from plansearch.problems.rules import Preserve
from plansearch.problems.traits import Traits
from plansearch.runs.query import Query

CHECK_ADVICE = " `plansearch check` tests that."


@frozen(kw_only=True)
class Method(ABC):
    """A way to search, ready to run: a built-in strategy, or a user's one wrapped. It declares what it needs."""

    name: str
    summary: str
    guarantee: str = "a plan, if one exists"
    aliases: tuple[str, ...] = ()
    informed: bool = True  # whether it uses a heuristic
    deferred: bool = False  # whether it puts off evaluation, as pays where that is expensive
    preserves: Preserve = Preserve.CHEAPEST_PLAN
    options: dict[str, Callable[[Any], "Method"]] = field(factory=dict, eq=False)
    """For each keyword of `search` that belongs to this strategy, the strategy with that value."""

    @abstractmethod
    def execute(self, query: Query, heuristics: Sequence[Heuristic]) -> None:
        """Search the query's space, and tell its incumbent what is found and proved.

        Limits and Ctrl-C end this with an exception.
        """

    def default_heuristics(self, traits: Traits) -> Sequence[Heuristic]:
        """What to use when the user names no heuristic."""
        return [resolve_heuristic(traits)]


def explain_unproved(query: Query, heuristic: Heuristic) -> None:
    """Say why an optimal strategy does not call its plan optimal, if it has one."""
    notes = query.incumbent.notes
    if query.incumbent.plan is None:
        return
    if heuristic.built_in:
        notes.append(f"Not proved optimal: {heuristic.name} is not admissible.")
    elif not notes:
        notes.append(
            f"Not proved optimal: {heuristic.name} is not known to be admissible. "
            f"If it is, mark it with the decorator `@plansearch.admissible`.{CHECK_ADVICE}"
        )
