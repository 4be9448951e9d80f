"""A domain made of plain functions."""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic

from plansearch.protocols import State


class FunctionDomain(Generic[State]):
    """A domain from `next_states(state)`, `goal_test(state)` and, if given, `cost(state, next_state)`.

    An action is named by the state it leads to, and costs 1 by default.

    >>> from plansearch import search
    >>> search(FunctionDomain(1, lambda n: [n + 1, 2 * n], lambda n: n == 10)).states
    [1, 2, 4, 5, 10]
    """

    def __init__(
        self,
        initial: State,
        next_states: Callable[[State], Iterable[State]],
        goal_test: Callable[[State], bool],
        heuristic: Callable[..., float] | None = None,
        cost: Callable[[State, State], float] | None = None,
    ) -> None:
        self._initial = initial
        self._next_states = next_states
        self._goal_test = goal_test
        self._cost = cost
        if heuristic is not None:
            self.heuristic = heuristic

    def initial_state(self) -> State:
        """The given initial state."""
        return self._initial

    def successors(self, state: State) -> Iterator[tuple[State, State, float]]:
        """`(next_state, next_state, cost)` for each next state."""
        for child in self._next_states(state):
            yield child, child, 1 if self._cost is None else self._cost(state, child)

    def is_goal(self, state: State) -> bool:
        """The given goal test."""
        return self._goal_test(state)
