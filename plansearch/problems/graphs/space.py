"""A graph's arrays as a space, and the true costs in it as a heuristic."""

from collections.abc import Iterable
from typing import Any

from plansearch.engine.containers.vector import IntVector, filled
from plansearch.engine.routes.router import Router
from plansearch.engine.space import Evaluator, PackedSpace, Space, SuccessorFilter
from plansearch.errors import InputError
from plansearch.problems.graphs.arrays import GraphArrays
from plansearch.wording import brief


class GraphSpace(PackedSpace):
    """A state is the number of a node, and an action that of an edge."""

    def __init__(self, arrays: GraphArrays) -> None:
        PackedSpace.__init__(self, 1, near_bits=4)
        self.arrays = arrays
        self.router: Router | None = None  # that of `route`, while a query uses it
        self._kept_routers: dict[bool, Router] = {}
        self.source = 0
        self.targets: tuple[int, ...] = ()
        self._is_target = filled("B", arrays.size)

    def set_ends(self, source: Any, targets: Iterable[Any]) -> None:
        self.router = None
        for node in self.targets:
            self._is_target[node] = False
        self.source, self.targets = self._number(source), tuple(sorted([self._number(each) for each in targets]))
        for node in self.targets:
            self._is_target[node] = True

    def kept_router(self, to_start: bool) -> Router:
        """It stays with the space, as what it has prepared outlasts any one heuristic or goal."""
        if to_start not in self._kept_routers:
            self._kept_routers[to_start] = Router(self.arrays, backward=not to_start)
        return self._kept_routers[to_start]

    def start(self) -> int:
        return self._intern(self.source)

    def is_goal(self, state: int) -> bool:
        return bool(self._is_target[self.node(state)])

    def actions(self, state: int, out: IntVector) -> None:
        for edge in range(self.arrays.first_out[self.node(state)], self.arrays.first_out[self.node(state) + 1]):
            out.append(edge)

    def result(self, state: int, action: int) -> int:
        return self._intern(self.arrays.heads.items[action])

    def cost(self, state: int, action: int) -> float:
        return self.arrays.edge_costs.items[action]

    def encode(self, state: Any) -> int:
        return self._intern(self._number(state))

    def decode(self, state: int) -> Any:
        return self.arrays.nodes[self.node(state)]

    def label(self, state: int, action: int, child: int) -> tuple[Any, float]:
        return self.decode(child), self.arrays.weights[action]

    def node(self, state: int) -> int:
        return self.store.words.items[state]

    def _number(self, node: Any) -> int:
        if node not in self.arrays.numbers:
            raise InputError(f"{brief(node)} is not a node of the graph")
        return self.arrays.numbers[node]

    def _intern(self, node: int) -> int:
        self.store.key[0] = node
        return self.store.intern()


class BackwardGraphSpace(Space):
    """The edges into a node, on the ids of `forward`."""

    def __init__(self, forward: GraphSpace) -> None:
        self._forward, self._arrays = forward, forward.arrays

    def actions(self, state: int, out: IntVector) -> None:
        node = self._forward.node(state)
        for place in range(self._arrays.first_in[node], self._arrays.first_in[node + 1]):
            out.append(self._arrays.edges_in[place])

    def result(self, state: int, action: int) -> int:
        return self._forward._intern(self._arrays.tails.items[action])

    def cost(self, state: int, action: int) -> float:
        return self._arrays.edge_costs.items[action]

    def decode(self, state: int) -> Any:
        return self._forward.decode(state)

    def label(self, state: int, action: int, child: int) -> tuple[Any, float]:
        return self._forward.label(child, action, state)


class GraphRoute(Evaluator):
    """`route`: the cost to the nearest target, by a search from there. With `to_start`, the cost from the source."""

    def __init__(self, space: GraphSpace, to_start: bool = False) -> None:
        self._space, self._to_start = space, to_start
        self.router = space.kept_router(to_start)
        self.restart()

    def restart(self) -> bool:
        source, targets = self._space.source, self._space.targets
        if self._to_start:
            self.router.aim((source,), targets[0] if targets else source)
        else:
            self.router.aim(targets, source)
            self._space.router = self.router
        return True

    def evaluate(self, state: int, parent: int, action: int) -> float:
        return self.router.cost(self._space.node(state))


class FollowRoute(SuccessorFilter):
    """Keeps only the edge by which `route` came. To estimate the other neighbours, it would have to search on."""

    def __init__(self, space: GraphSpace) -> None:
        self._space = space

    def prune(self, state: int, actions: IntVector) -> None:
        if self._space.router is not None:
            wanted = self._space.router.next_node(self._space.node(state))
            for index in range(actions.size):
                if self._space.arrays.heads.items[actions.items[index]] == wanted:
                    actions.items[0], actions.size = actions.items[index], 1
                    return
