"""A numeric space with macros: several steps as one action, without the states between them.

A *jump* repeats an operator for as long as it applies: it fills the tank, or sells the whole stock. Other macros are
walked step by step, and then recorded. The single steps remain, so no plan is lost.
"""

from array import array

from plansearch.engine.containers.vector import IntVector
from plansearch.engine.limits import budget
from plansearch.engine.space import Space

from ...spaces.numeric.progression import NumericSpace
from ...task.numeric.ground import NumericOperator, NumericTask, gains
from ...task.numeric.intervals import by_variable

MAX_JUMP = 1000


class MacroSpace(Space):
    """With n operators, the action n + k is the jump of operator k, and 2n + k is the k-th recorded walk.

    Every action counts 1. `work` is the number of single steps taken.
    """

    def __init__(self, inner: NumericSpace, jumps: bool) -> None:
        self.inner, self.work = inner, 0
        self._count = len(inner.task.operators)
        self._can_jump = array("B", [jumps and _runs_out(one, inner.task) for one in inner.task.operators])
        self.here = self._oldest = -1  # where the walk is, and the first state that only it has seen
        self._steps, self._starts, self._ends = IntVector(), IntVector(), IntVector()
        self._starts.append(0)

    def start(self) -> int:
        return self.inner.start()

    def is_goal(self, state: int) -> bool:
        return self.inner.is_goal(state)

    def size(self) -> int:
        return self.inner.size()

    def actions(self, state: int, out: IntVector) -> None:
        first = out.size
        self.inner.actions(state, out)
        for index in range(first, out.size):
            if self._can_jump[out.items[index]]:
                out.append(self._count + out.items[index])

    def result(self, state: int, action: int) -> int:
        if action >= 2 * self._count:
            return self._ends.items[action - 2 * self._count]
        if action >= self._count:
            self._jump(state, action - self._count)
            return self._settle()
        self.work += 1
        return self.inner.result(state, action)

    def begin(self, state: int) -> None:
        """Start a walk."""
        self.here, self._oldest = state, self.inner.size()
        self._steps.size = self._starts.items[self._starts.size - 1]

    def step(self, operator: int) -> bool:
        """Walk on, if the operator applies."""
        if (child := self.inner.follow(self.here, operator)) < 0:
            return False
        budget.tick()
        self.work += 1
        self.here = child
        self._steps.append(operator)
        return True

    def record(self) -> int:
        """End the walk. Returns its action, or -1 if it leads to no new state."""
        if self._settle() < self._oldest:
            return -1
        self._starts.append(self._steps.size)
        self._ends.append(self.here)
        return 2 * self._count + self._ends.size - 1

    def operators(self, state: int, action: int) -> list[int]:
        """The single steps of an action."""
        if action < self._count:
            return [action]
        if action < 2 * self._count:
            return [action - self._count] * self._jump(state, action - self._count)
        walk = action - 2 * self._count
        return [self._steps.items[index] for index in range(self._starts.items[walk], self._starts.items[walk + 1])]

    def _jump(self, state: int, operator: int) -> int:
        """Returns the number of steps."""
        self.begin(state)
        for steps in range(MAX_JUMP):
            if (steps and self.inner.is_goal(self.here)) or not self.step(operator):
                return steps
        return MAX_JUMP

    def _settle(self) -> int:
        """Forget the states of the walk but the last."""
        store = self.inner.store
        store.load(self.here)
        store.truncate(self._oldest)
        self.here = store.intern()
        return self.here


def _runs_out(operator: NumericOperator, task: NumericTask) -> bool:
    """Whether it can be repeated, until it has moved a number of its own precondition too far."""
    if any(2 * atom in operator.preconditions for atom in operator.deletes):
        return False
    changes = by_variable(operator.updates)
    for literal in operator.preconditions:
        if literal >> 1 in task.comparisons:
            for gain in gains(task.comparisons[literal >> 1], changes) or ():
                if not gain.dividend.is_constant or gain.dividend.constant * (1 if literal & 1 else -1) > 0:
                    return True
    return False
