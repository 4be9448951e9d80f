"""The user's methods as Python runs them, against which compiled code is held."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from math import inf
from typing import Any

from plansearch.engine import costs
from plansearch.engine.containers.vector import FloatVector
from plansearch.engine.limits import budget
from plansearch.errors import DomainError
from plansearch.result import widened
from plansearch.user_code.adapters import PythonSpace, has_rewards
from plansearch.user_code.blame import blame_user, users_code
from plansearch.wording import brief

EXAMPLES = 24  # states to expand
ADVICE = "Its methods must give the same answers at every call; `plansearch check --jit` compares the two modes."


class ModesDiffer(DomainError):
    """A search has seen the machine code and Python disagree on a state's edges. Its argument says how."""

    def __str__(self) -> str:
        return f"{self.args[0]}. {ADVICE}"


class Plain:
    """`domain` from `start` to where `goal_test` holds. None keeps that end."""

    def __init__(self, domain: Any, start: Any = None, goal_test: Callable[[Any], object] | None = None) -> None:
        self.domain, self._start = domain, start
        self.goal_test = goal_test or domain.is_goal
        self.has_rewards = has_rewards(domain)
        self._last: tuple[object, list[Any]] = (None, [])

    def start(self) -> Any:
        return self.initial_state() if self._start is None else self._start

    def is_goal(self, state: Any) -> bool:
        budget.check()
        try:
            return bool(self.goal_test(state))
        except Exception as error:
            blame_user(error, f"is_goal(), at the state {brief(state)}")
            raise

    def edges(self, state: Any, edge_costs: FloatVector) -> list[Any]:
        """All successors, after the checks of a search without `jit`. Their costs are appended to the vector."""
        return PythonSpace(self.domain).checked_edges(state, edge_costs)

    def edges_into(self, state: Any, edge_costs: FloatVector) -> list[Any]:
        """The same for `predecessors`."""
        return PythonSpace(self.domain, "predecessors").checked_edges(state, edge_costs)

    def first_states(self) -> list[Any]:
        """The start, and some that are near it and some that are far."""
        states = [self.start()]
        frontier, known = deque(states), set(states)
        with suppress(Exception):  # the search will raise it, if it gets there
            for turn in range(EXAMPLES):
                edges = self.edges(frontier.pop() if turn % 2 else frontier.popleft(), FloatVector())
                states += [child for _, child, _ in edges]  # equal ones too, for their classes
                frontier += [child for _, child, _ in edges if child not in known]
                known.update(frontier)
        return states

    def steps(self, state: Any, is_backward: bool = False) -> list[Any]:
        """The edges, with minus each reward as its cost."""
        if self._last[0] != (state, is_backward):
            edges = (self.edges_into if is_backward else self.edges)(state, FloatVector())
            if self.has_rewards:
                edges = [(name, child, 0 - widened(reward)) for name, child, reward in edges]
            self._last = (state, is_backward), edges
        return self._last[1]

    def replay(self, state: Any, action: int, child: Any, cost: float, is_backward: bool = False) -> tuple[Any, float]:
        """The name and the cost of a step that compiled code took. A set may have given the steps in another order."""
        steps = self.steps(state, is_backward)
        for name, reached, own_cost in steps[action : action + 1] + steps:
            if reached == child and are_close(clamped(own_cost), cost):
                return name, own_cost
        step = f"from {brief(state)} to {brief(child)} at the cost {costs.tidy(cost)}"
        raise DomainError(f"under jit the domain went {step}, but in Python it does not. {ADVICE}")

    def cheapest_step(self, state: Any, child: Any) -> tuple[Any, float]:
        steps = [(name, cost) for name, reached, cost in self.steps(state) if reached == child]
        return min(steps, key=lambda step: clamped(step[1]))

    def require_goal(self, state: Any) -> None:
        if not self.is_goal(state):
            raise DomainError(f"under jit {brief(state)} is a goal, but in Python it is not. {ADVICE}")

    def initial_state(self) -> Any:
        with users_code("initial_state()"):
            return self.domain.initial_state()


def edge_difference(name: str, compiled: list[tuple[Any, float]], in_python: Iterable[tuple[Any, Any]]) -> str:
    """How two lists of neighbours with their costs differ, but for their order, which a set leaves open."""
    unmatched = defaultdict(list)
    for child, cost in in_python:
        if cost < inf:
            unmatched[child].append(clamped(cost))
    for child, cost in compiled:
        match = next((other for other in unmatched[child] if are_close(clamped(cost), other)), None)
        if match is None:
            return f"{name} gives {brief(child)} at the cost {costs.tidy(cost)} under jit, but not in Python"
        unmatched[child].remove(match)
    for child, others in unmatched.items():
        if others:
            return f"{name} gives {brief(child)} at the cost {costs.tidy(others[0])} in Python, but not under jit"
    return ""


def clamped(cost: Any) -> float:
    return float(max(-costs.MAX_COST, min(cost, costs.MAX_COST)))


def are_close(first: float, second: float) -> bool:
    """A sum of floats over a set is rounded as its order has it."""
    return first == second or not costs.differ(first, second)
