"""A* under tables that improve while it runs."""

from plansearch.engine.containers.frontier import Ranked
from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.loops.best_first import TwoStageLoop
from plansearch.engine.loops.loop import Loop, Statistics
from plansearch.engine.space import Evaluator, Space

LEAST_MATCHED = 0.1
MEMORY = 256  # of a running mean, in evaluations


class OnlineLoop(TwoStageLoop):
    """Tells its `latest` state and its own `bound`. Unless it `is_lazy`, it evaluates a state when it is generated."""

    def __init__(self, space: Space, nodes: Nodes, statistics: Statistics, is_lazy: bool) -> None:
        TwoStageLoop.__init__(self, space, nodes, statistics, Ranked(nodes, 1, 1))
        self.proves_bounds = True
        self._is_lazy = is_lazy
        self._outdated = 0  # the states below this one had their estimates from older tables
        self.latest, self.bound = -1, 0.0

    def outdate(self) -> None:
        """Have each state that waits evaluated again when it is selected."""
        self._outdated = self.nodes.size

    def _evaluate(self, state: int, parent: int, action: int) -> None:
        if self._is_lazy:
            TwoStageLoop._evaluate(self, state, parent, action)
        else:
            self._is_bounded.resize(self.nodes.size)
            Loop._evaluate(self, state, parent, action)

    def _select(self) -> int:
        while (state := TwoStageLoop._select(self)) >= 0:
            if state < self._outdated:
                Loop._evaluate(self, state, self.nodes.parent.items[state], self.nodes.action.items[state])
                if self._postpone(state):
                    continue
            self.latest, self.bound = state, max(self.bound, self._ranked.last_rank())
            return state
        return -1


class Screened(Evaluator):
    """The higher of two estimates. While the `cheap` one often matches the other, it is part of the `bound` too."""

    def __init__(self, space: Space, expensive: Evaluator) -> None:
        self._space, self._expensive = space, expensive
        self.cheap: Evaluator | None = None
        self._matched = 0.0

    def is_screening(self) -> bool:
        return self._matched > LEAST_MATCHED

    def evaluate(self, state: int, parent: int, action: int) -> float:
        estimate = self._expensive.evaluate(state, parent, action)
        if self.cheap is None:
            return estimate
        other = self.cheap.evaluate(state, parent, action)
        self._matched += ((other >= estimate) - self._matched) / MEMORY
        return max(estimate, other)

    def bound(self, parent: int, action: int) -> float:
        estimate = self._expensive.bound(parent, action)
        if self.cheap is None or not self.is_screening():
            return estimate
        return max(estimate, self.cheap.evaluate(self._space.result(parent, action), parent, action))
