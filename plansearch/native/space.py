"""A user's compiled methods as a `Space`, an `Evaluator` and an `EdgeStack`.

Python is called only to name the actions of a plan, which replays each step, and to word an error.
"""

import math
from collections.abc import Callable
from typing import Any

from plansearch.engine import costs
from plansearch.engine.containers.vector import IntVector
from plansearch.engine.edges import EdgeStack
from plansearch.engine.limits import budget
from plansearch.engine.space import Evaluator, Space
from plansearch.native.int_space import IntSpace
from plansearch.native.packing import Rows
from plansearch.native.plain import Plain
from plansearch.native.routine import Routine
from plansearch.user_code.adapters import PythonEvaluator, with_extras

INFINITY = float("inf")
MAX_COST = costs.MAX_COST
NONE = -1


class Expander:
    """A compiled `successors` or `predecessors`. `in_python` is the same method, which words its errors."""

    def __init__(self, routine: Routine, name: str, in_python: Callable[[Any], object]) -> None:
        self._routine, self._name, self._in_python = routine, name, in_python

    def expand(self, space: IntSpace, rows: Rows, row: int, out: Rows, top: int) -> int:
        """Write the neighbours of a row to `out`, from `top` on. Returns the new top."""
        self._routine.aim(out.address(top), out.cost_address(top), out.room - top)
        is_sound = not math.isnan(self._routine.call(rows.address(row)))
        end = top + self._routine.count()
        if is_sound and end > out.room:
            out.reserve(2 * end)
            return self.expand(space, rows, row, out, top)
        for edge in range(top, end if is_sound else top):
            is_sound &= out.costs[edge] >= 0
        if not is_sound:
            self._routine.fail(self._name, self._in_python, space._state(rows, row))
        return end


class NativeSpace(IntSpace):
    """An action's code is its position among the state's successors, as in a `PythonSpace`.

    Without `goal_test`, the goal is tested in Python. `compile_heuristic` gives None for what must run as Python.
    """

    def __init__(
        self,
        plain: Plain,
        successors: Routine,
        goal_test: Routine | None,
        compile_heuristic: Callable[[Any, tuple[Any, ...]], Routine | None],
    ) -> None:
        IntSpace.__init__(self, plain.form)
        self.plain = plain
        self._successors = Expander(successors, "successors()", plain.edges)
        self._goal_test, self._compile_heuristic = goal_test, compile_heuristic
        self._children = Rows(plain.form.length)
        self._count = self._newest_row = 0
        self._source = self._newest = NONE  # the parent of `_children`, and the one of them that last got an id

    def start(self) -> int:
        return self.encode(self.plain.start())

    def is_goal(self, state: int) -> bool:
        return self._is_goal(self._load(state), 0)

    def actions(self, state: int, out: IntVector) -> None:
        for action in range(self._list_children(state)):
            if self._children.costs[action] < INFINITY:
                out.append(action)

    def result(self, state: int, action: int) -> int:
        self._list_children(state)
        self._newest, self._newest_row = self._intern(self._children, action), action
        return self._newest

    def cost(self, state: int, action: int) -> float:
        self._list_children(state)
        return min(self._children.costs[action], MAX_COST)

    def truncate(self, size: int) -> None:
        self._source = self._newest = NONE
        IntSpace.truncate(self, size)

    def label(self, state: int, action: int, child: int) -> tuple[Any, float]:
        rows, before, after = Rows(self._length), self.decode(state), self.decode(child)
        self._successors.expand(self, self._load(state), 0, rows, 0)
        step = self.plain.replay(before, action, after, min(rows.costs[action], MAX_COST))
        # Among parallel edges, choose as a `PythonSpace` does.
        return step if state == self._source else self.plain.cheapest_step(before, after)

    def compiled(self, function: Any, extras: tuple[Any, ...], floor: float) -> Evaluator | None:
        routine = self._compile_heuristic(function, extras)
        if routine is None:
            return None
        return NativeEvaluator(self, routine, PythonEvaluator(with_extras(function, extras), self, floor), floor)

    def edges(self, evaluator: Evaluator) -> EdgeStack | None:
        return (
            NativeEdges(self, evaluator) if type(evaluator) in (Evaluator, NativeEvaluator, PythonEvaluator) else None
        )

    def _is_goal(self, rows: Rows, row: int) -> bool:
        if self._goal_test is None:
            return self.plain.is_goal(self._state(rows, row))
        answer = self._goal_test.call(rows.address(row))
        if math.isnan(answer):
            self._goal_test.fail("is_goal()", self.plain.is_goal, self._state(rows, row))
        return answer != 0

    def _list_children(self, state: int) -> int:
        """Leave them in `_children`. Returns their number."""
        if state != self._source:
            self._source = self._newest = NONE
            self._count = self._successors.expand(self, self._load(state), 0, self._children, 0)
            self._source = state
        return self._count


