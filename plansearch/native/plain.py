"""The user's methods as Python runs them, against which compiled code is held."""

from collections.abc import Callable
from typing import Any

from plansearch.engine import costs
from plansearch.engine.containers.vector import FloatVector
from plansearch.engine.limits import budget
from plansearch.errors import DomainError
from plansearch.native.states import Form
from plansearch.user_code.adapters import PythonSpace
from plansearch.user_code.blame import blame_user, users_code
from plansearch.wording import brief

ADVICE = "Its methods must give the same answers at every call; `plansearch check --jit` compares the two modes."


class Plain:
    """`domain` from `start` to where `goal_test` holds. None keeps that end."""

    def __init__(self, domain: Any, start: Any = None, goal_test: Callable[[Any], object] | None = None) -> None:
        self.domain, self._start = domain, start
        self.goal_test = goal_test or domain.is_goal
        self.form = Form.of(self._initial_state())
        self._last: tuple[Any, list[Any]] = (None, [])

    def start(self) -> Any:
        return self._initial_state() if self._start is None else self._start

    def is_goal(self, state: Any) -> bool:
        budget.check()
        try:
            return bool(self.goal_test(state))
        except Exception as error:
            blame_user(error, f"is_goal(), at the state {brief(state)}")
            raise

    def edges(self, state: Any) -> list[Any]:
        """All successors, after the checks of a search without `jit`."""
        return PythonSpace(self.domain).checked_edges(state, FloatVector())

    def edges_into(self, state: Any) -> list[Any]:
        """The same for `predecessors`."""
        return PythonSpace(self.domain, "predecessors").checked_edges(state, FloatVector())

    def replay(self, state: Any, action: int, child: Any, cost: float) -> tuple[Any, float]:
        """The name and the cost of a step that compiled code took."""
        for name, reached, own_cost in self._remembered_edges(state)[action : action + 1]:
            if reached == child and are_close(min(float(own_cost), costs.MAX_COST), cost):
                return name, own_cost
        step = f"from {brief(state)} to {brief(child)} at the cost {costs.tidy(cost)}"
        raise DomainError(f"under jit the domain went {step}, but in Python it does not. {ADVICE}")

    def cheapest_step(self, state: Any, child: Any) -> tuple[Any, float]:
        steps = [(name, cost) for name, reached, cost in self._remembered_edges(state) if reached == child]
        return min(steps, key=lambda step: float(step[1]))

    def require_goal(self, state: Any) -> None:
        if not self.is_goal(state):
            raise DomainError(f"under jit {brief(state)} is a goal, but in Python it is not. {ADVICE}")

    def _remembered_edges(self, state: Any) -> list[Any]:
        if self._last[0] != state:
            self._last = state, self.edges(state)
        return self._last[1]

    def _initial_state(self) -> Any:
        with users_code("initial_state()"):
            return self.domain.initial_state()


def are_close(first: float, second: float) -> bool:
    """C's `hypot` and the like may differ from Python's in the last bit."""
    return first == second or costs.ties(first, second)
