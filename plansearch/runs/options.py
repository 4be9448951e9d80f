"""How to search: the options that `search`, `solve` and `bench` share."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from math import inf
from numbers import Integral, Real
from typing import Any, TypedDict

from attrs import Attribute, field, frozen

from plansearch.errors import InputError
from plansearch.problems.heuristics import HeuristicChoice
from plansearch.protocols import EventKind, Observer
from plansearch.result import Result
from plansearch.wording import brief


def _within(least: float, most: float = inf, *, whole: bool = False) -> Any:
    def check(_: object, attribute: "Attribute[Any]", value: Any) -> None:
        if value is None or (
            issubclass(type(value), Integral if whole else (Real, Decimal)) and least <= value <= most
        ):
            return
        span = f" from {least} to {most}" if most < inf else f" of at least {least}" * (least > -inf)
        kind = "a whole number" if whole else "a number"
        raise InputError(f"{attribute.name.replace('_', ' ')} must be {kind}{span}, not {value!r}")

    return check


def _observing(_: object, __: object, observers: Sequence[object]) -> None:
    for observer in observers:
        if isinstance(observer, type) or not isinstance(observer, Observer):
            raise InputError(f"an observer is an instance with a method observe(event), not {brief(observer)}")
        kinds = getattr(observer, "kinds", ())
        if not set(kinds) <= set(EventKind):
            raise InputError(f"an observer's kinds are a set of {', '.join(EventKind)}; not {brief(kinds)}")


class Limits(TypedDict, total=False):
    """The keywords that every question takes."""

    time_limit: float | None
    memory_limit: float | None
    max_expansions: int | None


@frozen(kw_only=True)
class Options:
    """The keyword arguments of `search`, which says what they mean."""

    strategy: Any = None
    heuristic: HeuristicChoice | None = None
    fast: bool = False
    weight: float | None = field(default=None, validator=_within(1, 1_000_000))
    width: int | None = field(default=None, validator=_within(1, whole=True))
    max_cost: float | None = field(default=None, validator=_within(-inf))
    time_limit: float | None = field(default=None, validator=_within(0))
    memory_limit: float | None = field(default=None, validator=_within(1))
    max_expansions: int | None = field(default=None, validator=_within(0, whole=True))
    explain: bool = True
    verbose: int = field(default=0, validator=_within(0, 4, whole=True))
    observers: Sequence[Observer] = field(default=(), validator=_observing)
    on_plan: Callable[[Result[Any, Any]], object] | None = None
    progress: Callable[[Result[Any, Any]], object] | None = None

    @classmethod
    def limited(cls, limits: Limits, max_cost: float | None = None) -> "Options":
        """The options of a question that has no strategy to choose, and gives no cause."""
        if unknown := limits.keys() - Limits.__annotations__.keys():
            raise TypeError(f"this question takes no keyword argument {min(unknown)!r}")
        return cls(**limits, max_cost=max_cost, explain=False)
