"""What the simplification of a task took for granted about its start."""

from collections.abc import Iterable

from ..pddl.atoms import Atom
from ..spaces.pairs import Pairs
from ..task.ground import Task
from ..task.literals import initial_literals


class Assumptions:
    """Each simplifying step records here which atoms it took for constant, or which pairs for impossible.

    Both are fixed points: no operator leads out of the states that agree with them. So the simplified task serves
    any start that agrees, whether or not the first start can reach it.
    """

    def __init__(self, task: Task) -> None:
        self.task = task  # before it was simplified
        self._start = frozenset([task.atoms[atom] for atom in task.initial])
        self._constants: set[Atom] = set()
        self._pairs: list[tuple[dict[Atom, int], list[int], Pairs]] = []

    def add_constants(self, atoms: Iterable[Atom]) -> None:
        self._constants.update(atoms)

    def add_pairs(self, task: Task, pairs: Pairs) -> None:
        """`pairs` are those that may hold in `task`, from its start on."""
        self._pairs.append(({atom: number for number, atom in enumerate(task.atoms)}, initial_literals(task), pairs))

    def hold_for(self, task: Task) -> bool:
        """Whether `task` differs from the first one only in a start that agrees."""
        if task.operators is not self.task.operators or (task.atoms, task.goal) != (self.task.atoms, self.task.goal):
            return False
        changed = self._start.symmetric_difference([task.atoms[atom] for atom in task.initial])
        if not changed.isdisjoint(self._constants):
            return False
        for numbers, first, pairs in self._pairs:
            flipped, literals = [numbers[atom] for atom in changed if atom in numbers], list(first)
            for atom in flipped:
                literals[atom] ^= 1
            state = tuple(literals)
            if not all(pairs.goes_with(state[atom], state) for atom in flipped):
                return False
        return True
