"""Heuristics in regression. Each explores once, from the initial state, and then looks every set up."""

from collections.abc import Callable, Iterable
from functools import partial
from math import inf

from plansearch.engine.space import Evaluator

from ..spaces.regression import RegressionSpace
from ..task.ground import Task
from ..task.literals import initial_literals
from .graph.levels import cheapest_cost, level_cost
from .graph.planning_graph import Expander, first_level
from .relaxation.exploration import Exploration
from .relaxation.ff import RelaxedPlan
from .relaxation.relaxed import RelaxedTask

Combine = Callable[[Iterable[float]], float]
highest: Combine = partial(max, default=0)


class Lookup(Evaluator):
    """Combines the values that the literals of a set have in a table."""

    def __init__(self, space: RegressionSpace, table: list[float], combine: Combine) -> None:
        self._space, self._table, self._combine = space, table, combine

    def evaluate(self, state: int, parent: int, action: int) -> float:
        return self._combine(map(self._table.__getitem__, self._space.literals(state)))


def set_difference(space: RegressionSpace) -> Lookup:
    """How many literals of a set do not hold at the start."""
    true = set(initial_literals(space.task))
    return Lookup(space, [literal not in true for literal in range(2 * len(true))], sum)


def relaxed_cost(space: RegressionSpace, additive: bool) -> Lookup:
    """hadd if `additive`, else hmax."""
    return Lookup(space, _costs(space.task, _explore(space.task, additive)), sum if additive else highest)


def relaxed_level(space: RegressionSpace, summed: bool) -> Lookup:
    """The sum of the first levels of a set's literals if `summed`, or else the cost of the highest."""
    exploration = _explore(space.task, False, 1 if summed else cheapest_cost(space.task))
    return Lookup(space, _costs(space.task, exploration), sum if summed else highest)


class SetLevel(Evaluator):
    """The cost of the first level that holds a set with no two literals mutex."""

    def __init__(self, space: RegressionSpace) -> None:
        self._space, self._step_cost = space, cheapest_cost(space.task)
        self._layers = list(Expander(space.task).layers(initial_literals(space.task)))

    def evaluate(self, state: int, parent: int, action: int) -> float:
        return level_cost(first_level(self._layers, self._space.literals(state)), self._step_cost)


class FF(Evaluator):
    """The cost of a relaxed plan for a set. It prefers the operators of that plan."""

    def __init__(self, space: RegressionSpace) -> None:
        self._space, self._exploration = space, _explore(space.task, True)
        self._plan = RelaxedPlan(self._exploration)

    def evaluate(self, state: int, parent: int, action: int) -> float:
        self._plan.clear()
        facts = list(map(self._exploration.relaxed.fact_of.__getitem__, self._space.literals(state)))
        return inf if inf in map(self._exploration.cost_of, facts) else sum(map(self._plan.support, facts))

    def prefers(self, action: int) -> bool:
        return self._plan.has(action)


def _explore(task: Task, additive: bool, step_cost: float | None = None) -> Exploration:
    relaxed = RelaxedTask(task, range(2 * len(task.atoms)), step_cost)
    relaxed.load_literals(initial_literals(task))
    exploration = Exploration(relaxed, additive)
    exploration.run_without([])
    return exploration


def _costs(task: Task, exploration: Exploration) -> list[float]:
    return [exploration.cost_of(exploration.relaxed.fact_of[literal]) for literal in range(2 * len(task.atoms))]
