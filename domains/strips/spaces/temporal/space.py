"""The space in which the search sees the makespan: a state is one of the task without time, with a timetable.

A timetable is large, and quick to make. So a state keeps only the step that led to it, and `load` makes it again.
"""

from array import array
from collections.abc import Callable, Collection, Sequence
from typing import Any

from plansearch.engine.containers.vector import FloatVector, IntVector, WordVector
from plansearch.engine.space import Dominance, Evaluator, PackedSpace

from ...task.durations import TICKS
from ...task.numeric.polynomials import ratio
from ...task.origin import Origin, Part
from ..lists import Lists
from ..progression import ProgressionSpace
from .steps import Steps
from .timetable import Timetable

INNER, PARENT, EVENT, DEPTH, INNER_SIZE, LINKS = range(6)
LEAST, MOST, MAKESPAN, TIMES = range(4)
WHOLE = 0
EVENT_WORK = 40  # to schedule one
LATE_WEIGHT = 2  # against the makespan
MIX, ALL_BITS = 0x9E3779B97F4A7C15, 0xFFFFFFFFFFFFFFFF


def timetable_for(steps: Steps, origins: Sequence[Origin]) -> Timetable:
    """The one whose events are the operators of these origins."""
    wholes = [origin._replace(part=Part.WHOLE) if origin.part is not Part.WHOLE else origin for origin in origins]
    numbers = {whole: number for number, whole in enumerate(dict.fromkeys(wholes))}
    events = [(numbers[whole], origin.part) for whole, origin in zip(wholes, origins, strict=True)]
    return Timetable(steps, [(whole, steps.usual(whole)) for whole in numbers], events)


