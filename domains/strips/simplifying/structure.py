"""What holds in every state of every plan: a task's invariants and mutexes, which all entrants of the race share."""

from ..collector import collector_paused
from ..task.ground import Task
from ..task.invariants import find_groups
from ..task.literals import initial_literals
from ..task.variables import Variables
from . import mutexes


class Structure:
    """The invariant `groups`, the `variables` made of them, and, if h² can tell, the `pairs` that a plan may meet."""

    @collector_paused()
    def __init__(self, task: Task) -> None:
        self.task, self.groups = task, find_groups(task)
        self._reachable = self.pairs = None
        if (found := mutexes.reachable_pairs(task)) is not None:
            self._reachable = found[0]
            self.pairs = mutexes.pairs_before_goal(task, *found)[0]
        self.variables = Variables(task, self.groups, None if self.pairs is None else self.pairs.goes_with)

    def holds_from(self, task: Task) -> bool:
        """Whether all this is true from the start of `task` too, which is otherwise the same task."""
        true, literals = set(task.initial), tuple(initial_literals(task))
        if not all(group.is_full <= len(true.intersection(group.atoms)) <= 1 for group in self.groups):
            return False
        return self._reachable is None or all(self._reachable.goes_with(literal, literals) for literal in literals)
