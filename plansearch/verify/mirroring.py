"""Whether a domain's way back mirrors its way forward, as the strategy `bidirectional` trusts."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from math import inf
from typing import Any

from plansearch.engine.containers.vector import FloatVector
from plansearch.engine.costs import differ
from plansearch.errors import DomainError
from plansearch.user_code.adapters import PythonSpace
from plansearch.user_code.blame import users_code
from plansearch.wording import brief, number

REMEMBERED_STATES = 10_000  # a state is soon asked about again, by each of its neighbours
Neighbours = Callable[[Any], dict[Any, float]]


def has_way_back(domain: Any) -> bool:
    """Without `goal_states`, a `predecessors` may be a helper of the user's that means something else."""
    goes_back = callable(getattr(domain, "predecessors", None)) or getattr(domain, "reversible", None) is True
    return goes_back and callable(getattr(domain, "goal_states", None))


class Mirror:
    """Raises `DomainError` at the first step or goal that only one direction knows."""

    def __init__(self, domain: Any) -> None:
        self._domain = domain
        self._is_reversible = not callable(getattr(domain, "predecessors", None))
        self._has_unit_costs = getattr(domain, "unit_costs", None) is True
        self._forward = _neighbours(PythonSpace(domain))
        self._backward = self._forward if self._is_reversible else _neighbours(PythonSpace(domain, "predecessors"))

    def check(self, state: Any, is_goal: bool) -> None:
        """Compare both directions on the steps into and out of `state`."""
        if state not in self._goals and is_goal:
            raise DomainError(f"is_goal holds for {brief(state)}, which goal_states() lacks")
        steps = [(state, child) for child in self._forward(state)]
        for source, target in steps + [(parent, state) for parent in self._backward(state)]:
            there, back = self._forward(source).get(target, inf), self._backward(target).get(source, inf)
            if source != target and differ(there, back):
                method = "successors" if self._is_reversible else "predecessors"
                claim = "the domain is not reversible" if self._is_reversible else "predecessors must mirror successors"
                raise DomainError(
                    f"{claim}: successors({brief(source)}) {_gives(target, there)}, "
                    f"but {method}({brief(target)}) {_gives(source, back)}"
                )
            if self._has_unit_costs and source != target and there != 1:
                raise DomainError(f"unit_costs is true, but successors({brief(source)}) {_gives(target, there)}")

    @cached_property
    def _goals(self) -> set[Any]:
        with users_code("goal_states()"):
            goals = list(self._domain.goal_states())
            stray = [goal for goal in goals if not self._domain.is_goal(goal)]
        if stray:
            raise DomainError(f"goal_states() gives {brief(stray[0])}, for which is_goal does not hold")
        return set(goals)


def _neighbours(border: PythonSpace) -> Neighbours:
    return lru_cache(REMEMBERED_STATES)(partial(_cheapest_steps, border))


def _cheapest_steps(border: PythonSpace, state: Any) -> dict[Any, float]:
    costs, cheapest = FloatVector(), dict[Any, float]()
    for index, edge in enumerate(border.checked_edges(state, costs)):
        if costs.items[index] < cheapest.get(edge[1], inf):
            cheapest[edge[1]] = costs.items[index]
    return cheapest


def _gives(state: Any, cost: float) -> str:
    return f"gives {brief(state)} at cost {number(cost)}" if cost < inf else f"does not give {brief(state)}"
