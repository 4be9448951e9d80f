"""hff (Hoffmann and Nebel 2001): the cost of a relaxed plan, read off hadd's supporters (Keyder and Geffner 2008)."""

from array import array

from plansearch.engine.containers.vector import IntVector, filled

from ...spaces.progression import ProgressionSpace
from .exploration import Exploration, GoalCost
from .relaxed import RelaxedTask

INFINITY = float("inf")
GOAL = 1


class RelaxedPlan:
    """The operators that support some facts in a finished exploration. Each counts as often as any fact needs it."""

    def __init__(self, exploration: Exploration) -> None:
        self._exploration = exploration
        self._relaxed = exploration.relaxed
        self._stamp = 1  # what is marked with the current stamp is in the plan
        self._fact_marks: array[int] = filled("q", self._relaxed.fact_count)
        self._operator_marks: array[int] = filled("q", self._relaxed.operator_count + 1)
        self._counts = filled("d", self._relaxed.operator_count + 1)
        self._waiting = IntVector()

    def clear(self) -> None:
        """Start an empty plan."""
        self._stamp += 1

    def support(self, fact: int) -> float:
        """Extend the plan to a fact that was reached. Returns the cost added."""
        relaxed, total = self._relaxed, 0.0
        self._want(fact)
        while self._waiting.size:
            self._waiting.size -= 1
            fact = self._waiting.items[self._waiting.size]
            rule, count = self._exploration.supporter[fact], self._exploration.repetitions[fact]
            operator = relaxed.owner[rule]
            more = count - self._counts[operator] if self.has(operator) else count
            if more > 0:
                self._operator_marks[operator], self._counts[operator] = self._stamp, count
                total += more * relaxed.costs[operator]
            for index in range(relaxed.needs.starts[rule], relaxed.needs.starts[rule + 1]):
                self._want(relaxed.needs.items[index])
        return total * relaxed.unit

    def has(self, operator: int) -> bool:
        """Whether the plan holds `operator`."""
        return self._operator_marks[operator] == self._stamp

    def supports(self, fact: int) -> bool:
        """Whether the plan supports `fact`, which is then no source."""
        return self._fact_marks[fact] == self._stamp

    def _want(self, fact: int) -> None:
        if self._fact_marks[fact] != self._stamp and self._exploration.supporter[fact] >= 0:
            self._fact_marks[fact] = self._stamp
            self._waiting.append(fact)


class FF(GoalCost):
    """hff in progression. It prefers the operators of its relaxed plan."""

    def __init__(self, space: ProgressionSpace, relaxed: RelaxedTask | None = None) -> None:
        GoalCost.__init__(self, space, True, relaxed)
        self._plan = RelaxedPlan(self.exploration)

    def evaluate(self, state: int, parent: int, action: int) -> float:
        self._plan.clear()
        if GoalCost.evaluate(self, state, parent, action) == INFINITY:
            return INFINITY
        return self._plan.support(GOAL)

    def prefers(self, action: int) -> bool:
        return self._plan.has(action)
