"""Mutexes: pairs of literals that never hold together, and the operators that they rule out.

Forward, h² finds pairs that no reachable state holds. Backward from the goal, it finds pairs from which no
goal can be reached. An operator that needs or leaves such a pair is in no plan (Alcázar and Torralba 2015).
That preserves every plan; `prune` also simplifies, which preserves a cheapest one.
"""

from collections.abc import Iterator, Sequence
from itertools import compress

from attrs import evolve

from plansearch.engine.limits import budget

from ..spaces.lists import Lists
from ..spaces.pairs import Pairs
from ..spaces.states import NONE
from ..task.ground import Operator, Task
from ..task.literals import effect_literals, initial_literals
from .assumptions import Assumptions
from .relevance import simplify

MAX_ATOMS = 4000
MAX_WORK = 400_000_000  # words read in one fixed point
EXPECTED_ROUNDS = 8
Groups = list[list[int]]


def reachable_pairs(task: Task) -> tuple[Pairs, Sequence[Operator]] | None:
    """The pairs that may hold, and the operators that may apply. None if the task is too large, or not STRIPS."""
    if task.axioms or task.has_conditional_effects or not _is_small(task):
        return None
    pairs, operators = Pairs(2 * len(task.atoms)), task.operators
    pairs.seed(initial_literals(task))
    needs, gives = Lists([one.preconditions for one in operators]), Lists([effect_literals(one) for one in operators])
    applies = pairs.close(needs, gives, MAX_WORK)
    return None if applies is None else (pairs, list(compress(operators, applies)))


def prune(task: Task, assumptions: Assumptions | None = None) -> tuple[Task, Groups]:
    """The task simplified, also of the operators that mutexes rule out, and groups for its `Layout`."""
    task = simplify(task, assumptions)
    if (found := reachable_pairs(task)) is None:
        return task, []
    pairs, operators = found
    if assumptions is not None:
        assumptions.add_pairs(task, pairs)
    operators = pairs_before_goal(task, pairs, operators)[1]
    if len(operators) == len(task.operators):
        return task, _with_none(task, _groups(pairs, range(len(task.atoms))))
    smaller = simplify(evolve(task, operators=tuple(operators)), assumptions)
    if smaller.unsolvable:
        return smaller, []
    old_numbers = {atom: number for number, atom in enumerate(task.atoms)}
    return smaller, _with_none(smaller, _groups(pairs, [old_numbers[atom] for atom in smaller.atoms]))


def _is_small(task: Task) -> bool:
    size = sum(len(one.preconditions) + len(one.adds) + len(one.deletes) for one in task.operators)
    return len(task.atoms) <= MAX_ATOMS and size * len(task.atoms) // 32 * EXPECTED_ROUNDS <= MAX_WORK


def pairs_before_goal(task: Task, forward: Pairs, operators: Sequence[Operator]) -> tuple[Pairs, Sequence[Operator]]:
    """Of what `reachable_pairs` gave, the pairs and the operators that may be on a way back from the goal."""
    if not forward.has_all(Lists([task.goal]), 0):
        return Pairs(forward.size), []
    possible = forward.row(forward.size)
    for literal in task.goal:
        possible &= forward.row(literal)
    backward = Pairs(forward.size, forward)
    backward.seed(literal for literal in range(forward.size) if possible >> literal & 1)
    steps = [_reversed(operator, forward) for operator in operators]
    applies = backward.close(Lists([after for after, _ in steps]), Lists([before for _, before in steps]), MAX_WORK)
    return (forward, operators) if applies is None else (backward, list(compress(operators, applies)))


def _reversed(operator: Operator, forward: Pairs) -> tuple[list[int], list[int]]:
    """What holds after an operator, and the values that the atoms it sets may have had."""
    budget.tick()
    effects, preconditions = effect_literals(operator), operator.preconditions
    after = effects + [literal for literal in preconditions if literal ^ 1 not in effects]
    before = []
    for effect in effects:
        if effect ^ 1 in preconditions:
            before.append(effect ^ 1)
        else:
            before += [one for one in (effect, effect ^ 1) if forward.goes_with(one, preconditions)]
    return after, before


def _groups(pairs: Pairs, atoms: Sequence[int]) -> Groups:
    """A greedy cover of `atoms` by sets in which every two are mutex, each atom named by its place in `atoms`."""
    places = {2 * atom: place for place, atom in enumerate(atoms)}
    free = sum(1 << literal for literal in places)
    rivals = {literal: free & ~pairs.row(literal) & ~(1 << literal) for literal in places}
    groups = []
    for seed in sorted(places, key=lambda literal: -rivals[literal].bit_count()):
        if free >> seed & 1:
            group = _clique(seed, rivals, free)
            free -= sum(1 << literal for literal in group)
            groups.append([places[literal] for literal in group])
    return groups


def _clique(seed: int, rivals: dict[int, int], free: int) -> list[int]:
    """Some `free` literals, `seed` among them, of which every two are rivals. Sets are the bits of a number.

    A field's bits grow as the logarithm of its size, so large groups pay: the best connected literals go first.
    """
    budget.check()
    clique, candidates = [seed], rivals[seed] & free
    degrees = {literal: (rivals[literal] & candidates).bit_count() for literal in members(candidates)}
    for literal in sorted(degrees, key=degrees.__getitem__, reverse=True):
        if candidates >> literal & 1:
            clique.append(literal)
            candidates &= rivals[literal]
    return clique


def members(bits: int) -> Iterator[int]:
    """Those of a set that is the bits of a number, in order."""
    digits, place = f"{bits:b}"[::-1], -1
    while (place := digits.find("1", place + 1)) >= 0:
        yield place


def _with_none(task: Task, groups: Groups) -> Groups:
    """The groups, with `NONE` in front of each that may at some time have no true atom."""
    group_of = {atom: number for number, group in enumerate(groups) for atom in group}.__getitem__
    filled = set(map(group_of, task.initial))
    for operator in task.operators:
        budget.tick()
        filled -= set(map(group_of, operator.deletes)).difference(map(group_of, operator.adds))
    return [group if number in filled and len(group) > 1 else [NONE, *group] for number, group in enumerate(groups)]