class BackwardSpace(Space):
    """The states of `forward`, with compiled `predecessors` for their edges."""

    def __init__(self, forward: NativeSpace, predecessors: Routine) -> None:
        self._forward = forward
        self._predecessors = Expander(predecessors, "predecessors()", forward.plain.edges_into)
        self._parents = Rows(forward.plain.form.length)
        self._count, self._target = 0, NONE

    def actions(self, state: int, out: IntVector) -> None:
        self._list_parents(state)
        for action in range(self._count):
            if self._parents.costs[action] < INFINITY:
                out.append(action)

    def result(self, state: int, action: int) -> int:
        self._list_parents(state)
        return self._forward._intern(self._parents, action)

    def cost(self, state: int, action: int) -> float:
        self._list_parents(state)
        return min(self._parents.costs[action], MAX_COST)

    def decode(self, state: int) -> Any:
        return self._forward.decode(state)

    def label(self, state: int, action: int, child: int) -> tuple[Any, float]:
        name, _, cost = self._forward.plain.edges_into(self.decode(state))[action]
        return name, cost

    def _list_parents(self, state: int) -> None:
        if state != self._target:
            self._target = NONE
            self._count = self._predecessors.expand(self._forward, self._forward._load(state), 0, self._parents, 0)
            self._target = state


class NativeEvaluator(Evaluator):
    """`plain` is the same heuristic in Python. Estimates below `floor` count as `floor`."""

    def __init__(self, space: NativeSpace, routine: Routine, plain: PythonEvaluator, floor: float) -> None:
        self._space, self._routine, self._plain, self._floor = space, routine, plain, floor

    def evaluate(self, state: int, parent: int, action: int) -> float:
        if state == self._space._newest:  # its row is still there
            return self._estimate(self._space._children, self._space._newest_row)
        return self._estimate(self._space._load(state), 0)

    def _estimate(self, rows: Rows, row: int) -> float:
        estimate = self._routine.call(rows.address(row))
        if math.isnan(estimate):
            self._routine.fail("heuristic", self._plain.estimate, self._space._state(rows, row))
        return max(estimate, self._floor)


class NativeEdges(EdgeStack):
    def __init__(self, space: NativeSpace, evaluator: Evaluator) -> None:
        self._space = space
        self._rows = Rows(space.plain.form.length)
        self._native = evaluator if isinstance(evaluator, NativeEvaluator) else None
        self._python = evaluator if isinstance(evaluator, PythonEvaluator) else None

    def put(self, edge: int, state: int) -> None:
        self._space._packing.unpack(state, self._rows, edge)

    def expand(self, edge: int, top: int) -> int:
        budget.tick()
        return self._space._successors.expand(self._space, self._rows, edge, self._rows, top)

    def cost(self, edge: int) -> float:
        return self._rows.costs[edge]

    def estimate(self, edge: int) -> float:
        if self._native is not None:
            return self._native._estimate(self._rows, edge)
        return 0.0 if self._python is None else self._python.estimate(self._space._state(self._rows, edge))

    def is_goal(self, edge: int) -> bool:
        return self._space._is_goal(self._rows, edge)

    def meet(self, edge: int, other: int) -> bool:
        return self._rows.are_equal(edge, other)

    def intern(self, edge: int) -> int:
        return self._space._intern(self._rows, edge)
