"""The tables of several cost partitionings, and the evaluator that looks states up in them."""

from array import array
from itertools import accumulate

from plansearch.engine.containers.vector import IntVector, ints
from plansearch.engine.limits import budget
from plansearch.engine.space import Evaluator

from ...spaces.states import Valuation
from ...task.variables import Variables
from .abstraction import DEAD_END, Mapping

INFINITY = float("inf")
DEAD = DEAD_END
NEVER = 1 << 62
TRIAL = 3000  # lookups, after which a partitioning must have been the best
LEAST_WINS = 0.004  # in this share of them


class Partitioning:
    """Tables of distances whose sum is admissible, laid end to end."""

    def __init__(self, tables: "dict[Mapping, array[int]]") -> None:
        self.mappings = list(tables)
        self.slots = ints(len(tables))  # where `Tables` keeps the abstract state for each
        self.offsets = array("i", accumulate(map(len, tables.values()), initial=0))
        budget.charge(4 * self.offsets[len(tables)])
        self.distances = array("i", b"".join(tables.values()))
        self.lookups = self.wins = 0

    def total(self, states: IntVector) -> float:
        total = 0
        for index in range(len(self.slots)):
            distance = self.distances[self.offsets[index] + states.items[self.slots[index]]]
            if distance == DEAD:
                return INFINITY
            total += distance
        return total


class Tables:
    """The highest sum of any of its partitionings. Those that are hardly ever the highest are dropped."""

    def __init__(self) -> None:
        self.partitionings: list[Partitioning] = []
        self.lookup_work = 0
        self._mappings: list[Mapping] = []
        self._states = IntVector()

    def locate(self, mappings: list[Mapping], values: IntVector) -> list[int]:
        """The abstract state of each mapping."""
        return [mapping.locate(values) for mapping in mappings]

    def look_up(self, values: IntVector) -> float:
        for slot in range(self._states.size):
            mapping = self._mappings[slot]
            self._states.items[slot] = mapping.locate(values)
        highest, best = 0.0, None
        for partitioning in self.partitionings:
            partitioning.lookups += 1
            total = partitioning.total(self._states)
            if total > highest:
                highest, best = total, partitioning
        if best is not None:
            best.wins += 1
        return highest

    def add(self, new: Partitioning) -> None:
        """The newest goes first, and so wins ties: what it has outdated then loses its place."""
        kept = [new]
        for partitioning in self.partitionings:
            if partitioning.lookups < TRIAL:
                kept.append(partitioning)
            elif partitioning.wins >= LEAST_WINS * partitioning.lookups:
                partitioning.lookups = partitioning.wins = 0
                kept.append(partitioning)
        slots: dict[Mapping, int] = {}
        for partitioning in kept:
            for index, mapping in enumerate(partitioning.mappings):
                partitioning.slots[index] = slots.setdefault(mapping, len(slots))
        self.partitionings, self._mappings = kept, list(slots)
        self._states.resize(len(slots))
        self.lookup_work = sum([each.work for each in slots]) + sum([5 + 2 * len(each.mappings) for each in kept])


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
        self.work += 50 + 5 * self.values.size + self._tables.lookup_work
        if self.work >= self.due:
            self.refine()
        return self._tables.look_up(self.values) * self._unit
