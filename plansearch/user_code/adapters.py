"""A user's Python domain as a `Space`, and a user's functions as an `Evaluator` and a `Dominance`.

This is the border: whatever the user's code returns is checked here, and whatever it raises gets a note
with the state at hand.
"""

import math
import sys
from collections.abc import Callable
from typing import Any

from plansearch.engine import costs
from plansearch.engine.containers.vector import FloatVector, IntVector
from plansearch.engine.edges import EdgeStack
from plansearch.engine.limits import budget
from plansearch.engine.space import Dominance, Evaluator, Space
from plansearch.errors import DomainError
from plansearch.result import widened
from plansearch.user_code.blame import blame_user
from plansearch.wording import brief

INFINITY = float("inf")
MAX_COST = costs.MAX_COST
DICT_BYTES_PER_STATE = 60.0


class PythonSpace(Space):
    """Interns states in a dict. An action's code is its position among the state's successors.

    An action of infinite cost does not apply. Under `maximize`, an action costs minus its reward.
    """

    def __init__(self, domain: Any, method: str = "successors") -> None:
        self._method, self._has_rewards = method, has_rewards(domain)
        self._dominance = getattr(domain, "dominance", None)
        self._initial_state = domain.initial_state
        self._successors = getattr(domain, method)
        self._is_goal = domain.is_goal
        self._ids: dict[Any, int] = {}
        self._capacity = 5  # of `_ids`: two thirds of a power of two
        self._states: list[Any] = []
        self._edges: list[Any] = []  # the successors of `_source`
        self._costs = FloatVector()  # and their costs
        self._source = -1

    def start(self) -> int:
        try:
            state = self._initial_state()
        except Exception as error:
            blame_user(error, "initial_state()")
            raise
        return self.encode(state)

    def is_goal(self, state: int) -> bool:
        try:
            return bool(self._is_goal(self._states[state]))
        except Exception as error:
            blame_user(error, f"is_goal(), at the state {brief(self._states[state])}")
            raise

    def actions(self, state: int, out: IntVector) -> None:
        self._list_edges(state)
        for action in range(len(self._edges)):
            if self._costs.items[action] < INFINITY:
                out.append(action)

    def result(self, state: int, action: int) -> int:
        return self._intern(self._edge(state, action)[1])

    def cost(self, state: int, action: int) -> float:
        self._edge(state, action)
        return max(-MAX_COST, min(self._costs.items[action], MAX_COST))

    def work_per_step(self) -> float:
        return 2000

    def dominance(self) -> Dominance | None:
        return PythonDominance(self._dominance, self) if callable(self._dominance) else None

    def size(self) -> int:
        return len(self._states)

    def truncate(self, size: int) -> None:
        if self._source >= size:
            self._source = -1
        while len(self._states) > size:
            self._states.pop()
            self._ids.popitem()

    def encode(self, state: Any) -> int:
        return self._intern(state)

    def decode(self, state: int) -> Any:
        return self._states[state]

    def label(self, state: int, action: int, child: int) -> tuple[Any, float]:
        # Listing them anew replays the step. The order may differ this time, so match by state.
        edges = self._edges[action : action + 1] if state == self._source else []
        if not (edges and self._ids.get(edges[0][1]) == child):
            edges = self._call_successors(self._states[state])
        matches = [edge for edge in edges if self._ids.get(edge[1]) == child]
        if not matches:
            raise DomainError(
                f"successors({brief(self._states[state])}) gave {brief(self._states[child])} once but not "
                "again: states must compare by value, never change, and keep their successors"
            )
        if self._has_rewards:
            name, _, reward = max(matches, key=_cost_of)
            return name, 0 - widened(reward)
        name, _, cost = min(matches, key=_cost_of)
        return name, cost

    def edges(self, evaluator: Evaluator) -> EdgeStack | None:
        return PythonEdges(self, evaluator) if type(evaluator) in (Evaluator, PythonEvaluator) else None

    def checked_edges(self, state: Any, edge_costs: FloatVector) -> list[Any]:
        """The successors of a state as users write it. Their costs are appended to `edge_costs`."""
        edges = self._call_successors(state)
        for edge in edges:
            edge_costs.append(self._checked_cost(edge, state))
        return edges

    def _intern(self, state: Any) -> int:
        try:
            known = self._ids.get(state)
        except TypeError as error:
            raise DomainError(
                f"the state {brief(state)} is unhashable ({error}); use tuples, frozensets or frozen classes"
            ) from None
        if known is not None:
            return known
        fresh = len(self._states)
        if fresh == self._capacity:  # the dict is about to double, and for a moment holds both its tables
            budget.charge(DICT_BYTES_PER_STATE * fresh)
            self._capacity = 2 * fresh + 1 - fresh % 2
        self._ids[state] = fresh
        self._states.append(state)
        return fresh

    def _list_edges(self, state: int) -> None:
        if state != self._source:
            self._source, self._costs.size = -1, 0
            self._edges = self.checked_edges(self._states[state], self._costs)
            self._source = state

    def _checked_cost(self, edge: Any, state: Any) -> float:
        cost = _number(edge[2])
        if not (cost < INFINITY if self._has_rewards else cost >= 0):
            fault = _describe_bad_reward(edge[2]) if self._has_rewards else _describe_bad_cost(edge[2])
            raise DomainError(f"the action {brief(edge[0])} in the state {brief(state)} has {fault}")
        return 0.0 - cost if self._has_rewards else cost

    def _call_successors(self, state: Any) -> list[Any]:
        budget.check()
        edges = []
        try:
            given = self._successors(state)
            for edge in (None,) if given is None else given:  # a forgotten `return` is named like a bad edge
                budget.tick()
                edges.append(edge if type(edge) is tuple and len(edge) == 3 else self._as_triple(edge, state))
        except Exception as error:
            blame_user(error, f"{self._method}(), at the state {brief(state)}")
            raise
        return edges

    def _as_triple(self, edge: Any, state: Any) -> Any:
        if not isinstance(edge, (tuple, list)) or len(edge) != 3:
            other = "next" if self._method == "successors" else "previous"
            raise DomainError(
                f"{self._method}({brief(state)}) gave {brief(edge)}; it must yield (action, {other}_state, cost)"
            )
        return tuple(edge)

    def _edge(self, state: int, action: int) -> Any:
        self._list_edges(state)
        if action >= len(self._edges):
            raise DomainError(f"successors({brief(self._states[state])}) changed between calls")
        return self._edges[action]


