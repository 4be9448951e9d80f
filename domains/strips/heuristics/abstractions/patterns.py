"""Which patterns are worth a projection."""

from collections.abc import Iterator

from plansearch.engine.limits import budget

from ...task.variables import Variables

Pattern = tuple[int, ...]


class Patterns:
    """The interesting patterns (Pommerening, Röger and Helmert 2013), smallest first, made as they are asked for.

    A pattern grows by a variable on which a change of one of its own depends, or by a goal variable that an
    operator links with it. Any other variable could add nothing that a sum of smaller patterns does not have.
    """

    def __init__(self, variables: Variables) -> None:
        goals = set(variables.goal_variables)
        self._neighbours: list[set[int]] = [set() for _ in variables.sizes]
        shapes = zip(map(tuple, variables.preconditions), map(tuple, variables.effects), strict=True)
        for read, changed in set(shapes):
            budget.tick()
            changed_goals = goals.intersection(changed)
            for variable in changed:
                self._neighbours[variable].update(read, changed_goals)
            for variable in read if changed_goals else ():
                self._neighbours[variable].update(changed_goals)
        self._known: list[Pattern] = [(variable,) for variable in variables.goal_variables]
        self._seen = set(self._known)
        self._grown = 0
        self.work = 0

    def __iter__(self) -> Iterator[Pattern]:
        index = 0
        while index < len(self._known) or self._grown < len(self._known):
            if index < len(self._known):
                yield self._known[index]
                index += 1
            else:
                self._grow(self._known[self._grown])
                self._grown += 1

    def _grow(self, pattern: Pattern) -> None:
        budget.tick()
        for variable in sorted(set[int]().union(*map(self._neighbours.__getitem__, pattern)).difference(pattern)):
            self.work += 600
            larger = tuple(sorted([*pattern, variable]))
            if larger not in self._seen:
                self._seen.add(larger)
                self._known.append(larger)
