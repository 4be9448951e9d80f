"""A growing collection of abstractions, and cost partitionings over it for one state at a time."""

from array import array
from collections.abc import Sequence

from attrs import define

from plansearch.engine.containers.vector import IntVector, ints

from ...simplifying.structure import Structure
from .abstraction import DEAD_END, MAX_TRANSITIONS, Abstraction, Demand, Mapping, Saturator
from .cartesian import Refinery
from .flaws import PatternGrower
from .patterns import Pattern, Patterns
from .projection import Projector
from .tables import Partitioning, Tables

FIRST_ROUND = 4_000_000  # the work for new abstractions in the first round
GROWTH = 0.5  # that in a later one, as a share of all rounds so far
MAX_BYTES = 1 << 29  # no abstraction is added once all take so much
MAX_IDLE = 12
SYSTEMATIC_SHARE, GROWN_SHARE, CARTESIAN_SHARE = 0.3, 0.5, 0.2  # of a round
WORK_PER_TRANSITION = 80  # a projection may have the work for its kind over this
PYTHON_STEP = 3000


@define
class Member:
    """An abstraction, with its distances under the full costs and the shares of those that it needs."""

    abstraction: Abstraction
    distances: "array[int]"
    shares: "array[int]"
    stolen: int = 1
    idle: int = 0  # how many partitionings in a row it has added nothing to


class Collection:
    """`grow` adds abstractions, and `partition` adds to the `tables`. Both work for the state in `sample`."""

    def __init__(self, structure: Structure, costs: Sequence[int], projections: bool, cartesian: bool) -> None:
        self.tables, self.sample = Tables(len(structure.variables.sizes)), IntVector()
        self.members: list[Member] = []
        self._variables = variables = structure.variables
        self._saturator = Saturator(costs)
        self._demand, self._is_scored = Demand(self._saturator.costs), False
        self._projector, self._patterns = Projector(variables, structure.pairs), Patterns(variables)
        self._grower, self._refinery = PatternGrower(variables, self._projector, self._saturator), Refinery(variables)
        self._has_projections, self._has_cartesian = projections, cartesian
        self._tried: set[Pattern] = set()
        self._own_work = self.growing_work = self._bytes = 0

    @property
    def work(self) -> int:
        """All that it has done so far."""
        counted = self._saturator.work + self._projector.work + self._patterns.work + self._refinery.work
        return self._own_work + self._grower.work + counted

    def grow(self) -> None:
        """One round. First the abstractions go that have long been of no use."""
        began, work = self.work, FIRST_ROUND + GROWTH * self.growing_work
        for member in self.members:
            if member.idle >= MAX_IDLE:
                self._demand.add(member.abstraction, member.shares, -1)
                self._is_scored = False
        self.members = [member for member in self.members if member.idle < MAX_IDLE]
        self._bytes = sum(member.abstraction.byte_count for member in self.members)
        if self._bytes > MAX_BYTES:
            self.growing_work += int(work)
            return
        shares = {self._add_systematic: SYSTEMATIC_SHARE, self._add_grown: GROWN_SHARE} if self._has_projections else {}
        if self._has_cartesian:
            shares[self._add_cartesian] = CARTESIAN_SHARE
        for add, share in shares.items():
            self._saturator.restore()
            add(int(work * share / sum(shares.values())))
        self.growing_work += self.work - began + PYTHON_STEP

    def partition(self) -> bool:
        """Partition the costs in a greedy order for the sample. Keeps that, and says so, if its estimate rises.

        A first pass gives each abstraction only what the sample's own distance needs, and a second hands out the
        rest (Seipp and Helmert 2019).
        """
        saturator, order = self._saturator, self._greedy_order()
        saturator.restore()
        tables: dict[Mapping, array[int]] = {}
        total = 0
        for member, state in order:
            if member.distances[state] == DEAD_END:
                self._keep({member.abstraction.mapping: member.distances})
                return True
            if member.distances[state] and (perimeter := saturator.measure(member.abstraction, state)):
                saturator.level_off(perimeter, member.distances)
                self._take(member.abstraction, tables)
                total += perimeter
        if total <= self.tables.look_up(self.sample):
            return False
        for member, _ in order:
            if saturator.measure(member.abstraction):
                self._take(member.abstraction, tables)
            member.idle = 0 if member.abstraction.mapping in tables else member.idle + 1
        self._keep(tables)
        return True

    def _keep(self, tables: "dict[Mapping, array[int]]") -> None:
        began = self.tables.work
        self.tables.add(Partitioning(tables))
        self._own_work += self.tables.work - began

    def _take(self, abstraction: Abstraction, tables: "dict[Mapping, array[int]]") -> None:
        if abstraction.mapping not in tables:
            tables[abstraction.mapping] = ints(abstraction.size)
        self._saturator.add_distances(tables[abstraction.mapping])
        self._saturator.take(abstraction)
        self._own_work += PYTHON_STEP

    def _greedy_order(self) -> list[tuple[Member, int]]:
        """With the sample's abstract states: first those that give it most for what they take from others."""
        if not self._is_scored:
            for member in self.members:
                member.stolen = max(self._demand.stolen(member.abstraction, member.shares), 1)
            self._is_scored = True
        states = [member.abstraction.state_of(self.sample) for member in self.members]
        self._own_work += PYTHON_STEP * (10 + len(states) // 2)
        pairs = zip(self.members, states, strict=True)
        return sorted(pairs, key=lambda pair: -pair[0].distances[pair[1]] / pair[0].stolen)

    def _add_systematic(self, work: int) -> None:
        """Keep each small pattern that has a use for the costs which those before it leave (Seipp 2019)."""
        end = self.work + work
        for pattern in self._patterns:
            if not self._may_add(end):
                break
            if pattern not in self._tried:
                self._own_work += PYTHON_STEP
                projection = self._projector.project(pattern, _max_transitions(work))
                if projection is not None and self._offer(projection):
                    self._tried.add(pattern)

    def _add_grown(self, work: int) -> None:
        """A few large projections, for the costs which those before them leave."""
        end = self.work + work
        for _ in self._variables.goal_variables:
            if self._may_add(end) and (projection := self._grower.grow(self.sample, _max_transitions(work))):
                self._offer(projection)

    def _add_cartesian(self, work: int) -> None:
        """One for each goal in turn, refined for the costs which those before it leave (Seipp and Helmert 2014)."""
        end = self.work + work
        singles = [[variable] for variable in self._variables.goal_variables]
        for done, goals in enumerate([*singles, list(self._variables.goal)]):
            if self._may_add(end):
                share = (end - self.work) // max(len(singles) - done, 1)
                self._offer(self._refinery.abstract(self.sample, goals, self._saturator.left, share))

    def _may_add(self, end: int) -> bool:
        return self.work < end and self._bytes <= MAX_BYTES

    def _offer(self, abstraction: Abstraction) -> bool:
        saturator = self._saturator
        is_useful = saturator.measure(abstraction) > 0
        if not is_useful and saturator.distances.items[abstraction.state_of(self.sample)] == 0:
            return False
        saturator.take(abstraction)
        saturator.measure_in_full(abstraction)
        member = Member(abstraction, saturator.distances.to_array(), saturator.saturate(abstraction))
        self._demand.add(abstraction, member.shares, 1)
        self.members.append(member)
        self._bytes += abstraction.byte_count
        self._is_scored = False
        return True


def _max_transitions(work: int) -> int:
    return min(work // WORK_PER_TRANSITION, MAX_TRANSITIONS)
