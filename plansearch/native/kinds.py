"""The types of compiled code, called kinds. A value of a kind is `width` words of 64 bits.

What has a fixed shape is flattened (`Record`), what has a length is a run of words in memory (`Seq`, `Box`), and
anything else is a number that stands for a Python object (`Object`). Where values of several kinds meet they keep their
own, under a tag (`Either`): nothing is rounded or widened, so each computes as it does in Python.
"""

import dataclasses
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import cached_property, lru_cache, reduce
from typing import Any, cast

import attrs
from attrs import field, frozen


class Unsupported(Exception):
    """A value or a kind that compiled code cannot hold. The message goes on from its name."""


class Kind:
    cls: Any  # of its values, in Python

    @property
    def width(self) -> int:
        return 1

    @property
    def family(self) -> object:
        """Kinds of one family join without a tag."""
        return self.cls


@frozen(cache_hash=True)
class Number(Kind):
    """A bool, an int or a float, of Python or of NumPy. The word of a float holds the bits of a double."""

    cls: Any

    @cached_property
    def is_float(self) -> bool:
        return "float" in self.cls.__name__


@frozen(cache_hash=True)
class Object(Kind):
    """An index into the table of objects. If `cls` is `object`, it may be anything."""

    cls: Any


@frozen(cache_hash=True)
class Fixed(Kind):
    """One value that is known as the code is written. It needs no words; its `name` tells it from others.

    If it is data, `plain` is the kind as which the code reads it. Only a literal is compiled in.
    """

    name: object
    value: Any = field(eq=False)
    plain: Kind | None = field(default=None, eq=False)
    is_literal: bool = field(default=False, eq=False)

    @property
    def cls(self) -> Any:
        return type(self.value)

    @property
    def width(self) -> int:
        return 0

    @property
    def family(self) -> object:
        return self


@frozen(cache_hash=True)
class Record(Kind):
    """The words of its fields, one after another: a short tuple, a frozen dataclass, a dict's three lists."""

    cls: Any
    fields: tuple[Kind, ...]

    @cached_property
    def width(self) -> int:
        return sum(each.width for each in self.fields)

    @property
    def family(self) -> object:
        return self if getattr(self.cls, "__name__", "") == "ndarray" else self.cls  # its axes must stay countable


@frozen(cache_hash=True)
class Seq(Kind):
    """The address and the number of items that never change. Those of a set are sorted by their digests.

    A set among the constants `is_indexed`: the addresses of its items in Python's order and of a hash table follow,
    and that table's size.
    """

    cls: Any
    item: Kind
    is_indexed: bool = False

    @property
    def width(self) -> int:
        return 5 if self.is_indexed else 2


