"""The states that compiled code can hold: an int, or a tuple of ints of one length."""

from itertools import chain
from numbers import Integral
from typing import Any

from attrs import frozen

from plansearch.errors import DomainError
from plansearch.wording import brief

MAX_LENGTH = 256  # the time to compile grows faster than the length
INT64 = range(-(2**63), 2**63)


def replaced(state: tuple[int, ...], index: int, value: int) -> tuple[int, ...]:
    """A copy of `state` with `value` at `index`. It works in plain Python and under `jit`.

    >>> replaced((1, 2, 3), 0, 9)
    (9, 2, 3)
    """
    items = list(state)
    items[index] = value
    return tuple(items)


@frozen
class Form:
    """What all states of one domain have in common."""

    length: int
    is_tuple: bool

    @classmethod
    def of(cls, state: Any) -> "Form":
        form = cls(len(state), True) if type(state) is tuple and state else cls(1, False)
        if not all(map(is_int64, state if form.is_tuple else [state])):
            raise DomainError(
                f"jit cannot hold the state {brief(state)}: a state is an int or a flat tuple of ints, each of 64 bits"
            )
        if form.length > MAX_LENGTH:
            raise DomainError(f"jit holds states of up to {MAX_LENGTH} ints, not {form.length}: put several in one")
        return form

    def __str__(self) -> str:
        return f"a tuple of {self.length} ints" if self.is_tuple else "an int"


def is_int64(value: Any) -> bool:
    return isinstance(value, Integral) and int(value) in INT64


def as_array(states: Any) -> Any:
    """A list of states as a NumPy array, with an int or a row of ints for each. Any other stays as it is."""
    import numpy as np

    if not isinstance(states, list):
        return states
    kinds = set(map(type, states))
    if kinds == {tuple} and states[0] and len(set(map(len, states))) == 1:
        kinds = set(map(type, chain.from_iterable(states)))
    try:
        return narrowed(np.array(states, np.int64)) if all(issubclass(kind, Integral) for kind in kinds) else states
    except OverflowError:
        return states


def narrowed(numbers: Any) -> Any:
    """A NumPy array as bytes, if they can hold its numbers."""
    fits = numbers.size == 0 or (numbers.min() >= 0 and numbers.max() < 256 and not (numbers % 1).any())
    return numbers.astype("uint8") if fits else numbers
