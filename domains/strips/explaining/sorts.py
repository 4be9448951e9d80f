"""Which objects a model means where it has no types, or types that are too wide."""

from collections import defaultdict

from plansearch.engine.limits import budget

from ..pddl.lifted import Action, LiftedProblem, literals_in
from ..pddl.rewriting import needs_of

Place = tuple[str, int]
"""A predicate and the position of one of its arguments, from 1."""


class Sorts:
    """The objects that parameters stand for, and those that the places of predicates are meant for."""

    def __init__(self, problem: LiftedProblem) -> None:
        self._problem = problem
        self._typed: dict[tuple[str, ...], frozenset[str]] = {}
        self._changing = problem.domain.changing_predicates()
        self._stated: dict[Place, set[str]] = defaultdict(set)
        for atom in (*problem.initial, *[literal.atom for literal in literals_in(problem.goal)]):
            for position, name in enumerate(atom[1:], 1):
                self._stated[atom[0], position].add(name)
        self._used: dict[Place, set[str]] = defaultdict(set)
        anything = frozenset(problem.objects)
        for action in problem.domain.actions:
            budget.tick()
            ranges = self.of_parameters(action)
            for literal in (*literals_in(action.precondition), *action.literals):
                for position, term in enumerate(literal.atom[1:], 1):
                    self._used[literal.atom[0], position] |= ranges.get(term, anything if term[0] == "?" else {term})

    def of_parameters(self, action: Action) -> dict[str, frozenset[str]]:
        """For each parameter, the objects of its type that preconditions such as `(truck ?t)` admit."""
        ranges = {parameter.name: self._of_types(parameter.types) for parameter in action.parameters}
        for need in needs_of(action.precondition):
            if not need.negated and self._is_sort(need.atom[0]) and (term := need.atom[1]) in ranges:
                ranges[term] = ranges[term] & self._stated[need.atom[0], 1] or ranges[term]
        return ranges

    def of_place(self, predicate: str, position: int) -> frozenset[str]:
        """The objects that fit a place. Only its declaration limits a predicate that itself names a sort."""
        declared = self._of_types(self._problem.domain.predicates[predicate][position - 1].types)
        if self._is_sort(predicate):
            return declared
        return declared & (self._used[predicate, position] | self._stated[predicate, position]) or declared

    def admits(self, predicate: str, position: int, types: tuple[str, ...]) -> bool:
        """Whether the reader would accept a parameter of these types in this place."""
        wanted = self._problem.domain.predicates[predicate][position - 1].types
        return all(not self._problem.domain.types.get(name, frozenset()).isdisjoint(wanted) for name in types)

    def _is_sort(self, predicate: str) -> bool:
        return predicate not in self._changing and len(self._problem.domain.predicates.get(predicate, ())) == 1

    def _of_types(self, types: tuple[str, ...]) -> frozenset[str]:
        if types not in self._typed:
            self._typed[types] = frozenset(self._problem.objects_of(types))
        return self._typed[types]
