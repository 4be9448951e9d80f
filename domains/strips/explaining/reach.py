"""What a ground task proves can never hold, in the terms of the lifted model."""

from collections.abc import Callable, Sequence
from itertools import combinations, islice

from attrs import evolve

from plansearch.engine.limits import budget

from ..pddl.atoms import Atom
from ..pddl.lifted import EQUALS, And, Comparison, Condition, Forall, Junction, Leaf, LiftedProblem, Literal, Quantifier
from ..pddl.rewriting import Binding, bindings, instance
from ..simplifying.mutexes import reachable_pairs
from ..simplifying.propagation import reachable
from ..spaces.pairs import Pairs
from ..task.ground import Operator, Task
from ..task.invariants import find_groups
from ..task.numeric.ground import NumericTask
from .durations import with_merged_actions
from .numbers import Numbers, without_numbers

MAX_INSTANCES = 5000  # of a quantifier; past this, an `exists` is taken to be possible

Rank = Callable[[list[Leaf]], tuple[int, ...]]


class Reach:
    """The literals that can be reached if deletes are ignored.

    "Possible" only means "not proved impossible". The task must be whole and not simplified.
    """

    def __init__(self, task: Task, problem: LiftedProblem) -> None:
        self.problem, self._changing = problem, problem.domain.changing_predicates()
        self.numbers = Numbers(task, problem)
        # Without its comparison, a conditional delete would pass for a certain one.
        self._deletes_are_known = not (isinstance(task, NumericTask) and (task.has_conditional_effects or task.axioms))
        self.task = task = without_numbers(task)
        self._pairs: Pairs | None = None
        self._numbers = {atom: 2 * number for number, atom in enumerate(task.atoms[: task.first_helper])}
        self._reached: Sequence[int] = reachable(task)

    def heed_mutexes(self) -> None:
        """Rule out more by the mutexes of h², where they can be had."""
        if self._deletes_are_known and (found := reachable_pairs(_without_helpers(self.task))):
            self._pairs = pairs = found[0]
            self._reached = bytes([pairs.has(one, one) for one in range(2 * self.task.first_helper)])

    def atoms(self) -> list[Atom]:
        """Those that may come to hold."""
        changing = [atom for atom, number in self._numbers.items() if self._reached[number]]
        return sorted(self.task.static_facts) + changing

    def is_possible(self, literal: Leaf) -> bool:
        if isinstance(literal, Comparison):
            return self.numbers.allows(literal)
        atom = literal.atom
        if atom in self._numbers:
            return bool(self._reached[self._numbers[atom] + literal.negated])
        return (atom[1] == atom[2] if atom[0] == EQUALS else atom in self.task.static_facts) != literal.negated

    def may_apply(self, operator: Operator) -> bool:
        """For an operator of `task`."""
        needs = operator.preconditions
        if self._pairs is None:
            return all(self._reached[need] for need in needs)
        return all(self._pairs.goes_with(need, needs) for need in needs)

    def are_mutex(self, one: Literal, other: Literal) -> bool:
        """Whether the two, each of which is possible, are proved never to hold together."""
        if self._pairs is None or one.atom not in self._numbers or other.atom not in self._numbers:
            return one.atom == other.atom and one.negated != other.negated
        return not self._pairs.has(self._numbers[one.atom] + one.negated, self._numbers[other.atom] + other.negated)

    def mutex_pair(self, literals: Sequence[Literal]) -> list[Literal]:
        """The first two that are mutex, if any are."""
        for one, other in combinations(literals, 2):
            budget.tick()
            if self.are_mutex(one, other):
                return [one, other]
        return []

    def has_rival_at_start(self, atom: Atom) -> bool:
        """Whether this initial fact and another of its predicate break an invariant that would hold without it."""
        if atom not in self._numbers:
            return False
        number = self._numbers[atom] // 2
        others = [fact for fact in self.task.initial if fact != number]
        groups = find_groups(evolve(self.task, initial=tuple(others)))
        rivals = {fact for fact in others if self.task.atoms[fact][0] == atom[0]}
        return any(number in group.atoms and not rivals.isdisjoint(group.atoms) for group in groups)

    def obstacles(self, condition: Condition, binding: Binding, rank: Rank | None = None) -> list[Leaf]:
        """What is impossible, and keeps a condition in normal form from holding. Empty if it may hold.

        Where there are alternatives, these are the obstacles of the one with the least `rank`, or else `hardness`.
        """
        budget.tick()
        if isinstance(condition, Leaf):
            return [] if self.is_possible(leaf := instance(condition, binding)) else [leaf]
        if isinstance(condition, Quantifier):
            choices = islice(bindings(condition.parameters, self.problem.objects_of, binding), MAX_INSTANCES)
            found = [self.obstacles(condition.body, inner, rank) for inner in choices]
        else:
            assert isinstance(condition, Junction)
            found = [self.obstacles(part, binding, rank) for part in condition.parts]
        if isinstance(condition, And | Forall):
            return list(dict.fromkeys([obstacle for part in found for obstacle in part]))
        return min(found, key=rank or self.hardness) if 0 < len(found) < MAX_INSTANCES else []

    def hardness(self, obstacles: list[Leaf]) -> tuple[int, int]:
        """How many of them are static facts, and how many there are."""
        return sum(isinstance(one, Literal) and one.atom[0] not in self._changing for one in obstacles), len(obstacles)


class TimedReach(Reach):
    """The basic atoms that can be reached however durative actions overlap. All else that can change is possible.

    Its `task` is that of the `relaxed` problem, with a step for each start and each end. Its `problem` has them merged.
    """

    def __init__(self, task: Task, problem: LiftedProblem) -> None:
        super().__init__(without_numbers(task), with_merged_actions(problem))
        self._deletes_are_known = False
        self._derived = problem.domain.derived

    def is_possible(self, literal: Leaf) -> bool:
        unknown = self._changing if literal.negated else self._derived
        return (isinstance(literal, Literal) and literal.atom[0] in unknown) or super().is_possible(literal)


def _without_helpers(task: Task) -> Task:
    """Where there are no axioms, helper atoms are only what comparisons have left behind."""
    return task if task.axioms else evolve(task, atoms=task.atoms[: task.first_helper])
