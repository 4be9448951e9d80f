"""Stubborn sets: of actions that could come in any order, try only some first.

These are the compliant stubborn sets of Sievers and Wehrle (2021), built literal by literal as in Röger,
Helmert, Seipp and Sievers (2020).
"""

from plansearch.engine.containers.vector import IntVector, filled
from plansearch.engine.space import SuccessorFilter

from ..task.literals import effect_literals
from .lists import Lists
from .progression import ProgressionSpace

TRIAL_STATES = 500
LEAST_PRUNED = 0.2


class StubbornSets(SuccessorFilter):
    """Keeps the applicable operators of the least set that holds:

    - all that give one literal which the goal lacks;
    - for each member that does not apply, all that give one precondition which it lacks;
    - for each member that applies, all that need or give the opposite of one of its effects.

    In any plan, the first member applies now, and can move to the front. The task must be plain STRIPS. The
    filter switches itself off if it drops too little of the actions of the first states.
    """

    def __init__(self, space: ProgressionSpace) -> None:
        task = space.task
        literal_count = 2 * len(task.atoms)
        self._valuation = space.valuation
        # The goal is one more row of `_needs`. The rows of `_users` are the givers and the readers of literals.
        preconditions = [operator.preconditions for operator in task.operators]
        self._needs = Lists([*preconditions, task.goal])
        self._effects = Lists([effect_literals(operator) for operator in task.operators])
        inverses = self._effects.inverse(literal_count), Lists(preconditions).inverse(literal_count)
        self._users = Lists([inverse.row(literal) for literal in range(literal_count) for inverse in inverses])
        self._stamp = 0
        self._members, self._wanted = filled("q", len(task.operators)), filled("q", self._users.size)
        self._waiting = IntVector()
        self._offered = self._kept = 0
        self.is_on = True

    def prune(self, state: int, actions: IntVector) -> None:
        if not self.is_on or actions.size < 2:
            return
        self._valuation.load(state)
        self._stamp += 1
        if not self._enable(self._effects.size):
            return
        self._close()
        kept = 0
        for index in range(actions.size):
            if self._members[actions.items[index]] == self._stamp:
                actions.items[kept] = actions.items[index]
                kept += 1
        self._offered += actions.size
        self._kept += kept
        actions.size = kept
        self.is_on = self._stamp < TRIAL_STATES or self._kept <= (1 - LEAST_PRUNED) * self._offered

    def _close(self) -> None:
        while self._waiting.size:
            self._waiting.size -= 1
            row = self._waiting.items[self._waiting.size]
            for index in range(self._users.starts[row], self._users.starts[row + 1]):
                operator = self._users.items[index]
                if self._members[operator] != self._stamp:
                    self._members[operator] = self._stamp
                    if not self._enable(operator):
                        self._add_interfering(operator)

    def _enable(self, row: int) -> bool:
        """Want the givers of a need that is lacking, if possible one already wanted. False if none is lacking."""
        lacking = -1
        for index in range(self._needs.starts[row], self._needs.starts[row + 1]):
            literal = self._needs.items[index]
            if not self._valuation.holds[literal]:
                if self._wanted[2 * literal] == self._stamp:
                    return True
                if lacking < 0:
                    lacking = literal
        if lacking >= 0:
            self._want(2 * lacking)
        return lacking >= 0

    def _add_interfering(self, operator: int) -> None:
        for index in range(self._effects.starts[operator], self._effects.starts[operator + 1]):
            opposite = self._effects.items[index] ^ 1
            self._want(2 * opposite)
            self._want(2 * opposite + 1)

    def _want(self, row: int) -> None:
        if self._wanted[row] != self._stamp:
            self._wanted[row] = self._stamp
            self._waiting.append(row)
