"""What the graph of a model decides, whatever the numbers: chances of 0 and 1, components, and end components."""

from array import array

from plansearch.engine.containers.vector import IntVector, filled, ints
from plansearch.engine.limits import budget
from plansearch.policies import codes
from plansearch.policies.model import Model

CLOSED, OPEN, FREE, NONE = codes.CLOSED, codes.OPEN, codes.FREE, codes.NONE
Mask = bytearray  # by node


class Structure:
    """The model must not grow while this is in use."""

    def __init__(self, model: Model) -> None:
        self.model, self.size = model, model.kind.size
        self.mark = filled("B", model.owner.size, OPEN)
        self.policy = ints(self.size, NONE)  # a choice by node
        self.order = IntVector(self.size)  # the nodes as they were attracted
        self._index_arrivals()

    def attract(self, reached: Mask, least_mark: int) -> Mask:
        """Add to `reached` the nodes from which choices marked at least so may lead into it, nearest first.

        Each gets such a choice as its `policy`, so that no run under that policy goes round for ever.
        """
        order = self.order
        order.size = 0
        for node in range(self.size):
            if reached[node]:
                order.append(node)
        at = 0
        while at < order.size:
            budget.tick()
            node, at = order.items[at], at + 1
            for place in range(self._starts[node], self._starts[node + 1]):
                choice = self._arrivals[place]
                source = self.model.owner.items[choice]
                if not reached[source] and self.mark[choice] >= least_mark:
                    reached[source], self.policy[source] = True, choice
                    order.append(source)
        return reached

    def keep_sure(self, goals: Mask, hopeful: Mask) -> Mask:
        """The nodes from which some policy is sure to reach `goals`. Every choice that may leave them is closed."""
        model, sure, doomed = self.model, hopeful, IntVector()
        left, is_doomed = ints(self.size), bytearray(self.size)
        for node in range(self.size):
            left[node] = model.end.items[node] - model.first.items[node]
        while True:
            for node in range(self.size):
                if not (sure[node] or is_doomed[node]):
                    is_doomed[node] = True
                    doomed.append(node)
            has_closed = False
            while doomed.size:
                budget.tick()
                doomed.size -= 1
                node = doomed.items[doomed.size]
                for place in range(self._starts[node], self._starts[node + 1]):
                    choice = self._arrivals[place]
                    if self.mark[choice] != CLOSED:
                        source, self.mark[choice], has_closed = model.owner.items[choice], CLOSED, True
                        left[source] -= 1
                        if not (left[source] or is_doomed[source]):
                            is_doomed[source] = True
                            doomed.append(source)
            if not has_closed:
                return sure
            sure = self.attract(bytearray(goals), OPEN)

    def open_choices(self, node: int) -> list[int]:
        choices = range(self.model.first.items[node], self.model.end.items[node])
        return [choice for choice in choices if self.mark[choice] != CLOSED]

    def open_all(self, nodes: Mask) -> None:
        for choice in range(self.model.owner.size):
            if nodes[self.model.owner.items[choice]]:
                self.mark[choice] = OPEN

    def components(self, roots: "range", within: Mask, least_mark: int) -> "array[int]":
        """Tarjan's algorithm: the number of each node's strongly connected component, or NONE if no root leads to it.

        No choice leads to a component with a higher number.
        """
        model, path, waiting = self.model, IntVector(), IntVector()
        component, number, lowest = ints(self.size, NONE), ints(self.size), ints(self.size)
        choice_at, edge_at = ints(self.size), ints(self.size)
        visited = found = 0
        for root in roots:
            if within[root] and not number[root]:
                path.append(root)
            while path.size:
                node = path.items[path.size - 1]
                if not number[node]:
                    budget.tick()
                    number[node] = lowest[node] = visited = visited + 1
                    choice_at[node] = model.first.items[node]
                    edge_at[node] = model.edges.items[choice_at[node]]
                    waiting.append(node)
                choice, edge, child = choice_at[node], edge_at[node], NONE
                while child == NONE and choice < model.end.items[node]:
                    if edge == model.edges.items[choice + 1] or self.mark[choice] < least_mark:
                        choice += 1
                        edge = model.edges.items[choice]
                        continue
                    target = model.target.items[edge]
                    if within[target] and not number[target]:
                        child = target  # this edge is looked at again on the way back
                    else:
                        if within[target] and component[target] == NONE:
                            lowest[node] = min(lowest[node], lowest[target])
                        edge += 1
                choice_at[node], edge_at[node] = choice, edge
                if child != NONE:
                    path.append(child)
                    continue
                path.size -= 1
                if lowest[node] == number[node]:
                    while component[node] == NONE:
                        waiting.size -= 1
                        component[waiting.items[waiting.size]] = found
                    found += 1
        return component

    def mark_free(self, within: Mask, cost: "array[float]") -> "array[int] | None":
        """Find the maximal end components of the open choices that cost nothing, and mark their choices as free.

        In one, a policy can get from any node to any other at no cost, or stay for ever. Returns each node's
        component, if any choice is free.
        """
        model, free = self.model, IntVector()
        for choice in range(model.owner.size):
            if cost[choice] == 0 and self.mark[choice] == OPEN and within[model.owner.items[choice]]:
                self.mark[choice] = FREE
                free.append(choice)
        while free.size:
            component, kept = self.components(range(self.size), within, FREE), 0
            for at in range(free.size):
                choice = free.items[at]
                for edge in range(model.edges.items[choice], model.edges.items[choice + 1]):
                    if component[model.target.items[edge]] != component[model.owner.items[choice]]:
                        self.mark[choice] = OPEN
                if self.mark[choice] == FREE:
                    free.items[kept], kept = choice, kept + 1
            if kept == free.size:
                return component
            free.size = kept
        return None

    def _index_arrivals(self) -> None:
        """The choices that may lead to a node are `_arrivals[_starts[node] : _starts[node + 1]]`."""
        model = self.model
        count = model.edges.items[model.owner.size]
        self._starts, self._arrivals = ints(self.size + 2), ints(count)
        for edge in range(count):
            self._starts[model.target.items[edge] + 2] += 1
        for node in range(self.size):
            self._starts[node + 2] += self._starts[node + 1]
        for choice in range(model.owner.size):
            if choice % 1024 == 0:
                budget.tick()
            for edge in range(model.edges.items[choice], model.edges.items[choice + 1]):
                slot = model.target.items[edge] + 1
                self._arrivals[self._starts[slot]] = choice
                self._starts[slot] += 1
