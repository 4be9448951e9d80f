"""A domain's optional members, read and checked in one place. docs/plugins.md says what each means.

On a user's class one of these names may stand for something else: `heuristics` for a table of estimates, or
`backward` for a move. A member of the wrong kind counts as absent.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from plansearch.problems.rules import Rules, rules_of


class Traits:
    """What `domain` offers beside its three methods. With `rules`, it is searched between other ends."""

    __slots__ = ("_aimed", "domain", "rules")

    def __init__(self, domain: Any, rules: Rules | None = None) -> None:
        self.domain = domain
        self.rules = rules or rules_of(domain)
        self._aimed = domain if self.rules.heuristics_apply else None  # the owner of what depends on the goal

    def with_ends(self, start: Any, goal: Any) -> "Traits":
        """The traits of the same world from another state, or to another goal. None keeps that end."""
        if start is None and goal is None:
            return self
        rules = self.rules.with_ends(start, goal)
        return Traits(rules.domain, rules)

    @property
    def default_heuristic(self) -> Any:
        """A function or a name; None if there is none."""
        return getattr(self._aimed, "heuristic", None) or getattr(self._aimed, "default_heuristic", None)

    @property
    def a_star_heuristic(self) -> Any:
        return getattr(self._aimed, "a_star_heuristic", None)

    @property
    def heuristics(self) -> Iterable[Any]:
        listed = getattr(self.domain, "heuristics", ())
        return listed if isinstance(listed, Iterable) else ()

    @property
    def refusals(self) -> Mapping[str, str]:
        reasons = getattr(self.domain, "refusals", None)
        return reasons if isinstance(reasons, Mapping) else {}

    @property
    def heuristic_arguments(self) -> Sequence[Any]:
        return getattr(self.domain, "heuristic_arguments", ())

    @property
    def default_setup(self) -> object:
        return getattr(self._aimed, "default_setup", None)

    @property
    def fast_setup(self) -> object:
        return getattr(self._aimed, "fast", None)

    @property
    def is_backward(self) -> bool:
        return getattr(self.domain, "backward", None) is True

    @property
    def static_facts(self) -> frozenset[Any]:
        facts = getattr(self.domain, "static_facts", None)
        return facts if isinstance(facts, frozenset) else frozenset()

    @property
    def has_unit_costs(self) -> bool:
        return bool(getattr(self.domain, "unit_costs", False))
