"""Structural symmetries: permutations of the atoms that map the operators, the axioms and the goal to themselves.

They need not keep the start (Domshlak, Katz and Shleyfman 2012). So that the image of a reachable state can still
be packed and looked up, they must keep the invariants and the mutexes. Candidates come from colour refinement on a
graph of the task (Pochter, Zohar and Rosenschein 2011), and each is then tested on the task itself. The search
does not backtrack, so it may miss a symmetry, which only costs time.
"""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from plansearch.engine.limits import budget

from ..collector import collector_paused
from ..spaces.lists import Lists
from ..spaces.orbits import Symmetry
from ..task.ground import Task
from .partition import ROLES, Partition
from .structure import Structure

NEEDED, FORBIDDEN, ADDED, DELETED, NESTED = range(5)
USES = 4  # a use of an atom is `USES * atom + role`
MAX_ENTRIES = 20_000_000  # of all permutations together
Uses = tuple[int, ...]


class Record(NamedTuple):
    """An operator, an axiom, an invariant or the goal. A symmetry maps each to one of the same colour."""

    colour: Hashable
    uses: Uses
    effects: tuple[Uses, ...] = ()


class Level(NamedTuple):
    """A step on the first way down: the partition before it, the atom that it isolated, and what came of that."""

    cells: int
    singletons: int
    cell: int
    atom: int
    trace: int


@collector_paused()
def find_symmetries(structure: Structure, work: int) -> list[Symmetry]:
    """Generators of a group of symmetries: those found within so much work."""
    return list(SymmetrySearch(structure).generators(work))


