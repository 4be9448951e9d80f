"""The explicit searches of the race."""

from typing import TYPE_CHECKING

from plansearch.engine.containers.nodes import Nodes, TrustedEvaluator
from plansearch.engine.containers.vector import IntVector
from plansearch.engine.space import Evaluator
from plansearch.problems.heuristics import Heuristic
from plansearch.runs.query import Query

from ..heuristics import PROGRESSION
from ..heuristics.landmarks.incremental import IncrementalCut
from ..spaces.orbits import OrbitSpace
from ..spaces.progression import ProgressionSpace
from .loop import OnlineLoop, Screened
from .race import Search

if TYPE_CHECKING:
    from ..heuristics.abstractions.tables import TableLookup

ILMCUT, SCP = (next(each for each in PROGRESSION if each.name == name) for name in ("ilmcut", "scp"))
EXPANSION, SUCCESSOR, PER_FIELD = 250, 130, 6  # their work
STEPS_PER_TURN = 4


class ExplicitSearch(Search):
    """A* on a space of its own."""

    heuristic: Heuristic

    def __init__(self, query: Query, space: ProgressionSpace, evaluator: Evaluator, is_lazy: bool) -> None:
        super().__init__()
        self.space, self._query = space, query
        self.lookup: TableLookup | None = None
        self.loop = OnlineLoop(space, Nodes([TrustedEvaluator(evaluator, True, True)]), query.statistics, is_lazy)
        if space is query.space:
            query.attach(self.loop, optimal=True)
        else:
            self.loop.cost_bound = query.incumbent.cost_bound
            self.loop.successor_filter = query.traits.rules.successor_filter(space)
        self._expansion = EXPANSION + PER_FIELD * len(space.task.initial) + len(space.task.operators) // 20
        self._expansion += 10 * len(space.task.axioms)
        effects = sum(len(operator.conditional_effects) for operator in space.task.operators)
        self._successor = SUCCESSOR + 10 * effects // max(len(space.task.operators), 1)
        self._expansions = 1  # in a step

    def advance(self, work: float) -> bool:
        statistics, end = self._query.statistics, self.work + work
        while self.work < end:
            expanded, generated, began = statistics.expanded, statistics.generated, self._inner_work()
            if not self.loop.advance(self._expansions):
                self._query.conclude(self.loop, [self.heuristic], optimal=True)
                return False
            spent = self._inner_work() - began + self._successor * (statistics.generated - generated)
            spent += self._expansion * (statistics.expanded - expanded)
            self.work += spent
            self.prove(self.loop.bound)
            self._expansions = max(1, int(self._expansions * min(2, work / STEPS_PER_TURN / spent)))
        return True

    @property
    def uses_tables(self) -> bool:
        """Whether better tables would help it."""
        return True

    def sample(self) -> IntVector:
        """The values of the variables in the state that it expanded last."""
        assert self.lookup is not None
        self.lookup.load(self.loop.latest if self.loop.latest >= 0 else self.space.start())
        return self.lookup.values

    def _inner_work(self) -> int:
        """What its parts have counted."""
        looking_up = 0 if self.lookup is None else self.lookup.work
        return looking_up + (self.space.work if isinstance(self.space, OrbitSpace) else 0)


class TableSearch(ExplicitSearch):
    """A* with the tables alone. Where they have nothing to say, it is blind search."""

    heuristic = SCP

    def __init__(self, query: Query, space: ProgressionSpace, lookup: "TableLookup") -> None:
        super().__init__(query, space, lookup, is_lazy=False)
        self.lookup = lookup


class LandmarkSearch(ExplicitSearch):
    """A* with `ilmcut`, and with the tables too once there are any."""

    heuristic = ILMCUT

    def __init__(self, query: Query, space: ProgressionSpace, cut: IncrementalCut) -> None:
        self._cut, self._screened = cut, Screened(space, cut)
        super().__init__(query, space, self._screened, is_lazy=True)

    @property
    def uses_tables(self) -> bool:
        return self._screened.is_screening()

    def consult(self, lookup: "TableLookup") -> None:
        self.lookup = self._screened.cheap = lookup

    def _inner_work(self) -> int:
        return super()._inner_work() + self._cut.cutter.work
