"""Guessing an effect that an action lacks.

Domains are regular too. What one action takes another gives back, what leaves one place arrives at another, and
each action and each parameter is there for a purpose. A forgotten effect breaks one of these habits.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, permutations, product

from plansearch.engine.limits import budget

from ..pddl.lifted import Action, LiftedProblem, Literal
from ..pddl.rewriting import conjuncts, needs_of
from .changes import AddEffect, Guesses
from .formulas import Kind
from .sorts import Sorts

MAX_INSTANCES = 150  # of one predicate in one action
MAX_SCORED = 8000
MAX_GUESSES = 1500

Link = tuple[str, str, bool, tuple[tuple[int, int], ...]]
"""How two effects go together: their predicates, whether their signs agree, and which arguments they share."""


def missing_effects(problem: LiftedProblem, sorts: Sorts, wanted: Iterable[Kind], durative: Collection[str]) -> Guesses:
    """The likeliest effects of the `wanted` kinds. The actions named in `durative` are merged ones."""
    habits = Habits(problem)
    suspects = [Suspect(action, problem, sorts, habits, action.name in durative) for action in problem.domain.actions]
    # In a domain that was written out ground, only the likeliest predicates get their turn.
    kinds = sorted(wanted, key=habits.score, reverse=True)
    scored = (guess for kind in kinds for suspect in suspects for guess in suspect.guesses(kind))
    return dict(sorted(islice(scored, MAX_SCORED), key=lambda guess: -guess[1])[:MAX_GUESSES])


class Habits:
    """What the actions of a domain do with each predicate."""

    def __init__(self, problem: LiftedProblem) -> None:
        self.changing = problem.domain.changing_predicates()
        self._stated = {atom[0] for atom in problem.initial}
        self._goals = {literal.atom[0] for literal in conjuncts(problem.goal) if isinstance(literal, Literal)}
        self._givers: Counter[Kind] = Counter()
        self.links: dict[Link, list[Action]] = defaultdict(list)
        self.changers: Counter[str] = Counter()
        for action in problem.domain.actions:
            budget.tick()
            effects = action.literals
            self._givers.update({(effect.atom[0], effect.negated) for effect in effects})
            self.changers.update({effect.atom[0] for effect in effects})
            for one in {link(*pair) for pair in permutations(effects[:MAX_INSTANCES], 2)}:
                self.links[one].append(action)

    def score(self, kind: Kind) -> float:
        """How likely it is that some action lacks an effect of this kind."""
        predicate, negated = kind
        if self._givers[kind]:
            return -1 + 0.5 * (self._givers[predicate, not negated] > self._givers[kind])
        if predicate in self.changing:
            return -1 if negated else 0.5
        return 2 if predicate in self._goals else -2.5 if predicate in self._stated else 1


class Suspect:
    """One action, and how well another effect would fit it."""

    def __init__(self, action: Action, problem: LiftedProblem, sorts: Sorts, habits: Habits, durative: bool) -> None:
        self._action, self._problem, self._sorts, self._habits = action, problem, sorts, habits
        self._effects, self._needs = action.literals, needs_of(action.precondition)
        self._durative = durative
        # A durative action may borrow a fact: it takes it at its start, and gives it back at its end.
        self._taken = [need for need in self._needs if durative and need.opposite in self._effects]
        self._ranges = sorts.of_parameters(action)
        self._named = {term for one in (*self._effects, *self._needs) for term in one.atom[1:]}
        self._adds = [effect for effect in self._effects if not effect.negated]
        in_play = [*self._effects, *(need for need in self._needs if need.atom[0] in habits.changing)]
        self._idle = self._ranges.keys() - {term for one in in_play for term in one.atom[1:]}
        self._unchanged = self._ranges.keys() - {term for one in self._effects for term in one.atom[1:]}
        self._present = {link(*pair) for pair in permutations(self._effects[:MAX_INSTANCES], 2)}

    def guesses(self, kind: Kind) -> Iterator[tuple[AddEffect, float]]:
        predicate, negated = kind
        budget.tick()
        places = range(1, len(self._problem.domain.predicates[predicate]) + 1)
        base = self._habits.score(kind) + 2 * (not self._adds)
        for terms in islice(product(*[self._terms(predicate, place) for place in places]), MAX_INSTANCES):
            literal = Literal((predicate, *terms), negated)
            is_new = literal not in self._effects and (literal not in self._needs or literal in self._taken)
            if is_new and len(set(terms)) == len(terms):
                yield AddEffect(self._action, literal, self._durative), base + self._fit(literal)

    def _terms(self, predicate: str, position: int) -> list[str]:
        fitting = self._sorts.of_place(predicate, position)
        variables = [
            one.name
            for one in self._action.parameters
            if self._sorts.admits(predicate, position, one.types) and not fitting.isdisjoint(self._ranges[one.name])
        ]
        constants = [name for name in self._problem.domain.constants if name in fitting]
        return variables + sorted(constants, key=lambda name: name not in self._named)

    def _fit(self, literal: Literal) -> float:
        terms = set(literal.atom[1:])
        score = 1.5 * bool(terms & self._idle) + 0.5 * bool(terms & self._unchanged)
        score -= sum(term not in self._named and term not in self._ranges for term in terms)
        score += 2 if literal in self._taken else -2 * (literal.opposite in self._effects)
        score += 3 * (literal.opposite in self._needs)
        siblings = [effect for effect in self._effects if effect.atom[0] == literal.atom[0]]
        balance = sum(1 if sibling.negated != literal.negated else -1 for sibling in siblings)
        moves = [one for one in siblings if one.negated != literal.negated and _differences(one, literal) == 1]
        score += 2 if moves and balance > 0 else -1 if siblings and balance <= 0 else 0
        supports = [self._support(effect, literal) for effect in self._effects]
        return score + (2 * max(supports) + 2 * sum(supports) / len(supports) if supports else 0)

    def _support(self, effect: Literal, literal: Literal) -> float:
        """Of the other actions that change the predicate of `effect`, the share that link it so with `literal`."""
        wanted = link(effect, literal)
        if wanted in self._present:
            return 0
        return len(self._habits.links.get(wanted, ())) / max(1, self._habits.changers[effect.atom[0]] - 1)


def link(one: Literal, other: Literal) -> Link:
    shared = [(i, j) for i, term in enumerate(one.atom) if i for j, same in enumerate(other.atom) if j and term == same]
    return one.atom[0], other.atom[0], one.negated == other.negated, tuple(shared)


def _differences(one: Literal, other: Literal) -> int:
    return sum(term != same for term, same in zip(one.atom, other.atom, strict=True))
