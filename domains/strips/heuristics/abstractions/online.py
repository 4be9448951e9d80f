"""Saturated cost partitioning that improves as the search goes on (Seipp 2021)."""

from plansearch.engine.containers.vector import IntVector

from ...collector import collector_paused
from ...simplifying.structure import Structure
from ...spaces.progression import ProgressionSpace
from ..relaxation.units import short_costs
from .collection import Collection
from .tables import TableLookup

LEAST_SUCCESS = 0.15


class OnlinePartitioning(TableLookup):
    """The heuristics `scp`, `pdbs` and `cartesian`. They spend as much on refining as on looking up.

    Estimates are admissible for the states that can be reached from the start.
    """

    @collector_paused()
    def __init__(self, space: ProgressionSpace, projections: bool = True, cartesian: bool = True) -> None:
        self._space, self.structure = space, Structure(space.task)
        costs, self._cost_unit = short_costs([operator.cost for operator in space.task.operators])
        self.collection = Collection(self.structure, costs, projections, cartesian)
        super().__init__(space.valuation, self.structure.variables, self.collection.tables, self._cost_unit)
        self.due = 0
        self._ordering = 0.0  # the work spent on orders, which counts for more where few succeed
        self._is_whole = True  # false if a limit has struck in the middle of a change
        self.success = 1.0
        """The share of the latest partitionings that raised an estimate."""

    def restart(self) -> bool:
        return self._is_whole and self.structure.holds_from(self._space.task)

    def refine(self) -> None:
        self.improve(self.values)
        self.due = self.collection.work

    def improve(self, sample: IntVector) -> bool:
        """One step for the state with these values: new abstractions, or a new order. Says if the tables changed."""
        collection = self.collection
        collection.sample, self._is_whole = sample, False
        if collection.growing_work <= self._ordering:
            collection.grow()
        began = collection.work
        improved = collection.partition()
        self.success += (improved - self.success) / 16
        self._ordering += (collection.work - began) / max(2 * self.success, LEAST_SUCCESS)
        self._is_whole = True
        return improved

    def retire(self) -> None:
        """Free the abstractions, after which the tables may be looked up but not improved."""
        self._is_whole = False
        self.collection.members.clear()

    def move_to(self, space: ProgressionSpace) -> None:
        """Look up the states of another space of the task, and so let go of those of the first."""
        self._space = space
        super().__init__(space.valuation, self.structure.variables, self.collection.tables, self._cost_unit)

    def lookup_in(self, space: ProgressionSpace) -> TableLookup:
        """An evaluator on the same tables for another space of the task. It leaves the refining to its caller."""
        return TableLookup(space.valuation, self.structure.variables, self.collection.tables, self._cost_unit)
