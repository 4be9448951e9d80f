"""The delete relaxation of a task as flat rules."""

from array import array
from collections.abc import Iterable, Sequence

from plansearch.engine.containers.vector import ints
from plansearch.engine.limits import budget

from ...spaces.lists import Lists
from ...spaces.progression import ProgressionSpace
from ...task.ground import Task
from .negation import negation_rules
from .units import whole_costs


class RelaxedTask:
    """Rules over facts: once all the `needs` of a rule are reached, so is all that it `gives`.

    A fact stands for a literal that something needs; `fact_of[literal]` is -1 for any other. Fact 0 always
    holds, and is what a rule needs if it needs nothing else. Fact 1 is the goal, which the last rule gives.

    The first rules are the operators, in order. Then come their conditional effects, and then the free rules:
    axioms and their negations. A rule's `owner` is its operator, or `operator_count` if it is free. `costs` are
    by owner, as whole numbers of `unit`.

    A step is an index into `gives.items`. Here one application takes it. With numbers, a task `repeats` its steps.
    """

    def __init__(self, task: Task, wanted: Iterable[int] = (), step_cost: float | None = None) -> None:
        """The `wanted` literals get facts too. With `step_cost`, every operator costs just that."""
        operators = task.operators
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
        gives = [self._given(adds, deletes) for adds, deletes in changes]
        self._set_rules(
            owners + [len(operators)] * (len(free) + 1),
            [self._facts(row) for row in [*needs, task.goal]],
            [*gives, *[self._facts((head,)) for _, head in free], [1]],
        )
        self._set_costs(task, step_cost)
        self.repeats = False

    def load_state(self, space: ProgressionSpace, state: int) -> None:
        """Make `sources[:source_count]` the facts that hold in a state."""
        valuation, count = space.valuation, 1
        valuation.load(state)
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

    def fewest(self, step: int) -> float:
        """How often a step must be taken, at least, to reach its fact by itself. This need not be whole."""
        return 1

    def expected(self, step: int) -> float:
        """How often it is likely to be taken."""
        return 1

    def least_cost(self, fact: int) -> float:
        """What any mixture of the steps to a fact costs at least, in units."""
        return 0

    def rounded(self, estimate: float) -> float:
        """An estimate made safe against the errors of floating point, of which whole steps have none."""
        return estimate

    def _set_rules(self, owners: list[int], needs: Sequence[Sequence[int]], gives: Sequence[Sequence[int]]) -> None:
        self.owner, self.rule_count = array("i", owners), len(owners)
        self.needs, self.gives = Lists([row or (0,) for row in needs]), Lists(gives)
        self.readers, self.givers = self.needs.inverse(self.fact_count), self.gives.inverse(self.fact_count)
        self.sources, self.source_count = ints(self.fact_count), 0

    def _set_costs(self, task: Task, step_cost: float | None) -> None:
        self.operator_count = len(task.operators)
        costs, self.unit = whole_costs([operator.cost for operator in task.operators])
        if step_cost is not None:
            costs, self.unit = [1] * self.operator_count, step_cost
        self.costs = array("q", [*costs, 0])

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
