"""Invariants: groups of atoms of which at most one holds in any reachable state (Helmert 2009).

Candidates are lifted, as in the paper: "for each x, at most one of (at x *) and (in x *)". One that fails because
an operator adds an atom without deleting another is tried again with a predicate that this operator deletes.
But each instance is proved on the ground operators, so it stands or falls alone, whatever formulas made them.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import combinations, permutations
from typing import NamedTuple

from plansearch.engine.limits import budget

from .ground import Operator, Task

NONE = -1
MAX_COUNTED = 2  # arguments of a predicate that may vary within a group
MAX_PARAMETERS = 4
CHECKS = 30_000  # the search may look at so many operators,
CHECKS_PER_OPERATOR = 8  # and so many more for each that the task has

Part = tuple[str, tuple[int, ...]]
"""A predicate, and the places of the candidate's parameters among its arguments."""
Candidate = tuple[Part, ...]
Instance = tuple[str, ...]


class Group(NamedTuple):
    """Atoms of which at most one holds; exactly one if the group `is_full`."""

    atoms: tuple[int, ...]
    is_full: bool


class Change(NamedTuple):
    """An effect with all that is sure when it fires: the literals that held, and the atoms that are deleted."""

    literals: tuple[int, ...]
    adds: tuple[int, ...]
    deletes: tuple[int, ...]


def find_groups(task: Task) -> list[Group]:
    """The groups that a bounded search finds. They may overlap."""
    return Synthesis(task).groups()


class Synthesis:
    """The search for the groups of one task."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._changes = [_changes(operator) for operator in task.operators]
        self._atoms: dict[str, list[int]] = defaultdict(list)
        for atom in range(task.first_derived):
            self._atoms[task.atoms[atom][0]].append(atom)
        self._adders: dict[str, dict[int, None]] = defaultdict(dict)
        self._deleters: dict[int, list[tuple[Operator, Change]]] = defaultdict(list)
        for number, (operator, changes) in enumerate(zip(task.operators, self._changes, strict=True)):
            budget.tick()
            for change in changes:
                for atom in change.adds:
                    self._adders[task.atoms[atom][0]][number] = None
                for atom in change.deletes:
                    self._deleters[atom].append((operator, change))
        self._initial = set(task.initial)
        self._instances: dict[Part, dict[int, Instance]] = {}
        self._checks = 0

    def groups(self) -> list[Group]:
        return [Group(atoms, self._is_full(set(atoms))) for atoms in sorted(self._search())]

    def _search(self) -> set[tuple[int, ...]]:
        found: set[tuple[int, ...]] = set()
        limit = CHECKS + CHECKS_PER_OPERATOR * len(self._changes)
        waiting = deque[Candidate]((part,) for part in self._seeds())
        seen: set[frozenset[Part]] = set()
        while waiting and self._checks < limit:
            candidate = waiting.popleft()
            groups, mends = self._prove(candidate)
            found.update(groups)
            for part in mends:
                if (parts := frozenset([part, *candidate])) not in seen:
                    seen.add(parts)
                    waiting.append((part, *candidate))
        return found

    def _seeds(self) -> Iterator[Part]:
        for predicate, atoms in self._atoms.items():
            arity = len(self._task.atoms[atoms[0]]) - 1
            for size in range(max(arity - MAX_COUNTED, 0), min(arity, MAX_PARAMETERS) + 1):
                for places in combinations(range(1, arity + 1), size):
                    yield predicate, places

    def _prove(self, candidate: Candidate) -> tuple[list[tuple[int, ...]], list[Part]]:
        """The instances of a candidate that are invariants, or else the parts that might mend it."""
        instance_of: dict[int, Instance] = {}
        for part in candidate:
            instance_of.update(self._instances_of(part))
        self._checks += 1 + len(instance_of) // 32
        sizes = Counter(instance_of.values())
        at_start = Counter(map(instance_of.__getitem__, self._initial.intersection(instance_of)))
        alive = {instance for instance in sizes if at_start[instance] <= 1}
        for predicate, _ in candidate:
            for number in self._adders[predicate]:
                if not alive:
                    return [], []
                budget.tick()
                self._checks += 1
                for instance, change in _threats(self._changes[number], instance_of, sizes, alive):
                    if change is not None and (mends := self._mends(candidate, instance, change)):
                        return [], mends
                    alive.discard(instance)
        members = defaultdict(list)
        for atom in sorted(instance_of):
            members[instance_of[atom]].append(atom)
        return [tuple(members[instance]) for instance in alive if sizes[instance] > 1], []

    def _instances_of(self, part: Part) -> dict[int, Instance]:
        if part not in self._instances:
            names, (predicate, places) = self._task.atoms, part
            self._instances[part] = {
                atom: tuple([names[atom][place] for place in places]) for atom in self._atoms[predicate]
            }
        return self._instances[part]

    def _mends(self, candidate: Candidate, instance: Instance, change: Change) -> list[Part]:
        """The new parts by which the instance would hold an atom that the change needs and deletes."""
        used = {predicate for predicate, _ in candidate}
        names = [self._task.atoms[atom] for atom in change.deletes if 2 * atom in change.literals]
        return [
            (name[0], places)
            for name in names
            if name[0] not in used and len(name) - 1 - len(instance) <= MAX_COUNTED
            for places in permutations(range(1, len(name)), len(instance))
            if instance == tuple([name[place] for place in places])
        ]

    def _is_full(self, atoms: set[int]) -> bool:
        """Whether one of the atoms holds at the start, and whatever deletes one leaves another."""
        budget.tick()
        return not self._initial.isdisjoint(atoms) and all(
            not atoms.isdisjoint(change.adds) or not atoms.isdisjoint(operator.adds)
            for atom in atoms
            for operator, change in self._deleters[atom]
        )


def cover(groups: Sequence[Sequence[int]]) -> Iterator[tuple[int, list[int]]]:
    """Disjoint parts of the groups, each of two atoms or more and with its group's number. The largest go first."""
    taken: set[int] = set()
    heap = [(-len(group), number) for number, group in enumerate(groups)]
    heapify(heap)
    while heap:
        budget.tick()
        size, number = heappop(heap)
        free = [atom for atom in groups[number] if atom not in taken]
        if len(free) == -size > 1:
            taken.update(free)
            yield number, free
        elif len(free) > 1:
            heappush(heap, (-len(free), number))


