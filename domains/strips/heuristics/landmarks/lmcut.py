"""LM-cut (Helmert and Domshlak 2009), also with numbers (Kuroiwa et al. 2022)."""

from array import array

from plansearch.engine.containers.vector import IntVector, filled, ints
from plansearch.engine.limits import budget
from plansearch.engine.space import Evaluator

from ...spaces.lists import Lists
from ...spaces.progression import ProgressionSpace
from ...spaces.regression import RegressionSpace
from ...task.literals import initial_literals
from ..relaxation.queue import CostQueue
from ..relaxation.relaxed import RelaxedTask

INFINITY = float("inf")
UNREACHED = 1 << 62
CEILING = 1 << 60  # repetitions can be countless
NEARLY = 1 - 1e-4


class Cutter:
    """Finds one landmark after another: sets of operators of which every plan needs one.

    Each rule has a supporter, its need of highest hmax. The goal zone is the facts from which free rules lead
    to the dearest goal, from supporter to effect. The cut is the rules that give a fact of the zone and need
    none: a relaxed plan must enter the zone by one of them. So it is found from the goal's side alone, as in
    Lauer and Fickert (2020). Their operators are a landmark, and all get cheaper by the least of their costs.
    An operator's conditional effects share its cost, so none is paid for twice.

    With numbers, an operator may need m repetitions to enter the zone alone. If a plan uses it n times, the shares
    n / m add up to at least 1. So the landmark is worth the least product of m and cost, and each pays that over its m.
    """

    def __init__(self, relaxed: RelaxedTask) -> None:
        self.relaxed = relaxed
        self.goals = IntVector()  # the facts to reach
        self.left: array[int] = filled("q", relaxed.operator_count + 1)  # the cost that no landmark has taken
        self.landmark, self.landmark_size = ints(relaxed.operator_count), 0
        self._repetitions = filled("d", relaxed.operator_count)
        self._needs, self._gives = relaxed.needs, relaxed.gives
        self._readers, self._givers = relaxed.readers, relaxed.givers
        self._owner, self._repeats = relaxed.owner, relaxed.repeats
        self._rules = Lists([[owner] for owner in relaxed.owner]).inverse(relaxed.operator_count + 1)
        self._hmax: array[int] = filled("q", relaxed.fact_count)
        self._missing, self._supporter = ints(relaxed.rule_count), ints(relaxed.rule_count)
        self.work = 0  # in steps of about a nanosecond
        self._stamp = 0
        self._free_goals = 0  # how many of the first goals are known to cost nothing
        self._zone_marks = filled("q", relaxed.fact_count)
        self._cut_marks: array[int] = filled("q", relaxed.operator_count)
        self._zone, self._entries = ints(relaxed.fact_count), ints(len(relaxed.gives.items))
        # A rule fires again at most once for each of its needs.
        pushes = [(self._needs.length(r) + 1) * self._gives.length(r) for r in range(relaxed.rule_count)]
        self._queue = CostQueue(relaxed.fact_count + sum(pushes))

    def restore_costs(self) -> None:
        for operator in range(self.relaxed.operator_count):
            self.left[operator] = self.relaxed.costs[operator]

    def explore(self) -> bool:
        """Work out hmax from the relaxed task's sources, under the costs left. Returns whether it is finite."""
        for fact in range(self.relaxed.fact_count):
            self._hmax[fact] = UNREACHED
        for rule in range(self.relaxed.rule_count):
            self._missing[rule] = self._needs.starts[rule + 1] - self._needs.starts[rule]
            self._supporter[rule] = -1
        for index in range(self.relaxed.source_count):
            self._hmax[self.relaxed.sources[index]] = 0
            self._queue.push(self.relaxed.sources[index], 0)
        self._free_goals = 0
        self.work += 300 + 3 * self.relaxed.rule_count + len(self._needs.items)
        while (fact := self._next_fact()) >= 0:
            for index in range(self._readers.starts[fact], self._readers.starts[fact + 1]):
                rule = self._readers.items[index]
                self._missing[rule] -= 1
                if self._missing[rule] == 0:
                    self._supporter[rule] = fact
                    self._fire(rule)
        return self.hmax() != UNREACHED

    def hmax(self) -> int:
        """That of the goals, under the costs left."""
        highest = 0
        for index in range(self._free_goals, self.goals.size):
            highest = max(highest, self._hmax[self.goals.items[index]])
        return highest

    def is_cut(self, operator: int) -> bool:
        """Whether `operator` is in the latest landmark."""
        return self._cut_marks[operator] == self._stamp

    def begin_landmark(self) -> None:
        """Make the latest landmark an empty one."""
        self._stamp += 1
        self.landmark_size = 0

    def add_to_landmark(self, operator: int) -> None:
        """Add an operator to the latest landmark."""
        self._cut_marks[operator] = self._stamp
        self.landmark[self.landmark_size] = operator
        self.landmark_size += 1

    def cut(self) -> int:
        """Find the next `landmark` and return its cost, or 0 if there is none."""
        highest = self.hmax()
        if highest == 0:
            return 0
        cost = self._find_landmark(self._mark_zone(self._choose_goal(highest)))
        if self._repeats:
            cost = self._weigh_landmark()
        for index in range(self.landmark_size):
            operator = self.landmark[index]
            self.left[operator] -= self._share(operator, cost) if self._repeats else cost
            for place in range(self._rules.starts[operator], self._rules.starts[operator + 1]):
                if self._supporter[self._rules.items[place]] >= 0:
                    self._support(self._rules.items[place])
        self._lower()
        return cost

    def _choose_goal(self, highest: int) -> int:
        """Of the dearest goals, one that the fewest free rules give: a small zone makes for a small landmark."""
        best, fewest = -1, self.relaxed.rule_count
        for index in range(self._free_goals, self.goals.size):
            goal = self.goals.items[index]
            if self._hmax[goal] == highest:
                count = 0
                for place in range(self._givers.starts[goal], self._givers.starts[goal + 1]):
                    count += self.left[self._owner[self._givers.items[place]]] == 0
                if count <= fewest:
                    best, fewest = goal, count
        return best

    def _mark_zone(self, goal: int) -> int:
        """Mark the goal zone. Returns the number of `_entries`: rules that give a fact of it, at a cost."""
        self.begin_landmark()
        self._zone[0], self._zone_marks[goal] = goal, self._stamp
        done, size, count = 0, 1, 0
        while done < size:
            fact = self._zone[done]
            done += 1
            self.work += 10 + 8 * (self._givers.starts[fact + 1] - self._givers.starts[fact])
            for index in range(self._givers.starts[fact], self._givers.starts[fact + 1]):
                rule = self._givers.items[index]
                supporter = self._supporter[rule]
                if supporter < 0 or self._needs_zone(rule):
                    continue
                if self.left[self._owner[rule]]:
                    self._entries[count] = rule
                    count += 1
                else:
                    self._zone[size], self._zone_marks[supporter] = supporter, self._stamp
                    size += 1
        return count

    def _find_landmark(self, entry_count: int) -> int:
        cost = UNREACHED
        for index in range(entry_count):
            rule = self._entries[index]
            operator = self._owner[rule]
            if not self.is_cut(operator) and not self._needs_zone(rule):
                self.add_to_landmark(operator)
                cost = min(cost, self.left[operator])
        return cost

    def _weigh_landmark(self) -> int:
        """Find its operators' `_repetitions`, and return its worth."""
        worth = float(CEILING)
        for index in range(self.landmark_size):
            operator, fewest = self.landmark[index], INFINITY
            for place in range(self._rules.starts[operator], self._rules.starts[operator + 1]):
                rule = self._rules.items[place]
                if self._supporter[rule] >= 0 and not self._needs_zone(rule):
                    for step in range(self._gives.starts[rule], self._gives.starts[rule + 1]):
                        if self._zone_marks[self._gives.items[step]] == self._stamp:
                            fewest = min(fewest, self.relaxed.fewest(step))
            self._repetitions[operator], worth = fewest, min(worth, fewest * self.left[operator])
        return int(worth)

    def _share(self, operator: int, worth: int) -> int:
        """It is rounded up; and to all that is left if it is nearly that, or needless cuts would follow."""
        share = worth / self._repetitions[operator]
        return int(share) + 1 if share < NEARLY * self.left[operator] else self.left[operator]

    def _needs_zone(self, rule: int) -> bool:
        for index in range(self._needs.starts[rule], self._needs.starts[rule + 1]):
            if self._zone_marks[self._needs.items[index]] == self._stamp:
                return True
        return False

    def _lower(self) -> None:
        """Pass on the fall in hmax of the facts in the queue."""
        while (fact := self._next_fact()) >= 0:
            for index in range(self._readers.starts[fact], self._readers.starts[fact + 1]):
                if self._supporter[self._readers.items[index]] == fact:
                    self._support(self._readers.items[index])

    def _next_fact(self) -> int:
        """The cheapest fact in the queue. -1 if there is none, or if all goals are free and so nothing matters."""
        while self._free_goals < self.goals.size and self._hmax[self.goals.items[self._free_goals]] == 0:
            self._free_goals += 1
        if self._free_goals == self.goals.size:
            self._queue.clear()
        fact = self._queue.pop()
        while fact >= 0 and self._queue.cost != self._hmax[fact]:
            fact = self._queue.pop()
        return fact

    def _support(self, rule: int) -> None:
        best = self._supporter[rule]
        for index in range(self._needs.starts[rule], self._needs.starts[rule + 1]):
            if self._hmax[self._needs.items[index]] > self._hmax[best]:
                best = self._needs.items[index]
        self._supporter[rule] = best
        self._fire(rule)

    def _fire(self, rule: int) -> None:
        if self._repeats:
            self._fire_repeatedly(rule)
            return
        self.work += 14
        cost = self._hmax[self._supporter[rule]] + self.left[self._owner[rule]]
        for index in range(self._gives.starts[rule], self._gives.starts[rule + 1]):
            self._offer(self._gives.items[index], cost)

    def _fire_repeatedly(self, rule: int) -> None:
        before, left = self._hmax[self._supporter[rule]], self.left[self._owner[rule]]
        for step in range(self._gives.starts[rule], self._gives.starts[rule + 1]):
            if before + left < self._hmax[self._gives.items[step]]:
                cost = int(min(left * self.relaxed.fewest(step), CEILING)) if left else 0
                self._offer(self._gives.items[step], min(before + cost, CEILING))

    def _offer(self, fact: int, cost: int) -> None:
        if cost < self._hmax[fact]:
            self._hmax[fact] = cost
            self._queue.push(fact, cost)


