"""The textbook's four heuristics in progression: each looks the goal up in a graph built from the state at hand.

Without mutexes, a literal's first level is its hmax when every operator costs 1. A plan has at least as many
steps as the level of the goal, so that level times the cheapest cost is admissible.
"""

from math import inf

from plansearch.engine.space import Evaluator

from ...spaces.progression import ProgressionSpace
from ...task.ground import Task
from ..relaxation.exploration import GoalCost
from ..relaxation.relaxed import RelaxedTask
from .planning_graph import Expander, first_level


def cheapest_cost(task: Task) -> float:
    """What one step costs at least."""
    return min((operator.cost for operator in task.operators), default=1)


def level_cost(level: float, step_cost: float) -> float:
    """What it costs at least to reach a level."""
    return inf if level == inf else level * step_cost


class SetDifference(Evaluator):
    """How many of the goal's literals do not hold."""

    def __init__(self, space: ProgressionSpace) -> None:
        self._valuation, self._negations = space.valuation, [literal ^ 1 for literal in space.task.goal]

    def evaluate(self, state: int, parent: int, action: int) -> float:
        self._valuation.load(state)
        return sum(map(self._valuation.holds.__getitem__, self._negations))


def max_level(space: ProgressionSpace) -> GoalCost:
    """The cost of the first level that holds the goal."""
    return GoalCost(space, False, RelaxedTask(space.task, step_cost=cheapest_cost(space.task)))


class SumLevel(GoalCost):
    """The sum of the first levels of the goal's literals."""

    def __init__(self, space: ProgressionSpace) -> None:
        super().__init__(space, False, relaxed := RelaxedTask(space.task, step_cost=1))
        self._goals = [relaxed.fact_of[literal] for literal in space.task.goal]

    def evaluate(self, state: int, parent: int, action: int) -> float:
        super().evaluate(state, parent, action)
        return sum(map(self.exploration.cost_of, self._goals))


class SetLevel(Evaluator):
    """The cost of the first level that holds the goal with no two literals mutex."""

    def __init__(self, space: ProgressionSpace) -> None:
        self._valuation, self._goal = space.valuation, space.task.goal
        self._expander, self._step_cost = Expander(space.task), cheapest_cost(space.task)

    def evaluate(self, state: int, parent: int, action: int) -> float:
        self._valuation.load(state)
        literals = [literal for literal, true in enumerate(self._valuation.holds) if true]
        return level_cost(first_level(self._expander.layers(literals), self._goal), self._step_cost)