def fields(groups: Sequence[Group]) -> list[list[int]]:
    """A cover for a `Layout`: with `NONE` in front of each part that may have no true atom."""
    return [values(groups[number], atoms) for number, atoms in cover([group.atoms for group in groups])]


def values(group: Group, atoms: list[int]) -> list[int]:
    """What a variable for these atoms of a group ranges over."""
    return atoms if group.is_full and len(atoms) == len(group.atoms) else [NONE, *atoms]


def _changes(operator: Operator) -> list[Change]:
    budget.tick()
    changes = [Change(operator.preconditions, operator.adds, operator.deletes)]
    for effect in operator.conditional_effects:
        literals = operator.preconditions + effect.conditions
        changes.append(Change(literals, effect.adds, operator.deletes + effect.deletes))
    return changes


def _threats(
    changes: list[Change], instance_of: dict[int, Instance], sizes: Counter[Instance], alive: set[Instance]
) -> list[tuple[Instance, Change | None]]:
    """The instances in which an operator may leave two atoms true; with the change, if a delete could mend that."""
    threats: list[tuple[Instance, Change | None]] = []
    added: dict[Instance, list[tuple[int, list[int], Change]]] = {}
    for change in changes:
        for atom in change.adds:
            instance = instance_of.get(atom)
            if instance is None or instance not in alive:
                continue
            held = [each >> 1 for each in change.literals if not each & 1 and instance_of.get(each >> 1) == instance]
            if len(held) > 1:
                continue  # the invariant itself keeps this change from firing
            rivals = added.setdefault(instance, [])
            for other, other_held, other_change in rivals:
                if other != atom and not _exclude_each_other(change, held, other_change, other_held):
                    threats.append((instance, None))
            rivals.append((atom, held, change))
            if held:
                if held[0] != atom and held[0] not in change.deletes:
                    threats.append((instance, None))
            else:
                false = {atom, *change.deletes, *[each >> 1 for each in change.literals if each & 1]}
                # A candidate of one atom always holds. It counts as threatened, since only threats extend a candidate.
                is_alone = len(instance_of) == 1
                if is_alone or [instance_of.get(each) for each in false].count(instance) < sizes[instance]:
                    threats.append((instance, change))
    return threats


def _exclude_each_other(change: Change, held: list[int], other: Change, other_held: list[int]) -> bool:
    if held and other_held and held != other_held:
        return True
    return not {literal ^ 1 for literal in change.literals}.isdisjoint(other.literals)
