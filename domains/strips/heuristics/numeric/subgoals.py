"""The subgoaling relaxation (Scala et al. 2016, 2020): each condition is reached by itself, and stays true.

An inequality is reached by repeating an operator that raises its left side. What one application adds, its *gain*,
is mostly a constant. Where it depends on the state, the operator can only help once its gain is positive, so that is
one more precondition (Li et al. 2018), and the interval relaxation says how large the gain can be.

Inequalities that are wanted together get company: the sum of two in which a variable cancels. It holds whenever they
do, and shows what they cost together. `b >= a + 1` and `c >= b + 1` give `c >= a + 2`. Sums of
preconditions serve only a bound: a search that heads for them takes detours.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import inf

from attrs import frozen

from plansearch.engine.limits import budget

from ...collector import collector_paused
from ...pddl.expressions import Number
from ...task.literals import effect_literals
from ...task.numeric.ground import Amount, Bound, Inequality, NumericOperator, NumericTask, Update, gains
from ...task.numeric.intervals import Bounds, Region, by_variable
from ...task.numeric.polynomials import ONE, Monomial, Polynomial, constant
from ..relaxation.negation import negation_rules

TRUE, GOAL = 0, 1
GAIN_DEPTH = 2  # how often a positive gain may itself be a subgoal that needs one
MAX_DEGREE = 5  # of a product whose gains are worked out; each is one more product, with gains of its own
MAX_GOAL_SUMS = 1000
MAX_PRECONDITION_SUMS = 4


@frozen
class Step:
    """How a rule leads to a fact. One application gains at most `most`, which is infinite for a literal."""

    fact: int
    most: Bound = inf
    gain: Polynomial | None = None
    """What it gains in a state, if that varies."""


Steps = dict[tuple[int, ...], list[Step]]
"""Those of one operator, by what they need besides its preconditions."""


@frozen
class Rule:
    """Once its `needs` are reached, the operator `owner` can take these steps. A free rule has the last owner."""

    owner: int
    needs: tuple[int, ...]
    steps: tuple[Step, ...]


class Subgoals:
    """The `rules` of a task, over facts. After `TRUE` and `GOAL`, a fact is a literal or an inequality."""

    @collector_paused()
    def __init__(self, task: NumericTask, is_bound: bool) -> None:
        self._task, self._bounds = task, Bounds(task)
        self.literals: dict[int, int] = {}
        self.inequalities: dict[Inequality, int] = {}
        self.rules: list[Rule] = []
        goals = self._facts(task.goal, MAX_GOAL_SUMS)
        max_sums = MAX_PRECONDITION_SUMS if is_bound else 0
        self.preconditions = [self._facts(one.preconditions, max_sums) for one in task.operators]
        guards = [effect.conditions for one in task.operators for effect in one.conditional_effects]
        guards += [amount.conditions for one in task.operators for _, amount in one.updates]
        for literals in guards:
            self._facts(literals)
        self._add_axioms()
        self._add_effects()
        self._add_updates()
        self.rules.append(Rule(len(task.operators), goals, (Step(GOAL),)))

    @property
    def fact_count(self) -> int:
        return 2 + len(self.literals) + len(self.inequalities)

    def _add_axioms(self) -> None:
        task = self._task
        free = [(axiom.body, 2 * axiom.head) for axiom in task.axioms]
        free += negation_rules(task, set(self.literals).union(*[body for body, _ in free]))
        # The negation of a helper without axioms is no free gift: an operator, or a number, decides it.
        heads = {axiom.head for axiom in task.axioms}
        for body, head in free:
            if head >> 1 in heads or head >> 1 < task.first_helper or head >= 2 * len(task.atoms):
                self.rules.append(Rule(len(task.operators), self._facts(body), (Step(self._fact(head)),)))

    def _add_effects(self) -> None:
        for owner, operator in enumerate(self._task.operators):
            for effect in operator.effects:
                steps = [Step(self.literals[each]) for each in effect_literals(effect) if each in self.literals]
                self._add_rule(owner, self._facts(effect.conditions), steps)

    def _add_updates(self) -> None:
        """Each round finds the steps to the inequalities that the round before has added."""
        done, anywhere = 0, self._bounds.region()
        for depth in range(GAIN_DEPTH + 1):
            fresh, done = list(self.inequalities.items())[done:], len(self.inequalities)
            # Thresholds on one variable are many, and have the same gains.
            thresholds: dict[Polynomial, list[int]] = {}
            for inequality, fact in fresh:
                if anywhere.highest(inequality.polynomial) >= 0:
                    thresholds.setdefault(_varying(inequality.polynomial), []).append(fact)
            sides, readers = list(thresholds.items()), dict[int, list[int]]()
            for place, (side, _) in enumerate(sides):
                for number in side.variables:
                    readers.setdefault(number, []).append(place)
            alike: dict[tuple[tuple[int, ...], tuple[Update, ...]], Steps] = {}  # as are the moves over equal distances
            for owner, operator in enumerate(self._task.operators):
                if places := sorted({place for number, _ in operator.updates for place in readers.get(number, ())}):
                    numeric = self._bounds.comparing(operator.preconditions), operator.updates
                    if numeric not in alike:
                        alike[numeric] = self._gains(operator, [sides[place] for place in places], depth < GAIN_DEPTH)
                    for needs, steps in alike[numeric].items():
                        self._add_rule(owner, needs, steps)

    def _gains(self, operator: NumericOperator, touched: list[tuple[Polynomial, list[int]]], ask: bool) -> Steps:
        region, changes = self._bounds.region(operator.preconditions), by_variable(operator.updates)
        ways: dict[Polynomial, list[tuple[tuple[int, ...], Bound, Polynomial | None]]] = {}
        steps: Steps = {}
        for side, facts in touched:
            budget.tick()
            part = side.part_with(changes)
            if part not in ways:
                ways[part] = list(self._ways(part, changes, region, ask))
            for needs, most, gain in ways[part]:
                steps.setdefault(needs, []).extend([Step(fact, most, gain) for fact in facts])
        return steps

    def _ways(
        self, part: Polynomial, changes: dict[int, list[Amount]], region: Region, ask: bool
    ) -> Iterator[tuple[tuple[int, ...], Bound, Polynomial | None]]:
        """The ways in which some changes can raise `part`: what more each needs, its largest gain, and its gain."""
        if part.degree > MAX_DEGREE or (parts := gains(part, changes)) is None:
            yield (), inf, None
            return
        ranges = [region.range_of(gain) for gain in parts]
        most = sum(max(high, 0) for _, high in ranges)
        for gain, (low, high) in zip(parts, ranges, strict=True):
            if high > 0:
                needs, varies = self._facts(gain.conditions), not gain.dividend.is_constant and gain.divisor == ONE
                if varies and ask and low <= 0:
                    needs += (self._fact_of(self._task.inequality(gain.dividend, strict=True)),)
                yield needs, most, gain.dividend if varies else None

    def _add_rule(self, owner: int, more: tuple[int, ...], steps: Sequence[Step]) -> None:
        budget.tick()
        needs = tuple(dict.fromkeys(self.preconditions[owner] + more))
        if useful := tuple([step for step in steps if step.fact not in needs]):
            self.rules.append(Rule(owner, needs, useful))

    def _facts(self, literals: Iterable[int], max_sums: int = 0) -> tuple[int, ...]:
        budget.tick()
        facts = [self._fact(literal) for literal in literals]
        if max_sums:
            compared = [self._bounds.inequalities[literal] for literal in self._bounds.comparing(literals)]
            facts += map(self._fact_of, sums(self._task, compared, max_sums))
        return tuple(dict.fromkeys(facts))

    def _fact(self, literal: int) -> int:
        if literal in self._bounds.inequalities:
            return self._fact_of(self._bounds.inequalities[literal])
        return self.literals.setdefault(literal, self.fact_count)

    def _fact_of(self, inequality: Inequality) -> int:
        return self.inequalities.setdefault(inequality, self.fact_count)


def sums(task: NumericTask, given: Sequence[Inequality], limit: int) -> list[Inequality]:
    """Fourier and Motzkin's elimination, breadth first. Of those that differ in their constant, the first stays."""
    linear = [each.polynomial for each in given if each.polynomial.is_linear]
    if len(linear) < 2:
        return []
    partners: dict[tuple[Monomial, bool], list[tuple[Polynomial, Number]]] = {}
    for polynomial in linear:
        for factors, own in polynomial.terms:
            partners.setdefault((factors, own > 0), []).append((polynomial, max(own, -own)))
    seen, found, tries = {_varying(each) for each in linear}, list[Inequality](), 8 * limit
    for polynomial in linear:  # which grows
        for factors, own in _varying(polynomial).terms:
            for partner, size in partners.get((factors, own < 0), ()):
                if len(found) == limit or (tries := tries - 1) < 0:
                    return found
                budget.tick()
                both = task.inequality(polynomial.times(size) + partner.times(max(own, -own)), strict=False)
                varying = _varying(both.polynomial)
                if varying not in seen and 0 < len(varying.terms) <= len(polynomial.variables):
                    seen.add(varying)
                    found.append(both)
                    linear.append(both.polynomial)
    return found


def _varying(polynomial: Polynomial) -> Polynomial:
    return polynomial - constant(polynomial.constant)
