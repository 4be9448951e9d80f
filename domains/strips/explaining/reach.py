"""What a ground task proves can never hold, in the terms of the lifted model."""

from collections.abc import Iterator
from itertools import islice, product

from plansearch.engine.limits import budget

from ..pddl.atoms import Atom
from ..pddl.lifted import EQUALS, And, Condition, Exists, Forall, Imply, LiftedProblem, Literal, Not, Or
from ..simplifying.propagation import reachable
from ..spaces.pairs import Pairs
from ..task.ground import Operator, Task
from .formulas import Binding, changing_predicates, substitute

MAX_INSTANCES = 5000  # of a quantifier; past this, an `exists` is taken to be possible


class Reach:
    """The literals that can be reached if deletes are ignored or, given the `pairs` of h², if mutexes are heeded.

    "Possible" only means "not proved impossible". The task must be whole and not simplified.
    """

    def __init__(self, task: Task, problem: LiftedProblem, pairs: Pairs | None = None) -> None:
        self.problem, self.changing = problem, changing_predicates(problem.domain)
        self._task, self._pairs = task, pairs
        self._numbers = {atom: 2 * number for number, atom in enumerate(task.atoms[: task.first_helper])}
        literals = range(2 * len(task.atoms))
        self._reached = reachable(task) if pairs is None else bytes([pairs.has(one, one) for one in literals])

    def atoms(self) -> list[Atom]:
        """Those that may come to hold."""
        changing = [atom for atom, number in self._numbers.items() if self._reached[number]]
        return sorted(self._task.static_facts) + changing

    def is_possible(self, literal: Literal) -> bool:
        atom = literal.atom
        if atom in self._numbers:
            return bool(self._reached[self._numbers[atom] + literal.negated])
        return (atom[1] == atom[2] if atom[0] == EQUALS else atom in self._task.static_facts) != literal.negated

    def may_apply(self, operator: Operator) -> bool:
        needs = operator.preconditions
        if self._pairs is None:
            return all(self._reached[need] for need in needs)
        return all(self._pairs.goes_with(need, needs) for need in needs)

    def are_mutex(self, one: Literal, other: Literal) -> bool:
        """Whether the two, each of which is possible, are proved never to hold together."""
        if self._pairs is None or one.atom not in self._numbers or other.atom not in self._numbers:
            return False
        return not self._pairs.has(self._numbers[one.atom] + one.negated, self._numbers[other.atom] + other.negated)

    def clashes_with_start(self, atom: Atom) -> bool:
        """Whether the atom can come to hold, but never along with some initial fact."""
        number = self._numbers.get(atom)
        if self._pairs is None or number is None or not self._reached[number]:
            return False
        return not self._pairs.goes_with(number, tuple([2 * fact for fact in self._task.initial]))

    def obstacles(self, condition: Condition, binding: Binding, negated: bool = False) -> list[Literal]:
        """Impossible literals that keep the condition, or its negation, from holding. Empty if it may hold.

        Where there are alternatives, these are the obstacles of the one that comes closest.
        """
        budget.tick()
        match condition:
            case Literal(atom):
                literal = Literal(substitute(atom, binding), condition.negated != negated)
                return [] if self.is_possible(literal) else [literal]
            case Not(body):
                return self.obstacles(body, binding, not negated)
            case Imply(premise, conclusion):
                return self.obstacles(Or((Not(premise), conclusion)), binding, negated)
            case And(parts) | Or(parts):
                found = [self.obstacles(part, binding, negated) for part in parts]
            case Exists(_, body) | Forall(_, body):
                found = [self.obstacles(body, inner, negated) for inner in self._instances(condition, binding)]
            case _:
                return []
        if isinstance(condition, And | Forall) != negated:
            return list(dict.fromkeys([obstacle for part in found for obstacle in part]))
        return min(found, key=self._hardness) if 0 < len(found) < MAX_INSTANCES else []

    def _hardness(self, obstacles: list[Literal]) -> tuple[int, int]:
        return sum(obstacle.atom[0] not in self.changing for obstacle in obstacles), len(obstacles)

    def _instances(self, quantifier: Exists | Forall, outer: Binding) -> Iterator[Binding]:
        names = [parameter.name for parameter in quantifier.parameters]
        ranges = [self.problem.objects_of(parameter.types) for parameter in quantifier.parameters]
        for objects in islice(product(*ranges), MAX_INSTANCES):
            yield {**outer, **dict(zip(names, objects, strict=True))}
