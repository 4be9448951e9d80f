"""The base of domains that state their rules once, as a compiled space of packed states."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, Generic, final

from plansearch.engine.containers.vector import IntVector
from plansearch.engine.space import Space, SuccessorFilter
from plansearch.errors import DomainError
from plansearch.problems.heuristics import Heuristic, HeuristicChoice, resolve_heuristic
from plansearch.protocols import Action, State
from plansearch.result import Plan
from plansearch.user_code.adapters import PythonSpace
from plansearch.wording import brief

RULES = ("initial_state", "successors", "is_goal")


class PackedDomain(ABC, Generic[State, Action]):
    """A `Domain` whose three methods are derived from its `space` by decoding. A search bypasses them.

    A subclass also has `heuristics`, `default_heuristic` and `fast`, as any domain may: see docs/plugins.md.
    """

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if overridden := [name for name in RULES if name in vars(cls)]:
            raise TypeError(
                f"a search would ignore {cls.__name__}.{overridden[0]}, as this domain's rules are compiled; "
                "write a class that holds the domain and calls its methods"
            )

    @property
    @abstractmethod
    def heuristics(self) -> Sequence[Heuristic]:
        """The heuristics that can be asked for by name."""

    @abstractmethod
    def space(self, *, simplify: bool) -> Space:
        """A new space. With `simplify`, nobody looks at the search, so it may drop what no plan needs."""

    @abstractmethod
    def validate(self, actions: Sequence[str]) -> float:
        """The cost of a plan, by a statement of the rules that shares nothing with the space.

        Raises `InvalidPlan` at the first step that fails.
        """

    def successor_filter(self, space: Any, *, optimal: bool) -> SuccessorFilter | None:
        """A filter for a simplified space, if one pays in an optimal search, or in another."""
        return None

    def hasty_space(self) -> Space:
        """A simplified space for `--fast` and "anytime", which cannot wait for a long set-up."""
        return self.space(simplify=True)

    def shorten(self, actions: list[int], space: Any) -> list[int]:
        """A plan no dearer than the one that these action codes make in a hasty space."""
        return actions

    def finish(self, plan: Plan, space: Any, *, optimal: bool) -> Plan:
        """The plan to report for the path that a search found in `space`: reversed, say."""
        return plan

    def why_unsolvable(self) -> list[str]:
        """Notes on why there is no plan, if that is plain without a search."""
        return []

    @final
    def initial_state(self) -> State:
        """Where every plan starts."""
        state: State = self._face.decode(self._face.start())
        return state

    @final
    def successors(self, state: State) -> Iterator[tuple[Action, State, float]]:
        """Yield `(action, next_state, cost)`."""
        parent, actions = self._face.encode(state), IntVector()
        self._face.actions(parent, actions)
        for action in actions.to_array():
            child = self._face.result(parent, action)
            name, cost = self._face.label(parent, action, child)
            yield name, self._face.decode(child), cost

    @final
    def is_goal(self, state: State) -> bool:
        """Whether a plan may end in `state`."""
        return self._face.is_goal(self._face.encode(state))

    @cached_property
    def _face(self) -> Space:
        return self.space(simplify=False)


def space_of(domain: Any, *, simplify: bool = False) -> Space:
    """A new space for any domain."""
    if isinstance(domain, PackedDomain):
        return domain.space(simplify=simplify)
    if isinstance(domain, type):
        raise DomainError(f"{domain.__name__} is a class; pass an instance, as in {domain.__name__}()")
    if missing := [name for name in RULES if not callable(getattr(domain, name, None))]:
        raise DomainError(f"{brief(domain)} is not a domain: it has no method {' or '.join(missing)}")
    return PythonSpace(domain)


def estimator(domain: Any, heuristic: HeuristicChoice | None = None) -> Callable[[Any], float]:
    """Any heuristic of `domain` as a function of the state: `estimator(track, "nmoves")(state)`."""
    space = space_of(domain)
    evaluator = resolve_heuristic(domain, heuristic).build(domain, space)
    return lambda state: evaluator.evaluate(space.encode(state), -1, -1)
