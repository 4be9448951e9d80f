"""Who enters the race, and who has the next turn."""

from typing import cast

from plansearch.engine.limits import memory
from plansearch.engine.limits.budget import Budget, LimitReached
from plansearch.runs.query import Query

from ..collector import collector_paused
from ..heuristics.abstractions.online import OnlinePartitioning
from ..heuristics.landmarks.incremental import IncrementalCut
from ..simplifying.symmetries import find_symmetries
from ..spaces.orbits import OrbitSpace
from ..spaces.progression import ProgressionSpace
from ..task.invariants import fields
from .entrants import ILMCUT, SCP, ExplicitSearch, LandmarkSearch, TableSearch
from .race import Entrant, Search, handicaps
from .symbolic import SymbolicSearch

LEAST_TURN = 2_000_000
TURN_SHARE = 0.004  # of all work so far
SYMMETRY_WORK, SYMMETRY_WORK_PER_OPERATOR = 400_000_000, 50_000
REFINER_HANDICAP = 1.3  # times that of the best search that has a use for the tables,
GOOD_SUCCESS, POOR_SUCCESS = 0.2, 0.1  # and more as the share of its tries that succeed falls from one to the other,
MAX_REFINER_HANDICAP = 8  # but no more than this: larger tables may find a use
CROWDED = 0.8  # of the memory limit: below this, no entrant has to make room
SYMBOLIC_NOTE = "Symbolic search gave this answer. The counts are those of the A* searches that ran beside it."


class Refiner(Entrant):
    """Improves the tables for the states at which the `searches` are."""

    def __init__(self, tables: OnlinePartitioning, searches: list[Search]) -> None:
        super().__init__()
        self._tables, self._searches = tables, searches
        self._turns = 0

    def retire(self) -> None:
        """Free the abstractions. The tables stay."""
        self._tables.retire()

    def handicap(self, others: dict[Entrant, float]) -> float:
        """Its own, given those of the searches."""
        users = [others[each] for each in self._searches if isinstance(each, ExplicitSearch) and each.uses_tables]
        factor = REFINER_HANDICAP * max(GOOD_SUCCESS / max(self._tables.success, POOR_SUCCESS), 1)
        return min([MAX_REFINER_HANDICAP, *[factor * each for each in users]])

    def advance(self, work: float) -> bool:
        explicit = [search for search in self._searches if isinstance(search, ExplicitSearch)]
        self._turns += 1
        began = self._tables.collection.work
        if self._tables.improve(explicit[self._turns % len(explicit)].sample()):
            for search in explicit:
                if isinstance(search, TableSearch):
                    search.loop.outdate()
        self.work += self._tables.collection.work - began
        return True


class Portfolio:
    """The race that follows the `opening` search. That goes on in it, unless there are symmetries."""

    @collector_paused()
    def __init__(self, query: Query, opening: LandmarkSearch) -> None:
        self._query, task = query, opening.space.task
        self._tables = tables = cast(OnlinePartitioning, query.evaluator(SCP).evaluator)
        symmetries = find_symmetries(tables.structure, SYMMETRY_WORK + SYMMETRY_WORK_PER_OPERATOR * len(task.operators))
        groups = fields(tables.structure.groups)  # symmetries keep these groups, but perhaps not those of the opening
        space = OrbitSpace(task, groups, symmetries) if symmetries else ProgressionSpace(task, groups)
        if symmetries:
            orbits = OrbitSpace(task, groups, symmetries)
            opening = LandmarkSearch(query, orbits, IncrementalCut(orbits))
        opening.consult(tables.lookup_in(opening.space))
        self.searches: list[Search] = [TableSearch(query, space, tables.lookup_in(space)), opening]
        if (symbolic := SymbolicSearch(query, task, tables.structure)).fits():
            self.searches.append(symbolic)
        self.refiner: Refiner | None = Refiner(tables, self.searches)
        self._spare = ProgressionSpace(task, groups)  # made now: when it is needed, there is no memory for that
        self._crowded: float | None = None  # the share of the memory limit at which the next entrant leaves

    def run(self) -> None:
        """The result says which search ends the race, and counts the states of the one that stored most."""
        query = self._query
        query.heuristics = [ILMCUT, SCP]
        try:
            winner = self._race()
        finally:
            spaces = [search.space for search in self.searches if isinstance(search, ExplicitSearch)]
            query.space = max([query.space, *spaces], key=lambda space: space.size())
        if isinstance(winner, TableSearch):
            query.heuristics = [SCP]
        elif isinstance(winner, SymbolicSearch):
            query.incumbent.notes.append(SYMBOLIC_NOTE)

    def _race(self) -> Entrant:
        """Until a search ends."""
        while True:
            self._make_room()
            if (winner := self._take_turn()) is not None:
                return winner

    def _take_turn(self) -> Entrant | None:
        """Returns the search that has ended, if one has. One that reaches the memory limit cannot go on."""
        entrant, handicap, work = self._next_turn()
        began = entrant.work
        try:
            if not entrant.advance(work):
                return entrant
        except LimitReached as limit:
            if limit.status != "memory-limit" or self.searches == [entrant]:
                raise
            self._drop(entrant)
        entrant.clock += handicap * (entrant.work - began)
        return None

    def _make_room(self) -> None:
        """Near the memory limit, drop the entrant with the worst handicap, before the limit can strike the leader."""
        share = _share_of_memory(self._query.budget)
        if self._crowded is None:  # freed memory may stay with the process, so wait until half of the rest is taken
            self._crowded = max(CROWDED, (1 + share) / 2)
        elif share > self._crowded and len(entrants := self._handicaps()) > 1:
            self._drop(max(entrants, key=entrants.__getitem__))

    def _handicaps(self) -> dict[Entrant, float]:
        entrants: dict[Entrant, float] = dict(zip(self.searches, handicaps(self.searches), strict=True))
        if self.refiner is not None:
            entrants = {self.refiner: self.refiner.handicap(entrants), **entrants}
        return entrants

    def _next_turn(self) -> tuple[Entrant, float, float]:
        """Who goes next, with what handicap, for how much work."""
        entrants = self._handicaps()
        entrant = min(entrants, key=lambda each: each.clock)
        return entrant, entrants[entrant], max(LEAST_TURN, TURN_SHARE * sum(each.work for each in entrants))

    def _drop(self, entrant: Entrant) -> None:
        """Nothing may use or hold its space afterwards: a limit may have struck in the middle of a change."""
        if isinstance(entrant, ExplicitSearch):
            self._query.freed_states = max(self._query.freed_states, entrant.space.size())
        self._query.replace_space(self._spare)
        self._tables.move_to(self._spare)
        self._crowded = None
        self.searches[:] = [search for search in self.searches if search is not entrant]
        has_users = any(isinstance(search, ExplicitSearch) for search in self.searches)
        if self.refiner is not None and (entrant is self.refiner or not has_users):
            self.refiner.retire()
            self.refiner = None


def _share_of_memory(budget: Budget | None) -> float:
    """What the process holds, as a share of the tightest limit."""
    held, share = memory.resident(), 0.0
    while budget is not None:
        if budget.max_bytes > 0:
            share = max(share, held / budget.max_bytes)
        budget = budget.outer
    return share
