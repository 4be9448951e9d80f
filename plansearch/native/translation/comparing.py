"""Equality, identity and digests, for values of any two kinds."""

import operator
from enum import Enum
from typing import TYPE_CHECKING

from plansearch.native import objects
from plansearch.native.kinds import (
    ANY,
    BOOL,
    SETS,
    SYMBOL,
    Box,
    Fixed,
    Kind,
    Number,
    Object,
    Record,
    Seq,
    field_names,
    is_flat,
    is_tuple,
    plain,
)
from plansearch.native.translation import arithmetic
from plansearch.native.translation.asking import require_pythons
from plansearch.native.translation.code import Word
from plansearch.native.translation.flow import Obstacle, Value, boolean, fields_of, integer, record

if TYPE_CHECKING:
    from plansearch.native.translation.operators import Operators


def equal(code: "Operators", left: Value, right: Value) -> Word:
    return code.each(lambda left, right: boolean(_equal(code, left, right)), left, right).word


def _equal(code: "Operators", left: Value, right: Value) -> Word:
    first, second = plain(left.kind), plain(right.kind)
    if isinstance(first, Number) and isinstance(second, Number):
        return arithmetic.compare(code, "eq", code.loaded(left), code.loaded(right)).word
    if first == second and isinstance(first, Object) and objects.has_one_index(first.cls):
        return code.compare("eq", code.loaded(left).word, code.loaded(right).word)
    if any(isinstance(each, Object) and each != SYMBOL and not _is_unique(each) for each in (first, second)):
        return code.truth(code.ask(operator.eq, [left, right], BOOL))
    if complex in (first.cls, second.cls) and all(
        isinstance(each, Number) or each.cls is complex for each in (first, second)
    ):
        return equal(code, *(_as_pair(code, each) for each in (left, right)))
    for each in (first, second):
        if isinstance(each, Record) and each.cls is not complex and not (is_tuple(each) or field_names(each.cls)):
            require_pythons(each)
            return code.ask(operator.eq, [left, right], BOOL).word
    if isinstance(first, Fixed) or _group(first) != _group(second):
        return int(first == second)
    if isinstance(second, Record) and not isinstance(first, Record):
        return _equal(code, right, left)
    if isinstance(first, Record):
        return _equal_to_record(code, fields_of(code.loaded(left)), right)
    left, right = code.view(left), code.view(right)
    is_equal = code.variable(code.compare("eq", left.words[1], right.words[1]))
    with code.repeat(left.words[1], is_equal) as index:
        code.put(is_equal, equal(code, code.item(left, index), code.item(right, index)))
    return code.get(is_equal)


def _equal_to_record(code: "Operators", fields: list[Value], other: Value) -> Word:
    def from_field(index: int, others: list[Value]) -> Value:
        if index == len(fields):
            return boolean(1)
        is_equal = equal(code, fields[index], others[index])
        if all(is_flat(each.kind) for each in fields[index + 1 :]):  # a branch would cost more than the rest
            return boolean(code.compute("and", is_equal, from_field(index + 1, others).word))
        return code.branch(is_equal, lambda: from_field(index + 1, others), lambda: boolean(0))

    kind = plain(other.kind)
    length = len(kind.fields) if isinstance(kind, Record) else code.view(other).words[1]
    is_as_long = code.compare("eq", length, len(fields))
    return code.branch(is_as_long, lambda: from_field(0, code.unpack(other, len(fields))), lambda: boolean(0)).word


def _as_pair(code: "Operators", number: Value) -> Value:
    parts = fields_of(code.loaded(number)) if number.kind.cls is complex else [number, code.literal(0)]
    return record(tuple, parts)


def _is_unique(kind: Kind) -> bool:
    """Whether such an object equals only itself."""
    return kind != ANY and kind.cls.__eq__ is object.__eq__


def _group(kind: Kind) -> object:
    """Values of different groups are never equal."""
    return tuple if is_tuple(kind) else set if kind.cls in SETS else kind.cls


def identical(code: "Operators", left: Value, right: Value) -> Word:
    first, second = plain(left.kind), plain(right.kind)
    if ANY in (first, second):
        return code.ask(operator.is_, [left, right], BOOL).word
    if isinstance(first, Fixed) or first.cls != second.cls:
        return int(first == second)
    is_one_object = isinstance(first, Object) and (issubclass(first.cls, Enum) or not objects.is_by_value(first.cls))
    if not (is_one_object or first == BOOL or (isinstance(first, Box) and isinstance(second, Box))):
        raise Obstacle("`is` between values", "compare them with ==")
    return code.compare("eq", code.loaded(left).word, code.loaded(right).word)


def digest(code: "Operators", value: Value) -> Word:
    """As `Objects.digest` computes it."""
    return code.each(lambda value: integer(_digest(code, code.loaded(value))), value).word


def _digest(code: "Operators", value: Value) -> Word:
    kind = value.kind
    if isinstance(kind, Fixed):  # its hash may differ from one process to the next, so it is no literal
        return code.loaded(Value(code.constants.digest(kind))).word
    if isinstance(kind, Number):
        if not kind.is_float:
            return value.word
        is_whole = arithmetic.is_whole(code, value)
        return code.branch(is_whole, lambda: arithmetic.to_int(code, value, "trunc"), lambda: integer(value.word)).word
    if isinstance(kind, Object):
        return code.of_object(value.word, objects.DIGEST)
    if kind.cls is complex:
        real, imaginary = fields_of(value)
        whole = integer(_folded(code, value))
        return code.branch(code.truth(imaginary), lambda: whole, lambda: integer(digest(code, real))).word
    is_hashable = is_tuple(kind) or field_names(kind.cls) or (isinstance(kind, Seq) and kind.cls in (str, frozenset))
    code.fail_if(int(not is_hashable))
    return _folded(code, value)


def _folded(code: "Operators", value: Value) -> Word:
    kind = value.kind
    total = code.variable(objects.seed_of(kind.cls))

    def fold(word: Word) -> None:
        mixed = code.compute("add", code.compute("mul", code.get(total), objects.MULTIPLIER), word)
        code.put(total, code.compute("xor", mixed, code.compute("lshr", mixed, 32)))

    if isinstance(kind, Record):
        for each in fields_of(value):
            fold(digest(code, each))
    else:
        with code.repeat(value.words[1]) as index:
            item = code.item(value, index)
            fold(item.word if kind.cls is str else digest(code, item))
    return code.get(total)
