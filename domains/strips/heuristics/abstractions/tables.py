"""The tables of several cost partitionings, and the evaluator that looks states up in them."""

from array import array
from itertools import accumulate

from plansearch.engine.containers.vector import IntVector, filled, ints
from plansearch.engine.limits import budget
from plansearch.engine.limits.budget import LimitReached
from plansearch.engine.space import Evaluator

from ...spaces.lists import Lists
from ...spaces.states import Valuation
from ...task.variables import Variables
from .abstraction import DEAD_END, Mapping
from .projection import Ranking

INFINITY = float("inf")
DEAD = DEAD_END
DEAD_SUM = 1 << 46  # more than any sum of distances
MAX_DISTANCES = 2**31 - 1
NEVER = 1 << 62
TRIAL = 3000  # lookups, after which a partitioning must have been the best
LEAST_WINS = 0.004  # in this share of them


class Partitioning:
    """Tables of distances whose sum is admissible, laid end to end."""

    def __init__(self, tables: "dict[Mapping, array[int]]") -> None:
        self.mappings = list(tables)
        self.offsets = list(accumulate(map(len, tables.values()), initial=0))
        budget.charge(4 * self.offsets[len(tables)])
        self.distances = memoryview(b"".join(tables.values())).cast("i")
        self.lookups = self.wins = 0


class Tables:
    """The highest sum of any of its partitionings. Those that are hardly ever the highest are dropped.

    A search looks up one state after a similar one. So the sums are kept, and mended where an abstract state has
    changed. Each mapping has a slot, and each of its tables is a use of that slot.
    """

    def __init__(self, variable_count: int) -> None:
        self.partitionings: list[Partitioning] = []
        self.work = self._lookups = 0
        self._variable_count = variable_count
        self._arrange([])

    def look_up(self, values: IntVector) -> float:
        readers = self._readers
        for variable in range(values.size):
            if change := values.items[variable] - self._values[variable]:
                self._values[variable] += change
                self.work += readers.length(variable)
                for index in range(readers.starts[variable], readers.starts[variable + 1], 2):
                    self._states[readers.items[index]] += change * readers.items[index + 1]
        for slot in range(len(self._trees)):
            tree = self._trees[slot]
            self._states[slot] = tree.locate(values)
        for slot in range(len(self._states)):
            if self._states[slot] != self._summed[slot]:
                self._mend_sums(slot)
        self.work += self._least_work
        self._lookups += 1
        best = 0
        for number in range(1, len(self.partitionings)):
            if self._sums[number] > self._sums[best]:
                best = number
        self._wins[best] += self._sums[best] > 0
        return INFINITY if self._sums[best] >= DEAD_SUM else float(self._sums[best])

    def add(self, new: Partitioning) -> None:
        """The newest goes first, and so wins ties: what it has outdated then loses its place."""
        kept = [new]
        for number, partitioning in enumerate(self.partitionings):
            partitioning.lookups += self._lookups
            partitioning.wins += self._wins[number]
            if partitioning.lookups < TRIAL:
                kept.append(partitioning)
            elif partitioning.wins >= LEAST_WINS * partitioning.lookups:
                partitioning.lookups = partitioning.wins = 0
                kept.append(partitioning)
        self._arrange(kept)

    def _mend_sums(self, slot: int) -> None:
        uses, state = self._uses, self._states[slot]
        self._summed[slot] = state
        self.work += 10 + 3 * uses.length(slot)
        for index in range(uses.starts[slot], uses.starts[slot + 1], 2):
            distance = self._distances[uses.items[index + 1] + state]
            term = DEAD_SUM if distance == DEAD else distance
            self._sums[uses.items[index]] += term - self._terms[index >> 1]
            self._terms[index >> 1] = term

    def _arrange(self, partitionings: list[Partitioning]) -> None:
        """A use is a partitioning's number and the place of its table. A reader is a slot and a weight."""
        size = sum([len(each.distances) for each in partitionings])
        if size > MAX_DISTANCES:
            raise LimitReached("memory-limit")
        distances, start = ints(size), 0
        uses: dict[Mapping, list[int]] = {}
        for number, partitioning in enumerate(partitionings):
            for mapping, offset in zip(partitioning.mappings, partitioning.offsets, strict=False):
                uses.setdefault(mapping, []).extend((number, start + offset))
            place = memoryview(distances)[start : start + len(partitioning.distances)]
            place[:] = partitioning.distances
            partitioning.distances, start = place, start + len(place)
        trees = [each for each in uses if not isinstance(each, Ranking)]
        rankings = [each for each in uses if isinstance(each, Ranking)]
        readers: list[list[int]] = [[] for _ in range(self._variable_count)]
        for slot, ranking in enumerate(rankings, len(trees)):
            for variable, weight in ranking.weights.items():
                readers[variable] += slot, weight
        lists, rows = Lists(readers), Lists([uses[each] for each in [*trees, *rankings]])
        values, states, summed = ints(self._variable_count), ints(len(uses)), ints(len(uses), -1)
        terms, sums, wins = [filled("q", count + 1) for count in (len(rows.items) // 2, *[len(partitionings)] * 2)]
        # A search may go on after a memory limit, so nothing has changed until all is allocated.
        self.partitionings, self._trees, self._distances = partitionings, trees, distances
        self._readers, self._uses, self._values, self._states, self._summed = lists, rows, values, states, summed
        self._terms, self._sums, self._wins, self._lookups = terms, sums, wins, 0
        self._least_work = sum([each.work for each in trees]) + len(uses) + 2 * len(partitionings)
        self.work += size + 1500 * len(uses) + 300 * len(self._terms)


class TableLookup(Evaluator):
    """Looks a state up by the `values` of its variables, and counts its `work`.

    Whenever that reaches `due`, it calls `refine`, which may improve the tables for the state at hand.
    """

    def __init__(self, valuation: Valuation, variables: Variables, tables: Tables, unit: float) -> None:
        self._valuation, self._tables, self._unit = valuation, tables, unit
        self._variable_of, self._value_of = variables.variable_of, variables.value_of
        self.values = IntVector()
        self.values.resize(len(variables.sizes))
        self.work, self.due = 0, NEVER

    def refine(self) -> None:
        raise NotImplementedError

    def load(self, state: int) -> None:
        """Set the `values`."""
        self._valuation.load(state)
        for variable in range(self.values.size):
            self.values.items[variable] = 0
        atoms = self._valuation.atoms
        for index in range(atoms.size):
            atom = atoms.items[index]
            if self._variable_of[atom] >= 0:
                self.values.items[self._variable_of[atom]] = self._value_of[atom]

    def evaluate(self, state: int, parent: int, action: int) -> float:
        self.load(state)
        if self.work >= self.due:
            self.refine()
        began = self._tables.work
        estimate = self._tables.look_up(self.values)
        self.work += 80 + 8 * self.values.size + self._tables.work - began
        return estimate * self._unit
