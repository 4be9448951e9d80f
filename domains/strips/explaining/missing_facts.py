"""Guessing a fact that `:init` lacks.

Problems are regular: each parcel lies somewhere, and each road runs both ways. A forgotten fact leaves an object
with one fact less than the objects that look like it, or a pair without its mirror image.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, islice, product
from math import exp, log

from plansearch.engine.limits import budget

from ..pddl.atoms import Atom
from ..pddl.lifted import LiftedProblem, literals_in
from .changes import AddFact, Guesses
from .formulas import added_predicates
from .sorts import Place, Sorts

MAX_SCORED = 1000  # atoms of one predicate
MAX_STATIC, MAX_CHANGING = 30, 100  # guesses for one predicate; static ones make the ground task grow
MAX_PROFILES = 50
SYMMETRIC = 0.6  # the share of mirrored pairs from which a relation is taken to be symmetric

Profile = frozenset[tuple[Place, int]]
"""How often an object stands in each place of `:init` and of the goal, and its types."""


def missing_facts(problem: LiftedProblem, sorts: Sorts, wanted: Iterable[str]) -> Guesses:
    """The likeliest facts of each of the `wanted` predicates."""
    domain = problem.domain
    added = added_predicates(domain)
    changing, goals = domain.changing_predicates(), {one.atom for one in literals_in(problem.goal)}
    peers, stated = Peers(problem), defaultdict[str, set[Atom]](set)
    for atom in problem.initial:
        stated[atom[0]].add(atom)
    guesses: Guesses = {}
    for predicate in wanted:
        budget.check()
        relation = Relation(predicate, stated[predicate], problem, sorts, peers)
        bonus = 0 if stated[predicate] or predicate in added else 1.5
        scores = {atom: relation.score(atom) + bonus - 6 * (atom in goals) for atom in relation.absent()}
        best = sorted(scores, key=scores.__getitem__, reverse=True)
        for atom in best[: MAX_CHANGING if predicate in changing else MAX_STATIC]:
            guesses[AddFact(atom)] = scores[atom]
    return guesses


class Peers:
    """Compares an object with the others, each weighted by how much it looks alike."""

    def __init__(self, problem: LiftedProblem) -> None:
        counts = {name: Counter((kind, -1) for kind in types) for name, types in problem.objects.items()}
        goals = [(f":goal {one.atom[0]}", *one.atom[1:]) for one in literals_in(problem.goal)]
        for atom in (*problem.initial, *goals):
            for position, name in enumerate(atom[1:], 1):
                if name in counts:
                    counts[name][atom[0], position] += 1
        self._profiles = {name: frozenset(count.items()) for name, count in counts.items()}
        self._counts = {self._profiles[name]: count for name, count in counts.items()}
        self._common = Counter(self._profiles.values()).most_common(MAX_PROFILES)
        self._weights: dict[Profile, list[tuple[Counter[Place], float]]] = {}
        self._shares: dict[tuple[Profile, Place], tuple[float, float]] = {}

    def shares(self, name: str, place: Place) -> tuple[float, float]:
        """The share of its peers that stand in this place once more than it does, and that stand there at all."""
        profile = self._profiles[name]
        if (profile, place) not in self._shares:
            own, peers = self._counts[profile][place], self._peers(profile)
            total = 0.01 + sum(weight for _, weight in peers)
            once_more = sum(weight for counts, weight in peers if counts[place] == own + 1)
            at_all = sum(weight for counts, weight in peers if counts[place])
            self._shares[profile, place] = once_more / total, 1 if own else at_all / total
        return self._shares[profile, place]

    def _peers(self, profile: Profile) -> list[tuple[Counter[Place], float]]:
        if profile not in self._weights:
            budget.tick()
            self._weights[profile] = [
                (self._counts[other], (count - (other == profile)) * exp(-self._distance(profile, other)))
                for other, count in self._common
            ]
        return self._weights[profile]

    def _distance(self, one: Profile, other: Profile) -> float:
        """A place that only one of them has counts fully, and one that they have unequally often counts less."""
        unshared = len(self._counts[one].keys() ^ self._counts[other].keys())
        return unshared + 0.2 * (len(one ^ other) - unshared)


class Relation:
    """The facts of one predicate in `:init`, and how well another would fit among them."""

    def __init__(self, predicate: str, facts: set[Atom], problem: LiftedProblem, sorts: Sorts, peers: Peers) -> None:
        self._predicate, self._facts = predicate, facts
        positions = range(1, len(problem.domain.predicates[predicate]) + 1)
        self._shares = cache(lambda name, position: peers.shares(name, (predicate, position)))
        columns = {position: {fact[position] for fact in facts} for position in positions}
        self._keys = {at: names for at, names in columns.items() if len(names) == len(facts) > 1 and len(positions) > 1}
        self._ranges = [
            sorted(
                sorts.of_place(predicate, at),
                key=lambda name: (name in self._keys.get(at, ()), -sum(self._shares(name, at)), name),
            )
            for at in positions
        ]
        self._unmirrored: dict[tuple[int, int], set[tuple[str, str]]] = {}
        for one, other in combinations(positions, 2):
            pairs = {(fact[one], fact[other]) for fact in facts if fact[one] != fact[other]}
            lacking = {(second, first) for first, second in pairs} - pairs
            if len(lacking) < (1 - SYMMETRIC) * len(pairs):
                self._unmirrored[one, other] = lacking
        self._repeats = any(len(set(fact[1:])) < len(fact) - 1 for fact in facts)

    def absent(self) -> Iterator[Atom]:
        """Atoms that `:init` lacks: those that would complete a mirror image, and those of the likeliest objects."""
        choices = [self._ranges]
        for (one, other), lacking in self._unmirrored.items():
            for first, second in sorted(lacking)[:MAX_STATIC]:
                fixed = {one: first, other: second}
                choices.append(
                    [
                        [name for name in names if fixed.get(position, name) == name]
                        for position, names in enumerate(self._ranges, 1)
                    ]
                )
        for ranges in choices:
            atoms = product([self._predicate], *_trimmed(ranges, MAX_SCORED if ranges is self._ranges else MAX_STATIC))
            yield from (atom for atom in atoms if atom not in self._facts)

    def score(self, atom: Atom) -> float:
        if len(atom) == 1:
            return 1.5
        score = -2.0 * (len(set(atom[1:])) < len(atom) - 1 and not self._repeats)
        if not self._facts:
            return score
        shares = [self._shares(name, position) for position, name in enumerate(atom[1:], 1)]
        lacks = [once_more for once_more, _ in shares]
        score += 3 * max(lacks) + 2 * sum(lacks) / len(lacks) + sum(log(0.1 + 0.9 * at_all) for _, at_all in shares)
        # Where no object stands twice, as in (next n1 n2), none is likely to.
        score += sum(-1 if atom[position] in names else 1 for position, names in self._keys.items())
        for (one, other), lacking in self._unmirrored.items():
            score += 4 if (atom[one], atom[other]) in lacking else -2
        return score


def _trimmed(ranges: list[list[str]], most: int) -> list[list[str]]:
    """The first names of each range, so that their product has at most `most` tuples."""
    kept = list(ranges)
    for done, index in enumerate(sorted(range(len(ranges)), key=lambda index: len(ranges[index]))):
        kept[index] = list(islice(ranges[index], max(1, int(most ** (1 / (len(ranges) - done))))))
        most //= max(1, len(kept[index]))
    return kept
