"""Python's operators and protocols. Each tries the user's method, then our own instructions or library, then asks."""

import dataclasses
import inspect
import operator
from collections import deque
from enum import EnumMeta
from functools import partial
from typing import Any

import numpy as np

from plansearch.native.kinds import (
    ANY,
    BOOL,
    INT,
    NONE,
    SYMBOL,
    Box,
    Fixed,
    Kind,
    Number,
    Object,
    Record,
    Seq,
    is_generated,
    is_tuple,
    plain,
)
from plansearch.native.library import functions, registry
from plansearch.native.translation import arithmetic, comparing
from plansearch.native.translation.code import Word
from plansearch.native.translation.flow import Obstacle, Value, boolean, fields_of, integer, record
from plansearch.native.translation.inlining import Closure
from plansearch.native.translation.iteration import Iteration
from plansearch.native.translation.values import CHANGE

MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
MAX_REPEATED = 8  # fields of a record that `*` makes


class Operators(Iteration):
    makes_unknown = False  # whether a part of a state is whatever Python gives
    count: str  # the variable that counts the successors or the amounts

    def binary(self, name: str, left: Value, right: Value) -> Value:
        return self.each(lambda left, right: self._binary(name, left, right), left, right)

    def _binary(self, name: str, left: Value, right: Value) -> Value:
        first, second, stem = plain(left.kind), plain(right.kind), name.rstrip("_")
        if first == second == INT and name in ("add", "sub") and self.place.frame.definition.counts_positions:
            return integer(self.compute(name, self.loaded(left).word, self.loaded(right).word))
        if isinstance(first, Number) and isinstance(second, Number):
            result = arithmetic.binary(self, name, self.loaded(left), self.loaded(right))
        elif self.users(right, f"__r{stem}__") and not self.users(left, f"__{stem}__"):
            result = self.special(f"__r{stem}__", right, left)
        elif name == "mod" and first.cls is str:
            result = self.deferred(operator.mod, [left, right])
        else:
            result = self._of_records(name, left, right) or self.special(f"__{stem}__", left, right)
            result = result or (self.special(f"__{name}__", right, left) if _commutes(name, first, second) else None)
        return result or self.each(self._own_copy, self.ask(getattr(operator, name), [left, right]))

    def _of_records(self, name: str, left: Value, right: Value) -> Value | None:
        """Tuples whose lengths are known stay so."""
        first, second = plain(left.kind), plain(right.kind)
        if not (isinstance(first, Record) and is_tuple(first)) or self.users(left, f"__{name}__"):
            return None
        if name == "add" and isinstance(second, Record) and is_tuple(second):
            return record(tuple, [*fields_of(self.loaded(left)), *fields_of(self.loaded(right))])
        count = self.constant(right) if name == "mul" else None
        is_short = count is not None and count * len(first.fields) <= MAX_REPEATED
        return record(tuple, fields_of(self.loaded(left)) * (count or 0)) if is_short else None

    def constant(self, value: Value) -> int | None:
        """The int that `value` is known to be."""
        word = self.loaded(value).word if plain(value.kind) == INT else None
        return word if isinstance(word, int) else None

    def in_place(self, name: str, left: Value, right: Value) -> Value:
        def write(left: Value, right: Value) -> Value:
            kind, method = plain(left.kind), f"__i{name.rstrip('_')}__"
            if kind == ANY:
                return self.ask(partial(_unless_in_place, name), [left, right])
            if not hasattr(kind.cls, method):
                return self._binary(name, left, right)
            if (result := self.special(method, left, right)) is None:
                raise Obstacle("this change in place", "write it out as x = x + y", isinstance(kind, Box))
            return result

        return self.each(write, left, right)

    def unary(self, name: str, operand: Value) -> Value:
        def write(operand: Value) -> Value:
            if isinstance(plain(operand.kind), Number):
                result = arithmetic.unary(self, name, self.loaded(operand))
            else:
                result = self.special(f"__{name}__", operand)
            return result or self.ask(getattr(operator, name), [operand])

        return self.each(write, operand)

    def relation(self, name: str, left: Value, right: Value) -> Value:
        return self.each(lambda left, right: self._relation(name, left, right), left, right)

    def _relation(self, name: str, left: Value, right: Value) -> Value:
        first, second = plain(left.kind), plain(right.kind)
        if isinstance(first, Number) and isinstance(second, Number):
            return arithmetic.compare(self, name, self.loaded(left), self.loaded(right))
        if name in ("eq", "ne") and not self.users(left, "__ne__"):
            return boolean(self.compute("xor", comparing.equal(self, left, right), int(name == "ne")))
        if name in MIRRORED and not self.users(left, f"__{name}__"):
            own, reflected = getattr(first.cls, f"__{name}__", None), self.users(right, f"__{MIRRORED[name]}__")
            # What `total_ordering` adds, or a NamedTuple inherits, need not agree with the user's method.
            if (inspect.isfunction(own) and not is_generated(own)) or (reflected and is_tuple(first)):
                return self.ask(getattr(operator, name), [left, right], BOOL)
            if reflected or name in ("gt", "ge"):
                name, left, right = MIRRORED[name], right, left
        if first.cls == second.cls and _is_ordered_by_fields(first):
            left, right = (record(tuple, fields_of(self.loaded(each))) for each in (left, right))
        return self.special(f"__{name}__", left, right) or self.ask(getattr(operator, name), [left, right], BOOL)

    def truth(self, value: Value) -> Word:
        return self.each(self._truth, value).word

    def _truth(self, value: Value) -> Value:
        kind = plain(value.kind)
        if isinstance(value.kind, Fixed) and kind == BOOL:  # a switch: what it turns off need not compile
            return boolean(int(value.kind.value))
        if isinstance(kind, Number):
            return arithmetic.truth(self, self.loaded(value))
        if isinstance(kind, Fixed) or not isinstance(kind.cls, type):
            return boolean(int(kind != NONE))
        if self.users(value, "__bool__"):
            return boolean(self.truth(self.method(value, "__bool__", [], {})))
        if kind == ANY or (hasattr(kind.cls, "__bool__") and kind.cls is not range):
            return self.ask(bool, [value], BOOL)
        has_length = hasattr(kind.cls, "__len__") or registry.member(kind.cls, "__len__")
        return boolean(self.compare("ne", self.length(value).word, 0) if has_length else 1)

    def length(self, value: Value) -> Value:
        kind = plain(value.kind)
        if self.users(value, "__len__") is None:
            if isinstance(kind, Record) and is_tuple(kind):
                return integer(len(kind.fields))
            if isinstance(kind, Seq | Box) or kind == SYMBOL:
                return integer(self.view(value).words[1])
        return integer(self.index(self.special("__len__", value) or self.ask(len, [value], INT)))

    def contains(self, container: Value, item: Value) -> Word:
        def write(container: Value) -> Value:
            kind = plain(container.kind)
            if isinstance(kind, Record) and is_tuple(kind) and not self.users(container, "__contains__"):
                found: Word = 0
                for each in fields_of(self.loaded(container)):
                    found = self.compute("or", found, comparing.equal(self, item, each))
                return boolean(found)
            if isinstance(kind.cls, Closure):
                return self.call_function(functions.is_among, item, container)
            result = self.each(
                lambda item: (
                    self.special("__contains__", container, item)
                    or self.ask(operator.contains, [container, item], BOOL)
                ),
                item,
            )
            return boolean(self.truth(result))

        return self.each(write, container).word

    def subscript(self, container: Value, key: Value) -> Value:
        return self.each(self._subscript, container, key)

    def _subscript(self, container: Value, key: Value) -> Value:
        kind = plain(container.kind)
        if self.users(container, "__getitem__") is None:
            if isinstance(kind, Record) and is_tuple(kind) and (index := self._constant_index(key)) is not None:
                fields = fields_of(self.loaded(container))
                if isinstance(index, slice):
                    return record(tuple, fields[index])
                return fields[index] if -len(fields) <= index < len(fields) else self.fail()
            is_sequence = is_tuple(kind) or kind.cls in (str, list, deque)
            if is_sequence and key.kind.cls is not slice:
                items = self.view(container)
                return self.item(items, self.position(key, items.words[1]))
        if isinstance(container.kind, Fixed) and isinstance(container.kind.value, EnumMeta):
            return self.ask(operator.getitem, [container, key], Object(container.kind.value))
        return self.special("__getitem__", container, key) or self.ask(operator.getitem, [container, key])

    def _constant_index(self, key: Value) -> int | slice | None:
        if key.kind.cls is not slice:
            return self.constant(key)
        bounds = [(each, self.constant(each)) for each in fields_of(key)]
        is_known = all(each.kind == NONE or bound is not None for each, bound in bounds) and bounds[2][1] != 0
        return slice(*(bound for _, bound in bounds)) if is_known else None

    def index(self, value: Value) -> Word:
        """As `operator.index` gives it."""

        def write(value: Value) -> Value:
            kind = plain(value.kind)
            if not isinstance(kind, Number):
                return self.ask(operator.index, [value], INT) if isinstance(kind, Object) else self.fail()
            self.fail_if(int(kind.is_float or kind.cls is np.bool_))
            return integer(self.loaded(value).word)

        return self.each(write, value).word

    def position(self, index: Value, length: Word) -> Word:
        """Of an index that may count from the end."""
        word = self.index(index)
        is_negative = self.compare("slt", word, 0)
        if isinstance(is_negative, int):
            word = self.compute("add", word, length) if is_negative else word
            self.fail_if(self.compute("xor", self.compare("ult", word, length), 1))
            return word
        position = self.variable(word)
        with self.only_if(self.compute("xor", self.compare("ult", word, length), 1), is_rare=True):
            self.put(position, word := self.compute("add", word, length))
            self.fail_if(self.compute("xor", self.compare("ult", word, length), 1))
        return self.get(position)

    def change(self, name: str, container: Value, *arguments: Value) -> None:
        """Set or delete an item."""

        def write(container: Value) -> None:
            if isinstance(container.kind, Fixed) and not is_tuple(plain(container.kind)):
                raise Obstacle(*CHANGE, is_pure=False)
            if is_tuple(plain(container.kind)) or container.kind.cls is str:
                raise Obstacle(
                    "a change to a tuple or a string", "change a list of its items, or use replaced(state, i, value)"
                )
            if self.special(name, container, *arguments) is None:
                raise Obstacle(*CHANGE, is_pure=False)

        self.each(write, container)

    def equal(self, left: Value, right: Value) -> Word:
        return comparing.equal(self, left, right)

    def digest(self, value: Value) -> Word:
        return comparing.digest(self, value)


def _is_ordered_by_fields(kind: Kind) -> bool:
    """As `dataclass(order=True)` has it."""
    return (
        isinstance(kind, Record) and dataclasses.is_dataclass(kind.cls) and is_generated(vars(kind.cls).get("__lt__"))
    )


def _commutes(name: str, first: Kind, second: Kind) -> bool:
    """Whether the library's method for the right operand serves, as for `3 * "a"`."""
    is_builtin = second.cls in (str, tuple, list, complex)
    return first.cls in (int, float) and is_builtin and (name == "mul" or (name == "add" and second.cls is complex))


def _unless_in_place(name: str, left: Any, right: Any) -> Any:
    if hasattr(left, f"__i{name.rstrip('_')}__"):
        raise TypeError
    return getattr(operator, name)(left, right)
