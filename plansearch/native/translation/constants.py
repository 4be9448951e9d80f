"""What a program reads that is known beforehand: literals, globals and attributes."""

from collections.abc import Callable
from functools import partial
from typing import Any

from plansearch.native import header
from plansearch.native.data import Misfit, fixed_code, is_code, kind_of, snapshot
from plansearch.native.kinds import SYMBOL, Fixed, Kind, Number, Object, Record, Unsupported
from plansearch.native.layout import Memory
from plansearch.native.objects import LATIN, Objects
from plansearch.native.translation.code import Code, Word
from plansearch.native.translation.flow import Obstacle


class Constants:
    """Only literals are compiled in. The rest lies in the block, whose `words` these are."""

    def __init__(self, objects: Objects) -> None:
        self.objects, self.memory = objects, Memory(objects)
        self.words_of_block = [0] * header.SIZE
        self._fixed: dict[object, Fixed] = {}
        self._places: dict[tuple[Fixed, Kind], int | None] = {}
        self._assumed: dict[object, Any] = {}
        self._assumptions: list[Callable[[], bool]] = []

    def are_current(self) -> bool:
        """Whether no attribute, global or method has changed since it was read."""
        return all(is_unchanged() for is_unchanged in self._assumptions)

    def literal(self, value: Any) -> Fixed:
        return self._named((type(value), repr(value)), value, "a constant", is_literal=True)

    def given(self, value: Any, shown: str = "an argument") -> Fixed:
        """A value that is bound to a function, and so is replaced only with it."""
        try:
            return self._named(("given", id(value)), value, shown)
        except Obstacle:  # the attributes that are used may still do
            return self._fixed.setdefault(("given", id(value)), Fixed(("given", id(value)), value, Object(type(value))))

    def fetched(self, owner: Any, name: str, fetch: Callable[[], Any], shown: str, is_global: bool = False) -> Fixed:
        """The value of an attribute or a global. Each name has its own place, as in other instances they differ."""
        key = id(owner), name
        if key not in self._fixed:
            value = fetch()
            self._named(key, value, shown, is_literal=is_global and type(value) in (bool, int, float))
            self._assumptions.append(partial(_is_still, fetch, value))
        return self._fixed[key]

    def assumed(self, key: object, fetch: Callable[[], Any]) -> Any:
        """What decides which code is written, as a method of a class does."""
        if key not in self._assumed:
            self._assumed[key] = value = fetch()
            self._assumptions.append(partial(_is_still, fetch, value))
        return self._assumed[key]

    def digest(self, fixed: Fixed) -> Fixed:
        return self._named(("digest", fixed), self.objects.digest(fixed.value), "a digest")

    def address(self, function: Any) -> Fixed:
        return self._named(("address", function), id(function), "an address")

    def words(self, code: Code, fixed: Fixed, kind: Kind) -> tuple[Word, ...] | None:
        """Of a constant as that kind; None if it takes a conversion."""
        value = fixed.value
        try:
            if fixed.is_literal and _is_immediate(value, kind):
                return tuple(self.memory.words(value, kind))
            if (fixed, kind) not in self._places:
                self._places[fixed, kind] = None
                words = self.memory.words(value, kind)
                self._places[fixed, kind] = len(self.words_of_block)
                self.words_of_block += words
        except Misfit:
            return None
        place = self._places[fixed, kind]
        return None if place is None else tuple(code.header(place + index) for index in range(kind.width))

    def _named(self, name: object, value: Any, shown: str, is_literal: bool = False) -> Fixed:
        if name not in self._fixed:
            try:
                is_data = not (value is None or is_code(value))
                self._fixed[name] = Fixed(name, value, kind_of(value), is_literal) if is_data else fixed_code(value)
            except Unsupported as error:
                cause, _, advice = str(error).partition("; ")
                raise Obstacle(f"{shown}, which {cause}", advice) from None
            except RecursionError:
                raise Obstacle(f"{shown}, which holds itself", "number its parts, and list the numbers") from None
            self._assumptions += [] if is_literal else [snapshot(value)]
        return self._fixed[name]


def _is_immediate(value: Any, kind: Kind) -> bool:
    """Whether its words are the same in every process."""
    if isinstance(kind, Record):
        return type(value) is tuple and all(map(_is_immediate, value, kind.fields))
    return isinstance(kind, Number) or (
        kind == SYMBOL and type(value) is str and len(value) == 1 and ord(value) < LATIN
    )


def _is_still(fetch: Callable[[], Any], value: Any) -> bool:
    try:
        now = fetch()
    except (AttributeError, KeyError, ValueError):
        return False
    return now is value or (is_code(value) and now == value)  # a method is bound anew each time
