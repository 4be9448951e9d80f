"""Progression states: how they are packed into words, and unpacked with their derived atoms."""

from array import array
from collections.abc import Sequence

from plansearch.engine.containers.store import StateStore
from plansearch.engine.containers.vector import IntVector, filled, ints

from ..task.ground import Task
from .lists import Lists

NONE = -1


class Layout:
    """Where each basic atom lies in a packed state.

    Of the atoms in one of the `groups`, at most one ever holds, so they share a field, whose value is that
    atom's place in the group (Helmert 2009). A group begins with `NONE` unless an operator that deletes one of
    its atoms always adds another. Any other atom has a field `[NONE, atom]`, of one bit.
    An atom holds if `words[word[atom]] & mask[atom] == code[atom]`.
    """

    def __init__(self, atom_count: int, groups: Sequence[Sequence[int]] = ()) -> None:
        grouped = {atom for group in groups for atom in group}
        singles = [[NONE, atom] for atom in range(atom_count) if atom not in grouped]
        fields = [*sorted(groups, key=len, reverse=True), *singles]
        self.fields = Lists(fields)
        self.shift = ints(len(fields))
        self.word, self.mask, self.code = ints(atom_count), filled("Q", atom_count), filled("Q", atom_count)
        used, roomy = [0], 0
        for field, atoms in enumerate(fields):
            bits = (len(atoms) - 1).bit_length()
            while used[roomy] == 64 and roomy + 1 < len(used):
                roomy += 1
            word = roomy
            while word < len(used) and used[word] + bits > 64:
                word += 1
            if word == len(used):
                used.append(0)
            self._place(field, atoms, word, used[word], bits)
            used[word] += bits
        self.width = len(used)

    def _place(self, field: int, atoms: Sequence[int], word: int, shift: int, bits: int) -> None:
        self.shift[field] = shift
        for value, atom in enumerate(atoms):
            if atom != NONE:
                self.word[atom], self.mask[atom], self.code[atom] = word, (1 << bits) - 1 << shift, value << shift


class Valuation:
    """One state at a time, unpacked: its true `atoms`, and for each literal whether it `holds`."""

    def __init__(self, task: Task, layout: Layout, store: StateStore) -> None:
        self.atoms = IntVector()
        self.atoms.resize(len(task.atoms))
        self.atoms.size = 0
        self.holds = array("B", [0, 1]) * len(task.atoms)
        self._layout, self._store = layout, store
        self._words = filled("Q", layout.width)
        self._is_loaded = False
        self._heads = array("i", [axiom.head for axiom in task.axioms])
        self._bodies = Lists([axiom.body for axiom in task.axioms])
        self._readers = self._bodies.inverse(2 * len(task.atoms))
        ends = {axiom.stratum: number for number, axiom in enumerate(task.axioms, 1)}
        self._strata = array("i", [0, *ends.values()])
        self._missing = ints(len(task.axioms))

    def load(self, state: int) -> None:
        """Unpack `state`, unless it is the one at hand."""
        for index in range(self._layout.width):
            bits = self._store.words.items[state * self._store.width + index]
            if bits != self._words[index]:
                self._words[index] = bits
                self._is_loaded = False
        if not self._is_loaded:
            self._unpack()
            for stratum in range(len(self._strata) - 1):
                self._derive(self._strata[stratum], self._strata[stratum + 1])
            self._is_loaded = True

    def satisfies(self, sets: Lists, row: int) -> bool:
        """Whether all the literals in a row of `sets` hold."""
        index = sets.starts[row]
        while index < sets.starts[row + 1] and self.holds[sets.items[index]]:
            index += 1
        return index == sets.starts[row + 1]

    def _unpack(self) -> None:
        for index in range(self.atoms.size):
            atom = self.atoms.items[index]
            self.holds[2 * atom], self.holds[2 * atom + 1] = 0, 1
        self.atoms.size = 0
        layout = self._layout
        for field in range(layout.fields.size):
            last = layout.fields.items[layout.fields.starts[field + 1] - 1]
            value = (self._words[layout.word[last]] & layout.mask[last]) >> layout.shift[field]
            atom = layout.fields.items[layout.fields.starts[field] + value]
            if atom >= 0:
                self._make_true(atom)

    def _derive(self, first: int, end: int) -> None:
        """Run the axioms of one stratum to their fixed point. The new atoms serve as the queue."""
        for axiom in range(first, end):
            self._missing[axiom] = 0
            for index in range(self._bodies.starts[axiom], self._bodies.starts[axiom + 1]):
                self._missing[axiom] += not self.holds[self._bodies.items[index]]
        done = self.atoms.size
        for axiom in range(first, end):
            self._fire_if_ready(axiom)
        while done < self.atoms.size:
            literal = 2 * self.atoms.items[done]
            done += 1
            for index in range(self._readers.starts[literal], self._readers.starts[literal + 1]):
                axiom = self._readers.items[index]
                if axiom < end:
                    self._missing[axiom] -= 1
                    self._fire_if_ready(axiom)

    def _fire_if_ready(self, axiom: int) -> None:
        if self._missing[axiom] == 0 and not self.holds[2 * self._heads[axiom]]:
            self._make_true(self._heads[axiom])

    def _make_true(self, atom: int) -> None:
        self.holds[2 * atom], self.holds[2 * atom + 1] = 1, 0
        self.atoms.items[self.atoms.size] = atom
        self.atoms.size += 1
