"""Incremental LM-cut (Pommerening and Helmert 2013)."""

from plansearch.engine.containers.store import StateStore
from plansearch.engine.containers.vector import IntVector, WordVector, filled
from plansearch.engine.limits import budget
from plansearch.engine.limits.budget import LimitReached

from ...spaces.orbits import OrbitSpace
from ...spaces.progression import ProgressionSpace
from ...spaces.regression import RegressionSpace
from .lmcut import Cutter, LandmarkCut

INFINITY = float("inf")
MAX_ITEMS = 2_000_000_000  # places are 32-bit numbers
ALL_BITS = 0xFFFFFFFFFFFFFFFF
MULTIPLIER = 0x9E3779B97F4A7C15


class Library:
    """Every landmark found so far, with its cost. Each is stored once, and found again by a hash of both."""

    def __init__(self) -> None:
        self.starts, self.operators, self.costs = IntVector(), IntVector(), WordVector()
        self.starts.append(0)
        self._hashes = StateStore(1)

    def intern(self, cutter: Cutter, cost: int) -> int:
        """The number of the cutter's latest landmark."""
        code = cost
        for index in range(cutter.landmark_size):
            mixed = cutter.landmark[index] + 1
            mixed = mixed * MULTIPLIER & ALL_BITS
            code = (code + (mixed ^ mixed >> 29) * MULTIPLIER) & ALL_BITS
        self._hashes.key[0] = code
        while (number := self._hashes.intern()) < self.costs.size:
            if self.costs.items[number] == cost and self._is_latest(number, cutter):
                return number
            self._hashes.key[0] = (self._hashes.key[0] + 1) & ALL_BITS
        for index in range(cutter.landmark_size):
            self.operators.append(cutter.landmark[index])
        self.starts.append(self.operators.size)
        self.costs.append(cost)
        return number

    def _is_latest(self, number: int, cutter: Cutter) -> bool:
        for index in range(self.starts.items[number], self.starts.items[number + 1]):
            if not cutter.is_cut(self.operators.items[index]):
                return False
        return self.starts.items[number + 1] - self.starts.items[number] == cutter.landmark_size


class IncrementalCut(LandmarkCut):
    """A state inherits each of its parent's landmarks that the action is not in, and looks only for more.

    What it inherits is a `bound` that costs next to nothing, so A* evaluates a state only once it is selected.

    A state's record in `_records` is the place of its parent's record, the action, its new landmarks, and -1.
    Its other landmarks are found by walking back: they are those that no later action on the path is in.
    Where a symmetry has replaced the state, its record has no parent, and holds the images of all that it inherits.
    """

    def __init__(self, space: ProgressionSpace | RegressionSpace) -> None:
        LandmarkCut.__init__(self, space)
        self._stamp, self._applied = 0, filled("q", len(space.task.operators))
        self._orbits = space if isinstance(space, OrbitSpace) else None
        self._inherited = IntVector()
        self.restart()

    def restart(self) -> bool:
        self._library = Library()
        self._records, self._record_of = IntVector(), IntVector()
        self._current, self._total = -1, 0  # the record whose landmarks the cutter's costs reflect, and their sum
        return True

    def evaluate(self, state: int, parent: int, action: int) -> float:
        if max(self._records.size, self._library.operators.size) > MAX_ITEMS:
            raise LimitReached("memory-limit")
        record = self._records.size
        self._records.append(self._record_of.items[parent] if parent >= 0 else -1)
        self._records.append(action)
        self._inherit(self._records.items[record], action)
        if self._orbits is not None and parent >= 0:
            self._orbits.result(parent, action)
            if self._orbits.applied.size:
                self._records.items[record] = -1
                self._permute(self._orbits)
        self._current = -1
        self.load(state)
        if not self.cutter.explore():
            self._records.size = record
            return INFINITY
        hmax = self._total + self.cutter.hmax()
        while cost := self.cutter.cut():
            budget.tick()
            self._records.append(self._library.intern(self.cutter, cost))
            self._total += cost
        self._records.append(-1)
        self._record_of.resize(max(self._record_of.size, state + 1))
        self._record_of.items[state] = self._current = record
        return max(self._total, hmax) * self.cutter.relaxed.unit

    def bound(self, parent: int, action: int) -> float:
        if self._current != self._record_of.items[parent]:
            self._current = self._record_of.items[parent]
            self._inherit(self._current, -1)
        relaxed = self.cutter.relaxed
        return (self._total - relaxed.costs[action] + self.cutter.left[action]) * relaxed.unit

    def _inherit(self, record: int, action: int) -> None:
        """Charge the cutter for the landmarks of a record that survive `action`."""
        self.cutter.restore_costs()
        self._stamp += 1
        self._total = self._inherited.size = 0
        while record >= 0:
            if action >= 0:
                self._applied[action] = self._stamp
            place = record + 2
            while self._records.items[place] >= 0:
                self._charge(self._records.items[place])
                place += 1
            record, action = self._records.items[record], self._records.items[record + 1]

    def _charge(self, landmark: int) -> None:
        library = self._library
        first, end = library.starts.items[landmark], library.starts.items[landmark + 1]
        for index in range(first, end):
            if self._applied[library.operators.items[index]] == self._stamp:
                return
        cost = library.costs.items[landmark]
        for index in range(first, end):
            self.cutter.left[library.operators.items[index]] -= cost
        self._total += cost
        self._inherited.append(landmark)
        self.cutter.work += 10 + 2 * (end - first)

    def _permute(self, orbits: OrbitSpace) -> None:
        """Record, and charge for, the images of the inherited landmarks in their stead."""
        library, cutter = self._library, self.cutter
        cutter.restore_costs()
        for place in range(self._inherited.size):
            landmark = self._inherited.items[place]
            cost = library.costs.items[landmark]
            cutter.begin_landmark()
            for index in range(library.starts.items[landmark], library.starts.items[landmark + 1]):
                operator = orbits.image(library.operators.items[index])
                cutter.add_to_landmark(operator)
                cutter.left[operator] -= cost
            cutter.work += 40 + 8 * cutter.landmark_size
            self._records.append(library.intern(cutter, cost))
