"""hmax and hadd (Bonet and Geffner 2001): what each fact costs if nothing is ever deleted."""

from array import array

from plansearch.engine.containers.vector import filled, ints
from plansearch.engine.space import Evaluator

from ...spaces.lists import Lists
from ...spaces.progression import ProgressionSpace
from .queue import CostQueue
from .relaxed import RelaxedTask

INFINITY = float("inf")
UNREACHED = 1 << 62
CEILING = 1 << 60  # sums can grow exponentially
GOAL = 1  # the fact that stands for the goal


class Exploration:
    """Dijkstra's algorithm, generalised to rules (Knuth 1977).

    A rule costs its own cost, plus the sum of its needs' `costs` if `additive`, or else their maximum. A fact's
    `supporter` is the cheapest rule that gives it, or -1 for a source; `repetitions` says how often it applies.

    Most of the time goes into counting down the needs that each rule still misses, so that loop does nothing
    else and has no branch. Most rules give nothing new, and their needs are never summed.
    """

    def __init__(self, relaxed: RelaxedTask, additive: bool) -> None:
        self.relaxed = relaxed
        self.costs: array[int] = filled("q", relaxed.fact_count)
        self.supporter = ints(relaxed.fact_count)
        self.repetitions: array[float] = filled("d", relaxed.fact_count, 1)
        self._additive, self._repeats = additive, relaxed.repeats
        self._needs, self._gives = relaxed.needs, relaxed.gives
        self._need_counts, self._missing = ints(relaxed.rule_count), ints(relaxed.rule_count)
        for rule in range(self._needs.size):
            self._need_counts[rule] = self._needs.starts[rule + 1] - self._needs.starts[rule]
        self._readers = self._simplest_first(relaxed.readers) if additive else relaxed.readers
        self._ready = ints(relaxed.rule_count + 1)
        self._queue = CostQueue(relaxed.fact_count + len(relaxed.gives.items))

    def run_to_goal(self) -> float:
        """Explore from the relaxed task's sources until the goal is reached. Returns its cost."""
        self._reset()
        self._spread(True)
        return self.cost_of(GOAL)

    def finish(self) -> None:
        """Go on past the goal, until every fact has its cost."""
        self._spread(False)

    def run_without(self, rules: list[int]) -> list[int]:
        """Explore to the end without these rules, which are distinct. Returns those of them that could apply."""
        self._reset()
        for rule in rules:
            self._missing[rule] += 1  # a need that is never met
        self._spread(False)
        return [rule for rule in rules if self._missing[rule] == 1]

    def cost_of(self, fact: int) -> float:
        """The cost of a settled fact, in the task's own terms."""
        return INFINITY if self.costs[fact] == UNREACHED else self.costs[fact] * self.relaxed.unit

    def _simplest_first(self, readers: Lists) -> Lists:
        """Each fact's readers by their number of needs, because of two rules that tie the first is the supporter.

        The one that needs more tends to commit to more: it frees the hand by stacking a block, not by dropping it.
        """
        counts = list(self._need_counts)
        return Lists([sorted(readers.row(fact), key=counts.__getitem__) for fact in range(readers.size)])

    def _reset(self) -> None:
        relaxed = self.relaxed
        for fact in range(relaxed.fact_count):
            self.costs[fact] = UNREACHED
        self._missing[:] = self._need_counts
        self._queue.clear()
        for index in range(relaxed.source_count):
            fact = relaxed.sources[index]
            self.costs[fact], self.supporter[fact] = 0, -1
            self._queue.push(fact, 0)

    def _spread(self, stop_at_goal: bool) -> None:
        # One rule alone gives the goal, so its first cost is final.
        while (not stop_at_goal or self.costs[GOAL] == UNREACHED) and (fact := self._queue.pop()) >= 0:
            cost = self._queue.cost
            if cost == self.costs[fact]:
                for index in range(self._count_down(fact)):
                    rule = self._ready[index]
                    if self._may_improve(rule, cost):
                        self._fire(rule, self._summed_needs(rule) if self._additive else cost)

    def _count_down(self, fact: int) -> int:
        """Put the rules that missed only `fact` in `_ready`, and return their number."""
        count = 0
        for index in range(self._readers.starts[fact], self._readers.starts[fact + 1]):
            rule = self._readers.items[index]
            missing = self._missing[rule] - 1
            self._missing[rule] = missing
            self._ready[count] = rule
            count += missing == 0
        return count

    def _may_improve(self, rule: int, cost: int) -> bool:
        cost += self.relaxed.costs[self.relaxed.owner[rule]]
        for index in range(self._gives.starts[rule], self._gives.starts[rule + 1]):
            if cost < self.costs[self._gives.items[index]]:
                return True
        return False

    def _summed_needs(self, rule: int) -> int:
        cost = 0
        for index in range(self._needs.starts[rule], self._needs.starts[rule + 1]):
            cost += self.costs[self._needs.items[index]]
            cost = min(cost, CEILING)
        return cost

    def _fire(self, rule: int, cost: int) -> None:
        """Apply a rule whose needs cost `cost`."""
        if self._repeats:
            self._fire_repeatedly(rule, cost)
            return
        cost += self.relaxed.costs[self.relaxed.owner[rule]]
        for index in range(self._gives.starts[rule], self._gives.starts[rule + 1]):
            self._offer(self._gives.items[index], rule, cost)

    def _fire_repeatedly(self, rule: int, before: int) -> None:
        """To stay admissible, hmax counts the cheapest way: one operator may be the first to help, another the rest."""
        relaxed, price = self.relaxed, self.relaxed.costs[self.relaxed.owner[rule]]
        for step in range(self._gives.starts[rule], self._gives.starts[rule + 1]):
            fact = self._gives.items[step]
            if before + price < self.costs[fact]:
                times = relaxed.expected(step) if self._additive else 1.0
                cost = int(min(price * times if self._additive else max(price, relaxed.least_cost(fact)), CEILING))
                if self._offer(fact, rule, min(before + cost, CEILING)):
                    self.repetitions[fact] = times

    def _offer(self, fact: int, rule: int, cost: int) -> bool:
        if is_cheaper := cost < self.costs[fact]:
            self.costs[fact], self.supporter[fact] = cost, rule
            self._queue.push(fact, cost)
        return is_cheaper


class GoalCost(Evaluator):
    """The relaxed cost of the goal from a progression state: hadd if `additive`, else hmax."""

    def __init__(self, space: ProgressionSpace, additive: bool, relaxed: RelaxedTask | None = None) -> None:
        self.space, self.exploration = space, Exploration(relaxed or RelaxedTask(space.task), additive)

    def restart(self) -> bool:
        return True

    def evaluate(self, state: int, parent: int, action: int) -> float:
        self.exploration.relaxed.load_state(self.space, state)
        return self.exploration.relaxed.rounded(self.exploration.run_to_goal())
