"""The `goal` of a query, in a domain that has no form of its own for it: a function of the state, or states."""

from collections.abc import Callable, Collection, Iterator, KeysView
from numbers import Number
from typing import Any, cast

from plansearch.errors import InputError
from plansearch.user_code.blame import users_code
from plansearch.wording import brief

Goal = Callable[[Any], object] | dict[Any, None] | None
"""States are the keys of a dict, so that their order stays. None is the domain's own goal."""
SEVERAL = (list, set, range, KeysView)


def read_goal(goal: Any, domain: Any) -> Goal:
    """A list or a set is several states and a tuple is one. If only the other reading looks like the start, it asks."""
    if goal is None or callable(goal):
        return cast(Goal, goal)
    if isinstance(goal, Iterator):  # it may be endless
        raise InputError("a goal is a function of the state, a state or a list of states; not an iterator")
    if isinstance(goal, SEVERAL):
        states = list(goal)
        otherwise = [frozenset(goal) if isinstance(goal, set) else tuple(states)]
    else:
        states = [goal]
        otherwise = list(goal) if isinstance(goal, tuple | frozenset) else []
    if not states:
        raise InputError("the list of goals is empty")
    if otherwise and is_misread(states, otherwise, start := _start_of(domain)):
        raise InputError(
            f"the goal {brief(goal)} is ambiguous, as the start is {brief(start)}. "
            f"Put the goal states in a list, as in goal={brief(otherwise)}, or pass a function of the state"
        )
    try:
        return dict.fromkeys(states)
    except TypeError:
        raise InputError(f"a goal is a function of the state, a state or a list of states; not {brief(goal)}") from None


def goal_test_of(goal: Goal) -> Callable[[Any], object] | None:
    return goal.__contains__ if isinstance(goal, dict) else goal


def doubts_about(goal: Goal, domain: Any) -> Iterator[str]:
    """Slips that would explain why no state is a goal."""
    start = _start_of(domain)
    if isinstance(goal, dict):
        if not _any_like(goal, start):
            yield f"The goal was read as the states {brief(list(goal))}, and none looks like {brief(start)}."
    elif (goal or domain.is_goal)(start) is None:  # That may mean "no", but so says a test without its `return`.
        yield f"{'The goal test' if goal else 'is_goal'} gives None, not False: does it lack a `return`?"


def is_misread(states: Collection[Any], otherwise: Collection[Any], sample: Any) -> bool:
    """Whether only the other reading of what was given looks like a state."""
    return not _any_like(states, sample) and all(_is_like(state, sample) for state in otherwise)


def _start_of(domain: Any) -> Any:
    with users_code("initial_state()"):
        return domain.initial_state()


def _any_like(states: Collection[Any], start: Any) -> bool:
    return any(_is_like(state, start) for state in states)


def _is_like(state: Any, other: Any) -> bool:
    if isinstance(state, tuple) and isinstance(other, tuple):
        return all(map(_is_like, state[:1], other[:1]))
    return type(state) is type(other) or (isinstance(state, Number) and isinstance(other, Number))
