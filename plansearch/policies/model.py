"""The part of an uncertain problem that has been explored, in flat arrays: nodes, their choices, and outcomes.

A node is a state's id plus FIRST_STATE. The choices of a node are `first[node]` up to `end[node]`, and the outcomes of
a choice are `edges[choice]` up to `edges[choice + 1]`. Two things are folded in as a choice is stored, so that no
solver knows of them:

- A discount is a chance of `1 - discount` to go to STOPPED at each step. Every end then counts as a goal.
- An outcome that stays in its state is gone: the choice is taken until it leaves, at the cost of all those tries.

On the fringe, `value` is the heuristic's estimate. Elsewhere it is a lower bound on the expected cost of a policy that
is sure to reach a goal, and infinite if there is none.
"""

import math
from array import array

from plansearch.engine.choices import Choices, Outcomes
from plansearch.engine.containers.vector import ByteVector, FloatVector, IntVector, filled
from plansearch.engine.limits import budget
from plansearch.engine.limits.budget import LimitReached
from plansearch.engine.loops.loop import Statistics
from plansearch.engine.space import Evaluator
from plansearch.policies import codes

FRINGE, INNER, GOAL, DEAD = codes.FRINGE, codes.INNER, codes.GOAL, codes.DEAD
STOPPED, LOST, FIRST_STATE, NONE = codes.STOPPED, codes.LOST, codes.FIRST_STATE, codes.NONE
INFINITY = float("inf")
CANCELLED = 1e-14  # of a choice's gains and losses, what rounding may leave over
MAX_EDGES = 2**31 - 1


class Estimate:
    """A heuristic times `weight`, but at least `lowest`. An infinite estimate counts as `infinite`."""

    def __init__(self, evaluator: Evaluator, weight: float, lowest: float, infinite: float, is_batched: bool) -> None:
        self.evaluator, self.is_batched = evaluator, is_batched
        self._weight, self._lowest, self._infinite = weight, lowest, infinite

    def of(self, state: int) -> float:
        budget.tick()
        estimate = self._weight * self.evaluator.evaluate(state, NONE, NONE)
        return self._infinite if estimate == INFINITY else max(estimate, self._lowest)


