"""A domain's optional members, read and checked in one place. docs/write-a-domain.md says what each means.

On a user's class one of these names may stand for something else: `heuristics` for a table of estimates, or
`backward` for a move. A member of the wrong kind counts as absent.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from plansearch.engine.space import Space
from plansearch.errors import InputError
from plansearch.problems.rules import Rules, rules_of
from plansearch.user_code.blame import users_code
from plansearch.user_code.predecessors import PredecessorSpace


class Traits:
    """What `domain` offers beside its three methods. With `rules`, it is searched between other ends."""

    __slots__ = ("_aimed", "domain", "rules")

    def __init__(self, domain: Any, rules: Rules | None = None) -> None:
        self.domain = domain
        self.rules = rules or rules_of(domain)
        self._aimed = domain if self.rules.ends.built_ins_apply else None  # the owner of what depends on the goal

    def with_ends(self, start: Any, goal: Any) -> "Traits":
        """The traits of the same world from another state, or to another goal. None keeps that end."""
        if start is None and goal is None:
            return self
        rules = self.rules.with_ends(start, goal)
        if goal is not None or self.is_backward or self.rules.ends.has_new_target:
            rules.ends = rules.ends._replace(has_new_target=True)
        return Traits(rules.domain, rules)

    def for_every_plan(self) -> "Traits":
        rules = self.rules.for_every_plan()
        return self if rules is self.rules else Traits(rules.domain, rules)

    def goal_states(self) -> Iterable[Any]:
        """Raises `InputError` if they cannot be listed."""
        if callable(goal := self.rules.ends.goal):
            raise InputError("a search from both ends needs the goal as states, not as a function")
        if goal is not None:
            return goal
        if (listing := self._method("goal_states")) is None:
            raise self._lacks("goal_states(), a method that lists the states for which is_goal holds")
        with users_code("goal_states()"):
            return list(listing())

    def backward_space(self, space: Space) -> Space:
        """The edges of `space` reversed, on the same ids. Raises `InputError` if the domain does not know them."""
        if (compiled := self.rules.backward_space(space)) is not None:
            return compiled
        if self._method("predecessors"):
            return PredecessorSpace(space, self.domain)
        if getattr(self.domain, "reversible", None) is True:
            return space
        raise self._lacks(
            "predecessors(state), a method that yields (action, previous_state, cost); "
            "or `reversible = True`, if every step can be undone at the same cost"
        )

    @property
    def heuristic_to_start(self) -> Any:
        """An estimate of the cost from the start to a state: a function or a `Heuristic`; None if there is none."""
        is_valid = self.rules.ends.start is None and self.rules.ends.goal is None
        return getattr(self.domain, "heuristic_to_start", None) if is_valid else None

    @property
    def default_heuristics(self) -> Sequence[Any]:
        """Functions or names, of which the first that still applies counts."""
        return getattr(self._aimed, "heuristic", None), getattr(self._aimed, "default_heuristic", None)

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

    def without_static_facts(self, state: Any) -> Any:
        """What is worth showing of a state that stands among others."""
        return state - facts if isinstance(state, frozenset) and (facts := self.static_facts) else state

    @property
    def actions_along(self) -> Callable[[Any], Iterable[Any]] | None:
        return self._method("actions_along")

    @property
    def split_plan(self) -> Callable[[str], list[str]] | None:
        return self._method("split_plan")

    @property
    def has_unit_costs(self) -> bool:
        return getattr(self.domain, "unit_costs", None) is True

    def _lacks(self, member: str) -> InputError:
        name = type(self.domain).__name__
        if self.rules is self.domain:  # a built-in one, to which users cannot add
            return InputError(f"{name} cannot be searched from both ends; choose another strategy")
        return InputError(f"to be searched from both ends, {name} needs {member}")

    def _method(self, name: str) -> Callable[..., Any] | None:
        method = getattr(self.domain, name, None)
        return method if callable(method) else None
