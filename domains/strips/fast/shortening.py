"""Action elimination (Nakhost and Müller 2010): dropping the steps that a plan can do without.

Leave out one step, and each later one that then no longer applies. If the goal still holds, they were all needless.
"""

from array import array
from collections.abc import Sequence
from itertools import accumulate

from plansearch.engine.containers.vector import filled

from ..spaces.lists import Lists
from ..task.ground import Operator, Task

MAX_WORK = 20_000_000  # steps tried: the work is quadratic


def shortened(task: Task, plan: list[int]) -> list[int]:
    """A subsequence of these operator numbers that is a plan too. With axioms in the task, it is all of them."""
    if task.axioms:
        return plan
    steps = [task.operators[number] for number in plan]
    needed = Elimination(task, steps).needed_steps()
    return [plan[step] for step in needed]


class Elimination:
    """Replays parts of a plan. The rows of its lists are the steps' effects in order, and then the goal.

    A step's first effect is the unconditional one, and has the step's preconditions as its conditions.
    """

    def __init__(self, task: Task, plan: Sequence[Operator]) -> None:
        effects = []
        for step in plan:
            effects.append((step.preconditions, step.adds, step.deletes))
            effects += [(one.conditions, one.adds, one.deletes) for one in step.conditional_effects]
        self._conditions = Lists([*[effect[0] for effect in effects], task.goal])
        self._adds, self._deletes = Lists([effect[1] for effect in effects]), Lists([effect[2] for effect in effects])
        self._first_effect = array("i", accumulate([1 + len(step.conditional_effects) for step in plan], initial=0))
        self._length, self._work = len(plan), 0
        self._kept, self._trial, self._fires = (
            filled("B", len(plan), 1),
            filled("B", len(plan)),
            filled("B", len(effects)),
        )
        self._before, self._true = filled("B", len(task.atoms)), filled("B", len(task.atoms))
        for atom in task.initial:
            self._before[atom] = 1

    def needed_steps(self) -> list[int]:
        """The numbers of the steps that remain, after trying to leave out each in turn."""
        for step in range(self._length):
            if self._kept[step] and self._work < MAX_WORK:
                if self._works_without(step):
                    self._kept[step:] = self._trial[step:]
                else:
                    self._true[:] = self._before
                    self._apply(step)
                    self._before[:] = self._true
        return [step for step in range(self._length) if self._kept[step]]

    def _works_without(self, first: int) -> bool:
        """Replay the steps after `first` from the state before it, and mark in `_trial` those that apply."""
        self._true[:] = self._before
        self._trial[first] = 0
        for step in range(first + 1, self._length):
            self._trial[step] = self._kept[step] and self._holds(self._first_effect[step])
            if self._trial[step]:
                self._apply(step)
        self._work += self._conditions.size - self._first_effect[first]
        return self._holds(self._conditions.size - 1)

    def _holds(self, row: int) -> bool:
        for index in range(self._conditions.starts[row], self._conditions.starts[row + 1]):
            literal = self._conditions.items[index]
            if self._true[literal >> 1] == literal & 1:
                return False
        return True

    def _apply(self, step: int) -> None:
        first, end = self._first_effect[step], self._first_effect[step + 1]
        for row in range(first, end):
            self._fires[row] = row == first or self._holds(row)
        for row in range(first, end):
            if self._fires[row]:
                for index in range(self._deletes.starts[row], self._deletes.starts[row + 1]):
                    self._true[self._deletes.items[index]] = 0
        for row in range(first, end):
            if self._fires[row]:
                for index in range(self._adds.starts[row], self._adds.starts[row + 1]):
                    self._true[self._adds.items[index]] = 1
