"""A user's compiled methods as a `Space`, an `Evaluator` and an `EdgeStack`.

Python names the actions of a plan, which replays each step, and takes over a call that the code gives up.
"""

from typing import TYPE_CHECKING, Any

from plansearch.engine import costs
from plansearch.engine.containers.vector import IntVector
from plansearch.engine.edges import EdgeStack
from plansearch.engine.limits import budget
from plansearch.engine.space import Dominance, Evaluator, Space
from plansearch.native import header
from plansearch.native.expanding import Expander, NativeDominance
from plansearch.native.int_space import IntSpace
from plansearch.native.packing import Rows
from plansearch.native.routine import Routine
from plansearch.user_code.adapters import PythonDominance, PythonEvaluator, PythonSpace, with_extras

if TYPE_CHECKING:
    from plansearch.native.domain import Routines

INFINITY = float("inf")
MAX_COST = costs.MAX_COST
NONE = -1
BACKWARDS = header.BACKWARDS


class NativeSpace(IntSpace):
    """An action's code is its position among the state's successors, as in a `PythonSpace`.

    Without a routine for the goal, that is tested in Python.
    """

    def __init__(self, routines: "Routines") -> None:
        IntSpace.__init__(self, routines.form, routines.equality(routines.form))
        self.plain, self.routines = routines.plain, routines
        self._successors = Expander(routines.successors(), "successors()", self.plain.edges, self.plain.has_rewards)
        self._goal_test = routines.goal_test()
        self._children = Rows(self._length)
        self._count = self._newest_row = 0
        self._source = self._newest = NONE  # the parent of `_children`, and the one of them that last got an id

    def start(self) -> int:
        return self.encode(self.plain.start())

    def is_goal(self, state: int) -> bool:
        return self._is_goal(self._load(state), 0)

    def actions(self, state: int, out: IntVector) -> None:
        size = out.size
        out.resize(size + self._list_children(state))
        for action in range(self._count):
            out.items[size] = action
            size += self._children.costs[action] < INFINITY
        out.size = size

    def result(self, state: int, action: int) -> int:
        self._list_children(state)
        self._newest, self._newest_row = self._intern(self._children, action), action
        return self._newest

    def cost(self, state: int, action: int) -> float:
        self._list_children(state)
        return max(-MAX_COST, min(self._children.costs[action], MAX_COST))

    def work_per_step(self) -> float:
        """As in Python, so that searches take the same turns, and give the same plans."""
        return PythonSpace(self.plain.domain).work_per_step()

    def dominance(self) -> Dominance | None:
        if not callable(function := getattr(self.plain.domain, "dominance", None)):
            return None
        if (compiled := self.routines.dominance()) is None:
            return PythonDominance(function, self)
        return NativeDominance(compiled[0], function, self, IntSpace(compiled[1], self.routines.equality(compiled[1])))

    def truncate(self, size: int) -> None:
        if self._source >= size:
            self._source = NONE
        if self._newest >= size:
            self._newest = NONE
        IntSpace.truncate(self, size)

    def label(self, state: int, action: int, child: int) -> tuple[Any, float]:
        rows, before, after = Rows(self._length), self.decode(state), self.decode(child)
        self._successors.expand(self, self._load(state), 0, rows, 0)
        step = self.plain.replay(before, action, after, max(-MAX_COST, min(rows.costs[action], MAX_COST)))
        # Among parallel edges, choose as a `PythonSpace` does.
        return step if state == self._source else self.plain.cheapest_step(before, after)

    def compiled(self, function: Any, extras: tuple[Any, ...], floor: float) -> Evaluator | None:
        routine = self.routines.heuristic(function, extras)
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
        if self._goal_test.is_order_sensitive:
            answer = self._in_other_orders(rows, row, answer)
        if answer != answer:
            return bool(self._goal_test.hand_over("is_goal()", self.plain.is_goal, self._state(rows, row)))
        return answer != 0

    def _in_other_orders(self, rows: Rows, row: int, answer: float) -> float:
        """The goal test's answer again; NaN after a fault."""
        test = self._goal_test
        assert test is not None
        for order in range(test.other_orders() if answer == answer else 0):
            if (other := test.call_in_order(BACKWARDS + order, rows.address(row))) != other:
                return other
            if other != answer:
                test.refuse_order("is_goal()", self._state(rows, row))
        return answer

    def _list_children(self, state: int) -> int:
        """Leave them in `_children`. Returns their number."""
        if state != self._source:
            self._source = self._newest = NONE
            self._count = self._successors.expand(self, self._load(state), 0, self._children, 0)
            self._source = state
        return self._count


class BackwardSpace(Space):
    """The states of `forward`, with compiled `predecessors` for their edges."""

    def __init__(self, forward: NativeSpace, routine: Routine) -> None:
        self._forward = forward
        self._predecessors = Expander(routine, "predecessors()", forward.plain.edges_into, False)
        self._parents = Rows(forward.row_length())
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
        return self._forward.plain.replay(
            self.decode(state), action, self.decode(child), self.cost(state, action), True
        )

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
        if estimate != estimate:
            estimate = self._routine.hand_over("heuristic", self._plain.estimate, self._space._state(rows, row))
        return max(estimate, self._floor)


class NativeEdges(EdgeStack):
    def __init__(self, space: NativeSpace, evaluator: Evaluator) -> None:
        self._space = space
        self._rows = Rows(space.row_length())
        self._native = evaluator if isinstance(evaluator, NativeEvaluator) else None
        self._python = evaluator if isinstance(evaluator, PythonEvaluator) else None

    def put(self, edge: int, state: int) -> None:
        self._space._fit(self._rows)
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
        if self._space._equality is None:
            return self._rows.are_equal(edge, other)
        return self._space._equality.holds(self._rows, edge, self._rows, other)

    def intern(self, edge: int) -> int:
        return self._space._intern(self._rows, edge)
