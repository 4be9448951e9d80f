"""Cartesian abstractions, refined by counterexamples (Seipp and Helmert 2018).

An abstract state allows a set of values for each variable. Refinement tries a cheapest abstract plan in the real
task, and splits the state in which it first fails. Goal distances are mended after each split, not found anew
(Seipp, von Allmen and Helmert 2020). Transitions from a state to itself are not stored.
"""

from array import array
from collections.abc import Sequence
from heapq import heappop, heappush

from plansearch.engine.containers.vector import ByteVector, IntVector, WordVector, filled, ints
from plansearch.engine.limits import budget

from ...spaces.lists import Lists
from ...task.variables import Variables
from .abstraction import MAX_TRANSITIONS, Abstraction, Mapping, Transitions

FAR = 1 << 62
STEPS = 1024  # an operator weighs so many times its cost, and 1 more, so that none is free
MAX_BYTES = 1 << 26


class Hierarchy(Mapping):
    """A decision tree. A node is its variable, followed by a child for each value; a leaf is `~state`."""

    def __init__(self, nodes: "array[int]", work: int) -> None:
        Mapping.__init__(self, work)
        self._nodes = nodes

    def locate(self, values: IntVector) -> int:
        node = self._nodes[0]
        while node >= 0:
            node = self._nodes[node + 1 + values.items[self._nodes[node]]]
        return ~node


