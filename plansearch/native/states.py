"""Which kind holds a domain's states, and how they become rows of ints."""

from itertools import chain
from numbers import Integral
from typing import Any

from plansearch.errors import DomainError
from plansearch.native.data import Misfit, kind_of
from plansearch.native.kinds import (
    ANY,
    INT,
    NONE,
    Deferred,
    Either,
    Fixed,
    Kind,
    Number,
    Object,
    Record,
    Seq,
    Unsupported,
    field_names,
    is_flat,
    is_tuple,
    join_all,
    parts_of,
    plain,
)
from plansearch.native.layout import Flattener, Matcher, reader
from plansearch.native.objects import Objects, has_one_index, is_by_value
from plansearch.wording import brief


def replaced(state: tuple[int, ...], index: int, value: int) -> tuple[int, ...]:
    """A copy of `state` with `value` at `index`. It works in plain Python and under `jit`.

    >>> replaced((1, 2, 3), 0, 9)
    (9, 2, 3)
    """
    items = list(state)
    items[index] = value
    return tuple(items)


class Form:
    """The kind of all states of one domain. A state is flattened, and zeros fill its row.

    It `is_ambiguous` if equal states may have different rows, as 1 and 1.0 have, or 0.0 and -0.0.
    """

    def __init__(self, kind: Kind, objects: Objects) -> None:
        self.kind, self.objects = kind, objects
        self.is_ambiguous = any(map(_is_ambiguous, parts_of(kind)))
        self.read = reader(kind, objects)
        self.least_length = max(kind.width if is_flat(kind) else 1, 1)
        self.may_be_ints = kind in (INT, Seq(tuple, INT)) or (kind.cls is tuple and set(parts_of(kind)) == {kind, INT})

    @classmethod
    def of_ints(cls, shape: tuple[int, ...]) -> "Form":
        """For the rows of an array of that shape."""
        return cls(Record(tuple, (INT,) * shape[1]) if len(shape) == 2 else INT, Objects())

    @classmethod
    def of(cls, states: list[Any], objects: Objects, *kinds: Kind) -> "Form":
        """For those states, and for any of those kinds."""
        try:
            return cls(stored(join_all([*kinds, *map(kind_of, states)])), objects)
        except Unsupported as error:
            raise DomainError(f"jit cannot hold the state {brief(states[-1])}: it {error}") from None

    def words(self, state: Any, flattener: type[Flattener] = Flattener) -> list[int] | None:
        """None if it is not of this form."""
        try:
            return flattener(self.objects).words(state, self.kind)
        except Misfit:
            return None

    def words_of_equal(self, state: Any) -> list[int] | None:
        return self.words(state, Matcher)

    def as_ints(self, rows: Any) -> Any:
        """Where states `may_be_ints`: an array of their rows, as one of the states. None if their lengths differ."""
        kind = self.kind
        if kind == INT:
            return rows[:, 0]
        if isinstance(kind, Record):
            return rows
        is_even = len(rows) and rows[0, 0] and (rows[:, 0] == rows[0, 0]).all()
        return rows[:, 1 : 1 + int(rows[0, 0])] if is_even else None


def stored(kind: Kind) -> Kind:
    """The kind for these values in a state."""
    kind = plain(kind)
    if isinstance(kind, Either):  # what Python gives is taken to be like the others, and is an error if it is not
        is_known = bool(set(kind.options) - {ANY, NONE})
        options = [each for each in kind.options if each != ANY] if is_known else kind.options
        return ANY if ANY in options else join_all(map(stored, options))
    if isinstance(kind, Seq) and kind.cls in (tuple, str, frozenset):
        return Seq(kind.cls, stored(kind.item))
    if isinstance(kind, Record) and (is_tuple(kind) or kind.cls is complex or field_names(kind.cls) is not None):
        return Record(kind.cls, tuple(map(stored, kind.fields)))
    is_hashable = isinstance(kind, Object) and (is_by_value(kind.cls) or kind.cls.__eq__ is object.__eq__)
    if is_hashable or isinstance(kind, Number | Fixed):
        return kind
    if isinstance(kind.cls, Deferred):
        return kind.cls.result
    name = getattr(kind.cls, "__name__", "function or generator")
    raise Unsupported(f"holds a {name}; use tuples, frozensets, NamedTuples or frozen dataclasses")


def _is_ambiguous(part: Kind) -> bool:
    if isinstance(part, Either):
        return len(set(part.options) - {NONE}) > 1
    return part.is_float if isinstance(part, Number) else isinstance(part, Object) and not has_one_index(part.cls)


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
