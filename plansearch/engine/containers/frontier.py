"""Frontiers: the orders in which best-first search takes what waits.

A frontier holds *items*. Under eager evaluation an item is a state. Under deferred evaluation it is an edge
not yet followed, ranked by the estimates of the state it leaves. An item may be stale when it comes out; the
loop skips it then.
"""

from collections.abc import Callable, Iterator, Sequence

from plansearch.engine import costs
from plansearch.engine.containers.buckets import BucketQueue
from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.containers.vector import IntVector, filled


class Frontier:
    def push(self, item: int, state: int, g: float, preferred: bool) -> None:
        """Add `item`, to be ranked by `g` and the estimates of `state`."""
        raise NotImplementedError

    def pop(self) -> int:
        """Remove and return the next item; -1 if there is none."""
        raise NotImplementedError

    def watch_drops(self, on_drop: Callable[[int], None]) -> None:
        """Have `on_drop` called with each state that this frontier lets go, if it ever does."""

    def upcoming(self) -> Iterator[int]:
        """The waiting items in order, if that order is known. Traces show them."""
        return iter(())

    def is_lossless(self) -> bool:
        """Whether every item pushed so far was kept."""
        return True

    def is_layered(self) -> bool:
        """Whether what is pushed now comes out only after all of the present layer."""
        return False

    def is_layer_done(self) -> bool:
        """Whether the next `pop` begins a new layer."""
        return False


class Ranked(Frontier):
    """Lowest `g_weight * g + h_weight * h` first, then lowest tie-breaker, then oldest.

    `h` is the estimate of evaluator number `key`, and the tie-breaker that of number `tie`.
    """

    def __init__(self, nodes: Nodes, g_weight: float, h_weight: float, key: int = 0, tie: int = 0) -> None:
        self._nodes = nodes
        self._queue = BucketQueue()
        self._g_weight, self._h_weight = g_weight, h_weight
        self._key, self._tie = key, tie

    def push(self, item: int, state: int, g: float, preferred: bool) -> None:
        rank = self._g_weight * g + self._h_weight * self._nodes.estimate(state, self._key)
        if rank != self._queue.popped_major and costs.ties(rank, self._queue.popped_major):
            rank = self._queue.popped_major  # so that the tie-breaker decides, and not the last bit of a sum
        self._queue.push(item, rank, self._nodes.estimate(state, self._tie))

    def pop(self) -> int:
        return self._queue.pop()

    def last_rank(self) -> float:
        """The rank under which the item popped last was pushed."""
        return self._queue.popped_major

    def upcoming(self) -> Iterator[int]:
        return iter(self._queue)


class Stack(Frontier):
    """Newest first."""

    def __init__(self) -> None:
        self._items = IntVector()

    def push(self, item: int, state: int, g: float, preferred: bool) -> None:
        self._items.append(item)

    def pop(self) -> int:
        if self._items.size == 0:
            return -1
        self._items.size -= 1
        return self._items.items[self._items.size]

    def upcoming(self) -> Iterator[int]:
        return iter(self._items.to_array()[::-1])


class Beam(Frontier):
    """Depth by depth, keeping of each depth only the `width` states that `ranking` puts first."""

    def __init__(self, nodes: Nodes, ranking: Frontier, width: int) -> None:
        self._nodes = nodes
        self._next_layer = ranking
        self._layer = BucketQueue()
        self._width = width
        self._on_drop: Callable[[int], None] | None = None
        self._lossless = True

    def push(self, item: int, state: int, g: float, preferred: bool) -> None:
        self._next_layer.push(item, state, g, preferred)

    def pop(self) -> int:
        state = self._layer.pop()
        if state < 0:
            self._descend()
            state = self._layer.pop()
        return state

    def watch_drops(self, on_drop: Callable[[int], None]) -> None:
        self._on_drop = on_drop

    def upcoming(self) -> Iterator[int]:
        return iter(self._layer)

    def is_lossless(self) -> bool:
        return self._lossless

    def is_layered(self) -> bool:
        return True

    def is_layer_done(self) -> bool:
        return self._layer.first_major() > 0

    def _descend(self) -> None:
        kept = 0
        while (state := self._next_layer.pop()) >= 0:
            if not self._nodes.is_open(state):  # it waited twice, and was dropped
                continue
            if kept < self._width:
                self._layer.push(state, 0.0, 0.0)
                kept += 1
            else:
                if self._on_drop is not None:
                    self._on_drop(state)
                self._nodes.forget_path(state)  # it may come back by a deeper path
                self._lossless = False


class Alternation(Frontier):
    """Several frontiers take turns (Röger and Helmert 2010).

    Those in `for_all` get every item and those in `for_preferred` only preferred ones. Whenever an evaluator
    reaches a new low, each of the latter gains `boost` extra turns (Richter and Helmert 2009). It saves
    up at most `max_credit` of them, so that quick progress early on does not shut out the others for good.
    """

    def __init__(
        self,
        nodes: Nodes,
        for_all: Sequence[Frontier],
        for_preferred: Sequence[Frontier],
        boost: int,
        max_credit: int = 1 << 60,
    ) -> None:
        self._nodes = nodes
        self._frontiers = [*for_all, *for_preferred]
        self._first_preferred = len(for_all)
        self._boost, self._max_credit = boost, max_credit
        self._turns = filled("q", len(self._frontiers))
        self._waiting = filled("q", len(self._frontiers))
        self._lowest = filled("d", nodes.width, float("inf"))

    def push(self, item: int, state: int, g: float, preferred: bool) -> None:
        if self._is_progress(state):
            for index in range(self._first_preferred, len(self._frontiers)):
                self._turns[index] = max(self._turns[index] - self._boost, self._turns[0] - self._max_credit)
        for index in range(len(self._frontiers) if preferred else self._first_preferred):
            frontier = self._frontiers[index]
            frontier.push(item, state, g, preferred)
            self._waiting[index] += 1

    def pop(self) -> int:
        chosen = -1
        for index in range(len(self._frontiers)):
            if self._waiting[index] and (chosen < 0 or self._turns[index] < self._turns[chosen]):
                chosen = index
        if chosen < 0:
            return -1
        self._turns[chosen] += 1
        self._waiting[chosen] -= 1
        frontier = self._frontiers[chosen]
        return frontier.pop()

    def _is_progress(self, state: int) -> bool:
        progress = False
        for index in range(self._nodes.width):
            estimate = self._nodes.estimate(state, index)
            if estimate < self._lowest[index]:
                self._lowest[index] = estimate
                progress = True
        return progress
