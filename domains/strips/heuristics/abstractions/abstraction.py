"""Abstractions as explicit transition systems, and the step of saturated cost partitioning on one of them.

Work is counted, here and in all that the default search weighs, in steps of about a nanosecond.
"""

from array import array
from bisect import bisect_right
from collections.abc import Sequence

from plansearch.engine.containers.vector import IntVector, filled, ints
from plansearch.engine.limits import budget

from ..relaxation.queue import CostQueue

MAX_TRANSITIONS = 1 << 24  # of one abstraction
MAX_COST = 1 << 30  # costs and distances are cut down to this, which keeps them admissible
DEAD = MAX_COST + 1  # the distance of a state that has no path to a goal
DEAD_END = DEAD  # for other modules, which do not see a C constant


class Transitions:
    """A transition system in the making. A label stands for operators that have the same transitions."""

    def __init__(self) -> None:
        self.sources, self.labels, self.targets = IntVector(), IntVector(), IntVector()
        self.goals = IntVector()
        self.operators, self.label_of = IntVector(), IntVector()  # in pairs; any other operator only loops
        self.loops = IntVector()  # for each label, whether it may lead from a state to itself

    def clear(self) -> None:
        self.sources.size = self.labels.size = self.targets.size = 0
        self.goals.size = self.operators.size = self.label_of.size = self.loops.size = 0

    def add(self, source: int, label: int, target: int) -> None:
        self.sources.append(source)
        self.labels.append(label)
        self.targets.append(target)


class Mapping:
    """From the task's states to those of an abstraction."""

    def __init__(self, work: int) -> None:
        self.work = work  # that of one `locate`

    def locate(self, values: IntVector) -> int:
        """The abstract state in which the variables have these values."""
        raise NotImplementedError


class Abstraction:
    """The transitions into state `s` are those from `starts[s]` to `starts[s + 1]`."""

    def __init__(self, mapping: Mapping, size: int, transitions: Transitions) -> None:
        self.mapping, self.size = mapping, size
        self.goals, self.loops = transitions.goals.to_array(), transitions.loops.to_array()
        self.operators, self.label_of = transitions.operators.to_array(), transitions.label_of.to_array()
        count = transitions.targets.size
        self.starts, self.sources, self.labels = ints(size + 1), ints(count), ints(count)
        self._sort(transitions)
        self.byte_count = 8 * (size + count + len(self.operators) + len(self.loops))
        self.pass_work = 200 + 8 * size + 4 * count + 2 * len(self.operators)

    def state_of(self, values: IntVector) -> int:
        return self.mapping.locate(values)

    def _sort(self, transitions: Transitions) -> None:
        for index in range(transitions.targets.size):
            self.starts[transitions.targets.items[index]] += 1
        for state in range(self.size):
            self.starts[state + 1] += self.starts[state]
        for index in range(transitions.targets.size):
            target = transitions.targets.items[index]
            self.starts[target] -= 1
            self.sources[self.starts[target]] = transitions.sources.items[index]
            self.labels[self.starts[target]] = transitions.labels.items[index]


