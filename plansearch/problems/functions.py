"""A domain made of plain functions."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from numbers import Number
from typing import Any, Generic

from plansearch.errors import DomainError, InputError
from plansearch.protocols import State
from plansearch.wording import brief

CHILDREN_EXAMINED = 16  # there may be no end to them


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
        for name, function in (("next_states", next_states), ("goal_test", goal_test)):
            if not callable(function):
                raise InputError(f"{name} must be a function of the state, not {brief(function)}")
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
        children = self._next_states(state)
        if state is self._initial and self._cost is None:
            rest = iter(children)
            children = chain(self._refuse_pairs(islice(rest, CHILDREN_EXAMINED)), rest)
        for child in children:
            yield child, child, 1 if self._cost is None else self._cost(state, child)

    def is_goal(self, state: State) -> bool:
        """The given goal test."""
        return self._goal_test(state)

    def _refuse_pairs(self, children: Iterable[Any]) -> list[Any]:
        """A state may be a pair too, so refuse only if the user's functions can do nothing with any of these.

        Returns the children that it has consumed.
        """
        seen = []
        for child in children:
            seen.append(child)
            if not _has_cost(child, self._initial) or self._is_usable(child):
                return seen
        if seen:
            raise DomainError(
                f"next_states gives (state, cost) pairs, such as {brief(seen[0])}, but it must give states alone; "
                "pass the costs as cost=lambda state, next_state: ..."
            )
        return seen

    def _is_usable(self, state: State) -> bool:
        try:
            return bool(self._goal_test(state)) or any(True for _ in self._next_states(state))
        except Exception:
            return False


def _has_cost(value: Any, sample: object) -> bool:
    """Whether `value` is a pair of something like `sample` and a number."""
    is_pair = isinstance(value, tuple | list) and len(value) == 2
    return is_pair and type(value[0]) is type(sample) and isinstance(value[1], Number)