class Model:
    """Without an `estimate`, the fringe has the value `floor`. An infinite estimate marks a dead end."""

    def __init__(
        self, choices: Choices, discount: float, estimate: Estimate | None, floor: float, statistics: Statistics
    ) -> None:
        self.choices, self.statistics = choices, statistics
        self._discount, self._estimate, self._floor = discount, estimate, floor
        self._dead_end = DEAD if discount == 1 else GOAL
        self._outcomes = Outcomes()
        self.kind, self.value, self.best = ByteVector(), FloatVector(), IntVector()
        self.first, self.end = IntVector(), IntVector()
        self.owner, self.action, self.cost, self.edges = IntVector(), IntVector(), FloatVector(), IntVector()
        self.target, self.chance = IntVector(), FloatVector()
        # Only for a choice whose outcomes differ in cost are their costs kept.
        self._is_uneven, self._edge_cost = ByteVector(), FloatVector()
        self.edges.append(0)
        self.fringe_size = self.goal_count = self.work = self._oldest = 0
        self.start = NONE
        self._add_node(GOAL, 0.0)
        self._add_node(self._dead_end, INFINITY if discount == 1 else 0.0)

    def begin(self, state: int) -> None:
        """Make `state` the start."""
        self._meet_new_states()
        self.start = state + FIRST_STATE

    def expand(self, node: int) -> int:
        """Store the choices of a node on the fringe."""
        if self.statistics.expanded == self.statistics.max_expansions:
            raise LimitReached("incomplete")
        budget.tick()
        out = self._outcomes
        out.size = 0
        self.choices.expand(node - FIRST_STATE, out)
        self.statistics.expanded += 1
        self.statistics.generated += out.size
        self._meet_new_states()
        self._make_room(out.size)
        first, begin = self.owner.size, 0
        for at in range(1, out.size + 1):
            if at == out.size or out.action.items[at] != out.action.items[begin]:
                self._add_choice(node, begin, at)
                begin = at
        self.first.items[node], self.end.items[node] = first, self.owner.size
        self.kind.items[node] = INNER if self.owner.size > first else self._dead_end
        if self.owner.size == first:
            self.value.items[node] = self.value.items[LOST]
        self.fringe_size -= 1
        return 0

    def expand_oldest(self, count: int) -> int:
        """Expand that many more nodes, breadth first."""
        while count > 0 and self.fringe_size:
            if self.kind.items[self._oldest] == FRINGE:
                self.expand(self._oldest)
                count -= 1
            self._oldest += 1
        return 0

    def backup(self, node: int) -> float:
        """A Bellman backup, which also sets `best`. Returns by what share the value rose; it never falls."""
        least, best = INFINITY, NONE
        for choice in range(self.first.items[node], self.end.items[node]):
            q = self.cost.items[choice]
            for edge in range(self.edges.items[choice], self.edges.items[choice + 1]):
                q += self.chance.items[edge] * self.value.items[self.target.items[edge]]
            if q < least or (q == least < INFINITY and choice == self.best.items[node]):
                least, best = q, choice
        self.work += self.edges.items[self.end.items[node]] - self.edges.items[self.first.items[node]]
        self.best.items[node] = best
        old = self.value.items[node]
        if self.kind.items[node] != INNER or least <= old:
            return 0.0
        self.value.items[node] = least
        return 1.0 if least == INFINITY else (least - old) / max(math.fabs(least), math.fabs(old))

    def best_action(self, node: int) -> int:
        """The code of its best choice, or NONE."""
        return NONE if self.best.items[node] == NONE else self.action.items[self.best.items[node]]

    def outcomes(self, choice: int) -> list[tuple[int, float]]:
        """Each target with its chance."""
        edges = self.edges
        return [
            (self.target.items[at], self.chance.items[at]) for at in range(edges.items[choice], edges.items[choice + 1])
        ]

    def costs_of_success(self, success: "array[float]") -> "array[float]":
        """The expected cost of each choice, counting an outcome by its chance to end at a goal."""
        totals = filled("d", self.owner.size)
        for choice in range(self.owner.size):
            total = 0.0
            for edge in range(self.edges.items[choice], self.edges.items[choice + 1]):
                cost = self._edge_cost.items[edge] if self._is_uneven.items[choice] else self.cost.items[choice]
                total += self.chance.items[edge] * success[self.target.items[edge]] * cost
            totals[choice] = total
        return totals

    def adopt(self, policy: "array[int]", value: "array[float]", sure: bytearray) -> None:
        """Take a solution's choices, and its values where a goal is sure."""
        for node in range(self.kind.size):
            if self.kind.items[node] == INNER:
                self.best.items[node] = policy[node]
                self.value.items[node] = value[node] if sure[node] else INFINITY

    def nodes_of(self, *kinds: int) -> bytearray:
        """A mask."""
        return bytearray(self.kind.to_array()).translate(bytes([kind in kinds for kind in range(256)]))

    def reached(self) -> list[int]:
        """The nodes to which the choices in `best` can lead from the start, nearest first."""
        nodes, seen = [self.start], bytearray(self.kind.size)
        seen[self.start] = True
        for node in nodes:
            budget.tick()
            choice = self.best.items[node]
            if choice != NONE:
                for edge in range(self.edges.items[choice], self.edges.items[choice + 1]):
                    if not seen[self.target.items[edge]]:
                        seen[self.target.items[edge]] = True
                        nodes.append(self.target.items[edge])
        return nodes

    def reaches_fringe(self) -> bool:
        return self.fringe_size > 0 and FRINGE in [self.kind.items[node] for node in self.reached()]

    def _meet_new_states(self) -> int:
        space = self.choices.space
        first, end = self.kind.size - FIRST_STATE, space.size()
        if self._estimate is not None and self._estimate.is_batched and end > first:
            self._estimate.evaluator.prefetch(list(range(first, end)))
        for state in range(first, end):
            if space.is_goal(state):
                self._add_node(GOAL, 0.0)
                self.goal_count += 1
                continue
            estimate = self._floor
            if self._estimate is not None:
                estimate = self._estimate.of(state)
                self.statistics.evaluated += 1
            self._add_node(FRINGE if estimate < INFINITY else DEAD, estimate)
            self.fringe_size += estimate < INFINITY
        return 0

    def _add_node(self, kind: int, value: float) -> int:
        self.value.append(value)
        self.best.append(NONE)
        self.first.append(0)
        self.end.append(0)
        self.kind.append(kind)
        return 0

    def _make_room(self, outcomes: int) -> int:
        """Each choice may add an edge to STOPPED."""
        size = self.edges.items[self.owner.size] + 2 * outcomes
        if size > MAX_EDGES:
            raise LimitReached("memory-limit")
        if size > self.target.size:
            self.target.resize(size)
            self.chance.resize(size)
        return 0

    def _add_choice(self, node: int, begin: int, end: int) -> int:
        """From those of `_outcomes`. One that cannot help to reach a goal is left out."""
        out = self._outcomes
        total = leaving = cost = gross = staying_cost = 0.0
        is_uneven = has_hope = False
        for at in range(begin, end):
            child, chance = out.child.items[at] + FIRST_STATE, out.chance.items[at]
            total += chance
            cost += chance * out.cost.items[at]
            gross += chance * math.fabs(out.cost.items[at])
            is_uneven |= out.cost.items[at] != out.cost.items[begin]
            if child == node:
                staying_cost += chance * out.cost.items[at]
            elif chance > 0:
                leaving += chance
                has_hope |= self.kind.items[child] != DEAD
        if math.fabs(cost) < CANCELLED * gross:
            cost = 0.0
        stopping = (1 - self._discount) * total
        leaving = stopping + self._discount * leaving
        edge = self.edges.items[self.owner.size]
        if leaving == 0 and cost < 0:  # a cycle that gains, which is an error if it matters
            edge, leaving, is_uneven = self._add_edge(edge, node, 1.0), total, False
        elif not (has_hope or stopping):
            return 0
        if is_uneven:
            self._edge_cost.resize(self.target.size)
        for at in range(begin, end):
            child, chance = out.child.items[at] + FIRST_STATE, out.chance.items[at]
            if child != node and chance > 0:
                if is_uneven:
                    self._edge_cost.items[edge] = out.cost.items[at] + staying_cost / leaving
                edge = self._add_edge(edge, child, self._discount * chance / leaving)
        if stopping:
            edge = self._add_edge(edge, STOPPED, stopping / leaving)
        self.action.append(out.action.items[begin])
        self.cost.append(cost / leaving)
        self._is_uneven.append(is_uneven)
        self.edges.append(edge)
        self.owner.append(node)
        return 0

    def _add_edge(self, edge: int, target: int, chance: float) -> int:
        self.target.items[edge], self.chance.items[edge] = target, chance
        return edge + 1