class Refinery:
    """Makes the Cartesian abstractions of one task. A row of `_needs` or `_gives` is pairs of variable and value."""

    def __init__(self, variables: Variables) -> None:
        self._sizes, self._first_fact = variables.sizes, variables.first_fact
        self._fact_count, self._goal = len(variables.literals), variables.goal
        self._needs = Lists([[part for fact in row.items() for part in fact] for row in variables.preconditions])
        self._gives = Lists([[part for fact in row.items() for part in fact] for row in variables.effects])
        self._changers = Lists([list(row) for row in variables.effects]).inverse(len(variables.sizes))
        self._values, self._is_wanted = ints(len(variables.sizes)), filled("B", max(variables.sizes, default=0))
        self._weights = filled("q", self._needs.size)
        self.work = 0

    def abstract(self, start: IntVector, goals: Sequence[int], costs: "array[int]", work: int) -> Abstraction:
        """An abstraction for the way from `start` to the goal of these variables, refined for so much `work`."""
        for operator in range(self._needs.size):
            self._weights[operator] = costs[operator]
            self._weights[operator] = self._weights[operator] * STEPS + 1
        self._begin(goals)
        limit = self.work + work
        while self.work < limit and self._has_room() and self._mend_a_flaw(start):
            budget.check()
        return self._finish()

    def _has_room(self) -> bool:
        return self._allowed.size < MAX_BYTES and self._edges.labels.size < MAX_TRANSITIONS

    def _begin(self, goals: Sequence[int]) -> None:
        self._goals = array("i", [part for variable in goals for part in (variable, self._goal[variable])])
        self._edges, self._allowed = Transitions(), ByteVector()
        self._incoming, self._outgoing = [IntVector()], [IntVector()]
        self._distances, self._next_edge, self._is_dirty = WordVector(), IntVector(), ByteVector()
        self._nodes, self._parent_node = IntVector(), IntVector()
        self._nodes.append(~0)  # the root
        self._add_state(0, 0)
        for _ in range(self._fact_count):
            self._allowed.append(True)
        self.work += 20000 + 10 * self._needs.size

    def _add_state(self, distance: int, parent_node: int) -> None:
        self._distances.append(distance)
        self._next_edge.append(-1)
        self._is_dirty.append(False)
        self._parent_node.append(parent_node)

    def _finish(self) -> Abstraction:
        edges, size = self._edges, self._distances.size
        for state in range(size):
            if self._is_goal(state):
                edges.goals.append(state)
        label_of = ints(self._needs.size, -1)
        for edge in range(edges.labels.size):
            operator = edges.labels.items[edge]
            if label_of[operator] < 0:
                label_of[operator] = edges.loops.size
                edges.operators.append(operator)
                edges.label_of.append(edges.loops.size)
                edges.loops.append(True)
            edges.labels.items[edge] = label_of[operator]
        return Abstraction(Hierarchy(self._nodes.to_array(), 5 + 6 * int(size).bit_length()), size, edges)

    def _allows(self, state: int, variable: int, value: int) -> bool:
        return self._allowed.items[state * self._fact_count + self._first_fact[variable] + value] != 0

    def _is_goal(self, state: int) -> bool:
        index = 0
        while index < len(self._goals) and self._allows(state, self._goals[index], self._goals[index + 1]):
            index += 2
        return index == len(self._goals)

    def _mend_a_flaw(self, start: IntVector) -> bool:
        """Follow the cheapest abstract plan, and split where it fails. False if it works, or if there is none."""
        for variable in range(start.size):
            self._values[variable] = start.items[variable]
        node = self._nodes.items[0]
        while node >= 0:
            node = self._nodes.items[node + 1 + self._values[self._nodes.items[node]]]
        state = ~node
        if self._distances.items[state] == FAR:
            return False
        while self._distances.items[state]:
            edge = self._next_edge.items[state]
            operator, target = self._edges.labels.items[edge], self._edges.targets.items[edge]
            self.work += 30 + 2 * start.size
            if self._split_for(
                state, self._needs.items, self._needs.starts[operator], self._needs.starts[operator + 1]
            ):
                return True
            for index in range(self._gives.starts[operator], self._gives.starts[operator + 1], 2):
                self._values[self._gives.items[index]] = self._gives.items[index + 1]
            for variable in range(start.size):
                if not self._allows(target, variable, self._values[variable]):
                    for value in range(self._sizes[variable]):
                        self._is_wanted[value] = self._allows(target, variable, value)
                    self._split(state, variable)
                    return True
            state = target
        return self._split_for(state, self._goals, 0, len(self._goals))

    def _split_for(self, state: int, facts: "array[int]", first: int, end: int) -> bool:
        """If some of the facts do not hold, split off the one whose variable is the most refined."""
        chosen, least = -1, 2.0
        for index in range(first, end, 2):
            variable = facts[index]
            if self._values[variable] != facts[index + 1]:
                share = 0.0
                for value in range(self._sizes[variable]):
                    share += self._allows(state, variable, value)
                if share / self._sizes[variable] < least:
                    chosen, least = index, share / self._sizes[variable]
        if chosen >= 0:
            for value in range(self._sizes[facts[chosen]]):
                self._is_wanted[value] = value == facts[chosen + 1]
            self._split(state, facts[chosen])
        return chosen >= 0

    def _split(self, old: int, variable: int) -> None:
        """Move the wanted values of a variable to a new state."""
        new, count = self._distances.size, self._fact_count
        self._allowed.resize((new + 1) * count)
        for fact in range(count):
            self._allowed.items[new * count + fact] = self._allowed.items[old * count + fact]
        node = self._node_for(old, variable)
        self._add_state(self._distances.items[old], node)
        for value in range(self._sizes[variable]):
            if self._allows(old, variable, value):
                loser = old if self._is_wanted[value] else new
                self._allowed.items[loser * count + self._first_fact[variable] + value] = False
                self._nodes.items[node + 1 + value] = ~(old + new - loser)
        self._incoming.append(IntVector())
        self._outgoing.append(IntVector())
        self._rewire(old, new, variable, self._incoming, True)
        self._rewire(old, new, variable, self._outgoing, False)
        self._link_halves(old, new, variable)
        self._mend_distances(old, new)
        self.work += 8000 + count

    def _node_for(self, state: int, variable: int) -> int:
        """The node that tests `variable` just above the leaf of `state`; a new one if there is none."""
        nodes, parent = self._nodes, self._parent_node.items[state]
        if parent and nodes.items[parent] == variable:
            return parent
        node = self._parent_node.items[state] = nodes.size
        for place in range(parent + 1, parent + 1 + self._sizes[nodes.items[parent]]) if parent else range(1):
            if nodes.items[place] == ~state:
                nodes.items[place] = node
        nodes.append(variable)
        for _ in range(self._sizes[variable]):
            nodes.append(~state)
        return node

    def _rewire(self, old: int, new: int, variable: int, lists: list[IntVector], is_incoming: bool) -> None:
        """Give each edge at one end of `old` to the halves that it still fits."""
        edges, moved, kept = lists[old], lists[new], 0
        ends = self._edges.targets if is_incoming else self._edges.sources
        self.work += 50 * edges.size
        for index in range(edges.size):
            edge = edges.items[index]
            source, target = self._edges.sources.items[edge], self._edges.targets.items[edge]
            operator = self._edges.labels.items[edge]
            if not self._leads(source, operator, target, variable):
                ends.items[edge] = new
                moved.append(edge)
                continue
            edges.items[kept] = edge
            kept += 1
            source, target = source if is_incoming else new, new if is_incoming else target
            if self._leads(source, operator, target, variable):
                self._link(source, operator, target)
        edges.size = kept

    def _link_halves(self, old: int, new: int, variable: int) -> None:
        self.work += 15 * self._changers.length(variable)
        for index in range(self._changers.starts[variable], self._changers.starts[variable + 1]):
            operator = self._changers.items[index]
            target = new if self._allows_all(new, self._gives, operator) else old
            source = old + new - target
            if self._allows_all(source, self._needs, operator) and self._allows_all(target, self._gives, operator):
                self._link(source, operator, target)

    def _allows_all(self, state: int, facts: Lists, row: int) -> bool:
        for index in range(facts.starts[row], facts.starts[row + 1], 2):
            if not self._allows(state, facts.items[index], facts.items[index + 1]):
                return False
        return True

    def _leads(self, source: int, operator: int, target: int, variable: int) -> bool:
        """Whether an operator leads from `source` to `target`, as far as one variable goes."""
        before, after = _value_in(self._needs, operator, variable), _value_in(self._gives, operator, variable)
        if before >= 0:
            return self._allows(source, variable, before) and self._allows(
                target, variable, before if after < 0 else after
            )
        if after >= 0:
            return self._allows(target, variable, after)
        for value in range(self._sizes[variable]):
            if self._allows(source, variable, value) and self._allows(target, variable, value):
                return True
        return False

    def _link(self, source: int, operator: int, target: int) -> None:
        outgoing, incoming = self._outgoing[source], self._incoming[target]
        outgoing.append(self._edges.labels.size)
        incoming.append(self._edges.labels.size)
        self._edges.add(source, operator, target)

    def _mend_distances(self, old: int, new: int) -> None:
        """Nearest first, find the states that have lost their cheapest way. Then search for those alone."""
        edges, dirty = self._edges, []
        queue = [(self._distances.items[old], old), (self._distances.items[old], new)]
        while queue:
            distance, state = heappop(queue)
            if not (distance == 0 and self._is_goal(state)) and self._choose_edge(state) != distance:
                self._is_dirty.items[state] = True
                dirty.append(state)
                incoming = self._incoming[state]
                for index in range(incoming.size):
                    source = edges.sources.items[incoming.items[index]]
                    if self._next_edge.items[source] == incoming.items[index] and source != old and source != new:
                        heappush(queue, (self._distances.items[source], source))
        for state in dirty:
            self._distances.items[state] = self._choose_edge(state)
            heappush(queue, (self._distances.items[state], state))
        while queue:
            distance, state = heappop(queue)
            if self._is_dirty.items[state]:
                self._is_dirty.items[state] = False
                incoming = self._incoming[state]
                self.work += 600 + 8 * incoming.size
                for index in range(incoming.size):
                    edge = incoming.items[index]
                    source, through = edges.sources.items[edge], distance + self._weights[edges.labels.items[edge]]
                    if through < self._distances.items[source]:
                        self._distances.items[source], self._next_edge.items[source] = through, edge
                        heappush(queue, (through, source))

    def _choose_edge(self, state: int) -> int:
        """Make the next edge the best to a state that is not dirty. Returns the distance by it."""
        outgoing, least = self._outgoing[state], FAR
        self.work += 200 + 6 * outgoing.size
        self._next_edge.items[state] = -1
        for index in range(outgoing.size):
            edge = outgoing.items[index]
            target = self._edges.targets.items[edge]
            distance = self._distances.items[target] + self._weights[self._edges.labels.items[edge]]
            if distance < least and not self._is_dirty.items[target]:
                least, self._next_edge.items[state] = distance, edge
        return least


def _value_in(facts: Lists, row: int, variable: int) -> int:
    for index in range(facts.starts[row], facts.starts[row + 1], 2):
        if facts.items[index] == variable:
            return facts.items[index + 1]
    return -1