class TimetableSpace(PackedSpace):
    """An action is an operator of `inner`. One that cannot be scheduled leads back to its own state.

    A step costs `fee_weight` times its cost in `inner`, plus `time_weight` times what it adds to the makespan.
    With a lenient table, the `fine` for the lateness so far takes the place of the fees.
    """

    def __init__(self, inner: ProgressionSpace, steps: Steps, table: Timetable | None = None) -> None:
        """Spaces on one task may share a `table`."""
        PackedSpace.__init__(self, 2)
        self.inner, self._steps = inner, steps
        self.origins = [operator.origin for operator in inner.task.operators]
        self.table = table or timetable_for(steps, self.origins)
        self.scale = self.table.unit / TICKS
        self.fee_weight, self.time_weight = 1.0, 0.0
        self.is_thorough = True  # whether states are compared by all their times, or else by their makespans
        self.prefix: list[int] = []  # the operators that lead to the start
        self.focus: Evaluator = None  # type: ignore[assignment]  # only the actions that it prefers are tried
        self.approves: Callable[[list[int]], tuple[bool, float]] | None = None  # its verdict on a plan, and its work
        self.goal_test: Callable[[int], bool] | None = None  # of an inner state
        self.least = self.most = 0
        self._priced_depth, self._extra_work = 0, 0.0
        self._parent = self._action = self._child = -1  # the last edge, which `cost` and `result` both need
        self._links, self._times, self._fees = IntVector(), WordVector(), FloatVector()
        self._spans: dict[tuple[float, ...], tuple[int, int]] = {}
        self._read: dict[int, list[int]] = {}
        self.waive(())

    def waive(self, literals: Collection[int]) -> None:
        """From now on the goal lacks just these of its literals."""
        self.waived = array("i", literals)
        self._goal = Lists([[literal for literal in self.inner.task.goal if literal not in literals]])

    def start(self) -> int:
        state = self._root(self.inner.initial())
        for action in self.prefix:
            state = self.result(state, action)
        return state

    def is_goal(self, state: int) -> bool:
        inner = self.inner_of(state)
        self.inner.valuation.load(inner)
        if not self.inner.valuation.satisfies(self._goal, 0) or (self.goal_test and not self.goal_test(inner)):
            return False
        if self.approves is None:
            return True
        is_plan, work = self.approves(self.sequence(state))
        self._extra_work += work
        return is_plan

    def actions(self, state: int, out: IntVector) -> None:
        first = count = out.size
        self.inner.actions(self.inner_of(state), out)
        if self.focus is not None:
            self.focus.evaluate(state, -1, -1)
            for index in range(first, out.size):
                out.items[count] = out.items[index]
                count += self.focus.prefers(out.items[index])
            out.size = count

    def result(self, state: int, action: int) -> int:
        if state != self._parent or action != self._action:
            self._child = self._successor(state, action)
            self._parent, self._action = state, action
        return self._child

    def _successor(self, state: int, action: int) -> int:
        inner, depth = self.inner_of(state), self._links.items[LINKS * state + DEPTH]
        child = self.inner.result(inner, action)
        self._extra_work += EVENT_WORK * max(depth - self._priced_depth, 0)
        if self.table.part_of[action] == WHOLE and self._has_passed(state, child):
            return state
        self.find_span(inner, action)
        self.table.resize(depth + 1)
        self.table.put(depth, action, self.least, self.most)
        if not self._schedule(state):
            return state
        fees = self.fine() if self.table.is_lenient else self._fees.items[state] + self.fee(inner, action)
        return self._add(child, state, action, fees)

    def _has_passed(self, state: int, inner: int) -> bool:
        """Whether the path to a state has had those facts since its last split step. To come back only loses time."""
        while state >= 0 and self.inner_of(state) != inner:
            event = self._links.items[LINKS * state + EVENT]
            if event >= 0 and self.table.part_of[event] != WHOLE:
                return False
            state = self._links.items[LINKS * state + PARENT]
        return state >= 0

    def cost(self, state: int, action: int) -> float:
        if self.time_weight == 0:
            return self.fee(self.inner_of(state), action)
        return max(self.value(self.result(state, action)) - self.value(state), 0.0)

    def fee(self, inner: int, action: int) -> float:
        return self.fee_weight * self.inner.cost(inner, action) if self.fee_weight else 0.0

    def fine(self) -> float:
        """For the lateness of `table`."""
        return LATE_WEIGHT * self.scale * self.table.lateness

    def value(self, state: int) -> float:
        """Time counts from the start of the plan, wherever that is on the clock."""
        elapsed = self._times.items[TIMES * state + MAKESPAN] - self.table.now
        return self._fees.items[state] + self.time_weight * self.scale * elapsed

    def inner_of(self, state: int) -> int:
        return self._links.items[LINKS * state + INNER]

    def load(self, state: int) -> None:
        """Make `table` that of a state."""
        self.table.resize(self._links.items[LINKS * state + DEPTH])
        self._schedule(state)

    def sequence(self, state: int) -> list[int]:
        """The operators that lead to a state. Another path to it has the same effect, but perhaps other steps."""
        self.load(state)
        return [self.table.events[place] for place in range(self.table.size)]

    def find_span(self, inner: int, action: int) -> None:
        """Make `least` and `most` those of an operator's step in an inner state."""
        step = self.table.step_of[action]
        self.least, self.most = self.table.least[step], self.table.most[step]
        if self.least < 0:
            self.least, self.most = self._varying_span(self.inner, inner, action)

    def _varying_span(self, space: Any, inner: int, action: int) -> tuple[int, int]:
        origin, variables = self.origins[action], space.task.variables if space.task.has_numbers else ()
        if origin.part is Part.END:
            return 0, 0
        if action not in self._read:
            terms = self._steps.terms_of_span(origin)
            self._read[action] = [number for number, each in enumerate(variables) if each.term in terms]
        if variables:
            space.unpack(inner)
        key = (action, *[space.numbers.exact(number) for number in self._read[action]])
        if key not in self._spans:
            read = [(variables[number], value) for number, value in zip(self._read[action], key[1:], strict=True)]
            least, most = self._steps.span(origin, {each.term: ratio(value, each.scale) for each, value in read})
            self._spans[key] = max(self.table.units(least), 0), max(self.table.units(most), 0)
        return self._spans[key]

    def dominance(self) -> Dominance | None:
        return Sooner(self) if self._steps.are_times_enough else None

    def work_per_step(self) -> float:
        self._priced_depth = self.table.size
        return 300 + 10 * self.inner.step_work + EVENT_WORK * self._priced_depth + 2 * len(self.table.slots)

    def extra_work(self) -> float:
        """Of longer sequences, and of approvals. A search that repeats a step for ever must not starve the others."""
        return self._extra_work

    def truncate(self, size: int) -> None:
        if size < self.store.size or size == 0:
            self._parent = -1
            self.store.truncate(size)
            self.inner.truncate(self._links.items[LINKS * (size - 1) + INNER_SIZE] if size else 0)
            self._links.size, self._times.size, self._fees.size = LINKS * size, TIMES * size, size

    def encode(self, state: Any) -> int:
        return self._root(self.inner.encode(state))

    def decode(self, state: int) -> Any:
        return self.inner.decode(self.inner_of(state))

    def label(self, state: int, action: int, child: int) -> tuple[Any, float]:
        return self.inner.label(self.inner_of(state), action, self.inner_of(child))

    def _schedule(self, state: int) -> bool:
        while self._links.items[LINKS * state + PARENT] >= 0:
            link, least, most = LINKS * state, self._times.items[TIMES * state], self._times.items[TIMES * state + MOST]
            self.table.put(self._links.items[link + DEPTH] - 1, self._links.items[link + EVENT], least, most)
            state = self._links.items[link + PARENT]
        return self.table.schedule()

    def _root(self, inner: int) -> int:
        self.table.resize(0)
        self.table.schedule()
        return self._add(inner, -1, -1, 0.0)

    def _add(self, inner: int, parent: int, action: int, fees: float) -> int:
        """The state of `table`. Orders that give the same times and fees share it."""
        code, count = self.table.makespan + int(min(1024 * fees, 1e18)), self.store.size
        for slot in range(len(self.table.ready)):
            time = self.table.ready[slot]
            code = ((code ^ (code >> 29)) + time) * MIX & ALL_BITS
        self.store.key[0], self.store.key[1] = inner, code
        state = self.store.intern()
        if state == count:
            self._links.append(inner)
            self._links.append(parent)
            self._links.append(action)
            self._links.append(self.table.size)
            self._links.append(self.inner.size())
            self._times.append(self.least)
            self._times.append(self.most)
            self._times.append(self.table.makespan)
            self._fees.append(fees)
        return state


