"""The delete relaxation of a task as flat rules, and the queue that explores it."""

from array import array
from collections.abc import Iterable, Sequence

from plansearch.engine.containers.vector import filled, ints
from plansearch.engine.limits import budget

from ...spaces.lists import Lists
from ...spaces.states import Valuation
from ...task.ground import Task
from .negation import negation_rules
from .units import whole_costs

BUCKETS = 1024


class RelaxedTask:
    """Rules over facts: once all the `needs` of a rule are reached, so is all that it `gives`.

    A fact stands for a literal that something needs; `fact_of[literal]` is -1 for any other. Fact 0 always
    holds, and is what a rule needs if it needs nothing else. Fact 1 is the goal, which the last rule gives.

    The first rules are the operators, in order. Then come their conditional effects, and then the free rules:
    axioms and their negations. A rule's `owner` is its operator, or `operator_count` if it is free. `costs` are
    by owner, as whole numbers of `unit`.
    """

    def __init__(self, task: Task, wanted: Iterable[int] = (), step_cost: float | None = None) -> None:
        """The `wanted` literals get facts too. With `step_cost`, every operator costs just that."""
        operators = task.operators
        self.operator_count = len(operators)
        owners = list(range(len(operators)))
        needs = [operator.preconditions for operator in operators]
        changes = [(operator.adds, operator.deletes) for operator in operators]
        for number, operator in enumerate(operators):
            for effect in operator.conditional_effects:
                budget.tick()
                owners.append(number)
                needs.append(operator.preconditions + effect.conditions)
                changes.append((effect.adds, effect.deletes))
        needed = set(task.goal).union(wanted, *needs, *[axiom.body for axiom in task.axioms])
        free = [(axiom.body, 2 * axiom.head) for axiom in task.axioms] + negation_rules(task, needed)
        needs += [body for body, _ in free]
        self._number_facts(task, needed.union(*needs[len(owners) :]))
        self.owner = array("i", owners + [len(operators)] * (len(free) + 1))
        self.needs = Lists([self._facts(row) or [0] for row in [*needs, task.goal]])
        gives = [self._given(adds, deletes) for adds, deletes in changes]
        self.gives = Lists([*gives, *[self._facts((head,)) for _, head in free], [1]])
        self.rule_count = self.needs.size
        self.readers, self.givers = self.needs.inverse(self.fact_count), self.gives.inverse(self.fact_count)
        costs, self.unit = whole_costs([operator.cost for operator in operators])
        if step_cost is not None:
            costs, self.unit = [1] * len(operators), step_cost
        self.costs = array("q", [*costs, 0])
        self.sources = ints(self.fact_count)
        self.source_count = 0

    def load(self, valuation: Valuation) -> None:
        """Make `sources[:source_count]` the facts that hold in a state."""
        count = 1
        for index in range(valuation.atoms.size):
            fact = self.fact_of[2 * valuation.atoms.items[index]]
            if fact >= 0:
                self.sources[count] = fact
                count += 1
        for index in range(len(self._negations)):
            if valuation.holds[self._negations[index]]:
                self.sources[count] = self.fact_of[self._negations[index]]
                count += 1
        self.source_count = count

    def load_literals(self, literals: Iterable[int]) -> None:
        """Make the sources the facts of these literals."""
        facts = self._facts(tuple(literals))
        for place, fact in enumerate(facts, 1):
            self.sources[place] = fact
        self.source_count = len(facts) + 1

    def _number_facts(self, task: Task, needed: set[int]) -> None:
        literals, literal_count = sorted(needed), 2 * len(task.atoms)
        self.fact_count = len(literals) + 2
        self.fact_of = ints(literal_count + len(task.axioms), -1)
        for fact, literal in enumerate(literals, 2):
            self.fact_of[literal] = fact
        self._negations = array("i", [literal for literal in literals if literal & 1 and literal < literal_count])

    def _facts(self, literals: Sequence[int]) -> list[int]:
        return [self.fact_of[literal] for literal in literals if self.fact_of[literal] >= 0]

    def _given(self, adds: Sequence[int], deletes: Sequence[int]) -> list[int]:
        facts = [self.fact_of[2 * atom] for atom in adds if self.fact_of[2 * atom] >= 0]
        facts.extend([self.fact_of[2 * atom + 1] for atom in deletes if self.fact_of[2 * atom + 1] >= 0])
        return facts


class CostQueue:
    """A priority queue of facts by whole costs. After `pop`, `cost` is that of the fact returned.

    Each cost below `BUCKETS` has a stack of its own, linked through one array (Dial 1969). Higher costs go to
    a binary heap. A fact may be in the queue several times.
    """

    def __init__(self, capacity: int) -> None:
        """There may be `capacity` pushes between two times that the queue is empty."""
        self.cost = 0
        self._tops = ints(BUCKETS, -1)
        self._below, self._facts = ints(capacity), ints(capacity)
        self._pushed = self._waiting = 0
        self._lowest = BUCKETS
        self._heap_costs, self._heap_facts = filled("q", capacity), ints(capacity)
        self._heap_size = 0

    def push(self, fact: int, cost: int) -> None:
        if cost >= BUCKETS:
            self._heap_size += 1
            self._sift_up(self._heap_size - 1, fact, cost)
            return
        self._facts[self._pushed], self._below[self._pushed] = fact, self._tops[cost]
        self._tops[cost] = self._pushed
        self._pushed += 1
        self._waiting += 1
        self._lowest = min(self._lowest, cost)

    def pop(self) -> int:
        """A fact of the lowest cost, or -1."""
        if self._waiting == 0:
            self._pushed, self._lowest = 0, BUCKETS
            return self._pop_heap() if self._heap_size else -1
        while self._tops[self._lowest] < 0:
            self._lowest += 1
        entry = self._tops[self._lowest]
        self._tops[self._lowest] = self._below[entry]
        self._waiting -= 1
        self.cost = self._lowest
        return self._facts[entry]

    def clear(self) -> None:
        self._heap_size = 0
        while self.pop() >= 0:
            pass

    def _pop_heap(self) -> int:
        fact, self.cost = self._heap_facts[0], self._heap_costs[0]
        self._heap_size -= 1
        hole, child = 0, 1
        while child < self._heap_size:
            child += self._heap_costs[child + 1] < self._heap_costs[child]
            self._heap_costs[hole], self._heap_facts[hole] = self._heap_costs[child], self._heap_facts[child]
            hole, child = child, 2 * child + 1
        if hole != self._heap_size:
            self._sift_up(hole, self._heap_facts[self._heap_size], self._heap_costs[self._heap_size])
        return fact

    def _sift_up(self, hole: int, fact: int, cost: int) -> None:
        while hole > 0 and self._heap_costs[(hole - 1) >> 1] > cost:
            parent = (hole - 1) >> 1
            self._heap_costs[hole], self._heap_facts[hole] = self._heap_costs[parent], self._heap_facts[parent]
            hole = parent
        self._heap_costs[hole], self._heap_facts[hole] = cost, fact