class Contents:
    """The kind of the items of the lists that one line makes. Lists that meet in a variable are `linked`."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.item: Kind = NEVER
        self.linked = {self}

    def widen(self, item: Kind) -> None:
        if (wider := join(self.item, item)) != self.item:
            for each in self.linked:
                each.item = wider

    def link(self, other: "Contents") -> None:
        if other not in self.linked:
            first, second, linked = self.item, other.item, self.linked | other.linked
            for each in linked:
                each.item, each.linked = first, linked
            self.widen(second)


@frozen(cache_hash=True)
class Box(Kind):
    """A list, set or deque that the code made, and may change: the address of its address, length and capacity."""

    cls: Any
    contents: Contents

    @property
    def item(self) -> Kind:
        return self.contents.item

    @property
    def family(self) -> object:
        return Box, self.cls


@frozen(cache_hash=True)
class Either(Kind):
    """The position of one of the options, and its words."""

    options: tuple[Kind, ...]

    @property
    def cls(self) -> Any:
        return object

    @cached_property
    def width(self) -> int:
        return 1 + max((each.width for each in self.options), default=-1)


@frozen
class Deferred:
    """The class of a record of the arguments for a call that gives a string. Most are actions, which nothing reads."""

    function: Callable[..., str]
    result: Kind


NEVER: Kind = Either(())
BOOL, INT, FLOAT = Number(bool), Number(int), Number(float)
ANY, SYMBOL = Object(object), Object(str)  # a symbol is a character, or a string that was not put together
TEXT = Seq(str, SYMBOL)
NONE = Fixed("None", None, is_literal=True)
SETS = set, frozenset


def options_of(kind: Kind) -> tuple[Kind, ...]:
    return kind.options if isinstance(kind, Either) else (kind,)


def plain(kind: Kind) -> Kind:
    """A kind that holds other values than the one at hand too."""
    if isinstance(kind, Fixed):
        return kind.plain or kind
    return Record(kind.cls, tuple(map(plain, kind.fields))) if isinstance(kind, Record) else kind


def unchanging(kind: Kind) -> Kind:
    """The kind for the same values among the constants."""
    kind = plain(kind)
    if isinstance(kind, Seq | Box):
        return Seq(kind.cls, unchanging(kind.item))
    if isinstance(kind, Record):
        return Record(kind.cls, tuple(map(unchanging, kind.fields)))
    return join_all(map(unchanging, kind.options)) if isinstance(kind, Either) else kind


def join_all(kinds: Iterable[Kind]) -> Kind:
    return reduce(join, kinds, NEVER)


def join(first: Kind, second: Kind) -> Kind:
    """The kind that holds the values of both."""
    if first == second or second == NEVER:
        return first
    if first == NEVER:
        return second
    families: dict[object, Kind] = {}
    for option in (*options_of(first), *options_of(second)):
        option = plain(option) if isinstance(option, Fixed) else option
        families[option.family] = _merged(families.get(option.family, option), option)
    options = tuple(families.values())
    return options[0] if len(options) == 1 else Either(options)


def item_of(kind: Kind) -> Kind:
    """What a tuple, a string, a list or a set holds."""
    if isinstance(kind, Record):
        return join_all(map(plain, kind.fields))
    return kind.item if isinstance(kind, Seq | Box) else SYMBOL


def _merged(first: Kind, second: Kind) -> Kind:
    if first == second:
        return first
    if isinstance(first, Box) and isinstance(second, Box):
        first.contents.link(second.contents)
        return first if first.contents.number < second.contents.number else second
    if isinstance(first, Record) and isinstance(second, Record) and len(first.fields) == len(second.fields):
        return Record(first.cls, tuple(map(join, first.fields, second.fields)))
    is_indexed = all(isinstance(each, Seq) and each.is_indexed for each in (first, second))
    return Seq(first.cls, join(item_of(first), item_of(second)), is_indexed)


def is_tuple(kind: Kind) -> bool:
    return isinstance(kind, Record | Seq) and isinstance(kind.cls, type) and issubclass(kind.cls, tuple)


def parts_of(kind: Kind) -> Iterator[Kind]:
    """`kind` and all kinds within it."""
    yield kind
    inner = kind.fields if isinstance(kind, Record) else kind.options if isinstance(kind, Either) else ()
    for part in (kind.item,) if isinstance(kind, Seq | Box) else inner:
        yield from parts_of(part)


def is_flat(kind: Kind) -> bool:
    """Whether its words hold no address."""
    return not any(isinstance(part, Seq | Box) for part in parts_of(kind))


def may_change(kind: Kind) -> bool:
    return any(isinstance(part, Box) for part in parts_of(kind))


def field_names(cls: Any) -> tuple[str, ...] | None:
    """Those of a class whose instances are equal if their fields are, and can be hashed. Else None."""
    return _field_names(cast(Any, cls)) if isinstance(cls, type) else None


@lru_cache(maxsize=256)
def _field_names(cls: Any) -> tuple[str, ...] | None:
    if cls.__hash__ is None or issubclass(cls, Enum):
        return None
    if issubclass(cls, tuple):
        is_usual = cls.__eq__ is tuple.__eq__ and cls.__ne__ is tuple.__ne__
        return getattr(cls, "_fields", None) if is_usual else None
    if not is_generated(vars(cls).get("__eq__")):
        return None
    if dataclasses.is_dataclass(cls):
        fields = dataclasses.fields(cls)
        return tuple(each.name for each in fields) if all(each.compare for each in fields) else None
    if attrs.has(cls) and all(each.eq and each.eq_key is None for each in attrs.fields(cls)):
        return tuple(each.name for each in attrs.fields(cls))
    return None


def is_generated(method: Any) -> bool:
    """Whether dataclasses, attrs or namedtuple wrote it."""
    file = getattr(getattr(method, "__code__", None), "co_filename", "")
    return file == "<string>" or file.startswith("<attrs") or file.endswith(("attr/_make.py", "attr\\_make.py"))