class Sooner(Dominance):
    """The same facts at earlier times are better. The times of false atoms are left out, since they seldom matter."""

    def __init__(self, space: TimetableSpace) -> None:
        self._space = space
        atoms = {(atom, False): number for number, atom in enumerate(space.inner.task.atoms)}
        self._atoms = array("i", [atoms.get(variable, -1) for variable, _ in space.table.slots])

    def group(self, state: int, amounts: FloatVector) -> int:
        space = self._space
        amounts.append(space._times.items[TIMES * state + MAKESPAN])
        if space.is_thorough:
            space.load(state)
            space.inner.valuation.load(space.inner_of(state))
            for slot in range(len(self._atoms)):
                if self._atoms[slot] < 0 or space.inner.valuation.holds[2 * self._atoms[slot]]:
                    amounts.append(space.table.ready[slot])
        return space.inner_of(state)

    def is_simulation(self) -> bool:
        return True


class Timeless(Evaluator):
    """An evaluator of the inner space. It does not see the times."""

    def __init__(self, inner: Evaluator, space: TimetableSpace) -> None:
        self._inner, self._space = inner, space

    def evaluate(self, state: int, parent: int, action: int) -> float:
        return self._inner.evaluate(self._space.inner_of(state), -1, -1)

    def prefers(self, action: int) -> bool:
        return self._inner.prefers(action)
