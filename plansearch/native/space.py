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
from plansearch.engine.space import Evaluator, PackedSpace
from plansearch.errors import DomainError
from plansearch.native.packing import Rows, fitting
from plansearch.native.plain import Plain
from plansearch.native.routine import Routine
from plansearch.user_code.adapters import PythonEvaluator, with_extras
from plansearch.wording import brief

INFINITY = float("inf")
MAX_COST = costs.MAX_COST
CHEAP_REPACKING = 1 << 12  # states
NONE = -1


class NativeSpace(PackedSpace):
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
        self.plain, self._form = plain, plain.form
        self._successors, self._goal_test, self._compile_heuristic = successors, goal_test, compile_heuristic
        self._scratch, self._children = Rows(plain.form.length), Rows(plain.form.length)
        self._packing = fitting([0] * plain.form.length, [0] * plain.form.length)
        self.store = self._packing.store
        self._costly_repackings = self._count = self._newest_row = 0
        self._loaded = self._source = self._newest = NONE  # in `_scratch`; the parent of `_children`; one of those

    def start(self) -> int:
        return self.encode(self.plain.start())

    def is_goal(self, state: int) -> bool:
        return self._is_goal(self._load(state), 0)

    def actions(self, state: int, out: IntVector) -> None:
        self._list_children(state)
        for action in range(self._count):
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
        self._loaded = self._source = self._newest = NONE
        self.store.truncate(size)

    def encode(self, state: Any) -> int:
        if (fields := self._form.fields(state)) is None:
            raise DomainError(f"under jit each state of this domain is {self._form}, and {brief(state)} is not")
        self._loaded = NONE
        self._scratch.write(0, fields)
        return self._intern(self._scratch, 0)

    def decode(self, state: int) -> Any:
        return self._state(self._load(state), 0)

    def label(self, state: int, action: int, child: int) -> tuple[Any, float]:
        return self.plain.replay(self.decode(state), action, self.decode(child), self.cost(state, action))

    def compiled(self, function: Any, extras: tuple[Any, ...], floor: float) -> Evaluator | None:
        routine = self._compile_heuristic(function, extras)
        if routine is None:
            return None
        return NativeEvaluator(self, routine, PythonEvaluator(with_extras(function, extras), self, floor), floor)

    def edges(self, evaluator: Evaluator) -> EdgeStack | None:
        return (
            NativeEdges(self, evaluator) if type(evaluator) in (Evaluator, NativeEvaluator, PythonEvaluator) else None
        )

    def _state(self, rows: Rows, row: int) -> Any:
        return self._form.state(rows.read(row))

    def _load(self, state: int) -> Rows:
        if state != self._loaded:
            self._packing.unpack(state, self._scratch, 0)
            self._loaded = state
        return self._scratch

    def _intern(self, rows: Rows, row: int) -> int:
        state = self._packing.intern(rows, row)
        if state < 0:
            # Many ints may outgrow their bits one after another, so the margin grows each time that it is costly.
            self._packing = self._packing.widened(rows.read(row), self._costly_repackings // 2)
            self._costly_repackings += self.store.size > CHEAP_REPACKING
            self.store = self._packing.store
            state = self._packing.intern(rows, row)
        return state

    def _is_goal(self, rows: Rows, row: int) -> bool:
        if self._goal_test is None:
            return self.plain.is_goal(self._state(rows, row))
        answer = self._goal_test.call(rows.address(row))
        if math.isnan(answer):
            self._goal_test.fail("is_goal()", self.plain.is_goal, self._state(rows, row))
        return answer != 0

    def _list_children(self, state: int) -> None:
        if state != self._source:
            self._source = self._newest = NONE
            self._count = self._expand(self._load(state), 0, self._children, 0)
            self._source = state

    def _expand(self, rows: Rows, row: int, out: Rows, top: int) -> int:
        """Write the successors of a row to `out`, from `top` on. Returns the new top."""
        self._successors.aim(out.address(top), out.cost_address(top), out.room - top)
        is_sound = not math.isnan(self._successors.call(rows.address(row)))
        end = top + self._successors.count()
        if is_sound and end > out.room:
            out.reserve(2 * end)
            return self._expand(rows, row, out, top)
        for edge in range(top, end if is_sound else top):
            is_sound &= out.costs[edge] >= 0
        if not is_sound:
            self._successors.fail("successors()", self.plain.edges, self._state(rows, row))
        return end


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
        return self._space._expand(self._rows, edge, self._rows, top)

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
