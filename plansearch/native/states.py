"""The states that compiled code can hold: an int, or a tuple of ints of one length."""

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
        if form.fields(state) is None:
            raise DomainError(
                f"jit cannot hold the state {brief(state)}: a state is an int or a flat tuple of ints, each of 64 bits"
            )
        if form.length > MAX_LENGTH:
            raise DomainError(f"jit holds states of up to {MAX_LENGTH} ints, not {form.length}: put several in one")
        return form

    def fields(self, state: Any) -> list[int] | None:
        """The ints of `state`; None if it has another form."""
        items = state if self.is_tuple else (state,)
        if isinstance(items, tuple) and len(items) == self.length:
            fields = [int(item) for item in items if isinstance(item, Integral) and int(item) in INT64]
            return fields if len(fields) == self.length else None
        return None

    def state(self, fields: Any) -> Any:
        return tuple(fields) if self.is_tuple else fields[0]

    def __str__(self) -> str:
        return f"a tuple of {self.length} ints" if self.is_tuple else "an int"
