"""What derived predicates rest on, and their strata (Thiébaux, Hoffmann and Nebel 2005).

Importing a graph library would take longer than solving most tasks, so strata are raised until they fit.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from attrs import evolve

from plansearch.engine.limits import budget

from .lifted import Condition, Rule, atoms_in, literals_in

T = TypeVar("T")
Uses = Mapping[str, Sequence[tuple[str, bool]]]
"""For each derived predicate, those that its rules mention, and whether under a negation."""


def closure(start: Iterable[T], successors: Callable[[T], Iterable[T]]) -> set[T]:
    """The `start`, and all that it leads to in any number of steps."""
    budget.check()
    found: set[T] = set()
    new = set(start)
    while new:
        found |= new
        new = {other for one in new for other in successors(one)} - found
    return found


def self_negating(rules: Sequence[Rule]) -> str | None:
    """A derived predicate that depends on its own negation, if there is one."""
    uses = _uses(rules)
    for predicate, used in uses.items():
        if predicate in _closure([other for other, negated in used if negated], uses):
            return predicate
    return None


def stratify(rules: Sequence[Rule]) -> tuple[Rule, ...]:
    """The rules, each with the lowest stratum that it can have. No predicate may be `self_negating`."""
    uses = _uses(rules)
    strata = dict.fromkeys(uses, 0)
    while True:
        budget.check()
        raised = {
            predicate: max((strata[other] + negated for other, negated in used), default=0)
            for predicate, used in uses.items()
        }
        if raised == strata:
            return tuple(evolve(rule, stratum=strata[rule.predicate]) for rule in rules)
        strata = raised


def supports(rules: Sequence[Rule]) -> dict[str, set[str]]:
    """For each derived predicate, the predicates and functions that its rules mention, directly or through others."""
    direct: dict[str, set[str]] = {rule.predicate: set() for rule in rules}
    for rule in rules:
        direct[rule.predicate] |= names_in(rule.body)
    uses = _uses(rules)
    return {name: set().union(*map(direct.__getitem__, _closure([name], uses))) for name in direct}


def names_in(condition: Condition) -> set[str]:
    """The predicates and functions that a condition mentions."""
    return {atom[0] for atom in atoms_in(condition)}


def _uses(rules: Sequence[Rule]) -> Uses:
    uses: dict[str, list[tuple[str, bool]]] = {rule.predicate: [] for rule in rules}
    for rule in rules:
        uses[rule.predicate] += [(one.atom[0], one.negated) for one in literals_in(rule.body) if one.atom[0] in uses]
    return uses


def _closure(predicates: list[str], uses: Uses) -> set[str]:
    return closure(predicates, lambda predicate: [other for other, _ in uses[predicate]])