class LandmarkCut(Evaluator):
    """The summed costs of the landmarks, or hmax if that is more, as it can be with conditional effects."""

    def __init__(self, space: ProgressionSpace | RegressionSpace, relaxed: RelaxedTask | None = None) -> None:
        self._progression = space if isinstance(space, ProgressionSpace) else None
        self._regression = space if isinstance(space, RegressionSpace) else None
        wanted = range(2 * len(space.task.atoms)) if self._progression is None else ()
        relaxed = relaxed or RelaxedTask(space.task, wanted)
        self.cutter = Cutter(relaxed)
        if self._regression is not None:
            relaxed.load_literals(initial_literals(space.task))
        for goal in relaxed.needs.row(relaxed.rule_count - 1):
            self.cutter.goals.append(goal)

    def restart(self) -> bool:
        return True

    def evaluate(self, state: int, parent: int, action: int) -> float:
        self.load(state)
        self.cutter.restore_costs()
        if not self.cutter.explore():
            return INFINITY
        total, hmax = 0, 0 if self.cutter.relaxed.repeats else self.cutter.hmax()  # operators may share repetitions
        while total < CEILING and (cost := self.cutter.cut()):
            budget.tick()
            total += cost
        return self.cutter.relaxed.rounded(max(total, hmax) * self.cutter.relaxed.unit)

    def load(self, state: int) -> None:
        """A progression state is where the plan starts; a regression state is where it ends."""
        budget.check()  # on a large task, an exploration takes many milliseconds
        cutter = self.cutter
        if self._progression is not None:
            cutter.relaxed.load_state(self._progression, state)
        elif self._regression is not None:
            self._regression.unpack(state, cutter.goals)
            for index in range(cutter.goals.size):
                cutter.goals.items[index] = cutter.relaxed.fact_of[cutter.goals.items[index]]