class SymmetrySearch:
    """Isolates atom after atom until all differ. Then, from the last step back, tries each other atom in its place.

    Atoms are taken in the order of their names. Interchangeable objects then give the swaps of neighbours, with
    which an `OrbitSpace` sorts them.
    """

    def __init__(self, structure: Structure) -> None:
        self._task, self._pairs = structure.task, structure.pairs
        self._records = _records(structure)
        self._numbers = {record: number for number, record in enumerate(self._records)}
        self._edges, colours = _graph(self._task, self._records)
        self._partition = Partition(self._edges, colours)
        self._name = self._task.atoms.__getitem__
        self._atom_count = len(self._task.atoms)
        self._levels: list[Level] = []
        self._atom_in: dict[int, int] = {}  # by cell, at the end of the first way down

    def generators(self, work: int) -> Iterator[Symmetry]:
        partition = self._partition
        limit, room = partition.work + work, MAX_ENTRIES
        for atom in sorted(range(self._atom_count), key=self._name):
            if partition.sizes[cell := partition.cell_of[atom]] > 1:
                before = partition.count, partition.singletons.size
                self._levels.append(Level(*before, cell, atom, partition.isolate(atom)))
        self._atom_in = {partition.cell_of[atom]: atom for atom in range(self._atom_count)}
        orbits = [{atom} for atom in range(self._atom_count)]
        for depth, level in reversed(list(enumerate(self._levels))):
            partition.undo(level.cells, level.singletons)
            tried = [level.atom]
            for atom in sorted(partition.members(level.cell), key=self._name):
                if partition.work > limit or room < 0:
                    return
                if orbits[atom].isdisjoint(tried):
                    tried.append(atom)
                    symmetry = self._descend(depth, atom)
                    partition.undo(level.cells, level.singletons)
                    if symmetry is not None:
                        _merge(orbits, symmetry.atoms)
                        room -= len(symmetry.atoms) + len(symmetry.operators)
                        yield symmetry

    def _descend(self, depth: int, atom: int) -> Symmetry | None:
        """Isolate `atom` at this level, and go on as the first way did, until the two differ by a symmetry."""
        partition, images = self._partition, dict[int, int]()
        for index, level in enumerate(self._levels[depth:]):
            if index:
                atom = min(partition.members(level.cell), key=self._name)
            if partition.isolate(atom) != level.trace:
                return None
            known = len(images)
            for cell in partition.singletons.to_array()[level.singletons :]:
                if cell in self._atom_in and self._atom_in[cell] != partition.first(cell):
                    images[self._atom_in[cell]] = partition.first(cell)
            partition.work += 5000 + 100 * (partition.singletons.size - level.singletons + len(images))
            if len(images) > known and images.keys() == set(images.values()) and (symmetry := self._test(images)):
                return symmetry
        return None

    def _test(self, images: dict[int, int]) -> Symmetry | None:
        """The symmetry that moves just these atoms, if there is one."""
        if any((atom < self._task.first_derived) != (images[atom] < self._task.first_derived) for atom in images):
            return None
        moved = {USES * atom + role: USES * image + role for atom, image in images.items() for role in range(USES)}

        def mapped(uses: Uses) -> Uses:
            return tuple(sorted(map(moved.get, uses, uses)))

        budget.charge(4 * (len(self._task.operators) + self._atom_count))
        operators = array("i", range(len(self._task.operators)))
        for number in self._users(images):
            budget.tick()
            self._partition.work += 2500
            colour, uses, effects = self._records[number]
            image = self._numbers.get((colour, mapped(uses), tuple(sorted(map(mapped, effects)))))  # type: ignore[call-overload]
            if image is None:
                return None
            if number < len(operators):
                operators[number] = image
        atoms = array("i", [images.get(atom, atom) for atom in range(self._atom_count)])
        self._partition.work += 20 * len(operators) + (100 + 8 * len(images)) * len(atoms)
        return Symmetry(atoms, operators) if self._pairs is None or self._pairs.is_kept_by(atoms) else None

    def _users(self, atoms: dict[int, int]) -> set[int]:
        """The records that use any of the atoms."""
        vertices = {edge // ROLES for atom in atoms for edge in self._edges.row(atom)}
        end = self._atom_count + len(self._records)
        owners = [vertex if vertex < end else self._edges.row(vertex)[0] // ROLES for vertex in vertices]
        return {owner - self._atom_count for owner in owners}


def _uses(literals: Sequence[int], adds: Sequence[int] = (), deletes: Sequence[int] = ()) -> Uses:
    budget.tick()
    needs = [USES * (literal >> 1) + (FORBIDDEN if literal & 1 else NEEDED) for literal in literals]
    return tuple(sorted(needs + [USES * atom + ADDED for atom in adds] + [USES * atom + DELETED for atom in deletes]))


def _records(structure: Structure) -> list[Record]:
    """The operators come first. Equal ones are told apart by a count, so that they too are mapped one to one."""
    task, records = structure.task, []
    twins: dict[Hashable, int] = defaultdict(int)
    for one in task.operators:
        effects = tuple(sorted([_uses(each.conditions, each.adds, each.deletes) for each in one.conditional_effects]))
        uses = _uses(one.preconditions, one.adds, one.deletes)
        twins[one.cost, uses, effects] += 1
        records.append(Record((one.cost, twins[one.cost, uses, effects]), uses, effects))
    records += dict.fromkeys(Record("axiom", _uses(axiom.body, [axiom.head])) for axiom in task.axioms)
    records += [Record("exactly one" if full else "at most one", _uses((), atoms)) for atoms, full in structure.groups]
    return [*records, Record("goal", _uses(task.goal))]


def _graph(task: Task, records: list[Record]) -> tuple[Lists, list[list[int]]]:
    """The edges and the colours. The vertices are the atoms, the records, and last the conditional effects."""
    edges: list[list[int]] = [[] for _ in range(len(task.atoms) + len(records))]
    colours: dict[Hashable, list[int]] = defaultdict(list)
    for atom in range(len(task.atoms)):
        colours["basic" if atom < task.first_derived else "derived"].append(atom)

    def link(vertex: int, uses: Uses) -> None:
        budget.tick()
        for use in uses:
            edges[vertex].append(ROLES * (use // USES) + use % USES)
            edges[use // USES].append(ROLES * vertex + use % USES)

    for vertex, (colour, uses, effects) in enumerate(records, len(task.atoms)):
        colours[colour].append(vertex)
        link(vertex, uses)
        for effect in effects:
            colours["effect"].append(len(edges))
            edges[vertex].append(ROLES * len(edges) + NESTED)
            edges.append([ROLES * vertex + NESTED])
            link(len(edges) - 1, effect)
    return Lists(edges), list(colours.values())


def _merge(orbits: list[set[int]], images: Sequence[int]) -> None:
    for atom, image in enumerate(images):
        if orbits[atom] is not orbits[image]:
            smaller, larger = sorted([orbits[atom], orbits[image]], key=len)
            larger |= smaller
            for member in smaller:
                orbits[member] = larger
