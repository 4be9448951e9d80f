"""IDA* (Korf 1985), with a transposition table (Reinefeld and Marsland 1994) for as long as that pays.

The table is the space itself. Its first `table_size` states stay for good, with their estimate and best g,
which prunes most repeated work and lets a finite problem be proved unsolvable. Later states are forgotten on
backtracking, so beyond the table the memory grows only with the depth.

On a map the table saves nearly all the work. In a puzzle it saves little, and a lookup costs more than the rest of a
step. So the search takes samples. If the table has saved few expansions in one, several times as many follow in a
*dive*, which stores nothing. The dives grow with each such sample, up to `dive_length`. Then the edges that wait in the
dive are stored, and the next sample begins. So cycles are still met, and the work between samples is bounded.
"""

from plansearch.engine import costs
from plansearch.engine.containers.nodes import Nodes
from plansearch.engine.containers.vector import FloatVector, IntVector
from plansearch.engine.edges import EdgeStack
from plansearch.engine.loops.diving import DivingLoop
from plansearch.engine.loops.loop import Statistics
from plansearch.engine.space import Space

INFINITY = float("inf")
EXPANSIONS_PER_SAVING = 8  # the table pays if it saves one expansion in so many
DIVE_GROWTH = 4


class DeepeningLoop(DivingLoop):
    def __init__(self, space: Space, nodes: Nodes, statistics: Statistics, table_size: int) -> None:
        DivingLoop.__init__(self, space, nodes, statistics)
        self._table_size = table_size
        self._sample_length = self._dive_length = self._sampled = self._saved = self._granted = 0
        # The stack of `_waiting` edges to try; a mark is how many states stay when the edge is taken.
        self._waiting = self._kept = 0  # no more than `_kept` states are stored
        self._states, self._parents, self._edge_actions = IntVector(), IntVector(), IntVector()
        self._marks, self._costs = IntVector(), FloatVector()

    def allow_dives(self, edges: EdgeStack, sample_length: int, dive_length: int) -> None:
        """Both lengths count expansions. No observer or successor filter sees a dive."""
        self._edges, self._sample_length, self._dive_length = edges, sample_length, dive_length

    def run(self) -> None:
        while self._cut_off and self.goal < 0:
            self._threshold, self._next_threshold = self._next_threshold, INFINITY
            self._cut_off = False
            if self.proves_bounds:
                self._raise_bound(self._threshold)
            self._probe()

    def _probe(self) -> None:
        """One depth-first search, within the threshold."""
        for state in range(self.nodes.size):
            if self.nodes.is_closed(state):
                self.nodes.shelve(state)
        self._push(self.space.start(), -1, -1, 0.0)
        self._mark(1)
        while self._waiting:
            state = self._pop()
            if state < 0:
                continue
            if self.space.is_goal(state):
                self.goal = state
                return
            if self._allowance > 0:
                self._dive(state)
                self._store_dive(state)
            else:
                self._expand(state)
                self._take_sample()

    def _take_sample(self) -> None:
        self._sampled += 1
        if self._sampled == self._sample_length:
            pays = self._saved * EXPANSIONS_PER_SAVING >= self._sampled
            longer = DIVE_GROWTH * max(self._granted, self._sample_length)
            self._granted = 0 if pays else min(longer, self._dive_length)
            self._allowance = self._granted
            self._sampled = self._saved = 0

    def _store_dive(self, root: int) -> None:
        """Take over what a dive from `root` has left, as if the table had been in use all along."""
        state = root
        for depth in range(self._depth):
            first, waiting, before = self._first.items[depth], self._next.items[depth], self._waiting
            for edge in range(self._first.items[depth + 1] - 1, waiting - 1, -1):
                if self._edges.cost(edge) < INFINITY:
                    self._push(self._edges.intern(edge), state, edge - first, self._step_cost(edge))
            self._mark(self._waiting - before)
            if depth + 1 < self._depth:
                parent, state = state, self._edges.intern(waiting - 1)
                self._mark(0)
                if not self._admit(state, parent, waiting - 1 - first, self._step_cost(waiting - 1)):
                    return
                self.nodes.close(state)

    def _expand(self, state: int) -> None:
        self._begin_expansion(state)
        for index in range(self._actions.size - 1, -1, -1):
            action = self._actions.items[index]
            cost = self.space.cost(state, action)
            self._push(self.space.result(state, action), state, action, cost)
        self._mark(self._actions.size)

    def _push(self, state: int, parent: int, action: int, cost: float) -> int:
        """Returns the edge's place on the stack."""
        top = self._waiting
        if top == self._costs.size:
            for vector in (self._states, self._parents, self._edge_actions, self._marks, self._costs):
                vector.resize(top + top // 8 + 64)
        self._states.items[top], self._parents.items[top] = state, parent
        self._edge_actions.items[top], self._costs.items[top] = action, cost
        self._waiting += 1
        return top

    def _mark(self, count: int) -> None:
        """Note how many states must stay for the sake of the top `count` edges."""
        kept = max(self.space.size(), self._table_size)
        for edge in range(self._waiting - count, self._waiting):
            self._marks.items[edge] = kept
        self._kept = kept

    def _pop(self) -> int:
        """Take the top edge. Returns the state at its end, or -1 if that is not to be expanded."""
        self._waiting = top = self._waiting - 1
        if self._kept > self._marks.items[top]:
            self._kept = self._marks.items[top]
            self.space.truncate(self._kept)
            self.nodes.truncate(self._kept)
        state, parent, action = self._states.items[top], self._parents.items[top], self._edge_actions.items[top]
        cost = self._costs.items[top]
        admitted = self._admit(state, parent, action, cost)
        if self.watcher is not None:
            g = self.nodes.g_via(parent, cost)
            self.watcher(self, "added" if admitted else "discarded", parent, action, state, g)
        return state if admitted else -1

    def _admit(self, state: int, parent: int, action: int, cost: float) -> bool:
        if state >= self.nodes.size:
            self.nodes.cover(state)
        g = self.nodes.g_via(parent, cost)
        if not self._is_worth_following(state, parent, action, g):
            is_step_back = state == self.nodes.parent.items[parent]  # a dive spares itself those too
            self._saved += not (is_step_back or costs.cheaper(self._threshold, g + self.nodes.estimate(state, 0)))
            return False
        self.nodes.record(state, parent, action, cost)
        if self.nodes.is_new(state):
            self._evaluate(state, parent, action)
            self.nodes.shelve(state)
        if not (self._is_promising(state) and self._is_within_threshold(g + self.nodes.estimate(state, 0))):
            return False
        self.statistics.reopened += self.nodes.is_closed(state)
        return True

    def _is_worth_following(self, state: int, parent: int, action: int, g: float) -> bool:
        if self.nodes.is_closed(state):  # in this round
            return costs.cheaper(g, self.nodes.g(state))
        # The recorded edge always passes, so that no rounding can shut a state out for good.
        is_recorded = parent == self.nodes.parent.items[state] and action == self.nodes.action.items[state]
        return is_recorded or not costs.cheaper(self.nodes.g(state), g)
