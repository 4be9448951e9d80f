"""A user's own order of expansion, on the same loop as the built-in ones."""

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from itertools import count
from math import isnan
from typing import Any

from attrs import frozen

from plansearch import protocols
from plansearch.engine import costs
from plansearch.engine.containers.frontier import Frontier
from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.space import Space
from plansearch.errors import DomainError, InputError
from plansearch.problems.heuristics import Heuristic
from plansearch.problems.rules import Preserve
from plansearch.protocols import Node, Strategy
from plansearch.runs.query import Query
from plansearch.runs.race import Turns
from plansearch.strategies.base import Method
from plansearch.strategies.best_first import BestFirst
from plansearch.user_code.blame import users_code
from plansearch.wording import brief


class PriorityFrontier:
    """A frontier that gives the node of lowest `priority(node)` first, and the oldest among equals."""

    def __init__(self, priority: Callable[[Node], Any]) -> None:
        self._priority = priority
        self._heap: list[tuple[Any, int, Node]] = []
        self._ages = count()

    def push(self, node: Node) -> None:
        """Add a node."""
        with users_code("strategy, a function of a Node (a heuristic is passed as heuristic=)"):
            priority = self._priority(node)
        if priority is None or (isinstance(priority, float) and isnan(priority)):
            raise DomainError(f"the strategy gave the priority {priority} for the state {brief(node.state)}")
        heappush(self._heap, (priority, next(self._ages), node))

    def pop(self) -> Node:
        """Remove and return the first node."""
        return heappop(self._heap)[2]

    def __len__(self) -> int:
        return len(self._heap)


class FrontierAdapter(Frontier):
    """Shows a user's frontier decoded nodes, and notices if it loses some: then nothing is proved."""

    def __init__(self, frontier: protocols.Frontier, space: Space, nodes: Nodes) -> None:
        self._frontier, self._space, self._nodes = frontier, space, nodes
        self._unreturned: set[int] = set()

    def push(self, item: int, state: int, g: float, preferred: bool) -> None:
        h = self._nodes.estimate(state, 0)
        node = Node(self._space.decode(state), costs.tidy(g), costs.tidy(h), state)
        self._unreturned.add(state)
        with users_code("strategy"):
            self._frontier.push(node)

    def pop(self) -> int:
        with users_code("strategy"):
            if not len(self._frontier):
                return -1
            node = self._frontier.pop()
        if not isinstance(node, Node) or not 0 <= node.id < self._nodes.size:
            raise DomainError(f"the frontier's pop() gave {brief(node)}, not a node that was pushed")
        self._unreturned.discard(node.id)
        return node.id

    def is_lossless(self) -> bool:
        return not self._unreturned


@frozen(kw_only=True)
class Custom(Method):
    """Best-first search on a user's frontier. It never claims that a plan is optimal."""

    new_frontier: Callable[[], protocols.Frontier]
    reopen: bool

    def turns(self, query: Query, heuristics: Sequence[Heuristic]) -> Turns:
        with users_code("strategy"):
            frontier = self.new_frontier()
        if not isinstance(frontier, protocols.Frontier):
            raise DomainError(f"{brief(frontier)} is not a frontier: it needs push, pop and __len__")
        return BestFirst(
            name=self.name,
            summary=self.summary,
            frontier=lambda nodes: FrontierAdapter(frontier, query.space, nodes),
            reopen=self.reopen,
        ).turns(query, heuristics)


def wrap(choice: Any) -> Custom:
    """A `Strategy` or its class, a `Frontier` class, or a function from a node to its priority."""
    name = getattr(choice, "name", None) or getattr(choice, "__name__", type(choice).__name__)
    if isinstance(choice, type) and issubclass(choice, Strategy):
        with users_code("strategy"):
            choice = choice()
    new_frontier: Callable[[], protocols.Frontier]
    if isinstance(choice, Strategy):
        new_frontier = choice.frontier
    elif isinstance(choice, type) and issubclass(choice, protocols.Frontier):
        new_frontier = choice
    elif callable(choice) and not isinstance(choice, type):
        new_frontier = lambda: PriorityFrontier(choice)  # noqa: E731
    else:
        raise InputError(
            f"{brief(choice)} is not a strategy: give a name, a function from a node to its priority, "
            "a class with push, pop and __len__, or an object with a method frontier()"
        )
    reopen = bool(getattr(choice, "reopen", True))
    return Custom(name=str(name), summary="", new_frontier=new_frontier, reopen=reopen, preserves=Preserve.STATES)