class Saturator:
    """Hands the operators' costs out to one abstraction after another (Seipp, Keller and Helmert 2020).

    `measure` finds an abstraction's goal `distances` under the costs that are `left`. `saturate` finds the least
    costs that keep those distances, which may be negative, and `take` subtracts them. The distances of all that
    took their share may be added.
    """

    def __init__(self, costs: Sequence[int]) -> None:
        self.costs = array("i", [min(cost, MAX_COST) for cost in costs])
        self.left = ints(len(costs))
        self.distances = IntVector()
        self.work = 0
        self._label_costs, self._next_edge = IntVector(), IntVector()
        self._capacity, self._queue = 0, CostQueue(0)
        self.restore()

    def restore(self) -> None:
        for operator in range(len(self.costs)):
            self.left[operator] = self.costs[operator]

    def measure(self, abstraction: Abstraction, until: int = -1) -> int:
        """Dijkstra's algorithm from the goals, as far as the state `until`. Returns the last distance found."""
        self._price_labels(abstraction, self.left)
        return self._search(abstraction, until)

    def measure_in_full(self, abstraction: Abstraction) -> None:
        """Find all distances under the full costs."""
        self._price_labels(abstraction, self.costs)
        self._search(abstraction, -1)

    def plan(self, abstraction: Abstraction, state: int) -> list[list[int]]:
        """A cheapest plan under the full costs, with all the operators that may serve at each step. Empty if none."""
        self._price_labels(abstraction, self.costs)
        self._search(abstraction, state)
        labels = []
        while self.distances.items[state] != DEAD and (edge := self._next_edge.items[state]) >= 0:
            labels.append(abstraction.labels[edge])
            state = bisect_right(abstraction.starts, edge) - 1
        steps: dict[int, list[int]] = {label: [] for label in labels}
        for index in range(len(abstraction.operators)):
            operator, label = abstraction.operators[index], abstraction.label_of[index]
            if self.costs[operator] == self._label_costs.items[label] and label in steps:
                steps[label].append(operator)
        self.work += 30 * len(abstraction.operators) + 2000 * len(labels)
        return [steps[label] for label in labels]

    def _search(self, abstraction: Abstraction, until: int) -> int:
        budget.check()
        if self._capacity < abstraction.size + len(abstraction.sources):
            self._capacity = (abstraction.size + len(abstraction.sources)) * 5 // 4
            self._queue = CostQueue(self._capacity)
        distances, queue = self.distances, self._queue
        distances.resize(abstraction.size)
        self._next_edge.resize(abstraction.size)
        for state in range(abstraction.size):
            distances.items[state] = DEAD
        for index in range(len(abstraction.goals)):
            distances.items[abstraction.goals[index]], self._next_edge.items[abstraction.goals[index]] = 0, -1
            queue.push(abstraction.goals[index], 0)
        self.work += 300 + abstraction.size + 2 * len(abstraction.operators)
        farthest = 0
        while (state := queue.pop()) >= 0:
            if queue.cost == distances.items[state]:
                farthest = queue.cost
                if state == until:
                    queue.clear()
                    break
                self.work += 25 + 4 * (abstraction.starts[state + 1] - abstraction.starts[state])
                for index in range(abstraction.starts[state], abstraction.starts[state + 1]):
                    source = abstraction.sources[index]
                    distance = min(farthest + self._label_costs.items[abstraction.labels[index]], MAX_COST)
                    if distance < distances.items[source]:
                        distances.items[source], self._next_edge.items[source] = distance, index
                        queue.push(source, distance)
        return farthest

    def level_off(self, perimeter: int, full: "array[int]") -> None:
        """Lower the distances to `perimeter`, but for the states that are dead by their `full` distances."""
        for state in range(self.distances.size):
            self.distances.items[state] = DEAD if full[state] == DEAD else min(self.distances.items[state], perimeter)

    def saturate(self, abstraction: Abstraction) -> "array[int]":
        """For each label, the least cost that keeps the distances."""
        self.work += abstraction.pass_work
        shares = ints(len(abstraction.loops))
        for label in range(len(shares)):
            shares[label] = 0 if abstraction.loops[label] else -MAX_COST
        for state in range(abstraction.size):
            distance = self.distances.items[state]
            if distance != DEAD:
                for index in range(abstraction.starts[state], abstraction.starts[state + 1]):
                    label = abstraction.labels[index]
                    shares[label] = max(shares[label], self.distances.items[abstraction.sources[index]] - distance)
        return shares

    def take(self, abstraction: Abstraction) -> None:
        shares = self.saturate(abstraction)
        for index in range(len(abstraction.operators)):
            operator = abstraction.operators[index]
            left = self.left[operator]
            self.left[operator] = min(left - shares[abstraction.label_of[index]], MAX_COST)

    def add_distances(self, table: "array[int]") -> None:
        """Add the distances to those in `table`."""
        for state in range(self.distances.size):
            distance = self.distances.items[state]
            table[state] = DEAD if distance == DEAD else min(table[state] + distance, MAX_COST)

    def _price_labels(self, abstraction: Abstraction, costs: "array[int]") -> None:
        prices = self._label_costs
        prices.resize(len(abstraction.loops))
        for label in range(prices.size):
            prices.items[label] = MAX_COST
        for index in range(len(abstraction.operators)):
            label = abstraction.label_of[index]
            prices.items[label] = min(prices.items[label], costs[abstraction.operators[index]])


class Demand:
    """What all abstractions together would take of each operator's cost, if each came first."""

    def __init__(self, costs: "array[int]") -> None:
        self._surplus = filled("q", len(costs))
        for operator in range(len(costs)):
            self._surplus[operator] = costs[operator]

    def add(self, abstraction: Abstraction, shares: "array[int]", times: int) -> None:
        for index in range(len(abstraction.operators)):
            share = shares[abstraction.label_of[index]]
            if share > -MAX_COST:
                self._surplus[abstraction.operators[index]] -= times * share

    def stolen(self, abstraction: Abstraction, shares: "array[int]") -> int:
        """How much of its shares an abstraction takes from the others."""
        total = 0
        for index in range(len(abstraction.operators)):
            wanted = shares[abstraction.label_of[index]]
            if wanted > -MAX_COST:
                free = self._surplus[abstraction.operators[index]] + wanted
                total += max(0, wanted - free) if free >= 0 else max(wanted, free)
        return total
