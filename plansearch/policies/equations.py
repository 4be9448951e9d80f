"""Bellman's equations for the least expected total, and value iteration on one of their components.

That values have stopped changing proves nothing, so a sweep keeps each value a little *below* its backup. When a whole
sweep finds them all there, no choice leads to anything lower, and by induction they bound the total of every policy
that ends. The start does not matter to that argument, so it is a guess near the answer. A cycle that costs nothing
would sink for ever; so the nodes of such an end component form one group, with one value and only the ways out.
"""

import math
from array import array
from collections.abc import Callable

from plansearch.engine.containers.groups import Groups
from plansearch.engine.containers.vector import FloatVector, IntVector, filled, ints
from plansearch.engine.limits import budget
from plansearch.policies import codes
from plansearch.policies.structure import Structure

CLOSED, OPEN, FREE, CHOSEN, NONE = codes.CLOSED, codes.OPEN, codes.FREE, codes.CHOSEN, codes.NONE
INFINITY = float("inf")
UNKNOWN = float("nan")
CHEAP_SWEEPS = 24  # over the chosen choices alone, after each full one
ENOUGH = 1e-3  # of the full sweep's residual, at which they stop
FEW, QUICK_ROUNDS = 32, 12


class Equations:
    """The unknowns are the nodes `within` that open choices lead to from `roots`; the others have their `value`.

    `goals` are known nodes to which the structure has just attracted every unknown. Components are numbered in an
    order in which to solve them.
    """

    def __init__(
        self,
        structure: Structure,
        roots: range,
        within: bytearray,
        goals: bytearray,
        cost: "array[float]",
        value: "array[float]",
    ) -> None:
        self.structure, self.model, self.cost, self.value = structure, structure.model, cost, value
        self._goals = goals
        component, free = structure.components(roots, within, OPEN), structure.mark_free(within, cost)
        self._has_groups = free is not None
        self._group(component, free)
        self._rows, self._targets = IntVector(), IntVector()
        self._chances, self._costs = FloatVector(), FloatVector()

    def nodes(self, component: int) -> list[int]:
        nodes = []
        for at in range(self._starts[component], self._starts[component + 1]):
            node = self._leaders[at]
            while node != NONE:
                nodes.append(node)
                node = self._next[node]
        return nodes

    def solve_acyclic(self, component: int, tie: float) -> int:
        """Back up components from this one on, as long as each is a node in no cycle. Returns the first other one."""
        while component < self.count and self._is_acyclic(component):
            budget.tick()
            node = self._leaders[self._starts[component]]
            self.value[node] = self._least(node)
            self.conclude(component, tie)
            component += 1
        return component

    def guess(self, component: int) -> None:
        """One sweep from the goals outward, which takes an outcome that has no value yet to be another try."""
        model = self.model
        for at in range(self._starts[component], self._starts[component + 1]):
            budget.tick()
            least, node = INFINITY, self._leaders[at]
            while node != NONE:
                for choice in range(model.first.items[node], model.end.items[node]):
                    if self.structure.mark[choice] == OPEN:
                        total, known = self.cost[choice], 0.0
                        for edge in range(model.edges.items[choice], model.edges.items[choice + 1]):
                            if not math.isnan(value := self.value[model.target.items[edge]]):
                                total += model.chance.items[edge] * value
                                known += model.chance.items[edge]
                        if known > 0:
                            least = min(least, total / known)
                node = self._next[node]
            self._set(self._leaders[at], least)

    def iterate(self, component: int, slack: float, sweeps: int, watch: Callable[[float], object] | None) -> bool:
        """Value iteration, to within `slack` of each backup. Returns whether that many sweeps were enough."""
        first, end = self._starts[component], self._starts[component + 1]
        rounds = 0
        while sweeps > 0:
            # Newest first, a sweep runs through the model's arrays in order, which is the quickest. But runs mostly go
            # downhill, so where they are long, a sweep by value gains by following them all the way.
            if end - first > FEW and (rounds == 0 or (rounds >= QUICK_ROUNDS and rounds % 4 == 0)):
                self._sort(first, end, rounds > 0)
            rounds += 1
            self._rows.size = self._costs.size = self._targets.size = self._chances.size = 0
            self._rows.append(0)
            residual = 0.0
            for at in range(first, end):
                budget.tick()
                leader = self._leaders[at]
                residual = max(residual, self._approach(leader, self._least(leader), slack))
                self._copy(self._chosen[leader])
            if watch is not None:
                watch(residual)
            if residual == 0:
                return True
            sweeps -= 1 + self._follow_chosen(first, slack, ENOUGH * residual)
        return False

    def conclude(self, component: int, tie: float) -> int:
        """Mark the best choices of a component that sweeps have solved. Close those worse by over a share `tie`."""
        model, mark = self.model, self.structure.mark
        for at in range(self._starts[component], self._starts[component + 1]):
            node = self._leaders[at]
            mark[self._chosen[node]] = CHOSEN
            worst = self.q(self._chosen[node]) + tie * math.fabs(self.value[node])
            while node != NONE and tie < INFINITY:
                for choice in range(model.first.items[node], model.end.items[node]):
                    if mark[choice] == OPEN and self.q(choice) > worst:
                        mark[choice] = CLOSED
                node = self._next[node]
        return 0

    def finish(self) -> None:
        """Leave a best policy in the structure: the chosen choices, and within a group the free way to its exit."""
        structure = self.structure
        if self._has_groups:
            structure.attract(bytearray(self._goals), FREE)
        for choice in range(self.model.owner.size):
            if structure.mark[choice] == CHOSEN:
                structure.policy[self.model.owner.items[choice]] = choice
            structure.mark[choice] = min(structure.mark[choice], OPEN)

    def q(self, choice: int) -> float:
        """The expected total of taking `choice` first."""
        model, total = self.model, self.cost[choice]
        for edge in range(model.edges.items[choice], model.edges.items[choice + 1]):
            total += model.chance.items[edge] * self.value[model.target.items[edge]]
        return total

    def _least(self, leader: int) -> float:
        least, node = INFINITY, leader
        while node != NONE:
            for choice in range(self.model.first.items[node], self.model.end.items[node]):
                if self.structure.mark[choice] == OPEN and (q := self.q(choice)) < least:
                    least, self._chosen[leader] = q, choice
            node = self._next[node]
        return least

    def _copy(self, choice: int) -> int:
        """Side by side, the chosen choices are read several times faster."""
        model = self.model
        for edge in range(model.edges.items[choice], model.edges.items[choice + 1]):
            self._targets.append(model.target.items[edge])
            self._chances.append(model.chance.items[edge])
        self._costs.append(self.cost[choice])
        self._rows.append(self._targets.size)
        return 0

    def _follow_chosen(self, first: int, slack: float, enough: float) -> int:
        """Sweeps that do not choose anew, as in modified policy iteration. Returns their number."""
        for sweep in range(CHEAP_SWEEPS):
            residual = 0.0
            for row in range(self._costs.size):
                total = self._costs.items[row]
                for edge in range(self._rows.items[row], self._rows.items[row + 1]):
                    total += self._chances.items[edge] * self.value[self._targets.items[edge]]
                residual = max(residual, self._approach(self._leaders[first + row], total, slack))
            budget.tick()
            if residual <= enough:
                return sweep + 1
        return CHEAP_SWEEPS

    def _sort(self, first: int, end: int, is_by_value: bool) -> int:
        """Roughly, by counting."""
        low, high, count = INFINITY, -INFINITY, end - first
        keys, buckets, leaders = filled("d", count), IntVector(count), IntVector(count)
        for at in range(count):
            leaders.append(self._leaders[first + at])
            keys[at] = self.value[leaders.items[at]] if is_by_value else -leaders.items[at]
            low, high = min(low, keys[at]), max(high, keys[at])
        for at in range(count):
            share = (keys[at] - low) / (high - low) if high > low else 0.0
            buckets.append(int(share * (count - 1)) if share > 0 else 0)
        self._leaders[first:end] = Groups(buckets, count, leaders).members
        return 0

    def _approach(self, leader: int, backup: float, slack: float) -> float:
        """Put a value just below its backup, unless it is there. Returns how far it moved."""
        margin = slack * math.fabs(backup)
        distance = math.fabs(backup - margin - self.value[leader])
        if distance <= margin / 2:
            return 0.0
        self._set(leader, backup - margin)
        return distance

    def _set(self, node: int, value: float) -> None:
        while node != NONE:
            self.value[node], node = value, self._next[node]

    def _is_acyclic(self, component: int) -> bool:
        model, node = self.model, self._leaders[self._starts[component]]
        if self._starts[component + 1] > self._starts[component] + 1 or self._next[node] != NONE:
            return False
        for choice in range(model.first.items[node], model.end.items[node]):
            if model.target.items[model.edges.items[choice]] == node:
                return False
        return True

    def _group(self, component: "array[int]", free: "array[int] | None") -> None:
        """List each component's groups by their first nodes, the leaders, and chain the other nodes to those."""
        size, leaders, numbers = self.structure.size, IntVector(), IntVector()
        self._next, self._chosen, leader_of = ints(size, NONE), ints(size, NONE), ints(size, NONE)
        self.count = 0
        for at in range(self.structure.order.size):
            node = self.structure.order.items[at]
            if component[node] == NONE:
                continue
            self.value[node], self._chosen[node] = UNKNOWN, self.structure.policy[node]
            group = node if free is None else free[node]
            if (leader := leader_of[group]) == NONE:
                leader_of[group] = node
                leaders.append(node)
                numbers.append(component[node])
                self.count = max(self.count, component[node] + 1)
            else:
                self._next[node], self._next[leader] = self._next[leader], node
        by_component = Groups(numbers, self.count, leaders)
        self._starts, self._leaders = by_component.starts, by_component.members
