"""Looking ahead (Vidal 2004): carrying out what the relaxation suggests, without a search.

The goals are taken one by one, as in means-ends analysis. To reach a fact, choose the step that looks cheapest from
where the walk now is, reach its needs, and repeat it while that helps. So whatever a step uses up is made again,
which is just what a relaxed plan leaves out. A walk proves nothing: it only hands the search one more successor.
"""

from array import array
from typing import cast

from plansearch.engine.containers.frontier import Frontier
from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.containers.vector import filled
from plansearch.engine.loops.best_first import DeferredLoop
from plansearch.engine.loops.loop import Statistics

from ...heuristics.numeric.relaxed import NumericRelaxation
from ...heuristics.relaxation.exploration import Exploration
from .macros import MacroSpace

INFINITY = float("inf")
MAX_DEPTH = 200
MAX_EFFORT = 100_000  # steps and choices in one walk
TRIES = 3  # for each of the facts that are wanted together, as reaching one may undo another
PATIENCE = 3  # walks in a row that may fail to reach a new lowest estimate


class Lookahead:
    """Walks from the state that was explored last. `work` counts the facts that it has looked at."""

    def __init__(self, space: MacroSpace, exploration: Exploration) -> None:
        self._space, self._exploration = space, exploration
        self._relaxed = cast(NumericRelaxation, exploration.relaxed)
        self._is_pursued = filled("B", self._relaxed.fact_count)
        self._targets = space.inner.targets
        self._moved: array[int] = filled("q", len(space.inner.task.variables))  # when each variable last was
        self._effort = self.work = 0

    def walk(self, state: int, estimate: float) -> int:
        """The action of a walk towards the goal, or -1. A goal that is missed ends it."""
        space, relaxed, goals = self._space, self._relaxed, self._relaxed.rule_count - 1
        self._effort = int(min(100 + 20 * estimate, MAX_EFFORT))
        relaxed.load_state(space.inner, state)
        self._exploration.finish()
        space.begin(state)
        for _ in range(TRIES * relaxed.needs.length(goals)):
            goal = self._unmet(goals, -1)
            if goal < 0 or not self._reach(goal, 0):
                break
        return space.record()

    def _reach(self, fact: int, depth: int) -> bool:
        self._is_pursued[fact] = True
        while not self._holds(fact) and depth < MAX_DEPTH and self._advance(fact, depth):
            pass
        self._is_pursued[fact] = False
        return self._holds(fact)

    def _advance(self, fact: int, depth: int) -> bool:
        """Take one step to a fact as often as it helps. Returns whether the fact is then nearer."""
        relaxed = self._relaxed
        deficit, step = relaxed.deficit[fact], self._choose(fact)
        if step < 0 or not self._prepare(relaxed.rule_of[step], depth + 1):
            return False
        operator, is_nearer = relaxed.owner[relaxed.rule_of[step]], False
        while (
            operator < relaxed.operator_count
            and self._effort > 0
            and not self._holds(fact)
            and self._space.step(operator)
        ):
            self._effort -= 1
            for index in range(self._targets.starts[operator], self._targets.starts[operator + 1]):
                self._moved[self._targets.items[index]] = self.work
            if self._holds(fact) or relaxed.deficit[fact] >= deficit:
                break
            deficit, is_nearer = relaxed.deficit[fact], True
        return is_nearer

    def _prepare(self, rule: int, depth: int) -> bool:
        """Reach all the needs of a rule, the dearest first."""
        for _ in range(TRIES * self._relaxed.needs.length(rule) + 1):
            need = self._unmet(rule, 1)
            if need < 0:
                return True
            if self._is_pursued[need] or not self._reach(need, depth):
                break
        return False

    def _unmet(self, rule: int, sign: int) -> int:
        """The dearest need that does not hold, or with the sign -1 the cheapest; -1 if all hold."""
        best, costs = -1, self._exploration.costs
        for index in range(self._relaxed.needs.starts[rule], self._relaxed.needs.starts[rule + 1]):
            need = self._relaxed.needs.items[index]
            if (best < 0 or sign * costs[need] > sign * costs[best]) and not self._holds(need):
                best = need
        return best

    def _choose(self, fact: int) -> int:
        """The cheapest step. Of equal ones, the one whose variables have rested longest undoes least."""
        relaxed, best, least = self._relaxed, -1, INFINITY
        self._effort -= 1
        for index in range(relaxed.steps_to.starts[fact], relaxed.steps_to.starts[fact + 1]):
            step = relaxed.steps_to.items[index]
            rule, cost = relaxed.rule_of[step], relaxed.expected(step)
            for place in range(relaxed.needs.starts[rule], relaxed.needs.starts[rule + 1]):
                need = relaxed.needs.items[place]
                if cost <= least and cost < INFINITY and not self._holds(need):
                    cost += INFINITY if self._is_pursued[need] else max(self._exploration.cost_of(need), 1.0)
            if cost < least or (cost == least and best >= 0 and self._last_moved(step) < self._last_moved(best)):
                best, least = step, cost
        return best if self._effort > 0 else -1

    def _last_moved(self, step: int) -> int:
        operator, latest = self._relaxed.owner[self._relaxed.rule_of[step]], 0
        if operator < self._relaxed.operator_count:
            for index in range(self._targets.starts[operator], self._targets.starts[operator + 1]):
                latest = max(latest, self._moved[self._targets.items[index]])
        return latest

    def _holds(self, fact: int) -> bool:
        self.work += 1
        return self._relaxed.holds(fact, self._space.here)


class LookaheadLoop(DeferredLoop):
    """Deferred evaluation that first goes where a walk from the state just expanded ends.

    Walks that lead to no new lowest estimate get at most as much work as the evaluations.
    """

    def __init__(
        self, space: MacroSpace, nodes: Nodes, statistics: Statistics, frontier: Frontier, exploration: Exploration
    ) -> None:
        DeferredLoop.__init__(self, space, nodes, statistics, frontier)
        self._macros, self._lookahead = space, Lookahead(space, exploration)
        self._evaluation_work, self._step_work = self._lookahead._relaxed.size, space.inner.step_work
        self._latest, self._lowest, self._patience = -1, INFINITY, 0
        self._evaluations = 0

    def work(self) -> int:
        """In rough units of a few machine instructions."""
        return self._evaluations * self._evaluation_work + self._walking_work()

    def _walking_work(self) -> int:
        return 4 * self._lookahead.work + self._macros.work * self._step_work

    def _select(self) -> int:
        state, before = -1, self.statistics.evaluated
        if self._latest >= 0:
            estimate = self.nodes.estimate(self._latest, 0)
            if estimate < self._lowest:
                self._lowest, self._patience = estimate, PATIENCE
            if self._patience > 0:
                self._patience -= 1
                if (action := self._lookahead.walk(self._latest, estimate)) >= 0:
                    state = self._follow(self._latest, action, 1)
        if state < 0:
            state = DeferredLoop._select(self)
            self._patience = PATIENCE if 2 * self._walking_work() <= self.work() else 0
        self._latest = state
        self._evaluations += self.statistics.evaluated - before
        return state