class PythonEvaluator(Evaluator):
    """Calls `function(state)` on decoded states. Estimates below `floor` count as `floor`."""

    def __init__(self, function: Callable[[Any], float], space: Space, floor: float) -> None:
        self._function = function
        self._space = space
        self._floor = floor

    def evaluate(self, state: int, parent: int, action: int) -> float:
        budget.check()
        return self.estimate(self._space.decode(state))

    def estimate(self, decoded: Any) -> float:
        try:
            answer = self._function(decoded)
        except Exception as error:
            blame_user(error, f"heuristic, at the state {brief(decoded)}")
            raise
        return max(checked_estimate(answer, decoded), self._floor)


class RewardEvaluator(Evaluator):
    """An estimate of the reward to come, as one of the cost. A plan ends at its first goal, so none comes there."""

    def __init__(self, rewards: Evaluator | None, space: Space) -> None:
        self._rewards, self._space = rewards, space

    def evaluate(self, state: int, parent: int, action: int) -> float:
        estimate = INFINITY if self._rewards is None else self._rewards.evaluate(state, parent, action)
        return 0.0 if self._space.is_goal(state) else 0.0 - estimate

    def prefetch(self, states: list[int]) -> None:
        if self._rewards is not None:
            self._rewards.prefetch(states)


class PythonDominance(Dominance):
    """Calls `function(state)` on decoded states, for `(key, amounts)`."""

    def __init__(self, function: Callable[[Any], Any], space: Space) -> None:
        self._function, self._space = function, space
        self._groups: dict[Any, int] = {}
        self._lengths = IntVector()  # by group

    def group(self, state: int, amounts: FloatVector) -> int:
        decoded = self._space.decode(state)
        try:
            answer = self._function(decoded)
        except Exception as error:
            blame_user(error, f"dominance(), at the state {brief(decoded)}")
            raise
        try:
            key, given = answer
            group, first = self._groups.setdefault(key, len(self._groups)), amounts.size
            for amount in given:
                amounts.append(_exact_amount(amount))
        except (TypeError, ValueError):
            raise DomainError(
                f"dominance({brief(decoded)}) gave {brief(answer)}; it must return (key, amounts), "
                "a hashable value and a tuple of numbers, with whole ones below 2**53"
            ) from None
        if group == self._lengths.size:
            self._lengths.append(amounts.size - first)
        if self._lengths.items[group] != amounts.size - first:
            raise DomainError(f"dominance() gave different numbers of amounts for the key {brief(key)}")
        return group


