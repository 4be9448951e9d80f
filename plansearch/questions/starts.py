"""Several starts for one search."""

from collections.abc import Hashable
from collections.abc import Set as AbstractSet
from typing import Any

from plansearch.engine.limits import budget
from plansearch.engine.space import Space
from plansearch.errors import InputError
from plansearch.problems.goals import SEVERAL, is_misread
from plansearch.problems.packed import PackedDomain
from plansearch.problems.rules import Preserve
from plansearch.problems.traits import Traits
from plansearch.wording import brief


def listed_starts(start: Any, domain: Any) -> list[Any]:
    """A list, an array or a set (a graph's `nodes` too) is several states, unless a built-in domain takes one so."""
    if getattr(start, "ndim", 0) and not isinstance(start, Hashable):  # an array
        start = start.tolist()
    is_set = isinstance(start, AbstractSet) and not isinstance(start, Hashable)
    if not (is_set or isinstance(start, SEVERAL)):
        return [start]
    if isinstance(domain, PackedDomain) and _is_one_state(start, domain.initial_state()):
        return [start]
    if not start:
        raise InputError("the list of starts is empty")
    if not isinstance(domain, PackedDomain) and is_misread(start, [tuple(start)], domain.initial_state()):
        raise InputError(f"a list of starts holds states; for one state, write start={brief(tuple(start))}")
    return list(start)


def share_space(space: Space, problems: list[Traits]) -> tuple[dict[int, Traits], list[Traits]]:
    """The problems that the first one's `space` can serve, by the id of their start; and the others."""
    starts, others = {space.start(): problems[0]}, []
    for traits in problems[1:]:
        budget.tick()
        rules = traits.rules
        if rules.ends.start is not None:
            starts[space.encode(rules.ends.start)] = traits
        elif not isinstance(rules, PackedDomain):
            starts[space.encode(traits.domain.initial_state())] = traits
        elif rules.space(Preserve.STATES, space) is space:
            starts[space.start()] = traits
        else:
            others.append(traits)
    return starts, others


def _is_one_state(items: Any, initial: Any) -> bool:
    if isinstance(initial, AbstractSet):
        return all(isinstance(item, str | tuple) for item in items)  # atoms
    return len(items) > 0 and _depth(items) <= _depth(initial)


def _depth(value: Any) -> int:
    """How deeply its first number is nested."""
    is_nested = hasattr(value, "__len__") and not isinstance(value, str | bytes)
    return 1 + _depth(next(iter(value), None)) if is_nested else 0
