"""Symbolic search as an entrant of the race."""

from itertools import pairwise

from plansearch.engine import costs
from plansearch.engine.containers.vector import IntVector
from plansearch.problems.rules import Path
from plansearch.runs.query import Query

from ..heuristics.relaxation.units import MAX_UNITS, whole_costs
from ..simplifying.structure import Structure
from ..spaces.progression import ProgressionSpace
from ..symbolic.bidirectional import Bidirectional
from ..symbolic.encoding import bit_counts
from ..task.ground import Task
from .race import Search

MAX_BITS = 800


class SymbolicSearch(Search):
    """It is set up in its first turn."""

    def __init__(self, query: Query, task: Task, structure: Structure) -> None:
        super().__init__()
        self._query, self._task, self._structure = query, task, structure
        self._costs, self._unit = whole_costs([operator.cost for operator in task.operators])
        self._search: Bidirectional | None = None

    def fits(self) -> bool:
        """Whether the variables and the whole costs say all that the task does, in few enough bits."""
        variables = self._structure.variables
        is_rounded = max(self._costs, default=0) >= MAX_UNITS
        return variables.is_exact and not is_rounded and sum(bit_counts(variables)) <= MAX_BITS

    def advance(self, work: float) -> bool:
        if self._search is None:
            start = self._structure.variables.values(self._task.initial)
            self._search = Bidirectional(self._structure, self._costs, start)
        search, query, end = self._search, self._query, self.work + work
        while costs.cheaper(bound := search.bound * self._unit, query.incumbent.cost_bound):
            if search.bound == search.cost:
                query.offer(self._path(search), optimal=True)
                return False
            self.prove(bound)
            query.statistics.lower_bound = max(query.statistics.lower_bound, bound)
            if self.work >= end:
                return True
            search.step()
            self.work = search.work
        query.conclude_without_plan(bound)
        return False

    def _path(self, search: Bidirectional) -> Path:
        """By the cheapest operator from each of the plan's states to the next, in a space that no other search uses."""
        space, effects = ProgressionSpace(self._task), self._structure.variables.effects
        path = Path(space, [space.start()], [])
        for before, after in pairwise(search.states()):
            space.actions(path.states[-1], applicable := IntVector())
            fitting = [action for action in applicable.to_array() if before | effects[action] == after]
            path.actions.append(min(fitting, key=self._costs.__getitem__))
            path.states.append(space.result(path.states[-1], path.actions[-1]))
        return path
