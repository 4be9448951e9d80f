"""Any space, walked backward by a user's `predecessors`."""

from typing import Any

from plansearch.engine import costs
from plansearch.engine.containers.vector import FloatVector, IntVector
from plansearch.engine.space import Space
from plansearch.user_code.adapters import PythonSpace

INFINITY = float("inf")
MAX_COST = costs.MAX_COST


class PredecessorSpace(Space):
    """Its states have the ids of `forward`. An action's code is its position among the state's predecessors."""

    def __init__(self, forward: Space, domain: Any) -> None:
        self._forward, self._encode = forward, forward.encode
        self._border = PythonSpace(domain, "predecessors")
        self._edges: list[Any] = []  # those into `_target`
        self._costs = FloatVector()
        self._target = -1

    def actions(self, state: int, out: IntVector) -> None:
        self._list_edges(state)
        for action in range(len(self._edges)):
            if self._costs.items[action] < INFINITY:
                out.append(action)

    def result(self, state: int, action: int) -> int:
        self._list_edges(state)
        return self._encode(self._edges[action][1])

    def cost(self, state: int, action: int) -> float:
        self._list_edges(state)
        return min(self._costs.items[action], MAX_COST)

    def decode(self, state: int) -> Any:
        return self._forward.decode(state)

    def label(self, state: int, action: int, child: int) -> tuple[Any, float]:
        self._list_edges(state)
        return self._edges[action][0], self._edges[action][2]

    def _list_edges(self, state: int) -> None:
        if state != self._target:
            self._target, self._costs.size = -1, 0
            self._edges = self._border.checked_edges(self._forward.decode(state), self._costs)
            self._target = state
