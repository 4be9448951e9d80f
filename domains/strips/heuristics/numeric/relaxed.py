"""The subgoaling relaxation laid flat, and loaded with one state at a time."""

import math
from array import array

from plansearch.engine.containers.vector import filled, ints

from ...grounding.metric import cost_unit
from ...spaces.lists import Lists
from ...spaces.numeric.arithmetic import Polynomials, approximate
from ...spaces.numeric.progression import NumericSpace
from ...spaces.progression import ProgressionSpace
from ..relaxation.relaxed import RelaxedTask
from ..relaxation.units import MAX_UNITS
from .subgoals import Subgoals

INFINITY = float("inf")
MAX_REPETITIONS = 1e15
PARTS = 1 << 20  # of a unit of cost, since a bound counts fractions of a repetition
SLACK = 1 - 1e-11  # keeps a quotient that rounding has pushed past a whole number from being rounded up


class NumericRelaxation(RelaxedTask):
    """The rules of `Subgoals`. In the loaded state, an inequality that does not hold has a `deficit`."""

    def __init__(self, space: NumericSpace, step_cost: float | None = None, is_bound: bool = False) -> None:
        """One that `is_bound` serves an admissible heuristic."""
        subgoals = Subgoals(task := space.task, is_bound)
        rules = subgoals.rules
        steps = [step for rule in rules for step in rule.steps]
        self._space, self.fact_count, self.repeats = space, subgoals.fact_count, True
        gives = [[step.fact for step in rule.steps] for rule in rules]
        self._set_rules([rule.owner for rule in rules], [rule.needs for rule in rules], gives)
        self._set_costs(task, step_cost)
        if is_bound:
            parts = min(PARTS, MAX_UNITS // max(1, *self.costs))
            self.costs, self.unit = array("q", [cost * parts for cost in self.costs]), self.unit / parts
        unit = cost_unit(task)
        self._numerator, self._denominator = (unit.numerator, unit.denominator) if unit else (0, 0)
        self.steps_to = Lists([[step.fact] for step in steps]).inverse(self.fact_count)
        self.rule_of = array("i", [number for number, rule in enumerate(rules) for _ in rule.steps])
        self.deficit = filled("d", self.fact_count)
        self._least_costs: array[float] = filled("d", self.fact_count)
        # By fact: its literal, or its row of `_sides`; else -1.
        self._literals, self._rows = ints(self.fact_count, -1), ints(self.fact_count, -1)
        for literal, fact in subgoals.literals.items():
            self._literals[fact] = literal if literal < 2 * len(task.atoms) else -1
        for row, fact in enumerate(subgoals.inequalities.values()):
            self._rows[fact] = row
        self._state = -1
        self.size = 8 * self.fact_count + 2 * len(self.needs.items) + 2 * len(steps)  # roughly, an exploration's work
        self._sides = Polynomials([each.polynomial for each in subgoals.inequalities])
        self._strict = array("B", [each.strict for each in subgoals.inequalities])
        self._most = array(
            "d", [step.most if isinstance(step.most, float) else approximate(step.most) for step in steps]
        )
        gains = {gain: row for row, gain in enumerate(dict.fromkeys([step.gain for step in steps if step.gain]))}
        self._gains, self._least = Polynomials(list(gains)), array("d", [approximate(gain.content()) for gain in gains])
        self._gain_rows = array("i", [gains[step.gain] if step.gain else -1 for step in steps])

    def load_state(self, space: ProgressionSpace, state: int) -> None:
        self._state, self.source_count = -1, 0
        for fact in range(self.fact_count):
            self._least_costs[fact] = -1
            if self.holds(fact, state):
                self.sources[self.source_count] = fact
                self.source_count += 1

    def holds(self, fact: int, state: int) -> bool:
        """This loads just one fact. Since `load_state`, nothing else may have unpacked a state."""
        if state != self._state:
            self._space.unpack(state)
            self._state = state
        row, literal = self._rows[fact], self._literals[fact]
        if row < 0:
            return self._space.valuation.holds[literal] == 1 if literal >= 0 else fact == 0
        value = self._sides.value(row, self._space.numbers)
        self.deficit[fact] = -value
        return value > 0 or (value == 0 and not self._strict[row])

    def fewest(self, step: int) -> float:
        deficit = self.deficit[self.gives.items[step]]
        return min(deficit / self._most[step], MAX_REPETITIONS) if deficit > self._most[step] else 1.0

    def expected(self, step: int) -> float:
        """If it gains what it would now, or else as little as it can."""
        gain, row = self._most[step], self._gain_rows[step]
        if row >= 0:
            gain = self._gains.rounded(row, self._space.numbers)
            gain = gain if gain > 0 else self._least[row]
        deficit = self.deficit[self.gives.items[step]]
        return math.ceil(min(deficit / gain, MAX_REPETITIONS) * SLACK) if deficit > gain else 1.0

    def least_cost(self, fact: int) -> float:
        if self._least_costs[fact] < 0:
            least = INFINITY
            for index in range(self.steps_to.starts[fact], self.steps_to.starts[fact + 1]):
                step = self.steps_to.items[index]
                least = min(least, self.costs[self.owner[self.rule_of[step]]] * self.fewest(step))
            self._least_costs[fact] = least
        return self._least_costs[fact]

    def rounded(self, estimate: float) -> float:
        """Less what rounding may have added, and then raised to the next cost that a plan can have."""
        if self._denominator == 0 or estimate == INFINITY:
            return estimate * SLACK
        return math.ceil(estimate * SLACK * self._denominator / self._numerator) * self._numerator / self._denominator