class PythonEdges(EdgeStack):
    """Set `goal_test` for another goal than the domain's."""

    def __init__(self, space: PythonSpace, evaluator: Evaluator) -> None:
        self._space = space
        self.goal_test = self._space._is_goal
        self._evaluator = evaluator if isinstance(evaluator, PythonEvaluator) else None
        self._states: list[Any] = []
        self._costs = FloatVector()

    def put(self, edge: int, state: int) -> None:
        self._states[edge:] = [self._space.decode(state)]

    def expand(self, edge: int, top: int) -> int:
        del self._states[top:]
        self._costs.resize(top)
        for triple in self._space.checked_edges(self._states[edge], self._costs):
            self._states.append(triple[1])
        return len(self._states)

    def cost(self, edge: int) -> float:
        return self._costs.items[edge]

    def estimate(self, edge: int) -> float:
        return 0.0 if self._evaluator is None else self._evaluator.estimate(self._states[edge])

    def is_goal(self, edge: int) -> bool:
        try:
            return bool(self.goal_test(self._states[edge]))
        except Exception as error:
            blame_user(error, f"goal test, at the state {brief(self._states[edge])}")
            raise

    def meet(self, edge: int, other: int) -> bool:
        return bool(self._states[edge] == self._states[other])

    def intern(self, edge: int) -> int:
        return self._space._intern(self._states[edge])


def with_extras(function: Callable[..., float], extras: tuple[Any, ...]) -> Callable[[Any], float]:
    """`function(state, *extras)` as a function of the state."""
    return (lambda state: function(state, *extras)) if extras else function


def checked_estimate(answer: Any, state: Any) -> float:
    estimate = _number(answer)
    if math.isnan(estimate):
        shown = "NaN" if isinstance(answer, float) else brief(answer)
        raise DomainError(f"the heuristic gave {shown} for the state {brief(state)}: not a number")
    return estimate


def _number(value: Any) -> float:
    """`value` as a double, or NaN if it is not a number."""
    if type(value) is not int and isinstance(value, (str, bytes)):
        return float("nan")
    try:
        return float(value)
    except OverflowError:
        return sys.float_info.max if value > 0 else -sys.float_info.max
    except (TypeError, ValueError):
        return float("nan")


def _exact_amount(amount: Any) -> float:
    number = _number(amount)
    if math.isnan(number) or (abs(number) >= MAX_COST and not isinstance(amount, float)):
        raise ValueError
    return number


def has_rewards(domain: Any) -> bool:
    """1 and NumPy's True will do for `maximize`, but a method or an array of that name means something else."""
    maximize = getattr(domain, "maximize", None)
    return bool(getattr(maximize, "ndim", 0) == 0 and maximize == 1)


def _describe_bad_cost(cost: Any) -> str:
    rule = "a cost is a number of at least 0"
    if _number(cost) < 0:
        return f"the negative cost {cost}; {rule}. For rewards, of either sign, set `maximize = True` on the domain"
    if isinstance(cost, float):
        return f"a NaN cost; {rule}"
    return f"the cost {brief(cost)}, of type {type(cost).__name__}; {rule}"


def _describe_bad_reward(reward: Any) -> str:
    return f"the reward {brief(reward)}; a reward is a finite number, or -inf for an action that does not apply"


def _cost_of(edge: Any) -> float:
    return _number(edge[2])
